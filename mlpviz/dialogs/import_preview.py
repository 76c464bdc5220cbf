"""The table as it was read, under two rows in which each column's kind and role can be changed."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt, Signal, Slot
from PySide6.QtGui import QAction, QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from engine.data.dataset import Dataset
from engine.data.reading.options import OPTIONS, choice_name
from mlpviz.theme import mix, theme
from mlpviz.widgets import one_line, tooltip

Index = QModelIndex | QPersistentModelIndex
Data = Qt.ItemDataRole

# The option that each of the first rows sets, and the attribute of a column that it shows.
_SETTINGS = (("roles", "role"), ("kinds", "kind"))
_MOST_ROWS = 1_000
_LONGEST_CELL = 300
_NARROWEST, _WIDEST = 104, 220
_FITTED_COLUMNS = 100
_TOP = QModelIndex()


class PreviewModel(QAbstractTableModel):
    dataset: Dataset | None = None

    def show_dataset(self, dataset: Dataset | None) -> None:
        self.beginResetModel()
        self.dataset = dataset
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(_SETTINGS) + min(self.dataset.rows, _MOST_ROWS) if self.dataset and not parent.isValid() else 0

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self.dataset.columns) if self.dataset and not parent.isValid() else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Data.DisplayRole) -> Any:
        if self.dataset is None or role not in (Data.DisplayRole, Data.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Horizontal:
            name = self.dataset.columns[section].name[:_LONGEST_CELL]
            return name if role == Data.DisplayRole else tooltip(name)
        if section < len(_SETTINGS):
            option = OPTIONS[_SETTINGS[section][0]]
            return option.label if role == Data.DisplayRole else tooltip(option.help)
        row, lines = section - len(_SETTINGS), self.dataset.lines
        return str(row + 1 if lines is None else lines[row]) if role == Data.DisplayRole else "The line in the file"

    def data(self, index: Index, role: int = Data.DisplayRole) -> Any:
        if self.dataset is None:
            return None
        column = self.dataset.columns[index.column()]
        if index.row() < len(_SETTINGS):
            option, attribute = _SETTINGS[index.row()]
            shown = choice_name(option, getattr(column, attribute))
            return {Data.DisplayRole: shown, Data.ToolTipRole: tooltip(OPTIONS[option].help)}.get(Data(role))
        if role in (Data.DisplayRole, Data.ToolTipRole):
            cell = column.cell(index.row() - len(_SETTINGS))[:_LONGEST_CELL]
            return (one_line(cell) or "–") if role == Data.DisplayRole else tooltip(cell or "A gap")
        if role == Data.ForegroundRole and column.role == "ignore":
            return mix(theme().card, theme().muted, 0.8)
        if role == Data.BackgroundRole and column.role == "target":
            return mix(theme().card, theme().soft, 0.6)
        return Qt.AlignmentFlag.AlignCenter if role == Data.TextAlignmentRole else None


class _Pill(QStyledItemDelegate):
    """Draws a kind or a role as a small button with a menu."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, text = theme(), index.data()
        fill, ink = {
            choice_name("roles", "target"): (colours.accent, colours.on_accent),
            choice_name("roles", "input"): (colours.soft, colours.accent),
        }.get(text, (colours.card, colours.muted))
        focused = QStyle.StateFlag.State_HasFocus in option.state
        box = QRectF(0, 0, _NARROWEST - 14, option.rect.height() - 5)
        box.moveCenter(QRectF(option.rect).center())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(colours.text if focused else colours.border if fill == colours.card else fill))
        painter.setBrush(QColor(fill))
        painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
        painter.setPen(QColor(ink))
        painter.drawText(box.adjusted(0, 0, -10, 0), Qt.AlignmentFlag.AlignCenter, text)
        painter.translate(box.right() - 12, box.center().y() + 2)
        painter.drawLine(-3, -3, 0, 0)
        painter.drawLine(0, 0, 3, -3)
        painter.restore()


class PreviewTable(QTableView):
    # The option ("kinds" or "roles"), the column's name, and the value chosen.
    chosen = Signal(str, str, str)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._model = PreviewModel(self)
        self.setModel(self._model)
        self.setAccessibleName("Preview of the table")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setDefaultSectionSize(_NARROWEST)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.verticalHeader().setStyleSheet("QHeaderView::section { border: none; }")
        self.horizontalHeader().setStyleSheet("QHeaderView::section { color: palette(text); padding: 6px; }")
        pill = _Pill(self)
        for row in range(len(_SETTINGS)):
            self.setItemDelegateForRow(row, pill)
        self.menu = QMenu(self)
        self.menu.triggered.connect(self._on_triggered)
        self.clicked.connect(self._offer_choices)

    def show_dataset(self, dataset: Dataset | None) -> None:
        """Show another reading, at the same place in the table."""
        current, scrolled = self.currentIndex(), self.horizontalScrollBar().value()
        self._model.show_dataset(dataset)
        if dataset is None:
            return
        for number, column in enumerate(dataset.columns[:_FITTED_COLUMNS]):
            texts = [column.name, *(column.cell(row) for row in range(min(dataset.rows, 15)))]
            width = max(self.fontMetrics().horizontalAdvance(text[:_LONGEST_CELL]) for text in texts)
            self.setColumnWidth(number, min(max(width + 22, _NARROWEST), _WIDEST))
        self.setCurrentIndex(self._model.index(current.row(), current.column()))
        self.updateGeometries()
        self.horizontalScrollBar().setValue(scrolled)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._offer_choices(self.currentIndex())
        else:
            super().keyPressEvent(event)

    @Slot(QModelIndex)
    def _offer_choices(self, index: QModelIndex) -> None:
        if self._model.dataset is None or not 0 <= index.row() < len(_SETTINGS):
            return
        option, column = _SETTINGS[index.row()][0], self._model.dataset.columns[index.column()]
        self.menu.clear()
        for label, value in OPTIONS[option].choices.items():
            action = self.menu.addAction(label)
            action.setData([option, column.name, value])
            if label == index.data():
                self.menu.setActiveAction(action)
        self.menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))

    @Slot(QAction)
    def _on_triggered(self, action: QAction) -> None:
        self.chosen.emit(*action.data())
