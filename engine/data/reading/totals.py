"""Rows that add up other rows, and do not say so in a plain word."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from engine.data.dataset import Column
from engine.data.reading.spelling import GROUP_TOTAL

_FEWEST_ROWS = 5


def group_totals(cells: pl.Series) -> np.typing.NDArray[np.bool_]:
    """Where "North Total" closes a run of "North", as in a spreadsheet's subtotals and pivot tables."""
    closes = cells.str.contains(GROUP_TOTAL).fill_null(False)
    if closes.any():
        closes &= cells.str.replace(GROUP_TOTAL, "").eq_missing(cells.forward_fill().shift()) & cells.is_unique()
    return closes.to_numpy()


def ends_in_totals(columns: Sequence[Column]) -> bool:
    """Whether most numbers of the last row are the sums of those above them."""
    filled = [each.values for each in columns if each.kind == "number" and not np.isnan(each.values[-1])]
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
