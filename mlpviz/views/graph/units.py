"""Drawing the units, the biases, and the names and numbers around them."""

from collections.abc import Sequence
from math import isnan

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QImage, QPaintEngine, QPainter, QPen, QTransform

from engine.arrays import Floats
from engine.explain.parts import Part, Unit
from engine.training.steps import Stage
from mlpviz.theme import mix, signed_colour, signed_pixels, sized, theme
from mlpviz.views.graph.layout import BIAS_RADIUS, Column, Layout
from mlpviz.views.graph.scene import Scene
from mlpviz.widgets import one_line, typeset_number

ROUNDING = 0.16
CENTRED = Qt.AlignmentFlag.AlignCenter


def short(value: float, decimals: int = 2) -> str:
    """A number that fits on a unit."""
    size = abs(value)
    if isnan(value):
        return "?"
    if size >= 1e5 or (0 < size < 10**-decimals / 2 and decimals > 2):
        return typeset_number(f"{value:.0e}")
    return f"{value:z.{0 if size >= 100 else 1 if size >= 10 else decimals}f}".replace("-", "−")


def picture(values: Floats) -> QImage:
    pixels = np.ascontiguousarray(signed_pixels(np.nan_to_num(values)))
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32).copy()


def pill_box(painter: QPainter, centre: QPointF, text: str, has_border: bool) -> QRectF:
    metrics = painter.fontMetrics()
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + (12 if has_border else 6), metrics.height() + has_border * 2)
    box.moveCenter(centre)
    return box


