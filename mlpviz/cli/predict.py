"""Predict on new rows with a saved project, and print them as CSV."""

import argparse
import sys
from pathlib import Path

from engine.prediction import predict
from engine.project import read_project
from engine.training.snapshot import Snapshot
from mlpviz.cli.progress_bar import progress_bar
from mlpviz.cli.table_options import add_table_options, table_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", type=Path, help="a saved .mlpviz project")
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="a table with the project's input columns, in any order"
    )
    add_table_options(parser, without=("target", "task", "kinds", "roles"))


def run(arguments: argparse.Namespace) -> int:
    snapshot = saved_snapshot(arguments.project)
    with progress_bar("Predicting") as progress:
        predictions = predict(snapshot, arguments.file, table_options(arguments), progress)
    for note in (*weight_notes(snapshot), *predictions.notes):
        print(f"mlpviz: {note}", file=sys.stderr)
    predictions.write_csv(sys.stdout.buffer)
    return 0


def saved_snapshot(project: Path) -> Snapshot:
    with progress_bar("Opening") as progress:
        return read_project(project, progress).snapshot()


def weight_notes(snapshot: Snapshot) -> list[str]:
    """A warning, unless the project was saved showing the result of a finished run."""
    if snapshot.shows_result:
        return []
    if snapshot.stop:
        why = f"The run's result is epoch {snapshot.stop.kept_epoch:,}."
    else:
        why = "The run had diverged." if snapshot.diverged_in else "The run had not finished."
    weights = f"the weights of epoch {snapshot.epoch:,}" if snapshot.position else "the initial weights"
    return [f"Using {weights}, which the project was saved showing. {why}"]
