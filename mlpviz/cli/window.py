"""Watch a multilayer perceptron learn. With no command, the window opens."""

import argparse
from pathlib import Path

from engine.data.builtin import OPENING, builtin_dataset
from engine.sources import open_source
from engine.training.session import Session
from mlpviz.display import require_qt


def configure(parser: argparse.ArgumentParser) -> None:
    about = "a table, a saved .mlpviz project, or a built-in dataset"
    parser.add_argument("source", metavar="SOURCE", nargs="?", help=about)


def run(arguments: argparse.Namespace) -> int:
    path = Path(arguments.source or "").expanduser()
    # A file is read once the window is up, where that can show progress and ask about the target.
    is_file = path.is_file()
    session = (
        open_source(arguments.source).start() if arguments.source and not is_file else Session(builtin_dataset(OPENING))
    )
    require_qt()
    from mlpviz.application import run_window

    run_window(
        session, begin=lambda window: window.opening.open_file(path) if is_file else window.opening.offer_recovery()
    )
    return 0
