"""The two directions in which points spread most."""

import numpy as np

from engine.arrays import Floats
from engine.data.prepared import Prepared
from engine.insight.planes import MARGIN, Plane, scaled_columns, training_mean
from engine.insight.remembering import once_per_table
from engine.insight.samples import seen_count, some_of
from engine.insight.spans import span_of

MOST_VALUES = 400_000


def principal_components(centred: Floats) -> tuple[Floats, Floats]:
    """Two rows of unit length, and the share of the variance along each. Needs at least two columns."""
    # Subspace iteration: a full decomposition of 784 pixels would hold the window up for a quarter of a second.
    scaled = centred / (np.abs(centred).max() or 1)
    width = scaled.shape[1]
    basis = np.random.default_rng(0).normal(size=(width, min(width, 8))).astype(scaled.dtype)
    for _ in range(6):
        basis = np.linalg.qr(scaled.T @ (scaled @ basis))[0]
    projected = scaled @ basis
    variances, turns = np.linalg.eigh(projected.T @ projected)
    directions = (basis @ turns[:, :-3:-1]).T
    directions *= np.sign(directions[[0, 1], np.abs(directions).argmax(axis=1)])[:, None]
    return directions, variances[:-3:-1].clip(0) / (np.vdot(scaled, scaled) or 1)


@once_per_table
def component_plane(data: Prepared) -> Plane:
    """Through the mean of the training inputs, along their first two principal components."""
    mean = training_mean(data)
    rows = max(50, min(5000, MOST_VALUES // len(mean)))
    centre = mean.astype(data.x.dtype)
    directions, shares = principal_components(scaled_columns(data, some_of(data.count("training"), rows)) - centre)
    places = (scaled_columns(data, some_of(seen_count(data), rows)) - centre) @ directions.T
    names = tuple(f"Component {number} ({share:.0%})" for number, share in enumerate(shares, 1))
    spans = tuple(span_of(values, MARGIN) for values in places.T)
    return Plane(names, spans, mean, directions, directions.T, data.encoder)
