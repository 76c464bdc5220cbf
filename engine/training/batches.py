"""Which samples each update sees.

A run's *position* is the number of samples that it has trained on, so `divmod(position, rows)` is the epoch and the
place within it. The batch at a position depends on nothing but the settings, which is what makes a run repeatable.
"""

from collections.abc import Callable

import numpy as np

from engine.arrays import Floats, Indices
from engine.maths.backprop import Pass
from engine.randomness import bits_for
from engine.settings import Settings

# A pass of the right size, [1; inputs] and the targets, with a column for each sample.
Batch = tuple[Pass, Floats, Floats]

# Rows are gathered a block at a time: one NumPy call serves many small batches, and the block stays in the cache.
BLOCK_VALUES = 32_000


class Batches:
    def __init__(self, x: Floats, y: Floats, settings: Settings, pass_for: Callable[[int], Pass]) -> None:
        self._x, self._y, self._pass_for = x, y, pass_for
        self.rows, self.size = len(x), settings.batch_size(len(x))
        self._with_replacement = settings.update == "stochastic"
        self._whole: Batch | None = (pass_for(self.rows), x.T, y.T) if settings.update == "batch" else None
        self._bits = bits_for("order", settings.seed)
        self._origin = self._bits.state
        self._order_epoch, self._order = -1, np.arange(0)
        self._block_rows = self.size * max(1, BLOCK_VALUES // (self.size * (x.shape[1] + y.shape[1])))
        self._block_x, self._block_y = (np.empty((self._block_rows, a.shape[1]), a.dtype) for a in (x, y))
        self._layouts: dict[int, list[Batch]] = {}
        self._batches: list[Batch] = []
        self._start = self._end = 0

    def at(self, position: int) -> Batch:
        if self._whole and position % self.rows == 0:
            return self._whole
        index, misfit = divmod(position - self._start, self.size)
        if misfit or not self._start <= position < self._end:
            self._gather(position)
            index = (position - self._start) // self.size
        return self._batches[index]

    def samples_at(self, position: int) -> Indices:
        epoch, offset = divmod(position, self.rows)
        return (
            np.arange(self.rows) if self._whole and not offset else self._order_in(epoch)[offset : offset + self.size]
        )

    def _order_in(self, epoch: int) -> Indices:
        if epoch != self._order_epoch:
            self._bits.state = self._origin
            self._bits.advance(epoch * self.rows)
            draws = self._bits.random_raw(self.rows)
            self._order = (draws % self.rows).astype(np.intp) if self._with_replacement else draws.argsort()
            self._order_epoch = epoch
        return self._order

    def _gather(self, position: int) -> None:
        epoch, offset = divmod(position, self.rows)
        # A batch lands at the same place in its block however the run came to it.
        first = offset - (offset - offset % self.size) % self._block_rows
        samples = self._order_in(epoch)[first : first + self._block_rows]
        count = len(samples)
        self._x.take(samples, 0, self._block_x[:count], "clip")
        self._y.take(samples, 0, self._block_y[:count], "clip")
        if count not in self._layouts:
            spans = [slice(start, min(start + self.size, count)) for start in range(0, count, self.size)]
            self._layouts[count] = [
                (self._pass_for(span.stop - span.start), self._block_x[span].T, self._block_y[span].T) for span in spans
            ]
        self._batches = self._layouts[count]
        self._start = position - offset + first
        self._end = self._start + count
