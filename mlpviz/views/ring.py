"""A ring round a part of the window: what a lesson is about, or a picture that has the keyboard."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QWidget

from mlpviz.theme import theme

GAP, RADIUS = 4, 9
_MOVES = (QEvent.Type.Move, QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.Hide)


class Ring(QWidget):
    def __init__(self, parent: QWidget, colour: str = "backward", thickness: float = 2.5) -> None:
        """`colour` names a field of the theme."""
        super().__init__(parent)
        self._ground, self._colour, self._thickness = parent, colour, thickness
        self.target: QWidget | None = None
        self._watched: list[QWidget] = []
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def surround(self, target: QWidget | None) -> None:
        while self._watched:
            self._watched.pop().removeEventFilter(self)
        self.target = target
        while target and target is not self._ground:
            target.installEventFilter(self)
            self._watched.append(target)
            target = target.parentWidget()
        self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _MOVES:
            self._follow()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(getattr(theme(), self._colour)), self._thickness))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), RADIUS, RADIUS)

    def _follow(self) -> None:
        seen = QRect()
        if self.target and self.target.isVisibleTo(self._ground):
            seen = self._ground.rect()
            for widget in self._watched:
                seen &= QRect(widget.mapTo(self._ground, QPoint()), widget.size())
        self.setVisible(not seen.isEmpty())
        if not seen.isEmpty():
            self.setGeometry(seen.adjusted(-GAP, -GAP, GAP, GAP))
            # With a hole in it, the ring is not repainted for each frame of the view inside.
            hole = self.rect().adjusted(RADIUS, RADIUS, -RADIUS, -RADIUS)
            self.setMask(QRegion(self.rect()).subtracted(QRegion(hole)))
            self.raise_()


class FocusRing(QObject):
    """Shows where Tab has arrived, for widgets that have no border to light."""

    def __init__(self, ground: QWidget, widgets: Iterable[QWidget]) -> None:
        super().__init__(ground)
        self.ring = Ring(ground, "accent", 1.2)
        for widget in widgets:
            widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and isinstance(watched, QWidget):
            is_by_key = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
            self.ring.surround(watched if event.gotFocus() and is_by_key else None)
        return False
