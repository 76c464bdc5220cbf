"""Drawing and erasing points on the plane, by mouse or by keyboard."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, Qt, Slot
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPixmap

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.data.prepared import Prepared
from engine.insight.planes import pinned_spans
from engine.insight.samples import some_of
from engine.insight.sketch import Sketch, can_draw_on, sketch_of
from engine.insight.spans import Span
from mlpviz.theme import theme
from mlpviz.views.results.controls import offer
from mlpviz.views.results.legend import Entry
from mlpviz.views.results.paints import CENTRE, FILLED, draw_dots, number, pen, series_colour
from mlpviz.views.results.plot import dot_radius, own_target_span, value_colours
from mlpviz.views.results.pointing import ARROWS, ENTER

if TYPE_CHECKING:
    from mlpviz.views.results.boundary import BoundaryView

# In pixels: the eraser's radius, the way from one point of a stroke to the next, and how widely they scatter.
ERASER, SPACING, SCATTER = 15, 9, 5
MOST_CLASSES, MOST_DOTS, MOST_UNDONE = 10, 2000, 50


class Drawing(QObject):
    def __init__(self, view: "BoundaryView") -> None:
        super().__init__(view)
        self._view, controls = view, view.controls
        self.brush = controls.chooser("Brush", "What the points that you draw stand for.")
        self.erase = controls.switch("Erase", "Rub points out. The right mouse button always does.")
        self.clear = controls.button("Clear", "Remove every point, to start on an empty plane.")
        self.switch = controls.switch("Draw", "Draw and erase points to make your own dataset.")
        self.clear.clicked.connect(self._clear)
        # None unless the user is drawing.
        self.sketch: Sketch | None = None
        self._began_on: Dataset | None = None
        self._sent: Floats | None = None
        self._earlier: deque[Sketch] = deque(maxlen=MOST_UNDONE)
        self._at: QPointF | None = None
        self._last_dab = QPointF()
        self._is_stroking = False
        self._random = np.random.default_rng(0)
        view.installEventFilter(self)

    def follow(self, data: Prepared, spans: tuple[Span, ...]) -> None:
        """Begin or end as the switch says. Another dataset than the one being drawn ends it too."""
        is_mine = self.sketch and (data.table is self._began_on or pinned_spans.get(data.table) is self.sketch.spans)
        if not can_draw_on(data.table) or (self.sketch and not is_mine):
            self.switch.setChecked(False)
        if not self.switch.isChecked():
            self.sketch = None
            self._earlier.clear()
            self.erase.setChecked(False)
        elif self.sketch is None:
            self.sketch, self._began_on = sketch_of(data.table, spans), data.table
            self._sent, self._targets = self.sketch.points, own_target_span(data, 0)
        if self.sketch:
            if self.sketch.labels and self.brush.currentIndex() == len(self.sketch.labels):
                self.sketch = self.sketch.with_new_class()
            self._offer_brushes(self.sketch)
        else:
            offer(self.brush, [])
        self.switch.setVisible(can_draw_on(data.table))
        self.switch.setText("Done" if self.sketch else "Draw")
        for each in (self.erase, self.clear):
            each.setVisible(self.sketch is not None)
        self._view.setCursor(Qt.CursorShape.CrossCursor if self.sketch else Qt.CursorShape.ArrowCursor)

    def legend(self) -> list[Entry]:
        # Always one line, or the plane would shift under the pointer.
        return [Entry("Right-drag erases. Ctrl+Z undoes.")]

    def paint_points(self, painter: QPainter) -> None:
        assert self.sketch
        frame, points = self._view.frame, self.sketch.points[some_of(len(self.sketch.points), MOST_DOTS)]
        radius = min(4.5, dot_radius(len(points), frame.box))
        draw_dots(painter, frame.pixels(points[:, :2]), self._colours(points[:, 2]), [FILLED] * len(points), radius)
        if not self.sketch.can_be_trained:
            kinds = "classes" if self.sketch.labels else "values"
            painter.setPen(QColor(theme().muted))
            text = f"Draw points of two {kinds} for the network to learn. Choose the brush above."
            painter.drawText(frame.box.adjusted(20, 0, -20, 0), CENTRE | Qt.TextFlag.TextWordWrap, text)

    def paint_brush(self, painter: QPainter) -> None:
        if self.sketch and self._at is not None:
            is_erasing = self.erase.isChecked()
            colour = theme().text if is_erasing else QColor(self._colours(np.array([self._brush_value()]))[0])
            painter.setPen(pen(colour, 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(self._at, *[ERASER if is_erasing else SPACING] * 2)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self.sketch is None:
            return False
        if isinstance(event, QMouseEvent):
            self._take_mouse(event)
            return True
        if isinstance(event, QKeyEvent) and event.type() != QEvent.Type.KeyRelease:
            return self._take_key(event)
        if event.type() == QEvent.Type.Leave:
            self._at = None
            self._view.update()
        return False

    def _take_mouse(self, event: QMouseEvent) -> None:
        self._at = at = event.position()
        is_erasing = self.erase.isChecked() or bool(event.buttons() & Qt.MouseButton.RightButton)
        if event.type() == QEvent.Type.MouseButtonRelease:
            self._is_stroking = False
            self._send()
        elif event.type() != QEvent.Type.MouseMove:
            self._is_stroking, self._last_dab = True, at
            self._view.setFocus()
            self._remember()
            self._dab(at, is_erasing)
        while self._is_stroking and (way := QLineF(self._last_dab, at)).length() >= SPACING:
            self._last_dab = way.pointAt(SPACING / way.length())
            scatter = QPointF() if is_erasing else QPointF(*self._random.normal(0, SCATTER, 2).tolist())
            self._dab(self._last_dab + scatter, is_erasing)
        self._view.update()

    def _take_key(self, event: QKeyEvent) -> bool:
        key, box = event.key(), self._view.frame.box
        is_undo = event.matches(QKeySequence.StandardKey.Undo)
        if not is_undo and key not in (*ARROWS, *ENTER, Qt.Key.Key_Delete):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress and is_undo:
            self._undo()
        elif event.type() == QEvent.Type.KeyPress:
            self._at = box.center() if self._at is None else self._at
            if key not in ARROWS:
                self._remember()
                self._dab(self._at, self.erase.isChecked() or key == Qt.Key.Key_Delete)
                self._send()
            elif box.contains(moved := self._at + QPointF(*ARROWS[key]) * SPACING):
                self._at = moved
            self._view.update()
        return True

    def _dab(self, at: QPointF, is_erasing: bool) -> None:
        assert self.sketch
        frame = self._view.frame
        across, up = frame.values(at)
        if is_erasing:
            right, top = frame.values(at + QPointF(ERASER, -ERASER))
            self.sketch = self.sketch.erased(across, up, (right - across, top - up))
        else:
            self.sketch = self.sketch.with_point(across, up, self._brush_value())
        self._view.sketch_changed()

    def _remember(self) -> None:
        assert self.sketch
        self._earlier.append(self.sketch)

    def _undo(self) -> None:
        if self.sketch and self._earlier:
            self.sketch = replace(self.sketch, points=self._earlier.pop().points)
            self._view.sketch_changed()
            self._send()

    def _send(self) -> None:
        if self.sketch and self.sketch.points is not self._sent and self.sketch.can_be_trained:
            self._sent = self.sketch.points
            self._view.dataset_drawn.emit(self.sketch.dataset())

    @Slot()
    def _clear(self) -> None:
        if self.sketch:
            self._remember()
            self._view.setFocus()
            self.sketch = self.sketch.cleared()
            self.erase.setChecked(False)
            self._view.sketch_changed()

    def _brush_values(self, sketch: Sketch) -> Sequence[float]:
        if sketch.labels:
            return range(len(sketch.labels))
        return [float(f"{value:.6g}") for value in np.linspace(self._targets.high, self._targets.low, 5)]

    def _brush_value(self) -> float:
        assert self.sketch
        return self._brush_values(self.sketch)[self.brush.currentIndex()]

    def _offer_brushes(self, sketch: Sketch) -> None:
        values = self._brush_values(sketch)
        names = list(sketch.labels) or [number(value, 3) for value in values]
        more = ["New class"] if 0 < len(sketch.labels) < MOST_CLASSES else []
        offer(self.brush, names + more, max(0, self.brush.currentIndex()))
        for index, colour in enumerate(self._colours(np.array(values, float))):
            swatch = QPixmap(10, 10)
            swatch.fill(QColor(colour))
            self.brush.setItemIcon(index, QIcon(swatch))

    def _colours(self, targets: Floats) -> list[int]:
        if not (self.sketch and self.sketch.labels):
            return value_colours(targets, self._targets)
        palette = [series_colour(index).rgb() for index in range(len(self.sketch.labels))]
        return [palette[int(target)] for target in targets.tolist()]
