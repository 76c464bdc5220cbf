"""The runs that were set aside, to name, restore or remove."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, Signal, Slot
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QPushButton, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from engine.training.snapshot import KeptRun, Snapshot
from mlpviz.views.view import View
from mlpviz.widgets import button, label, one_line, tooltip

NO_RUN = -1
NAME = 0
HEADINGS = {
    "Run": "Earlier runs, newest first. A run that you name is never dropped to make room.",
    "Epochs": "How many epochs the run was trained for.",
    "Best val.": "The lowest validation error that the run reached.",
}
EMPTY = "Earlier runs appear here when you reset, change the network, or rewind and train on with other settings."


class RunsList(View):
    restore_asked = Signal(int)
    rename_asked = Signal(int, str)
    remove_asked = Signal(int)
    compare_asked = Signal()
    highlighted = Signal(int)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._rows: dict[int, tuple[KeptRun, QTreeWidgetItem]] = {}
        self._highlighted = NO_RUN
        self._keys: dict[int, Callable[[], None]] = {
            Qt.Key.Key_Return: self._restore,
            Qt.Key.Key_Enter: self._restore,
            Qt.Key.Key_F2: self._rename,
            Qt.Key.Key_Delete: self._remove,
            Qt.Key.Key_Backspace: self._remove,
        }
        self.table = self._new_table()
        self.empty = label(EMPTY, "muted", wrap=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.empty.setMargin(16)
        self.restore_button = self._command("Restore", "Take this run up where you left it (Enter).", self._restore)
        self.rename_button = self._command("Name", "Name this run, so that it is kept (F2).", self._rename)
        self.remove_button = self._command("Remove", "Forget this run (Delete).", self._remove)
        self.compare_button = button(
            "Compare…", "Train several sizes, penalties, rates or amounts of data, each from several random starts."
        )
        self.compare_button.setAccessibleName("Compare settings")
        self.compare_button.clicked.connect(self.compare_asked)

        buttons = QHBoxLayout()
        buttons.setSpacing(6)
        for each in (self.restore_button, self.rename_button, self.remove_button):
            buttons.addWidget(each)
        buttons.addStretch()
        buttons.addWidget(self.compare_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 4, 0, 0)
        layout.addWidget(self.table, 1)
        layout.addWidget(self.empty, 1)
        layout.addLayout(buttons)
        self._show_runs(())

    @property
    def selected_key(self) -> int:
        return next((key for key, (_, item) in self._rows.items() if item.isSelected()), NO_RUN)

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        if previous is None or snapshot.kept_runs != previous.kept_runs:
            self._show_runs(snapshot.kept_runs)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Keys that the name's editor has dealt with come here too, on their way up.
        if not isinstance(event, QKeyEvent) or self.table.focusWidget() not in (None, self.table):
            return False
        act = self.table.clearSelection if event.key() == Qt.Key.Key_Escape else self._keys.get(event.key())
        if act is None or self.selected_key == NO_RUN or event.type() == QEvent.Type.KeyRelease:
            return False
        # Accepting the override keeps the key from any shortcut of the window.
        event.accept()
        if event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat():
            act()
        return True

    def _new_table(self) -> QTreeWidget:
        table = QTreeWidget()
        table.setAccessibleName("Earlier runs")
        table.setHeaderLabels(list(HEADINGS))
        table.setRootIsDecorated(False)
        table.setAllColumnsShowFocus(True)
        table.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        table.setStyleSheet("QTreeView::item { padding: 3px 2px; }")
        table.header().setStretchLastSection(False)
        table.header().setSectionsMovable(False)
        table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        table.header().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for column, tip in enumerate(HEADINGS.values()):
            table.headerItem().setToolTip(column, tooltip(tip))
        table.itemSelectionChanged.connect(self._on_selection)
        table.itemDoubleClicked.connect(self._restore)
        table.itemChanged.connect(self._on_edited)
        table.installEventFilter(self)
        return table

    def _command(self, text: str, tip: str, act: Callable[[], None]) -> QPushButton:
        """A button, and the same in the list's context menu."""
        made, action = button(text, tip, "link"), QAction(text, self.table)
        made.setAccessibleName(f"{text} the selected run")
        made.clicked.connect(act)
        action.triggered.connect(act)
        self.table.addAction(action)
        return made

    def _show_runs(self, runs: tuple[KeptRun, ...]) -> None:
        """Rows that stay are left alone, and with them the selection, the scrolling and a name being typed."""
        self.table.blockSignals(True)
        for key in self._rows.keys() - {run.key for run in runs}:
            self.table.takeTopLevelItem(self.table.indexOfTopLevelItem(self._rows.pop(key)[1]))
        for run in runs:
            shown, item = self._rows.get(run.key) or (None, QTreeWidgetItem())
            if shown is None:
                self.table.insertTopLevelItem(0, item)
            if shown is not run:
                _fill(item, run)
                self._rows[run.key] = run, item
        self.table.blockSignals(False)
        self.table.setVisible(bool(runs))
        self.empty.setVisible(not runs)
        self._on_selection()

    @Slot()
    def _on_selection(self) -> None:
        key = self.selected_key
        for each in (self.restore_button, self.rename_button, self.remove_button):
            each.setEnabled(key != NO_RUN)
        for action in self.table.actions():
            action.setEnabled(key != NO_RUN)
        if key != self._highlighted:
            self._highlighted = key
            self.highlighted.emit(key)

    @Slot()
    def _restore(self) -> None:
        if (key := self.selected_key) != NO_RUN:
            self.restore_asked.emit(key)

    @Slot()
    def _remove(self) -> None:
        self.remove_asked.emit(self.selected_key)

    @Slot()
    def _rename(self) -> None:
        self.table.editItem(self._rows[self.selected_key][1], NAME)

    @Slot(QTreeWidgetItem)
    def _on_edited(self, item: QTreeWidgetItem) -> None:
        run = next(run for run, each in self._rows.values() if each is item)
        if not (name := item.text(NAME).strip()):
            item.setText(NAME, one_line(run.name))
        elif name != one_line(run.name):
            self.rename_asked.emit(run.key, name)


def _fill(item: QTreeWidgetItem, run: KeptRun) -> None:
    timeline = run.timeline
    best = np.fmin.reduce(timeline.curves.errors[1])
    ending = timeline.stop.message if timeline.stop else "It diverged." if timeline.diverged_in else ""
    texts = (one_line(run.name), f"{timeline.curves.count - 1:,}", "–" if np.isnan(best) else f"{best:#.3g}")
    for column, text in enumerate(texts):
        item.setText(column, text)
        item.setToolTip(column, tooltip(f"{run.name}\n{ending}".strip()))
        if column != NAME:
            item.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
