"""The network's answer all over a plane of inputs, under the samples."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.data.prepared import Prepared
from engine.insight.components import component_plane
from engine.insight.planes import (
    Plane,
    affordable_resolution,
    column_plane,
    number_columns,
    scaled_columns,
    stepped_columns,
    whole_plane,
)
from engine.insight.regions import winners
from engine.insight.samples import class_places, seen_count
from engine.insight.unit_pictures import signed_outputs
from engine.training.snapshot import Snapshot
from engine.training.steps import Step
from mlpviz.theme import signed_pixels, theme
from mlpviz.views.results.axes import column_axis
from mlpviz.views.results.controls import offer, two_different
from mlpviz.views.results.drawing import Drawing
from mlpviz.views.results.paints import Pixels, draw_pixels, series_colour, tinted
from mlpviz.views.results.plot import SamplePlot

MOST_DOTS, MOST_VALUES = 1500, 300_000
# The multiplications allowed for one picture, and the most cells along its side.
WHILE_PLAYING, AT_REST = (2_400_000, 64), (9_000_000, 144)
# The field is paler than the dots, so that they stand out on it.
STRENGTH = 0.55


class BoundaryView(SamplePlot):
    has_grid = False

    def __init__(self) -> None:
        super().__init__()
        self.across = self.controls.chooser("Across", "What runs across: a column, or the principal components.")
        self.up = self.controls.chooser("Up", "The column that runs upwards.")
        self.target = self.controls.chooser("Target", "The target whose prediction is shown.")
        self.drawing = Drawing(self)

    def arrange(self, snapshot: Snapshot) -> None:
        data = snapshot.data
        offer(self.target, [] if data.encoder.classes else data.encoder.output_names)
        self.output = max(0, self.target.currentIndex())
        self.plane = self._chosen_plane(data)
        most = max(100, min(MOST_DOTS, MOST_VALUES // len(self.plane.origin)))
        self.legend = self.choose_samples(data, seen_count(data), most) + self.colour_by_target(data)
        self.places = self.plane.place(scaled_columns(data, self.samples))
        self._palette = [series_colour(place).rgb() for place in class_places(data)] if data.encoder.classes else []
        self._painted: tuple[int, Floats] = (0, np.empty(0))
        self.drawing.follow(data, self.plane.spans)
        pairs = zip(self.plane.names, self.plane.spans, strict=True)
        self.set_axes(*(column_axis(data.table, name, span) for name, span in pairs))
        if self.drawing.sketch:
            self.title, self.legend = "", self.drawing.legend()

    def refresh(self, snapshot: Snapshot) -> None:
        network = snapshot.network
        resolution = affordable_resolution(network, *(WHILE_PLAYING if snapshot.playing else AT_REST))
        if resolution > self._painted[0] or not np.array_equal(network.flat, self._painted[1]):
            self._painted = (resolution, network.flat)
            outputs = self.plane.activations(network, resolution)[-1]
            self.field = self._pixels(snapshot.data, outputs).reshape(resolution, resolution)

    def sketch_changed(self) -> None:
        self.set_axes(*self.axes, self.drawing.sketch)
        self.legend = self.drawing.legend()
        self.update()

    def paint_below(self, painter: QPainter) -> None:
        if not self.drawing.sketch or self.drawing.sketch.can_be_trained:
            draw_pixels(painter, self.frame.box, self.field, smooth=True)

    def paint_still(self, painter: QPainter) -> None:
        super().paint_still(painter)
        if self.drawing.sketch:
            with self.inside(painter):
                self.drawing.paint_points(painter)
        else:
            self.paint_dots(painter)

    def paint_above(self, painter: QPainter) -> None:
        super().paint_above(painter)
        self.drawing.paint_brush(painter)

    def place_of_step(self, step: Step) -> Sequence[float]:
        return list(self.plane.place(stepped_columns(self.shown.data, step)).tolist())

    def _chosen_plane(self, data: Prepared) -> Plane:
        if whole := whole_plane(data):
            offer(self.across, [])
            offer(self.up, [])
            self.title = "Decision regions" if data.encoder.classes else "Predicted surface"
            return whole
        columns = number_columns(data)
        names = [code.column for code in columns.values()] if len(columns) > 1 else []
        offer(self.across, ["Components", *names])
        offer(self.up, names, first=1)
        self.up.setVisible(self.across.currentIndex() > 0)
        if self.across.currentIndex() == 0:
            self.title = "Slice through the mean"
            return component_plane(data)
        self.title = "Slice, with the other inputs at their mean"
        return column_plane(data, *(list(columns)[pick] for pick in two_different(self.across, self.up, skipped=1)))

    def _pixels(self, data: Prepared, outputs: Floats) -> Pixels:
        if not data.encoder.classes:
            return signed_pixels(STRENGTH * np.nan_to_num(signed_outputs(data, outputs)[self.output]).clip(-1.3, 1.3))
        classes, leads = winners(outputs)
        return tinted(theme().zero, self._palette, classes, STRENGTH * leads)
