"""A box cut into equal cells."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from engine.arrays import Floats
from mlpviz.theme import theme
from mlpviz.views.results.paints import CENTRE, Pixels, draw_pixels, pen


class Matrix(NamedTuple):
    box: QRectF
    rows: int
    columns: int

    def cell(self, row: int, column: int) -> QRectF:
        width, height = self.box.width() / self.columns, self.box.height() / self.rows
        return QRectF(self.box.left() + column * width, self.box.top() + row * height, width, height)

    def centres(self) -> Floats:
        """Of every cell, row by row."""
        first = self.cell(0, 0)
        rows, columns = np.divmod(np.arange(self.rows * self.columns), self.columns)
        return np.column_stack(
            [first.center().x() + columns * first.width(), first.center().y() + rows * first.height()]
        )

    def paint(self, painter: QPainter, pixels: Pixels) -> None:
        draw_pixels(painter, self.box, pixels)

    def paint_grid(self, painter: QPainter) -> None:
        box, first = self.box, self.cell(0, 0)
        if min(first.width(), first.height()) < 6:
            return
        painter.setPen(pen(theme().card, 2 if min(first.width(), first.height()) > 14 else 1))
        for row in range(1, self.rows):
            y = box.top() + row * first.height()
            painter.drawLine(QLineF(box.left(), y, box.right(), y))
        for column in range(1, self.columns):
            x = box.left() + column * first.width()
            painter.drawLine(QLineF(x, box.top(), x, box.bottom()))

    def has_room_for(self, painter: QPainter, text: str) -> bool:
        first, metrics = self.cell(0, 0), painter.fontMetrics()
        return metrics.horizontalAdvance(text) + 2 <= first.width() and metrics.ascent() + 1 <= first.height()

    def write(self, painter: QPainter, row: int, column: int, text: str, shade: float) -> None:
        """In a colour that can be read on `shade` of the signed scale."""
        is_deep = shade > 0.7 or (shade < -0.7 and theme().name == "dark")
        painter.setPen(QColor(theme().on_accent if is_deep else theme().text))
        painter.drawText(self.cell(row, column).adjusted(0, -4, 0, 4), CENTRE, text)
