"""Watch a multilayer perceptron learn. With no command, the window opens."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from engine.data.builtin import OPENING, builtin_dataset
from engine.errors import UserError
from engine.lessons import find_lesson
from engine.sources import open_source
from engine.training.session import Session
from mlpviz.display import require_qt

if TYPE_CHECKING:
    from mlpviz.window.main_window import MainWindow


def configure(parser: argparse.ArgumentParser) -> None:
    about = "a table, a saved .mlpviz project, or a built-in dataset"
    parser.add_argument("source", metavar="SOURCE", nargs="?", help=about)
    parser.add_argument("--lesson", metavar="NAME", help="open a lesson from “mlpviz lessons”, or a lesson file")


def run(arguments: argparse.Namespace) -> int:
    path = Path(arguments.source or "").expanduser()
    # A file is read once the window is up, where that can show progress and ask about the target.
    is_file = path.is_file()
    if is_file and arguments.lesson:
        raise UserError("A lesson brings its own data. Give a file or --lesson, not both.")
    session = (
        open_source(arguments.source).start() if arguments.source and not is_file else Session(builtin_dataset(OPENING))
    )
    lesson = find_lesson(arguments.lesson) if arguments.lesson else None
    require_qt()
    from mlpviz.application import run_window

    def begin(window: "MainWindow") -> None:
        if lesson:
            window.lessons.open(lesson)
        elif is_file:
            window.opening.open_file(path)
        elif not window.opening.offer_recovery():
            window.lessons.offer_first()

    run_window(session, begin)
    return 0
