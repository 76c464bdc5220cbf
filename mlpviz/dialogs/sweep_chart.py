"""The spread of validation error: a column of dots for each value, and a bar at its median."""

from functools import cache
from math import ceil, floor, isfinite, log10

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

# isort: split
# pyqtgraph binds to whichever Qt is already loaded.
import pyqtgraph as pg

from engine.sweep import Outcome, Plan, Spread, best_spread, value_text, varied_label
from mlpviz import theme
from mlpviz.widgets import tooltip

HALF_COLUMN = 0.27
REACH_PIXELS = 14
# Errors that differ by more than this factor go on a logarithmic axis.
WIDEST_LINEAR = 8
SMALLEST_ERROR = 1e-12
MOVES = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}

# pyqtgraph draws each symbol once for each pen and brush object, so the same objects must be used again.
_pen, _brush = cache(pg.mkPen), cache(pg.mkBrush)


class SweepChart(pg.PlotWidget):  # type: ignore[misc]
    # The Outcome under the pointer or the keyboard's ring, or None.
    pointed = Signal(object)
    chosen = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        self._plan: Plan | None = None
        super().__init__(parent, enableMenu=False)
        self.current: Outcome | None = None
        self._loaded: Outcome | None = None
        self._spreads: list[Spread] = []
        self._places: dict[Outcome, tuple[float, float]] = {}
        self._plot = self.getPlotItem()
        self._medians = pg.PlotCurveItem(connect="pairs", antialias=True)
        self._dots, self._rings = pg.ScatterPlotItem(), pg.ScatterPlotItem()
        for item in (self._medians, self._dots, self._rings):
            self._plot.addItem(item)
        self._plot.hideButtons()
        self._plot.setMouseEnabled(False, False)
        self._plot.getAxis("left").enableAutoSIPrefix(False)
        self._plot.getAxis("left").setStyle(maxTickLevel=1)
        self._plot.getAxis("left").setWidth(64)
        self._plot.showGrid(y=True, alpha=0.35)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Validation error of each run")
        self.setToolTip(tooltip("Click a run to load it, or move with the arrow keys and press Enter."))
        theme.current.changed.connect(self._recolour)
        self._recolour()

    def sizeHint(self) -> QSize:
        return QSize(640, 340)

    def show_spreads(self, plan: Plan | None, spreads: list[Spread]) -> None:
        if plan is not self._plan:
            self._plan, self._loaded = plan, None
            self._point_at(None)
            self._colour_axes()
            self._name_columns()
        self._spreads = spreads
        self._draw()

    def position_of(self, outcome: Outcome) -> QPointF:
        """Where the run's dot is, in the viewport's pixels."""
        return QPointF(self.mapFromScene(self._plot.getViewBox().mapViewToScene(QPointF(*self._places[outcome]))))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        near = self._near(event.position())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if near else Qt.CursorShape.ArrowCursor)
        self._point_at(near or self._loaded)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (near := self._near(event.position())):
            self._choose(near)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(self._loaded)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._point_at(self.current or self._neighbour(0, 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in MOVES:
            self._point_at(self._neighbour(*MOVES[key]))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            if self.current:
                self._choose(self.current)
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._plan:
            self._name_columns()

    def _near(self, point: QPointF) -> Outcome | None:
        distances = {outcome: (self.position_of(outcome) - point).manhattanLength() for outcome in self._places}
        nearest = min(distances, key=distances.__getitem__, default=None)
        return nearest if nearest and distances[nearest] <= REACH_PIXELS else None

    def _neighbour(self, across: int, up: int) -> Outcome | None:
        columns = [spread.outcomes for spread in self._spreads if spread.outcomes]
        if self.current is None:
            best = best_spread(self._spreads)
            return best.outcomes[0] if best else columns[0][0] if columns else None
        place = next(place for place, column in enumerate(columns) if self.current in column)
        column = columns[min(max(place + across, 0), len(columns) - 1)]
        return column[min(max(columns[place].index(self.current) + up, 0), len(column) - 1)]

    def _point_at(self, outcome: Outcome | None) -> None:
        if outcome is not self.current:
            self.current = outcome
            self._draw_rings()
            self.pointed.emit(outcome)

    def _choose(self, outcome: Outcome) -> None:
        self._loaded = outcome
        self._point_at(outcome)
        self._draw_rings()
        self.chosen.emit(outcome)

    def _recolour(self) -> None:
        self._colour_axes()
        self._draw()

    def _draw(self) -> None:
        colours, best = theme.theme(), best_spread(self._spreads)
        self._scale_to([each.validation_error for spread in self._spreads for each in spread.outcomes])
        brushes = {True: _brush(colours.validation), False: _brush(theme.mix(colours.card, colours.muted, 0.8).name())}
        self._places, spots = {}, []
        for column, spread in enumerate(self._spreads):
            for outcome in spread.outcomes:
                place = self._places[outcome] = column + self._offset(outcome), self._height(outcome.validation_error)
                cross = {"symbol": "x", "size": 12, "brush": _brush(colours.stop)} if outcome.has_diverged else {}
                spots.append({"pos": place, "symbol": "o", "size": 10, "brush": brushes[spread is best]} | cross)
        self._dots.setData(spots, pen=_pen(colours.card))
        ends = [
            (column + side * (HALF_COLUMN + 0.06), self._height(spread.median))
            for column, spread in enumerate(self._spreads)
            if isfinite(spread.median)
            for side in (-1, 1)
        ]
        self._medians.setData(*np.reshape(ends, (-1, 2)).T, connect="pairs", pen=pg.mkPen(colours.text, width=2))
        self._draw_rings()

    def _scale_to(self, errors: list[float]) -> None:
        finite = [error for error in errors if isfinite(error)] or [0.0, 1.0]
        self._is_log = len(errors) > 1 and max(finite) > WIDEST_LINEAR * min(finite) > 0
        low, high = self._height(min(finite)), self._height(max(finite))
        room = 0.1 * (high - low or high or 1)
        # Runs that diverged stand in a row above all the rest.
        self._ceiling = high + room
        top = self._ceiling + (0 if all(map(isfinite, errors)) else room / 2)
        ticks = [_log_ticks(low - room, high + room / 2)] if self._is_log else None
        self._plot.getAxis("left").setTicks(ticks if any(map(isfinite, errors)) else [[]])
        self._plot.setRange(xRange=(-0.5, max(1, len(self._spreads)) - 0.5), yRange=(low - room, top), padding=0)

    def _height(self, error: float) -> float:
        return self._ceiling if not isfinite(error) else log10(max(error, SMALLEST_ERROR)) if self._is_log else error

    def _offset(self, outcome: Outcome) -> float:
        """Side by side in the order of their starts, so that equal errors can still be told apart."""
        assert self._plan
        first, last = self._plan.runs[0].start, self._plan.runs[-1].start
        return HALF_COLUMN * (2 * outcome.settings.start - first - last) / max(2, last - first)

    def _draw_rings(self) -> None:
        colours = theme.theme()
        rings = ((self.current, colours.muted), (self._loaded, colours.backward))
        spots = [{"pos": self._places[run], "pen": pg.mkPen(colour, width=2)} for run, colour in rings if run]
        self._rings.setData(spots, size=17, brush=None)

    def _colour_axes(self) -> None:
        colours = theme.theme()
        self.setBackground(colours.card)
        titles = {"left": "Validation error", "bottom": varied_label(self._plan.varied) if self._plan else " "}
        for side, title in titles.items():
            axis = self._plot.getAxis(side)
            axis.setPen(theme.mix(colours.border, colours.muted, 0.3))
            axis.setTextPen(colours.muted)
            axis.setLabel(title, color=colours.muted)

    def _name_columns(self) -> None:
        names = [value_text(self._plan.varied, value) for value in self._plan.values] if self._plan else []
        room = (self.width() - 70) // max(1, len(names))
        cut = [self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room) for name in names]
        self._plot.getAxis("bottom").setTicks([list(enumerate(cut))])


def _log_ticks(low: float, high: float) -> list[tuple[float, str]]:
    """Round errors between these powers of ten, few enough for their labels to stay apart."""
    digits = (1, 2, 5) if high - low < 3 else (1,)
    powers = range(floor(low), ceil(high) + 1, ceil((high - low) / 8))
    errors = [digit * 10.0**power for power in powers for digit in digits]
    return [
        (log10(error), np.format_float_positional(error, 12, trim="-") if 1e-6 <= error < 1e5 else f"{error:g}")
        for error in errors
        if low <= log10(error) <= high
    ]
