"""Reads Weka's ARFF. SciPy's reader refuses string attributes, sparse rows and labels outside ASCII."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import polars as pl

from engine.data.dataset import Kind
from engine.data.reading.cells import Cells, check_size, frame_of, stacked
from engine.data.reading.options import ImportOptions
from engine.data.reading.wording import counted, quoted
from engine.errors import UserError
from engine.progress import Progress

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_CELL = re.compile(rf"(?:^|[,\t]) *((?:\d+ +)?(?:{_QUOTED})|[^,\t%]*)|%.*")


def is_arff(text: bytes) -> bool:
    return bool(re.search(rb"(?im)^[ \t]*@(relation|attribute)[ \t]", text[:200_000]))


def read(text: bytes, options: ImportOptions, progress: Progress) -> Cells:
    stream = io.BytesIO(text)
    stripped = ((number, line.decode().strip()) for number, line in enumerate(stream, 1))
    content = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    attributes = list(_attributes(content))
    names = tuple(name for name, _ in attributes)
    # What a sparse row leaves out is zero, or the first label.
    defaults = [_cells(form.strip("{}"))[0] if form.startswith("{") else "0" for _, form in attributes]
    check_size(text.count(b"\n", stream.tell()), len(names))
    lines: list[int] = []

    def frames() -> Iterator[pl.DataFrame]:
        while batch := list(islice(content, 2_000)):
            progress(stream.tell() / len(text))
            lines.extend(number for number, _ in batch)
            yield frame_of([_row(line, number, defaults) for number, line in batch])

    frame = stacked(frames())
    if not lines or not names:
        raise UserError("The ARFF file needs @attribute lines, then @data, then its rows.")
    kinds: dict[str, Kind] = {name: "category" for name, form in attributes if form.startswith("{")}
    return Cells(frame, np.array(lines), replace(options, separator=None), names=names, kinds=kinds)


def _attributes(content: Iterator[tuple[int, str]]) -> Iterator[tuple[str, str]]:
    for number, line in content:
        if line.lower().startswith("@data"):
            return
        if line.lower().startswith("@attribute"):
            found = _ATTRIBUTE.match(line)
            if not found or found[2].lower().startswith("relational"):
                raise UserError(f"Line {number} declares no attribute that can be read: {quoted(line)}.")
            yield _unquoted(found[1]), found[2]


def _row(line: str, number: int, defaults: list[str]) -> list[str]:
    if line.startswith("{"):
        row = defaults.copy()
        for entry in filter(None, _cells(line[1:].rpartition("}")[0])):
            index, _, value = entry.partition(" ")
            if not re.fullmatch("[0-9]{1,9}", index) or int(index) >= len(row):
                raise UserError(f"Line {number} has the entry {quoted(entry)}, which names no attribute.")
            row[int(index)] = _unquoted(value)
        return row
    row = _cells(line)
    # A row may end in a comma, or in its weight.
    if len(row) == len(defaults) + 1 and row[-1][:1] in ("", "{"):
        row.pop()
    if len(row) != len(defaults):
        raise UserError(f"Line {number} has {counted(len(row), 'value')} for {counted(len(defaults), 'attribute')}.")
    return row


def _cells(line: str) -> list[str]:
    return [_unquoted(found[1]) for found in _CELL.finditer(line.replace(",\t", ",")) if found[1] is not None]


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", cell[1:-1])
    return cell
