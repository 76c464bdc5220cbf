"""Symbols set by ziamath, and numbers in the same typeface.

A formula is set a symbol at a time. Symbols recur from step to step, so most come from the cache, and a line can wrap.
"""

import threading
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QByteArray, QPointF, QRectF
from PySide6.QtGui import QFont, QFontDatabase, QPainter
from PySide6.QtSvg import QSvgRenderer

from engine.explain.markdown import latex

SET_AT = 20


@dataclass(frozen=True)
class Symbol:
    picture: QSvgRenderer
    # Round the baseline's start, at a size of 1.
    box: QRectF

    def paint(self, painter: QPainter, baseline: QPointF, size: float) -> None:
        box = self.box
        self.picture.render(painter, QRectF(baseline + QPointF(0, box.top() * size), box.size() * size))


@lru_cache(maxsize=4096)
def svg_of(formula: str) -> str:
    from ziamath.config import config
    from ziamath.zmath import Latex

    # Qt does not read the <symbol> elements of SVG 2.
    config.svg2 = False
    return str(
        Latex(
            latex(formula).replace(r"\partial", r"\mathit{∂}"),
            size=SET_AT,
            inline="frac{1}{2}" in formula or formula.startswith(r"\sum"),
        ).svg()
    )


def warm_up() -> None:
    """Load ziamath and its font on a thread, so that the first step does not wait for them."""
    threading.Thread(target=svg_of, args=(r"\sum_j",), name="mlpviz-typeset", daemon=True).start()


def symbol(formula: str, colour: str) -> Symbol:
    # A renderer belongs to the thread that made it, and PDFs are written on another.
    is_gui = threading.current_thread() is threading.main_thread()
    return (_symbol if is_gui else _symbol.__wrapped__)(formula, colour)


@lru_cache(maxsize=1024)
def _symbol(formula: str, colour: str) -> Symbol:
    # Without a width of 0, Qt outlines each glyph in a PDF.
    drawing = svg_of(formula).replace('"black"', f'"{colour}"').replace("<path ", '<path stroke-width="0" ')
    picture = QSvgRenderer(QByteArray(drawing.encode()))
    box = picture.viewBoxF()
    return Symbol(picture, QRectF(box.topLeft() / SET_AT, box.size() / SET_AT))


@cache
def maths_font(pixels: int) -> QFont:
    font = QFont(_maths_family())
    font.setPixelSize(pixels)
    return font


@cache
def _maths_family() -> str:
    spec = find_spec("ziamath")
    assert spec
    file = Path(str(spec.origin)).parent / "fonts" / "STIXTwoMath-Regular.ttf"
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(file)))[0]
