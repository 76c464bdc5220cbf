"""The one forward and backward pass. Training, stepping, prediction and the gradient check all run it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy import multiply

from engine.arrays import Floats
from engine.maths.activations import Activation
from engine.maths.losses import Loss


class Layer:
    """What one layer computed. Each array has a row for each unit and a column for each sample."""

    def __init__(self, theta: Floats, g: Activation, total: Floats, samples: int) -> None:
        units, dtype = len(theta), theta.dtype
        self.theta = theta  # Θ: the weights into this layer, with the bias in column 0
        self.g = g
        self.z = np.empty((units, samples), dtype)
        self.biased = np.ones((1 + units, samples), dtype)  # [1; a]
        self.a = self.biased[1:]
        self.returned_with_bias = np.empty((1 + units, samples), dtype)
        self.returned = self.returned_with_bias[1:]  # Θᵀδ of the layer above: the error sent back to each unit
        self.slope = np.empty((units, samples), dtype)  # g′(z)
        self.delta = np.empty((units, samples), dtype)  # δ = ∂E/∂z
        self.total = total  # Δ: ∂E/∂Θ summed over the samples
        self.theta_t, self.biased_t = theta.T, self.biased.T


class Pass:
    """Room for a batch of a fixed size. It keeps every intermediate value, and changes no weight."""

    def __init__(
        self,
        weights: Sequence[Floats],
        activations: Sequence[Activation],
        loss: Loss,
        totals: Sequence[Floats],
        samples: int,
    ) -> None:
        self.samples = samples
        self.layers = [Layer(*parts, samples) for parts in zip(weights, activations, totals, strict=True)]
        self.output = self.layers[-1]
        self.terms = np.empty_like(self.output.z)
        self._flat_terms = self.terms.reshape(-1)
        self._ones = np.ones_like(self._flat_terms)
        self._loss = loss
        self._downwards = list(pairwise(self.layers))[::-1]

    def forward(self, x: Floats) -> None:
        """z = Θ·[1; a] and a = g(z), layer by layer. `x` is [1; inputs], with a column for each sample."""
        below = x
        for layer in self.layers:
            layer.theta.dot(below, layer.z)
            layer.g.apply(layer.z, layer.a)
            below = layer.biased

    def error(self, y: Floats) -> float:
        """E, summed over the samples of the last forward pass."""
        self._loss.terms(self.output.z, self.output.a, y, self.terms)
        return float(self._flat_terms.dot(self._ones))

    def backward(self, x: Floats, y: Floats) -> None:
        """δ for each layer from the output down, and Δ = δ·[1; a]ᵀ for its weights."""
        self._loss.delta(self.output.a, y, self.output.delta)
        for layer, above in self._downwards:
            above.delta.dot(layer.biased_t, above.total)
            above.theta_t.dot(above.delta, layer.returned_with_bias)
            layer.g.slope(layer.a, layer.slope)
            multiply(layer.returned, layer.slope, layer.delta)
        first = self.layers[0]
        first.delta.dot(x.T, first.total)
