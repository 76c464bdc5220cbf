"""The Data tab's widgets: the grid, the filter and the notes."""

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QStackedLayout, QTableView, QVBoxLayout, QWidget

from engine.arrays import Indices
from engine.training.snapshot import Snapshot
from mlpviz.views.data_table.samples import ERROR, PLACE, PREDICTION, SPLIT, Samples
from mlpviz.views.view import View
from mlpviz.widgets import Line, button

REFRESH_MS = 400
# Sorting more rows than this would drop a frame, so while training they keep their order.
MOST_SORTED_LIVE = 20_000


class _Grid(QTableView):
    chosen = Signal(QModelIndex)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Rows of the data")
        self.setAccessibleDescription("Enter traces the row. S sorts by the column.")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setStyleSheet("QTableView::item { padding: 0 3px; } QAbstractScrollArea::corner { border: none; }")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionsClickable(True)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        # The view would otherwise select the whole column that is pressed, visiting every row.
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        self.clicked.connect(self.chosen)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.chosen.emit(self.currentIndex())
        elif event.key() == Qt.Key.Key_S and self.currentIndex().isValid():
            self.horizontalHeader().sectionClicked.emit(self.currentIndex().column())
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Typing does not search, which would read every row of a large table."""


class DataTable(View):
    sample_picked = Signal(int)
    typing_asked = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.samples: Samples | None = None
        self._only: tuple[Indices, str] | None = None
        self._is_out_of_order = False
        self._throttle = QTimer(self, singleShot=True, interval=REFRESH_MS)
        self._throttle.timeout.connect(self._refresh)

        self.grid, self.notes, self.summary = _Grid(), QPlainTextEdit(readOnly=True), Line()
        self.notes.setAccessibleName("Notes on the data")
        self.summary.setProperty("look", "muted")
        self.show_all = button("Show all", "Show every row again.", "link")
        self.notes_button = button("Notes", "What was skipped, filled or noticed when the table was read.", "link")
        self.type_button = button("Type an input…", "Trace values of your own through the network.", "link")
        self.show_all.hide()
        bar, self._pages, layout = QHBoxLayout(), QStackedLayout(), QVBoxLayout(self)
        for widget in (self.summary, self.show_all, self.notes_button, self.type_button):
            bar.addWidget(widget, int(widget is self.summary))
        bar.setSpacing(10)
        self._pages.addWidget(self.grid)
        self._pages.addWidget(self.notes)
        layout.setContentsMargins(0, 2, 0, 0)
        layout.setSpacing(3)
        layout.addLayout(bar)
        layout.addLayout(self._pages, 1)

        self.grid.chosen.connect(self._pick)
        self.grid.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.show_all.clicked.connect(self.clear_filter)
        self.notes_button.clicked.connect(self._turn_page)
        self.type_button.clicked.connect(self.typing_asked)

    @Slot(object)
    def show_snapshot(self, snapshot: Snapshot) -> None:
        # Sample numbers mean something only within one split of one table.
        if self.snapshot and snapshot.data is not self.snapshot.data:
            self._only = None
            self._pages.setCurrentWidget(self.grid)
        super().show_snapshot(snapshot)

    @Slot(object, str)
    def show_only(self, samples: Indices, why: str) -> None:
        """List only these samples of the latest snapshot. `why` says which they are."""
        self._only = (np.asarray(samples, np.intp), why)
        self._pages.setCurrentWidget(self.grid)
        self.redraw()

    @Slot()
    def clear_filter(self) -> None:
        self._only = None
        self.redraw()

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        if not self.samples or self.samples.prepared is not snapshot.data:
            self._take_data(snapshot)
        if previous is None or previous.data is not snapshot.data:
            self._arrange()
            self._label_notes()
        if not (snapshot.playing and self._throttle.isActive()):
            self._refresh()
        self._mark(snapshot)

    def _take_data(self, snapshot: Snapshot) -> None:
        old, selection, self.samples = self.samples, self.grid.selectionModel(), Samples(snapshot, self)
        self.grid.setModel(self.samples)
        if old:
            old.deleteLater()
            selection.deleteLater()
        if old and old.titles == self.samples.titles:
            self.samples.sorting = old.sorting
        self.notes.setPlainText("\n".join(f"• {note}" for note in snapshot.dataset.notes))
        self._fit_columns(self.samples)

    def _fit_columns(self, samples: Samples) -> None:
        width, count = self.grid.fontMetrics().horizontalAdvance, len(samples.prepared.rows)
        some = np.linspace(0, count - 1, 8, dtype=int).tolist()
        widest = {SPLIT: ["Validation"], PREDICTION: list(samples.prepared.encoder.classes[:20]), ERROR: ["0.00000"]}
        self.grid.horizontalHeader().setDefaultSectionSize(width("0") * 10)
        for column, title in enumerate(samples.titles[:60]):
            cells = [*widest.get(column, []), *(samples.text(sample, column)[:60] for sample in some)]
            self.grid.setColumnWidth(
                column, min(width("0") * 26, max(width(f"{title} ↓") + 14, *(width(c) + 16 for c in cells)))
            )

    def _arrange(self) -> None:
        """Filter and sort the rows, keeping the user's place among them."""
        assert self.samples
        assert self.snapshot
        samples, current = self.samples, self.grid.currentIndex()
        kept, column = int(samples.order[current.row()]) if current.isValid() else -1, current.column()
        samples.outputs, self._is_out_of_order = self.snapshot.results.outputs, False
        shown = np.arange(len(samples.outputs))
        order = samples.sorted(np.intersect1d(shown, self._only[0]) if self._only else shown)
        if len(order) == len(samples.order):
            samples.order = order
        else:
            samples.beginResetModel()
            samples.order = order
            samples.endResetModel()
        self.grid.setAutoScroll(False)
        self.grid.setCurrentIndex(samples.index(samples.row_of(kept), column))
        self.grid.setAutoScroll(True)
        self.grid.viewport().update()
        self._summarise(samples)

    @Slot()
    def _refresh(self) -> None:
        snapshot, samples = self.snapshot, self.samples
        if not (snapshot and samples and samples.prepared is snapshot.data and self.isVisible()):
            return
        if samples.outputs is not snapshot.results.outputs:
            samples.outputs = snapshot.results.outputs
            self._is_out_of_order = samples.sorting[0] in (PREDICTION, ERROR)
            self._throttle.start()
            left = self.grid.columnViewportPosition(PREDICTION)
            width = self.grid.columnWidth(PREDICTION) + self.grid.columnWidth(ERROR)
            self.grid.viewport().update(left, 0, width, self.grid.height())
        if self._is_out_of_order and not (snapshot.playing and len(samples.order) > MOST_SORTED_LIVE):
            self._arrange()
        self._summarise(samples)

    def _summarise(self, samples: Samples) -> None:
        count = len(samples.prepared.rows)
        if self._only:
            text = f"{len(samples.order):,} of {count:,} rows: {self._only[1]}"
        else:
            text = f"{count:,} row{'s' * (count != 1)}. Click one to trace it."
        self.summary.setText(text + (" Pause to sort again." if self._is_out_of_order else ""))
        self.show_all.setVisible(self._only is not None)

    def _mark(self, snapshot: Snapshot) -> None:
        step, samples = snapshot.step, self.samples
        marked = int(step.record.samples[step.sample]) if step and step.record.samples is not None else -1
        if samples and marked != samples.marked:
            samples.marked = marked
            self.grid.viewport().update()
            if marked >= 0 and not snapshot.playing and (row := samples.row_of(marked)) >= 0:
                sideways = self.grid.horizontalScrollBar().value()
                self.grid.scrollTo(samples.index(row, PLACE))
                self.grid.horizontalScrollBar().setValue(sideways)

    @Slot(int)
    def _sort_by(self, column: int) -> None:
        if self.samples:
            before, was_descending = self.samples.sorting
            # The worst rows are the interesting ones, so errors begin with the largest.
            self.samples.sorting = (column, not was_descending if column == before else column == ERROR)
            self.grid.horizontalHeader().viewport().update()
            self._arrange()
            self.grid.scrollToTop()

    @Slot(QModelIndex)
    def _pick(self, index: QModelIndex) -> None:
        if self.samples:
            self.sample_picked.emit(int(self.samples.order[index.row()]))

    @Slot()
    def _turn_page(self) -> None:
        self._pages.setCurrentIndex(1 - self._pages.currentIndex())
        self._label_notes()

    def _label_notes(self) -> None:
        count = len(self.snapshot.dataset.notes) if self.snapshot else 0
        if not count:
            self._pages.setCurrentWidget(self.grid)
        self.notes_button.setVisible(count > 0)
        self.notes_button.setText("Back to the rows" if self._pages.currentIndex() else f"Notes ({count})")
