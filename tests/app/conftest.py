import gc
import threading

import pytest
from PySide6.QtCore import QEvent

from engine.data.builtin import OPENING
from engine.sources import open_source
from mlpviz.application import application
from mlpviz.theme import LIGHT, apply_theme, theme
from mlpviz.window.main_window import MainWindow


@pytest.fixture(scope="session", autouse=True)
def styled(qapp):
    application()


@pytest.fixture(autouse=True)
def leaves_nothing_behind():
    # As in the program, the cycle collector waits its turn: it could destroy a widget in the middle of painting it.
    gc.disable()
    yield
    gc.collect(0)
    gc.enable()
    if theme() is not LIGHT:
        apply_theme(LIGHT)
    assert [thread.name for thread in threading.enumerate() if thread.name == "mlpviz-worker"] == []


@pytest.fixture
def open_window(qtbot, qapp, leaves_nothing_behind):
    """Opens the real window on a built-in dataset, with any settings."""
    windows = []

    def open_window(source=OPENING, **settings):
        window = MainWindow(open_source(source).start(settings))
        windows.append(window)
        window.resize(1280, 720)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return window

    yield open_window
    for window in windows:
        window.close()
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def window(open_window):
    return open_window()
