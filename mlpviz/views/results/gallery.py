"""A view made of tiles, a page at a time."""

from math import ceil

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Slot
from PySide6.QtGui import QColor, QPainter, QWheelEvent

from engine.arrays import Floats
from mlpviz.theme import theme
from mlpviz.views.results.canvas import Canvas
from mlpviz.views.results.paints import RIGHT, Pixels, tinted, write

GAP = 5
# More tiles than this would take too long to paint; a larger view has larger tiles instead.
MOST_TILES = 80


class Gallery(Canvas):
    """A subclass sets `count` as it refreshes, calls `tile` as it lays out, and paints each of `tiles`."""

    def __init__(self) -> None:
        super().__init__()
        self.count = self.page = 0
        # The box of each item on this page.
        self.tiles: dict[int, QRectF] = {}
        self._per_page = 1

    def add_pager(self) -> None:
        self.earlier = self.controls.button("‹", "The page before.", "Previous page")
        self.later = self.controls.button("›", "The next page.", "Next page")
        self.earlier.clicked.connect(self._turn_back)
        self.later.clicked.connect(self._turn_on)

    def paint_tile(self, painter: QPainter, item: int, box: QRectF) -> None:
        raise NotImplementedError

    def choices_changed(self) -> None:
        self.page = 0
        super().choices_changed()

    def item_at(self, spot: int) -> int:
        return self.page * self._per_page + spot

    def tile(self, area: QRectF, aspect: float, narrowest: float, caption: float = 0) -> None:
        """Fill the area with the largest tiles that show every item, or with pages of the narrowest that will do."""
        for columns in range(1, MOST_TILES):
            width = (area.width() + GAP) / columns - GAP
            rows = int((area.height() + GAP) / (width / aspect + caption + GAP))
            next_width = (area.width() + GAP) / (columns + 1) - GAP
            is_crowded = next_width < narrowest or (columns + 1) * (rows + 1) > MOST_TILES
            if rows and (rows * columns >= self.count or is_crowded):
                break
        self.place_tiles(area, QSizeF(width, width / aspect + caption), columns, max(1, rows))

    def place_tiles(self, area: QRectF, size: QSizeF, columns: int, rows: int) -> None:
        self._per_page = rows * columns
        pages = max(1, ceil(self.count / self._per_page))
        self.page = min(self.page, pages - 1)
        self.earlier.setEnabled(self.page > 0)
        self.later.setEnabled(self.page < pages - 1)
        self.tiles = {}
        for spot in range(min(self._per_page, self.count - self.item_at(0))):
            row, column = divmod(spot, columns)
            left, top = area.left() + column * (size.width() + GAP), area.top() + row * (size.height() + GAP)
            self.tiles[self.item_at(spot)] = QRectF(round(left), round(top), int(size.width()), int(size.height()))
        centres = np.array([(box.center().x(), box.center().y()) for box in self.tiles.values()])
        self.pointer.set_spots(centres.reshape(-1, 2), lambda spot: self.tiles[self.item_at(spot)])

    def paint_below(self, painter: QPainter) -> None:
        for item, box in self.tiles.items():
            self.paint_tile(painter, item, box)

    def paint_still(self, painter: QPainter) -> None:
        """Which page this is, at the end of the legend."""
        if len(self.tiles) < self.count:
            line = self.metrics.height() + 2
            text = f"{min(self.tiles) + 1:,}–{max(self.tiles) + 1:,} of {self.count:,}"
            write(painter, QRectF(0, self.height() - line, self.width(), line), text, theme().muted, RIGHT)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if abs(event.angleDelta().y()) >= 30:
            (self.later if event.angleDelta().y() < 0 else self.earlier).click()

    @Slot()
    def _turn_back(self) -> None:
        self.page = max(0, self.page - 1)
        self.redraw()

    @Slot()
    def _turn_on(self) -> None:
        self.page += 1
        self.redraw()


def ink(shares: Floats, colour: str = "") -> Pixels:
    """Values from 0 to 1, as ink on paper."""
    return tinted(theme().zero, [QColor(colour or theme().text).rgb()], 0, shares)
