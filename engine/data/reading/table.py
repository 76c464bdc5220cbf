"""Takes a source through every stage of reading, to a dataset with roles and notes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from engine.data.dataset import Column, Dataset, Role
from engine.data.reading.cells import Cells, stage
from engine.data.reading.columns import ColumnReader, unique_names
from engine.data.reading.findings import findings
from engine.data.reading.formats import read_cells
from engine.data.reading.layout import find_table
from engine.data.reading.options import ImportOptions, Preview, Source
from engine.data.reading.proposal import is_id, propose_image, propose_targets, propose_task
from engine.data.reading.totals import row_of_totals
from engine.data.reading.wording import counted, named
from engine.data.roles import check_trainable, find_column, with_roles
from engine.errors import UserError
from engine.progress import Progress

Value = TypeVar("Value")


def preview(source: Source, options: ImportOptions, progress: Progress) -> Preview:
    dataset, sheets = None, tuple[str, ...]()
    try:
        cells = read_cells(source, options, stage(progress, 0, 0.5))
        sheets, options = cells.sheets, cells.options
        cells = find_table(cells)
        dataset, options, problem = _dataset(source.name, cells, stage(progress, 0.5, 1))
        if not problem:
            check_trainable(dataset)
    except UserError as error:
        problem = str(error)
    progress(1)
    return Preview(dataset, options, problem, sheets)


def _dataset(name: str, cells: Cells, progress: Progress) -> tuple[Dataset, ImportOptions, str]:
    """The dataset, the options as they were resolved, and any doubt that the user must settle."""
    notes, titles = list(cells.notes), cells.names or ()
    filled = [number for number, column in enumerate(cells.frame) if column.count()]
    if not filled:
        raise UserError("The table has no rows of data.")
    if empty := [titles[number] for number in sorted({*range(len(titles))} - {*filled})]:
        which = f": {named(filter(None, empty))}" if any(empty) else ""
        notes.append(f"Left out {counted(len(empty), 'empty column')}{which}.")
    names = unique_names([titles[number] for number in filled], notes)
    kinds = {**cells.kinds, **_by_name(cells.options.kinds, names)}
    reader, columns = ColumnReader(cells), []
    for done, (number, title) in enumerate(zip(filled, names, strict=True)):
        progress(0.9 * done / len(names))
        columns.append(reader.read(title, cells.frame.to_series(number), kinds.get(title)))
    if (end := row_of_totals(columns)) is not None:
        note = f"Skipped line {cells.lines[end]}, whose numbers are the totals of the other rows."
        rest = slice(-1) if end else slice(1, None)
        others = replace(cells, frame=cells.frame[rest], lines=cells.lines[rest], notes=(*cells.notes, note))
        return _dataset(name, others, progress)
    dataset = _assigned(Dataset(name, tuple(columns), "regression", lines=cells.lines), cells)
    progress(0.95)
    options = replace(reader.options, target=tuple(each.name for each in dataset.targets), task=dataset.task)
    notes += [*reader.notes, *findings(dataset)]
    return replace(dataset, notes=tuple(notes), import_options=options.as_json()), options, reader.problem


def _by_name(choices: Mapping[str, Value], names: Sequence[str]) -> dict[str, Value]:
    return {names[find_column(names, column)]: value for column, value in choices.items()}


def _assigned(dataset: Dataset, cells: Cells) -> Dataset:
    """The dataset with the roles and the task that the user chose, and proposals for the rest."""
    options, columns = cells.options, dataset.columns
    names = [column.name for column in columns]
    roles = _by_name(options.roles, names)
    wanted = {names[find_column(names, target)] for target in options.target}
    wanted |= {name for name, role in roles.items() if role == "target"}
    free = [column for column in columns if column.name not in roles]
    if options.task in ("regression", "time-series"):
        free = [column for column in free if not column.has_labels] or free
    proposed = [column for column in free if column.name in cells.target] or propose_targets(free)
    targets = [column for column in columns if column.name in wanted] or proposed
    if options.task in ("classification", "time-series") and not wanted:
        targets = targets[:1]
    given: dict[str, Role] = {}
    if len(proposed) > 1 and any(column in proposed for column in targets):
        # The outputs that were not chosen are still no inputs.
        given = {column.name: "ignore" for column in proposed}
    pixels = _pixels([column for column in columns if column not in targets and roles.get(column.name) != "ignore"])
    image = cells.image or propose_image(pixels, cells.column_major)
    if options.task == "compression" and not image and (image := propose_image(_pixels(columns), cells.column_major)):
        pixels, targets = _pixels(columns), []
    if image:
        given |= {column.name: "input" if column in pixels else "ignore" for column in (*targets, *pixels)}
    task = options.task or propose_task(columns, targets)
    dataset = with_roles(
        dataset, targets, task, given | {name: role for name, role in roles.items() if role != "target"}
    )
    whole = image and len(dataset.inputs) == image.height * image.width and not any(c.labels for c in dataset.inputs)
    return replace(dataset, image=image if whole and all(c.name not in cells.target for c in dataset.inputs) else None)


def _pixels(columns: Sequence[Column]) -> list[Column]:
    numbers = [column for column in columns if column.kind == "number"]
    return numbers[1:] if numbers and is_id(numbers[0], first=True) else numbers
