"""A table as the rest of the engine sees it, wherever it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any, Literal

import numpy as np

from engine.arrays import Floats, Indices

Kind = Literal["number", "category", "date", "text"]
Role = Literal["input", "target", "ignore"]
Task = Literal["classification", "regression", "time-series", "compression"]

DAY_ZERO = datetime(1970, 1, 1)


def number_text(value: float) -> str:
    """A number as a person would type it: 3, not 3.0."""
    return f"{value:.15g}"


@dataclass(frozen=True, eq=False)
class Column:
    """One float64 for each row: the number, the days since DAY_ZERO, or an index into `labels`. NaN is a gap."""

    name: str
    kind: Kind
    role: Role
    values: Floats
    labels: tuple[str, ...] = ()
    # What the numbers were written in, such as "kg". With "%", 50% is held as 0.5.
    unit: str = ""

    @property
    def largest(self) -> float:
        """The largest size of a value."""
        return float(np.nanmax(np.abs(self.values), initial=0))

    @property
    def has_labels(self) -> bool:
        return self.kind in ("category", "text")

    def cell(self, row: int) -> str:
        """The value of one row in the table's own terms; empty for a gap."""
        value = float(self.values[row])
        if np.isnan(value):
            return ""
        if self.has_labels:
            return self.labels[int(value)]
        if self.kind == "date":
            moment = DAY_ZERO + timedelta(seconds=round(value * 86_400))
            return moment.isoformat(" ").removesuffix(" 00:00:00")
        return number_text(value)

    def as_category(self) -> "Column":
        """The same column with each distinct value as a label, as when the numbers 1, 2 and 3 name classes."""
        if self.has_labels:
            return self
        present = np.flatnonzero(~np.isnan(self.values))
        _, first, codes = np.unique(self.values[present], return_index=True, return_inverse=True)
        values = np.full(len(self.values), np.nan)
        values[present] = codes
        return replace(self, kind="category", values=values, labels=tuple(self.cell(row) for row in present[first]))


@dataclass(frozen=True)
class ImageShape:
    """How the inputs of one row fold into a picture."""

    height: int
    width: int
    column_major: bool = False


@dataclass(frozen=True, eq=False)
class Dataset:
    """Every row of a table, those without a target included, and what is to be learned from it."""

    name: str
    columns: tuple[Column, ...]
    task: Task
    # What was skipped, filled or found suspicious, as sentences for the user.
    notes: tuple[str, ...] = ()
    # For each row, its line in the file, counted from 1.
    lines: Indices | None = None
    image: ImageShape | None = None
    # The key of the built-in dataset that this is.
    builtin: str | None = None
    # The settings that decide the rows of a generated dataset.
    shaped_by: tuple[str, ...] = ()
    # How the file was read, as JSON values.
    import_options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    @property
    def inputs(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role == "input")

    @property
    def targets(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role == "target")
