"""Reads new rows so that their columns agree with those of the table that a network was trained on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.data.dataset import Column, Dataset
from engine.data.reading.cells import Cells, stage
from engine.data.reading.columns import ColumnReader, unique_names
from engine.data.reading.findings import filled_gaps
from engine.data.reading.formats import read_cells
from engine.data.reading.layout import find_table
from engine.data.reading.options import ImportOptions, Source
from engine.data.reading.spelling import name_key
from engine.data.reading.wording import counted, named, quoted
from engine.errors import UserError
from engine.progress import Progress


def read_like(source: Source, like: Dataset, options: ImportOptions, progress: Progress) -> Dataset:
    labels = {label for column in like.columns if column.kind == "category" for label in column.labels}
    keys = {name_key(column.name) for column in like.columns}
    cells = find_table(read_cells(source, options, stage(progress, 0, 0.5)), keys, labels)
    notes, titles = list(cells.notes), cells.names or ()
    matches = _match(cells, like, notes)
    shown = [n for n, column in enumerate(cells.frame) if n in matches or titles[n] or column.count()]
    # Matched columns are named first, so that no other column can take one of their names.
    order = sorted(shown, key=lambda number: number not in matches)
    wanted = [matches[n].name if n in matches else titles[n] or f"Column {shown.index(n) + 1}" for n in order]
    names = dict(zip(order, unique_names(wanted, []), strict=True))
    reader, columns = ColumnReader(cells, _usual(like, cells)), []
    for done, number in enumerate(shown):
        progress(0.5 + done / len(shown) / 2)
        series, model = cells.frame.to_series(number), matches.get(number)
        if model and (model.role != "ignore" or model.kind == "date"):
            column = replace(reader.read(model.name, series, model.kind, model), role=model.role)
            notes += _unseen(column, model)
        else:
            column = replace(reader.read_aside(names[number], series), role="ignore")
        columns.append(column)
    if reader.problem:
        raise UserError(reader.problem)
    dataset = Dataset(source.name, tuple(columns), like.task, lines=cells.lines, image=like.image)
    notes += [*reader.notes, *filled_gaps(dataset)]
    return replace(dataset, notes=tuple(notes), import_options=reader.options.as_json())


def _usual(like: Dataset, cells: Cells) -> ImportOptions:
    saved = like.import_options
    # Whoever has changed to commas between the cells has changed to decimal points too.
    has_changed = cells.options.separator == "," != saved.get("separator")
    return ImportOptions(
        decimal="." if has_changed else saved.get("decimal"),
        dates=saved.get("dates"),
        missing=tuple(saved.get("missing") or ()),
        keep=tuple(saved.get("keep") or ()),
    )


def _match(cells: Cells, like: Dataset, notes: list[str]) -> dict[int, Column]:
    """For the position of each column that `like` has too, that column of `like`."""
    required = like.targets if like.task == "time-series" else like.inputs
    titles = cells.names or ()
    used = [number for number, column in enumerate(cells.frame) if titles[number] or column.count()]
    matches = {}
    if any(titles):
        names = dict(zip(unique_names([titles[number] for number in used], []), used, strict=True))
        matches = _by_name(names, like.columns)
        absent = [column.name for column in required if column not in matches.values()]
        if not absent:
            return matches
        if like.import_options.get("header") is not False:
            raise UserError(
                f"The file has no {'column' if len(absent) == 1 else 'columns'} {named(absent, 8)}, "
                f"which the network needs. It has {named(names, 8)}."
            )
    without_targets = [column for column in like.columns if column.role != "target"]
    in_use = [column for column in like.columns if column.role != "ignore"]
    # A column may be empty in a few new rows and still hold its place.
    for positions in (range(max(used, default=-1) + 1), used, range(cells.frame.width)):
        for layout in (like.columns, without_targets, in_use, required):
            if len(layout) == len(positions) and all(column in layout for column in required):
                notes.append(f"Matched the columns by their position, as {named(c.name for c in layout)}.")
                return dict(zip(positions, layout, strict=True))
    raise UserError(
        f"The file has {counted(len(used), 'column')} and no names to match them by. "
        f"The network needs {len(required)}: {named((column.name for column in required), 8)}."
    )


def _by_name(positions: dict[str, int], columns: Sequence[Column]) -> dict[int, Column]:
    exact = {positions[column.name]: column for column in columns if column.name in positions}
    spare = {name_key(name): number for name, number in reversed(positions.items()) if number not in exact}
    for column in columns:
        if column.name not in positions and name_key(column.name) in spare:
            exact[spare.pop(name_key(column.name))] = column
    return exact


def _unseen(column: Column, model: Column) -> list[str]:
    if column.kind != "category" or not (labels := column.labels[len(model.labels) :]):
        return []
    rows = int(np.count_nonzero(column.values >= len(model.labels)))
    return [f"In {quoted(column.name)}, {counted(rows, 'row')} had a label not seen in training: {named(labels)}."]
