"""A ring round the part of the window that a page is about."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QWidget

from mlpviz.theme import theme

GAP, THICKNESS, RADIUS = 4, 2.5, 9
_MOVES = (QEvent.Type.Move, QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.Hide)


class Ring(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._ground = parent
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
            painter.setPen(QPen(QColor(theme().backward), THICKNESS))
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
