"""A script that turns the named variables of a .mat file on standard input into an .npz on standard output.

SciPy's reader can crash the interpreter on a damaged file, so it gets a process of its own.
"""

import io
import sys

import numpy as np
from scipy import sparse
from scipy.io import loadmat


def main(names: list[str]) -> None:
    variables = loadmat(io.BytesIO(sys.stdin.buffer.read()), variable_names=names)
    arrays = [variables[name].toarray() if sparse.issparse(variables[name]) else variables[name] for name in names]
    np.savez(converted := io.BytesIO(), *arrays)
    sys.stdout.buffer.write(converted.getbuffer())


if __name__ == "__main__":
    main(sys.argv[1:])
