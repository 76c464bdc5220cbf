"""Rows that add up other rows, and do not say so in a plain word."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from engine.arrays import Floats
from engine.data.dataset import Column
from engine.data.reading.spelling import GROUP_TOTAL

_FEWEST_ROWS = 5


def group_totals(cells: pl.Series) -> np.typing.NDArray[np.bool_]:
    """Where "North Total" closes a run of "North", as in a spreadsheet's subtotals and pivot tables."""
    closes = cells.str.contains(GROUP_TOTAL).fill_null(False)
    if closes.any():
        closes &= cells.str.replace(GROUP_TOTAL, "").eq_missing(cells.forward_fill().shift()) & cells.is_unique()
    return closes.to_numpy()


def row_of_totals(columns: Sequence[Column]) -> int | None:
    """The last row or the first, if most of its numbers are the sums of all the other rows."""
    numbers = [each.values for each in columns if each.kind == "number"]
    return -1 if _ends_in_totals(numbers) else 0 if _ends_in_totals([values[::-1] for values in numbers]) else None


def _ends_in_totals(numbers: Sequence[Floats]) -> bool:
    filled = [values for values in numbers if not np.isnan(values[-1])]
    if not filled or len(filled[0]) < _FEWEST_ROWS:
        return False
    # In a series that doubles, each value is about the sum of the earlier ones too.
    large = [values for values in filled if abs(values[-1]) > 2.5 * np.nanmax(np.abs(values[-6:-1]), initial=0)]
    sums = [
        values
        for values in large
        if np.isclose(values[-1], np.nansum(values[:-1]), rtol=1e-3 if values[-1] % 1 else 1e-9, atol=0)
        and np.count_nonzero(np.nan_to_num(values[:-1])) > 2
    ]
    return len(sums) > len(filled) / 2
