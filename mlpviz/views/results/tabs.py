"""A row of tabs that puts those that do not fit under More."""

from PySide6.QtCore import QSignalBlocker, QSize, Signal, Slot
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QTabBar, QWidget

from mlpviz.widgets import button, menu_text, tooltip


class Tabs(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("control", True)
        self.bar = QTabBar(self, expanding=False, usesScrollButtons=False)
        self.bar.setAccessibleName("Views of what the network has learned")
        self.bar.currentChanged.connect(self._on_tab)
        self.menu = QMenu(self, toolTipsVisible=True)
        self.menu.triggered.connect(self._on_action)
        self.more = button("More ▾", "The other views of this network.", "link")
        self.more.setParent(self)
        self.more.setAccessibleName("More views")
        self.more.setStyleSheet("QPushButton::menu-indicator { width: 0; }")
        self.more.setMenu(self.menu)
        self._titles: dict[str, str] = {}
        self._tips: dict[str, str] = {}
        self._current = ""

    def offer(self, titles: dict[str, str], tips: dict[str, str], current: str) -> None:
        self._titles, self._tips, self._current = titles, tips, current
        self._fit()

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 13)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        more = self.more.sizeHint()
        with QSignalBlocker(self.bar):
            while self.bar.count():
                self.bar.removeTab(0)
            keys = list(self._titles)
            for key in keys:
                index = self.bar.addTab(menu_text(self._titles[key]))
                self.bar.setTabData(index, key)
                self.bar.setTabToolTip(index, tooltip(self._tips.get(key, "")))
            room = self.width() if self.bar.sizeHint().width() <= self.width() else self.width() - more.width()
            for index in reversed(range(len(keys))):
                if self.bar.sizeHint().width() > room and keys[index] != self._current:
                    self.bar.removeTab(index)
                    del keys[index]
            if self._current in keys:
                self.bar.setCurrentIndex(keys.index(self._current))
        self.menu.clear()
        for key in (key for key in self._titles if key not in keys):
            action = self.menu.addAction(menu_text(self._titles[key]))
            action.setData(key)
            action.setToolTip(tooltip(self._tips.get(key, "")))
        self.bar.setGeometry(0, 0, room, self.height())
        self.more.setGeometry(self.width() - more.width(), 0, more.width(), self.height() - 2)
        self.more.setVisible(not self.menu.isEmpty())

    @Slot(int)
    def _on_tab(self, index: int) -> None:
        self.chosen.emit(self.bar.tabData(index))

    @Slot(QAction)
    def _on_action(self, action: QAction) -> None:
        self.chosen.emit(action.data())
