"""The dialog that shows how a table will be read, and lets the user correct it."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal, Slot
from PySide6.QtGui import QTextBlockFormat, QTextCursor, QTextListFormat
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from engine.data.dataset import Dataset
from engine.data.reading import ImportOptions, Preview, Source, preview_table
from engine.data.reading.options import PROPOSED
from engine.data.reading.wording import counted
from mlpviz.background import Background
from mlpviz.dialogs.import_fields import ImportFields
from mlpviz.dialogs.import_preview import PreviewTable
from mlpviz.widgets import label

# After a change to one of these the columns may be others, so choices about the old ones are dropped.
_RESHAPING = ("sheet", "encoding", "separator", "header", "skip")
_NOTE_LINES = 6


class ImportDialog(QDialog):
    imported = Signal(object)

    def __init__(self, source: Source, parent: QWidget | None = None, options: ImportOptions = PROPOSED) -> None:
        super().__init__(parent)
        self._source, self._options = source, options
        self._preview = Preview(None, options)
        self._accept_when_read = False
        self._background = Background(self)
        self.setWindowTitle("Import a table")
        self._build()
        self.fields.changed.connect(self._on_option_changed)
        self.table.chosen.connect(self._on_column_changed)
        self._background.progressed.connect(self._on_progress)
        self._background.busy_changed.connect(self.progress.setVisible)
        self.fields.show_options(options, self._preview)
        self._read(options)

    @property
    def busy(self) -> bool:
        return self._background.busy

    @property
    def options(self) -> ImportOptions:
        """The user's own choices, without what was proposed."""
        return self._options

    def _build(self) -> None:
        title, self.summary, self.problem = _label("strong"), _label("muted"), _label("problem")
        title.setText(self._source.name)
        font = title.font()
        font.setPixelSize(round(self.fontInfo().pixelSize() * 1.3))
        title.setFont(font)
        self.problem.setWordWrap(True)
        self.problem.hide()
        self.fields, self.table = ImportFields(), PreviewTable()
        self.notes = QTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setAccessibleName("Notes on the reading")
        self.notes.setFrameShape(QTextEdit.Shape.NoFrame)
        self.notes.document().setIndentWidth(16)
        self.notes.setFixedHeight(_NOTE_LINES * (self.fontMetrics().lineSpacing() + 3) + 8)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Reading")
        self.cancel_button = QPushButton("Cancel", autoDefault=False)
        self.cancel_button.clicked.connect(self.reject)
        self.import_button = QPushButton("Import")
        self.import_button.clicked.connect(self.accept)

        buttons = QHBoxLayout()
        buttons.addWidget(self.progress, 100)
        buttons.addStretch(1)
        buttons.addWidget(answers := QDialogButtonBox())
        answers.addButton(self.import_button, QDialogButtonBox.ButtonRole.AcceptRole)
        answers.addButton(self.cancel_button, QDialogButtonBox.ButtonRole.RejectRole)
        body = QVBoxLayout()
        body.setSpacing(10)
        body.addWidget(self.problem)
        body.addWidget(self.table, 1)
        body.addWidget(self.notes)
        body.addLayout(buttons)
        grid = QGridLayout(self)
        grid.setContentsMargins(20, 16, 20, 16)
        grid.setHorizontalSpacing(22)
        grid.setVerticalSpacing(2)
        grid.addWidget(title, 0, 0, 1, 2)
        grid.addWidget(self.summary, 1, 0, 1, 2)
        grid.setRowMinimumHeight(2, 12)
        grid.addWidget(self.fields, 3, 0)
        grid.addLayout(body, 3, 1)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(3, 1)
        self.resize(1100, 620)
        self.import_button.setDefault(True)
        self.import_button.setFocus()

    def accept(self) -> None:
        """Import the table; if it is still being read, as soon as it has been."""
        if self.busy:
            self._accept_when_read = True
        elif self._preview.dataset and not self._preview.problem:
            super().accept()
            self.imported.emit(self._preview.dataset)

    def done(self, result: int) -> None:
        self._background.cancel()
        super().done(result)

    def _read(self, options: ImportOptions) -> None:
        self._options, self._accept_when_read = options, False
        self.summary.setText("Reading…")
        self.progress.setValue(0)
        self.import_button.setEnabled(True)
        self._background.start(partial(preview_table, self._source, options), self._on_read)

    def _on_read(self, preview: Preview) -> None:
        self._preview = preview
        self.fields.show_options(self._options, preview)
        self.table.show_dataset(preview.dataset)
        self.summary.setText(_summary(preview.dataset) if preview.dataset else "The table could not be read.")
        self.problem.setText(preview.problem)
        self.problem.setVisible(bool(preview.problem))
        self._show_notes(preview.dataset)
        self.import_button.setEnabled(not preview.problem)
        if self._accept_when_read:
            self.accept()

    def _show_notes(self, dataset: Dataset | None) -> None:
        self.notes.setPlainText("\n".join(dataset.notes or ["Nothing was skipped or changed."]) if dataset else "")
        if dataset:
            cursor, spacing = self.notes.textCursor(), QTextBlockFormat()
            spacing.setBottomMargin(3)
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.mergeBlockFormat(spacing)
            cursor.createList(QTextListFormat.Style.ListDisc)

    @Slot(float)
    def _on_progress(self, share: float) -> None:
        self.progress.setValue(round(100 * share))

    @Slot(str, object)
    def _on_option_changed(self, name: str, value: Any) -> None:
        options = replace(self._options, **{name: value})
        if name in _RESHAPING:
            options = replace(options, target=(), kinds={}, roles={})
        elif name == "target":
            options = _with_targets(options, tuple(value))
        self._read(options)

    @Slot(str, str, str)
    def _on_column_changed(self, option: str, column: str, value: Any) -> None:
        options, targets = self._options, self._preview.options.target
        if option == "kinds":
            options = replace(options, kinds={**options.kinds, column: value})
        elif value == "target":
            # Amounts can be predicted together; a class is predicted alone.
            dataset = self._preview.dataset
            numbers = {each.name for each in dataset.columns if each.kind == "number"} if dataset else set()
            joins = self._preview.options.task == "regression" and column in numbers
            options = _with_targets(options, tuple(dict.fromkeys([*targets, column])) if joins else (column,))
        else:
            remaining = tuple(name for name in targets if name != column)
            options = replace(options, target=remaining, roles={**options.roles, column: value})
        self._read(options)


def _with_targets(options: ImportOptions, targets: tuple[str, ...]) -> ImportOptions:
    """Other targets have their task proposed afresh."""
    roles = {name: role for name, role in options.roles.items() if name not in targets and role != "target"}
    return replace(options, target=targets, roles=roles, task=options.task if options.task == "time-series" else None)


def _label(look: str) -> QLabel:
    made = label(look=look)
    # A long name must not widen the dialog.
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return made


def _summary(dataset: Dataset) -> str:
    parts = [counted(dataset.rows, "row")]
    if dataset.image:
        parts.append(f"pictures of {dataset.image.width} × {dataset.image.height} pixels")
    elif dataset.inputs:
        parts.append(counted(len(dataset.inputs), "input"))
    if dataset.task == "classification" and dataset.targets and (labels := dataset.targets[0].labels):
        parts.append(counted(len(labels), "class", "classes"))
    elif dataset.targets:
        parts.append(counted(len(dataset.targets), "target"))
    if ignored := sum(column.role == "ignore" for column in dataset.columns):
        parts.append(f"{counted(ignored, 'column')} ignored")
    return "  ·  ".join(parts)
