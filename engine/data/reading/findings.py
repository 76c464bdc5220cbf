"""Notes on what a table's roles mean for training. They follow from the dataset alone, so they can be renewed."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Column, Dataset, number_text
from engine.data.reading.proposal import present, reason_to_ignore
from engine.data.reading.wording import counted, listed, named, on_lines, quoted
from engine.data.series import time_column, time_order

_SAMPLE_ROWS = 2_000
_FEWEST_ROWS_TO_JUDGE = 20


def findings(dataset: Dataset) -> list[str]:
    notes = [*_ignored(dataset), *_missing_targets(dataset), *filled_gaps(dataset), *_rare_classes(dataset)]
    notes += _timing(dataset) if dataset.task == "time-series" else ()
    return notes if dataset.image else [*notes, *_giveaways(dataset), *_far_out_values(dataset)]


def filled_gaps(dataset: Dataset) -> Iterator[str]:
    for has_labels, filling in ((False, "the mean"), (True, "the commonest label")):
        gaps = {each.name: int(np.isnan(each.values).sum()) for each in dataset.inputs if each.has_labels == has_labels}
        if total := sum(gaps.values()):
            where = listed([f"{count:,} in {quoted(name)}" for name, count in gaps.items() if count])
            yield f"{counted(total, 'gap')} will be filled with {filling} of the training rows: {where}."


def _ignored(dataset: Dataset) -> Iterator[str]:
    names = defaultdict(list)
    for number, column in enumerate(dataset.columns):
        if column.role == "ignore" and not (dataset.task == "time-series" and column.kind == "date"):
            names[reason_to_ignore(column, first=number == 0)].append(column.name)
    for reason, ignored in names.items():
        yield f"Ignored {named(ignored)}: {reason}." if reason else f"Ignored {named(ignored)}."


def _missing_targets(dataset: Dataset) -> Iterator[str]:
    if dataset.targets and (gaps := np.any([np.isnan(each.values) for each in dataset.targets], axis=0)).any():
        where = "" if dataset.lines is None else f" ({on_lines(dataset.lines[gaps])})"
        yield f"{counted(int(gaps.sum()), 'row')} without a target will be left out of training{where}."


def _rare_classes(dataset: Dataset) -> Iterator[str]:
    if dataset.task == "classification" and dataset.targets and dataset.rows > 8:
        target = dataset.targets[0].as_category()
        counts = np.bincount(present(target).astype(np.intp))
        if single := [target.labels[code] for code in np.flatnonzero(counts == 1)]:
            classes = counted(len(single), "class has", "classes have")
            yield f"{classes} only one row, too few to both learn and test: {named(single)}."


def _timing(dataset: Dataset) -> Iterator[str]:
    """A window counts rows, so it takes the steps between them to be equal."""
    if (dates := time_column(dataset)) is None or dataset.rows < 3:
        return
    order = time_order(dataset)
    steps = np.diff(dates.values[order])
    if (np.diff(order) < 0).any():
        yield f"The rows will be taken in the order of {quoted(dates.name)}, earliest first."
    if len(again := order[1:][steps == 0]):
        rows = counted(len(again), "row repeats", "rows repeat")
        yield f"{rows} a date, such as {dates.cell(again[0])}. Each row counts as one step."
    if steps.any() and len(before := order[:-1][steps > 1.5 * np.median(steps[steps > 0])]):
        yield (
            f"Dates are missing in {counted(len(before), 'place')}, such as after {dates.cell(before[0])}. "
            "The rows on either side count as one step apart."
        )


def _giveaways(dataset: Dataset) -> Iterator[str]:
    if len(dataset.targets) != 1 or len(dataset.inputs) < 2:
        return
    target = dataset.targets[0]
    rows = np.random.default_rng(0).permutation(dataset.rows)[:_SAMPLE_ROWS]
    classes = dataset.task == "classification"
    y = target.values[rows]
    if names := [each.name for each in dataset.inputs if _gives_away(each, each.values[rows], y, classes)]:
        yield (
            f"The target, {quoted(target.name)}, can be told from {named(names)} alone. "
            "Ignore a column that would not be known when predicting."
        )


def _gives_away(column: Column, x: Floats, y: Floats, classes: bool) -> bool:
    both = ~np.isnan(x) & ~np.isnan(y)
    x, y = x[both], y[both]
    if len(x) < _FEWEST_ROWS_TO_JUDGE or np.ptp(x) == 0 or np.ptp(y) == 0:
        return False
    if not classes and not column.has_labels:
        return bool(abs(np.corrcoef((x - x.min()) / np.ptp(x), (y - y.min()) / np.ptp(y))[0, 1]) > 0.999)
    order = np.argsort(x)
    new_x, new_y = np.diff(x[order]) != 0, np.diff(y[order]) != 0
    if (new_y & ~new_x).any():
        return False
    # Each value goes with one target: either the values are few, or thresholds part the classes.
    return bool(new_x.sum() < len(x) / 4 or new_y.sum() < len(np.unique(y)) < len(x) / 4)


def _far_out_values(dataset: Dataset) -> Iterator[str]:
    repeated: dict[float, dict[str, int]] = defaultdict(dict)
    far_out = set()
    for column in dataset.columns:
        if column.kind == "number" and column.role != "ignore" and len(values := present(column)):
            for extreme in {float(values.min()), float(values.max())}:
                if _is_marker_like(extreme, count := int(np.count_nonzero(values == extreme))):
                    repeated[extreme][column.name] = count
                    if _stands_apart(extreme, values[values != extreme][:100_000]):
                        far_out.add((extreme, column.name))
    for value in sorted({value for value, _ in far_out})[:3]:
        # A negative marker that is plain in one column is the same marker in the others.
        counts = {name: count for name, count in repeated[value].items() if value < 0 or (value, name) in far_out}
        yield (
            f"{number_text(value)} comes {counted(sum(counts.values()), 'time')} in {named(counts, 3)}, far from the "
            "other values. If it stands for a gap, add it to the gap markers."
        )


def _is_marker_like(value: float, count: int) -> bool:
    return number_text(value).strip("-9.") == "" or (count > 1 and value.is_integer())


def _stands_apart(extreme: float, others: Floats) -> bool:
    if len(np.unique(others[:_SAMPLE_ROWS])) < 6:
        return False
    low, lower, upper, high = np.percentile(others, [0, 25, 75, 100])
    if extreme > high:
        return bool(extreme - high > high - low)
    return bool(low - extreme > max(upper - lower, (high - low) / 4))
