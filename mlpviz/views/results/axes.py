"""A pair of labelled axes, and the way between values and pixels."""

from datetime import timedelta
from math import ceil, floor, log10
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetrics, QPainter

from engine.arrays import Floats
from engine.data.dataset import DAY_ZERO, Dataset
from engine.insight.spans import Span, round_up
from mlpviz.theme import mix, theme
from mlpviz.views.results.paints import RIGHT, number, outline, pen, write, write_upwards

# On a "log" axis the values are already logarithms to base 10.
Kind = Literal["number", "whole", "date", "log"]


class Axis(NamedTuple):
    name: str
    span: Span
    kind: Kind = "number"

    def ticks(self, most: float) -> list[tuple[float, str]]:
        low, high = self.span
        step = round_up(self.span.size / max(2, most))
        step = max(1, step) if self.kind in ("whole", "log") else step
        if not self.span.size / step < 100:
            return []
        values = [index * step for index in range(ceil(low / step), floor(high / step) + 1)]
        digits = floor(log10(max(abs(low), abs(high), step))) - floor(log10(step)) + 1
        return [(value, self._text(value, step, max(4, digits))) for value in values]

    def _text(self, value: float, step: float, digits: int) -> str:
        if self.kind == "date" and -700_000 < value < 2_900_000:
            moment = DAY_ZERO + timedelta(seconds=round(value * 86_400))
            return moment.strftime("%Y-%m" if step > 62 else "%Y-%m-%d" if step >= 1 else "%d %b %H:%M")
        if self.kind == "log":
            return number(10.0 ** min(value, 300))
        return f"{value:,.0f}" if self.kind == "whole" else number(value, digits)


def column_axis(table: Dataset, name: str, span: Span) -> Axis:
    is_date = any(column.name == name and column.kind == "date" for column in table.columns)
    return Axis(name, span, "date" if is_date else "number")


class Frame:
    """The axes laid out in an area. `box` is what they leave for the plot itself."""

    def __init__(self, area: QRectF, across: Axis, up: Axis, metrics: QFontMetrics) -> None:
        self.across, self.up, self._area = across, up, area
        self._line = line = metrics.height()
        self._up_ticks = up.ticks((area.height() - 2 * line) / (2.4 * line))
        widest = max((metrics.horizontalAdvance(text) for _, text in self._up_ticks), default=0)
        self.box = box = area.adjusted(line + widest + 7, 3, -2, -2 * line - 3)
        box.setSize(box.size().expandedTo(QRectF(0, 0, 10, 10).size()))
        widest = max((metrics.horizontalAdvance(text) for _, text in across.ticks(6)), default=0)
        self._across_ticks = across.ticks(box.width() / (widest + 1.5 * line))
        self._scale = np.array([box.width() / across.span.size, -box.height() / up.span.size])
        self._corner, self._lows = np.array([box.left(), box.bottom()]), np.array([across.span.low, up.span.low])

    def pixels(self, values: Floats) -> Floats:
        """For pairs of values along the last dimension."""
        return np.asarray((values - self._lows) * self._scale + self._corner)

    def point(self, across: float, up: float) -> QPointF:
        return QPointF(*self.pixels(np.array([across, up])).tolist())

    def values(self, point: QPointF) -> tuple[float, float]:
        across, up = ((np.array([point.x(), point.y()]) - self._corner) / self._scale + self._lows).tolist()
        return across, up

    def paint(self, painter: QPainter, has_grid: bool) -> None:
        box, line, area, colours = self.box, self._line, self._area, theme()
        grid = pen(mix(colours.card, colours.border, 0.55))
        for value, text in self._across_ticks:
            x = round(self.point(value, 0).x()) + 0.5
            painter.setPen(grid if has_grid else pen(colours.border))
            painter.drawLine(QPointF(x, box.top() if has_grid else box.bottom()), QPointF(x, box.bottom() + 3))
            width = painter.fontMetrics().horizontalAdvance(text) + 2
            left = min(x - width / 2, area.right() - width)
            write(painter, QRectF(left, box.bottom() + 3, width, line), text, colours.muted)
        for value, text in self._up_ticks:
            y = round(self.point(0, value).y()) + 0.5
            painter.setPen(grid if has_grid else pen(colours.border))
            painter.drawLine(QPointF(box.left() - 3, y), QPointF(box.right() if has_grid else box.left(), y))
            write(painter, QRectF(0, y - line / 2, box.left() - 5, line), text, colours.muted, RIGHT)
        outline(painter, box, colours.border)
        write(painter, QRectF(box.left(), area.bottom() - line, box.width(), line), self.across.name, colours.text)
        write_upwards(painter, QRectF(area.left(), box.top(), line, box.height()), self.up.name, colours.text)
