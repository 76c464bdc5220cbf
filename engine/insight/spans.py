"""The stretch of values that an axis covers."""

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
