"""What is written over the curves: the best epoch, the stop, the user's changes, and where the run now stands."""

from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPolygonF

from engine.settings import SETTINGS
from engine.training.snapshot import Snapshot
from engine.training.timeline import Event
from mlpviz.theme import sized, theme

MOST_EVENTS = 40


def describe_event(event: Event) -> str:
    changes = [f"{SETTINGS[name].label} {SETTINGS[name].kind.text(value)}" for name, value in event.settings.items()]
    return ", ".join(changes) if len(changes) in (1, 2) else "Method changed" if changes else "Weight edited"


class Marks:
    def __init__(
        self, painter: QPainter, box: QRectF, place: Callable[[float, float], QPointF], font: QFont, scale: float
    ) -> None:
        """`place` turns an epoch and an error into a point of the picture."""
        self._painter, self._box, self._place, self._scale = painter, box, place, scale
        self._bold, self._plain = sized(font, 12 * scale, is_bold=True), sized(font, 11 * scale)
        self._taken: list[QRectF] = []
        self._lines: list[float] = []
        self._words: list[tuple[float, list[str], str, bool, bool]] = []

    def paint(self, snapshot: Snapshot, pointed_epoch: int | None) -> None:
        colours, stop, last = theme(), snapshot.stop, snapshot.errors.shape[1] - 1
        has_validation = snapshot.data.count("validation") > 0
        if stop:
            self._paint_stop(stop.epoch, has_gone_on=last > stop.epoch)
        if has_validation and last:
            best, error = snapshot.best_epoch, float(snapshot.errors[1, snapshot.best_epoch])
            # While the best is the newest epoch, a line there would only chase the end of the curve.
            if stop or best < last - 2 or not snapshot.playing:
                x = self._line(best, QPen(QColor(colours.validation), 1.4))
                self._write(x, [f"Best · epoch {best:,}", f"validation {error:.3g}"], colours.validation, left=True)
            self._dot(self._place(best, error), colours.validation, 4.5)
        for event in snapshot.events[-MOST_EVENTS:][::-1]:
            x = self._line(event.position / snapshot.rows, QPen(QColor(colours.muted), 1, Qt.PenStyle.DotLine))
            self._write(x, [describe_event(event)], colours.muted, left=False, from_top=False)
        if snapshot.position < snapshot.head:
            self._paint_now(snapshot.position / snapshot.rows, has_line=snapshot.epoch != snapshot.best_epoch)
        for words in self._words:
            self._place_words(*words)
        if pointed_epoch is not None and pointed_epoch <= last:
            self._line(pointed_epoch, QPen(QColor(colours.muted), 0))
            for row, colour in enumerate((colours.training, colours.validation)[: 1 + has_validation]):
                self._dot(self._place(pointed_epoch, float(snapshot.errors[row, pointed_epoch])), colour, 3.5)

    def _paint_stop(self, epoch: int, has_gone_on: bool) -> None:
        colour = QColor(theme().stop)
        x = self._line(epoch, QPen(colour, 1.2, Qt.PenStyle.DashLine))
        colour.setAlphaF(0.07)
        self._painter.fillRect(QRectF(QPointF(x, self._box.top()), self._box.bottomRight()), colour)
        self._write(
            x, [f"Stopped · epoch {epoch:,}", *["dashed: had it gone on"] * has_gone_on], theme().stop, left=False
        )

    def _paint_now(self, epoch: float, has_line: bool) -> None:
        x, bottom, size = self._place(epoch, 1).x(), self._box.bottom(), 5 * self._scale
        if has_line:
            self._line(epoch, QPen(QColor(theme().accent), 1.4))
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(QColor(theme().accent))
        corners = [QPointF(x, bottom - 1.6 * size), QPointF(x - size, bottom), QPointF(x + size, bottom)]
        self._painter.drawConvexPolygon(QPolygonF(corners))

    def _line(self, epoch: float, pen: QPen) -> float:
        x = self._place(epoch, 1).x()
        self._lines.append(x)
        self._painter.setPen(pen)
        self._painter.drawLine(QLineF(x, self._box.top(), x, self._box.bottom()))
        return x

    def _clear(self, room: QRectF) -> None:
        """Keep lines and curves from running through words."""
        veil = QColor(theme().card)
        veil.setAlphaF(0.75)
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(veil)
        self._painter.drawRoundedRect(room.adjusted(-2, 0, 1, 0), 3, 3)
        for x in self._lines:
            if room.left() - 2 < x < room.right() + 2:
                self._painter.fillRect(QRectF(x - 1.5, room.top(), 3, room.height()), QColor(theme().card))

    def _dot(self, point: QPointF, colour: str, radius: float) -> None:
        self._painter.setPen(QPen(QColor(theme().card), 1.5))
        self._painter.setBrush(QColor(colour))
        self._painter.drawEllipse(point, radius * self._scale, radius * self._scale)

    def _write(self, x: float, lines: list[str], colour: str, left: bool, from_top: bool = True) -> None:
        """Words go on last, over the lines."""
        self._words.append((x, lines, colour, left, from_top))

    def _place_words(self, x: float, lines: list[str], colour: str, left: bool, from_top: bool) -> None:
        """Beside a line, on the side asked for if there is room, and clear of what is already written."""
        painter, box, step = self._painter, self._box, 15 * self._scale
        fonts = [self._bold if from_top else self._plain, self._plain]
        widths = []
        for text, font in zip(lines, fonts, strict=False):
            painter.setFont(font)
            widths.append(painter.fontMetrics().horizontalAdvance(text))
        width, height = max(widths) + 2, step * len(lines)
        for row in range(4 if from_top else 2):
            top = box.top() + 2 + row * step if from_top else box.bottom() - height - 3 - row * step
            for is_left in (left, not left):
                room = QRectF(x - 5 - width if is_left else x + 5, top, width, height)
                if box.contains(room) and not any(room.intersects(other) for other in self._taken):
                    self._taken.append(room)
                    self._clear(room)
                    side = Qt.AlignmentFlag.AlignRight if is_left else Qt.AlignmentFlag.AlignLeft
                    for index, (text, font) in enumerate(zip(lines, fonts, strict=False)):
                        painter.setFont(font)
                        painter.setPen(QColor(theme().muted if index else colour))
                        painter.drawText(room.adjusted(0, index * step, 0, 0), side, text)
                    return
