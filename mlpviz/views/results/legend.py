"""The key under a view: what its dots, lines and colours mean."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from mlpviz.theme import signed_pixels, theme
from mlpviz.views.results.paints import LEFT, draw_dot, draw_pixels, pen, write
from mlpviz.widgets import one_line

# Marks other than the shapes of dots.
LINE, PATCH, SCALE, NOTE = range(10, 14)
GAP, SCALE_WIDTH, WIDEST_NAME = 11, 56, 110


class Entry(NamedTuple):
    text: str
    mark: int = NOTE
    # RGB; or, for a SCALE, nothing.
    colour: int = 0
    # What is written before a SCALE. `text` comes after it.
    low: str = ""


class Legend:
    """Entries flow through at most `rows` rows, and those left over are counted."""

    def __init__(self, entries: Sequence[Entry], metrics: QFontMetrics, width: float, rows: int) -> None:
        self._metrics, self._width = metrics, width
        self._line = metrics.height() + 2
        self._placed = self._flow(entries)
        kept = sum(row < rows for _, _, row in self._placed)
        while self._placed and self._placed[-1][2] >= rows and kept > 0:
            self._placed = self._flow([*entries[:kept], Entry(f"+{len(entries) - kept} more")])
            kept -= 1
        self.height = (self._placed[-1][2] + 1) * self._line + 2 if self._placed else 0

    def paint(self, painter: QPainter, top: float) -> None:
        for entry, left, row in self._placed:
            box = QRectF(left, top + 2 + row * self._line, self._size(entry), self._line)
            middle, colour = box.center().y(), QColor(entry.colour)
            if entry.mark == SCALE:
                write(painter, box, entry.low, theme().muted, LEFT)
                bar = QRectF(left + self._lead(entry) - SCALE_WIDTH - 4, middle - 4, SCALE_WIDTH, 8)
                draw_pixels(painter, bar, signed_pixels(np.linspace(-1, 1, SCALE_WIDTH)[None]))
            elif entry.mark == LINE:
                painter.setPen(pen(colour, 2))
                painter.drawLine(QPointF(left, middle), QPointF(left + 14, middle))
            elif entry.mark == PATCH:
                painter.fillRect(QRectF(left, middle - 4.5, 9, 9), colour)
            elif entry.mark != NOTE:
                draw_dot(painter, QPointF(left + 5, middle), colour, entry.mark, 4.2)
            write(painter, box.adjusted(self._lead(entry), 0, 0, 0), entry.text, theme().muted, LEFT)

    def _flow(self, entries: Sequence[Entry]) -> list[tuple[Entry, float, int]]:
        placed, left, row = [], 0.0, 0
        for entry in entries:
            if left and left + self._size(entry) > self._width:
                left, row = 0, row + 1
            placed.append((entry, left, row))
            left += self._size(entry) + GAP
        return placed

    def _lead(self, entry: Entry) -> int:
        if entry.mark == SCALE:
            return self._metrics.horizontalAdvance(entry.low) + SCALE_WIDTH + 8
        return {NOTE: 0, LINE: 18}.get(entry.mark, 13)

    def _size(self, entry: Entry) -> float:
        text = self._metrics.horizontalAdvance(one_line(entry.text)) + 1
        widest = self._width if entry.mark in (NOTE, SCALE, LINE) else max(WIDEST_NAME, self._width / 4)
        return min(self._width, self._lead(entry) + min(text, widest))
