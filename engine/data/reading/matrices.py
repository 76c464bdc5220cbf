"""Reads X and y from MATLAB's .mat and NumPy's .npz. Nothing in them is unpickled."""

import math
import re
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.data.dataset import ImageShape
from engine.data.reading.array_files import ArrayFile, open_matlab, open_numpy
from engine.data.reading.cells import Cells, check_cells, check_size, refusing_damage, trimmed
from engine.data.reading.options import ImportOptions
from engine.data.reading.wording import named
from engine.errors import UserError
from engine.progress import Progress

_INPUTS = re.compile(r"(?i)(train_?)?(x|data|features?|fea|inputs?|images?|arr_0)(_?train)?")
_TARGETS = re.compile(r"(?i)(train_?)?(y|t|targets?|labels?|gnd|outputs?|classes|arr_1)(_?train)?")


def read_numpy(data: bytes, options: ImportOptions, progress: Progress) -> Cells:
    with refusing_damage("NumPy arrays"):
        return _table(open_numpy(data), options, progress, column_major=False)


def read_matlab(data: bytes, options: ImportOptions, progress: Progress) -> Cells:
    with refusing_damage("a MATLAB file"):
        return _table(open_matlab(data, progress), options, progress, column_major=True)


def _table(file: ArrayFile, options: ImportOptions, progress: Progress, column_major: bool) -> Cells:
    shapes, load = file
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
