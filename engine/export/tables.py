"""Columns as CSV that is safe to open in a spreadsheet."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from engine.data.dataset import Column
from engine.progress import Progress, unwatched
from engine.training.snapshot import Snapshot

if TYPE_CHECKING:
    import polars as pl

# A signed number, or a sign by itself, is no formula.
FORMULA = r"(?![-+][0-9.,]*(?:[0-9][eE][-+]?[0-9]+)?%?\Z)(?:\s*[-+=@]|[\t\r])"
_FORMULA = re.compile(FORMULA)
_BLOCK_CELLS = 1_000_000


def as_text(cell: str) -> str:
    """The cell, with an apostrophe before it if a spreadsheet would take it for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def write_columns(columns: Sequence[Column], file: BinaryIO, progress: Progress = unwatched) -> None:
    import polars as pl

    def write(cells: Sequence[pl.Series]) -> None:
        frame = pl.DataFrame([series.alias(str(place)) for place, series in enumerate(cells)])
        # Written by Python rather than by polars, so that a full disk or a closed pipe raises the usual errors.
        file.write(frame.write_csv(include_header=False, null_value='""' if len(cells) == 1 else "").encode())

    write([pl.Series([as_text(column.name)]) for column in columns])
    labels = [pl.Series([as_text(label) for label in column.labels], dtype=pl.String) for column in columns]
    rows, block = len(columns[0].values), max(1000, _BLOCK_CELLS // len(columns))
    for start in range(0, rows, block):
        progress(start / rows)
        write([_cells(column, own, slice(start, start + block)) for column, own in zip(columns, labels, strict=True)])


def history_columns(snapshot: Snapshot) -> list[Column]:
    training, validation = snapshot.errors
    columns = {
        "epoch": np.arange(len(training), dtype=float),
        "training_error": training,
        "validation_error": validation,
    }
    return [Column(name, "number", "ignore", values) for name, values in columns.items()]


def _cells(column: Column, labels: "pl.Series", rows: slice) -> "pl.Series":
    import polars as pl

    values = pl.Series(np.ascontiguousarray(column.values[rows], float), nan_to_null=True)
    if column.has_labels:
        return labels.gather(values.cast(pl.Int64))
    if column.kind == "date":
        moments = ((values * 86_400).round() * 1000).cast(pl.Int64).cast(pl.Datetime("ms"))
        return moments.dt.to_string("%Y-%m-%d %H:%M:%S").str.strip_suffix(" 00:00:00")
    return values.cast(pl.String).str.strip_suffix(".0")
