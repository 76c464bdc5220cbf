"""Finds the table among a file's cells, and says what it leaves out."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import polars as pl

from engine.arrays import Indices
from engine.data.reading.cells import Cells, spread
from engine.data.reading.heading import Bulk, Row, find_header
from engine.data.reading.options import ALIGNED, SPACES, choice_name
from engine.data.reading.spelling import COMMENT, TOTAL, is_unit, is_value, unit_in
from engine.data.reading.totals import group_totals
from engine.data.reading.wording import counted, on_lines, quoted
from engine.errors import UserError

_EDGE_ROWS = 60
_SAMPLE_CELLS = 6_000


def find_table(cells: Cells, names: Collection[str] = (), labels: Collection[str] = ()) -> Cells:
    """The data rows alone, under their names. `names` (as keys) and `labels` are those that the table should have."""
    if cells.names is not None:
        return cells
    rows = _Rows(cells)
    rows.drop_empty()
    comments = rows.drop_comments()
    bulk = Bulk(rows.sample(), labels)
    header = rows.drop_top(bulk, names)
    if header is None and cells.options.header is None:
        header = _commented_header(rows, comments)
    rows.drop_footer(bulk)
    rows.drop_interruptions(bulk, header)
    if header is None and cells.options.header is None:
        rows.notes.append("Found no header, so the columns are numbered.")
    titles = _fit_widths(rows, header)
    options = replace(cells.options, header=header is not None, skip=rows.skip)
    first, last = rows.kept[[0, -1]]
    frame = cells.frame[first : last + 1] if last - first + 1 == len(rows.kept) else cells.frame[rows.kept]
    notes = (*cells.notes, *rows.notes)
    return replace(
        cells, frame=frame, lines=cells.lines[rows.kept], options=options, notes=notes, names=titles, units=rows.units
    )


class _Rows:
    """The rows that are still taken for data."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.skip = max(0, cells.options.skip or 0)
        self.notes = [f"Skipped the first {counted(self.skip, 'line')}, as asked."] if self.skip else []
        self.kept = np.flatnonzero(cells.lines > self.skip)
        self.header_row = 0
        self.units: dict[str, str] = {}
        self.filled = np.zeros(cells.frame.height, np.intp)
        for column in cells.frame:
            self.filled += column.is_not_null().to_numpy()
        self.first_column = next((each for each in cells.frame if each.count()), cells.frame.to_series())

    def at(self, rows: Indices) -> list[Row]:
        return self.cells.frame[rows].rows()

    def sample(self) -> list[Row]:
        most = max(12, _SAMPLE_CELLS // self.cells.frame.width)
        return self.at(np.union1d(self.kept[: most // 4], self.kept[spread(len(self.kept), most)]))

    def drop(self, rows: Indices, noun: str, where: str = "", show: bool = True) -> None:
        if len(rows):
            self.kept = self.kept[~np.isin(self.kept, rows)]
            text = " ".join(filter(None, self.at(rows[:1])[0]))
            example = f": {quoted(text)}" if show else ""
            self.notes.append(
                f"Skipped {counted(len(rows), noun)}{where} ({on_lines(self.cells.lines[rows])}){example}."
            )
        if not len(self.kept):
            raise UserError("The table has no rows of data.")

    def drop_empty(self) -> None:
        self.drop(self.kept[self.filled[self.kept] == 0], "empty row", show=False)

    def drop_comments(self) -> Indices:
        rows = self.kept[self._where(self.first_column.str.contains("^[#/%]"))]
        first, filled = self.first_column.gather(rows), self.filled[rows]
        usual = np.median(self.filled[self.kept[spread(len(self.kept), 1000)]])
        # A "#" on its own, or a "% share", may head a column; and "#1" or "#ff0000" may be a value.
        heading = first.str.contains(r"^[#%]$|^% |^# of ").to_numpy() & (filled == usual) & (usual > 1)
        lone = first.str.contains("^#[^0-9]").to_numpy() & (filled == 1) & (usual > 1)
        comments: Indices = rows[(first.str.contains(COMMENT).to_numpy() & ~heading) | lone]
        self.drop(comments, "comment line")
        return comments

    def drop_top(self, bulk: Bulk, names: Collection[str]) -> Row | None:
        """Drop what stands above the data, and return the header."""
        options, head = self.cells.options, self.at(self.kept[:_EDGE_ROWS])
        start, headed = find_header(head, bulk, names)
        if options.skip is not None and start:
            start, headed = 0, bulk.is_remark(head[0])
        elif start and not headed and self._is_narrow_header(start - 1, head):
            start, headed = start - 1, True
        self.drop(self.kept[:start], "line", " above the table")
        self.skip = int(self.cells.lines[self.kept[0]]) - 1
        if not (headed if options.header is None else options.header):
            return None
        self.header_row, self.kept = int(self.kept[0]), self.kept[1:]
        if options.header is None and not bulk.likeness(head[start]).words and bulk.likeness(head[start]).values:
            self.notes.append(f"Took the numbers on line {self.skip + 1} for the columns' names.")
        below = head[start + 1 : start + 4]
        units = next((number for number, row in enumerate(below) if not _is_subheading(row, bulk)), 0)
        for row in below[:units]:
            cells = zip(self.cells.frame.columns, row, strict=True)
            self.units |= {column: unit for column, cell in cells if (unit := unit_in(cell or ""))}
        self.drop(self.kept[:units], "row", " of units or remarks under the header")
        return head[start]

    def _is_narrow_header(self, at: int, head: list[Row]) -> bool:
        """Whether a row is no title but a header, above rows that their own decimal commas have cut apart."""
        names, data = ([cell for cell in row if cell] for row in head[at : at + 2])
        row, widths = self.kept[at], self.cells.widths
        if widths is None or self.cells.options.separator != "," or self.kept[at + 1] != row + 1:
            return False
        return 1 < len(names) == widths[row] and not any(map(is_value, names)) and "." not in "".join(data)

    def drop_footer(self, bulk: Bulk) -> None:
        tail = self.kept[1:][-_EDGE_ROWS:]
        blanks = [at for at, row in enumerate(tail) if self.filled[row - 1] == 0]
        # Empty rows set a footer apart only where the table itself is not strewn with them.
        apart = next((at for at in blanks if len(tail) - at <= 10), len(tail)) if len(blanks) <= 3 else len(tail)
        end, rows = len(tail), self.at(tail)
        while end and bulk.is_footer(rows[end - 1], after_blank=end > apart):
            end -= 1
        self.drop(tail[end:], "line", " below the table")

    def drop_interruptions(self, bulk: Bulk, header: Row | None) -> None:
        """Drop the header where it comes again, subtotals, and lines that hold only a remark."""
        first = self.first_column
        if header:
            again = self.kept[self._where(first.eq_missing(first[self.header_row]))][:1000]
            same = np.array([row == header for row in self.at(again)], bool)
            if bulk.likeness(header).words or bulk.likeness(header).filled > 2:
                self.drop(again[same], "repeat", " of the header", show=False)
        numeric = bulk.numeric[int(first.name)]
        totals = self._where(first.str.contains(TOTAL))
        if not numeric:
            totals &= (self.filled[self.kept] < bulk.usual_fill) | self._where(first.str.contains("(?i)^sub|小计"))
        for column, is_numeric in zip(self.cells.frame, bulk.numeric, strict=True):
            if not is_numeric:
                totals |= group_totals(column)[self.kept]
        self.drop(self.kept[totals], "row", " of totals")
        if bulk.usual_fill > 1:
            lone = (self.filled[self.kept] == 1) & self._where(first.is_not_null())
            if not numeric:
                lone &= self.cells.widths is not None and self.cells.widths[self.kept] == 1
            rows = self.kept[lone][:1000]
            remarks = np.array([bulk.is_remark(row) for row in self.at(rows)], bool)
            self.drop(rows[remarks], "line", " with only a remark")

    def _where(self, condition: pl.Series) -> np.typing.NDArray[np.bool_]:
        return condition.fill_null(False).to_numpy()[self.kept]


def _is_subheading(row: Row, bulk: Bulk) -> bool:
    like, units = bulk.likeness(row), [is_unit(cell) for cell in row if cell]
    if all(units) and not like.labels:
        return True
    return bulk.is_remark(row) and (like.words > int(bulk.is_full(row)) or any(units))


def _commented_header(rows: _Rows, comments: Indices) -> Row | None:
    """The names in a last comment such as "# x,y,label", which is how NumPy writes a header."""
    above = comments[comments == rows.kept[0] - 1]
    if not len(above):
        return None
    first, *rest = rows.at(above)[0]
    first = (first or "").lstrip("#/% ")
    header = (first, *rest) if first else (*rest, None)
    data = rows.at(rows.kept[:1])[0]
    if len(header) < 2 or [cell is None for cell in header] != [cell is None for cell in data]:
        return None
    rows.header_row = int(above[0])
    rows.notes.append(f"Took the column names from the comment on line {rows.cells.lines[above[0]]}.")
    return header


def _fit_widths(rows: _Rows, header: Row | None) -> tuple[str, ...]:
    """The columns' names, once it is sure that every row's cells stand under the right ones."""
    cells, kept = rows.cells, rows.kept
    names = [" ".join((name or "").split()) for name in header or [None] * cells.frame.width]
    if cells.widths is None:
        return tuple(names)
    widths, lines = cells.widths[kept], cells.lines[kept]
    usual = int(np.bincount(widths).argmax())
    if header:
        written = int(cells.widths[rows.header_row]) - (cells.frame[rows.header_row, 0] != header[0] and not header[-1])
        if usual == written + 1 and _has_row_names(rows, usual):
            names = ["", *names[:-1]]
        else:
            usual = written
    others = "the header has" if header else "most lines have"
    spaced = cells.options.separator in (SPACES, ALIGNED)
    beyond = np.zeros(len(kept), bool)
    for column in cells.frame.get_columns()[usual:]:
        beyond |= column.is_not_null().to_numpy()[kept]
    short = widths < max((number for number, name in enumerate(names, 1) if name), default=usual)
    if len(wrong := np.flatnonzero(beyond | (short & spaced))):
        separator = choice_name("separator", cells.options.separator).lower()
        raise UserError(
            f"Line {lines[wrong[0]]} has {counted(widths[wrong[0]], 'cell')} where {others} {usual}. "
            + (
                "Between spaces, a gap needs a marker such as ?, and a cell that holds a space needs quotes."
                if spaced
                else f"A cell that holds the separator ({separator}) needs quotes around it."
            )
        )
    if short.any():
        rows.notes.append(
            f"Found {counted(short.sum(), 'row')} with fewer cells than the {usual} that {others} "
            f"({on_lines(lines[short])}). The cells at the end were taken as gaps."
        )
    return tuple(names)


def _has_row_names(rows: _Rows, width: int) -> bool:
    """Whether the first column names the rows, which R writes without a name of its own in the header."""
    first, last = (rows.cells.frame.to_series(column).gather(rows.kept) for column in (0, width - 1))
    if not last.count() or first.null_count() or first.n_unique() < len(first):
        return False
    numbers = first.cast(pl.Int64, strict=False)
    return not is_value(first[0]) or (numbers.null_count() == 0 and numbers.min() in (0, 1))
