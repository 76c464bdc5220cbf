"""The pieces that an explanation is made of. The window, the PDF and the Markdown all show these same pieces."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import floor, isfinite, log10
from typing import Literal

import numpy as np

from engine.arrays import Floats
from engine.explain.notation import NOTATIONS, Notation
from engine.explain.parts import Part
from engine.maths.network import Network

Tone = Literal["plain", "weight", "forward", "backward", "rest"]

TERMS_SHOWN = 6


@dataclass(frozen=True)
class Token:
    """A number or an operator as plain text, or a symbol as LaTeX."""

    text: str
    is_latex: bool = False
    tone: Tone = "plain"
    value: float | None = None
    # What lights up in the graph when this is pointed at.
    part: Part | None = None
    # For the rest of a folded sum: how many terms it stands for.
    folded: int = 0


Tokens = list[Token]


@dataclass(frozen=True)
class Equation:
    """symbol = formula = numbers = result. The two in the middle may be empty."""

    symbol: Token
    formula: Tokens
    numbers: Tokens
    result: Token
    # Plain text, which may hold the user's own words.
    note: str = ""
    # The symbol gets a new value, and on the right it means the old one.
    assigns: bool = False


@dataclass(frozen=True)
class Text:
    """Plain text, which may hold the user's own words."""

    text: str
    heading: Literal[0, 1, 2] = 0


Block = Equation | Text


@dataclass(frozen=True)
class Style:
    notation: str = "ng"
    digits: int = 4
    unfolded: bool = False

    def notation_for(self, network: Network) -> Notation:
        return NOTATIONS[self.notation](len(network.weights))


def format_number(value: float, digits: int) -> str:
    """`digits` decimals, and more for a small number, so that a product of what is shown still comes out right."""
    size = abs(value)
    if not isfinite(value):
        text = "undefined" if value != value else "∞" if value > 0 else "-∞"
    elif size and not 1e-5 <= size < 1e9:
        mantissa, exponent = f"{value:.{max(1, digits - 1)}e}".split("e")
        text = f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"
    else:
        text = f"{value + 0:.{digits + (max(0, -2 - floor(log10(size))) if size else 0)}f}"
        # Zeros at the end say that a number was rounded, so an exact one goes without.
        if abs(float(text) - value) <= 1e-14 * size and "." in text:
            text = text.rstrip("0").rstrip(".")
    return text.replace("-", "−") if value else "0"


def symbols(pattern: str) -> Tokens:
    """A formula, with a space between its pieces. A piece with a letter in it is LaTeX."""
    return [Token(piece, is_latex=any(character.isalpha() for character in piece)) for piece in pattern.split()]


def arithmetic(pattern: str, *operands: Token | Tokens) -> Tokens:
    """A sum to do on a calculator. Spaces part its pieces, and {0}, {1}… stand for the operands."""
    tokens: Tokens = []
    for piece in pattern.split():
        operand = operands[int(piece[1:-1])] if piece[0] == "{" else Token(piece)
        tokens += [operand] if isinstance(operand, Token) else operand
    return tokens


def bracket_negatives(tokens: Tokens) -> Tokens:
    """Write 2 · (−3) and (−3)², but leave −3 + 2 and exp(−3) bare."""
    texts = ["(", *(token.text for token in tokens), ""]
    return [
        replace(token, text=f"({token.text})")
        if token.value is not None and token.text[0] == "−" and (before[-1] not in "([," or after == "²")
        else token
        for before, token, after in zip(texts, tokens, texts[2:], strict=False)
    ]


def folded_sum(values: Floats, term: Callable[[int], Tokens], style: Style) -> Tokens:
    """The terms with + between them. A long sum keeps its largest terms, and gives the rest as one number."""
    shown: Iterable[int] = range(len(values))
    rest: Tokens = []
    if len(values) > TERMS_SHOWN + 1 and not style.unfolded:
        by_size = np.argsort(-np.abs(values), kind="stable")
        shown, others = sorted(by_size[: TERMS_SHOWN - 1].tolist()), by_size[TERMS_SHOWN - 1 :]
        total = float(values[others].sum())
        rest = [Token("+"), Token(format_number(total, style.digits), tone="rest", value=total, folded=len(others))]
    return [token for index in shown for token in (Token("+"), *term(index))][1:] + rest
