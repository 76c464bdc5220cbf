"""The samples as a hidden layer sees them."""

import numpy as np

from engine.arrays import Floats
from engine.insight.components import principal_components
from engine.maths.network import Network

MULTIPLICATIONS = 30_000_000


def code_layer(network: Network) -> int:
    """The narrowest hidden layer, counting the inputs as 0; the last of them if several are as narrow."""
    return min(reversed(range(1, len(network.sizes) - 1)), key=network.sizes.__getitem__)


def affordable_rows(network: Network) -> int:
    return max(20, MULTIPLICATIONS // len(network.flat))


def code_of(network: Network, inputs: Floats, layer: int) -> Floats:
    """A row for each sample and a column for each unit of the layer."""
    code = network.forward(inputs).layers[layer - 1].a.T.astype(float)
    return np.where(np.isfinite(code), code, 0)


def steady_components(code: Floats, before: Floats) -> tuple[Floats, Floats]:
    """The centre and two principal directions, each facing the way it did `before`, so that a plot does not flip."""
    centre = code.mean(axis=0)
    directions = principal_components(code - centre)[0]
    return centre, directions * np.where((directions * before).sum(axis=1, keepdims=True) < 0, -1, 1)
