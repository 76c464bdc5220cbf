"""The side panel: the page or the settings, between the lesson's name and the buttons that turn pages."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QHBoxLayout,
    QScrollArea,
    QStackedWidget,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from engine.training.snapshot import Snapshot
from mlpviz import theme
from mlpviz.lessons.page_view import PageView
from mlpviz.widgets import Line, button, frame, label, tooltip

WIDTH = 300
BUTTONS = {
    "previous": ("‹ Back", "The page before.", ""),
    "again": ("↺", "Set this page up again.", ""),
    "next": ("", "Go on. You need not finish this page first.", "primary"),
    "leave": ("✕", "Leave the lesson, and go back to your own work.", "round"),
}


class LessonPanel(QFrame):
    cleared = Signal()

    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.setAccessibleName("Lesson")
        self.view: PageView | None = None
        self.title, self.place = Line(), label(look="muted")
        self.title.setProperty("look", "muted")
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("The lesson or the settings")
        self.tabs.addTab("Lesson")
        self.tabs.addTab("Settings")
        self.buttons = {key: button(text, look=look) for key, (text, _, look) in BUTTONS.items()}
        for key, made in self.buttons.items():
            action = actions[key]
            made.setAccessibleName(action.text().replace("&", ""))
            made.setToolTip(tooltip(f"{BUTTONS[key][1]} ({action.shortcut().toString()})"))
            made.clicked.connect(action.trigger)
            made.setEnabled(action.isEnabled())
            action.enabledChanged.connect(made.setEnabled)
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.scroller)
        self.tabs.currentChanged.connect(self._stack.setCurrentIndex)
        self._lay_out()
        theme.current.changed.connect(self._follow_text_size)
        self._follow_text_size()

    def hold_settings(self, settings: QWidget) -> None:
        if self._stack.indexOf(settings) < 0:
            self._stack.addWidget(settings)

    def show_place(self, title: str, place: str, onward: str) -> None:
        self.title.setText(title)
        self.place.setText(place)
        self.buttons["next"].setText(onward)

    def show_page(self, view: PageView) -> None:
        self.view = view
        self.scroller.setWidget(view)
        view.grew.connect(self._bring_into_view, Qt.ConnectionType.QueuedConnection)

    def clear(self) -> None:
        self.cleared.emit()
        self.tabs.setCurrentIndex(0)
        if self.view:
            self.scroller.takeWidget()
            self.view.deleteLater()
            self.view = None

    @Slot(object)
    def show_snapshot(self, snapshot: Snapshot) -> None:
        if self.view:
            self.view.show_snapshot(snapshot)

    @Slot()
    def _bring_into_view(self) -> None:
        if self.view and self.view.newest:
            self.scroller.ensureWidgetVisible(self.view.newest, 0, 36)

    @Slot()
    def _follow_text_size(self) -> None:
        self.setFixedWidth(round(WIDTH * QApplication.font().pixelSize() / theme.TEXT_PIXELS))

    def _lay_out(self) -> None:
        top, bottom, whole = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        top.setContentsMargins(12, 2, 8, 0)
        top.addWidget(self.tabs)
        top.addStretch(1)
        top.addWidget(self.place)
        top.addSpacing(6)
        top.addWidget(self.buttons["leave"])
        bottom.setContentsMargins(12, 3, 12, 7)
        bottom.setSpacing(6)
        bottom.addWidget(self.buttons["previous"])
        bottom.addWidget(self.buttons["again"])
        bottom.addWidget(self.buttons["next"], 1)
        name = QHBoxLayout()
        name.setContentsMargins(12, 3, 12, 0)
        name.addWidget(self.title)
        whole.setContentsMargins(1, 1, 1, 1)
        whole.setSpacing(2)
        whole.addLayout(top)
        whole.addLayout(name)
        whole.addWidget(self._stack, 1)
        whole.addWidget(frame("rule"))
        whole.addLayout(bottom)
