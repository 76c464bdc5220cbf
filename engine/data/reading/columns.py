"""Gives each column of cells its kind and its values, and notes whatever was changed on the way."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from engine.arrays import Floats
from engine.data.dataset import Column, Kind, number_text
from engine.data.reading.cells import Cells, spread
from engine.data.reading.dates import numbered_days, read_dates
from engine.data.reading.labels import read_labels, read_text
from engine.data.reading.numbers import doubtful_row, evident_decimal, read_numbers
from engine.data.reading.options import PROPOSED, ImportOptions, choice_name
from engine.data.reading.proposal import spoken
from engine.data.reading.spelling import DASHES, GAPS, MOMENT, NUMBER_GAPS, is_gap, is_value
from engine.data.reading.wording import counted, listed, named, on_lines, quoted

# Past this, a variance overflows.
_LARGEST = 1e150
_MOST_NOTES = 12
_DATE_NAME = re.compile(r"(^| )(date|datum|fecha)( |$)|日期")


def unique_names(titles: Sequence[str], notes: list[str]) -> list[str]:
    """Blank names are numbered, and so are the repeats of a name."""
    names, used, written, repeats = [], set(), set(titles), Counter[str]()
    for number, title in enumerate(titles, 1):
        name = base = title or f"Column {number}"
        while name in used or (name != title and name in written):
            repeats[base] += 1
            name = f"{base} ({repeats[base] + 1})"
        used.add(name)
        names.append(name)
    if any(titles) and (changed := [name for name, title in zip(names, titles, strict=True) if name != title]):
        notes.append(f"Named {counted(len(changed), 'column')} whose name was blank or repeated: {named(changed)}.")
    return names


class ColumnReader:
    """Reads the columns of one table. `usual` settles what neither the user's options nor the table do."""

    def __init__(self, cells: Cells, usual: ImportOptions = PROPOSED) -> None:
        self._options, self._lines, self._usual = cells.options, cells.lines, usual
        self._units = cells.units
        self._evident = self._options.decimal or evident_decimal(cells.frame)
        self._decimal = self._evident or usual.decimal or "."
        self._date_order = self._options.dates
        self._markers = tuple(dict.fromkeys(marker.strip() for marker in (*self._options.missing, *usual.missing)))
        self._kept = {*self._options.keep, *usual.keep}
        marker_values = read_numbers(pl.Series(self._markers, dtype=pl.String), self._decimal).values
        self._marker_values = marker_values[~np.isnan(marker_values)]
        self._gaps = Counter[str]()
        self._notes: list[str] = []
        # Why the table cannot be used until the user has chosen a decimal mark.
        self.problem = ""

    @property
    def options(self) -> ImportOptions:
        return replace(self._options, decimal=self._decimal, dates=self._date_order, missing=self._markers)

    @property
    def notes(self) -> list[str]:
        notes = self._notes[:_MOST_NOTES]
        if rest := len(self._notes) - len(notes):
            notes.append(f"The other columns have {counted(rest, 'more note')} like these.")
        if self._gaps:
            markers = [f"{quoted(marker)} ({counted(count, 'cell')})" for marker, count in self._gaps.most_common()]
            notes.insert(0, f"Read as gaps: {listed(markers)}.")
        return notes

    def read(self, name: str, cells: pl.Series, kind: Kind | None = None, like: Column | None = None) -> Column:
        """The column as an input of this kind, or of the kind that it seems to be. `like` is what was trained on."""
        known = like.labels if like else ()
        if cells.dtype == pl.String and self._markers:
            cells = self._without(cells, set(self._markers) - set(known))
        looks = _looks(cells) if kind is None else kind
        if kind == "date" or (kind is None and looks == "number" and _DATE_NAME.search(spoken(name))):
            numbers = read_numbers(cells, self._decimal).values
            if np.count_nonzero(~np.isnan(numbers)) == cells.count() and (days := numbered_days(numbers)) is not None:
                column, row = Column(name, "date", "input", days), int(np.argmax(~np.isnan(days)))
                self._notes.append(f"Read the numbers in {quoted(name)} as dates, {cells[row]} as {column.cell(row)}.")
                return column
        if looks == "date" and (dates := self._dates(name, cells, forced=kind is not None)) is not None:
            return Column(name, "date", "input", dates)
        if looks == "number" and (amounts := self._numbers(name, cells, kind is not None, like)):
            return amounts
        if cells.dtype != pl.String:
            cells = cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
        return self._words(name, cells, kind, known)

    def read_aside(self, name: str, cells: pl.Series) -> Column:
        """A column that is only carried along, so that its cells stay as they were written."""
        if cells.dtype != pl.String:
            return self.read(name, cells)
        text = read_text(cells)
        return Column(name, "text", "ignore", text.values, text.labels)

    def _without(self, cells: pl.Series, markers: Iterable[str]) -> pl.Series:
        marked = cells.is_in(list(markers)).fill_null(False)
        if not marked.any():
            return cells
        self._count_gaps(cells.filter(marked))
        return cells.set(marked, None)

    def _count_gaps(self, markers: pl.Series) -> None:
        self._gaps.update(dict(markers.cast(pl.String).alias("marker").value_counts().sort("marker").rows()))

    def _numbers(self, name: str, cells: pl.Series, forced: bool, like: Column | None) -> Column | None:
        unit = self._units.get(cells.name, "")
        numbers = read_numbers(cells, self._decimal, self._options.decimal is not None, like, unit)
        values = self._accept(name, cells, numbers.values, "number", forced)
        if values is not None or len(numbers.units) > 1:
            self._notes += [f"In {quoted(name)}, {remark}." for remark in numbers.remarks]
        if values is None:
            return None
        if not self._evident and cells.dtype == pl.String:
            self._doubt_decimal(name, cells, values)
        for marker in self._marker_values:
            if count := np.count_nonzero(values == marker):
                self._gaps[number_text(marker)] += int(count)
                values = np.where(values == marker, np.nan, values)
        return Column(name, "number", "input", values, unit=numbers.units[0] if len(numbers.units) == 1 else "")

    def _doubt_decimal(self, name: str, cells: pl.Series, values: Floats) -> None:
        row = doubtful_row(cells, values)
        if row is None or ("," not in (cell := cells[row]) and self._options.separator == ","):
            return
        where = f"{quoted(cell)} in {quoted(name)} (line {self._lines[row]})"
        # Those who write decimal commas do not separate their cells with commas.
        if "," in cell and self._options.separator != "," and not self._usual.decimal:
            self.problem = self.problem or (
                f"The comma of {where} may mark decimals or group thousands. Set the decimal mark to say which."
            )
        else:
            self._notes.append(f"Read {where} as {number_text(values[row])}. If that is wrong, set the decimal mark.")

    def _dates(self, name: str, cells: pl.Series, forced: bool) -> Floats | None:
        dates = read_dates(cells, self._options.dates, self._date_order or self._usual.dates)
        values = self._accept(name, cells, dates.values, "date", forced)
        if values is not None:
            self._date_order = self._date_order or dates.order
            if (row := dates.doubtful) is not None:
                self._notes.append(
                    f"Read {quoted(cells[row])} in {quoted(name)} (line {self._lines[row]}) with the "
                    f"{choice_name('dates', dates.order).lower()}. If that is wrong, set the order of dates."
                )
        return values

    def _accept(self, name: str, cells: pl.Series, values: Floats, noun: str, forced: bool) -> Floats | None:
        """The values, with gaps for the cells that could not be read; None if those are more than strays."""
        unread = ~(np.abs(values) < _LARGEST)
        if np.count_nonzero(unread) == cells.null_count():
            return values
        rows = np.flatnonzero(unread & cells.is_not_null().to_numpy())
        words = cells.gather(rows).cast(pl.String)
        gaps = words.str.to_lowercase().is_in(list(NUMBER_GAPS)) & ~words.is_in(list(self._kept))
        strays = words.filter(~gaps)
        if not forced and cells.dtype == pl.String and not _are_strays(strays, values[~unread]):
            return None
        self._count_gaps(words.filter(gaps))
        if len(strays):
            fate = counted(
                len(strays), f"cell is not a {noun} and became a gap", f"cells are not {noun}s and became gaps"
            )
            where = on_lines(self._lines[rows[~gaps.to_numpy()]])
            self._notes.append(f"In {quoted(name)}, {fate} ({where}): {named(strays.unique(maintain_order=True), 3)}.")
        return np.where(unread, np.nan, values)

    def _words(self, name: str, cells: pl.Series, kind: Kind | None, known: Sequence[str]) -> Column:
        distinct = cells.drop_nulls().unique()
        # A dash is a label in its own right beside a plus, or beside one other label.
        dashes = DASHES if known or (len(distinct) > 2 and "+" not in distinct) else frozenset()
        markers = (GAPS | dashes) - self._kept - set(known)
        cells = self._without(cells, markers)
        count = len(distinct) - int(distinct.is_in(list(markers)).sum())
        if kind == "text" or (kind is None and _is_free_text(count, cells.count())):
            text = read_text(cells)
            return Column(name, "text", "input", text.values, text.labels)
        found = read_labels(cells, known, self._kept)
        if found.merged:
            pairs = [f"{quoted(spelling)} as {quoted(label)}" for spelling, label in found.merged]
            self._notes.append(
                f"In {quoted(name)}, {counted(found.merged_cells, 'cell')} spelled a label in another way: "
                f"read {listed(pairs)}. If they are different labels, keep one of them as written."
            )
        return Column(name, "category", "input", found.values, found.labels)


def _looks(cells: pl.Series) -> Kind:
    """What is worth trying, going by a few of the cells."""
    if cells.dtype != pl.String:
        return "number"
    start = cells.head(60)
    if start.cast(pl.Float64, strict=False).count() == len(start):
        return "number"
    present = cells.drop_nulls()
    sample = present.gather(spread(len(present), 60))
    words = [cell for cell in sample if not is_gap(cell)]
    if sample.str.contains(f"^{MOMENT}$").sum() > len(words) / 2:
        return "date"
    return "number" if sum(map(is_value, words)) >= len(words) / 3 else "category"


def _are_strays(words: pl.Series, values: Floats) -> bool:
    """Whether the words among these values are slips, rather than labels like the "5more" beside 2, 3 and 4."""
    if len(words) >= len(values):
        return False
    if len(words) <= max(1, len(values) / 100):
        return True
    varied = len(np.unique(values[:5000])) > 10 or bool((values % 1).any())
    return varied and (len(words) <= len(values) / 9 or words.n_unique() <= 3)


def _is_free_text(distinct: int, cells: int) -> bool:
    return (distinct == cells and cells > 4) or (distinct > 20 and distinct > cells / 2)