def paint_pill(painter: QPainter, centre: QPointF, text: str, ink: str, border: str | None = None) -> QRectF:
    box = pill_box(painter, centre, text, bool(border))
    fill = QColor(theme().card)
    fill.setAlphaF(1 if border else 0.88)
    painter.setPen(QPen(QColor(border), 1) if border else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(fill)
    painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
    painter.setPen(QColor(ink))
    painter.drawText(box, CENTRED, text)
    return box


class UnitPainter:
    def __init__(self, painter: QPainter, layout: Layout, scene: Scene, font: QFont) -> None:
        self._painter, self._layout, self._scene, self._font = painter, layout, scene, font
        self._scale, self._colours = layout.scale, theme()
        # Where numbers have been written.
        self.taken: list[QRectF] = []

    def paint(self, pictures: Sequence[Floats | None], pointed: Part | None, troubled: Sequence[Unit]) -> None:
        for layer, column in enumerate(self._layout.columns):
            if not column.is_units:
                self._paint_block(layer, column)
                continue
            own = pictures[layer] if column.size >= 11 else None
            sheet = None if own is None else picture(np.concatenate(own[column.visible.start : column.visible.stop]))
            for place, unit in enumerate(column.visible):
                self._paint_unit(layer, unit, sheet, place, len(column.visible))
        self._paint_biases()
        self._paint_rings(pointed, troubled)
        for layer, column in enumerate(self._layout.columns if self._scene.step else ()):
            for unit in column.visible if column.is_units else ():
                self._paint_numbers(layer, unit)

    def _paint_rings(self, pointed: Part | None, troubled: Sequence[Unit]) -> None:
        step, colours = self._scene.step, self._colours
        if step:
            phase = colours.backward if self._scene.is_backward else colours.forward
            for layer in step.lit_layers() if step.stage < Stage.ACCUMULATE or step.size == "unit" else ():
                self._ring_all(layer, step.lit_units(layer), phase)
            if isinstance(self._scene.focus, Unit):
                self._ring(self._scene.focus, phase, 3)
        for part in troubled:
            self._ring(part, colours.stop, 2, Qt.PenStyle.DotLine)
        for chosen in (None if self._scene.selected == self._scene.focus else self._scene.selected, pointed):
            if isinstance(chosen, Unit):
                self._ring(chosen, colours.text, 2)

    def _paint_biases(self) -> None:
        painter, radius = self._painter, BIAS_RADIUS * self._scale
        painter.setFont(sized(self._font, 11 * self._scale))
        text = "+1" if self._scene.notation.bias_input > 0 else "−1"
        for layer in range(1, len(self._layout.columns)):
            centre = self._layout.bias(layer)
            painter.setPen(QColor(self._colours.muted))
            painter.setBrush(QColor(self._colours.card))
            painter.drawEllipse(centre, radius, radius)
            painter.drawText(QRectF(centre.x() - 20, centre.y() - 20, 40, 40), CENTRED, text)

    def paint_names(self, margins: tuple[float, float]) -> None:
        painter, encoder = self._painter, self._scene.snapshot.data.encoder
        painter.setPen(QColor(self._colours.text))
        for end, names in ((0, encoder.input_names), (-1, encoder.output_names)):
            column, room = self._layout.columns[end], margins[end] - 10
            if not column.is_units:
                continue
            font = sized(self._font, min(13 * self._scale, column.pitch * 0.85))
            painter.setFont(font)
            metrics, side = QFontMetricsF(font), Qt.AlignmentFlag.AlignLeft if end else Qt.AlignmentFlag.AlignRight
            left = column.box.right() + 8 if end else column.box.left() - 8 - room
            for unit in column.visible:
                text = metrics.elidedText(one_line(names[unit]), Qt.TextElideMode.ElideMiddle, room)
                painter.drawText(
                    QRectF(left, column.ys[unit] - 15, room, 30), side | Qt.AlignmentFlag.AlignVCenter, text
                )
        self._paint_targets()

    def _paint_targets(self) -> None:
        step, column = self._scene.step, self._layout.columns[-1]
        if step and step.record.y is not None and column.is_units and column.pitch >= 40 * self._scale:
            self._painter.setFont(sized(self._font, 11 * self._scale))
            self._painter.setPen(QColor(self._colours.muted))
            for unit in column.visible:
                target = short(float(step.record.y[unit, step.sample])).removesuffix(".00")
                place = QPointF(column.box.right() + 8, column.ys[unit] + 20 * self._scale)
                self._painter.drawText(place, f"target {target}")

    def _paint_unit(self, layer: int, unit: int, sheet: QImage | None, place: int, count: int) -> None:
        painter, rect = self._painter, self._layout.columns[layer].rect(unit)
        painter.setPen(QPen(mix(self._colours.muted, self._colours.card, 0.1 if sheet else 0.25), 1))
        if sheet and painter.paintEngine().type() == QPaintEngine.Type.SVG:
            # SVG has no brush that can be scaled.
            side = sheet.height() // count
            painter.drawImage(rect, sheet.copy(0, place * side, sheet.width(), side))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(rect)
            return
        if sheet:
            # The pictures of a layer are stacked in one image, and each unit's brush looks at its own part.
            brush = QBrush(sheet)
            shift = QTransform.fromTranslate(rect.left(), rect.top() - place * rect.height())
            brush.setTransform(shift.scale(rect.width() / sheet.width(), rect.height() * count / sheet.height()))
            painter.setBrush(brush)
        else:
            value = self._scene.activation(layer, unit)
            painter.setBrush(
                QColor(self._colours.zero) if value is None or isnan(value) else signed_colour(np.tanh(value) * 1.1)
            )
        painter.drawRoundedRect(rect, rect.width() * ROUNDING, rect.width() * ROUNDING)

    def _paint_block(self, layer: int, column: Column) -> None:
        """A strip or picture: the sample's activations while stepping, and otherwise each unit's strongest edge."""
        step, values = self._scene.step, self._scene.values
        shades: Floats
        if step:
            shades = np.tanh(step.record.a[layer][:, step.sample]) * 1.3
            shades[step.done(Stage.FORWARD, layer) if layer else len(shades) :] = 0
        elif column.image and layer == 0:
            shades = self._scene.snapshot.data.inputs[0].astype(float)
        else:
            edges = values[layer - 1][:, 1:] if layer else values[0][:, 1:].T
            edges = edges[:, :: max(1, edges.size // 30_000)]
            shades = np.take_along_axis(edges, np.abs(edges).argmax(axis=1, keepdims=True), 1)[:, 0]
            shades = shades / (np.abs(shades).max() or 1)
        shape = (column.image.height, column.image.width) if column.image else (len(shades), 1)
        painter = self._painter
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        is_column_major = column.image and column.image.column_major
        painter.drawImage(column.box, picture(shades.reshape(shape, order="F" if is_column_major else "C")))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, True)
        painter.setPen(QColor(self._colours.muted))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(column.box)

    def _paint_numbers(self, layer: int, unit: int) -> None:
        painter, column, scale = self._painter, self._layout.columns[layer], self._scale
        a, delta, rect = self._scene.activation(layer, unit), self._scene.delta(layer, unit), column.rect(unit)
        is_roomy = column.size >= 30 * scale
        painter.setFont(
            sized(self._font, min(12 * scale, column.size * 0.3 if is_roomy else column.pitch * 0.75), True)
        )
        # Where the numbers do not fit on the unit they stand beside it, clear of the names at either end.
        left, right, middle = rect.left() - 2, rect.right() + 2, rect.center().y()
        if a is not None:
            half = painter.fontMetrics().horizontalAdvance(text := short(a)) / 2 + 3
            x = rect.center().x() if is_roomy else left - half if layer else right + half
            self.taken.append(paint_pill(painter, QPointF(x, middle), text, self._colours.text))
            left = min(left, x - half)
        if delta is not None:
            is_below = is_roomy and column.pitch - column.size >= 13 * scale
            if is_below:
                painter.setFont(sized(self._font, 11 * scale, True))
            half = painter.fontMetrics().horizontalAdvance(text := f"δ {short(delta, 3)}") / 2 + 3
            beside = QPointF(left - half if layer == len(self._layout.columns) - 1 else right + half, middle)
            below = QPointF(rect.center().x(), rect.bottom() + 9 * scale)
            self.taken.append(paint_pill(painter, below if is_below else beside, text, self._colours.backward))

    def _ring_all(self, layer: int, units: range, colour: str) -> None:
        column = self._layout.columns[layer]
        if not column.is_units and len(units) > 1:
            self._painter.setPen(QPen(QColor(colour), 2))
            self._painter.setBrush(Qt.BrushStyle.NoBrush)
            self._painter.drawRect(column.box)
            return
        for unit in range(max(units.start, column.visible.start), min(units.stop, column.visible.stop)):
            self._ring(Unit(layer, unit), colour, 1.8)

    def _ring(self, part: Unit, colour: str, width: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> None:
        if part.exists_in(self._layout.sizes):
            column = self._layout.columns[part.layer]
            rect = column.rect(part.unit)
            width = min(width, max(1.5, column.size / 9)) * self._scale
            self._painter.setPen(QPen(QColor(colour), width, style))
            self._painter.setBrush(Qt.BrushStyle.NoBrush)
            radius = rect.width() * ROUNDING if column.is_units else 0
            self._painter.drawRoundedRect(rect.adjusted(-0.5, -0.5, 0.5, 0.5), radius, radius)
