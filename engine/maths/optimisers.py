"""Rules that turn the gradient D into a change of the weights. Each works on all the weights as one flat array."""

from abc import ABC, abstractmethod
from math import sqrt
from typing import ClassVar

import numpy as np
from numpy import add, divide, multiply, subtract

from engine.arrays import Floats


class Optimiser(ABC):
    """All that it remembers between updates is `memory` and `steps`, so a copy of those resumes it exactly."""

    memory_rows: ClassVar[int]

    def __init__(self, weights: Floats, gradient: Floats) -> None:
        self.weights, self.gradient = weights, gradient
        self.memory = np.zeros((self.memory_rows, len(weights)), weights.dtype)
        self.change = self.memory[0]
        self.steps = 0
        self.rate, self.momentum = np.zeros((), weights.dtype), np.zeros((), weights.dtype)
        self.is_stuck = False
        self._scratch = np.zeros_like(weights)

    @abstractmethod
    def step(self) -> None:
        """Work out `change`, and add it to the weights."""

    @abstractmethod
    def workings(self) -> dict[str, Floats]:
        """What the last step computed on the way: a value for each weight, or one for all."""


class Momentum(Optimiser):
    """change = −η·D + α·(previous change)"""

    memory_rows = 1

    def step(self) -> None:
        change, descent = self.change, self._scratch
        multiply(self.gradient, self.rate, descent)
        multiply(change, self.momentum, change)
        subtract(change, descent, change)
        add(self.weights, change, self.weights)

    def workings(self) -> dict[str, Floats]:
        return {"descent": -self._scratch}


class Adam(Optimiser):
    """change = −ηₜ·m / (√v + ε), where m and v are running means of D and D² (Kingma and Ba, 2015)."""

    memory_rows = 3
    BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8

    def __init__(self, weights: Floats, gradient: Floats) -> None:
        super().__init__(weights, gradient)
        _, self._mean, self._square = self.memory
        constants = (1 - self.BETA1, 1 - self.BETA2, self.EPSILON, 0)
        self._new1, self._new2, self._epsilon, self._minus_rate = (np.array(c, weights.dtype) for c in constants)

    def step(self) -> None:
        self.steps += 1
        gradient, m, v, scratch, change = self.gradient, self._mean, self._square, self._scratch, self.change
        subtract(gradient, m, scratch)  # m = β₁·m + (1 − β₁)·D
        multiply(scratch, self._new1, scratch)
        add(m, scratch, m)
        multiply(gradient, gradient, scratch)  # v = β₂·v + (1 − β₂)·D²
        subtract(scratch, v, scratch)
        multiply(scratch, self._new2, scratch)
        add(v, scratch, v)
        # Both means start at 0, so they are too small at first. ηₜ makes up for it.
        self._minus_rate[...] = -float(self.rate) * sqrt(1 - self.BETA2**self.steps) / (1 - self.BETA1**self.steps)
        np.sqrt(v, scratch)
        add(scratch, self._epsilon, scratch)
        divide(m, scratch, change)
        multiply(change, self._minus_rate, change)
        add(self.weights, change, self.weights)

    def workings(self) -> dict[str, Floats]:
        return {"mean": self._mean.copy(), "square": self._square.copy(), "rate": np.array(-self._minus_rate)}
