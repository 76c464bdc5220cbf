"""From the values of a table to the numbers of a network, and back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Indices
from engine.data.dataset import Column
from engine.data.features import FEATURES


@dataclass(frozen=True)
class NumberCode:
    """One unit: (value − centre) / spread, with `fill` in place of a gap."""

    column: str
    fill: float
    centre: float
    spread: float

    @property
    def names(self) -> tuple[str, ...]:
        return (self.column,)

    def scale(self, values: Floats) -> Floats:
        return (np.where(np.isnan(values), self.fill, values) - self.centre) / self.spread

    def write(self, column: Column, rows: Indices, out: Floats) -> None:
        out[:, 0] = self.scale(column.values[rows])


@dataclass(frozen=True)
class CategoryCode:
    """One unit for each label, 1 for the row's own. A gap counts as `fill`; an unknown label lights no unit."""

    column: str
    labels: tuple[str, ...]
    fill: str
    # Two classes on one unit: 0 for the first label, 1 for the second.
    single: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(f"{self.column} = {label}" for label in self.labels[self.single :])

    def indices(self, column: Column, rows: Indices) -> Indices:
        """The place of each row's label in `labels`, or −1."""
        column = column.as_category()
        places = {label: place for place, label in enumerate(self.labels)}
        lookup = np.array([places.get(label, -1) for label in (*column.labels, self.fill)], np.intp)
        return lookup[np.nan_to_num(column.values[rows], nan=len(column.labels)).astype(np.intp)]

    def write(self, column: Column, rows: Indices, out: Floats) -> None:
        units = self.indices(column, rows) - self.single
        lit = np.flatnonzero(units >= 0)
        out[...] = 0
        out[lit, units[lit]] = 1


Code = NumberCode | CategoryCode


@dataclass(frozen=True)
class Encoder:
    inputs: tuple[Code, ...]
    targets: tuple[Code, ...]
    # Keys of FEATURES. If there are any, they are the network's inputs, made from the two scaled columns.
    features: tuple[str, ...] = ()
    # The class names, if the task is classification.
    classes: tuple[str, ...] = ()

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        names = tuple(name for code in self.inputs for name in code.names)
        return tuple(FEATURES[key].pattern.format(*names) for key in self.features) or names

    @cached_property
    def output_names(self) -> tuple[str, ...]:
        names = tuple(name for code in self.targets for name in code.names)
        are_words = len(names) > 1 and not all(label.lstrip("-").replace(".", "").isdigit() for label in self.classes)
        return self.classes if are_words else names

    def encode_inputs(self, columns: Sequence[Column], rows: Indices, out: Floats | None = None) -> Floats:
        """The network's inputs for these rows of the columns, which are matched by name."""
        out = np.empty((len(rows), len(self.input_names))) if out is None else out
        if self.features:
            out[...] = self.with_features(_encode(self.inputs, columns, rows, np.empty((len(rows), 2))))
            return out
        return _encode(self.inputs, columns, rows, out)

    def encode_targets(self, columns: Sequence[Column], rows: Indices, out: Floats | None = None) -> Floats:
        return _encode(
            self.targets, columns, rows, np.empty((len(rows), len(self.output_names))) if out is None else out
        )

    def with_features(self, scaled: Floats) -> Floats:
        """The network's inputs, from columns that are already scaled and one-hot."""
        return np.column_stack([FEATURES[key].compute(*scaled.T) for key in self.features]) if self.features else scaled

    def class_indices(self, outputs: Floats) -> Indices:
        """The class that each row of outputs, or of encoded targets, stands for."""
        return (outputs[:, 0] >= 0.5).astype(np.intp) if outputs.shape[1] == 1 else outputs.argmax(axis=1)

    def class_scores(self, outputs: Floats) -> Floats:
        """One column for each class, even where two classes share one output unit."""
        return np.hstack([1 - outputs, outputs]) if outputs.shape[1] == 1 else outputs

    def in_own_units(self, outputs: Floats) -> Floats:
        """Outputs, or encoded targets, with their scaling undone."""
        centres, spreads = self._output_scales
        return outputs * spreads + centres

    @cached_property
    def _output_scales(self) -> tuple[Floats, Floats]:
        scales = [(c.centre, c.spread) if isinstance(c, NumberCode) else (0, 1) for c in self.targets for _ in c.names]
        centres, spreads = np.array(scales, float).T
        return centres, spreads


def _encode(codes: Sequence[Code], columns: Sequence[Column], rows: Indices, out: Floats) -> Floats:
    by_name = {column.name: column for column in columns}
    start = 0
    for code in codes:
        end = start + len(code.names)
        code.write(by_name[code.column], rows, out[:, start:end])
        start = end
    return out
