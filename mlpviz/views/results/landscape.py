"""The error over two weights, with the path that training took."""

from functools import partial

import numpy as np
from PySide6.QtCore import QTimer, Slot
from PySide6.QtGui import QColor, QHideEvent, QPainter

from engine.explain.notation import NOTATIONS
from engine.insight.histories import kept_states, most_travelled, weight_paths
from engine.insight.landscape import Landscape, landscape_spans, survey
from engine.insight.spans import Span
from engine.insight.weight_names import weight_name
from engine.training.snapshot import Snapshot
from mlpviz.background import Background
from mlpviz.theme import theme
from mlpviz.views.results.axes import Axis
from mlpviz.views.results.controls import offer, two_different
from mlpviz.views.results.legend import PATCH, Entry
from mlpviz.views.results.paints import (
    DIAMOND,
    FILLED,
    HOLLOW,
    draw_curve,
    draw_dot,
    draw_pixels,
    number,
    pen,
    tinted,
)
from mlpviz.views.results.plot import Plot

MOST_OFFERED, MOST_MOMENTS, BANDS = 200, 400, 14
# The rest between two surveys during play, in milliseconds, in which training has the processor to itself.
REST = 400


class LandscapeView(Plot):
    has_grid = False

    def __init__(self) -> None:
        super().__init__()
        self.across = self.controls.chooser("Weight across", "The weight that runs across.")
        self.up = self.controls.chooser("Weight up", "The weight that runs upwards.")
        self.background = Background(self)
        self.landscape: Landscape | None = None
        self._resting = QTimer(self, singleShot=True, interval=REST)
        self._resting.timeout.connect(self._survey_if_stale)
        self._offered: list[int] = []
        self._subject: object = None
        self._asked: Snapshot | None = None
        self._question: object = None
        self._chosen_at = 0

    def arrange(self, snapshot: Snapshot) -> None:
        self.title = "Error and path, other weights held"
        if (subject := (snapshot.run_key, snapshot.network.sizes)) != self._subject:
            self._subject, self.landscape = subject, None
            self._choose_weights(snapshot)
        elif self.landscape:
            self._take(self.landscape)
        self.background.cancel()
        self._asked = None

    def refresh(self, snapshot: Snapshot) -> None:
        if snapshot.head > 2 * self._chosen_at:
            self._choose_weights(snapshot)
        picks = two_different(self.across, self.up)
        self.indices = (self._offered[picks[0]], self._offered[picks[1]])
        states = kept_states(snapshot, MOST_MOMENTS)
        self.path = weight_paths(states, np.array(self.indices)).T
        self._travelled = sum(state.position <= snapshot.position for state in states)
        self.here = snapshot.network.flat[list(self.indices)].astype(float)
        if self.landscape and self.landscape.indices != self.indices:
            self.landscape = None
        self._spans = landscape_spans(np.vstack([self.path, self.here]), self.landscape)
        if not self.isVisible():
            # Painted for export, which cannot wait for a thread.
            self._take(survey(snapshot, self.indices, self._spans))
        elif not (snapshot.playing and (self.background.busy or self._resting.isActive())):
            self._survey_if_stale()
        if self.landscape is None:
            self._show_axes(self._spans)
            self.legend = [Entry("Working out the surface…")]

    def choices_changed(self) -> None:
        # The user's own choice stands for the rest of the run.
        self._chosen_at = 2**62
        super().choices_changed()

    def hideEvent(self, event: QHideEvent) -> None:
        self._resting.stop()
        self.background.close()
        self.redraw()

    def paint_below(self, painter: QPainter) -> None:
        if self.landscape:
            draw_pixels(painter, self.frame.box, self._field, smooth=True)

    def paint_above(self, painter: QPainter) -> None:
        colours, frame = theme(), self.frame
        behind = np.vstack([self.path[: self._travelled], self.here])
        ahead = np.vstack([self.here, self.path[self._travelled :]])
        with self.inside(painter):
            if self.landscape:
                draw_dot(painter, frame.point(*self.landscape.lowest), QColor(colours.validation), DIAMOND, 4.5)
            draw_curve(painter, frame.pixels(ahead), pen(colours.muted))
            draw_curve(painter, frame.pixels(behind), pen(colours.negative, 2))
            draw_dot(painter, frame.point(*self.path[0]), QColor(colours.negative), HOLLOW, 5)
            draw_dot(painter, frame.point(*self.here), QColor(colours.negative), FILLED, 6)

    def _choose_weights(self, snapshot: Snapshot) -> None:
        """The two that have moved most, which tell most. The choice is renewed each time the run doubles."""
        ranked = most_travelled(kept_states(snapshot, 8), MOST_OFFERED).tolist()
        self._offered, self._chosen_at = sorted(ranked), snapshot.head
        names = [weight_name(snapshot.data.encoder, snapshot.network.sizes, index) for index in self._offered]
        for chooser, index in zip((self.across, self.up), ranked, strict=False):
            offer(chooser, names)
            chooser.setCurrentIndex(self._offered.index(index))

    @Slot()
    def _survey_if_stale(self) -> None:
        snapshot, asked = self.shown, self._asked
        question = (self.indices, self._spans, snapshot.playing, snapshot.settings)
        if asked and question == self._question and np.array_equal(asked.network.flat, snapshot.network.flat):
            return
        self._asked, self._question = snapshot, question
        self.background.start(partial(survey, snapshot, self.indices, self._spans), self._on_surveyed)

    def _on_surveyed(self, landscape: Landscape) -> None:
        if landscape.indices == self.indices:
            self._take(landscape)
        self._resting.start()

    def _take(self, landscape: Landscape) -> None:
        self.landscape, colours = landscape, theme()
        high = QColor(colours.positive).rgb()
        self._field = tinted(colours.card, [high], 0, 0.04 + 0.8 * np.floor(landscape.heights * BANDS) / BANDS)
        path, rows = QColor(colours.negative).rgb(), self.shown.rows
        self.legend = [
            Entry("Start", HOLLOW, path),
            Entry("Now", FILLED, path),
            Entry(f"Least {number(landscape.errors.low, 3)}", DIAMOND, QColor(colours.validation).rgb()),
            Entry(f"Most {number(landscape.errors.high, 3)}", PATCH, high),
            *[Entry(f"{landscape.rows:,} of {rows:,} rows")] * (landscape.rows < rows),
        ]
        self._show_axes(landscape.spans, landscape.indices)
        self.update()

    def _show_axes(self, spans: tuple[Span, ...], indices: tuple[int, int] | None = None) -> None:
        encoder, sizes = self.shown.data.encoder, self.shown.network.sizes
        is_negated = (self.shown.network.non_bias() == 0) & (NOTATIONS[self.notation].bias_input < 0)
        names = [
            ("−({})" if is_negated[index] else "{}").format(weight_name(encoder, sizes, index))
            for index in indices or self.indices
        ]
        self.set_axes(*(Axis(name, span) for name, span in zip(names, spans, strict=True)))
