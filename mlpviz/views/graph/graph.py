"""The graph under the user's hand: pointing, choosing, editing a weight in place, zoom and pan."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from engine.explain.parts import Part, Weight
from mlpviz.viewing import Viewing
from mlpviz.views.graph.canvas import GraphCanvas
from mlpviz.views.graph.layout import Camera
from mlpviz.views.weight_field import WeightField


class NetworkGraph(GraphCanvas):
    part_clicked = Signal(object)

    def __init__(self, viewing: Viewing) -> None:
        super().__init__(viewing)
        self._pressed_at: QPointF | None = None
        self._is_dragging = False
        self.editor = WeightField(self)
        self.editor.hide()
        self.editor.finished.connect(self._close_editor)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Network graph")

    def part_at(self, point: QPointF) -> Part | None:
        return (self.layout_.unit_at(point) or self.edges.edge_at(point)) if self.scene else None

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        if self.scene:
            zoom = min(self.layout_.most_zoom, max(1.0, self.camera.zoom * factor))
            zoomed = self.layout_for(replace(self.camera, zoom=zoom))
            self.look_through(zoomed.anchored(self.layout_, about or self.layout_.body.center()))

    def fit(self) -> None:
        self.look_through(Camera())

    def edit(self, weight: Weight) -> None:
        if self.scene:
            self.editor.show_weight(weight, self.scene.snapshot, self.scene.notation)
            self.editor.resize(96, self.editor.sizeHint().height())
            place = self.edges.point_on(weight, 0.44).toPoint() - self.editor.rect().center()
            self.editor.move(min(max(0, place.x()), self.width() - 96), min(max(0, place.y()), self.height() - 28))
            self.editor.show()
            self.editor.setFocus()
            self.editor.selectAll()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed_at, self._is_dragging = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None and self.scene:
            moved = event.position() - self._pressed_at
            self._is_dragging |= moved.manhattanLength() >= QApplication.startDragDistance()
            if self._is_dragging:
                self._pressed_at = event.position()
                self._point(None)
                self.look_through(self.layout_.panned(moved.x(), moved.y()))
        else:
            self._point(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None and not self._is_dragging:
            part = self.part_at(event.position())
            self.viewing.choose(selected=part)
            self.part_clicked.emit(part)
        self._pressed_at = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        part = self.viewing.choices.selected or self.part_at(event.position())
        if isinstance(part, Weight):
            self._point(None)
            self.edit(part)
        elif part is None:
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.25 ** (event.angleDelta().y() / 120), event.position())
        self._point(event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Up: 40, Qt.Key.Key_Down: -40, Qt.Key.Key_PageUp: 300, Qt.Key.Key_PageDown: -300}
        if self.scene and (step := steps.get(Qt.Key(event.key()))):
            is_sideways = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self.look_through(self.layout_.panned(step * is_sideways, step * (not is_sideways)))
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def _point(self, point: QPointF | None) -> None:
        part = None if point is None else self.part_at(point)
        self.pointer = point if part else None
        self.viewing.point_at(part)
        self.setCursor(Qt.CursorShape.PointingHandCursor if part else Qt.CursorShape.ArrowCursor)
        if part:
            self.update()

    def _close_editor(self) -> None:
        if self.editor.hasFocus():
            self.setFocus()
        self.editor.hide()
