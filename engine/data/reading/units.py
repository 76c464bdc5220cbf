"""Takes units and per cent signs off numbers, so that every cell of a column is on one scale."""

from typing import NamedTuple

import numpy as np
import polars as pl

from engine.arrays import Floats
from engine.data.dataset import Column
from engine.data.reading.spelling import SAME_UNITS
from engine.data.reading.wording import named, quoted
from engine.errors import UserError


class Numbers(NamedTuple):
    # NaN where a cell is not a number.
    values: Floats
    # What was done to the cells, each to follow "In the column, ".
    remarks: tuple[str, ...] = ()
    # Those that the cells were written in. Several leave the cells unread, and "%" means that 50% became 0.5.
    units: tuple[str, ...] = ()


def without_units(values: Floats, written: pl.Series | None, like: Column | None, declared: str) -> Numbers:
    """`written` is each cell's unit, and `declared` the one in a row of units under the header.

    New rows keep to the scale of `like`, the column that was trained on.
    """
    # A table to train on keeps its bare numbers as they are, even under a per cent sign.
    if declared and (like or declared != "%"):
        written = pl.repeat(declared, len(values), eager=True) if written is None else written.fill_null(declared)
    if written is None and not (like and like.unit):
        return Numbers(values)
    found, has_unit = tuple[str, ...](), np.zeros(len(values), bool)
    if written is not None:
        units = written.replace(SAME_UNITS)
        found = tuple(units.filter(~np.isnan(values)).drop_nulls().unique().sort())
        has_unit = units.is_not_null().to_numpy()
    if like and like.unit and (others := [unit for unit in found if unit != like.unit]):
        raise UserError(
            f"{quoted(like.name)} has values in {named(others)}, but the network was trained on {quoted(like.unit)}. "
            "Convert them first."
        )
    if len(found) > 1:
        remark = f"the units differ ({named(found)}), so the cells that have one are not numbers until they agree"
        return Numbers(np.where(has_unit, np.nan, values), (remark,), found)
    bare = np.abs(values[~has_unit])
    if like and like.unit == "%" and (bare > 0).any():
        if (bare > max(1, 2 * like.largest)).any():
            return Numbers(_fractions(values), ("bare numbers were read as percentages too, 50 as 0.5",), ("%",))
        remark = "bare numbers were read as fractions, 0.5 as 50%"
        return Numbers(np.where(has_unit, _fractions(values), values), (remark,), ("%",))
    # Beside a bare 45, 45% means 45; otherwise it is what a spreadsheet holds for it.
    if found == ("%",) and (like.unit == "%" or like.largest <= 1 if like else not (bare > 1).any()):
        remark = "percentages were read as fractions, 50% as 0.5"
        return Numbers(np.where(has_unit, _fractions(values), values), (remark,), found)
    remarks = tuple(f"the unit {quoted(unit)} was left off" for unit in found if not declared)
    return Numbers(values, remarks, () if found == ("%",) else found)


def _fractions(percentages: Floats) -> Floats:
    # Rounded, or 1.3% would be written back as 0.013000000000000001.
    return np.round(percentages / 100, 15)
