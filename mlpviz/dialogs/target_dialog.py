"""Choosing what to predict in a table that is already open."""

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QListWidget, QListWidgetItem, QWidget

from engine.data.dataset import Dataset, Task
from mlpviz.widgets import combo, label, one_line

TASKS: dict[str, Task | None] = {
    "Whatever suits the target": None,
    "Classification": "classification",
    "Regression": "regression",
    "Time series": "time-series",
    "Compression (no target)": "compression",
}


class TargetDialog(QDialog):
    # The names of the targets, and the task or None.
    chosen = Signal(object, object)

    def __init__(self, dataset: Dataset, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Choose the target")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._names = [column.name for column in dataset.columns]
        self.columns = QListWidget()
        self.columns.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.columns.setAccessibleName("Target columns")
        for column in dataset.columns:
            item = QListWidgetItem(f"{one_line(column.name)}  ({column.kind})", self.columns)
            if column.role == "target":
                self.columns.setCurrentItem(item, self.columns.selectionModel().SelectionFlag.Select)
        self.task = combo("Task", "Classes, numbers, the future of one column, or the inputs themselves.")
        self.task.addItems(list(TASKS))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        form = QFormLayout(self)
        form.addRow(label("The column to predict. Hold Ctrl to choose several columns of numbers.", "muted", wrap=True))
        form.addRow(self.columns)
        form.addRow("Task", self.task)
        form.addRow(buttons)
        self.resize(380, 420)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(self._announce)

    @Slot()
    def _announce(self) -> None:
        task = list(TASKS.values())[self.task.currentIndex()]
        rows = sorted(index.row() for index in self.columns.selectedIndexes())
        self.chosen.emit([] if task == "compression" else [self._names[row] for row in rows], task)
