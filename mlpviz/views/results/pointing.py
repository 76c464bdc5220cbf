"""Pointing at the things in a view, by mouse or by keyboard, and the read-out that names them."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from engine.arrays import Floats
from mlpviz.theme import theme
from mlpviz.views.results.paints import LEFT, outline, pen, ring, write
from mlpviz.widgets import one_line

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
REACH = 9


class Pointer(QObject):
    """Spots are dots, or cells. Tab brings the focus here; then the arrows move and Enter picks."""

    def __init__(
        self,
        widget: QWidget,
        describe: Callable[[int], list[str]],
        pick: Callable[[int], None],
        settle: Callable[[], None],
    ) -> None:
        """`settle` brings the spots up to date, since an event may come between a change and its painting."""
        super().__init__(widget)
        self._widget, self._describe, self._pick, self._settle = widget, describe, pick, settle
        self.spots: Floats = np.empty((0, 2))
        self._cell_at: Callable[[int], QRectF] | None = None
        self.spot: int | None = None
        self.has_read_out = True
        widget.setMouseTracking(True)
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        widget.installEventFilter(self)

    def set_spots(self, centres: Floats, cell_at: Callable[[int], QRectF] | None = None) -> None:
        self.spots, self._cell_at = centres, cell_at

    def forget(self) -> None:
        self.spots, self.spot = np.empty((0, 2)), None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Paint:
            return False
        if isinstance(event, QMouseEvent | QKeyEvent):
            self._settle()
        if isinstance(event, QMouseEvent):
            self._point_at(self._spot_at(event.position()))
            is_click = kind == QEvent.Type.MouseButtonPress and event.button() == Qt.MouseButton.LeftButton
            if is_click and self.spot is not None:
                self._pick(self.spot)
        elif isinstance(event, QKeyEvent) and kind != QEvent.Type.KeyRelease:
            return self._take_key(event)
        elif kind in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self._point_at(None)
        elif kind == QEvent.Type.FocusIn:
            self._widget.update()
        return False

    def paint(self, painter: QPainter) -> None:
        if self._widget.hasFocus() and self._widget.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
            outline(painter, QRectF(self._widget.rect()).adjusted(1, 1, -1, -1), theme().accent)
        if self.spot is None or self.spot >= len(self.spots) or not np.isfinite(self.spots[self.spot]).all():
            return
        centre = QPointF(*self.spots[self.spot].tolist())
        mark = self._cell_at(self.spot) if self._cell_at else QRectF(centre - QPointF(7, 7), QSizeF(14, 14))
        if self._cell_at:
            outline(painter, mark, theme().text, 1.5)
        else:
            ring(painter, centre, theme().text, 6.5)
        if self.has_read_out and (lines := self._describe(self.spot)):
            paint_read_out(painter, lines, mark, QRectF(self._widget.rect()))

    def _point_at(self, spot: int | None) -> None:
        if spot != self.spot:
            self.spot = spot
            self._widget.setAccessibleDescription("" if spot is None else ". ".join(self._describe(spot)))
            self._widget.update()

    def _spot_at(self, point: QPointF) -> int | None:
        if not len(self.spots):
            return None
        squares = np.fmin((self.spots[:, 0] - point.x()) ** 2 + (self.spots[:, 1] - point.y()) ** 2, np.inf)
        spot = int(squares.argmin())
        is_near = self._cell_at(spot).contains(point) if self._cell_at else squares[spot] <= REACH**2
        return spot if is_near else None

    def _take_key(self, event: QKeyEvent) -> bool:
        is_plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        seen = np.flatnonzero(np.isfinite(self.spots).all(axis=1))
        if not (is_plain and len(seen) and (event.key() in ARROWS or event.key() in ENTER)):
            return False
        event.accept()
        if event.type() == QEvent.Type.ShortcutOverride:
            return True
        if self.spot is None or self.spot not in seen:
            self._point_at(int(seen[0]))
        elif event.key() in ENTER:
            self._pick(self.spot)
        else:
            offsets, way = self.spots[seen] - self.spots[self.spot], np.array(ARROWS[event.key()])
            ahead, aside = offsets @ way, np.abs(offsets @ way[::-1])
            if (ahead > 0.01).any():
                self._point_at(int(seen[np.where(ahead > 0.01, ahead + 3 * aside, np.inf).argmin()]))
        return True


def paint_read_out(painter: QPainter, lines: list[str], subject: QRectF, within: QRectF) -> None:
    """A bubble above its subject, or below it if there is no room."""
    metrics = painter.fontMetrics()
    width = min(within.width() - 2, max(metrics.horizontalAdvance(one_line(line)) for line in lines) + 16)
    height = len(lines) * metrics.height() + 8
    top = subject.top() - height - 5
    left = max(1, min(subject.center().x() - width / 2, within.right() - width - 1))
    box = QRectF(round(left) + 0.5, round(top if top > 26 else subject.bottom() + 5) + 0.5, width, height)
    painter.setPen(pen(theme().border))
    painter.setBrush(QColor(theme().card))
    painter.drawRoundedRect(box, 5, 5)
    for row, line in enumerate(lines):
        place = QRectF(box.left() + 7, box.top() + 4 + row * metrics.height(), width - 14, metrics.height())
        write(painter, place, line, theme().muted if row else theme().text, LEFT)
