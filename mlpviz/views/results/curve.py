"""The curve that a network of one input fits, and each hidden unit's part in it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QColor, QPainter

from engine.arrays import Floats
from engine.insight.contributions import contributions
from engine.insight.planes import affordable_resolution, scaled_columns, stepped_columns, whole_plane
from engine.insight.samples import class_places, seen_count
from engine.insight.spans import Span, span_of
from engine.training.snapshot import Snapshot
from engine.training.steps import Step
from mlpviz.theme import mix, theme
from mlpviz.views.results.axes import Axis, column_axis
from mlpviz.views.results.controls import offer
from mlpviz.views.results.legend import LINE, Entry
from mlpviz.views.results.paints import draw_curve, pen, series_colour
from mlpviz.views.results.plot import SamplePlot, class_names

MOST_DOTS, MOST_UNITS, POINTS = 1500, 16, 120


class CurveView(SamplePlot):
    def __init__(self) -> None:
        super().__init__()
        self.target = self.controls.chooser("Output", "The output whose curve is shown.")
        self.units = self.controls.switch(
            "Units", "Show what the output would be if only one unit of the last hidden layer varied.", is_on=True
        )

    def arrange(self, snapshot: Snapshot) -> None:
        data, encoder, line = snapshot.data, snapshot.data.encoder, whole_plane(snapshot.data)
        assert line
        self.line, self.title = line, "Fitted curve"
        offer(self.target, encoder.output_names)
        self.output = self.target.currentIndex()
        self.units.setVisible(len(snapshot.network.sizes) > 2)
        self.legend = self.choose_samples(data, seen_count(data), MOST_DOTS)
        targets = encoder.in_own_units(data.y[self.samples])[:, self.output]
        self.places = np.column_stack([line.place(scaled_columns(data, self.samples)), targets])
        self._colour = QColor(theme().positive)
        if encoder.classes:
            self.legend += self.colour_by_target(data)
            shown = 1 if len(encoder.output_names) == 1 else self.output
            self._colour = series_colour(class_places(data)[shown])
            up = Axis(f"Output for {class_names(data)[shown]}", Span(-0.15, 1.15))
        else:
            self.legend = self.colour_by_split(self.legend)
            up = Axis(encoder.output_names[self.output], span_of(targets, 0.2))
        self.legend.append(Entry("Network", LINE, self._colour.rgb()))
        self._units = snapshot.network.sizes[-2] if self.units.isChecked() and not self.units.isHidden() else 0
        if self._units:
            text = "Units" if self._units <= MOST_UNITS else f"{MOST_UNITS} strongest of {self._units} units"
            self.legend.append(Entry(text, LINE, _unit_colour(2).rgb()))
        self.set_axes(column_axis(data.table, line.names[0], line.spans[0]), up)

    def refresh(self, snapshot: Snapshot) -> None:
        network, encoder = snapshot.network, snapshot.data.encoder
        points = min(POINTS, affordable_resolution(network, 30_000_000, POINTS) ** 2)
        layers = self.line.activations(network, points)
        self._across = self.line.spans[0].centres(points)
        self.curve = encoder.in_own_units(layers[-1].T)[:, self.output]
        self.parts: dict[int, Floats] = {}
        if self._units:
            parts = contributions(network, layers[-2], self.output, MOST_UNITS)
            self.parts = {unit: encoder.in_own_units(part)[:, self.output] for unit, part in parts.items()}

    def paint_still(self, painter: QPainter) -> None:
        super().paint_still(painter)
        self.paint_dots(painter)

    def paint_above(self, painter: QPainter) -> None:
        with self.inside(painter):
            for unit, part in self.parts.items():
                draw_curve(painter, self.frame.pixels(np.column_stack([self._across, part])), pen(_unit_colour(unit)))
            draw_curve(painter, self.frame.pixels(np.column_stack([self._across, self.curve])), pen(self._colour, 2.5))
        super().paint_above(painter)

    def place_of_step(self, step: Step) -> Sequence[float]:
        data, record = self.shown.data, step.record
        values = record.a[-1] if record.y is None else record.y
        across = self.line.place(stepped_columns(data, step))[0]
        return across, data.encoder.in_own_units(values[:, step.sample])[self.output]


def _unit_colour(unit: int) -> QColor:
    return mix(theme().card, series_colour(unit % len(theme().classes)), 0.65)
