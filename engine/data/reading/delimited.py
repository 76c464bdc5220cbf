"""Cuts CSV, TSV and space-aligned text into cells, keeping each row's line and its own number of cells."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from engine import limits
from engine.arrays import Indices
from engine.data.reading.cells import Cells, check_cells, check_size, frame_of, stacked, trimmed
from engine.data.reading.dialect import propose_separator, with_tabs
from engine.data.reading.options import ALIGNED, SPACES, ImportOptions
from engine.data.reading.spelling import is_comment
from engine.data.reading.wording import counted, on_lines, quoted
from engine.errors import UserError
from engine.progress import Progress

_BLOCK_BYTES = 8_000_000
_BATCH_ROWS = 5_000
_QUOTE, _NEWLINE, _SPACE = b'"\n '


class _Block(NamedTuple):
    frame: pl.DataFrame
    lines: Indices
    widths: Indices


def read(text: bytes, options: ImportOptions, progress: Progress) -> Cells:
    stream = io.BytesIO(text)
    skipped = sum(1 for _ in islice(stream, max(0, options.skip or 0)))
    start = stream.tell()
    separator = options.separator or propose_separator(text[start : start + 1_000_000])
    if separator not in (SPACES, ALIGNED) and (len(separator.encode()) != 1 or separator in '"\n\r'):
        raise UserError(f"{quoted(separator)} cannot be a separator. Give one plain character, such as ; or |.")
    if len(text) > limits.CELLS and separator not in (SPACES, ALIGNED):
        # After the last quote, every separator ends a cell.
        check_cells(text.count(separator.encode(), max(start, text.rfind(b'"'))))
    lines, widths = [np.empty(0, np.intp)], [np.empty(0, np.intp)]

    def frames() -> Iterator[pl.DataFrame]:
        for block in _blocks(stream, separator, skipped + 1):
            progress(stream.tell() / len(text))
            lines.append(block.lines)
            widths.append(block.widths)
            yield block.frame

    frame = stacked(frames())
    starts = np.concatenate(lines)
    # Two stray quotes look just like a cell of several lines, and would swallow the rows between them.
    long = starts[:-1][np.diff(starts) > 1]
    notes = (
        (f"Found a line break inside quotes in {counted(len(long), 'row')} ({on_lines(long)}).",) if len(long) else ()
    )
    return Cells(frame, starts, replace(options, separator=separator), notes, np.concatenate(widths))


def _blocks(stream: io.BytesIO, separator: str, line: int) -> Iterator[_Block]:
    """Polars takes the text block by block for as long as its quoting is regular, and the csv module the rest."""
    spaced = separator in (SPACES, ALIGNED)
    while True:
        start = stream.tell()
        text = _next_rows(stream)
        if not text:
            return
        if spaced:
            text = "\n".join(with_tabs(each, separator) for each in text.decode().split("\n")).encode()
        split = _split_regular(text, "\t" if spaced else separator, line)
        if split is None:
            stream.seek(start)
            yield from _split_leniently(stream, separator, line)
            return
        block, line = split
        yield block


def _next_rows(stream: io.BytesIO) -> bytes:
    """A block of whole lines that, if it can be helped, does not end inside quotes."""
    parts = [stream.read(_BLOCK_BYTES) + stream.readline()]
    inside = b'"' in parts[0] and parts[0].count(b'"') % 2 == 1
    while inside and len(parts) < 1000 and (line := stream.readline()):
        parts.append(line)
        inside ^= line.count(b'"') % 2 == 1
    text = b"".join(parts)
    return text + b"\n" if text and not text.endswith(b"\n") else text


def _split_regular(text: bytes, separator: str, line: int) -> tuple[_Block, int] | None:
    """The rows and the number of the next line; None unless every quote opens a cell, closes one, or is doubled."""
    codes = np.frombuffer(text, np.uint8)
    breaks = np.flatnonzero(codes == _NEWLINE)
    cuts = np.flatnonzero(codes == ord(separator))
    ends = np.arange(len(breaks))
    if b'"' in text:
        quotes = np.flatnonzero(codes == _QUOTE)
        outer = np.concatenate([codes[quotes[::2] - 1], codes[quotes[1::2] + 1]])
        if len(quotes) % 2 or not np.isin(outer, [_QUOTE, _NEWLINE, ord(separator)]).all():
            return None
        ends = ends[np.searchsorted(quotes, breaks) % 2 == 0]
        cuts = cuts[np.searchsorted(quotes, cuts) % 2 == 0]
    # Polars fills a short row with nulls, so the cells of each row are counted here.
    widths = np.diff(np.searchsorted(cuts, breaks[ends]), prepend=0) + 1
    check_size(len(widths), width := int(widths.max()))
    frame = pl.read_csv(
        # A first row of full width, so that polars neither guesses the width nor skips empty lines at the top.
        separator.join(['""'] * width).encode() + b"\n" + text,
        has_header=False,
        separator=separator,
        schema=dict.fromkeys(map(str, range(width)), pl.String),
    )[1:]
    blanks = np.count_nonzero(codes <= _SPACE) - len(breaks) - (len(cuts) if separator <= " " else 0)
    if blanks or b'"' in text or not text.isascii():
        frame = trimmed(frame)
    return _Block(frame, line + np.concatenate([[0], ends[:-1] + 1]), widths), line + len(breaks)


def _split_leniently(stream: io.BytesIO, separator: str, first_line: int) -> Iterator[_Block]:
    """For text with stray quotes (5" nails), or with spaces around its quoted cells."""
    rows = _lenient_rows(stream, separator, first_line)
    while batch := list(islice(rows, _BATCH_ROWS)):
        lines, cells = zip(*batch, strict=True)
        yield _Block(frame_of(cells), np.array(lines), np.array([len(row) for row in cells]))


def _lenient_rows(stream: io.BytesIO, separator: str, first_line: int) -> Iterator[tuple[int, list[str]]]:
    spaced = separator in (SPACES, ALIGNED)
    delimiter = "\t" if spaced else separator
    row_lines: list[str] = []

    def lines() -> Iterator[str]:
        for raw in stream:
            text = raw.decode()
            if not row_lines and is_comment(text):
                text = text.replace('"', "")
            row_lines.append(text)
            yield with_tabs(text, separator) + "\n" if spaced else text
        # Only a quote that was never closed takes this last empty line into its row.
        row_lines.append("")
        yield ""

    line = first_line
    unclosed = 'Line {} opens a quote (") that is not closed where its cell ends. Close or remove it.'
    try:
        for row in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True):
            if len(row_lines) > 1 and (not row_lines[-1] or "".join(row_lines).count('"') % 2):
                raise UserError(unclosed.format(line))
            if row_lines[-1]:
                yield line, row
            line += len(row_lines)
            row_lines.clear()
    except csv.Error as error:
        raise UserError(unclosed.format(line)) from error
