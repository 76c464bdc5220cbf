"""Text, lines, dots and pictures, drawn the same way in every view."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPen, QPixmap, QPolygonF
from shiboken6 import VoidPtr

from engine.arrays import Floats
from mlpviz.theme import class_colour, mix, theme
from mlpviz.widgets import one_line, typeset_number

Pixels = NDArray[np.uint32]

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter

# The shapes of dots, in the order of the splits.
FILLED, HOLLOW, DIAMOND = range(3)
# Qt is slow to clip what lies very far outside a widget.
FARTHEST = 20_000


def number(value: float, digits: int = 4) -> str:
    text = f"{value:,.0f}" if 10**digits <= abs(value) < 1e7 else f"{value + 0.0:.{digits}g}"
    return typeset_number(text)


def write(painter: QPainter, box: QRectF, text: str, colour: str | QColor, align: Qt.AlignmentFlag = CENTRE) -> None:
    """One line, cut short with … if the box is too narrow."""
    painter.setPen(QColor(colour))
    fitted = painter.fontMetrics().elidedText(one_line(text), Qt.TextElideMode.ElideRight, int(box.width()) + 1)
    painter.drawText(box, align | Qt.TextFlag.TextDontClip, fitted)


def write_upwards(painter: QPainter, box: QRectF, text: str, colour: str, align: Qt.AlignmentFlag = CENTRE) -> None:
    painter.save()
    painter.translate(box.bottomLeft())
    painter.rotate(-90)
    write(painter, QRectF(0, 0, box.height(), box.width()), text, colour, align)
    painter.restore()


def pen(colour: str | QColor, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.BevelJoin)


def outline(painter: QPainter, box: QRectF, colour: str | QColor, width: float = 1) -> None:
    painter.setPen(pen(colour, width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box.adjusted(-width / 2, -width / 2, width / 2, width / 2))


def ring(painter: QPainter, centre: QPointF, colour: str, radius: float = 8) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for each, width in ((theme().card, 4.5), (colour, 2.5)):
        painter.setPen(pen(each, width))
        painter.drawEllipse(centre, radius, radius)


def draw_curve(painter: QPainter, points: Floats, stroke: QPen) -> None:
    """Join the points, leaving out those that are not finite."""
    points = points[np.isfinite(points).all(axis=1)].clip(-FARTHEST, FARTHEST)
    painter.setPen(stroke)
    # The time to stroke a wide line grows much faster than its length, so it goes in pieces that overlap.
    piece = 24 if stroke.widthF() * painter.deviceTransform().m11() > 1 else max(1, len(points))
    for start in range(0, len(points) - 1, piece):
        part = points[start : start + piece + 2]
        polygon = QPolygonF()
        polygon.resize(len(part))
        # Written straight into Qt's memory, by a call that PySide's type stubs leave out.
        memory: Any = VoidPtr(polygon.data(), 16 * len(part), True)  # type: ignore[call-arg, arg-type]
        np.frombuffer(memory, np.float64)[:] = part.ravel()
        painter.drawPolyline(polygon)


def draw_pixels(painter: QPainter, box: QRectF, pixels: Pixels, smooth: bool = False) -> None:
    if not (smooth or is_on_screen(painter)):
        # Programs that show an SVG blur its pictures as they enlarge them.
        down, across = (max(1, 256 // size) for size in pixels.shape)
        pixels = pixels.repeat(down, axis=0).repeat(across, axis=1)
    pixels = np.ascontiguousarray(pixels)
    height, width = pixels.shape
    is_shrunk = width > box.width() or height > box.height()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth or is_shrunk)
    painter.drawImage(box, QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGB32))


def is_on_screen(painter: QPainter) -> bool:
    """Whether ready-made pixmaps will do. An enlarged picture or an SVG is drawn afresh, and so stays sharp."""
    is_raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
    return is_raster and painter.deviceTransform().m11() == painter.device().devicePixelRatioF()


def draw_dots(painter: QPainter, points: Floats, colours: Sequence[int], shapes: Sequence[int], radius: float) -> None:
    """`colours` are RGB numbers. Points that are not finite are left out."""
    dots = zip(np.nan_to_num(points, nan=-99).clip(-99, FARTHEST).tolist(), colours, shapes, strict=True)
    if not is_on_screen(painter):
        for (x, y), colour, shape in dots:
            draw_dot(painter, QPointF(x, y), QColor(colour), shape, radius)
        return
    ratio, card, half = painter.device().devicePixelRatioF(), theme().card, int(radius) + 3
    for (x, y), colour, shape in dots:
        painter.drawPixmap(round(x) - half, round(y) - half, _stamp(colour, shape, radius, half, ratio, card))


def draw_dot(painter: QPainter, centre: QPointF, colour: QColor, shape: int, radius: float) -> None:
    card = QColor(theme().card)
    # A dot in the middle of the signed scale is nearly the colour of the card, and needs an edge to be seen.
    is_faint = abs(colour.lightness() - card.lightness()) < 45
    edge = mix(colour, theme().muted, 0.6) if is_faint else colour if shape == HOLLOW else card
    painter.setPen(pen(edge, 0.4 * radius if shape == HOLLOW else 0.25 * radius))
    painter.setBrush(card if shape == HOLLOW else colour)
    if shape == DIAMOND:
        corners = ((-1.3, 0), (0, -1.3), (1.3, 0), (0, 1.3))
        painter.drawPolygon([centre + QPointF(*corner) * radius for corner in corners])
    else:
        size = 0.85 * radius if shape == HOLLOW else radius
        painter.drawEllipse(centre, size, size)


@lru_cache(maxsize=2048)
def _stamp(colour: int, shape: int, radius: float, half: int, ratio: float, _card: str) -> QPixmap:
    stamp = blank_pixmap(2 * half, 2 * half, ratio)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_dot(painter, QPointF(half, half), QColor(colour), shape, radius)
    return stamp


def blank_pixmap(width: int, height: int, ratio: float) -> QPixmap:
    pixmap = QPixmap(round(width * ratio), round(height * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


def series_colour(index: int) -> QColor:
    """The colours of the classes; once those run out, stronger and then paler shades of them."""
    shade = index // len(theme().classes) % 3
    return mix(class_colour(index), (theme().text, theme().text, theme().card)[shade], 0.45 if shade else 0)


@lru_cache(maxsize=64)
def _ramps(start: str, ends: tuple[int, ...]) -> Pixels:
    first, last = np.array(QColor(start).rgb(), np.uint32), np.array(ends, np.uint32)[:, None]
    ramps = np.full((len(ends), 256), 0xFF000000, np.uint32)
    for shift in (0, 8, 16):
        low, high = (first >> shift & 255).astype(float), (last >> shift & 255).astype(float)
        ramps |= (low + (high - low) * np.linspace(0, 1, 256)).round().astype(np.uint32) << shift
    return ramps


def tinted(start: str, ends: Sequence[int], which: NDArray[np.intp] | int, shares: Floats) -> Pixels:
    """Pixels that lie `shares` of the way from `start` to the RGB colours `ends[which]`. NaN stays at `start`."""
    steps = (np.fmin(np.fmax(shares, 0), 1) * 255).astype(np.intp)
    return _ramps(start, tuple(ends)).take(which * 256 + steps)
