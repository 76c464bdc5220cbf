"""Which rows train, which validate and which test."""

from typing import Literal

import numpy as np

from engine.arrays import Indices
from engine.data.dataset import Dataset
from engine.errors import UserError
from engine.randomness import bits_for
from engine.settings import Settings

Split = Literal["training", "validation", "test"]
SPLITS: tuple[Split, ...] = ("training", "validation", "test")

FEWEST_ROWS_TO_SPLIT = 10


def split_rows(dataset: Dataset, settings: Settings) -> tuple[Indices, Indices, Indices]:
    """The rows of each split, in the table's order. Rows without a target are in none."""
    has_target = np.ones(dataset.rows, bool)
    for column in dataset.targets:
        has_target &= ~np.isnan(column.values)
    rows = np.flatnonzero(has_target)
    if not len(rows):
        raise UserError("No row has a value for every target, so there is nothing to learn from.")
    if len(rows) < FEWEST_ROWS_TO_SPLIT:
        return rows, rows[:0], rows[:0]
    if dataset.task != "time-series":
        rows = rows[bits_for("split", settings.seed).random_raw(len(rows)).argsort()]
    validation, test = (max(1, round(len(rows) * p / 100)) if p else 0 for p in (settings.validation, settings.test))
    fewest = 1
    if dataset.task == "classification":
        rows, fewest = _interleave(rows, dataset.targets[0].as_category().values[rows].astype(np.intp))
    training = max(fewest, len(rows) - validation - test)
    first, second, third = np.split(rows, [training, training + validation])
    used = max(fewest, round(training * settings.train_share / 100))
    first = first[-used:] if dataset.task == "time-series" else first[:used]
    return np.sort(first), np.sort(second), np.sort(third)


def _interleave(rows: Indices, classes: Indices) -> tuple[Indices, int]:
    """An order in which every stretch holds the classes in proportion, led by one row of each; and their number."""
    counts = np.bincount(classes)
    rank = np.empty(len(rows))
    rank[classes.argsort(kind="stable")] = np.arange(len(rows)) - np.repeat(counts.cumsum() - counts, counts)
    place = np.where(rank == 0, 0, (rank + 0.5) / counts[classes])
    return rows[place.argsort(kind="stable")], int(np.count_nonzero(counts))
