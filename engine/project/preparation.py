"""The split and the scaling in a project file.

Both follow from the table and the settings. They are saved all the same, because the weights mean nothing without
them, and another processor or a later version might work them out a little differently.
"""

from dataclasses import replace

import numpy as np

from engine.data.encoding import CategoryCode, Code, NumberCode
from engine.data.prepared import Prepared
from engine.data.splitting import SPLITS
from engine.project.archive import Archive, Stored
from engine.project.fields import Fields, require


def write_preparation(data: Prepared, arrays: dict[str, Stored]) -> dict[str, object]:
    arrays["preparation/rows.npy"] = Stored([data.rows], data.rows.shape, "<i8")
    return {
        **{split: data.count(split) for split in SPLITS},
        "inputs": [_write_code(code) for code in data.encoder.inputs],
        "targets": [_write_code(code) for code in data.encoder.targets],
    }


def read_preparation(fields: Fields, archive: Archive, fresh: Prepared) -> Prepared:
    """`fresh`, which was prepared just now, with the saved split and scaling. It is `fresh` itself if they agree."""
    for split in SPLITS:
        fields.whole(split, fresh.count(split), fresh.count(split))
    rows = archive.array("preparation/rows.npy", fresh.rows.shape, "<i8").astype(np.intp)
    encoder = replace(
        fresh.encoder,
        inputs=_read_codes(fields, "inputs", fresh.encoder.inputs),
        targets=_read_codes(fields, "targets", fresh.encoder.targets),
    )
    if encoder == fresh.encoder and np.array_equal(rows, fresh.rows):
        return fresh
    require(rows.min() >= 0 and rows.max() < fresh.table.rows, "the split")
    x, y = np.ones_like(fresh.x), np.empty_like(fresh.y)
    with np.errstate(all="ignore"):
        encoder.encode_inputs(fresh.table.columns, rows, x[:, 1:])
        encoder.encode_targets(fresh.table.columns, rows, y)
    require(np.isfinite(x).all() and np.isfinite(y).all(), "the scaling")
    x.flags.writeable = y.flags.writeable = False
    return replace(fresh, encoder=encoder, rows=rows, x=x, y=y)


def _write_code(code: Code) -> dict[str, object]:
    if isinstance(code, NumberCode):
        return {"column": code.column, "fill": code.fill, "centre": code.centre, "spread": code.spread}
    return {"column": code.column, "fill": code.fill, "labels": code.labels, "single": code.single}


def _read_codes(fields: Fields, name: str, fresh: tuple[Code, ...]) -> tuple[Code, ...]:
    saved = fields.parts(name)
    fields.check(len(saved) == len(fresh), name)
    return tuple(map(_read_code, saved, fresh))


def _read_code(fields: Fields, fresh: Code) -> Code:
    column = fields.choice("column", [fresh.column])
    if isinstance(fresh, NumberCode):
        fields.check(fields.number("spread") > 0, "spread")
        return NumberCode(column, fields.number("fill"), fields.number("centre"), fields.number("spread"))
    fields.check(fields.texts("labels") == fresh.labels and fields.get("single", bool) == fresh.single, "labels")
    return CategoryCode(column, fresh.labels, fields.choice("fill", fresh.labels), fresh.single)
