"""The named arrays of a MATLAB or NumPy file, whose shapes are known before any is loaded. Nothing is unpickled."""

import io
import math
import subprocess
import sys
import zipfile
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.data.reading.cells import check_bytes, refusing_damage
from engine.data.reading.wording import quoted
from engine.errors import UserError
from engine.progress import Progress

Shape = tuple[int, ...]


class ArrayFile(NamedTuple):
    shapes: Mapping[str, Shape]
    load: Callable[[list[str]], list[NDArray[Any]]]


class _InSips(io.BytesIO):
    """SciPy unpacks whatever one read gives it, which can be a thousand times as much, only to see a header."""

    def read(self, size: int | None = -1) -> bytes:
        return super().read(min(size, 256) if size and size > 0 else size)


def open_numpy(data: bytes) -> ArrayFile:
    with refusing_damage("NumPy arrays"):
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            streams = {name.removesuffix(".npy"): archive.open(name) for name in archive.namelist()}
        else:
            streams = {"data": io.BytesIO(data)}
        headers = {name: _numpy_header(stream) for name, stream in streams.items()}

    def load(name: str) -> NDArray[Any]:
        shape, dtype = headers[name]
        if dtype.hasobject:
            raise UserError(f"{quoted(name)} holds pickled objects, which are never loaded. Save a plain matrix.")
        check_bytes(math.prod(shape) * dtype.itemsize, "Unpacked, the file")
        with refusing_damage("NumPy arrays"):
            streams[name].seek(0)
            return np.lib.format.read_array(streams[name], allow_pickle=False)

    return ArrayFile({name: shape for name, (shape, _) in headers.items()}, lambda names: list(map(load, names)))


def open_matlab(data: bytes, progress: Progress) -> ArrayFile:
    from scipy.io import whosmat

    if data.startswith(b"MATLAB 7.3"):
        raise UserError("This is a MATLAB 7.3 file. Save it again with save(…, '-v7').")
    with refusing_damage("a MATLAB file"):
        variables = {name: (shape, form) for name, shape, form in whosmat(_InSips(data))}

    def load(names: list[str]) -> list[NDArray[Any]]:
        for name in names:
            if (form := variables[name][1]) in ("cell", "struct", "object", "function", "opaque", "unknown"):
                raise UserError(f"{quoted(name)} is a MATLAB {form} array. Save it as a plain matrix.")
        with refusing_damage("a MATLAB file"):
            return list(np.load(io.BytesIO(_converted(data, names, progress)), allow_pickle=False).values())

    return ArrayFile({name: shape for name, (shape, _) in variables.items()}, load)


def _numpy_header(stream: IO[bytes]) -> tuple[Shape, np.dtype[Any]]:
    stream.seek(0)
    npy = np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    return shape, dtype


def _converted(data: bytes, names: list[str], progress: Progress) -> bytes:
    # -P keeps the script's folder off the path, where numbers.py would hide the standard module.
    command = [sys.executable, "-P", str(Path(__file__).with_name("matlab_process.py")), *names]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    with process, ThreadPoolExecutor(1) as pool:
        answer = pool.submit(process.communicate, data)
        try:
            while wait([answer], timeout=0.05).not_done:
                progress(0.1)
        finally:
            process.kill()
    if process.returncode:
        raise ValueError("its arrays do not load")
    return answer.result()[0]
