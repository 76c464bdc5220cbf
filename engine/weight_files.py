"""Weights as Theta1, Theta2, … in a MATLAB, Octave or NumPy file, laid out as in Ng's exercises."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from engine import limits
from engine.arrays import Floats
from engine.data.reading.wording import named, quoted
from engine.errors import UserError
from engine.files import open_to_read, write_atomically
from engine.progress import unwatched
from engine.settings.revising import read_settings
from engine.training.snapshot import Snapshot

if TYPE_CHECKING:
    from engine.data.reading.array_files import ArrayFile

SUFFIXES = (".mat", ".npz")

_DESIGN = "mlpviz_design"
_DESIGN_SETTINGS = ("activation", "output", "loss", "beta", "scaling", "features")
_LONGEST_DESIGN = 10_000
_WEIGHTS = (r"theta_?(\d+)", r"w_?(\d+)")
_GRADIENTS = (r"theta_?(\d+)_?grad(?:ient)?", r"(?:d_?theta|theta_?grad|grad(?:ient)?)_?(\d+)", r"d_?(\d+)")
# What numpy.savez calls arrays that were given no names.
_UNNAMED = r"arr_(\d+)"


@dataclass(frozen=True, eq=False)
class WeightFile:
    matrices: list[Floats]
    # The settings that the weights were learned under, if mlpviz wrote the file.
    design: Mapping[str, Any]


def write_weights(path: str | Path, snapshot: Snapshot) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise UserError(f"Weights can be saved as .mat or .npz, but “{Path(path).name}” ends in neither.")
    arrays: dict[str, Any] = {f"Theta{n}": matrix.astype(float) for n, matrix in enumerate(snapshot.network.weights, 1)}
    arrays[_DESIGN] = json.dumps({name: getattr(snapshot.settings, name) for name in _DESIGN_SETTINGS})
    with write_atomically(path) as file:
        if suffix == ".npz":
            np.savez(file, **arrays)
        else:
            from scipy.io import savemat

            savemat(file, arrays)


def read_weights(path: str | Path, gradients: bool = False) -> WeightFile:
    """From a file that holds both weights and gradients, `gradients` says which to take."""
    path = Path(path).expanduser()
    shapes, load = _open(path)
    names = _matrix_names(list(shapes), gradients, path)
    if (count := sum(max(0, math.prod(shapes[name])) for name in names)) > limits.WEIGHTS:
        raise UserError(f"“{path.name}” holds {count:,} weights; the limit is {limits.WEIGHTS:,}.")
    has_design = math.prod(shapes.get(_DESIGN, (_LONGEST_DESIGN,))) < _LONGEST_DESIGN
    arrays = load([*names, *[_DESIGN] * has_design])
    try:
        design = _design(arrays.pop()) if has_design else {}
    except (ValueError, TypeError, IndexError, RecursionError):
        raise UserError(f"“{path.name}” is damaged: its description of the network cannot be read.") from None
    return WeightFile([_matrix(name, array) for name, array in zip(names, arrays, strict=True)], design)


def _matrix_names(names: list[str], gradients: bool, path: Path) -> list[str]:
    if gradients and "grad" in names:
        return ["grad"]
    for pattern in (*(_GRADIENTS + _WEIGHTS if gradients else _WEIGHTS + _GRADIENTS), _UNNAMED):
        found = {int(match[1]): name for name in names if (match := re.fullmatch(pattern, name, re.IGNORECASE))}
        if not found:
            continue
        numbers = range(min(1, *found), min(1, *found) + len(found))
        if absent := [number for number in numbers if number not in found]:
            raise UserError(f"“{path.name}” has {named(found.values())}, but no matrix number {absent[0]}.")
        if len(found) > limits.HIDDEN_LAYERS + 1:
            raise UserError(f"“{path.name}” has {len(found) - 1} hidden layers; the limit is {limits.HIDDEN_LAYERS}.")
        return [found[number] for number in numbers]
    wanted = "Theta1_grad, Theta2_grad" if gradients else "Theta1, Theta2"
    raise UserError(f"“{path.name}” should hold matrices named {wanted} and so on. It holds {named(names) or 'none'}.")


def _matrix(name: str, array: NDArray[Any]) -> Floats:
    if array.ndim not in (1, 2) or not array.size or array.dtype.kind not in "biuf":
        raise UserError(f"{quoted(name)} should be a plain matrix of real numbers.")
    with np.errstate(all="ignore"):
        return np.atleast_2d(np.array(array, float, order="C"))


def _design(text: NDArray[Any]) -> dict[str, Any]:
    values = dict(json.loads(str(text.ravel()[0])))
    return read_settings({name: values[name] for name in _DESIGN_SETTINGS if name in values})


def _open(path: Path) -> "ArrayFile":
    from engine.data.reading.array_files import ArrayFile, open_matlab, open_numpy

    with open_to_read(path) as file:
        if (size := path.stat().st_size) > limits.FILE_BYTES:
            raise UserError(f"“{path.name}” has {size:,} bytes; the limit is {limits.FILE_BYTES:,}.")
        data = file.read()
    if data.startswith(b"PK"):
        return open_numpy(data)
    if data[126:128] in (b"IM", b"MI"):
        return open_matlab(data, unwatched)
    if data.startswith((b"# Created by Octave", b"# name:")):
        matrices = dict(_octave_matrices(data))
        return ArrayFile(
            {name: array.shape for name, array in matrices.items()}, lambda names: [matrices[n] for n in names]
        )
    raise UserError(
        f"“{path.name}” is not a weight file that can be read. Save it with save('-v7', 'weights.mat', 'Theta1', "
        "'Theta2') in MATLAB or Octave, or with numpy.savez."
    )


def _octave_matrices(text: bytes) -> Iterator[tuple[str, NDArray[Any]]]:
    """Octave's own text format, which is what its `save` writes unless told otherwise."""
    matrix = rb"# type: (?:global )?(?:float )?matrix\s+# rows: (\d+)\s+# columns: (\d+)([^#]*)"
    for match in re.finditer(rb"# name: (\w+)\s+(?:%s)?" % matrix, text):
        name = match[1].decode()
        try:
            yield name, np.fromstring(match[4] or b"", sep=" ").reshape(int(match[2] or 0), int(match[3] or 0))
        except (ValueError, OverflowError):
            raise UserError(f"{quoted(name)} is damaged: its numbers do not fill its rows and columns.") from None
