"""The gradient checks, on a run's own weights, training rows and penalties."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.maths.gradient_check import GradientCheck, check_gradients
from engine.maths.marking import Verdict, check_my_gradients
from engine.progress import Progress, unwatched
from engine.training.snapshot import Snapshot

# Each weight costs two passes over the rows, and a few rows test backpropagation as well as many.
MOST_ROWS = 200


def training_samples(snapshot: Snapshot) -> tuple[Floats, Floats]:
    return snapshot.data.inputs[: snapshot.rows], snapshot.data.y[: snapshot.rows]


def check_run(snapshot: Snapshot, epsilon: float, progress: Progress = unwatched) -> GradientCheck:
    x, y = (array[:: -(-len(array) // MOST_ROWS)] for array in training_samples(snapshot))
    settings = snapshot.settings
    return check_gradients(snapshot.network, x, y, settings.l2, settings.l1, epsilon, settings.seed, progress)


def mark_gradients(snapshot: Snapshot, gradients: Sequence[ArrayLike]) -> Verdict:
    x, y = training_samples(snapshot)
    return check_my_gradients(snapshot.network, x, y, gradients, snapshot.settings.l2, snapshot.settings.l1)
