"""The samples as pictures, each with the network's answer."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from engine.arrays import Floats
from engine.insight.pixels import fold, image_shape, ink_shares
from engine.insight.samples import actual_classes, mistaken, mixed, sample_lines
from engine.training.snapshot import Snapshot
from mlpviz.theme import theme
from mlpviz.views.results.canvas import UNSEEN_TEST_ROWS, phase_colour, stepped_sample
from mlpviz.views.results.controls import chosen_split, offer_splits
from mlpviz.views.results.gallery import Gallery, ink
from mlpviz.views.results.legend import PATCH, Entry
from mlpviz.views.results.paints import LEFT, draw_pixels, number, outline, write


class PicturesView(Gallery):
    seconds_between_draws = 0.15

    def __init__(self) -> None:
        super().__init__()
        self.split = self.controls.chooser("Rows", "Which rows are shown. Click a picture to trace it.")
        self.mistakes = self.controls.switch("Wrong", "Show only the samples that the network gets wrong.")
        self.add_pager()
        self.pointer.has_read_out = False

    def arrange(self, snapshot: Snapshot) -> None:
        shape, classes = image_shape(snapshot.data), snapshot.data.encoder.classes
        assert shape
        self.shape = shape
        offer_splits(self.split, snapshot.data)
        part = snapshot.data.parts[chosen_split(self.split)]
        self._all = mixed(np.arange(part.start, part.stop))
        self.mistakes.setVisible(bool(classes))
        self.mistakes.setChecked(self.mistakes.isChecked() and bool(classes))
        self.title = f"{chosen_split(self.split).capitalize()} {'errors' if self.mistakes.isChecked() else 'rows'}"
        self.legend = [Entry("Predictions")] + [Entry("Wrong", PATCH, QColor(theme().stop).rgb())] * bool(classes)

    def refresh(self, snapshot: Snapshot) -> None:
        data, split = snapshot.data, chosen_split(self.split)
        if split not in snapshot.results.scores:
            self.empty = UNSEEN_TEST_ROWS
            return
        is_filtered = self.mistakes.isChecked()
        self.samples = mixed(mistaken(data, snapshot.results.outputs, split)) if is_filtered else self._all
        self.count = len(self.samples)
        self.still_key = self.count
        if not self.count:
            self.empty = f"The network gets every {split} row right. Any that it gets wrong will show here."

    def lay_out(self, area: QRectF) -> None:
        aspect, line = self.shape.width / self.shape.height, self.metrics.height()
        height = max(3 * line, 0.2 * area.height())
        self._large = QRectF(area.left() + 2, area.top() + 2, min(height * aspect, area.width() / 2), height)
        self.tile(area.adjusted(0, height + 12, 0, 0), aspect, 32, line)

    def paint_tile(self, painter: QPainter, item: int, box: QRectF) -> None:
        data, sample = self.shown.data, int(self.samples[item])
        encoder, answer = data.encoder, self.shown.results.outputs[sample : sample + 1]
        picture = box.adjusted(0, 0, 0, -painter.fontMetrics().height())
        self._paint_picture(painter, picture, data.inputs[sample])
        if encoder.classes:
            chosen = int(encoder.class_indices(answer)[0])
            text, is_wrong = encoder.classes[chosen], chosen != actual_classes(data)[sample]
        else:
            text, is_wrong = number(encoder.in_own_units(answer)[0, 0], 2), False
        if is_wrong:
            outline(painter, picture.adjusted(1, 1, -1, -1), theme().stop, 1.5)
        write(painter, box.adjusted(0, picture.height(), 0, 0), text, theme().stop if is_wrong else theme().text)

    def paint_above(self, painter: QPainter) -> None:
        """The sample being stepped, or else the one pointed at, enlarged."""
        data, step, line = self.shown.data, self.shown.step, self.metrics.height()
        spot = self.pointer.spot if self.pointer.spot in range(len(self.tiles)) else 0
        sample = stepped_sample(step) if step else int(self.samples[self.item_at(spot or 0)])
        if step:
            self._paint_picture(painter, self._large, step.record.a[0][:, step.sample])
            outline(painter, self._large, phase_colour(step), 2)
        else:
            self._paint_picture(painter, self._large, data.inputs[sample])
        lines = ["The typed row"] if sample is None else sample_lines(data, self.shown.results.outputs, sample)
        left, top = self._large.right() + 10, self._large.center().y() - len(lines) * line / 2
        for row, text in enumerate(lines):
            box = QRectF(left, top + row * line, self.width() - left, line)
            write(painter, box, text, theme().text if row else theme().muted, LEFT)

    def describe(self, spot: int) -> list[str]:
        return sample_lines(self.shown.data, self.shown.results.outputs, int(self.samples[self.item_at(spot)]))

    def pick(self, spot: int) -> None:
        self.sample_picked.emit(int(self.samples[self.item_at(spot)]))

    def _paint_picture(self, painter: QPainter, box: QRectF, inputs: Floats) -> None:
        draw_pixels(painter, box, ink(fold(ink_shares(self.shown.data, inputs), self.shape)[0]))
