"""Train a network without a window, and print how it did."""

import argparse
import json
import sys
from pathlib import Path

from mlpviz.cli.progress_bar import progress_bar
from mlpviz.cli.setting_flags import add_source_and_settings, open_session
from mlpviz.result import Result, check_project_path


def configure(parser: argparse.ArgumentParser) -> None:
    add_source_and_settings(parser)
    parser.add_argument(
        "--check-gradients", action="store_true", help="first check the gradient by central differences"
    )
    parser.add_argument("--save", metavar="PROJECT", type=Path, help="save the run as a .mlpviz project")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(arguments: argparse.Namespace) -> int:
    if arguments.save:
        check_project_path(arguments.save)
    session = open_session(arguments)
    check = Result(session).check_gradients() if arguments.check_gradients else None
    with progress_bar("Training", session.settings.epochs) as progress:
        session.finish(progress)
    result = Result(session)
    if arguments.json:
        checked = {"gradient_check": {"passed": check.passed, "difference": check.difference}} if check else {}
        print(json.dumps(result.as_json() | checked))
    else:
        print(*filter(None, (check, *session.dataset.notes, result)), sep="\n")
    if arguments.save:
        result.save(arguments.save)
    if result.stop_reason == "diverged":
        print(f"mlpviz: {result.message}", file=sys.stderr)
    return {"diverged": 1, "interrupted": 130}.get(result.stop_reason, 0)
