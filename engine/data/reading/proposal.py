"""Proposes what a table is for: its target, its task, the columns to leave out, and whether its rows are pictures."""

import math
import re
from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Column, ImageShape, Task

_MOST_CLASSES = 10
_MOST_LABELS = 100
_CLASS_NAME = re.compile(r"(^| )(class|label)(es|s)?$|^(species|variety|cultivar|digit|类别|标签|klasse|classe|clase)$")
# From the surest to the least sure. The last are believed only at either end of the table.
_TARGET_NAMES = (
    re.compile(r"(^| )target$|^(class|label|class label|outcome|output|response|类别|标签|目标)$"),
    re.compile(r"^(survived|diagnosis|churn|exited|attrition|species|variety|cultivar|sale price|medv)$"),
)
_END_NAMES = re.compile(rf"^(y|price|quality|result|mpg)$|{_CLASS_NAME.pattern}")
_ID_NAME = re.compile(
    r"(^| )(id|uuid|index|idx)$|^id |^(#|no|nr|num|number|row|obs|unnamed 0|rownames)$"
    r"|^(row|serial|sl|sr|s|case|sample|record)( code)? ?(no|nr|number)$|编号|序号|学号"
)
_AXIS_NAME = re.compile(r"^(x ?\d*|t|time|day|week|month|year|age|hours?|step)$")


def spoken(name: str) -> str:
    """A name as lower-case words: PassengerId is "passenger id"."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def present(column: Column) -> Floats:
    gaps = np.isnan(column.values)
    return column.values[~gaps] if gaps.any() else column.values


def is_constant(column: Column) -> bool:
    return not len(values := present(column)) or bool(values.min() == values.max())


def reason_to_ignore(column: Column, first: bool) -> str | None:
    """Why a column would not help as an input, to follow its name and a colon."""
    values = present(column)
    if is_constant(column):
        return "the same value in every row" if len(values) else "no values"
    if is_id(column, first):
        return "row numbers or ids"
    if column.kind in ("text", "date"):
        return "free text" if column.kind == "text" else "dates"
    if len(column.labels) > _MOST_LABELS:
        return f"more than {_MOST_LABELS} different labels"
    return "nearly all gaps" if len(values) < len(column.values) / 10 else None


def _is_unnamed(column: Column) -> bool:
    return bool(re.fullmatch(r"Column \d+", column.name))


def _is_whole(values: Floats) -> bool:
    return bool((values[:100] % 1 == 0).all() and (values == np.round(values)).all())


def is_id(column: Column, first: bool) -> bool:
    values = present(column)
    name, sample = spoken(column.name), values[:5000]
    if column.kind == "date" or not _is_whole(sample):
        return False
    if _ID_NAME.search(name):
        return len(np.unique(sample)) > (len(sample) / 2 if not name.endswith("index") else len(sample) - 1)
    if column.has_labels or len(values) < 8 or _AXIS_NAME.match(name):
        return False
    if values[0] in (0, 1) and (np.diff(values) == 1).all():
        return True
    if not (first and _is_unnamed(column)):
        return False
    distinct = len(np.unique(sample)) / len(sample)
    shuffled_row_numbers = distinct == 1 and len(values) >= 30 and np.ptp(values) < 2 * len(values)
    # Long numbers that hardly repeat and, unlike prices, are not round.
    serial = distinct > 0.85 and np.median(sample) >= 1e5 and np.mean(sample % 10 == 0) < 0.4
    return bool(shuffled_row_numbers or serial)


def names_classes(column: Column) -> bool:
    """Whether a column's values are better taken as classes than as amounts."""
    if column.kind != "number":
        return column.has_labels
    values = present(column)
    if not _is_whole(values):
        return False
    distinct = len(np.unique(values))
    most = _MOST_LABELS if _CLASS_NAME.search(spoken(column.name)) else _MOST_CLASSES
    return distinct <= 2 or distinct <= min(most, len(values) / 2)


def propose_targets(columns: Sequence[Column]) -> list[Column]:
    usable = [column for column in columns if not reason_to_ignore(column, column is columns[0])]
    # A last column of occasional remarks is not what the table is about.
    usable = [column for column in usable if len(present(column)) >= len(column.values) / 2] or usable
    for pattern in _TARGET_NAMES:
        # A column that is plainly named as the target is proposed even if constant, so that the fault shows.
        if called := [column for column in columns if pattern.search(spoken(column.name)) and column.kind != "text"]:
            return called[-1:]
    if not usable:
        return [column for column in columns if column.kind == "number"][-1:] or list(columns[-1:])
    outputs = [column for column in usable if re.fullmatch(r"(y|target|output) ?\d+", spoken(column.name))]
    if 1 < len(outputs) < len(usable) and outputs == usable[-len(outputs) :]:
        return outputs
    first, last = usable[0], usable[-1]
    if _END_NAMES.search(spoken(last.name)):
        return [last]
    if _END_NAMES.search(spoken(first.name)) and not (last.has_labels and not names_classes(first)):
        return [first]
    after_first = [column for column in columns[columns.index(first) + 1 :] if column.kind == "number"]
    if names_classes(first) and (_leads_measurements(first, usable[1:]) or propose_image(after_first)):
        return [first]
    return [last]


def _leads_measurements(first: Column, rest: Sequence[Column]) -> bool:
    """Whether classes in the first column are followed by nothing but measurements, none of which stands out."""
    if len(rest) < (2 if _is_unnamed(first) else 8) or any(map(names_classes, rest)):
        return False
    values = present(first)
    in_blocks = np.count_nonzero(np.diff(values)) < len(np.unique(values))
    whole = [_is_whole(present(column)) for column in rest]
    return bool(in_blocks) or (_is_unnamed(first) and len(rest) >= 8 and (not whole[-1] or sum(whole) > 1))


def propose_task(columns: Sequence[Column], targets: Sequence[Column]) -> Task:
    others = [column for column in columns if column not in targets and not is_constant(column)]
    if len(targets) != 1:
        return "regression"
    alone = len(columns) == 1 or (len(others) == 1 and others[0].kind == "date")
    if alone and targets[0].kind == "number":
        return "time-series"
    return "classification" if names_classes(targets[0]) else "regression"


def propose_image(columns: Sequence[Column], column_major: bool = False) -> ImageShape | None:
    """A square of columns on one scale, in which a pixel is like the one below it more than like one far off."""
    side = math.isqrt(len(columns))
    if side < 8 or side * side != len(columns) or any(column.kind != "number" for column in columns):
        return None
    shape = ImageShape(side, side, column_major)
    if all(re.match(r"(?i)pixel|px", column.name) for column in columns):
        return shape
    step = max(1, len(columns[0].values) // 300)
    pixels = np.nan_to_num(np.stack([column.values[::step] for column in columns], axis=1))
    if np.percentile(np.ptp(pixels, axis=0), 75) <= np.ptp(pixels) / 2:
        return None
    pixels -= pixels.mean(axis=0)
    pixels /= np.abs(pixels).max()
    itself, below, far = (np.mean(pixels * np.roll(pixels, lag, axis=1)) for lag in (0, side, side // 2))
    return shape if below > max(0.2 * itself, far + 0.1 * itself) else None
