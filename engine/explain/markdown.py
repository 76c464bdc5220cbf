"""An explanation as Markdown with LaTeX."""

import re
from collections.abc import Iterable

from engine.explain.notation import SUBSCRIPTS
from engine.explain.writing import Block, Equation, Token, Tokens

_LATEX = {
    "·": r"\cdot ",
    "×": r"\times ",
    "∘": r"\circ ",
    "−": "-",
    "²": "^2",
    "√": r"\surd ",
    "∞": r"\infty ",
    "π": r"\pi ",
    "α": r"\alpha ",
    "μ": r"\mu ",
    "η": r"\eta ",
    "Σ": r"\textstyle\sum ",
}
_DIGITS = {subscript: digit for digit, subscript in SUBSCRIPTS.items()}


def markdown(blocks: Iterable[Block]) -> str:
    paragraphs = [
        _equation(block) if isinstance(block, Equation) else f"{'#' * block.heading} {escaped(block.text)}".strip()
        for block in blocks
    ]
    return "\n\n".join(paragraphs) + "\n"


def escaped(text: str) -> str:
    """Text that Markdown shows as written, whatever the user's names hold."""
    return re.sub(r"([\\`*_\[\]<>$|#&~])", r"\\\1", " ".join(text.splitlines()))


def latex(text: str) -> str:
    """Plain arithmetic, or LaTeX that has a few Greek letters in it, as pure LaTeX."""
    return "".join(_LATEX.get(character, character) for character in text)


def plain_as_latex(text: str) -> str:
    text = re.sub(r"(?<=\d)e([−+]?\d+)", lambda match: rf"{{\times}}10^{{{int(match[1].replace('−', '-'))}}}", text)
    text = re.sub(r"(?<![\\a-z])[a-z]{2,}", r"\\mathrm{\g<0>}", text)
    return latex(re.sub("[₀-₉]+", lambda match: f"_{{{match[0].translate(_DIGITS)}}}", text))


def _token(token: Token) -> str:
    text = latex(token.text) if token.is_latex else plain_as_latex(token.text)
    return rf"\underbrace{{{text}}}_{{\text{{the rest ({token.folded})}}}}" if token.folded else text


def _line(tokens: Tokens) -> str:
    return re.sub(r"\^ (\d+)", r"^{\1}", " ".join(map(_token, tokens)))


def _equation(equation: Equation) -> str:
    sides = [_line(tokens) for tokens in (equation.formula, equation.numbers, [equation.result]) if tokens]
    symbol, first = _token(equation.symbol), ":=" if equation.assigns else "="
    if sum(map(len, sides)) < 150 or len(sides) < 3:
        body = f"{symbol} {first} {' = '.join(sides)}"
    else:
        body = "\\begin{aligned}\n" + f"{symbol} &{first} " + " \\\\\n&= ".join(sides) + "\n\\end{aligned}"
    return f"$$\n{body}\n$$" + (f"\n\n({escaped(equation.note)})" if equation.note else "")
