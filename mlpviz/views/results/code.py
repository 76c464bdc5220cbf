"""Where the narrowest hidden layer puts each sample: an autoencoder's code, or a classifier's own view of the data."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from engine.arrays import Floats
from engine.insight.codes import affordable_rows, code_layer, code_of, steady_components
from engine.insight.samples import grouping_column, seen_count
from engine.insight.spans import Span, steady_span
from engine.training.snapshot import Snapshot
from engine.training.steps import Step
from mlpviz.theme import theme
from mlpviz.views.results.axes import Axis
from mlpviz.views.results.controls import offer, two_different
from mlpviz.views.results.paints import LEFT, write
from mlpviz.views.results.plot import SamplePlot

MOST_DOTS, MOST_NUMBERED = 600, 16


class CodeView(SamplePlot):
    def __init__(self) -> None:
        super().__init__()
        self.across = self.controls.chooser("Across", "What runs across: one unit, or the principal components of all.")
        self.up = self.controls.chooser("Up", "The unit that runs upwards.")

    def arrange(self, snapshot: Snapshot) -> None:
        data, network = snapshot.data, snapshot.network
        self.layer = code_layer(network)
        units = network.sizes[self.layer]
        names = [f"Unit {unit + 1}" for unit in range(min(units, 256))]
        offer(self.across, ["Components", *names] if units > 2 else [])
        offer(self.up, names if units > 2 else [], first=1)
        self.up.setVisible(self.across.currentIndex() > 0)
        self._has_components = self.across.currentIndex() == 0
        picks = two_different(self.across, self.up, skipped=1) if self.across.currentIndex() > 0 else (0, 1)
        self._centre: Floats = np.zeros(units)
        self._directions: Floats = (np.arange(units) == np.array(picks)[:, None]).astype(float)
        self._names = [f"{'Component' if self._has_components else 'Unit'} {pick + 1}" for pick in picks]
        self._spans: list[Span | None] = [None, None]
        self.legend = self.choose_samples(data, seen_count(data), min(MOST_DOTS, affordable_rows(network)))
        self._inputs = data.inputs[self.samples]
        is_code = data.table.task == "compression"
        self.title = f"{'Code' if is_code else f'Hidden layer {self.layer}'}, of {units} unit{'s' * (units > 1)}"
        if not is_code:
            self.legend += self.colour_by_target(data)
        elif column := grouping_column(data):
            groups = column.values[data.rows[self.samples]].astype(np.intp)
            self.legend += self.colour_by_group(groups, column.labels, range(len(column.labels)))
        else:
            self.colours = [QColor(theme().positive).rgb()] * len(self.samples)

    def refresh(self, snapshot: Snapshot) -> None:
        code = code_of(snapshot.network, self._inputs, self.layer)
        if self._has_components:
            self._centre, self._directions = steady_components(code, self._directions)
        self.places = (code - self._centre) @ self._directions.T
        if code.shape[1] == 1:
            self.places[:, 1], self._names[1] = snapshot.data.rows[self.samples] + 1, "Row"
        across, up = (steady_span(old, values) for old, values in zip(self._spans, self.places.T, strict=True))
        self._spans = [across, up]
        self.set_axes(Axis(self._names[0], across), Axis(self._names[1], up))

    def paint_above(self, painter: QPainter) -> None:
        self.paint_dots(painter)
        if len(self.samples) <= MOST_NUMBERED:
            for row, (x, y) in zip(self.shown.data.rows[self.samples], self.pointer.spots.tolist(), strict=True):
                if np.isfinite(x):
                    write(painter, QRectF(x + 9, y - 8, 24, 16), str(row + 1), theme().text, LEFT)
        super().paint_above(painter)

    def place_of_step(self, step: Step) -> Sequence[float] | None:
        record = step.record
        place = (record.a[self.layer][:, step.sample] - self._centre) @ self._directions.T
        if len(self._centre) > 1:
            return list(place)
        return None if record.samples is None else (place[0], self.shown.data.rows[record.samples[step.sample]] + 1)
