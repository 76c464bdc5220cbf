"""Predictions set against the truth: as they are, and by how much they miss."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from engine.arrays import Floats
from engine.insight.samples import seen_count
from engine.insight.spans import Span, span_of, steady_limit
from engine.training.snapshot import Snapshot
from engine.training.steps import Step
from mlpviz.theme import theme
from mlpviz.views.results.axes import Axis
from mlpviz.views.results.controls import offer
from mlpviz.views.results.legend import LINE, Entry
from mlpviz.views.results.paints import pen
from mlpviz.views.results.plot import SamplePlot

MOST_DOTS = 600


class FitView(SamplePlot):
    heading = "Predicted against actual"

    def __init__(self) -> None:
        super().__init__()
        self.target = self.controls.chooser("Target", "The target whose predictions are shown.")

    def arrange(self, snapshot: Snapshot) -> None:
        offer(self.target, snapshot.data.encoder.output_names)
        self.output, self.title = self.target.currentIndex(), self.heading
        self.name = snapshot.data.encoder.output_names[self.output]
        self._count = 0
        self._reach = 0.0

    def refresh(self, snapshot: Snapshot) -> None:
        data = snapshot.data
        count = len(data.x) if "test" in snapshot.results.scores else seen_count(data)
        if count != self._count:
            self._count = count
            self.legend = self.colour_by_split(self.choose_samples(data, count, MOST_DOTS))
            self.legend.append(Entry("Exact", LINE, QColor(theme().positive).rgb()))
            self._actual = self._in_own_units(data.y[self.samples])
            self.span = span_of(self._actual, 0.1)
        self.places = self.place(self._actual, self._in_own_units(snapshot.results.outputs[self.samples]))
        self.set_axes(*self.choose_axes())

    def place(self, actual: Floats, predicted: Floats) -> Floats:
        return np.column_stack([actual, predicted])

    def choose_axes(self) -> tuple[Axis, Axis]:
        return Axis(f"Actual {self.name}", self.span), Axis(f"Predicted {self.name}", self.span)

    def paint_still(self, painter: QPainter) -> None:
        super().paint_still(painter)
        ends = np.array(self.span)
        painter.setPen(pen(theme().positive, 1.5, Qt.PenStyle.DashLine))
        painter.drawLine(*(self.frame.point(*end) for end in self.place(ends, ends).tolist()))

    def paint_above(self, painter: QPainter) -> None:
        self.paint_dots(painter)
        super().paint_above(painter)

    def place_of_step(self, step: Step) -> Sequence[float] | None:
        record, column = step.record, slice(step.sample, step.sample + 1)
        if record.y is None:
            return None
        actual, predicted = (self._in_own_units(each[:, column].T) for each in (record.y, record.a[-1]))
        return list(self.place(actual, predicted)[0])

    def _in_own_units(self, outputs: Floats) -> Floats:
        return self.shown.data.encoder.in_own_units(outputs)[:, self.output]


class ResidualsView(FitView):
    heading = "Residuals"

    def place(self, actual: Floats, predicted: Floats) -> Floats:
        return np.column_stack([predicted, actual - predicted])

    def choose_axes(self) -> tuple[Axis, Axis]:
        largest = float(np.nan_to_num(np.abs(self.places[:, 1]), posinf=0).max())
        self._reach = steady_limit(self._reach, largest)
        reach = 1.08 * self._reach
        return Axis(f"Predicted {self.name}", self.span), Axis("Actual − predicted", Span(-reach, reach))
