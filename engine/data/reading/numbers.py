"""Reads numbers as people write them: either decimal mark, grouped thousands, currency signs, units, per cent."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from engine.arrays import Floats
from engine.data.reading.cells import spread
from engine.data.reading.spelling import CURRENCY, UNIT, number_pattern
from engine.data.reading.wording import named, quoted

_OTHER_MARK = {".": ",", ",": "."}
_DRESS = (
    rf"^(?P<sign>[-+(]?)(?P<before>{CURRENCY})? ?(?P<digits>[-+]?[0-9.,][0-9.,'’ eE+-]*?)"
    rf" ?(?P<after>{CURRENCY}|{UNIT})?(?P<close>\)?)$"
)


class Numbers(NamedTuple):
    # NaN where a cell is not a number.
    values: Floats
    # What was done to the cells, each to follow "In the column, ".
    remarks: tuple[str, ...] = ()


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


def read_numbers(cells: pl.Series, decimal: str, fixed: bool = False) -> Numbers:
    """Unless `decimal` is `fixed`, it gives way where a cell can only be read with the other mark."""
    if cells.dtype != pl.String:
        return Numbers(cells.to_numpy())
    plain = _plain(cells, decimal)
    if plain is not None:
        return Numbers(plain.to_numpy())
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
    negative = (parts["sign"] == "-") | (parts["sign"] == "(")
    values = np.where(negative.fill_null(False).to_numpy(), -values, values)
    return Numbers(_without_units(values, parts, remarks), tuple(remarks))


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
    # Accounting programs write the minus last.
    tidy = tidy.str.replace(r"^([0-9][0-9.,]*)-$", "-${1}")
    parts = tidy.str.extract_groups(_DRESS).struct.unnest()
    # Accountants put a negative number in brackets; half a pair is no number.
    return parts.with_columns(pl.when((pl.col("sign") == "(") == (pl.col("close") == ")")).then("digits"))


def _is_number(digits: pl.Series, decimal: str) -> pl.Series:
    return digits.str.contains(f"^{number_pattern(decimal)}$")


def _with_mark(digits: pl.Series, decimal: str) -> Floats:
    bare = digits.str.replace_all(f"[{re.escape(_OTHER_MARK[decimal])} '’]", "").str.replace(",", ".", literal=True)
    valid = _is_number(digits, decimal).fill_null(False).to_numpy()
    return np.where(valid, bare.cast(pl.Float64, strict=False).to_numpy(), np.nan)


def _without_units(values: Floats, parts: pl.DataFrame, remarks: list[str]) -> Floats:
    units = parts["before"].fill_null(parts["after"])
    found = units.filter(~np.isnan(values)).drop_nulls().unique().sort().to_list()
    if not found:
        return values
    has_unit = units.is_not_null().to_numpy()
    if len(found) > 1:
        remarks.append(f"the units differ ({named(found)}), so the cells that have one are not numbers")
        return np.where(has_unit, np.nan, values)
    # Beside a bare 45, 45% means 45; otherwise it is what a spreadsheet holds for it.
    if found == ["%"] and not (np.abs(values[~has_unit]) > 1).any():
        remarks.append("percentages were read as fractions, 50% as 0.5")
        return np.where(has_unit, values / 100, values)
    remarks.append(f"the unit {quoted(found[0])} was left off")
    return values
