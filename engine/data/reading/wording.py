"""The small phrases of which notes and refusals are made."""

from collections.abc import Iterable, Sequence

from engine.arrays import Indices

_LONGEST_QUOTE = 40


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def quoted(text: str) -> str:
    """A user's text, on one line and of bounded length."""
    line = "".join(letter if letter.isprintable() else " " for letter in text[: _LONGEST_QUOTE + 1])
    return f"“{line}”" if len(line) <= _LONGEST_QUOTE else f"“{line[: _LONGEST_QUOTE - 1]}…”"


def listed(parts: Sequence[str], most: int = 5, total: int | None = None) -> str:
    """The parts as in a sentence: a, b and c; or a, b and 7 more."""
    shown = list(parts[:most])
    if rest := (total or len(parts)) - len(shown):
        shown.append(f"{rest:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def named(names: Iterable[str], most: int = 5) -> str:
    every = list(names)
    return listed([quoted(name) for name in every[:most]], most, len(every))


def on_lines(lines: Indices) -> str:
    if len(lines) > 2 and lines[-1] - lines[0] == len(lines) - 1:
        return f"lines {lines[0]} to {lines[-1]}"
    return ("line " if len(lines) == 1 else "lines ") + listed([str(line) for line in lines[:3]], total=len(lines))
