"""Reads X and y from MATLAB's .mat and NumPy's .npz. Nothing in them is unpickled."""

import io
import math
import re
import subprocess
import sys
import zipfile
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import IO, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.data.dataset import ImageShape
from engine.data.reading.cells import Cells, check_bytes, check_cells, check_size, refusing_damage, trimmed
from engine.data.reading.options import ImportOptions
from engine.data.reading.wording import named, quoted
from engine.errors import UserError
from engine.progress import Progress

Shape = tuple[int, ...]

_INPUTS = re.compile(r"(?i)(train_?)?(x|data|features?|fea|inputs?|images?|arr_0)(_?train)?")
_TARGETS = re.compile(r"(?i)(train_?)?(y|t|targets?|labels?|gnd|outputs?|classes|arr_1)(_?train)?")


def read_numpy(data: bytes, options: ImportOptions, progress: Progress) -> Cells:
    with refusing_damage("NumPy arrays"):
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            streams = {name.removesuffix(".npy"): archive.open(name) for name in archive.namelist()}
        else:
            streams = {"data": io.BytesIO(data)}
        shapes = {name: _numpy_header(stream)[0] for name, stream in streams.items()}

        def load(name: str) -> NDArray[Any]:
            shape, dtype = _numpy_header(streams[name])
            if dtype.hasobject:
                raise UserError(f"{quoted(name)} holds pickled objects, which are never loaded. Save plain arrays.")
            check_bytes(math.prod(shape) * dtype.itemsize, "Unpacked, the file")
            streams[name].seek(0)
            return np.lib.format.read_array(streams[name], allow_pickle=False)

        return _table(shapes, lambda names: list(map(load, names)), options, progress, column_major=False)


def _numpy_header(stream: IO[bytes]) -> tuple[Shape, np.dtype[Any]]:
    stream.seek(0)
    npy = np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    return shape, dtype


def read_matlab(data: bytes, options: ImportOptions, progress: Progress) -> Cells:
    from scipy.io import whosmat

    if data.startswith(b"MATLAB 7.3"):
        raise UserError("This is a MATLAB 7.3 file. Save it again with save('data.mat', 'X', 'y', '-v7').")
    with refusing_damage("a MATLAB file"):
        variables = {name: (shape, form) for name, shape, form in whosmat(io.BytesIO(data))}

        def load(names: list[str]) -> list[NDArray[Any]]:
            for name in names:
                if (form := variables[name][1]) in ("cell", "struct", "object", "function", "opaque", "unknown"):
                    raise UserError(f"{quoted(name)} is a MATLAB {form} array. Save it as a plain matrix.")
            return list(np.load(io.BytesIO(_converted(data, names, progress)), allow_pickle=False).values())

        shapes = {name: shape for name, (shape, _) in variables.items()}
        return _table(shapes, load, options, progress, column_major=True)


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


def _table(
    shapes: Mapping[str, Shape],
    load: Callable[[list[str]], list[NDArray[Any]]],
    options: ImportOptions,
    progress: Progress,
    column_major: bool,
) -> Cells:
    x_name = next((name for name in shapes if len(shapes) == 1 or _INPUTS.fullmatch(name)), None)
    y_name = next((name for name in shapes if name != x_name and _TARGETS.fullmatch(name)), None)
    if x_name is None or not shapes[x_name]:
        raise UserError(f"The file should hold arrays named X and y. It holds {named(shapes) or 'none'}.")
    used = [name for name in (x_name, y_name) if name]
    check_cells(sum(math.prod(shapes[name]) for name in used))
    notes = [f"Left out the arrays {named(rest)}."] if (rest := [name for name in shapes if name not in used]) else []
    arrays = load(used)
    x, y = _by_rows(arrays[0], arrays[1], notes) if y_name else (arrays[0], np.empty((len(arrays[0]), 0)))
    image = ImageShape(*x.shape[1:3]) if x.ndim > 2 and math.prod(x.shape[3:]) == 1 else None
    x = x.reshape(len(x), math.prod(x.shape[1:]))
    check_size(len(x), x.shape[1] + y.shape[1])
    targets = ("y",) if y.shape[1] == 1 else tuple(f"y{n + 1}" for n in range(y.shape[1]))
    names = (*(f"x{n + 1}" if y_name else "" for n in range(x.shape[1])), *targets)
    columns = []
    for number, values in enumerate([*x.T, *y.T]):
        progress(0.5 + number / len(names) / 2)
        columns.append(_series(values).alias(str(number)))
    return Cells(
        pl.DataFrame(columns),
        np.arange(len(x)) + 1,
        options,
        tuple(notes),
        names=names,
        target=targets,
        image=image,
        column_major=column_major,
    )


def _by_rows(x: NDArray[Any], y: NDArray[Any], notes: list[str]) -> tuple[NDArray[Any], NDArray[Any]]:
    """X and y with one row for each sample, and one-hot targets as class numbers."""
    y = y.reshape(-1, 1) if y.ndim < 2 or y.size == max(y.shape) else y.reshape(len(y), -1)
    if len(x) != len(y):
        if x.shape[-1] not in y.shape:
            raise UserError(f"X has {len(x):,} rows and y has {len(y):,}. They need one row for each sample.")
        x, y = np.moveaxis(x, -1, 0), y if len(y) == x.shape[-1] else y.T
        notes.append("X has a column for each sample, so it was turned to have a row for each.")
    if y.shape[1] > 1 and y.dtype.kind in "biuf" and np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all():
        notes.append(f"The {y.shape[1]} one-hot columns of y were read as the classes 1 to {y.shape[1]}.")
        y = y.argmax(axis=1, keepdims=True) + 1
    return x, y


def _series(values: NDArray[Any]) -> pl.Series:
    if values.dtype.kind in "biuf":
        with np.errstate(all="ignore"):
            return pl.Series(values.astype(np.float64))
    if values.dtype.kind in "US":
        return trimmed(pl.Series(values.astype(str).tolist(), dtype=pl.String).to_frame()).to_series()
    raise UserError(f"The arrays should hold real numbers or labels, not {values.dtype}.")
