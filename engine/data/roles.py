"""Which columns are inputs and targets, for which task, and whether that can be trained."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from engine import limits
from engine.data.dataset import Column, Dataset, Role, Task
from engine.data.reading.findings import findings
from engine.data.reading.proposal import is_constant, present, propose_task, reason_to_ignore
from engine.data.reading.spelling import name_key
from engine.data.reading.wording import counted, named, quoted
from engine.errors import UserError


def retarget(dataset: Dataset, targets: Sequence[str], task: Task | None = None) -> Dataset:
    """The same table with other targets or another task. Given no targets, it keeps those it has."""
    names = [column.name for column in dataset.columns]
    chosen = [dataset.columns[find_column(names, target)] for target in targets] or list(dataset.targets)
    chosen = list(dict.fromkeys(chosen))
    task = task or (propose_task(dataset.columns, chosen) if targets else dataset.task)
    kept: dict[str, Role] = {}
    if dataset.task != "time-series":
        kept = {each.name: "ignore" if each.role == "ignore" else "input" for each in dataset.columns}
    if task == "compression" and dataset.image:
        # A picture's label is not one of its pixels.
        kept |= {each.name: "ignore" for each in dataset.targets}
    outdated = set(findings(dataset))
    changed = with_roles(dataset, chosen, task, kept)
    if [each.name for each in changed.inputs] != [each.name for each in dataset.inputs]:
        changed = replace(changed, image=None)
    check_trainable(changed)
    options = dict(dataset.import_options)
    if options:
        options |= {"target": [each.name for each in changed.targets], "task": task}
    notes = (*(note for note in dataset.notes if note not in outdated), *findings(changed))
    return replace(changed, notes=notes, import_options=options)


def find_column(names: Sequence[str], wanted: str) -> int:
    """The position of a column given by its name or, failing that, by its number counted from 1."""
    if wanted in names:
        return names.index(wanted)
    keys = [name_key(name) for name in names]
    if keys.count(name_key(wanted)) == 1:
        return keys.index(name_key(wanted))
    if wanted.strip() in (numbers := [str(number + 1) for number in range(len(names))]):
        return numbers.index(wanted.strip())
    raise UserError(
        f"There is no column {quoted(wanted)}. The table has {counted(len(names), 'column')}: {named(names, 12)}."
    )


def with_roles(dataset: Dataset, targets: Sequence[Column], task: Task, given: Mapping[str, Role]) -> Dataset:
    """The dataset with these targets. Other columns take the role `given`, or else are inputs if they would help."""
    roles: dict[str, Role] = {}
    for number, column in enumerate(dataset.columns):
        if column in targets and task != "compression":
            roles[column.name] = "target"
        elif task == "time-series":
            roles[column.name] = "ignore"
        else:
            roles[column.name] = given.get(column.name) or (
                "ignore" if reason_to_ignore(column, not number) else "input"
            )
    if "input" not in roles.values() and task != "time-series":
        # With nothing else to go on, a counter or a date is the x of a curve.
        spare = (each for each in dataset.columns if roles[each.name] == "ignore" and each.name not in given)
        if axis := next((each for each in spare if not each.has_labels and not is_constant(each)), None):
            roles[axis.name] = "input"
    columns = (replace(each, role=roles[each.name]) for each in dataset.columns)
    return replace(dataset, columns=tuple(map(_usable, columns)), task=task)


def _usable(column: Column) -> Column:
    """Text that is put to use is a category."""
    return replace(column, kind="category") if column.kind == "text" and column.role != "ignore" else column


def check_trainable(dataset: Dataset) -> None:
    """Raise a UserError that says why nothing can be learned from the dataset, if so."""
    if dataset.rows < 2:
        raise UserError("The table has only one row of data. Training needs at least two.")
    if dataset.task != "compression":
        _check_targets(dataset)
    if dataset.task != "time-series" and all(map(is_constant, dataset.inputs)):
        if len(dataset.columns) == 1:
            raise UserError("The table has only one column. If it should have more, set the separator.")
        raise UserError("No column is left to learn from. At least one input must have values that vary.")
    widths = {each.name: max(1, len(each.labels)) for each in dataset.inputs}
    for target in dataset.targets:
        widths[target.name] = len(target.as_category().labels) if dataset.task == "classification" else 1
    if (cells := dataset.rows * sum(widths.values())) > limits.CELLS:
        widest = max(widths, key=widths.__getitem__)
        raise UserError(
            f"With a unit for each label the table has {cells:,} cells; the limit is {limits.CELLS:,}. "
            f"{quoted(widest)} alone has {counted(widths[widest], 'label')}."
        )


def _check_targets(dataset: Dataset) -> None:
    targets, task = dataset.targets, dataset.task
    if not targets:
        raise UserError("Choose a target: the column that the network should predict.")
    if len(targets) > 1 and task != "regression":
        raise UserError(f"Only regression can have several targets. Choose one of {named(t.name for t in targets)}.")
    for target in targets:
        name, values = quoted(target.name), present(target)
        if not len(values):
            raise UserError(f"The target, {name}, has no values. Choose another.")
        if is_constant(target):
            value = quoted(target.cell(int(np.argmax(~np.isnan(target.values)))))
            what = "a single class" if task == "classification" else "the same value in every row"
            raise UserError(f"The target, {name}, has {what}, {value}, so there is nothing to learn. Choose another.")
        if task != "classification" and target.has_labels:
            advice = "Choose classification, or another target." if len(targets) == 1 else "Choose one target."
            raise UserError(f"The target, {name}, holds labels, and this task needs numbers. {advice}")
        if task == "classification" and (classes := len(np.unique(values))) > max(10, 0.9 * len(values)):
            advice = "another target" if target.has_labels else "regression"
            raise UserError(
                f"The target, {name}, has {classes:,} different values in {len(values):,} rows, "
                f"too many to be classes. Choose {advice}."
            )
    if np.all([~np.isnan(target.values) for target in targets], axis=0).sum() < 2:
        raise UserError("Fewer than two rows have a value for every target.")
