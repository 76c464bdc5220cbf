"""Ways to choose the first weights."""

from collections.abc import Sequence
from itertools import pairwise
from math import sqrt

import numpy as np

from engine.arrays import Floats


def initial_weights(sizes: Sequence[int], method: str, epsilon: float, random: np.random.Generator) -> list[Floats]:
    weights: list[Floats] = []
    for inputs, units in pairwise(sizes):
        shape = (units, 1 + inputs)
        if method == "equal":
            weights.append(np.full(shape, epsilon))
        elif method == "he":
            weights.append(random.normal(0, sqrt(2 / inputs), shape))
        else:
            bound = {"epsilon": epsilon, "sqrt-n": 1 / sqrt(inputs), "glorot": sqrt(6 / (inputs + units))}[method]
            weights.append(random.uniform(-bound, bound, shape))
    return weights
