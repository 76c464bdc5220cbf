"""Flat cuts through the space of inputs, and what the network computes over them."""

from dataclasses import dataclass, field
from math import isqrt
from weakref import WeakKeyDictionary

import numpy as np

from engine.arrays import Floats, Indices
from engine.data.dataset import Dataset
from engine.data.encoding import Encoder, NumberCode
from engine.data.prepared import Prepared
from engine.insight.remembering import once_per_table
from engine.insight.spans import Span, span_of
from engine.maths.network import Network
from engine.training.steps import Step

MARGIN = 0.1
# An activation costs about as much as this many multiplications.
ACTIVATION_COST = 30

# Tables drawn by hand keep the plane that they were drawn on, wherever their points lie.
pinned_spans: WeakKeyDictionary[Dataset, tuple[Span, ...]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Plane:
    """The point (u, v) stands for the scaled columns `origin + (u, v)·directions`. With one axis it is a line."""

    names: tuple[str, ...]
    spans: tuple[Span, ...]
    origin: Floats
    directions: Floats
    # The way back: (scaled columns − origin)·projection is (u, v).
    projection: Floats
    encoder: Encoder
    _grids: dict[tuple[int, type[np.floating]], Floats] = field(default_factory=dict)

    def place(self, scaled: Floats) -> Floats:
        """Where rows of scaled columns fall on the plane."""
        return np.asarray((scaled - self.origin) @ self.projection)

    def activations(self, network: Network, resolution: int) -> list[Floats]:
        """For each layer after the inputs: a row for each unit, a column for each cell, top row of cells first."""
        grid = self.grid(resolution, network.dtype)
        sweep = network.new_pass(grid.shape[1])
        with np.errstate(all="ignore"):
            if not self.encoder.features:
                # The cut is linear, so it folds into the first layer, and 784 inputs cost no more than two.
                bias, weights = network.weights[0][:, 0], network.weights[0][:, 1:]
                folded = np.column_stack([bias + weights @ self.origin, weights @ self.directions.T])
                sweep.layers[0].theta = folded.astype(network.dtype)
            sweep.forward(grid)
        return [layer.a for layer in sweep.layers]

    def inputs(self, resolution: int) -> Floats:
        """The network's inputs, laid out like `activations`."""
        cells = self.grid(resolution, np.float64)[1:]
        return cells if self.encoder.features else (self.origin + cells.T @ self.directions).T

    def grid(self, resolution: int, dtype: type[np.floating]) -> Floats:
        """[1; u; v] for each cell, or [1; features] where the inputs are made by hand."""
        if (resolution, dtype) not in self._grids:
            across, *up = (span.centres(resolution) for span in self.spans)
            cells = np.array([each.ravel() for each in np.meshgrid(across, *(values[::-1] for values in up))])
            if self.encoder.features:
                cells = self.encoder.with_features(self.origin + cells.T @ self.directions).T
            self._grids[resolution, dtype] = np.vstack([np.ones(cells.shape[1]), cells]).astype(dtype)
        return self._grids[resolution, dtype]


def affordable_resolution(network: Network, multiplications: int, finest: int) -> int:
    """The most cells along each side of a plane that can be had for this much work."""
    each = sum(matrix.size for matrix in network.weights[1:]) + ACTIVATION_COST * sum(network.sizes[1:])
    return max(4, min(finest, isqrt(multiplications // each)))


def number_columns(data: Prepared) -> dict[int, NumberCode]:
    """The columns that can be an axis, by their place among the scaled columns."""
    starts = np.cumsum([0, *(len(code.names) for code in data.encoder.inputs)]).tolist()
    codes = zip(starts, data.encoder.inputs, strict=False)
    return {start: code for start, code in codes if isinstance(code, NumberCode)}


def scaled_columns(data: Prepared, samples: Indices | slice) -> Floats:
    """The samples' inputs as they were before any features were made of them."""
    if not data.encoder.features:
        return data.inputs[samples]
    return Encoder(data.encoder.inputs, ()).encode_inputs(data.table.columns, data.rows[samples])


def stepped_columns(data: Prepared, step: Step) -> Floats:
    """The scaled columns of the one sample, or typed row, that is being stepped."""
    record = step.record
    if record.samples is None:
        return Encoder(data.encoder.inputs, ()).encode_inputs(record.typed, np.zeros(1, np.intp)).ravel()
    return scaled_columns(data, record.samples[step.sample : step.sample + 1]).ravel()


@once_per_table
def training_mean(data: Prepared) -> Floats:
    rows = data.count("training")
    return np.asarray(scaled_columns(data, slice(0, rows, 1 + rows // 2000)).mean(axis=0, dtype=np.float64))


def column_plane(data: Prepared, *places: int) -> Plane:
    """Along one or two of the `number_columns`, in their own units, with the other inputs at their mean."""
    numbers = number_columns(data)
    codes = [numbers[place] for place in places]
    columns = {column.name: column for column in data.table.inputs}
    origin = training_mean(data).copy()
    directions, projection = np.zeros((len(places), len(origin))), np.zeros((len(origin), len(places)))
    for axis, (place, code) in enumerate(zip(places, codes, strict=True)):
        origin[place] = -code.centre / code.spread
        directions[axis, place], projection[place, axis] = 1 / code.spread, code.spread
    margin = MARGIN if len(data.rows) > 10 else 3 * MARGIN
    spans = pinned_spans.get(data.table) or tuple(span_of(columns[code.column].values, margin) for code in codes)
    return Plane(tuple(code.column for code in codes), spans, origin, directions, projection, data.encoder)


@once_per_table
def whole_plane(data: Prepared) -> Plane | None:
    """The plane or line that holds every input, for a table of one or two columns of numbers."""
    codes = data.encoder.inputs
    if len(codes) > 2 or not all(isinstance(code, NumberCode) for code in codes):
        return None
    return column_plane(data, *range(len(codes)))
