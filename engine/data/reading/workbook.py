"""Reads one sheet of an Excel or OpenDocument workbook."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from engine.data.reading.cells import Cells, check_size, frame_of, refusing_damage, stacked, stage
from engine.data.reading.options import ImportOptions
from engine.data.reading.spelling import SPREADSHEET_ERRORS
from engine.data.reading.wording import named, quoted
from engine.errors import UserError
from engine.progress import Progress

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_BATCH_ROWS = 2_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,7})([0-9]{1,10})"[^>]*(?<!/)>')
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def read(data: bytes, options: ImportOptions, progress: Progress) -> Cells:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with refusing_damage("a workbook"):
        open_document = False
        if data.startswith(b"PK"):
            _check_extent(archive := zipfile.ZipFile(io.BytesIO(data)), stage(progress, 0, 0.2))
            open_document = "content.xml" in archive.namelist()
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        worksheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        names = tuple(each.name for each in worksheets)
        # Calamine gives no merged cells for OpenDocument.
        load = partial(book.get_sheet_by_name, load_merged_cells=not open_document)
        if options.sheet is None:
            visible = [each.name for each in worksheets if each.visible == SheetVisibleEnum.Visible]
            sheet = max(map(load, visible or names), key=lambda each: each.height * each.width)
        else:
            sheet = load(_find_sheet(options.sheet, names))
        check_size(sheet.height, sheet.width)
        frame = stacked(_frames(sheet, stage(progress, 0.4, 1)))
        if not open_document:
            frame = _unmerged(frame, sheet)
    notes: tuple[str, ...] = ()
    if options.sheet is None and len(names) > 1:
        others = named(name for name in names if name != sheet.name)
        notes = (f"Read the fullest sheet, {quoted(sheet.name)}. The workbook also has {others}.",)
    return Cells(frame, np.arange(frame.height) + 1, replace(options, sheet=sheet.name), notes, sheets=names)


def _find_sheet(wanted: str, names: tuple[str, ...]) -> str:
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    found = wanted if wanted in names else (by_number | {name.lower(): name for name in names}).get(wanted.lower())
    if found is None:
        raise UserError(f"The workbook has no sheet {quoted(wanted)}. It has {named(names, 10)}.")
    return found


def _check_extent(archive: zipfile.ZipFile, progress: Progress) -> None:
    """Calamine reserves the whole rectangle that a sheet's cells span, so one far-off cell could take all memory."""
    for member in archive.infolist():
        if not re.fullmatch(r"xl/worksheets/[^/]+", member.filename):
            continue
        rows, columns, rest = 0, 0, b""
        with archive.open(member) as stream:
            while piece := stream.read(1 << 20):
                progress(stream.tell() / member.file_size)
                if found := _FILLED_CELL.findall(rest + piece):
                    letters, numbers = zip(*found, strict=True)
                    rows = max(rows, *map(int, set(numbers)))
                    columns = max(columns, *map(_column_number, set(letters)))
                    check_size(rows, columns)
                rest = piece[-200:]


def _column_number(letters: bytes) -> int:
    return int(sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))))


def _frames(sheet: "CalamineSheet", progress: Progress) -> Iterator[pl.DataFrame]:
    """The sheet from its first row, and from its first filled column."""
    if sheet.end is None:
        return
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    done = 0
    while batch := list(islice(rows, _BATCH_ROWS)):
        done += len(batch)
        progress(done / (sheet.end[0] + 1))
        yield frame_of([[_cell_text(cell) for cell in row] for row in batch])


def _cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A stored number is beyond doubt, so it must not look like a thousand and something.
        return text + "0" if _LIKE_THOUSANDS.fullmatch(text) else text
    if isinstance(cell, bool):
        return str(cell).upper()
    if error := getattr(cell, "value", None):
        return error if error in SPREADSHEET_ERRORS else "#ERROR!"
    return str(cell).removesuffix(" 00:00:00")


def _unmerged(frame: pl.DataFrame, sheet: "CalamineSheet") -> pl.DataFrame:
    """A cell merged down a column stands for each of its rows."""
    sources: dict[int, np.typing.NDArray[np.intp]] = {}
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        column = left - (sheet.start or (0, 0))[1]
        if left == right and 0 <= column < frame.width:
            if column not in sources:
                sources[column] = np.arange(frame.height)
            sources[column][top : bottom + 1] = top
    return frame.with_columns(frame.to_series(column).gather(rows) for column, rows in sources.items())
