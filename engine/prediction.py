"""Using a network on new rows: from a file, from Python, or typed in."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.arrays import Floats, Indices
from engine.data.dataset import Column, Dataset
from engine.data.encoding import CategoryCode, Encoder
from engine.data.given import given_column, given_table, unseen_note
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
        table = given_table(source, snapshot.dataset)
    notes, given = [*table.notes, *_unlearned_labels(table, snapshot)], table.columns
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
        column = given_column(model, [texts.get(model.name) or None], table)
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
                yield unseen_note(column, is_unlearned)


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
