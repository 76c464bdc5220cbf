"""The cells of the Data tab, and the orders in which they sort."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from engine.arrays import Floats, Indices
from engine.data.dataset import Column
from engine.prediction import class_probabilities
from engine.training.snapshot import Snapshot
from mlpviz.theme import mix, theme
from mlpviz.widgets import one_line, tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

PLACE, SPLIT, TARGET, PREDICTION, ERROR, FIRST_INPUT = range(6)
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
_HELD_BACK = "Test rows are held back until the run stops."
_ERRORS = {
    "class": "1 minus the probability given to the right class.",
    "number": "How far the prediction is from the target, in the target's own units.",
    "numbers": "The root mean square of the differences between predictions and targets.",
}
_MOST_VALUES_SHOWN = 4
_ANSWERED = {
    int(role)
    for role in (Role.DisplayRole, Role.ToolTipRole, Role.TextAlignmentRole, Role.BackgroundRole, Role.ForegroundRole)
}


class Samples(QAbstractTableModel):
    """A cell is worked out only when it is painted, so the size of the table costs nothing."""

    def __init__(self, snapshot: Snapshot, parent: QWidget) -> None:
        super().__init__(parent)
        self.prepared, self.outputs = snapshot.data, snapshot.results.outputs
        table, self._encoder = self.prepared.table, self.prepared.encoder
        self._columns = (*table.inputs, *(column for column in table.columns if column.role == "ignore"))
        self._is_single = len(self._encoder.output_names) == 1
        self.titles = ["Row" if table.lines is None else "Line", "Split", "Target", "Prediction"]
        self.titles.append("Error (1 − p)" if self._encoder.classes else "Error (off by)")
        self.titles += [column.name for column in self._columns]
        self.order: Indices = np.arange(0)
        # The column that the rows are in order of, and whether it descends.
        self.sorting = (PLACE, False)
        self.marked = -1

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.order)

    def columnCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.DisplayRole:
            arrow = "" if section != self.sorting[0] else " ↓" if self.sorting[1] else " ↑"
            return one_line(self.titles[section]) + arrow
        if role == Role.ToolTipRole:
            return tooltip(self._about(section))
        return self._alignment(section) if role == Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _ANSWERED:
            return None
        sample, column = int(self.order[index.row()]), index.column()
        if role == Role.DisplayRole:
            return one_line(self.text(sample, column))
        if role == Role.ToolTipRole:
            return tooltip(_HELD_BACK if self._is_held_back(sample, column) else self.text(sample, column))
        if role == Role.TextAlignmentRole:
            return self._alignment(column)
        if role == Role.BackgroundRole:
            return mix(theme().card, theme().backward, 0.22) if sample == self.marked else None
        return self._colour(sample, column)

    def text(self, sample: int, column: int) -> str:
        data, row = self.prepared, int(self.prepared.rows[sample])
        if column == PLACE:
            return str(row + 1 if data.table.lines is None else data.table.lines[row])
        if column == SPLIT:
            return data.split_of(sample).capitalize()
        if column >= FIRST_INPUT:
            return self._columns[column - FIRST_INPUT].cell(row)
        if column == TARGET:
            return _joined([target.cell(row) for target in (data.table.targets or data.table.inputs)[:5]])
        if self._is_held_back(sample, column):
            return "held back" if column == PREDICTION else ""
        if column == ERROR:
            return f"{self._errors([sample])[0]:.3f}" if self._encoder.classes else _short(self._errors([sample])[0])
        if self._encoder.classes:
            return self._encoder.classes[int(self._encoder.class_indices(self.outputs[[sample]])[0])]
        return _joined([_short(value) for value in self._encoder.in_own_units(self.outputs[sample])[:5]])

    def sorted(self, samples: Indices) -> Indices:
        """Gaps and rows that are held back come last either way, and ties keep the order of the file."""
        samples = samples[self.prepared.rows[samples].argsort(kind="stable")]
        column, descending = self.sorting
        keys = self._keys(samples, column)
        return samples[(-keys if descending else keys).argsort(kind="stable")]

    def row_of(self, sample: int) -> int:
        return int(next(iter(np.flatnonzero(self.order == sample)), -1))

    def _keys(self, samples: Indices, column: int) -> Floats:
        data, encoder = self.prepared, self._encoder
        if column == PLACE:
            rows = data.rows[samples]
            return (rows if data.table.lines is None else data.table.lines[rows]).astype(float)
        if column == SPLIT:
            return np.digitize(samples, [part.stop for part in data.parts.values()]).astype(float)
        if column == ERROR:
            return self._errors(samples)
        if column >= FIRST_INPUT:
            return _ranks(self._columns[column - FIRST_INPUT], data.rows[samples])
        values = data.y if column == TARGET else self.outputs
        first = values[samples, 0]
        return np.where(np.isnan(first), np.nan, encoder.class_indices(values)[samples]) if encoder.classes else first

    def _errors(self, samples: Indices | list[int]) -> Floats:
        encoder, outputs, wanted = self._encoder, self.outputs[samples], self.prepared.y[samples]
        with np.errstate(all="ignore"):
            if encoder.classes:
                return 1 - class_probabilities(encoder, outputs)[np.arange(len(outputs)), encoder.class_indices(wanted)]
            errors: Floats = np.sqrt(((encoder.in_own_units(outputs) - encoder.in_own_units(wanted)) ** 2).mean(axis=1))
            return errors

    def _is_held_back(self, sample: int, column: int) -> bool:
        is_test = column in (PREDICTION, ERROR) and sample >= self.prepared.parts["test"].start
        return is_test and bool(np.isnan(self.outputs[sample, 0]))

    def _colour(self, sample: int, column: int) -> QColor | None:
        is_ignored = column >= FIRST_INPUT and self._columns[column - FIRST_INPUT].role == "ignore"
        if column == PLACE or is_ignored or self._is_held_back(sample, column):
            return QColor(theme().muted)
        if column == PREDICTION and self._encoder.classes:
            right, given = self._encoder.class_indices(np.array([self.prepared.y[sample], self.outputs[sample]]))
            return None if right == given else QColor(theme().stop)
        return None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        if column >= FIRST_INPUT:
            return _RIGHT if self._columns[column - FIRST_INPUT].kind == "number" else _LEFT
        is_number = column in (PLACE, ERROR) or (column != SPLIT and self._is_single and not self._encoder.classes)
        return _RIGHT if is_number else _LEFT

    def _about(self, column: int) -> str:
        if column >= FIRST_INPUT:
            shown = self._columns[column - FIRST_INPUT]
            return shown.name + (" (not used by the network)" if shown.role == "ignore" else "")
        return (
            "Where the row stands in the table.",
            "Training rows move the weights, validation rows tell when to stop, and test rows give the final score.",
            ", ".join(target.name for target in self.prepared.table.targets) or "The inputs themselves.",
            "What the network gives for the row now.",
            _ERRORS["class" if self._encoder.classes else "number" if self._is_single else "numbers"],
        )[column]


def _ranks(column: Column, rows: Indices) -> Floats:
    values = column.values[rows]
    if not column.has_labels:
        return values
    order = list(range(len(column.labels)))
    # Categories come in order already, with numbers by their value. Free text comes as it was met.
    if column.kind == "text":
        order.sort(key=[label.casefold() for label in column.labels].__getitem__)
    ranks = np.append(np.argsort(order), np.nan)
    return ranks[np.nan_to_num(values, nan=-1).astype(np.intp)]


def _short(value: float) -> str:
    if not np.isfinite(value):
        return "overflow"
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:.4g}"


def _joined(values: list[str]) -> str:
    return ", ".join(values[:_MOST_VALUES_SHOWN]) + (", …" if len(values) > _MOST_VALUES_SHOWN else "")
