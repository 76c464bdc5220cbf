"""Where each unit stands, for a given size of view and zoom."""

from dataclasses import dataclass, field, replace
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.arrays import Floats
from engine.data.dataset import ImageShape
from engine.explain.parts import Unit

# In pixels at the usual size of text.
WIDEST_PITCH, NARROWEST_PITCH, ZOOMED_PITCH = 86, 10.5, 62
LARGEST_UNIT, BIAS_RADIUS, NARROWEST_GAP, STRIP_WIDTH = 52, 11, 78, 16
HEADER, BIAS_ROW = 28, 24


@dataclass(frozen=True)
class Camera:
    """Each layer scrolls by itself, so that any unit of a wide layer can be seen beside a narrow one."""

    zoom: float = 1.0
    # The share of the overflow that lies to the left, and above each layer.
    left: float = 0.0
    above: dict[int, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Column:
    """A layer: drawn unit by unit, or where they would not fit, as a strip or (pixels) a picture."""

    x: float
    xs: Floats
    ys: Floats
    pitch: float
    size: float
    box: QRectF
    visible: range
    is_units: bool
    image: ImageShape | None

    def centre(self, unit: int) -> QPointF:
        return QPointF(self.xs[unit], self.ys[unit])

    def rect(self, unit: int) -> QRectF:
        width = self.size if self.is_units or self.image else self.box.width()
        height = max(self.size, 3)
        return QRectF(self.xs[unit] - width / 2, self.ys[unit] - height / 2, width, height)

    @property
    def reach(self) -> float:
        """How far from a unit's centre its edges end."""
        return 0 if self.image else self.box.width() / 2


class Layout:
    def __init__(
        self,
        sizes: tuple[int, ...],
        area: QRectF,
        margins: tuple[float, float],
        images: dict[int, ImageShape],
        camera: Camera,
        scale: float,
    ) -> None:
        """`margins` is the room for the names of inputs and outputs; `images` says which layers are pictures."""
        self.sizes, self.area, self.camera, self.scale = sizes, area, camera, scale
        self.body = area.adjusted(0, (HEADER + BIAS_ROW) * scale, 0, -6 * scale)
        self.body.setHeight(height := max(self.body.height(), 40))
        fitted = [min(WIDEST_PITCH * scale, height / count) for count in sizes]
        # A wide network is zoomed to reach its units; a small one is simply magnified.
        is_wide = min(fitted) < NARROWEST_PITCH * scale
        self.most_zoom = ZOOMED_PITCH * scale / min(fitted) if is_wide else max(3, ZOOMED_PITCH * scale / min(fitted))
        magnify = 1 if is_wide else min(camera.zoom, 3)
        pitches = [min(pitch * camera.zoom, max(pitch, ZOOMED_PITCH * scale) * magnify) for pitch in fitted]
        self._side = side = min(96 * scale, height)
        is_picture = [layer in images and pitch < NARROWEST_PITCH * scale for layer, pitch in enumerate(pitches)]
        largest = LARGEST_UNIT * scale * magnify
        ends = [side / 2 + 8 if is_picture[i] else margins[i] + min(largest, pitches[i] * 0.7) / 2 for i in (0, -1)]
        room = area.width() - sum(ends)
        self.gap = max(NARROWEST_GAP * scale, min(330 * scale, room / (len(sizes) - 1))) * magnify
        self.overflow = self.gap * (len(sizes) - 1) - room
        first = area.left() + ends[0] - self.overflow * (camera.left if self.overflow > 0 else 0.5)
        self.columns = [
            self._picture(first + layer * self.gap, images[layer])
            if is_picture[layer]
            else self._stack(layer, first + layer * self.gap, pitch, min(largest, self.gap * 0.4))
            for layer, pitch in enumerate(pitches)
        ]

    def bias(self, layer: int) -> QPointF:
        """The bias that feeds `layer`."""
        x = self.columns[layer - 1].x + self.gap * 0.3
        highest = min(column.box.top() for column in self.columns)
        return QPointF(x, max(self.body.top(), highest) - BIAS_ROW * self.scale / 2)

    def unit_at(self, point: QPointF) -> Unit | None:
        for layer, column in enumerate(self.columns):
            if column.box.adjusted(-2, -2, 2, 2).contains(point) and point.y() >= self.body.top():
                unit = int(np.hypot(column.xs - point.x(), column.ys - point.y()).argmin())
                if not column.is_units or column.rect(unit).adjusted(-3, -3, 3, 3).contains(point):
                    return Unit(layer, unit)
        return None

    def panned(self, dx: float, dy: float) -> Camera:
        above = {i: self._share(self.body.top() - c.box.top() - dy, self._spare(i)) for i, c in enumerate(self.columns)}
        return replace(self.camera, left=self._share(self.camera.left * self.overflow - dx, self.overflow), above=above)

    def anchored(self, before: "Layout", point: QPointF) -> Camera:
        """The camera for this zoom that leaves under `point` what was under it before."""
        above = {}
        for layer, (old, new) in enumerate(zip(before.columns, self.columns, strict=True)):
            share = min(1, max(0, (point.y() - old.box.top()) / old.box.height()))
            hidden = share * new.pitch * self.sizes[layer] - (point.y() - self.body.top())
            above[layer] = self._share(hidden, self._spare(layer))
        across = (point.x() - before.columns[0].x) / before.gap * self.gap
        shift = self.columns[0].x + across - point.x()
        return replace(
            self.camera, left=self._share(self.camera.left * self.overflow + shift, self.overflow), above=above
        )

    def showing(self, part: Unit) -> Camera:
        """The camera that brings this unit into view, moving as little as it can."""
        column, camera = self.columns[part.layer], self.camera
        if not self.body.top() <= column.ys[part.unit] - column.pitch / 2 <= self.body.bottom() - column.pitch:
            hidden = (part.unit + 0.5) * column.pitch - self.body.height() / 2
            camera = replace(camera, above=camera.above | {part.layer: self._share(hidden, self._spare(part.layer))})
        if not self.area.left() + 30 <= column.x <= self.area.right() - 30:
            hidden = camera.left * self.overflow + column.x - self.area.center().x()
            camera = replace(camera, left=self._share(hidden, self.overflow))
        return camera

    def _spare(self, layer: int) -> float:
        return self.columns[layer].pitch * self.sizes[layer] - self.body.height()

    @staticmethod
    def _share(hidden: float, spare: float) -> float:
        return min(1, max(0, hidden / spare)) if spare > 1 else 0

    def _stack(self, layer: int, x: float, pitch: float, largest: float) -> Column:
        count, body = self.sizes[layer], self.body
        spare = pitch * count - body.height()
        top = body.top() - spare * (self.camera.above.get(layer, 0) if spare > 0 else 0.5)
        is_units = pitch >= NARROWEST_PITCH * self.scale
        size = min(largest, pitch * 0.7 if pitch > 40 else pitch * 0.8) if is_units else pitch
        width = size if is_units else STRIP_WIDTH * self.scale
        first, last = floor((body.top() - top) / pitch + 1e-6), ceil((body.bottom() - top) / pitch - 1e-6)
        ys = top + pitch * (np.arange(count) + 0.5)
        box = QRectF(x - width / 2, top, width, pitch * count)
        return Column(
            x, np.full(count, x), ys, pitch, size, box, range(max(0, first), min(count, last)), is_units, None
        )

    def _picture(self, x: float, image: ImageShape) -> Column:
        pixel, units = self._side / max(image.height, image.width), np.arange(image.height * image.width)
        rows, columns = np.unravel_index(units, (image.height, image.width), "F" if image.column_major else "C")
        box = QRectF(0, 0, image.width * pixel, image.height * pixel)
        box.moveCenter(QPointF(x, self.body.center().y()))
        xs, ys = box.left() + (columns + 0.5) * pixel, box.top() + (rows + 0.5) * pixel
        return Column(x, xs, ys, box.height() / len(units), pixel, box, range(len(units)), False, image)
