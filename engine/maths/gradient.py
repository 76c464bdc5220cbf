"""From Δ to the gradient D of the cost J, penalties included."""

import numpy as np
from numpy import add, multiply

from engine.arrays import Floats


class Gradient:
    """D = Δ/B + (λ/m)·Θ + (λ₁/m)·sign Θ, for all the weights at once. The biases pay no penalty."""

    def __init__(self, weights: Floats, is_penalised: Floats, rows: int, l2: float, l1: float, summed: bool) -> None:
        self._weights, self._l2, self._l1, self._summed = weights, l2, l1, summed
        self._l2_share = is_penalised * (l2 / rows)
        self._l1_share = is_penalised * (l1 / rows)
        self.l2_term, self.l1_term = np.zeros_like(weights), np.zeros_like(weights)
        self._per_sample = np.ones((), weights.dtype)
        self._samples = 1

    def compute(self, totals: Floats, samples: int, gradient: Floats) -> None:
        if samples != self._samples:
            self._samples, self._per_sample[...] = samples, 1 / samples
        multiply(totals, self._per_sample, gradient)
        if self._l2:
            multiply(self._l2_share, self._weights, self.l2_term)
            add(gradient, self.l2_term, gradient)
        if self._l1:
            multiply(self._l1_share, np.sign(self._weights), self.l1_term)
            add(gradient, self.l1_term, gradient)
        if self._summed:
            gradient *= samples

    def penalty(self) -> float:
        """What J adds to the mean error: λ/(2m)·ΣΘ² + (λ₁/m)·Σ|Θ|."""
        return float(self._l2_share.dot(self._weights**2) / 2 + self._l1_share.dot(np.abs(self._weights)))
