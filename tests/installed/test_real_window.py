"""The installed program on a real X server. `.ci/run` installs it, and names it in MLPVIZ_PROGRAM."""

import os
import subprocess

import numpy as np
import pytest

WIDTH, HEIGHT = 1280, 720
GRAPH = np.s_[150:400, 300:850]


@pytest.fixture
def display(tmp_path):
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        f"{WIDTH}x{HEIGHT}x24",
        "-fbdir",
        tmp_path,
        "-nolisten",
        "tcp",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def test_pixels_change_on_play_and_closing_in_mid_run_exits_cleanly(qtbot, display, tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "QT_QPA_PLATFORM"} | {
        "DISPLAY": display
    }

    def xdotool(*words):
        subprocess.run(["xdotool", *words], env=environment, check=True, timeout=60, capture_output=True)

    def graph():
        pixels = np.fromfile(tmp_path / "Xvfb_screen0", np.uint8)[-WIDTH * HEIGHT * 4 :].reshape(HEIGHT, WIDTH, 4)
        return pixels[GRAPH][..., :3].astype(int)

    with subprocess.Popen(
        [os.environ["MLPVIZ_PROGRAM"]], env=environment, cwd=tmp_path, stderr=subprocess.PIPE
    ) as program:
        try:
            xdotool("search", "--sync", "--onlyvisible", "--name", "Two moons", "windowfocus", "--sync")
            qtbot.waitUntil(lambda: bool((np.ptp(graph(), axis=2) > 100).sum() > 3000), timeout=30_000)
            before = graph()
            xdotool("key", "space")
            qtbot.waitUntil(lambda: bool((np.abs(graph() - before).max(axis=2) > 30).sum() > 3000), timeout=30_000)
            xdotool("key", "ctrl+q")
            assert b"Traceback" not in program.communicate(timeout=30)[1]
            assert program.returncode == 0
        finally:
            program.kill()
