"""A time series as a table of windows: past values in, a later value out."""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine import limits
from engine.arrays import Indices
from engine.data.dataset import Column, Dataset
from engine.errors import UserError
from engine.settings import Settings


def time_column(dataset: Dataset) -> Column | None:
    return next((each for each in dataset.columns if each.kind == "date" and not np.isnan(each.values).any()), None)


def time_order(dataset: Dataset) -> Indices:
    """Rows are taken as they stand, unless a complete column of dates puts them in another order."""
    rows, column = np.arange(dataset.rows), time_column(dataset)
    if column is None:
        return rows
    dates = column.values
    # In a table with the newest row first, rows of one date run backwards too.
    rows = rows[::-1] if dates[0] > dates[-1] else rows
    return rows[dates[rows].argsort(kind="stable")]


def lags(settings: Settings) -> list[int]:
    """How many steps before the target each input lies, oldest first."""
    return [settings.horizon + step * settings.spacing for step in reversed(range(settings.window))]


def windows(dataset: Dataset, settings: Settings, ahead: int = 0) -> Dataset:
    """One row for each value that has a whole window before it, in time order, and `ahead` more past the end."""
    series, order, steps = dataset.targets[0], time_order(dataset), lags(settings)
    if dataset.rows + ahead <= steps[0]:
        raise UserError(
            f"The window, spacing and horizon reach back {steps[0]:,} steps, but the series has only "
            f"{dataset.rows:,} values."
        )
    if dataset.rows * len(steps) > limits.CELLS:
        raise UserError(f"The windows would hold {dataset.rows * len(steps):,} cells; the limit is {limits.CELLS:,}.")
    spans = sliding_window_view(np.append(series.values[order], [np.nan] * ahead), steps[0] + 1)
    inputs = [Column(f"{series.name} (t−{lag})", "number", "input", spans[:, -1 - lag]) for lag in steps]
    lines = None if dataset.lines is None or ahead else dataset.lines[order][steps[0] :]
    return replace(dataset, columns=(*inputs, replace(series, values=spans[:, -1])), lines=lines, image=None)
