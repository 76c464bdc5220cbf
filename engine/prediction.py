"""Using a network on new rows: from a file, from Python, or typed in."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.arrays import Floats, Indices
from engine.data.dataset import Column, Dataset
from engine.data.encoding import CategoryCode, Encoder
from engine.data.reading import ImportOptions, Pasted, read_like
from engine.data.reading.options import PROPOSED
from engine.data.reading.wording import counted, listed, named, quoted
from engine.data.series import lags, time_order, windows
from engine.errors import UserError
from engine.export.tables import write_columns
from engine.progress import Progress, unwatched
from engine.training.snapshot import Snapshot

Rows = str | Path | Pasted | Mapping[str, ArrayLike] | ArrayLike

_BLOCK_VALUES = 2_000_000


@dataclass(frozen=True, eq=False)
class Predictions:
    """One for each row that was given and then, for a time series, one for each step of the forecast."""

    # Class names, or numbers in the table's own units with a column for each of several targets.
    # Where there is no prediction, an empty name or NaN.
    values: NDArray[Any]
    # A column for each of `classes`; None unless the task is classification.
    probabilities: Floats | None
    classes: tuple[str, ...]
    notes: tuple[str, ...]
    # The rows as they were given, followed by the new columns.
    columns: tuple[Column, ...] = field(repr=False)

    def write_csv(self, file: BinaryIO, progress: Progress = unwatched) -> None:
        write_columns(self.columns, file, progress)


def predict(
    snapshot: Snapshot, source: Rows, options: ImportOptions = PROPOSED, progress: Progress = unwatched
) -> Predictions:
    encoder = snapshot.data.encoder
    if isinstance(source, str | Path | Pasted):
        file = source if isinstance(source, Pasted) else Path(source).expanduser()
        table = read_like(file, snapshot.dataset, options, lambda share: progress(0.7 * share))
    else:
        table = _given_table(source, snapshot.dataset)
    notes, given = (
        [*table.notes, *_unlearned_labels(table, snapshot)],
        table.columns,
    )
    if table.task == "time-series":
        outputs, given = _forecast(snapshot, table, notes, progress)
    else:
        outputs = _outputs(snapshot, table, notes, progress)
    notes += _far_out(table, snapshot.dataset)
    names, probabilities = prediction_names(encoder), None
    if encoder.classes:
        is_absent, probabilities = np.isnan(outputs[:, 0]), class_probabilities(encoder, outputs)
        indices = encoder.class_indices(outputs)
        values: NDArray[Any] = np.array([*encoder.classes, ""], object)[np.where(is_absent, -1, indices)]
        added = [Column(names[0], "category", "ignore", np.where(is_absent, np.nan, indices), encoder.classes)]
        added += _number_columns(names[1:], probabilities)
    else:
        numbers = encoder.in_own_units(outputs)
        values, added = numbers[:, 0] if len(names) == 1 else numbers, _number_columns(names, numbers)
    return Predictions(values, probabilities, encoder.classes, tuple(notes), (*_making_way(given, names), *added))


def prediction_names(encoder: Encoder) -> tuple[str, ...]:
    """The columns that predicting adds."""
    if encoder.classes or len(encoder.output_names) == 1:
        return ("prediction", *(f"probability: {name}" for name in encoder.classes))
    return tuple(f"prediction: {name}" for name in encoder.output_names)


def class_probabilities(encoder: Encoder, outputs: Floats) -> Floats:
    """The outputs as shares of 1. Only softmax gives that by itself, and linear outputs may even be negative."""
    scores: Floats = np.maximum(encoder.class_scores(outputs).astype(float), 1e-300)
    scores /= scores.sum(axis=1, keepdims=True)
    return scores


def typed_row(snapshot: Snapshot, texts: Mapping[str, str]) -> tuple[Column, ...]:
    """One-row columns from what was typed for each input. The targets are there only if all of them were typed."""
    table, encoder = snapshot.data.table, snapshot.data.encoder
    if unknown := texts.keys() - {column.name for column in table.columns}:
        raise UserError(f"The table has no column {named(sorted(unknown))}.")
    labels = {
        code.column: code.labels for code in (*encoder.inputs, *encoder.targets) if isinstance(code, CategoryCode)
    }

    def read(model: Column) -> Column:
        if model.name in labels:
            model = replace(model, kind="category", labels=labels[model.name])
        column = _given_column(model, [texts.get(model.name) or None], table)
        if unseen := column.labels[len(model.labels) :]:
            raise UserError(f"{quoted(model.name)} can be {named(model.labels, 8)}, not {quoted(unseen[0])}.")
        return column

    inputs, targets = tuple(map(read, table.inputs)), tuple(map(read, table.targets))
    if np.isnan(_outputs(snapshot, replace(table, columns=inputs), [], unwatched)).any():
        raise UserError("These numbers are too large for the network to work with.")
    return inputs if any(np.isnan(column.values[0]) for column in targets) else inputs + targets


def _outputs(snapshot: Snapshot, table: Dataset, notes: list[str], progress: Progress) -> Floats:
    """The network's outputs for every row, a block at a time. A row that overflows gets NaN."""
    network, encoder = snapshot.network, snapshot.data.encoder
    outputs, block = np.empty((table.rows, network.sizes[-1])), max(1, _BLOCK_VALUES // network.sizes[0])
    with np.errstate(all="ignore"):
        for start in range(0, table.rows, block):
            progress(0.7 + 0.3 * start / table.rows)
            rows = np.arange(start, min(start + block, table.rows))
            inputs = encoder.encode_inputs(table.columns, rows).astype(network.dtype, copy=False)
            outputs[rows] = np.where(np.isfinite(inputs).all(axis=1, keepdims=True), network.predict(inputs), np.nan)
        overflowed = ~np.isfinite(encoder.in_own_units(outputs)).all(axis=1)
    if count := int(overflowed.sum()):
        outputs[overflowed] = np.nan
        notes.append(f"{counted(count, 'row')} held numbers too large for the network, and got no prediction.")
    return outputs


def _forecast(
    snapshot: Snapshot, table: Dataset, notes: list[str], progress: Progress
) -> tuple[Floats, tuple[Column, ...]]:
    """The outputs in the order of the rows and then past their end; and the columns, lengthened to match."""
    ahead, reach = snapshot.settings.horizon, lags(snapshot.settings)[0]
    if table.rows <= reach - ahead:
        raise UserError(f"One window takes {reach - ahead + 1:,} values, but the series has only {table.rows:,}.")
    places: Indices = np.concatenate([time_order(table), table.rows + np.arange(ahead)])
    outputs = np.full((len(places), 1), np.nan)
    outputs[places[reach:]] = _outputs(snapshot, windows(table, snapshot.settings, ahead), notes, progress)
    if gaps := int(np.isnan(table.targets[0].values).sum()):
        notes.append(f"{counted(gaps, 'gap')} in the series counted as the mean of the training rows.")
    notes.append(
        f"No prediction for the earliest {counted(reach, 'row')}, for want of a whole window. "
        f"Added {counted(ahead, 'row')} of forecast past the end."
    )
    given = [replace(column, values=np.append(column.values, [np.nan] * ahead)) for column in table.columns]
    steps = Column("steps ahead", "number", "ignore", np.append(np.full(table.rows, np.nan), 1 + np.arange(ahead)))
    return outputs, (*_making_way(given, [steps.name]), steps)


def _number_columns(names: Sequence[str], values: Floats) -> list[Column]:
    return [Column(name, "number", "ignore", column) for name, column in zip(names, values.T, strict=True)]


def _making_way(columns: Sequence[Column], names: Sequence[str]) -> Iterator[Column]:
    """The columns, renamed where they have one of these names, as when predictions are fed in again."""
    wanted, taken = set(names), {*names, *(column.name for column in columns)}
    for column in columns:
        name = column.name
        while column.name in wanted and name in taken:
            name += " (given)"
        taken.add(name)
        yield replace(column, name=name)


def _unlearned_labels(table: Dataset, snapshot: Snapshot) -> Iterator[str]:
    """Notes on labels that the table had only outside its training rows. The network has no unit for them either."""
    columns, models = ({column.name: column for column in each.columns} for each in (table, snapshot.dataset))
    for code in snapshot.data.encoder.inputs:
        if isinstance(code, CategoryCode) and (unlearned := set(models[code.column].labels) - set(code.labels)):
            column = columns[code.column]
            is_unlearned = np.isin(column.values, [n for n, label in enumerate(column.labels) if label in unlearned])
            if is_unlearned.any():
                yield _unseen_note(column, is_unlearned)


def _far_out(table: Dataset, trained: Dataset) -> Iterator[str]:
    """A note on numbers further from those trained on than these are from each other. Often the unit is another."""
    columns, found = {column.name: column for column in table.columns}, []
    for name, (low, high) in number_ranges(trained).items():
        values = columns[name].values
        if len(far := values[(values < 2 * low - high) | (values > 2 * high - low)]):
            found.append(f"{far[0]:g} in {quoted(name)} (trained on {low:g} to {high:g})")
    if found:
        yield f"Some values lie far outside the table's, so their predictions are unsure: {listed(found, 3)}."


def number_ranges(dataset: Dataset) -> dict[str, tuple[float, float]]:
    """The lowest and highest value of each column of numbers that goes into the network. Pixels have no own range."""
    given = () if dataset.image else dataset.targets if dataset.task == "time-series" else dataset.inputs
    numbers = [each for each in given if each.kind == "number" and each.largest]
    return {each.name: (float(np.nanmin(each.values)), float(np.nanmax(each.values))) for each in numbers}


def _unseen_note(column: Column, is_unseen: NDArray[np.bool_]) -> str:
    labels = named(column.labels[int(index)] for index in np.unique(column.values[is_unseen]))
    return (
        f"In {quoted(column.name)}, {counted(int(is_unseen.sum()), 'row')} had a label not seen in training: {labels}."
    )


def _given_table(source: Any, like: Dataset) -> Dataset:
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
    columns = tuple(_given_column(model, values, like) for model, values in zip(models, cells, strict=True))
    if len({len(column.values) for column in columns}) > 1:
        raise UserError("The columns should all have the same number of rows.")
    table = Dataset("Given rows", columns, like.task)
    unseen = [
        _unseen_note(column, column.values >= len(model.labels))
        for column, model in zip(columns, models, strict=True)
        if len(column.labels) > len(model.labels)
    ]
    return replace(table, notes=(*unseen, *filled_gaps(table)))


def _given_column(model: Column, values: Any, like: Dataset) -> Column:
    """Values of any type as a column like `model`. Unlike in a file, one that makes no sense is an error."""
    import polars as pl

    from engine.data.reading import dates, labels, numbers, spelling

    cells = np.atleast_1d(np.asarray(values, None if hasattr(values, "__array__") else object))
    if cells.ndim != 1:
        raise UserError(f"{quoted(model.name)} should have one value for each row, but has shape {cells.shape}.")
    options = like.import_options
    markers = options.get("missing") or []
    may_be_percent = model.unit == "%" and any(isinstance(cell, str) for cell in cells)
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
