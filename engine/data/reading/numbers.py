"""Reads numbers as people write them: either decimal mark, grouped thousands, currency signs, units, per cent."""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.data.dataset import Column, number_text
from engine.data.reading.cells import spread
from engine.data.reading.spelling import ACCOUNTING, CURRENCY, UNIT, number_pattern
from engine.data.reading.units import Numbers, without_units
from engine.data.reading.wording import quoted

_OTHER_MARK = {".": ",", ",": "."}
_DRESS = (
    rf"^(?P<sign>[-+(]?)(?P<before>{CURRENCY})? ?(?P<digits>[-+]?[0-9.,][0-9.,'’ eE+-]*?)"
    rf" ?(?P<after>{CURRENCY}|{UNIT})?(?P<close>\)?)$"
)


def evident_decimal(frame: pl.DataFrame) -> str | None:
    """The decimal mark of the cells that can be read in only one way."""
    sample = frame[spread(frame.height, max(5, 5_000 // frame.width))]
    texts = [column for column in sample if column.dtype == pl.String]
    if not texts:
        return "."
    digits = _undressed(pl.concat(texts, rechunk=True))["digits"]
    point, comma = (_is_number(digits, mark) for mark in ".,")
    points, commas = (point & ~comma).sum(), (comma & ~point).sum()
    return None if points == commas else "." if points > commas else ","


def read_numbers(
    cells: pl.Series, decimal: str, fixed: bool = False, like: Column | None = None, unit: str = ""
) -> Numbers:
    """Unless `decimal` is `fixed`, it gives way where a cell can only be read with the other mark."""
    if cells.dtype != pl.String:
        return without_units(cells.to_numpy(), None, like, unit)
    plain = _plain(cells, decimal)
    if plain is not None:
        return without_units(plain.to_numpy(), None, like, unit)
    parts = _undressed(cells)
    first, second = (_with_mark(parts["digits"], mark) for mark in (decimal, _OTHER_MARK[decimal]))
    only_first, only_second = ~np.isnan(first) & np.isnan(second), np.isnan(first) & ~np.isnan(second)
    values, remarks = first, []
    if not fixed and only_second.any():
        values = (
            np.where(only_second, second, first)
            if only_first.sum() > only_second.sum()
            else np.where(only_first, first, second)
        )
        if only_first.any():
            remarks.append("both the point and the comma were read as decimal marks")
    elif not fixed and (slips := _slips(first, second, only_first)).any():
        values, row = np.where(slips, second, first), int(slips.argmax())
        remarks.append(f"{quoted(cells[row])} was read as {number_text(second[row])}, like the numbers around it")
    negative = (parts["sign"] == "-") | (parts["sign"] == "(")
    values = np.where(negative.fill_null(False).to_numpy(), -values, values)
    numbers = without_units(values, parts["before"].fill_null(parts["after"]), like, unit)
    return numbers._replace(remarks=(*remarks, *numbers.remarks))


def _slips(first: Floats, second: Floats, is_sure: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Cells such as 1.250 among 1,1 and 2,75, whose other mark is a slip of the hand and groups no thousands."""
    rest = np.abs(first[is_sure | (first == second)])
    is_doubtful = np.abs(first) > np.abs(second)
    fits = is_sure.sum() > is_doubtful.sum() and rest.max() < 50
    return is_doubtful & (np.abs(second) <= 2 * rest.max()) if fits else np.zeros(len(first), bool)


def doubtful_row(cells: pl.Series, values: Floats) -> int | None:
    """A row such as 1,234 whose value depends on the decimal mark, unless another cell of the column settles it."""
    marked = np.flatnonzero(cells.str.contains("[.,]").fill_null(False).to_numpy() & ~np.isnan(values))
    if not len(marked):
        return None
    digits = _undressed(cells.gather(marked))["digits"]
    return int(marked[0]) if (_is_number(digits, ".") & _is_number(digits, ",")).all() else None


def _plain(cells: pl.Series, decimal: str) -> pl.Series | None:
    """The quick way, for columns of bare numbers and a few words that have no digits."""
    if decimal == ",":
        if cells.str.contains(".", literal=True).any():
            return None
        cells = cells.str.replace(",", ".", literal=True)
    values = cells.cast(pl.Float64, strict=False)
    if values.null_count() > cells.null_count() and cells.filter(values.is_null()).str.contains(r"\d").any():
        return None
    return values


def _undressed(cells: pl.Series) -> pl.DataFrame:
    tidy = cells.str.normalize("NFKC").str.replace_all("[−–]", "-").str.strip_prefix("'")
    for written, meant in ACCOUNTING:
        tidy = tidy.str.replace(written, re.sub(r"\\(\d)", r"${\1}", meant))
    parts = tidy.str.extract_groups(_DRESS).struct.unnest()
    # Accountants put a negative number in brackets; half a pair is no number.
    return parts.with_columns(pl.when((pl.col("sign") == "(") == (pl.col("close") == ")")).then("digits"))


def _is_number(digits: pl.Series, decimal: str) -> pl.Series:
    return digits.str.contains(f"^{number_pattern(decimal)}$")


def _with_mark(digits: pl.Series, decimal: str) -> Floats:
    bare = digits.str.replace_all(f"[{re.escape(_OTHER_MARK[decimal])} '’]", "").str.replace(",", ".", literal=True)
    valid = _is_number(digits, decimal).fill_null(False).to_numpy()
    return np.where(valid, bare.cast(pl.Float64, strict=False).to_numpy(), np.nan)
