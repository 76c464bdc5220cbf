"""Proposes the separator of a text table."""

import csv
import re
from collections import Counter

from engine.data.reading.options import ALIGNED, SPACES
from engine.data.reading.spelling import is_comment, is_value

# The order settles ties: a comma is often part of a cell, a tab hardly ever.
_CANDIDATES = ("\t", ";", "|", ",", SPACES, ALIGNED)
_SAMPLE_BYTES = 200_000
_SAMPLE_LINES = 120
_WORD = re.compile(r"""(?:"[^"\t]*")+(?!\S)|\S+""")
_WIDE_GAP = re.compile(r"\s{2,}|\t")
# What a cell looks like when the line was cut in the wrong places.
_UNSPLIT = re.compile(r"""[\t;|"]|,(?! \w)|\d, [-\d]|^[-+.\d]+ +[-+.\d]+( |$)|\S  +\S""")


def with_tabs(line: str, separator: str) -> str:
    """A line of space-separated or aligned cells, rewritten with one tab between them."""
    if separator == ALIGNED:
        return _WIDE_GAP.sub("\t", line.strip())
    return "\t".join(_WORD.findall(line) if '"' in line else line.split())


def propose_separator(text: bytes) -> str:
    """The separator that cuts the first lines most evenly into the cleanest cells."""
    if declared := re.match(rb'"?sep=([!-~\t])"?\n', text):
        return declared[1].decode()
    lines = text[:_SAMPLE_BYTES].decode(errors="ignore").split("\n")
    if len(text) > _SAMPLE_BYTES and len(lines) > 1:
        lines.pop()
    lines = [line[:100_000] for line in lines if line.strip() and not is_comment(line)][:_SAMPLE_LINES]
    lines = lines[: max(10, 20_000 * len(lines) // (sum(map(len, lines)) or 1))]
    scores = {separator: _score(lines, separator) for separator in _CANDIDATES}
    best = max(scores, key=scores.__getitem__)
    if scores[best] > 0:
        return best
    # A single column, which no separator should cut.
    return "\t" if any("," in line for line in lines) else ","


def _score(lines: list[str], separator: str) -> float:
    spaced = separator in (SPACES, ALIGNED)
    if spaced:
        lines = [with_tabs(line, separator) for line in lines]
    try:
        rows = list(csv.reader(lines, delimiter="\t" if spaced else separator, skipinitialspace=True))
    except csv.Error:
        return 0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if widths.total() < max(1, len(rows) / 4):
        return 0
    width, count = max(widths.items(), key=lambda item: (item[1], item[0]))
    if len(rows) > 3 and len(rows[0]) == 1 and count == len(rows) - 1 and _is_one_column(rows, separator):
        return 0
    cells = [cell.strip() for row in rows if len(row) == width for cell in row]
    clean = sum(not _UNSPLIT.search(cell) or is_value(cell) for cell in cells) / len(cells)
    # Rows that end early still speak for the separator; but any sentence can be cut at its spaces.
    even = (count if spaced else (count + widths.total()) / 2) / len(rows)
    return even * (0.2 + clean) * (0.95 if spaced else 1)


def _is_one_column(rows: list[list[str]], separator: str) -> bool:
    """Whether these are a name above numbers with decimal commas."""
    return separator == "," and all(re.fullmatch(r"-?\d+,\d+", ",".join(row)) for row in rows[1:])
