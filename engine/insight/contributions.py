"""Each hidden unit's part in the outputs."""

import numpy as np

from engine.arrays import Floats
from engine.maths.network import Network


def contributions(network: Network, hidden: Floats, output: int, most: int) -> dict[int, Floats]:
    """What the outputs would be if one unit of the last hidden layer varied, and the others stayed at their mean.

    `hidden` has a row for each unit and a column for each point; each result has a row for each point. For linear
    outputs, the parts' departures from the mean add up to the whole's. Only the `most` units that move `output`
    furthest are given.
    """
    bias, weights = network.weights[-1][:, 0], network.weights[-1][:, 1:]
    means = hidden.mean(axis=1)
    reach = np.abs(weights[output]) * np.ptp(hidden, axis=1)
    units = np.sort(np.argsort(-reach)[:most])
    z = (bias + weights @ means)[:, None, None] + weights[:, units, None] * (hidden[units] - means[units, None])
    a = np.empty(z.shape, z.dtype)
    network.activations[-1].apply(z.reshape(len(z), -1), a.reshape(len(a), -1))
    return {unit: a[:, place].T for place, unit in enumerate(units.tolist())}
