"""Rows of numbers as pictures."""

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import ImageShape
from engine.data.prepared import Prepared
from engine.insight.remembering import once_per_table
from engine.insight.spans import Span, span_of


def image_shape(data: Prepared) -> ImageShape | None:
    """How the network's inputs fold into a picture, if they do."""
    shape = data.table.image
    return shape if shape and shape.height * shape.width == data.inputs.shape[1] else None


def fold(rows: Floats, shape: ImageShape) -> Floats:
    """(pictures, height, width), the right way up."""
    if shape.column_major:
        return np.ascontiguousarray(rows.reshape(-1, shape.width, shape.height).transpose(0, 2, 1))
    return rows.reshape(-1, shape.height, shape.width)


def to_full_scale(rows: Floats, least: float = 1e-30) -> Floats:
    """Each row over its own largest size, so that it lies from −1 to 1. Rows smaller than `least` stay faint."""
    return np.asarray(rows / np.maximum(np.abs(rows).max(axis=1, keepdims=True), least))


def ink_shares(data: Prepared, values: Floats) -> Floats:
    """Inputs, or rebuilt inputs, from 0 for the lowest training input to 1 for the highest."""
    span = _input_span(data)
    return (values - span.low) / span.size


@once_per_table
def _input_span(data: Prepared) -> Span:
    rows = data.count("training")
    return span_of(data.inputs[: rows : 1 + rows // 200])
