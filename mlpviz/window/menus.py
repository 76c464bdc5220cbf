"""The menu bar, built from the declared actions."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, Slot
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu, QSlider, QTabBar, QWidget

from engine.training.snapshot import Snapshot
from mlpviz.widgets import menu_text, tooltip
from mlpviz.window.actions import ACTIONS

if TYPE_CHECKING:
    from mlpviz.window.main_window import MainWindow

Entries = Iterable[tuple[str, Callable[[], object]]]


class Menus(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        for title in ("&File", "&Edit", "&Dataset", "&Train", "&Lessons", "&View", "&Help"):
            self.menu(title)
        for declared in ACTIONS:
            menu = self.menu(declared.menu)
            if declared.text.startswith("|"):
                menu.addSeparator()
            self.actions[declared.key] = action = menu.addAction(declared.text.removeprefix("|"))
            action.setShortcut(declared.shortcut)
            action.setStatusTip(declared.tip)
            action.setToolTip(tooltip(declared.tip))
            action.setCheckable(declared.checked is not None)
            action.triggered.connect(lambda _=False, does=declared.does: does(window))
        self.actions["play"].setAutoRepeat(False)
        self._conditions = [(self.actions[each.key], each.enabled) for each in ACTIONS if each.enabled]
        self._enabled: list[bool] = []
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def menu(self, path: str) -> QMenu:
        if path not in self.menus:
            above, _, title = path.rpartition("/")
            self.menus[path] = menu = (self.menu(above) if above else self._window.menuBar()).addMenu(title)
            menu.setToolTipsVisible(True)
            menu.aboutToShow.connect(self._show_ticks)
        return self.menus[path]

    def add_list(self, path: str, before: str, entries: Callable[[], Entries], when_empty: str) -> None:
        """A submenu that is filled each time it opens."""
        menu = self.menu(path)
        self.menu(path.rpartition("/")[0]).insertMenu(self.actions[before], menu)
        menu.aboutToShow.connect(partial(_fill, menu, entries, when_empty))

    @Slot(object)
    def show_snapshot(self, snapshot: Snapshot) -> None:
        if (enabled := [condition(snapshot) for _, condition in self._conditions]) != self._enabled:
            self._enabled = enabled
            for (action, _), is_enabled in zip(self._conditions, enabled, strict=True):
                action.setEnabled(is_enabled)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A control reached with Tab keeps the keys that work it, although they are shortcuts too."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and not event.modifiers():
            own = (Qt.Key.Key_Space,) if isinstance(watched, QAbstractButton) else (Qt.Key.Key_Left, Qt.Key.Key_Right)
            if event.key() in own:
                event.accept()
                return True
        return False

    @Slot(QWidget, QWidget)
    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        if isinstance(new, QAbstractButton | QSlider | QTabBar) and new.focusPolicy() == Qt.FocusPolicy.TabFocus:
            new.installEventFilter(self)

    @Slot()
    def _show_ticks(self) -> None:
        for declared in ACTIONS:
            if declared.checked:
                self.actions[declared.key].setChecked(declared.checked(self._window))


def _fill(menu: QMenu, entries: Callable[[], Entries], when_empty: str) -> None:
    menu.clear()
    for text, does in entries():
        menu.addAction(menu_text(text)).triggered.connect(lambda _=False, does=does: does())
    if menu.isEmpty():
        menu.addAction(when_empty).setEnabled(False)
