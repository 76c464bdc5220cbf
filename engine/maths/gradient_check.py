"""Backpropagation held against central differences."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.errors import UserError
from engine.maths.network import Network
from engine.progress import Progress, unwatched

MOST_WEIGHTS = 300
TOLERANCE = 1e-6


@dataclass(frozen=True)
class CheckedWeight:
    layer: int
    row: int
    column: int
    backprop: float
    numerical: float
    # The cost has a corner between θ−ε and θ+ε (a ReLU switches, or L1 meets 0), so the estimate means nothing.
    at_kink: bool

    @property
    def difference(self) -> float:
        return _relative([self.backprop], [self.numerical])


@dataclass(frozen=True)
class GradientCheck:
    weights: tuple[CheckedWeight, ...]
    total_weights: int
    epsilon: float

    @property
    def difference(self) -> float:
        """‖backprop − numerical‖ / (‖backprop‖ + ‖numerical‖), kinks left out."""
        smooth = [weight for weight in self.weights if not weight.at_kink]
        return _relative([weight.backprop for weight in smooth], [weight.numerical for weight in smooth])

    @property
    def kinks(self) -> int:
        return sum(weight.at_kink for weight in self.weights)

    @property
    def passed(self) -> bool:
        # At a minimum both gradients are next to nothing, and their ratio is only the estimate's own error.
        gap = max((abs(w.backprop - w.numerical) for w in self.weights if not w.at_kink), default=0.0)
        return self.difference < TOLERANCE or gap < 1e-8

    def __str__(self) -> str:
        count = len(self.weights)
        which = f"all {count:,}" if count == self.total_weights else f"{count:,} of the {self.total_weights:,}"
        text = (
            f"Backpropagation and the numerical estimate {'agree' if self.passed else 'differ'} on {which} weights: "
            f"relative difference {self.difference:.1e}."
        )
        if not self.passed:
            text += " The estimate is coarse when ε is large, and lost in rounding when it is tiny."
        if self.kinks:
            text += f" At a kink of ReLU or L1, where no slope exists, and so left out: {self.kinks}."
        return text


def check_gradients(
    network: Network,
    X: ArrayLike,
    Y: ArrayLike,
    l2: float = 0.0,
    l1: float = 0.0,
    epsilon: float = 1e-4,
    seed: int = 0,
    progress: Progress = unwatched,
) -> GradientCheck:
    """(J(θ+ε) − J(θ−ε)) / 2ε in double precision, for every weight of a small network or a sample of a large one."""
    if not 0 < epsilon < np.inf:
        raise UserError(f"ε should be a number above 0, not {epsilon}.")
    network = network.copy(dtype=np.float64)
    gradients = network.gradients(X, Y, l2, l1)
    chosen = _choose(network, np.random.default_rng(seed))
    checked = []
    for done, (layer, row, column) in enumerate(chosen):
        progress(done / len(chosen))
        theta = network.weights[layer]
        weight = theta[row, column]
        costs, switches = [], []
        for nudge in (epsilon, -epsilon):
            theta[row, column] = weight + nudge
            costs.append(network.cost(X, Y, l2, l1))
            switches.append(_relu_switches(network, X))
        theta[row, column] = weight
        at_kink = switches[0] != switches[1] or bool(l1 and column and abs(weight) < epsilon)
        numerical = (costs[0] - costs[1]) / (2 * epsilon)
        checked.append(CheckedWeight(layer, row, column, float(gradients[layer][row, column]), numerical, at_kink))
    return GradientCheck(tuple(checked), len(network.flat), epsilon)


def _choose(network: Network, random: np.random.Generator) -> list[tuple[int, int, int]]:
    """A sample takes as many from each layer, so that a wide first layer does not crowd out the rest."""
    quota = MOST_WEIGHTS if len(network.flat) <= MOST_WEIGHTS else MOST_WEIGHTS // len(network.weights)
    return [
        (layer, int(index // theta.shape[1]), int(index % theta.shape[1]))
        for layer, theta in enumerate(network.weights)
        for index in np.sort(random.choice(theta.size, min(quota, theta.size), replace=False))
    ]


def _relu_switches(network: Network, X: ArrayLike) -> list[bytes]:
    if "relu" not in network.hidden:
        return []
    return [(layer.z > 0).tobytes() for layer in network.forward(X).layers if layer.g.name == "relu"]


def _relative(first: list[float], second: list[float]) -> float:
    size = np.linalg.norm(first) + np.linalg.norm(second)
    return float(np.linalg.norm(np.subtract(first, second)) / size) if size else 0.0
