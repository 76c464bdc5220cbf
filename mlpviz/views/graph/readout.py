"""The card that tells what is under the pointer. It is painted with the graph, so it keeps up with training."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from engine.explain.parts import Part, Weight
from engine.explain.reading import capital, unit_name, weight_name
from engine.explain.writing import format_number
from engine.insight.unit_pictures import unit_pictures
from mlpviz.theme import theme
from mlpviz.viewing import COLOURINGS, Choices
from mlpviz.views.graph.scene import Scene
from mlpviz.views.graph.units import picture
from mlpviz.widgets import one_line

PICTURE_SIDE, WIDEST = 150, 250


def describe(scene: Scene, part: Part, choices: Choices) -> list[str]:
    data, last, write = scene.snapshot.data, len(scene.values), scene.notation
    if scene.is_asking and part == scene.focus:
        return ["Your answer comes first, in the Calculation tab."]
    if isinstance(part, Weight):
        value = format_number(float(scene.values[part.layer - 1][part.unit, part.source]), choices.digits)
        of = "" if choices.colouring == "weight" else f"{COLOURINGS[choices.colouring]} of "
        return [f"{of}{write.weight_text(part)} = {value}", one_line(capital(weight_name(data, last, part)))]
    lines = [one_line(capital(unit_name(data, last, part)))]
    a, delta = scene.activation(*part), scene.delta(*part)
    if a is not None and scene.step and part.layer:
        z = float(scene.step.record.z[part.layer][part.unit, scene.step.sample])
        lines.append(f"{write.net_letter} = {format_number(z, choices.digits)}")
    for letter, number in ((write.activation_letter(part.layer), a), ("δ", delta)):
        if number is not None:
            lines.append(f"{letter} = {format_number(number, choices.digits)}")
    return lines


def paint_readout(
    painter: QPainter, scene: Scene, part: Part, choices: Choices, pointer: QPointF, area: QRectF
) -> None:
    text, wraps = "\n".join(describe(scene, part, choices)), Qt.TextFlag.TextWordWrap
    words = painter.boundingRect(QRectF(0, 0, WIDEST, 200), wraps, text)
    pictures = None
    if not isinstance(part, Weight):
        pictures = unit_pictures(scene.snapshot.data, scene.snapshot.network, 64)[part.layer]
    side = 0 if pictures is None else PICTURE_SIDE
    card = QRectF(0, 0, max(words.width(), side) + 18, words.height() + (side and side + 6) + 14)
    card.moveTopLeft(pointer + QPointF(16, 16))
    if card.right() > area.right():
        card.moveRight(max(card.width(), pointer.x() - 16))
    if card.bottom() > area.bottom():
        card.moveBottom(area.bottom() - 1)
    painter.setPen(QColor(theme().muted))
    painter.setBrush(QColor(theme().card))
    painter.drawRoundedRect(card, 6, 6)
    painter.setPen(QColor(theme().text))
    painter.drawText(card.adjusted(9, 7, -7, 0), wraps, text)
    if pictures is not None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scene.snapshot.data.table.image is None)
        place = QRectF(card.center().x() - side / 2, card.bottom() - side - 8, side, side)
        painter.drawImage(place, picture(pictures[part.unit]))
