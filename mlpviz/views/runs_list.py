"""The runs that were set aside, to name, restore or remove."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, QRect, QSize, Qt, Signal, Slot
from PySide6.QtGui import QAction, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from engine.training.snapshot import KeptRun, Snapshot
from mlpviz.theme import theme
from mlpviz.views.view import View
from mlpviz.widgets import button, label, one_line, tooltip

NO_RUN = -1
# The line under the name, which a screen reader says too.
FIGURES = Qt.ItemDataRole.AccessibleDescriptionRole
EMPTY = "Earlier runs appear here when you reset, change the network, or rewind and train on with other settings."

Index = QModelIndex | QPersistentModelIndex


class RunsList(View):
    restore_asked = Signal(int)
    rename_asked = Signal(int, str)
    remove_asked = Signal(int)
    compare_asked = Signal()
    highlighted = Signal(int)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._rows: dict[int, tuple[KeptRun, QListWidgetItem]] = {}
        self._highlighted = NO_RUN
        self._keys: dict[int, Callable[[], None]] = {
            Qt.Key.Key_Return: self._restore,
            Qt.Key.Key_Enter: self._restore,
            Qt.Key.Key_F2: self._rename,
            Qt.Key.Key_Delete: self._remove,
            Qt.Key.Key_Backspace: self._remove,
        }
        self.listing = self._new_listing()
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
        layout.addWidget(self.listing, 1)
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
        if not isinstance(event, QKeyEvent) or self.listing.focusWidget() not in (None, self.listing):
            return False
        act = self.listing.clearSelection if event.key() == Qt.Key.Key_Escape else self._keys.get(event.key())
        if act is None or self.selected_key == NO_RUN or event.type() == QEvent.Type.KeyRelease:
            return False
        # Accepting the override keeps the key from any shortcut of the window.
        event.accept()
        if event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat():
            act()
        return True

    def _new_listing(self) -> QListWidget:
        listing = QListWidget()
        listing.setAccessibleName("Earlier runs")
        listing.setItemDelegate(_TwoLines(listing))
        listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        listing.setEditTriggers(QListWidget.EditTrigger.NoEditTriggers)
        listing.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        listing.itemSelectionChanged.connect(self._on_selection)
        listing.itemDoubleClicked.connect(self._restore)
        listing.itemChanged.connect(self._on_edited)
        listing.installEventFilter(self)
        return listing

    def _command(self, text: str, tip: str, act: Callable[[], None]) -> QPushButton:
        """A button, and the same in the list's context menu."""
        made, action = button(text, tip, "link"), QAction(text, self.listing)
        made.setAccessibleName(f"{text} the selected run")
        made.clicked.connect(act)
        action.triggered.connect(act)
        self.listing.addAction(action)
        return made

    def _show_runs(self, runs: tuple[KeptRun, ...]) -> None:
        """Rows that stay are left alone, and with them the selection, the scrolling and a name being typed."""
        self.listing.blockSignals(True)
        for key in self._rows.keys() - {run.key for run in runs}:
            if key == self.selected_key:
                # Or Qt would select a neighbour, which the user never asked to highlight.
                self.listing.selectionModel().clear()
            self.listing.takeItem(self.listing.row(self._rows.pop(key)[1]))
        for run in runs:
            shown, item = self._rows.get(run.key) or (None, QListWidgetItem())
            if shown is None:
                self.listing.insertItem(0, item)
            if shown is not run:
                _fill(item, run)
                self._rows[run.key] = run, item
        self.listing.blockSignals(False)
        self.listing.setVisible(bool(runs))
        self.empty.setVisible(not runs)
        self._on_selection()

    @Slot()
    def _on_selection(self) -> None:
        key = self.selected_key
        for each in (self.restore_button, self.rename_button, self.remove_button):
            each.setEnabled(key != NO_RUN)
        for action in self.listing.actions():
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
        self.listing.editItem(self._rows[self.selected_key][1])

    @Slot(QListWidgetItem)
    def _on_edited(self, item: QListWidgetItem) -> None:
        run = next(run for run, each in self._rows.values() if each is item)
        if not (name := item.text().strip()):
            item.setText(one_line(run.name))
        elif name != one_line(run.name):
            self.rename_asked.emit(run.key, name)


def _fill(item: QListWidgetItem, run: KeptRun) -> None:
    timeline = run.timeline
    epochs, best = timeline.curves.count - 1, np.fmin.reduce(timeline.curves.errors[1])
    figures = f"{epochs:,} epoch{'s' * (epochs != 1)}" + ("" if np.isnan(best) else f" · best validation {best:#.3g}")
    ending = timeline.stop.message if timeline.stop else "It diverged." if timeline.diverged_in else ""
    item.setText(one_line(run.name))
    item.setData(FIGURES, figures)
    item.setToolTip(tooltip(f"{run.name}\n{ending}".strip()))
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)


class _TwoLines(QStyledItemDelegate):
    """The name has the whole width, since columns beside it would cut off what tells one run from another."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 2 * option.fontMetrics.height() + 12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, metrics = theme(), option.fontMetrics
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, colours.soft)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(QRect(option.rect.topLeft(), QSize(2, option.rect.height())), colours.accent)
        line = option.rect.adjusted(8, 5, -6, 0)
        for text, colour in ((index.data(), colours.text), (index.data(FIGURES), colours.muted)):
            painter.setPen(colour)
            painter.drawText(line, 0, metrics.elidedText(text, Qt.TextElideMode.ElideRight, line.width()))
            line.translate(0, metrics.height() + 2)
        painter.restore()

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(option.rect)
