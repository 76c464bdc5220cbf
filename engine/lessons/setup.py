"""The data, settings and weights that a page or one of its runs starts from."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import isclose

from engine.arrays import Floats
from engine.data.builtin import builtin_dataset
from engine.data.dataset import Dataset
from engine.data.prepared import prepare
from engine.errors import UserError
from engine.maths.network import count_weights
from engine.settings import Settings
from engine.settings.revising import revise
from engine.training.run import Run, new_timeline
from engine.training.session import Session
from engine.training.shelf import Shelf
from engine.training.snapshot import Snapshot

MOST_ROWS, MOST_WEIGHTS = 2000, 20_000

# Plain gradient descent. Lessons start from this, not from a dataset's defaults, so that tuning those alters no lesson.
# fmt: off
PLAIN = Settings(
    size=200, noise=0.1, classes=3, window=12, spacing=1, horizon=1, draw=0, validation=20.0, test=20.0,
    train_share=100.0, scaling="standard", features=("x1", "x2"), seed=0,
    hidden=(4,), activation=("logistic",), output="logistic", loss="cross-entropy", beta=1.0, init="sqrt-n",
    epsilon=0.12, start=0, precision="double",
    update="batch", batch=16, rate=1.0, momentum=0.0, l2=0.0, optimiser="descent", combine="mean", rate_halving=0,
    l1=0.0, decay=1.0,
    early_stop=False, patience=100, epochs=500, min_improvement=0.0, check_every=1, target_error=0.0,
)
# fmt: on


@dataclass(frozen=True, eq=False)
class Setup:
    dataset: Dataset
    settings: Settings
    # None for weights drawn as the settings say.
    weights: tuple[Floats, ...] | None = None

    def start(self) -> Session:
        data = prepare(self.dataset, self.settings)
        if (count := count_weights(data.sizes(self.settings))) > MOST_WEIGHTS:
            raise UserError(f"The network would have {count:,} weights; a lesson's may have {MOST_WEIGHTS:,}.")
        return Session.resuming(self.dataset, Run(data, new_timeline(data, self.settings, self.weights)), Shelf())

    @cached_property
    def untrained(self) -> Snapshot:
        return self.start().snapshot()

    def gave(self, snapshot: Snapshot) -> bool:
        """Whether this is the end of the very run that the setup starts, with nothing changed on the way."""
        return (
            (snapshot.shows_result or snapshot.diverged_in is not None)
            and not snapshot.playing
            and not snapshot.events
            and (snapshot.dataset.builtin, snapshot.settings) == (self.dataset.builtin, self.settings)
            # A weight edited before the first update leaves no event, but shows in the first error.
            and isclose(snapshot.errors[0, 0], self.untrained.errors[0, 0], rel_tol=1e-6)
        )


def make_setup(data: str, changes: Mapping[str, object], weights: tuple[Floats, ...] | None) -> Setup:
    """Raises UserError if the settings do not suit the data, or each other."""
    usual = _dataset(data, PLAIN.size, PLAIN.noise, PLAIN.classes, PLAIN.draw)
    plain = revise(PLAIN, usual, {"output": "linear"} if usual.task in ("regression", "time-series") else {})
    settings = revise(plain, usual, changes)
    if settings.size > MOST_ROWS:
        raise UserError(f"A lesson may generate {MOST_ROWS:,} rows at most, not {settings.size:,}.")
    return Setup(_dataset(data, settings.size, settings.noise, settings.classes, settings.draw), settings, weights)


@lru_cache(maxsize=16)
def _dataset(key: str, size: int, noise: float, classes: int, draw: int) -> Dataset:
    return builtin_dataset(key, Settings(size=size, noise=noise, classes=classes, draw=draw))
