"""Frames a second, the time until a command shows, start-up and memory, in the real window at 1440×900."""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial
from time import perf_counter

import numpy as np
from cases import TRAINING, Case
from stage import resident_megabytes, until_shown, wait, window_on

from engine.sources import open_source
from engine.training.session import Session
from mlpviz.pace import FULL_SPEED, Pace

ENDLESS = {"early_stop": False, "epochs": 2_000_000}
FIRST_FRAME = """
import os, sys
from mlpviz.views.graph.canvas import GraphCanvas
from PySide6.QtCore import QTimer
paint = GraphCanvas.paintEvent
GraphCanvas.paintEvent = lambda *given: (paint(*given), QTimer.singleShot(0, lambda: os._exit(0)))[0]
from mlpviz.cli import main
main([])
"""


def built_in(key: str, **settings: object) -> Session:
    return open_source(key).start(ENDLESS | settings)


PLAYING = {
    "Opening run, first pace": (partial(built_in, "moons"), Pace().place),
    "4-5-3, one sample at a time, first pace": (partial(built_in, "iris", update="sequential"), Pace().place),
    "4-5-3, one sample at a time, full speed": (partial(built_in, "iris", update="sequential"), FULL_SPEED),
    "2-8-8-1 spirals, first pace": (partial(built_in, "spirals"), Pace().place),
    "2-8-8-1 spirals, full speed": (partial(built_in, "spirals"), FULL_SPEED),
    "13-24-24-3 (1,011 edges), first pace": (partial(built_in, "wine", hidden=(24, 24)), Pace().place),
    "2-20-20-20-1 (921 edges), first pace": (partial(built_in, "circle", hidden=(20, 20, 20)), Pace().place),
    "64-32-10 digits, full speed": (partial(built_in, "digits"), FULL_SPEED),
    "400-25-10, full speed": (TRAINING[4].session, FULL_SPEED),
    "784-128-10, full speed": (TRAINING[5].session, FULL_SPEED),
}


def frames(name: str, seconds: float = 4) -> str:
    make, pace = PLAYING[name]
    with window_on(make()) as window:
        controller, times = window.controller, []
        controller.set_pace(pace)
        controller.toggle_play()
        wait(0.5)
        controller.painted.connect(lambda: times.append(perf_counter()))
        first = controller.snapshot.epoch
        wait(seconds)
        gaps, epochs = np.diff(times) * 1000, controller.snapshot.epoch - first
    return f"| {name} | {1000 / gaps.mean():.0f} | {np.percentile(gaps, 99):.0f} | {epochs / seconds:,.0f} |"


def answers(name: str, session: Session) -> str:
    with window_on(session) as window:
        controller, actions, random = window.controller, window.menus.actions, np.random.default_rng(0)
        controller.set_pace(FULL_SPEED)
        times: dict[str, list[float]] = {"pause": [], "change": [], "step": [], "back": [], "rewind": []}
        for turn in range(12):
            controller.toggle_play()
            wait(random.uniform(0.1, 0.2))
            times["change"].append(until_shown(window, partial(controller.change, {"rate": 0.001 * (1 + turn % 2)})))
            wait(random.uniform(0.05, 0.1))
            times["pause"].append(until_shown(window, actions["play"].trigger))
        for key in ("step", "back"):
            times[key] = [until_shown(window, actions[key].trigger) for _ in range(24)]
        for epoch in random.integers(controller.snapshot.epoch + 1, size=12).tolist():
            times["rewind"].append(until_shown(window, partial(controller.rewind, epoch)))
    return f"| {name} | " + " | ".join(f"{np.median(each):.0f} / {max(each):.0f}" for each in times.values()) + " |"


def start_up() -> float:
    """The first start, which compiles the modules, is not counted."""
    times = []
    with tempfile.TemporaryDirectory() as folder:
        own = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder, "MLPVIZ_HOME": folder}
        for _ in range(6):
            began = perf_counter()
            subprocess.run([sys.executable, "-c", FIRST_FRAME], env=os.environ | own, check=True)
            times.append(perf_counter() - began)
    return float(np.median(times[1:]))


def soak(minutes: float) -> None:
    with window_on(built_in("moons")) as window:
        print(f"Default window, at rest: {resident_megabytes():.0f} MB")
        window.controller.set_pace(FULL_SPEED)
        window.controller.toggle_play()
        for part in range(1, 11):
            wait(minutes * 6)
            epoch = window.controller.snapshot.epoch
            print(
                f"  after {part * minutes / 10:.1f} min at full speed, epoch {epoch:,}: {resident_megabytes():.0f} MB"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", metavar="WORDS", help="only the frame rates of the cases whose names hold this")
    parser.add_argument("--soak", type=float, metavar="MINUTES", help="only memory, through a run of this length")
    arguments = parser.parse_args()
    if arguments.soak:
        return soak(arguments.soak)
    if arguments.frames is not None:
        return print(*(frames(name) for name in PLAYING if arguments.frames in name), sep="\n")
    soak(0.2)
    print(f"\nStart to first frame, warm: {start_up():.2f} s\n")
    print("| Playing | Frames a second | 99% of gaps within, ms | Epochs a second |\n|---|---|---|---|")
    for name in PLAYING:
        print(frames(name), flush=True)
    print("At QT_SCALE_FACTOR=2:", flush=True)
    subprocess.run(
        [sys.executable, __file__, "--frames", "Opening"], env=os.environ | {"QT_SCALE_FACTOR": "2"}, check=True
    )
    print(
        "\n| Until it shows, median / worst ms | Pause | A changed rate | Step | Back | Rewind |\n" + "|---" * 6 + "|"
    )
    for name, make in (
        ("Opening run", partial(built_in, "moons")),
        ("4-5-3, one sample at a time", partial(built_in, "iris", update="sequential")),
        ("64-32-10 digits", partial(built_in, "digits")),
        ("784-128-10", TRAINING[5].session),
        ("20-16-16-2, 120,000 rows", Case((20, 16, 16, 1), 120_000, 128).session),
    ):
        print(answers(name, make()), flush=True)
    return None


if __name__ == "__main__":
    main()
