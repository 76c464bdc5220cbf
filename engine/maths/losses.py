"""The error E of a sample, each beside its δ = ∂E/∂z at the output units."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
from numpy import logaddexp, maximum, multiply, subtract

from engine.arrays import Floats
from engine.errors import UserError
from engine.maths.activations import Activation


class Loss(ABC):
    name: ClassVar[str]

    def __init__(self, output: Activation) -> None:
        self.output = output

    @abstractmethod
    def terms(self, z: Floats, a: Floats, y: Floats, terms: Floats) -> None:
        """Each output unit's share of E."""

    @abstractmethod
    def delta(self, a: Floats, y: Floats, delta: Floats) -> None:
        """δ = ∂E/∂z"""


class Squared(Loss):
    """E = ½ Σ (a − y)², with δ = (a − y)·g′(z)."""

    name = "squared"

    def terms(self, z: Floats, a: Floats, y: Floats, terms: Floats) -> None:
        subtract(a, y, terms)
        multiply(terms, terms, terms)
        terms *= 0.5

    def delta(self, a: Floats, y: Floats, delta: Floats) -> None:
        self.output.slope(a, delta)
        multiply(delta, a - y, delta)


class SoftmaxSquared(Squared):
    """δⱼ = Σₖ (aₖ − yₖ)·aₖ·(1[k=j] − aⱼ), since every output moves with zⱼ."""

    def delta(self, a: Floats, y: Floats, delta: Floats) -> None:
        multiply(a - y, a, delta)
        delta -= a * delta.sum(axis=0)


class LogisticCrossEntropy(Loss):
    """E = −Σ [y log a + (1 − y) log(1 − a)], with δ = β(a − y)."""

    name = "cross-entropy"

    def terms(self, z: Floats, a: Floats, y: Floats, terms: Floats) -> None:
        # The same thing written in z, log(1 + e^βz) − y·βz, stays finite when a rounds to 0 or 1.
        steep = z if self.output.beta == 1 else z * self.output.beta
        logaddexp(0, steep, terms)
        subtract(terms, y * steep, terms)

    def delta(self, a: Floats, y: Floats, delta: Floats) -> None:
        subtract(a, y, delta)
        if self.output.beta != 1:
            delta *= self.output.beta


class SoftmaxCrossEntropy(Loss):
    """E = −Σ y log a, with δ = a − y."""

    name = "cross-entropy"

    def terms(self, z: Floats, a: Floats, y: Floats, terms: Floats) -> None:
        # −log a = log Σe^z − z. The strongest unit's a never rounds to 0, so it gives log Σe^z safely.
        subtract(maximum.reduce(z, 0) - np.log(maximum.reduce(a, 0)), z, terms)
        multiply(terms, y, terms)

    def delta(self, a: Floats, y: Floats, delta: Floats) -> None:
        subtract(a, y, delta)


PAIRS: dict[tuple[str, str], type[Loss]] = {
    ("logistic", "cross-entropy"): LogisticCrossEntropy,
    ("logistic", "squared"): Squared,
    ("softmax", "cross-entropy"): SoftmaxCrossEntropy,
    ("softmax", "squared"): SoftmaxSquared,
    ("linear", "squared"): Squared,
}


def loss_for(output: Activation, name: str) -> Loss:
    if (output.name, name) not in PAIRS:
        allowed = " or ".join(repr(loss) for kind, loss in PAIRS if kind == output.name)
        raise UserError(f"The loss of {output.name} outputs can be {allowed}, not {name!r}.")
    return PAIRS[output.name, name](output)
