"""The fields of the import dialog. Each shows what was proposed until the user chooses something else."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QRegularExpression, Qt, Signal, Slot
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from engine.data.reading import ImportOptions, Preview
from engine.data.reading.options import OPTIONS
from mlpviz.widgets import combo, frame, label, one_line, tooltip

_SECTIONS = {
    "LEARN": ("target", "task"),
    "FILE": ("sheet", "encoding", "separator", "header", "skip"),
    "VALUES": ("decimal", "dates", "missing", "keep"),
}
_TYPED = {"skip": "0", "missing": "e.g. -200; n.d.", "keep": "e.g. NA"}
# Options that mean nothing for some tables, and are shown only where they do.
_OCCASIONAL = ("sheet", "encoding", "separator", "dates")
_FIELD_WIDTH = 164


class ImportFields(QWidget):
    """Emits the names and new values of the options that the user changes."""

    changed = Signal(str, object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.choices: dict[str, QComboBox] = {}
        self._offered: dict[str, list[Any]] = {}
        self.entries: dict[str, QLineEdit] = {}
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setHorizontalSpacing(12)
        self._form.setVerticalSpacing(7)
        for heading, names in _SECTIONS.items():
            if self._form.rowCount():
                self._form.addRow(frame("rule"))
            self._form.addRow(label(heading, "heading"))
            for name in names:
                self._add_field(name)

    def _add_field(self, name: str) -> None:
        option = OPTIONS[name]
        field: QLineEdit | QComboBox
        if name in _TYPED:
            field = self.entries[name] = QLineEdit(placeholderText=_TYPED[name])
            field.editingFinished.connect(self._on_typed)
            if name == "skip":
                field.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,9}"), field))
        else:
            field = self.choices[name] = combo(option.label)
            field.setMaxVisibleItems(16)
            field.view().setTextElideMode(Qt.TextElideMode.ElideMiddle)
            field.activated.connect(self._on_chosen)
        field.setObjectName(name)
        field.setFixedWidth(_FIELD_WIDTH)
        field.setAccessibleName(option.label)
        field.setToolTip(tooltip(option.help + (" Put ; between several." if name in ("missing", "keep") else "")))
        self._form.addRow(option.label, field)

    def show_options(self, given: ImportOptions, preview: Preview) -> None:
        """Show each option as the user gave it, or else as it was proposed."""
        dataset, used = preview.dataset, preview.options
        for name, choice in self.choices.items():
            offered: Mapping[str, Any] = OPTIONS[name].choices
            if name == "sheet":
                offered = {sheet: sheet for sheet in preview.sheets}
            elif name == "target":
                offered = {column.name: (column.name,) for column in (dataset.columns if dataset else ())}
            shown = getattr(used, name)
            self._offer(name, offered, None if shown == () else shown)
            if name in _OCCASIONAL:
                undecided = dataset is None and not preview.sheets and name in ("encoding", "separator")
                self._form.setRowVisible(choice, shown is not None or undecided)
        self.choices["target"].setEnabled(dataset is not None and dataset.task != "compression")
        self.entries["skip"].setPlaceholderText(str(used.skip or 0))
        for name, entry in self.entries.items():
            if not entry.isModified():
                value = getattr(given, name)
                entry.setText("; ".join(value) if isinstance(value, tuple) else "" if value is None else str(value))

    def _offer(self, name: str, choices: Mapping[str, Any], shown: Any) -> None:
        """Fill a list, whose first entry hands the choice back to the reader."""
        choice, values, texts = self.choices[name], [None, *choices.values()], ["Automatic", *choices]
        if shown not in values:
            values.append(shown)
            texts.append(", ".join(shown) if isinstance(shown, tuple) else str(shown))
        if values != self._offered.get(name):
            self._offered[name] = values
            choice.clear()
            choice.addItems([one_line(text) for text in texts])
        choice.setCurrentIndex(values.index(shown))

    @Slot(int)
    def _on_chosen(self, row: int) -> None:
        name = self.sender().objectName()
        value = self._offered[name][row]
        self.changed.emit(name, (value or ()) if name == "target" else value)

    @Slot()
    def _on_typed(self) -> None:
        typed = {name: entry for name, entry in self.entries.items() if entry.isModified()}
        for name, entry in typed.items():
            entry.setModified(False)
            text = entry.text()
            self.changed.emit(name, (int(text) if text else None) if name == "skip" else _markers(text))


def _markers(text: str) -> tuple[str, ...]:
    """A comma parts two markers only before a space, because -200,0 is one number."""
    return tuple(marker for part in text.replace(", ", ";").split(";") if (marker := part.strip()))
