"""Typing a row of one's own, to trace it through the network."""

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from engine.data.dataset import Column, number_text
from engine.errors import UserError
from engine.prediction import typed_row
from engine.training.snapshot import Snapshot
from mlpviz.widgets import ignore_wheel, label, one_line

MOST_LABELS = 200


class TypedInputDialog(QDialog):
    # The snapshot's prepared data that the row was typed for, and the row.
    typed = Signal(object, object)

    def __init__(self, snapshot: Snapshot, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Trace an input")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._snapshot, table, step = snapshot, snapshot.data.table, snapshot.step
        sample = 0 if step is None or step.record.samples is None else step.record.samples[step.sample]
        self.fields: dict[str, QLineEdit] = {}
        content, scroll = QWidget(), QScrollArea(widgetResizable=True)
        self._form = QFormLayout(content)
        self._form.setContentsMargins(0, 0, 6, 0)
        for column in table.inputs:
            self._add(column, _as_written(column, int(snapshot.data.rows[sample])), "a gap")
        for column in table.targets:
            self._add(column.as_category() if table.task == "classification" else column, "", "the target, if known")
        scroll.setWidget(content)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.problem = label(look="problem", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Trace", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        whole = QVBoxLayout(self)
        about = (
            "Values as they would stand in the table. With a target, the trace goes backwards too. Nothing is trained."
        )
        for widget in (label(about, "muted", wrap=True), scroll, self.problem, buttons):
            whole.addWidget(widget)
        self.resize(420, min(560, 150 + 32 * len(self.fields)))
        buttons.accepted.connect(self._try)
        buttons.rejected.connect(self.reject)

    def _add(self, column: Column, text: str, when_empty: str) -> None:
        field = QLineEdit()
        box: QWidget = field
        if column.has_labels:
            box = choices = QComboBox(editable=True)
            choices.setLineEdit(field)
            choices.addItems(column.labels[:MOST_LABELS])
            choices.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            ignore_wheel(choices)
            field.setProperty("look", "bare")
        field.setText(text)
        field.setPlaceholderText(when_empty)
        box.setAccessibleName(column.name)
        self.fields[column.name] = field
        name = self.fontMetrics().elidedText(one_line(column.name), Qt.TextElideMode.ElideMiddle, 190)
        self._form.addRow(label(name), box)

    @Slot()
    def _try(self) -> None:
        try:
            row = typed_row(self._snapshot, {name: field.text() for name, field in self.fields.items()})
        except UserError as error:
            self.problem.setText(str(error))
        else:
            self.typed.emit(self._snapshot.data, row)
            self.accept()


def _as_written(column: Column, row: int) -> str:
    if not (column.unit and (cell := column.cell(row))):
        return column.cell(row)
    return f"{number_text(100 * float(cell))}%" if column.unit == "%" else f"{cell} {column.unit}"
