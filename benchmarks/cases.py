"""The networks and tables that the benchmarks share."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

import mlpviz
from engine.data.dataset import ImageShape
from engine.sources import Opened
from engine.training.session import Session


class Case(NamedTuple):
    sizes: tuple[int, ...]
    # Training rows. The table has a third as many again for validation, and for test.
    rows: int
    batch: int

    def __str__(self) -> str:
        return f"{'-'.join(map(str, self.sizes))}, {self.rows:,} rows, batch {self.batch:,}"

    def session(self, **settings: object) -> Session:
        """Random rows whose class is a fixed function of them, on a run that does not stop."""
        inputs, *hidden, outputs = self.sizes
        random, total = np.random.default_rng(0), self.rows if self.rows < 10 else round(self.rows / 0.6)
        X = random.random((total, inputs))
        ranks = (X @ random.normal(size=inputs)).argsort().argsort()
        table = mlpviz.table(X, [f"class {rank * max(2, outputs) // total}" for rank in ranks])
        side = round(inputs**0.5)
        table = replace(table, image=ImageShape(side, side) if inputs >= 400 else None)
        batching = {"update": "batch"} if self.batch == self.rows else {"batch": self.batch}
        method = {"hidden": hidden, "activation": "tanh", "rate": 0.01, "momentum": 0.9, "l2": 0.01, "l1": 0}
        endless = {"early_stop": False, "epochs": 2_000_000, "target_error": 0}
        return Opened(table).start(method | batching | endless | settings)


TRAINING = (
    Case((2, 2, 1), 4, 4),
    Case((4, 5, 3), 100, 1),
    Case((2, 8, 8, 1), 250, 10),
    Case((11, 32, 16, 6), 4000, 32),
    Case((400, 25, 10), 5000, 5000),
    Case((784, 128, 10), 10_000, 128),
)
# Shapes that no tuning has looked at.
UNTUNED = (Case((7, 12, 2), 530, 16), Case((64, 32, 10), 1080, 16), Case((150, 300, 40, 4), 6000, 256))
