"""A lesson's text: words, **bold** words, and slots for live numbers and symbols. Nothing else in it has a meaning."""

import difflib
import html
import re
from collections.abc import Iterable
from dataclasses import dataclass

from engine.errors import UserError
from engine.explain.writing import Style
from engine.lessons.values import QUANTITIES, Slot
from engine.settings.kinds import Number
from engine.training.snapshot import Snapshot

MOST_SLOTS = 40
_NUMBER = Number(-1e6, 1e6)
_FOLLOWED_BY = {
    "nothing": "nothing",
    "unit": "a layer (0 is the inputs) and a unit",
    "fed unit": "a layer (1 or more) and a unit",
    "weight": "a layer (1 or more), a unit and a source (0 is the bias)",
    "output": "the number of an output unit",
    "inputs": "a value for each input",
}
_LATEX = (
    (r"\\mathrm\{(\w*)\}", r"\1"),
    (r"\^\{([^{}]*)\}", r"<sup>\1</sup>"),
    (r"_\{([^{}]*)\}", r"<sub>\1</sub>"),
    (r"\}\{", "/"),
    (r"\\Theta", "Θ"),
    (r"\\delta", "δ"),
    (r"\\partial", "∂"),
    (r"\\frac|[{}]", ""),
)


@dataclass(frozen=True)
class Prose:
    pieces: tuple[str | Slot, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.pieces)

    def html(self, snapshot: Snapshot, style: Style) -> str:
        """All that the author wrote is escaped, so the only tags are those put in here."""
        text = self._filled(snapshot, style)
        text = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", text)
        paragraphs = (paragraph.replace("\n", "<br>") for paragraph in re.split(r"\n{2,}", text))
        return "".join(
            f"<p style='margin:{7 * bool(place)}px 0 0 0'>{each}</p>" for place, each in enumerate(paragraphs)
        )

    def plain(self, snapshot: Snapshot, style: Style) -> str:
        return html.unescape(re.sub(r"</?su[bp]>|\*\*", "", self._filled(snapshot, style)))

    def _filled(self, snapshot: Snapshot, style: Style) -> str:
        def fill(piece: str | Slot) -> str:
            if isinstance(piece, str):
                return html.escape(piece)
            return _as_html(piece.latex(snapshot, style)) if piece.is_symbol else piece.text(snapshot, style)

        return "".join(map(fill, self.pieces))


def read_prose(text: str, sizes: tuple[int, ...]) -> Prose:
    """For a network of these sizes. {{ and }} stand for the braces themselves."""
    pieces: list[str | Slot] = []
    for piece in filter(None, re.split(r"(\{\{|\}\}|\{[^{}]*\}|[{}])", text.strip())):
        if piece in ("{", "}"):
            raise UserError(f"A “{piece}” has no partner. Write “{piece * 2}” for the brace itself.")
        if piece in ("{{", "}}"):
            pieces.append(piece[0])
        else:
            pieces.append(read_slot(piece[1:-1], sizes) if piece[0] == "{" else piece)
    if sum(isinstance(piece, Slot) for piece in pieces) > MOST_SLOTS:
        raise UserError(f"A text may name {MOST_SLOTS} values at most.")
    return Prose(tuple(pieces))


def read_slot(text: str, sizes: tuple[int, ...]) -> Slot:
    words = text.split()
    is_symbol = words[:1] == ["symbol"]
    name, *numbers = words[is_symbol:] or [""]
    known = [key for key, quantity in QUANTITIES.items() if (quantity.symbol if is_symbol else quantity.value)]
    if name not in known:
        raise UserError(f"There is no {'symbol' if is_symbol else 'value'} “{name[:40]}”.{suggestion(name, known)}")
    try:
        slot = Slot(name, tuple(map(_NUMBER.read, numbers)), is_symbol)
    except ValueError:
        slot = None
    if not (slot and slot.fits(sizes)):
        wanted, network = _FOLLOWED_BY[QUANTITIES[name].takes], "-".join(map(str, sizes))
        raise UserError(f"In “{text[:60]}”, “{name}” should be followed by {wanted}. The network is {network}.")
    return slot


def suggestion(word: str, known: Iterable[str]) -> str:
    return "".join(f" Did you mean “{alike}”?" for alike in difflib.get_close_matches(word[:40], list(known), 1))


def _as_html(latex: str) -> str:
    for pattern, replacement in _LATEX:
        latex = re.sub(pattern, replacement, latex)
    return latex
