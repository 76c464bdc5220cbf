"""The curves and their axes. Dragging along them asks for a rewind."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QWheelEvent

from engine.arrays import Floats
from engine.insight.spans import round_up
from engine.training.snapshot import Snapshot
from mlpviz.theme import mix, sized, text_scale, theme
from mlpviz.views.errors.marks import Marks
from mlpviz.views.errors.scales import FINE_STEPS, linear_ticks, linear_top, log_range, log_ticks, thinned

EARLIER_RUNS_SHOWN = 3
SMALLEST_ON_LOG_SCALE = 1e-12
PIXELS_A_BUCKET = 3


class ErrorPlot(pg.PlotWidget):  # type: ignore[misc]
    rewind_asked = Signal(int)
    pointer_moved = Signal()

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.snapshot: Snapshot | None = None
        self.pointed_epoch: int | None = None
        self.is_log, self._highlighted = False, -1
        self._frame: object = None
        self._grid: list[float] = []
        self._earlier_key: object = None
        self._box = self.plotItem.getViewBox()
        self._box.setMouseEnabled(False, False)
        self._box.disableAutoRange()
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(0, 8, 16, 0)
        self.earlier = [self._curve() for _ in range(EARLIER_RUNS_SHOWN + 1)]
        # Training and validation up to the stop, then the same two past it.
        self.curves = [self._curve() for _ in range(4)]
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Error chart")
        self._box.sigResized.connect(self._follow_size)

    def restyle(self) -> None:
        colours, scale = theme(), text_scale(self)
        self.setBackground(colours.card)
        for index, curve in enumerate(self.curves):
            colour = colours.validation if index % 2 else colours.training
            curve.setPen(pg.mkPen(colour, width=1.6 * scale, dash=[2.5, 2.5] if index > 1 else None, cosmetic=False))
            # Separate segments are several times quicker than one wide path, but cannot carry a dash pattern.
            curve.setSegmentedLineMode("off" if index > 1 else "on")
        for side in ("left", "bottom"):
            axis = self.plotItem.getAxis(side)
            axis.setPen(colours.border)
            axis.setTextPen(colours.muted)
            axis.setTickFont(sized(self.font(), 11 * scale))
            axis.setStyle(tickLength=0, tickTextOffset=5, hideOverlappingLabels=False)
            axis.enableAutoSIPrefix(False)
        self.plotItem.getAxis("left").setWidth(52 * scale)
        self.plotItem.getAxis("bottom").setHeight(33 * scale)
        self._frame = self._earlier_key = None

    def show_curves(self, snapshot: Snapshot, is_log: bool, highlighted: int) -> None:
        self.snapshot, self.is_log, self._highlighted = snapshot, is_log, highlighted
        errors = snapshot.errors[: 1 + (snapshot.data.count("validation") > 0)]
        last, stop = errors.shape[1] - 1, snapshot.stop
        others = [run for run in snapshot.kept_runs if run.key == highlighted]
        # Room to the right of the stop for its label, and to show that the run could go on.
        reach = max(
            50,
            last * 1.03,
            stop.epoch * 1.3 if stop and stop.reason == "early" else 0,
            *(run.timeline.curves.count for run in others),
        )
        width = self._set_frame(round_up(reach, FINE_STEPS), errors, snapshot.settings.loss)
        bucket = int(width * PIXELS_A_BUCKET / max(100, self._box.width()))
        end = stop.epoch if stop else last
        for index, curve in enumerate(self.curves):
            first, row = end if index > 1 else 0, index % 2
            values = errors[row, first : last + 1 if index > 1 else end + 1] if row < len(errors) else np.empty(0)
            self._set(curve, values, first, bucket)
        self._show_earlier(snapshot, highlighted, int(width), bucket)
        self.viewport().update()

    def place(self, epoch: float, error: float) -> QPointF:
        return QPointF(*map(float, self._pixels(np.array(epoch), np.array(error))))

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        # The axis's own grid would cost it the labels at both of its ends.
        super().drawBackground(painter, rect)
        box = self._box.sceneBoundingRect()
        painter.setPen(mix(theme().card, theme().border, 0.6))
        for height in self._grid:
            y = float(np.interp(height, self._box.viewRange()[1], (box.bottom(), box.top())))
            painter.drawLine(QPointF(box.left(), y), QPointF(box.right(), y))

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if self.snapshot:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            marks = Marks(painter, self._box.sceneBoundingRect(), self.place, self.font(), text_scale(self))
            marks.paint(self.snapshot, self.pointed_epoch)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.snapshot:
            epoch = round(self._box.mapSceneToView(self.mapToScene(event.position().toPoint())).x())
            self._point(min(max(0, epoch), self.snapshot.errors.shape[1] - 1))
            if event.buttons() & Qt.MouseButton.LeftButton:
                self.rewind_asked.emit(self.pointed_epoch)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.snapshot:
            now, last = self.snapshot.epoch, self.snapshot.errors.shape[1] - 1
            key, leap = Qt.Key, max(1, last // 20)
            epochs = {key.Key_Home: 0, key.Key_End: last, key.Key_PageUp: now - leap, key.Key_PageDown: now + leap}
            if event.key() in epochs:
                self.rewind_asked.emit(epochs[Qt.Key(event.key())])
                return
        event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def _point(self, epoch: int | None) -> None:
        self.pointed_epoch = epoch
        self.pointer_moved.emit()
        self.viewport().update()

    def _curve(self) -> pg.PlotCurveItem:
        """It lies in the scene, in pixels. In the data's own units its pen would need a trick that SVG viewers lack."""
        curve = pg.PlotCurveItem(antialias=True, skipFiniteCheck=True)
        self.scene().addItem(curve)
        return curve

    def _set(self, curve: pg.PlotCurveItem, values: Floats, first: int, bucket: int) -> None:
        curve.setVisible(len(values) > 1)
        if len(values) > 1:
            epochs, heights = thinned(values, first, bucket)
            curve.setData(*self._pixels(epochs, heights))

    def _pixels(self, epochs: Floats, errors: Floats) -> tuple[Floats, Floats]:
        box, (across, up) = self._box.sceneBoundingRect(), self._box.viewRange()
        heights = np.log10(np.maximum(errors, SMALLEST_ON_LOG_SCALE)) if self.is_log else errors
        xs, ys = np.interp(epochs, across, (box.left(), box.right())), np.interp(heights, up, (box.bottom(), box.top()))
        return xs, np.nan_to_num(ys, nan=box.top())

    def _follow_size(self) -> None:
        self.resetCachedContent()
        if self.snapshot:
            self._earlier_key = None
            self.show_curves(self.snapshot, self.is_log, self._highlighted)

    def _set_frame(self, width: float, errors: Floats, loss: str) -> float:
        high = min(1e30, max(float(np.nan_to_num(errors.max())), 1e-9))
        low = min(high, max(float(np.nan_to_num(errors.min())), SMALLEST_ON_LOG_SCALE))
        heights = log_range(low, high) if self.is_log else (0, round_up(min(high, linear_top(errors)), FINE_STEPS))
        scale = text_scale(self)
        across, down = int(self.width() / 75 / scale), int(self.height() / 42 / scale)
        if (frame := (width, heights, self.is_log, loss, across, down)) != self._frame:
            self._frame = frame
            self._box.setRange(xRange=(0, width), yRange=heights, padding=0)
            ticks = log_ticks(heights[0], heights[1], down) if self.is_log else linear_ticks(heights[1], down, 1e4)
            self._grid = [height for height, _ in ticks]
            self.resetCachedContent()
            style = {"color": theme().muted, "font-size": f"{round(11 * scale)}px"}
            title = "squared error" if loss == "squared" else loss
            for side, name, marks in (("left", title, ticks), ("bottom", "epoch", linear_ticks(width, across, 1e7))):
                self.plotItem.getAxis(side).setTicks([marks])
                self.plotItem.getAxis(side).setLabel(name, **style)
        return width

    def _show_earlier(self, snapshot: Snapshot, highlighted: int, width: int, bucket: int) -> None:
        """The validation curves of the last few runs, and of the one chosen in the list."""
        if (key := (snapshot.kept_runs, highlighted, self._frame, bucket)) == self._earlier_key:
            return
        self._earlier_key, colours = key, theme()
        recent = [run for run in snapshot.kept_runs if run.key != highlighted][-EARLIER_RUNS_SHOWN:]
        runs = [*recent, *(run for run in snapshot.kept_runs if run.key == highlighted)]
        for index, curve in enumerate(self.earlier):
            values: Floats = np.empty(0)
            if index < len(runs):
                errors, is_chosen = runs[index].timeline.curves.errors, runs[index].key == highlighted
                values = errors[int(not np.isnan(errors[1, 0])), : width + 1]
                colour = colours.backward if is_chosen else mix(colours.card, colours.muted, 0.45)
                curve.setPen(pg.mkPen(colour, width=1.6 if is_chosen else 1, cosmetic=False))
            self._set(curve, values, 0, bucket)
