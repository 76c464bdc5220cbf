"""Laying an explanation out in lines of a given width, and painting them: on the screen, or on the pages of a PDF."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from engine.explain.parts import Part
from engine.explain.writing import Block, Equation, Text, Token
from mlpviz.theme import Theme
from mlpviz.views.calculation.typeset import maths_font, symbol
from mlpviz.widgets import one_line

SPACED = {"=", ":=", "+", "−", "·", "/", ">", "×"}
ROOMY, SNUG, TIGHT = 1.5, 1.3, 1.12
WRAPS = Qt.TextFlag.TextWordWrap


@dataclass(frozen=True)
class Piece:
    token: Token
    x: float
    width: float
    ascent: float
    descent: float
    # Words, set small in the window's own typeface.
    is_aside: bool = False


@dataclass
class Row:
    """A line of an equation, or a paragraph."""

    pieces: list[Piece] = field(default_factory=list)
    paragraph: Text | None = None
    top: float = 0
    ascent: float = 0
    height: float = 0
    indent: float = 0

    def rect(self, piece: Piece) -> QRectF:
        return QRectF(piece.x, self.top + self.ascent - piece.ascent, piece.width, piece.ascent + piece.descent)


class Page:
    def __init__(self, blocks: Iterable[Block], width: float, font: QFont, colours: Theme, size: float = SNUG) -> None:
        """`size` is that of the symbols against the text. A roomy page puts the numbers under each formula."""
        is_roomy = size >= ROOMY
        self.width, self._font, self._colours = width, font, colours
        self._size = round(font.pixelSize() * size)
        self._is_roomy = is_roomy
        self._maths, self._words = QFontMetricsF(maths_font(self._size)), QFontMetricsF(font)
        self.rows: list[Row] = []
        self.height = 0.0
        for block in blocks:
            self.height += (
                self._size * (0.9 if isinstance(block, Text) and block.heading else size - 1.08) * bool(self.rows)
            )
            for row in self._equation(block) if isinstance(block, Equation) else [self._paragraph(block, 0)]:
                row.top = self.height
                self.height += row.height
                self.rows.append(row)

    def token_at(self, point: QPointF) -> Token | None:
        rows = (row for row in self.rows if row.top <= point.y() < row.top + row.height)
        return next((p.token for row in rows for p in row.pieces if p.x - 3 <= point.x() <= p.x + p.width + 3), None)

    def paint(self, painter: QPainter, rows: Iterable[Row], pointed: Part | None = None) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for row in rows:
            if text := row.paragraph:
                painter.setFont(self._font_for(text))
                painter.setPen(QColor(self._colours.text if text.heading else self._colours.muted))
                painter.drawText(
                    QRectF(row.indent, row.top, self.width - row.indent, row.height), WRAPS, one_line(text.text)
                )
            for piece in row.pieces:
                if pointed and piece.token.part == pointed:
                    painter.setPen(QColor(self._colours.accent))
                    painter.setBrush(QColor(self._colours.soft))
                    painter.drawRoundedRect(row.rect(piece).adjusted(-2, -1, 2, 1), 3, 3)
                self._paint_piece(painter, piece, QPointF(piece.x, row.top + row.ascent))

    def _paint_piece(self, painter: QPainter, piece: Piece, baseline: QPointF) -> None:
        token, colours = piece.token, self._colours
        if token.is_latex:
            symbol(token.text, colours.text).paint(painter, baseline, self._size)
            return
        sign = colours.negative if (token.value or 0) < 0 else colours.positive
        tones = {"weight": sign, "forward": colours.forward, "backward": colours.backward, "rest": colours.accent}
        painter.setPen(QColor(tones.get(token.tone, colours.muted if piece.is_aside else colours.text)))
        painter.setFont(self._font if piece.is_aside else maths_font(self._size))
        painter.drawText(baseline, token.text)

    def _font_for(self, text: Text) -> QFont:
        font = QFont(self._font)
        if text.heading:
            font.setPixelSize(round(font.pixelSize() * (1.5 if text.heading == 1 else 1.2)))
            font.setWeight(QFont.Weight.DemiBold)
        return font

    def _paragraph(self, text: Text, indent: float) -> Row:
        room = QRectF(0, 0, self.width - indent, 1e5)
        box = QFontMetricsF(self._font_for(text)).boundingRect(room, WRAPS, one_line(text.text))
        return Row(paragraph=text, height=box.height() + 3, indent=indent)

    def _equation(self, equation: Equation) -> Iterator[Row]:
        """Each side starts a new line under the first "=" if it does not fit, and a long sum breaks before a +."""
        sides = [side for side in (equation.formula, equation.numbers, [equation.result]) if side]
        line = self._run([equation.symbol])
        indent = min(line[0].width + self._size * 0.25, self.width / 4)
        for index, side in enumerate(sides):
            run = self._run([Token(":=" if equation.assigns and not index else "="), *side])
            is_under_formula = self._is_roomy and side is equation.numbers
            if index and (is_under_formula or _end(line) + _end(run) + 6 > self.width):
                yield self._row(line)
                line = []
            for term in _terms(run):
                start = _end(line) + self._size * 0.25 if line else indent
                if line and start + _end(term) - term[0].x > self.width:
                    yield self._row(line)
                    line, start = [], indent + self._size
                line += [replace(piece, x=piece.x - term[0].x + start) for piece in term]
        note = self._piece(Token(one_line(equation.note)), _end(line) + self._size, is_aside=True)
        fits = note.x + note.width <= self.width
        yield self._row([*line, note] if fits else line)
        if equation.note and not fits:
            yield self._paragraph(Text(equation.note), indent + self._size)

    def _run(self, tokens: list[Token]) -> list[Piece]:
        pieces: list[Piece] = []
        before = "("
        for token in tokens:
            if before == "^":
                pieces.pop()
                token = replace(token, text=token.text.translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")))
            follows_unary = before == "−" and (len(pieces) < 2 or pieces[-2].token.text[-1] in "([=")
            is_spaced = (token.text in SPACED and before[-1] not in "([") or (before in SPACED and not follows_unary)
            gap = 0.25 if is_spaced or before == "," else 0.1 if token.is_latex else 0
            pieces.append(self._piece(token, _end(pieces) + gap * self._size * bool(pieces)))
            if token.folded:
                aside = replace(token, text=f" (the rest: {token.folded:,} terms)")
                pieces.append(self._piece(aside, _end(pieces), is_aside=True))
            before = token.text
        return pieces

    def _piece(self, token: Token, x: float, is_aside: bool = False) -> Piece:
        if token.is_latex:
            box = symbol(token.text, self._colours.text).box
            return Piece(token, x, box.width() * self._size, -box.top() * self._size, box.bottom() * self._size)
        width = (self._words if is_aside else self._maths).horizontalAdvance(token.text)
        return Piece(token, x, width, self._size * 0.85, self._size * 0.28, is_aside)

    @staticmethod
    def _row(pieces: list[Piece]) -> Row:
        ascent = max(piece.ascent for piece in pieces) + 1
        return Row(pieces, ascent=ascent, height=ascent + max(piece.descent for piece in pieces) + 2)


def _end(pieces: list[Piece]) -> float:
    return pieces[-1].x + pieces[-1].width if pieces else 0


def _terms(run: list[Piece]) -> Iterator[list[Piece]]:
    """The stretches between the places where a line may break."""
    start = 0
    for index, piece in enumerate(run[1:], 1):
        if piece.token.text == "+" or (piece.token.text in "·/" and run[index - 1].token.text in "])"):
            yield run[start:index]
            start = index
    yield run[start:]
