"""The curves that go with a selected weight or unit."""

import numpy as np

from engine.arrays import Floats
from engine.explain.parts import Unit, Weight
from engine.explain.reading import Reading
from engine.training.snapshot import Snapshot

MOST_POINTS = 400


def weight_history(snapshot: Snapshot, weight: Weight) -> tuple[Floats, Floats]:
    """Epochs and the weight's value at them, from the checkpoints and the present."""
    index, checkpoints = weight.index_in(snapshot.network), snapshot.checkpoints
    points = {c.state.position: c.state.weights[index] for c in checkpoints[:: 1 + len(checkpoints) // MOST_POINTS]}
    points[snapshot.position] = snapshot.network.flat[index]
    positions, values = np.array(sorted(points.items()), float).T
    return positions / snapshot.rows, values


def activation_curve(reading: Reading, part: Unit) -> tuple[Floats, Floats]:
    """The unit's activation as its net input varies. A softmax unit's rivals keep theirs."""
    network, own = reading.record.network, reading.record.z[part.layer][:, reading.sample]
    g = network.activations[part.layer - 1]
    rivals = np.delete(own, part.unit) if g.name == "softmax" else own[:0]
    reach = max(4.0, 1.2 * float(np.abs(np.append(rivals, own[part.unit])).max()))
    z = np.vstack([np.linspace(-reach, reach, 121), np.repeat(rivals[:, None], 121, axis=1)]).astype(network.dtype)
    a = np.empty_like(z)
    with np.errstate(over="ignore"):
        g.apply(z, a)
    return z[0], a[0]
