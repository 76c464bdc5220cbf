"""What the window remembers from one start to the next."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths
from PySide6.QtWidgets import QSplitter, QWidget

from engine.explain.notation import NOTATIONS
from engine.training.steps import SIZES
from mlpviz.viewing import FEWEST_DIGITS, MOST_DIGITS, Choices

REMEMBERED: dict[str, Any] = {
    "notation": NOTATIONS,
    "theme": ("system", "light", "dark"),
    "digits": range(FEWEST_DIGITS, MOST_DIGITS + 1),
    "animated": (True, False),
    "log_scale": (True, False),
    "step_size": SIZES,
}


def home() -> Path:
    """The folder for preferences and unsaved work."""
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("MLPVIZ_HOME") or Path(data) / "mlpviz")


def open_memory() -> QSettings:
    return QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)


def recall_choices(memory: QSettings) -> Choices:
    recalled = {
        name: value
        for name, allowed in REMEMBERED.items()
        for value in allowed
        if memory.value(f"view/{name}") == str(value)
    }
    return replace(Choices(), **recalled)


def remember_choices(memory: QSettings, choices: Choices) -> None:
    for name in REMEMBERED:
        memory.setValue(f"view/{name}", str(getattr(choices, name)))


def recall_layout(memory: QSettings, window: QWidget, splitters: dict[str, QSplitter]) -> None:
    if isinstance(geometry := memory.value("layout/window"), QByteArray):
        window.restoreGeometry(geometry)
    for name, splitter in splitters.items():
        if isinstance(state := memory.value(f"layout/{name}"), QByteArray):
            splitter.restoreState(state)


def remember_layout(memory: QSettings, window: QWidget, splitters: dict[str, QSplitter]) -> None:
    memory.setValue("layout/window", window.saveGeometry())
    for name, splitter in splitters.items():
        memory.setValue(f"layout/{name}", splitter.saveState())
