"""Every other feature through the window, the command line and Python, on a small, a long and a wide table."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import Qt, QTimer
from reading import write_measurements, write_pictures
from stage import wait, window_on

import mlpviz
from engine.sources import open_source
from mlpviz.dialogs.import_dialog import ImportDialog
from mlpviz.window.main_window import MainWindow

TABLES = {
    "200 rows": partial(write_measurements, rows=200),
    "200,000 rows": partial(write_measurements, rows=200_000),
    "10,000 × 784": partial(write_pictures, rows=10_000),
}
Timings = Iterator[tuple[str, str]]


def seconds(act: Callable[[], object]) -> str:
    began = perf_counter()
    act()
    return f"{perf_counter() - began:.2f}"


def from_python(table: Path, project: Path) -> Timings:
    yield "Python: load", seconds(lambda: mlpviz.load(table))
    data, results = mlpviz.load(table), []
    yield "Python: train 3 epochs", seconds(lambda: results.append(mlpviz.train(data, epochs=3)))
    result = results[0]
    yield "Python: save", seconds(lambda: result.save(project))
    yield "Python: open", seconds(lambda: mlpviz.open_project(project))
    yield "Python: predict", seconds(lambda: result.predict(table))
    yield "Python: export script", seconds(lambda: result.export(project.with_suffix(".py")))
    yield "Python: check gradients", seconds(result.check_gradients)


def from_the_command_line(table: Path, project: Path) -> Timings:
    for name, *words in (
        ("inspect", table),
        ("train", table, "--epochs", 3),
        ("predict", project, table),
        ("explain", project),
        ("sweep", project, "--hidden", 4, 8, "--restarts", 2),
        ("export", project, project.with_suffix(".onnx")),
        ("export", project, project.with_suffix(".png")),
    ):
        run = partial(
            subprocess.run, [sys.executable, "-m", "mlpviz", name, *map(str, words)], check=True, capture_output=True
        )
        yield f"Command: {name}{' ' + words[1].suffix if name == 'export' else ''}", seconds(run)


def in_window(window: MainWindow, act: Callable[[], object]) -> tuple[float, float]:
    """Seconds until all is done, and the longest that the window went without answering, in milliseconds."""
    beats, heart = [perf_counter()], QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: beats.append(perf_counter()))
    heart.start()
    QTimer.singleShot(0, act)
    wait(0.01)
    works = (window.opening.background, window.saving.background, window.panes.gradient_check.background)
    while not window.controller.is_current or any(w.busy for w in works) or window.findChildren(ImportDialog):
        wait(0.005)
    wait(0.01)
    heart.stop()
    return beats[-1] - beats[0], 1000 * max(later - earlier for earlier, later in pairwise(beats))


def from_the_window(table: Path, project: Path) -> Timings:
    with window_on(open_source("xor").start()) as window:
        opening, saving, panes, actions = window.opening, window.saving, window.panes, window.menus.actions

        def import_table() -> None:
            opening.open_file(table)
            window.findChild(ImportDialog).accept()

        def export_picture() -> None:
            saving.write_picture("network", None, project.with_suffix(".png"))

        def worst(acts: list[Callable[[], object]]) -> tuple[float, float]:
            times, stalls = zip(*(in_window(window, act) for act in acts), strict=True)
            return max(times), max(stalls)

        for name, acts in (
            ("import", lambda: [import_table]),
            ("open project", lambda: [partial(opening.open_file, project)]),
            ("slowest view", lambda: [partial(panes.results.open_view, key) for key in panes.results.available()]),
            ("step", lambda: [actions["step"].trigger] * 9),
            ("slowest tab", lambda: [actions[f"tab {tab}"].trigger for tab in ("inspect", "matrices", "data")]),
            ("rewind", lambda: [partial(window.controller.rewind, epoch) for epoch in (1, 2, 0)]),
            ("check gradients", lambda: [window.check_gradient]),
            ("save", lambda: [partial(saving.save_project, project)]),
            ("predict", lambda: [partial(saving.predict, table)]),
            ("export PDF", lambda: [partial(saving.write_solution, project.with_suffix(".pdf"))]),
            ("export picture", lambda: [export_picture]),
            ("change theme", lambda: [actions["theme dark"].trigger, actions["theme light"].trigger]),
            ("change layers", lambda: [actions["add layer"].trigger]),
        ):
            yield f"Window: {name}", "{:.2f} ({:.0f})".format(*worst(acts()))


def main() -> None:
    rows: dict[str, list[str]] = {}
    with tempfile.TemporaryDirectory() as folder:
        table, project = Path(folder, "table.csv"), Path(folder, "run.mlpviz")
        for write in TABLES.values():
            write(table)
            for front in (from_python, from_the_command_line, from_the_window):
                for name, timing in front(table, project):
                    rows.setdefault(name, []).append(timing)
    print(f"| Seconds (and the window's longest stall, ms) | {' | '.join(TABLES)} |\n|---|---|---|---|")
    for name, timings in rows.items():
        print(f"| {name} | {' | '.join(timings)} |")


if __name__ == "__main__":
    main()
