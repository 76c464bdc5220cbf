"""Ranges, ticks and thinning for the error chart. Ranges move in steps, so that a growing curve does not crawl."""

from math import ceil, floor, log10

import numpy as np

from engine.arrays import Floats
from engine.insight.spans import round_up
from mlpviz.widgets import typeset_number

FINE_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)
Ticks = list[tuple[float, str]]


def linear_top(errors: Floats) -> float:
    """The first steep fall may run off the top, or it would press the rest of the curves flat on the axis."""
    return max(4 * float(np.nan_to_num(errors[:, errors.shape[1] // 10 :].max())), 1e-9)


def linear_ticks(top: float, most: int, written_out_below: float) -> Ticks:
    step = round_up(top / max(1, most))
    values = [index * step for index in range(floor(top / step + 1e-9) + 1)]
    return [(value, f"{value:,.0f}" if step >= 1 and top < written_out_below else _short(value)) for value in values]


def _short(value: float) -> str:
    return typeset_number(f"{value:.3g}")


def log_range(low: float, high: float) -> tuple[float, float]:
    """As logarithms, out to the nearest 1, 2 or 5."""
    bottom, top = -log10(round_up(1 / low)), log10(round_up(high))
    return min(bottom, top - log10(2)), top


def log_ticks(bottom: float, top: float, most: int) -> Ticks:
    decades = range(floor(bottom), ceil(top) + 1)
    if (top - bottom) * 3 <= most + 1:
        values = [step * 10.0**decade for decade in decades for step in (1, 2, 5)]
    else:
        values = [10.0**decade for decade in decades if decade % ceil((top - bottom) / max(1, most)) == 0]
    return [(log10(value), _short(value)) for value in values if bottom - 1e-9 <= log10(value) <= top + 1e-9]


def thinned(values: Floats, first: int, bucket: int) -> tuple[Floats, Floats]:
    """Epochs and values, keeping the ends and the lowest and highest of every `bucket` epochs."""
    places = np.arange(len(values)) if bucket <= 2 else _extremes(values, bucket)
    return (places + first).astype(float), values[places]


def _extremes(values: Floats, bucket: int) -> np.ndarray:
    whole = len(values) // bucket * bucket
    rows, starts, rest = values[:whole].reshape(-1, bucket), np.arange(0, whole, bucket), values[whole:]
    tail = [whole + rest.argmin(), whole + rest.argmax()] if len(rest) else []
    parts = (np.array([0, len(values) - 1, *tail]), starts + rows.argmin(axis=1), starts + rows.argmax(axis=1))
    return np.unique(np.concatenate(parts))
