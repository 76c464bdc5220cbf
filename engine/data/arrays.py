"""A table from arrays that are already in memory."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from engine.data.dataset import Column, Dataset, Task
from engine.data.reading.proposal import propose_image, propose_task
from engine.data.roles import check_trainable
from engine.errors import UserError
from engine.maths.network import as_matrix


def dataset_from_arrays(X: ArrayLike, y: ArrayLike | None, task: Task | None) -> Dataset:
    """X has a row for each sample; a flat X is one column. With no y, it is a series or a table to compress."""
    x = as_matrix(X, "X").astype(float)
    inputs = _numbers("x", x.T if np.ndim(X) == 1 else x)
    if y is None and len(inputs) == 1:
        targets, inputs, task = inputs, [], task or "time-series"
    elif y is None:
        targets, task = [], task or "compression"
    else:
        targets = _targets(np.asarray(y), len(inputs[0].values), task)
    targets = [replace(column, role="target") for column in targets]
    task = task or propose_task([*inputs, *targets], targets)
    dataset = Dataset("Arrays", (*inputs, *targets), task, image=propose_image(inputs))
    check_trainable(dataset)
    return dataset


def _targets(y: np.ndarray, rows: int, task: Task | None) -> list[Column]:
    if y.ndim not in (1, 2) or len(y) != rows:
        raise UserError(
            f"y should have shape ({rows},) or ({rows}, targets), as X has {rows} rows, but has shape {y.shape}."
        )
    y = y.reshape(rows, -1)
    if y.dtype.kind not in "biuf" and y.shape[1] == 1:
        labels, codes = np.unique(y.astype(str), return_inverse=True)
        is_gap = [each is None or each != each for each in y[:, 0]]
        return [Column("y", "category", "target", np.where(is_gap, np.nan, codes.ravel()), tuple(labels.tolist()))]
    numbers = as_matrix(y, "y").astype(float)
    is_one_hot = y.shape[1] > 1 and np.isin(numbers, (0, 1)).all() and (numbers.sum(axis=1) == 1).all()
    return _numbers(
        "y", numbers.argmax(axis=1, keepdims=True) * 1.0 if is_one_hot and task != "regression" else numbers
    )


def _numbers(letter: str, matrix: np.ndarray) -> list[Column]:
    if not matrix.size or np.isinf(matrix).any():
        raise UserError(f"{letter.replace('x', 'X')} should hold finite numbers, with NaN for a gap.")
    names = [letter] if matrix.shape[1] == 1 else [f"{letter}{place + 1}" for place in range(matrix.shape[1])]
    return [Column(name, "number", "input", values.copy()) for name, values in zip(names, matrix.T, strict=True)]
