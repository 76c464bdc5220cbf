"""The stretch of values that an axis covers."""

from math import floor, log10
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats


class Span(NamedTuple):
    low: float
    high: float

    @property
    def size(self) -> float:
        return self.high - self.low

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    def centres(self, count: int) -> Floats:
        """The middles of `count` equal cells, so that a picture of them fills the span exactly."""
        return self.low + (np.arange(count) + 0.5) * (self.size / count)

    def signed(self, values: Floats) -> Floats:
        """−1 at the low end and 1 at the high end."""
        return (values - self.middle) / (self.size / 2)


def span_of(values: Floats, margin: float = 0.0) -> Span:
    """What holds the finite values, with `margin` of their range to spare at each end. It is never empty."""
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    if high - low <= 1e-12 * abs(high) or high - low < 1e-300:
        spare = max(1.0, abs(high) / 10)
        return Span(low - spare, high + spare)
    return Span(low - margin * (high - low), high + margin * (high - low))


def steady_span(old: Span | None, values: Floats, margin: float = 0.15) -> Span:
    """`old`, for as long as it holds the values and they fill half of it, so that one frame compares with the next."""
    needed = span_of(values)
    if old and old.low <= needed.low and needed.high <= old.high and needed.size >= old.size / 2:
        return old
    return span_of(values, margin)


def round_up(size: float, steps: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    """The next of the steps, times a power of ten."""
    if not 1e-300 < size < 1e300:
        return 1.0
    power = 10.0 ** floor(log10(size))
    return next(step * power for step in steps if step * power >= size * (1 - 1e-9))


def steady_limit(old: float, largest: float) -> float:
    """A round number at least as large, which moves only when it is outgrown or far too large."""
    return old if old / 4 < largest <= old else round_up(largest)
