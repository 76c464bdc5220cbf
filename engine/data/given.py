"""New rows that come from Python or the keyboard, and not from a file, as columns like those trained on."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.data.dataset import Column, Dataset
from engine.data.reading.wording import counted, named, quoted
from engine.errors import UserError


def unseen_note(column: Column, is_unseen: NDArray[np.bool_]) -> str:
    labels = named(column.labels[int(index)] for index in np.unique(column.values[is_unseen]))
    return (
        f"In {quoted(column.name)}, {counted(int(is_unseen.sum()), 'row')} had a label not seen in training: {labels}."
    )


def given_table(source: Any, like: Dataset) -> Dataset:
    """Rows from Python: named columns, as in a dict or a data frame; or else an array in the order of the inputs."""
    from engine.data.reading.findings import filled_gaps
    from engine.data.reading.spelling import name_key

    models = like.targets if like.task == "time-series" else like.inputs
    names = list(source) if isinstance(source, Mapping) else list(getattr(source, "columns", ()))
    if isinstance(source, Mapping) or any(isinstance(name, str) for name in names):
        keys = {name_key(str(name)): name for name in names} | {str(name): name for name in names}
        found = [keys.get(model.name, keys.get(name_key(model.name))) for model in models]
        if absent := [model.name for model, name in zip(models, found, strict=True) if name is None]:
            raise UserError(f"The network needs {named(absent, 8)}. The columns given are {named(map(str, names), 8)}.")
        cells = [source[name] for name in found]
    else:
        array = np.asarray(source, None if hasattr(source, "__array__") else object)
        array = array.reshape((-1, 1) if len(models) == 1 else (1, -1)) if array.ndim == 1 else array
        if array.ndim != 2 or array.shape[1] != len(models):
            raise UserError(
                f"Each row should have {counted(len(models), 'value')}, for {named((m.name for m in models), 8)}, "
                f"but the rows have shape {np.shape(array)}."
            )
        cells = list(array.T)
    columns = tuple(given_column(model, values, like) for model, values in zip(models, cells, strict=True))
    if len({len(column.values) for column in columns}) > 1:
        raise UserError("The columns should all have the same number of rows.")
    table = Dataset("Given rows", columns, like.task)
    unseen = [
        unseen_note(column, column.values >= len(model.labels))
        for column, model in zip(columns, models, strict=True)
        if len(column.labels) > len(model.labels)
    ]
    return replace(table, notes=(*unseen, *filled_gaps(table)))


def given_column(model: Column, values: Any, like: Dataset) -> Column:
    """Values of any type as a column like `model`. Unlike in a file, one that makes no sense is an error."""
    import polars as pl

    from engine.data.reading import dates, labels, numbers, spelling

    cells = np.atleast_1d(np.asarray(values, None if hasattr(values, "__array__") else object))
    if cells.ndim != 1:
        raise UserError(f"{quoted(model.name)} should have one value for each row, but has shape {cells.shape}.")
    options = like.import_options
    markers = options.get("missing") or []
    may_be_percent = model.unit == "%" and cells.dtype.kind in "OU" and any(isinstance(cell, str) for cell in cells)
    if model.kind == "number" and cells.dtype.kind in "biufOU" and not (markers or may_be_percent):
        with suppress(ValueError, TypeError, OverflowError):
            if not np.isinf(plain := cells.astype(float)).any():
                return replace(model, values=plain)
    texts = pl.Series(["" if cell is None else str(cell).strip() for cell in cells], dtype=pl.String)
    gaps = {"", *spelling.GAPS, *markers} - {*model.labels, *(options.get("keep") or [])}
    texts = texts.set(texts.is_in(list(gaps)), None)
    if model.has_labels:
        found = labels.read_labels(texts, model.labels, options.get("keep") or ())
        return replace(model, values=found.values, labels=found.labels)
    if model.kind == "date":
        read = dates.read_dates(texts, None, options.get("dates")).values
    else:
        read = numbers.read_numbers(texts, ".", like=model).values
        if (doubtful := numbers.doubtful_row(texts, read)) is not None and "," in (text := texts[doubtful]):
            raise UserError(
                f"{quoted(model.name)} is unclear: the comma of {quoted(text)} may mark decimals or thousands."
            )
    if (unread := np.flatnonzero(~np.isfinite(read) & texts.is_not_null().to_numpy())).size:
        wanted = "a date such as 2024-01-31" if model.kind == "date" else "a number"
        where = f" (row {unread[0] + 1})" if len(texts) > 1 else ""
        raise UserError(f"{quoted(model.name)} should be {wanted}, not {quoted(texts[int(unread[0])])}{where}.")
    marked = numbers.read_numbers(pl.Series(markers, dtype=pl.String), options.get("decimal") or ".").values
    return replace(model, values=np.where(np.isin(read, marked), np.nan, read))
