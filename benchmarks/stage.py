"""A real window to measure, on the display in DISPLAY, with a home folder of its own."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter

from PySide6.QtCore import QEvent, QEventLoop, QTimer

from engine.training.session import Session
from mlpviz.application import application, looked_after
from mlpviz.views.calculation.typeset import warm_up
from mlpviz.window.main_window import MainWindow


def wait(seconds: float, until: Callable[[], bool] | None = None, window: MainWindow | None = None) -> None:
    """Run the event loop for this long, or until a painted frame finds the condition true."""
    loop = QEventLoop()
    timer = QTimer(loop, singleShot=True, interval=round(seconds * 1000))
    timer.timeout.connect(loop.quit)
    timer.start()
    link = window.controller.painted.connect(lambda: until() and loop.quit()) if until and window else None
    loop.exec()
    if link and window:
        window.controller.painted.disconnect(link)


@contextmanager
def window_on(session: Session) -> Iterator[MainWindow]:
    with tempfile.TemporaryDirectory() as home:
        os.environ["MLPVIZ_HOME"] = home
        app, window = application(), MainWindow(session)
        window.resize(1440, 900)
        window.show()
        warm_up()
        with looked_after(window):
            wait(0.8)
            yield window
        window.close()
        window.deleteLater()
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def until_shown(window: MainWindow, act: Callable[[], object]) -> float:
    """Milliseconds from an action until a frame that reflects it has been painted."""
    began = perf_counter()
    act()
    wait(30, lambda: window.controller.is_current, window)
    return 1000 * (perf_counter() - began)


def resident_megabytes() -> float:
    import psutil

    return float(psutil.Process().memory_info().rss / 1e6)
