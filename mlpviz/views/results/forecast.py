"""The forecast over the series, with the splits shaded."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from engine.arrays import Floats
from engine.data.splitting import SPLITS
from engine.insight.forecasts import extremes, sample_times
from engine.insight.spans import span_of
from engine.training.snapshot import Snapshot
from engine.training.steps import Step
from mlpviz.theme import mix, theme
from mlpviz.views.results.axes import Axis
from mlpviz.views.results.canvas import stepped_sample
from mlpviz.views.results.controls import offer
from mlpviz.views.results.legend import LINE, Entry
from mlpviz.views.results.paints import draw_curve, pen, write
from mlpviz.views.results.plot import SamplePlot

MOST_POINTS = 800


class ForecastView(SamplePlot):
    def __init__(self) -> None:
        super().__init__()
        self.part = self.controls.chooser("Part", "The part of the series to show.")

    def arrange(self, snapshot: Snapshot) -> None:
        data, ahead = snapshot.data, snapshot.settings.horizon
        splits = [split for split in SPLITS if data.count(split)]
        offer(self.part, ["All", *(split.capitalize() for split in splits)] if len(splits) > 1 else ["All"])
        self._part = [slice(0, len(data.x)), *(data.parts[split] for split in splits)][self.part.currentIndex()]
        self.title = f"Forecast {ahead} step{'s' if ahead > 1 else ''} ahead"
        dates, self._times = sample_times(snapshot.dataset, data, snapshot.settings)
        self._actual = data.encoder.in_own_units(data.y)[:, 0]
        self.samples = self._part.start + extremes(self._actual[self._part], MOST_POINTS)
        self.places = np.column_stack([self._times[self.samples], self._actual[self.samples]])
        across = Axis(dates or "Step", span_of(self.places[:, 0], 0.005), "date" if dates else "whole")
        self.set_axes(across, Axis(data.encoder.output_names[0], span_of(self.places[:, 1], 0.16)))

    def refresh(self, snapshot: Snapshot) -> None:
        outputs = snapshot.results.outputs[self._part]
        kept = extremes(outputs[:, 0], MOST_POINTS)
        values = snapshot.data.encoder.in_own_units(outputs[kept])[:, 0]
        self.forecast: Floats = np.column_stack([self._times[self._part][kept], values])
        colours = theme()
        self.legend = [
            Entry("Actual", LINE, _actual_colour().rgb()),
            Entry("Forecast", LINE, QColor(colours.positive).rgb()),
        ]
        if snapshot.data.count("test") and "test" not in snapshot.results.scores:
            self.legend.append(Entry("Test: when the run stops"))

    def paint_still(self, painter: QPainter) -> None:
        data, box, colours = self.shown.data, self.frame.box, theme()
        bands = []
        for split, colour in zip(SPLITS, (colours.card, colours.validation, colours.stop), strict=True):
            if part := range(len(data.x))[data.parts[split]]:
                left, right = (self.frame.point(self._times[i], 0).x() for i in (max(0, part[0] - 1), part[-1]))
                band = QRectF(left, box.top(), right - left, box.height()) & box
                painter.fillRect(band, mix(colours.card, colour, 0.1))
                bands.append((split, band))
        super().paint_still(painter)
        for split, band in bands:
            if band.width() > 26:
                band.setHeight(self.metrics.height() + 4)
                write(painter, band, split.capitalize(), colours.muted)
        centres = self.frame.pixels(self.places)
        self.pointer.set_spots(centres)
        draw_curve(painter, centres, pen(_actual_colour(), 1 if self._is_crowded() else 2))

    def paint_above(self, painter: QPainter) -> None:
        with self.inside(painter):
            width = 1 if len(self.forecast) > 150 else 1.6
            draw_curve(painter, self.frame.pixels(self.forecast), pen(theme().positive, width))
        super().paint_above(painter)

    def place_of_step(self, step: Step) -> Sequence[float] | None:
        sample = stepped_sample(step)
        if sample is None or not self._part.start <= sample < self._part.stop:
            return None
        return self._times[sample], self._actual[sample]

    def _is_crowded(self) -> bool:
        return len(self.samples) > 1.5 * self.frame.box.width()


def _actual_colour() -> QColor:
    return mix(theme().card, theme().muted, 0.5)
