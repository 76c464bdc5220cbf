"""Which classes the network takes for which."""

from math import ceil

import numpy as np
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from engine.insight.samples import confused
from engine.training.scores import ClassScores
from engine.training.snapshot import Snapshot
from mlpviz.theme import signed_pixels, sized, theme
from mlpviz.views.results.canvas import UNSEEN_TEST_ROWS, Canvas
from mlpviz.views.results.controls import chosen_split, offer_splits
from mlpviz.views.results.legend import PATCH, Entry
from mlpviz.views.results.matrix import Matrix
from mlpviz.views.results.paints import RIGHT, write, write_upwards


class ConfusionView(Canvas):
    seconds_between_draws = 0.08

    def __init__(self) -> None:
        super().__init__()
        self.split = self.controls.chooser("Rows", "Which rows are counted. Click a cell to see its rows.")

    def arrange(self, snapshot: Snapshot) -> None:
        offer_splits(self.split, snapshot.data)
        self.classes = snapshot.data.encoder.classes
        self.title = f"Confusion of the {chosen_split(self.split)} rows"
        right, wrong = (QColor(colour).rgb() for colour in (theme().positive, theme().negative))
        self.legend = [Entry("Right", PATCH, right), Entry("Wrong", PATCH, wrong), Entry("Shade: share of the class")]

    def refresh(self, snapshot: Snapshot) -> None:
        scores = snapshot.results.scores.get(chosen_split(self.split))
        if not isinstance(scores, ClassScores):
            self.empty = UNSEEN_TEST_ROWS
            return
        self.counts = scores.confusion
        # The root makes a few mistakes visible beside many right answers.
        shares = np.sqrt(self.counts / self.counts.sum(axis=1, keepdims=True).clip(1))
        self._shades = np.where(np.eye(len(shares), dtype=bool), shares, -shares)

    def lay_out(self, area: QRectF) -> None:
        count, line = len(self.classes), self.metrics.height()
        widest = max(self.metrics.horizontalAdvance(name) for name in self.classes) + 6
        self._left = min(widest, 0.26 * area.width())
        width = area.width() - line - self._left - 4
        self._is_turned = width / count < min(widest, 44)
        self._foot = min(widest, 0.22 * area.height()) if self._is_turned else line + 2
        height = area.height() - line - self._foot - 2
        cell = QSizeF(min(width, 1.5 * height) / count, min(height, width) / count)
        left = line + self._left + 2 + (width - count * cell.width()) / 2
        top = area.top() + (height - count * cell.height()) / 2
        self.matrix = Matrix(QRectF(left, top, count * cell.width(), count * cell.height()), count, count)
        self.pointer.set_spots(self.matrix.centres(), lambda spot: self.matrix.cell(*divmod(spot, count)))

    def paint_below(self, painter: QPainter) -> None:
        self.matrix.paint(painter, signed_pixels(self._shades))
        painter.save()
        if self.matrix.cell(0, 0).height() > 4 * self.metrics.height():
            painter.setFont(sized(self.font(), 1.3 * self.fontInfo().pixelSize(), is_bold=True))
        if self.matrix.has_room_for(painter, str(self.counts.max())):
            for row, column in np.argwhere(self.counts).tolist():
                self.matrix.write(painter, row, column, str(self.counts[row, column]), self._shades[row, column])
        painter.restore()

    def paint_still(self, painter: QPainter) -> None:
        box, line, colours = self.matrix.box, self.metrics.height(), theme()
        self.matrix.paint_grid(painter)
        for index in range(0, len(self.classes), ceil(0.8 * line / self.matrix.cell(0, 0).height())):
            cell, name = self.matrix.cell(index, index), self.classes[index]
            beside = QRectF(box.left() - self._left, cell.top(), self._left - 5, cell.height())
            write(painter, beside, name, colours.muted, RIGHT)
            if self._is_turned:
                under = QRectF(cell.left(), box.bottom() + 4, cell.width(), self._foot - 4)
                write_upwards(painter, under, name, colours.muted, RIGHT)
            else:
                write(painter, QRectF(cell.left() + 1, box.bottom() + 2, cell.width() - 2, line), name, colours.muted)
        target = self.shown.data.encoder.targets[0].column
        under = QRectF(box.left(), box.bottom() + self._foot, box.width(), line)
        write(painter, under, f"Predicted {target}", colours.text)
        beside = QRectF(box.left() - self._left - line - 2, box.top(), line, box.height())
        write_upwards(painter, beside, f"Actual {target}", colours.text)

    def describe(self, spot: int) -> list[str]:
        actual, predicted = divmod(spot, len(self.classes))
        return [
            f"{self.counts[actual, predicted]:,} of {self.counts[actual].sum():,} rows",
            f"Actual: {self.classes[actual]}",
            f"Predicted: {self.classes[predicted]}",
        ]

    def pick(self, spot: int) -> None:
        (actual, predicted), split = divmod(spot, len(self.classes)), chosen_split(self.split)
        samples = confused(self.shown.data, self.shown.results.outputs, split, actual, predicted)
        verdict = "predicted rightly" if actual == predicted else f"predicted as “{self.classes[predicted]}”"
        if len(samples):
            self.samples_picked.emit(samples, f"{split} rows of “{self.classes[actual]}” {verdict}")
