"""Marks a student's own gradients, and recognises the usual slips."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.errors import UserError
from engine.maths.activations import Activation, Linear
from engine.maths.network import Network, as_matrix

TOLERANCE = 5e-4

SLIPS = {
    "transposed": "It is transposed: it needs a row for each unit of the later layer.",
    "wrong sign": "Its sign is wrong: δ at the output is a − y, and the update subtracts the gradient.",
    "no 1/m": "It is summed over the samples but not divided by their number, m.",
    "bias regularised": "The bias column was regularised: the first column takes no λ term.",
    "no penalty": "The penalty term (λ/m)·Θ is missing.",
    "no g′": "The slope g′(z) was left out of δ.",
}


@dataclass(frozen=True)
class Verdict:
    """`layer` is l of the first wrong Θ(l), counting from the output, and `slip` a key of SLIPS if one fits."""

    message: str
    layer: int | None = None
    slip: str | None = None

    @property
    def correct(self) -> bool:
        return self.layer is None

    def __str__(self) -> str:
        return self.message


def check_my_gradients(
    network: Network, X: ArrayLike, Y: ArrayLike, gradients: Sequence[ArrayLike], l2: float = 0.0, l1: float = 0.0
) -> Verdict:
    """Hold `gradients`, one array for each layer, against backpropagation on the same weights and data."""
    network = network.copy(dtype=np.float64)
    right = network.gradients(X, Y, l2, l1)
    gradients = _rolled_up(gradients, right)
    if len(gradients) != len(network.weights):
        raise UserError(
            f"Expected {len(network.weights)} gradient arrays, one for each layer, but got {len(gradients)}."
        )
    for layer in reversed(range(len(right))):
        number = layer + 1
        theirs = as_matrix(gradients[layer], f"Gradient {number}")
        if _same(theirs, right[layer]):
            continue
        slip = next((name for name, wrong in _slips(network, X, Y, l2, l1, layer) if _same(theirs, wrong)), None)
        later = "" if number == len(right) else " The layers after it are right."
        reason = SLIPS[slip] if slip else _largest_gap(theirs, right[layer])
        return Verdict(
            f"Counting from the output, the first wrong gradient is Theta{number}'s. {reason}{later}", number, slip
        )
    return Verdict("Your gradients agree with backpropagation in every layer.")


def _same(theirs: Floats, ours: Floats) -> bool:
    # Gradients copied out with a few decimals are off by up to half of the last.
    decimals = next((count for count in range(3, 9) if np.allclose(theirs, theirs.round(count), 0, 1e-13)), 12)
    allowed = TOLERANCE * np.abs(ours).max() + min(0.51 * 10.0**-decimals, 0.05 * np.abs(ours).max()) + 1e-12
    return theirs.shape == ours.shape and bool(np.abs(theirs - ours).max() <= allowed)


def _rolled_up(gradients: Sequence[ArrayLike], right: list[Floats]) -> Sequence[ArrayLike]:
    """Ng's exercises unroll all the gradients into one vector: column by column in Octave, row by row in NumPy."""
    sizes = [layer.size for layer in right]
    parts = [as_matrix(np.atleast_1d(part), "A gradient") for part in gradients]
    if len(parts) == len(right) > 1 or sum(part.size for part in parts) != sum(sizes) or min(parts[0].shape) > 1:
        return gradients
    pieces = np.split(np.concatenate(parts, axis=None), np.cumsum(sizes)[:-1])
    by_rows = [piece.reshape(layer.shape) for piece, layer in zip(pieces, right, strict=True)]
    by_columns = [piece.reshape(layer.shape, order="F") for piece, layer in zip(pieces, right, strict=True)]

    def likeness(layers: list[Floats]) -> float:
        return sum(abs(float(np.vdot(theirs, ours))) for theirs, ours in zip(layers, right, strict=True))

    return max(by_columns, by_rows, key=likeness)


def _slips(
    network: Network, X: ArrayLike, Y: ArrayLike, l2: float, l1: float, layer: int
) -> Iterator[tuple[str, Floats]]:
    """What each slip would have given."""
    rows = len(as_matrix(X, "X"))
    right, plain = network.gradients(X, Y, l2, l1)[layer], network.gradients(X, Y)[layer]
    penalty, theta = right - plain, network.weights[layer]
    yield "transposed", right.T
    yield from (("wrong sign", wrong) for wrong in (-right, penalty - plain))
    yield from (("no 1/m", wrong) for wrong in (right * rows, plain * rows + penalty))
    yield "bias regularised", plain + (l2 * theta + l1 * np.sign(theta)) / rows
    yield "no penalty", plain
    slopeless = network.copy()
    slopeless.activations = [*map(_WithoutSlope, network.activations[:-1]), network.activations[-1]]
    yield "no g′", slopeless.gradients(X, Y, l2, l1)[layer]
    if network.loss == "squared" and network.output != "linear":
        # δ = a − y at the output is what cross-entropy gives.
        crossed = Network(network.weights, network.hidden, network.output, "cross-entropy", network.beta)
        yield "no g′", crossed.gradients(X, Y, l2, l1)[layer]


class _WithoutSlope(Linear):
    def __init__(self, real: Activation) -> None:
        self._real = real

    def apply(self, z: Floats, a: Floats) -> None:
        self._real.apply(z, a)


def _largest_gap(theirs: Floats, right: Floats) -> str:
    if theirs.shape != right.shape:
        return f"It should have shape {right.shape}, but has shape {theirs.shape}."
    row, column = np.unravel_index(np.abs(theirs - right).argmax(), right.shape)
    return (
        f"The largest gap is at unit {row + 1}, input {column} (input 0 is the bias): "
        f"yours is {theirs[row, column]:.6g}, and it should be {right[row, column]:.6g}."
    )
