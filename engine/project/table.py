"""The table in a project file: how it is written, and how it is read back and checked."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from engine import limits
from engine.data.builtin import BUILTINS
from engine.data.dataset import Column, Dataset, ImageShape
from engine.project.archive import Archive, Stored
from engine.project.fields import Damaged, Fields, require

_KINDS = ("number", "category", "date", "text")
_ROLES = ("input", "target", "ignore")
_TASKS = ("classification", "regression", "time-series", "compression")
# The days that can be written as a date: the years 1 to 9999.
_FIRST_DAY, _LAST_DAY = -719_162, 2_932_896


def write_table(dataset: Dataset, arrays: dict[str, Stored]) -> dict[str, object]:
    columns, image = dataset.columns, dataset.image
    # Labels stay out of the JSON, because a column of free text has as many as it has rows.
    labels = [label for column in columns for label in column.labels]
    text = np.frombuffer("".join(labels).encode(errors="surrogatepass"), np.uint8)
    arrays["table/values.npy"] = Stored([column.values for column in columns], (len(columns), dataset.rows), "<f8")
    arrays["table/labels.npy"] = Stored([text], text.shape, "|u1")
    arrays["table/label_lengths.npy"] = Stored([np.fromiter(map(len, labels), np.int64)], (len(labels),), "<i8")
    if dataset.lines is not None:
        arrays["table/lines.npy"] = Stored([dataset.lines], (dataset.rows,), "<i8")
    return {
        "name": dataset.name,
        "task": dataset.task,
        "rows": dataset.rows,
        "columns": [
            {"name": c.name, "kind": c.kind, "role": c.role, "labels": len(c.labels), "unit": c.unit} for c in columns
        ],
        "label_bytes": len(text),
        "has_lines": dataset.lines is not None,
        "notes": dataset.notes,
        "image": image and {"height": int(image.height), "width": int(image.width), "column_major": image.column_major},
        "builtin": dataset.builtin,
        "shaped_by": dataset.shaped_by,
        "import_options": dict(dataset.import_options),
    }


def read_table(fields: Fields, archive: Archive) -> Dataset:
    rows, described = fields.whole("rows", 1), fields.parts("columns")
    if (cells := rows * len(described)) > limits.CELLS:
        raise Damaged(f"its table would have {cells:,} cells, and the limit is {limits.CELLS:,}")
    fields.check(described, "columns")
    values = archive.array("table/values.npy", (len(described), rows), "<f8")
    labels = _read_labels(fields, [each.whole("labels") for each in described], archive)
    columns = tuple(
        Column(
            each.get("name", str),
            each.choice("kind", _KINDS),
            each.choice("role", _ROLES),
            own,
            names,
            each.get("unit", str),
        )
        for each, own, names in zip(described, values, labels, strict=True)
    )
    lines = archive.array("table/lines.npy", (rows,), "<i8").astype(np.intp) if fields.get("has_lines", bool) else None
    # A built-in dataset that has since been withdrawn opens as an ordinary table.
    builtin = fields.get("builtin", str) if fields.has("builtin") else None
    dataset = Dataset(
        fields.get("name", str),
        columns,
        fields.choice("task", _TASKS),
        fields.texts("notes"),
        lines,
        _read_image(fields.part("image"), columns) if fields.has("image") else None,
        builtin if builtin in BUILTINS else None,
        fields.texts("shaped_by") if builtin in BUILTINS else (),
        _read_options(fields.part("import_options")),
    )
    fields.check(len({column.name for column in columns}) == len(columns), "columns")
    fields.check(_suits_task(dataset), "task")
    for number, column in enumerate(columns, 1):
        require(_has_sound_values(column), f"the values of column {number}")
    return dataset


def _read_labels(fields: Fields, counts: Sequence[int], archive: Archive) -> list[tuple[str, ...]]:
    fields.check(sum(counts) <= limits.CELLS, "columns")
    raw = archive.array("table/labels.npy", (fields.whole("label_bytes", 0, limits.FILE_BYTES),), "|u1")
    lengths = archive.array("table/label_lengths.npy", (sum(counts),), "<i8")
    try:
        text = raw.tobytes().decode(errors="surrogatepass")
    except UnicodeDecodeError:
        raise Damaged("its labels are not text") from None
    require(((lengths >= 0) & (lengths <= len(text))).all() and lengths.sum() == len(text), "the labels")
    require(np.count_nonzero(lengths == 0) <= len(counts), "the labels")
    labels = [text[start:end] for start, end in pairwise(accumulate(lengths.tolist(), initial=0))]
    return [tuple(labels[start:end]) for start, end in pairwise(accumulate(counts, initial=0))]


def _read_image(fields: Fields, columns: Sequence[Column]) -> ImageShape:
    image = ImageShape(fields.whole("height", 1), fields.whole("width", 1), fields.get("column_major", bool))
    pixels = [column for column in columns if column.role == "input"]
    fields.check(image.height * image.width == len(pixels) and not any(c.has_labels for c in pixels), "width")
    return image


def _read_options(fields: Fields) -> dict[str, object]:
    """Those that are used again, to read new rows, must be usable. The others are only a record."""
    given = {name for name, value in fields.values.items() if value is not None}
    for name, choices in (("decimal", (".", ",")), ("dates", ("day-first", "month-first"))):
        if name in given:
            fields.choice(name, choices)
    for name, kind in (("encoding", str), ("separator", str), ("header", bool), ("skip", int)):
        if name in given:
            fields.get(name, kind)
    for name in given & {"missing", "keep", "target"}:
        fields.texts(name)
    return fields.values


def _suits_task(dataset: Dataset) -> bool:
    inputs, targets = dataset.inputs, dataset.targets
    are_numbers = not any(column.has_labels for column in targets)
    return {
        "classification": bool(inputs) and len(targets) == 1,
        "regression": bool(inputs and targets) and are_numbers,
        "time-series": len(targets) == 1 and are_numbers,
        "compression": bool(inputs),
    }[dataset.task]


def _has_sound_values(column: Column) -> bool:
    values = column.values[~np.isnan(column.values)]
    if not np.isfinite(values).all():
        return False
    if column.has_labels:
        return bool(((values >= 0) & (values < len(column.labels)) & (values == np.floor(values))).all())
    return not column.labels and (column.kind != "date" or bool(((values >= _FIRST_DAY) & (values <= _LAST_DAY)).all()))
