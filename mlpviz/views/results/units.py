"""Each first-layer unit's weights, folded into the picture that it looks for."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.insight.pixels import fold, image_shape, to_full_scale
from engine.insight.weight_names import unit_name
from engine.training.snapshot import Snapshot
from mlpviz.theme import signed_pixels
from mlpviz.views.results.gallery import Gallery
from mlpviz.views.results.legend import SCALE, Entry
from mlpviz.views.results.paints import draw_pixels, number


class UnitsView(Gallery):
    def __init__(self) -> None:
        super().__init__()
        self.add_pager()

    def arrange(self, snapshot: Snapshot) -> None:
        shape = image_shape(snapshot.data)
        assert shape
        self.shape, self.count = shape, snapshot.network.sizes[1]
        self.title = "Weights of the first-layer units"
        self.legend = [Entry("+  each on its own scale", SCALE, low="−")]

    def lay_out(self, area: QRectF) -> None:
        self.tile(area, self.shape.width / self.shape.height, 36)

    def paint_tile(self, painter: QPainter, item: int, box: QRectF) -> None:
        weights = to_full_scale(self.shown.network.weights[0][item : item + 1, 1:])
        draw_pixels(painter, box, signed_pixels(fold(weights, self.shape)[0]))

    def describe(self, spot: int) -> list[str]:
        unit, network = self.item_at(spot), self.shown.network
        bias, weights = network.weights[0][unit, 0], network.weights[0][unit, 1:]
        return [
            unit_name(self.shown.data.encoder, network.sizes, 1, unit),
            f"Weights from {number(weights.min(), 3)} to {number(weights.max(), 3)}",
            f"Bias {number(bias, 3)}",
        ]
