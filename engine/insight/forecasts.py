"""A time series laid out for drawing."""

from math import ceil

import numpy as np

from engine.arrays import Floats, Indices
from engine.data.dataset import Dataset
from engine.data.prepared import Prepared
from engine.data.series import lags, time_order
from engine.settings import Settings


def sample_times(dataset: Dataset, data: Prepared, settings: Settings) -> tuple[str | None, Floats]:
    """The name of the column of dates and the date of each sample's target; or None and its step, counted from 1."""
    steps = data.rows + lags(settings)[0]
    dates = next((c for c in dataset.columns if c.kind == "date" and not np.isnan(c.values).any()), None)
    return (dates.name, dates.values[time_order(dataset)[steps]]) if dates else (None, steps + 1.0)


def extremes(values: Floats, most: int) -> Indices:
    """The places of about `most` values: both ends, and the lowest and highest of each stretch."""
    if len(values) <= most:
        return np.arange(len(values))
    length = ceil(2 * len(values) / most)
    stretches = np.pad(values, (0, -len(values) % length), "edge").reshape(-1, length)
    starts = np.arange(len(stretches)) * length
    places = [starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1), [0, len(values) - 1]]
    return np.unique(np.concatenate(places))
