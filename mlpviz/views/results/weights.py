"""Each layer's weights as a matrix, or the gradient and change of the last update."""

from math import ceil

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.explain.notation import NOTATIONS
from engine.insight.spans import Span, steady_limit
from engine.insight.weight_names import layer_name, short_unit_name, weight_name
from engine.training.snapshot import Snapshot
from mlpviz.theme import signed_pixels, theme
from mlpviz.views.results.canvas import Canvas
from mlpviz.views.results.controls import offer, offer_layers
from mlpviz.views.results.legend import SCALE, Entry
from mlpviz.views.results.matrix import Matrix
from mlpviz.views.results.paints import LEFT, RIGHT, number, write
from mlpviz.views.results.plot import scale_entry

QUANTITIES = ("Weights", "Gradient", "Change")
# Past these, a matrix shows every second or third row and column, and its cells have no read-out.
MOST_SIDE, MOST_SPOTS = 800, 120_000
MOST_NUMBERS, MOST_ON_ONE_SCALE, LARGEST_CELL = 160, 500, (64, 36)


class WeightsView(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.quantity = self.controls.chooser("Quantity", "The weights, or the gradient or change of the last update.")
        self.layer = self.controls.chooser("Layer", "One layer alone has more room.")
        offer(self.quantity, QUANTITIES)

    def arrange(self, snapshot: Snapshot) -> None:
        self.layers = offer_layers(self.layer, snapshot.network.sizes)
        self.title = ("Weights", "Last gradient", "Last change")[self.quantity.currentIndex()]
        self.limits = [0.0] * len(self.layers)
        self._write = NOTATIONS[self.notation](len(snapshot.network.weights))

    def refresh(self, snapshot: Snapshot) -> None:
        flat = (snapshot.network.flat, snapshot.gradient, snapshot.change)[self.quantity.currentIndex()]
        if self.quantity.currentIndex() and not snapshot.position:
            self.empty = "Play or step through one update to fill this."
        layers = snapshot.network.by_layer(flat)
        shown = [self._write.shown(layers[layer]) for layer in self.layers]
        self.values = [matrix.T for matrix in shown] if self._write.is_from_first else shown
        self._thinned = [m[:: ceil(m.shape[0] / MOST_SIDE), :: ceil(m.shape[1] / MOST_SIDE)] for m in self.values]
        largest = [_typical_largest(matrix) for matrix in self._thinned]
        # A wide layer has small weights, and would look blank on the scale of a narrow one.
        self._is_shared = len(self.layers) == 1 or sum(values.size for values in self.values) <= MOST_ON_ONE_SCALE
        largest = [max(largest)] * len(largest) if self._is_shared else largest
        self.limits = [steady_limit(old, size) for old, size in zip(self.limits, largest, strict=True)]
        self.still_key, shared = self.limits, Span(-self.limits[0], self.limits[0])
        self.legend = [scale_entry(shared) if self._is_shared else Entry("+  each on its own scale", SCALE, low="−")]

    def lay_out(self, area: QRectF) -> None:
        line = self.metrics.height()
        across = ceil(len(self.layers) / max(1, area.height() // (4 * line)))
        down, width = ceil(len(self.layers) / across), area.width() / across
        # In one column, a layer of many units gets more of the height.
        needs = np.array([min(len(m), 12) + 0.5 for m in self.values] if across == 1 else [1.0] * down)
        self._head = line * (2 if across == 1 else 1) + 2
        heights = needs / needs.sum() * (area.height() - down * (self._head + 4))
        tops = area.top() + np.cumsum([0, *(heights + self._head + 4)]) + self._head
        names = [
            self._name(layer, row, is_row=True)
            for layer, matrix in zip(self.layers, self.values, strict=True)
            for row in range(min(40, len(matrix)))
        ]
        self._margin = min(0.24 * width, 6 + max(map(self.metrics.horizontalAdvance, names))) if across == 1 else 0
        self._room = width - 6 * (across > 1)
        self.matrices = []
        for place, (rows, columns) in enumerate(matrix.shape for matrix in self.values):
            column, row = divmod(place, down)
            size = min(self._room - self._margin, columns * LARGEST_CELL[0]), min(heights[row], rows * LARGEST_CELL[1])
            box = QRectF(column * width + self._margin, tops[row], size[0], max(2, size[1]))
            self.matrices.append(Matrix(box, rows, columns))
        if sum(matrix.size for matrix in self.values) <= MOST_SPOTS:
            centres = [matrix.centres() for matrix in self.matrices]
            self.pointer.set_spots(np.vstack(centres), cell_at=self._cell_of)

    def paint_below(self, painter: QPainter) -> None:
        is_numbered = sum(values.size for values in self.values) <= MOST_NUMBERS
        for matrix, values, limit in zip(self.matrices, self._thinned, self.limits, strict=True):
            shades = np.nan_to_num(values / limit)
            matrix.paint(painter, signed_pixels(shades))
            if is_numbered and matrix.has_room_for(painter, _cell_text(-0.888 * limit, limit)):
                for (row, column), value in np.ndenumerate(values):
                    matrix.write(painter, row, column, _cell_text(float(value), limit), float(shades[row, column]))

    def paint_still(self, painter: QPainter) -> None:
        sizes, line = self.shown.network.sizes, self.metrics.height()
        for layer, matrix, limit in zip(self.layers, self.matrices, self.limits, strict=True):
            box, first = matrix.box, matrix.cell(0, 0)
            matrix.paint_grid(painter)
            caption = f"{layer_name(sizes, layer)} → {layer_name(sizes, layer + 1).lower()}"
            caption = (
                f"{caption}, {matrix.rows:,} × {matrix.columns:,}" if self._margin else layer_name(sizes, layer + 1)
            )
            above = QRectF(box.left() - self._margin, box.top() - self._head, self._room, line)
            write(painter, above, caption if self._is_shared else f"{caption}, ±{number(limit)}", theme().text, LEFT)
            if not self._margin:
                continue
            for row in range(0, matrix.rows, ceil(0.85 * line / first.height())):
                beside = QRectF(0, matrix.cell(row, 0).top(), self._margin - 5, first.height())
                write(painter, beside, self._name(layer, row, is_row=True), theme().muted, RIGHT)
            heads = QRectF(box.left(), box.top() - line, box.width(), line)
            if first.width() < 26:
                across = "each unit fed" if self._write.is_from_first else "bias, then each unit before"
                write(painter, heads, across, theme().muted, LEFT)
                continue
            for column in range(matrix.columns):
                name = self._name(layer, column, is_row=False)
                head = QRectF(matrix.cell(0, column).left() + 1, heads.top(), first.width() - 2, line)
                write(painter, head, name, theme().muted)

    def describe(self, spot: int) -> list[str]:
        place, row, column = self._locate(spot)
        network, to_from = self.shown.network, (column, row) if self._write.is_from_first else (row, column)
        name = weight_name(self.shown.data.encoder, network.sizes, network.flat_index(self.layers[place], *to_from))
        return [name, number(self.values[place][row, column], 6)]

    def _name(self, layer: int, index: int, is_row: bool) -> str:
        encoder, sizes = self.shown.data.encoder, self.shown.network.sizes
        if is_row != self._write.is_from_first:
            return short_unit_name(encoder, sizes, layer + 1, index)
        return short_unit_name(encoder, sizes, layer, index - 1) if index else "bias"

    def _cell_of(self, spot: int) -> QRectF:
        place, row, column = self._locate(spot)
        return self.matrices[place].cell(row, column)

    def _locate(self, spot: int) -> tuple[int, int, int]:
        place = 0
        while spot >= self.values[place].size:
            place, spot = place + 1, spot - self.values[place].size
        row, column = divmod(spot, self.matrices[place].columns)
        return place, row, column


def _typical_largest(matrix: Floats) -> float:
    """Among thousands of weights, a few large ones would leave all the rest looking blank."""
    sizes = np.nan_to_num(np.abs(matrix.ravel()[:: 1 + 2 * (matrix.size // 8000)]), posinf=0)
    return float(sizes.max() if sizes.size < 500 else np.quantile(sizes, 0.98))


def _cell_text(value: float, limit: float) -> str:
    if not 0.01 <= limit <= 1000:
        return number(value, 2)
    return f"{value:z.{3 if limit < 0.2 else 2 if limit <= 10 else 1 if limit <= 100 else 0}f}".replace("-", "−")
