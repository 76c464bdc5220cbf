"""The colours of the window, light and dark, and the one scale that shows sign and size."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from engine.arrays import Floats
from engine.assets import asset

TEXT_PIXELS = 13


@dataclass(frozen=True)
class Theme:
    name: str
    window: str
    card: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    soft: str
    negative: str
    zero: str
    positive: str
    forward: str
    backward: str
    training: str
    validation: str
    stop: str
    # The first two are the ends of the signed scale, so that two classes and one output unit agree.
    classes: tuple[str, ...]


LIGHT = Theme(
    name="light",
    window="#f3f4f6",
    card="#ffffff",
    border="#dfe2e7",
    text="#1f2733",
    muted="#626d7d",
    accent="#17505e",
    on_accent="#ffffff",
    soft="#e5edef",
    negative="#e3780e",
    zero="#edeef0",
    positive="#0f6cbd",
    forward="#0b8480",
    backward="#a03ab4",
    training="#3d4859",
    validation="#12895f",
    stop="#b5452f",
    classes=(
        *("#e3780e", "#0f6cbd", "#179a6b", "#c2559c", "#b39b00"),
        *("#56b4e9", "#7a52c7", "#8c5a3c", "#d1383d", "#66707d"),
    ),
)
DARK = Theme(
    name="dark",
    window="#15181d",
    card="#1f242b",
    border="#363d48",
    text="#e6e9ee",
    muted="#9aa5b4",
    accent="#6cc3d5",
    on_accent="#10222a",
    soft="#2a3940",
    negative="#f5952f",
    zero="#2d333c",
    positive="#4aa3f0",
    forward="#3ccbc4",
    backward="#d584e6",
    training="#c3cbd8",
    validation="#3ccb95",
    stop="#f0836c",
    classes=(
        *("#f5952f", "#4aa3f0", "#3cc48f", "#e07cbb", "#d9c33a"),
        *("#9adcf5", "#a384ec", "#bb8a68", "#f0676b", "#9aa5b4"),
    ),
)


class _Current(QObject):
    changed = Signal()
    theme = LIGHT


current = _Current()


def theme() -> Theme:
    """The theme in force. Widgets read it as they paint; those that keep pens follow `current.changed`."""
    return current.theme


def apply_theme(chosen: Theme) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    current.theme = chosen
    application.setPalette(_palette(chosen))
    sheet = asset("style.qss").read_text("utf-8").replace("@icons", asset("icons").as_posix())
    for name in sorted(vars(chosen), key=len, reverse=True):
        sheet = sheet.replace(f"@{name}", str(getattr(chosen, name)))
    # Qt goes from no sheet to a sheet twice as fast as from one sheet to another.
    application.setStyleSheet("")
    application.setStyleSheet(sheet)
    current.changed.emit()


def _palette(chosen: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.card), QColor(chosen.window))
    for colour, roles in (
        (chosen.card, (role.Base, role.Button, role.ToolTipBase)),
        (chosen.window, (role.Window, role.AlternateBase)),
        (chosen.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (chosen.accent, (role.Highlight, role.Link, role.Accent)),
        (chosen.on_accent, (role.HighlightedText,)),
        (chosen.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, mix(chosen.card, chosen.muted, 0.6))
    return palette


def use_fonts(pixels: int = TEXT_PIXELS) -> None:
    """The same typeface on every system, so that what fits on one fits on all. Other scripts fall back to its own."""
    if not QFontDatabase.hasFamily("Inter"):
        for file in asset("fonts").glob("*.otf"):
            QFontDatabase.addApplicationFont(str(file))
    font = QFont("Inter")
    font.setPixelSize(pixels)
    QApplication.setFont(font)


def text_scale(widget: QWidget) -> float:
    """How much larger than usual the text is, for drawings that grow with it."""
    return widget.fontInfo().pixelSize() / TEXT_PIXELS


def sized(font: QFont, pixels: float, is_bold: bool = False) -> QFont:
    made = QFont(font)
    made.setPixelSize(max(1, round(pixels)))
    made.setWeight(QFont.Weight.DemiBold if is_bold else QFont.Weight.Normal)
    return made


def mix(start: str | QColor, end: str | QColor, share: float) -> QColor:
    """The colour `share` of the way from `start` to `end`."""
    a, b = QColor(start), QColor(end)
    return QColor(
        round(a.red() + (b.red() - a.red()) * share),
        round(a.green() + (b.green() - a.green()) * share),
        round(a.blue() + (b.blue() - a.blue()) * share),
    )


@cache
def _signed_table(chosen: Theme) -> NDArray[np.uint32]:
    shares = np.linspace(-1, 1, 255)
    ends = [chosen.negative if share < 0 else chosen.positive for share in shares]
    return np.array([mix(chosen.zero, end, abs(s)).rgb() for end, s in zip(ends, shares, strict=True)], np.uint32)


def signed_pixels(values: Floats) -> NDArray[np.uint32]:
    """Values from −1 to 1 on the signed scale, as pixels for a QImage of Format_RGB32."""
    return _signed_table(theme()).take((values * 127 + 127.5).clip(0, 254).astype(np.intp), mode="clip")


def signed_colour(value: float) -> QColor:
    return QColor(int(signed_pixels(np.array([value]))[0]))


def class_colour(index: int) -> QColor:
    classes = theme().classes
    return QColor(classes[index % len(classes)])
