"""Show how a table is read: its columns, their kinds and roles, and what was skipped or filled."""

import argparse
import json
import unicodedata
from typing import Any

from engine.data.dataset import Column, Dataset
from engine.data.reading.options import OPTIONS, choice_name
from engine.data.reading.proposal import present
from engine.data.reading.wording import counted
from engine.progress import unwatched
from engine.sources import open_source
from mlpviz.cli.table_options import add_table_options, table_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="FILE", help="a table, a saved project or the name of a built-in dataset")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> int:
    dataset = open_source(arguments.source, table_options(arguments), unwatched).dataset
    print(json.dumps(_summary(dataset), indent=2) if arguments.json else _report(dataset))
    return 0


def _summary(dataset: Dataset) -> dict[str, Any]:
    columns = [_column_summary(column) for column in dataset.columns]
    return {"rows": dataset.rows, "task": dataset.task, "notes": list(dataset.notes), "columns": columns}


def _column_summary(column: Column) -> dict[str, Any]:
    values = present(column)
    return {
        "name": column.name,
        "kind": column.kind,
        "role": column.role,
        "missing": len(column.values) - len(values),
        "mean": float(values.mean()) if column.kind == "number" and len(values) else None,
    }


def _report(dataset: Dataset) -> str:
    lines = [
        f"{dataset.name}: {counted(dataset.rows, 'row')}, {counted(len(dataset.columns), 'column')}, {dataset.task}"
    ]
    dialect = {
        name: dataset.import_options.get(name) for name in ("sheet", "encoding", "separator", "decimal", "header")
    }
    if said := [
        f"{OPTIONS[name].label}: {choice_name(name, value)}" for name, value in dialect.items() if value is not None
    ]:
        lines.append("   ".join(said))
    if dataset.image:
        lines.append(f"Each row is a picture of {dataset.image.width} by {dataset.image.height} pixels.")
    table = [["", "Column", "Kind", "Role", "Gaps", "Mean"]]
    for number, column in enumerate(map(_column_summary, dataset.columns), 1):
        name = "".join(letter if letter.isprintable() else " " for letter in column["name"])
        mean = "" if column["mean"] is None else f"{column['mean']:.6g}"
        table.append([str(number), name, column["kind"], column["role"], str(column["missing"]), mean])
    lines += ["", *_aligned(table)]
    if dataset.notes:
        lines += ["", *(f"- {note}" for note in dataset.notes)]
    return "\n".join(lines)


def _aligned(table: list[list[str]]) -> list[str]:
    widths = [max(map(_shown_width, cells)) for cells in zip(*table, strict=True)]
    padded = (
        [cell + " " * (width - _shown_width(cell)) for cell, width in zip(row, widths, strict=True)] for row in table
    )
    return ["  ".join(row).rstrip() for row in padded]


def _shown_width(text: str) -> int:
    """Chinese letters take two places in a terminal."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
