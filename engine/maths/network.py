"""A multilayer perceptron: its weights, and the functions between them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from engine import limits
from engine.arrays import Floats
from engine.errors import UserError
from engine.maths.activations import HIDDEN, OUTPUT, Activation
from engine.maths.backprop import Pass
from engine.maths.gradient import Gradient
from engine.maths.losses import loss_for

# Many rows are taken in slices whose activations, about this many numbers, stay in the processor's cache.
SLICE_VALUES = 100_000


class Network:
    """`weights[l]` has a row for each unit of the next layer, and a column for the bias (first) and each input.

    `hidden` names one activation for all hidden layers, or one for each. `loss` defaults to cross-entropy, or to
    squared error for linear outputs. `beta` is the steepness of every logistic unit.
    """

    def __init__(
        self,
        weights: Sequence[ArrayLike],
        hidden: str | Sequence[str] = "logistic",
        output: str = "logistic",
        loss: str | None = None,
        beta: float = 1.0,
        dtype: type[np.floating] = np.float64,
    ) -> None:
        matrices = _checked_weights(weights)
        self.sizes = (matrices[0].shape[1] - 1, *(len(matrix) for matrix in matrices))
        # One flat array with a view for each layer, so that one NumPy call updates the whole network.
        self.flat: Floats = np.concatenate([matrix.ravel() for matrix in matrices], dtype=dtype)
        self.weights = self.by_layer(self.flat)
        self.hidden = (hidden,) * (len(matrices) - 1) if isinstance(hidden, str) else tuple(hidden)
        if len(self.hidden) != len(matrices) - 1:
            raise UserError(f"Expected {len(matrices) - 1} hidden activations, but got {len(self.hidden)}.")
        self.output, self.beta, self.dtype = output, beta, dtype
        kinds = [*(_named(HIDDEN, name, "hidden") for name in self.hidden), _named(OUTPUT, output, "output")]
        self.activations = [kind(beta, dtype) for kind in kinds]
        self.loss = loss or ("squared" if output == "linear" else "cross-entropy")
        self._loss = loss_for(self.activations[-1], self.loss)

    def __repr__(self) -> str:
        return f"<Network {'-'.join(map(str, self.sizes))}, {self.output} outputs, {self.loss} error>"

    def predict(self, X: ArrayLike) -> Floats:
        """The output activations, with one row for each row of X."""
        x = self._with_bias(X)
        outputs = np.empty((len(x), self.sizes[-1]), self.dtype)
        sweep = None
        for start in range(0, len(x), self.slice_rows):
            rows = x[start : start + self.slice_rows]
            if sweep is None or sweep.samples != len(rows):
                sweep = self.new_pass(len(rows))
            with np.errstate(over="ignore"):
                sweep.forward(rows.T)
            outputs[start : start + len(rows)] = sweep.output.a.T
        return outputs

    def cost(self, X: ArrayLike, Y: ArrayLike, l2: float = 0.0, l1: float = 0.0) -> float:
        """J: the mean error over the rows, plus the penalties. Y has one column for each output unit."""
        sweep = self.forward(X)
        error = sweep.error(self._targets(Y, sweep.samples).T)
        return error / sweep.samples + self.gradient_rule(sweep.samples, l2, l1).penalty()

    def gradients(self, X: ArrayLike, Y: ArrayLike, l2: float = 0.0, l1: float = 0.0) -> list[Floats]:
        """D = ∂J/∂Θ: one array for each layer, shaped like its weights."""
        totals = np.empty_like(self.flat)
        sweep = self.forward(X, totals)
        sweep.backward(self._with_bias(X).T, self._targets(Y, sweep.samples).T)
        self.gradient_rule(sweep.samples, l2, l1).compute(totals, sweep.samples, totals)
        return self.by_layer(totals)

    def forward(self, X: ArrayLike, totals: Floats | None = None) -> Pass:
        """A new pass that holds every z and a for the rows of X."""
        x = self._with_bias(X)
        if not len(x):
            raise UserError("X has no rows.")
        sweep = self.new_pass(len(x), totals)
        with np.errstate(over="ignore"):
            sweep.forward(x.T)
        return sweep

    def new_pass(self, samples: int, totals: Floats | None = None) -> Pass:
        """Room to pass `samples` rows through these weights. Δ will be written to `totals`."""
        room = self.by_layer(np.empty_like(self.flat) if totals is None else totals)
        return Pass(self.weights, self.activations, self._loss, room, samples)

    def gradient_rule(self, rows: int, l2: float, l1: float, summed: bool = False) -> Gradient:
        return Gradient(self.flat, self.non_bias(), rows, l2, l1, summed)

    def by_layer(self, flat: Floats) -> list[Floats]:
        return by_layer(flat, self.sizes)

    def flat_index(self, layer: int, row: int, column: int) -> int:
        """Where `weights[layer][row, column]` lies in `flat`."""
        return count_weights(self.sizes[: layer + 1]) + row * (1 + self.sizes[layer]) + column

    def non_bias(self) -> Floats:
        """1 for each ordinary weight and 0 for each bias."""
        mask = np.ones_like(self.flat)
        for layer in self.by_layer(mask):
            layer[:, 0] = 0
        return mask

    @property
    def slice_rows(self) -> int:
        return max(256, SLICE_VALUES // sum(self.sizes[1:]))

    def copy(self, flat: Floats | None = None, dtype: type[np.floating] | None = None) -> "Network":
        """An independent network of the same design, with these weights or with `flat`."""
        twin = object.__new__(Network)
        vars(twin).update(vars(self))
        twin.flat = (self.flat if flat is None else flat).astype(self.dtype)
        twin.weights = twin.by_layer(twin.flat)
        return Network(twin.weights, self.hidden, self.output, self.loss, self.beta, dtype) if dtype else twin

    def _with_bias(self, X: ArrayLike) -> Floats:
        inputs = as_matrix(X, "X")
        if inputs.shape[1] != self.sizes[0]:
            raise UserError(f"X should have shape (samples, {self.sizes[0]}), but has shape {np.shape(X)}.")
        x = np.ones((len(inputs), 1 + self.sizes[0]), self.dtype)
        x[:, 1:] = inputs
        return x

    def _targets(self, Y: ArrayLike, rows: int) -> Floats:
        y, expected = as_matrix(Y, "Y"), (rows, self.sizes[-1])
        if np.ndim(Y) == 1 and y.size == rows and self.sizes[-1] == 1:
            y = y.T
        if y.shape != expected:
            raise UserError(f"Y should have shape {expected}, one column for each output, but has shape {np.shape(Y)}.")
        return y.astype(self.dtype, copy=False)


def by_layer(flat: Floats, sizes: Sequence[int]) -> list[Floats]:
    """Views of an array with one value for each weight, shaped like the weights."""
    views, start = [], 0
    for inputs, units in pairwise(sizes):
        end = start + units * (1 + inputs)
        views.append(flat[start:end].reshape(units, 1 + inputs))
        start = end
    return views


def count_weights(sizes: Sequence[int]) -> int:
    return sum(units * (1 + inputs) for inputs, units in pairwise(sizes))


def check_size(sizes: Sequence[int]) -> None:
    if len(sizes) - 2 > limits.HIDDEN_LAYERS:
        raise UserError(f"The network has {len(sizes) - 2} hidden layers; the limit is {limits.HIDDEN_LAYERS}.")
    if (count := count_weights(sizes)) > limits.WEIGHTS:
        raise UserError(f"The network would have {count:,} weights; the limit is {limits.WEIGHTS:,}.")


def as_matrix(values: ArrayLike, name: str) -> Floats:
    """A two-dimensional array of floats. A plain list of numbers is one row."""
    try:
        matrix = np.asarray(values)
        matrix = matrix if matrix.dtype.kind == "f" else matrix.astype(float)
    except (TypeError, ValueError):
        raise UserError(f"{name} should be a rectangular array of numbers.") from None
    if matrix.ndim not in (1, 2):
        raise UserError(f"{name} should have two dimensions, but has shape {matrix.shape}.")
    return np.atleast_2d(matrix)


def _checked_weights(weights: Sequence[ArrayLike]) -> list[Floats]:
    matrices = [as_matrix(matrix, f"Theta{number}") for number, matrix in enumerate(weights, 1)]
    if not matrices:
        raise UserError("A network needs at least one weight matrix.")
    for number, matrix in enumerate(matrices, 1):
        if len(matrix) < 1 or matrix.shape[1] < 2:
            raise UserError(f"Theta{number} should have shape (units, 1 + inputs), but has shape {matrix.shape}.")
        if not np.isfinite(matrix).all():
            raise UserError(f"Theta{number} holds a value that is not a finite number.")
    for number, (below, matrix) in enumerate(pairwise(matrices), 2):
        if matrix.shape[1] != 1 + len(below):
            raise UserError(
                f"Theta{number} should have shape {(len(matrix), 1 + len(below))}, a column for the bias and one for "
                f"each unit of the layer before, but has shape {matrix.shape}."
            )
    check_size([matrices[0].shape[1] - 1, *map(len, matrices)])
    return matrices


def _named(kinds: dict[str, type[Activation]], name: str, where: str) -> type[Activation]:
    if name not in kinds:
        raise UserError(f"The {where} activation can be {', '.join(kinds)}, not {name!r}.")
    return kinds[name]
