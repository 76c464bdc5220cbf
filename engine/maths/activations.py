"""Activation functions, each beside its slope.

Arrays have one row for each unit and one column for each sample. Every function writes into its last argument,
because on a small network making an array costs more than filling it. For the same reason constants are 0-d arrays.
"""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
from numpy import add, divide, exp, maximum, multiply, reciprocal, sign, subtract, tanh

from engine.arrays import Floats


class Activation(ABC):
    name: ClassVar[str]

    def __init__(self, beta: float, dtype: type[np.floating]) -> None:
        self.beta = beta
        self._minus_beta, self._zero, self._one = (np.array(value, dtype) for value in (-beta, 0, 1))

    @abstractmethod
    def apply(self, z: Floats, a: Floats) -> None:
        """a = g(z)"""

    @abstractmethod
    def slope(self, a: Floats, slope: Floats) -> None:
        """slope = g′(z), which each of these functions can tell from a alone."""


class Logistic(Activation):
    """a = 1 / (1 + e^(−βz)), with slope β·a(1 − a)."""

    name = "logistic"

    def apply(self, z: Floats, a: Floats) -> None:
        multiply(z, self._minus_beta, a)
        exp(a, a)
        add(a, self._one, a)
        reciprocal(a, a)

    def slope(self, a: Floats, slope: Floats) -> None:
        subtract(self._one, a, slope)
        multiply(slope, a, slope)
        if self.beta != 1:
            slope *= self.beta


class Tanh(Activation):
    """a = tanh z, with slope 1 − a²."""

    name = "tanh"

    def apply(self, z: Floats, a: Floats) -> None:
        tanh(z, a)

    def slope(self, a: Floats, slope: Floats) -> None:
        multiply(a, a, slope)
        subtract(self._one, slope, slope)


class Relu(Activation):
    """a = max(0, z), with slope 1 where the unit is on and 0 where it is off."""

    name = "relu"

    def apply(self, z: Floats, a: Floats) -> None:
        maximum(z, self._zero, out=a)

    def slope(self, a: Floats, slope: Floats) -> None:
        sign(a, slope)


class Linear(Activation):
    """a = z, with slope 1."""

    name = "linear"

    def apply(self, z: Floats, a: Floats) -> None:
        a[...] = z

    def slope(self, a: Floats, slope: Floats) -> None:
        slope.fill(1)


class Softmax(Activation):
    """a = e^z / Σ e^z. For output units only."""

    name = "softmax"

    def __init__(self, beta: float, dtype: type[np.floating]) -> None:
        super().__init__(beta, dtype)
        self._safe_square = (0.8 * float(np.log(np.finfo(dtype).max))) ** 2
        self._ones = np.ones((1, 0), dtype)

    def apply(self, z: Floats, a: Floats) -> None:
        # Taking away the largest z changes nothing but keeps e^z finite. Small z need no such care.
        flat = z.ravel()
        exp(z if flat.dot(flat) < self._safe_square else z - z.max(axis=0), a)
        if self._ones.size != len(a):
            self._ones = np.ones((1, len(a)), a.dtype)
        divide(a, self._ones.dot(a), a)

    def slope(self, a: Floats, slope: Floats) -> None:
        raise TypeError("Each softmax unit depends on every z, so its δ comes whole from the loss.")


HIDDEN: dict[str, type[Activation]] = {kind.name: kind for kind in (Logistic, Tanh, Relu, Linear)}
OUTPUT: dict[str, type[Activation]] = {kind.name: kind for kind in (Logistic, Softmax, Linear)}
