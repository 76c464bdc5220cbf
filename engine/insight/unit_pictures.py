"""A small picture of each unit: what it computes over the plane, or its weights laid out as an image."""

import numpy as np

from engine.arrays import Floats
from engine.data.prepared import Prepared
from engine.insight.pixels import fold, image_shape, to_full_scale
from engine.insight.planes import whole_plane
from engine.insight.remembering import once_per_table
from engine.insight.spans import Span, span_of
from engine.maths.network import Network


def unit_pictures(data: Prepared, network: Network, resolution: int = 24) -> list[Floats | None]:
    """For each layer from the inputs up: (units, height, width) from −1 to 1, top row first, or None."""
    pictures: list[Floats | None] = [None] * len(network.sizes)
    if shape := image_shape(data):
        pictures[1] = fold(to_full_scale(network.weights[0][:, 1:]), shape)
    elif len(data.rows) > 1 and (plane := whole_plane(data)):
        *hidden, outputs = plane.activations(network, resolution)
        with np.errstate(all="ignore"):
            layers = [to_full_scale(plane.inputs(resolution))]
            layers += [_signed(a, name) for a, name in zip(hidden, network.hidden, strict=True)]
            layers.append(signed_outputs(data, outputs))
        for place, values in enumerate(layers):
            # fmin and fmax also put an end to the NaN of a network that has blown up.
            cells = np.fmax(np.fmin(values, 1), -1).reshape(len(values), -1, resolution)
            pictures[place] = cells if len(plane.spans) == 2 else cells.repeat(resolution, axis=1)
    return pictures


def signed_outputs(data: Prepared, outputs: Floats) -> Floats:
    """Outputs, with a row for each unit, from −1 at the lowest training target to 1 at the highest."""
    middles, halves = _target_scales(data)
    return (outputs - middles) / halves


@once_per_table
def target_spans(data: Prepared) -> list[Span]:
    """For each output unit, the range of its encoded training targets."""
    targets = data.y[data.parts["training"]].T
    return [Span(0, 1) if data.encoder.classes else span_of(values) for values in targets]


@once_per_table
def _target_scales(data: Prepared) -> tuple[Floats, Floats]:
    spans = target_spans(data)
    return np.array([[span.middle] for span in spans]), np.array([[span.size / 2] for span in spans])


def _signed(a: Floats, activation: str) -> Floats:
    if activation == "logistic":
        return 2 * a - 1
    return a if activation == "tanh" else to_full_scale(a, least=1)
