"""An autoencoder's inputs beside what it rebuilds from its code."""

import numpy as np
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from engine.insight.pixels import fold, image_shape, ink_shares
from engine.insight.samples import sample_lines
from engine.training.snapshot import Snapshot
from mlpviz.theme import theme
from mlpviz.views.results.canvas import UNSEEN_TEST_ROWS, phase_colour, stepped_sample
from mlpviz.views.results.controls import chosen_split, offer_splits
from mlpviz.views.results.gallery import GAP, Gallery, ink
from mlpviz.views.results.legend import PATCH, Entry
from mlpviz.views.results.paints import draw_pixels, number, outline, write

HALVES = ("Input", "Rebuilt")


class RebuiltView(Gallery):
    def __init__(self) -> None:
        super().__init__()
        self.split = self.controls.chooser("Rows", "Which rows are shown. Click one to trace it.")
        self.add_pager()

    def arrange(self, snapshot: Snapshot) -> None:
        offer_splits(self.split, snapshot.data)
        split = chosen_split(self.split)
        self.shape = image_shape(snapshot.data)
        self._first, self.count = int(snapshot.data.parts[split].start), snapshot.data.count(split)
        self.title = f"{split.capitalize()} rows, rebuilt"
        self._inks = (theme().text, theme().positive)
        self.legend = [Entry(name, PATCH, QColor(c).rgb()) for name, c in zip(HALVES, self._inks, strict=True)]

    def refresh(self, snapshot: Snapshot) -> None:
        if chosen_split(self.split) not in snapshot.results.scores:
            self.empty = UNSEEN_TEST_ROWS

    def lay_out(self, area: QRectF) -> None:
        if self.shape:
            self.tile(area, 2 * self.shape.width / self.shape.height, 68)
            return
        self._heading = QRectF(area.topLeft(), QSizeF(area.width(), self.metrics.height() + 2))
        area = area.adjusted(0, self._heading.height(), 0, 0)
        rows = max(1, min(self.count, 24, int(area.height() / 20)))
        self.place_tiles(area, QSizeF(area.width(), min(48, (area.height() + GAP) / rows - GAP)), 1, rows)

    def paint_still(self, painter: QPainter) -> None:
        super().paint_still(painter)
        if not self.shape:
            for box, text in zip(self._halves(self._heading), HALVES, strict=True):
                write(painter, box, text, theme().muted)

    def paint_tile(self, painter: QPainter, item: int, box: QRectF) -> None:
        data, step, sample = self.shown.data, self.shown.step, self._first + item
        rows = (data.y[sample], self.shown.results.outputs[sample])
        for half, row, colour in zip(self._halves(box), rows, self._inks, strict=True):
            shares = ink_shares(data, row)
            draw_pixels(painter, half, ink(fold(shares, self.shape)[0] if self.shape else shares[None], colour))
        if step and stepped_sample(step) == sample:
            outline(painter, box.adjusted(1, 1, -1, -1), phase_colour(step), 2)

    def describe(self, spot: int) -> list[str]:
        data, outputs, sample = self.shown.data, self.shown.results.outputs, self._first + self.item_at(spot)
        misses = data.encoder.in_own_units(outputs[sample]) - data.encoder.in_own_units(data.y[sample])
        return [*sample_lines(data, outputs, sample), f"RMSE {number(np.sqrt(np.mean(misses**2)), 3)}"]

    def pick(self, spot: int) -> None:
        self.sample_picked.emit(self._first + self.item_at(spot))

    def _halves(self, box: QRectF) -> tuple[QRectF, QRectF]:
        if self.shape:
            box = box.adjusted(2, 1, -3, -3)
        half = box.width() / 2 + (0 if self.shape else 6)
        return box.adjusted(0, 0, -half, 0), box.adjusted(half, 0, 0, 0)
