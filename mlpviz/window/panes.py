"""The views of the main window, and where each stands."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QTabWidget, QVBoxLayout, QWidget

from engine.training.snapshot import Snapshot
from mlpviz.theme import text_scale
from mlpviz.viewing import FEWEST_DIGITS, MOST_DIGITS, Viewing
from mlpviz.views.calculation.calculation import Calculation
from mlpviz.views.calculation.gradient_check import GradientCheckView
from mlpviz.views.calculation.inspector import Inspector
from mlpviz.views.calculation.matrices import Matrices
from mlpviz.views.calculation.sheet import Sheet
from mlpviz.views.data_table import DataTable
from mlpviz.views.errors.chart import ErrorChart
from mlpviz.views.graph.card import GraphCard
from mlpviz.views.results import ResultsPanel
from mlpviz.views.ring import FocusRing
from mlpviz.views.runs_list import RunsList
from mlpviz.views.scores import ScoreBoard
from mlpviz.views.settings_panel import SettingsPanel
from mlpviz.views.status_bar import StatusBar
from mlpviz.views.toolbar import Toolbar
from mlpviz.views.view import View
from mlpviz.widgets import button, combo, frame

TABS = {
    "calculation": "Calculation",
    "inspect": "Inspect",
    "matrices": "Matrices",
    "check": "Gradient check",
    "data": "Data",
}
GAP, SIDE_WIDTH = 8, 258


def card(*views: QWidget, margins: tuple[int, int, int, int] = (12, 8, 12, 8)) -> QWidget:
    made = frame("card")
    column = QVBoxLayout(made)
    column.setContentsMargins(*margins)
    column.setSpacing(2)
    for view in views:
        column.addWidget(view, int(view is views[0]))
    return made


class Panes(QWidget):
    tab_opened = Signal(str)

    def __init__(self, viewing: Viewing, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._viewing = viewing
        self.toolbar, self.status = Toolbar(viewing, actions), StatusBar()
        self.settings, self.graph_card, self.chart = SettingsPanel(viewing), GraphCard(viewing), ErrorChart(viewing)
        self.graph = self.graph_card.graph
        self.results, self.scores, self.runs = ResultsPanel(), ScoreBoard(), RunsList()
        self.calculation, self.inspector, self.matrices = Calculation(viewing), Inspector(viewing), Matrices(viewing)
        self.gradient_check, self.data = GradientCheckView(viewing), DataTable()
        self._tabbed = (self.calculation, self.inspector, self.matrices, self.gradient_check, self.data)
        self._views: tuple[View, ...] = (
            *(self.toolbar, self.status, self.settings, self.graph_card, self.chart, self.results, self.scores),
            *self._tabbed,
        )
        self.results.add_view("runs", "Runs", self.runs)
        self.tabs = self._make_tabs()
        self.settings_card = card(self.settings, margins=(1, 1, 1, 1))
        self._lay_out()
        # A click anywhere takes the keys from the field last typed in, which also enters its value.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.focus = FocusRing(self, (self.graph, self.chart.plot, self.matrices.scroller, *self.findChildren(Sheet)))
        viewing.changed.connect(self._follow_choices)
        self._follow_choices()

    @property
    def tab(self) -> str:
        return list(TABS)[self.tabs.currentIndex()]

    def open_tab(self, key: str) -> None:
        self.tabs.setCurrentIndex(list(TABS).index(key))

    @Slot(object)
    def show_snapshot(self, snapshot: Snapshot) -> None:
        for view in self._views:
            view.show_snapshot(snapshot)

    def redraw(self) -> None:
        self.settings_card.setFixedWidth(round(SIDE_WIDTH * text_scale(self)))
        self.tabs.cornerWidget().setVisible(text_scale(self) == 1)
        for view in self.findChildren(View):
            view.updateGeometry()
            view.redraw()

    def _make_tabs(self) -> QTabWidget:
        tabs, corner = QTabWidget(), QWidget()
        for view, title in zip(self._tabbed, TABS.values(), strict=True):
            tabs.addTab(view, title)
        tabs.tabBar().setAccessibleName("Panels")
        tabs.currentChanged.connect(lambda: self.tab_opened.emit(self.tab))
        self.digits = combo("Digits", "How many decimals the calculations show.")
        self.digits.addItems([f"{count} digits" for count in range(FEWEST_DIGITS, MOST_DIGITS + 1)])
        self.digits.setMinimumContentsLength(5)
        self.digits.activated.connect(lambda index: self._viewing.choose(digits=FEWEST_DIGITS + index))
        self.unfold = button("", "Write out every term of long sums, or only the largest.", "link")
        self.unfold.clicked.connect(lambda: self._viewing.choose(unfolded=not self._viewing.choices.unfolded))
        row = QHBoxLayout(corner)
        row.setContentsMargins(0, 0, 0, 0)
        self.digits.setProperty("look", "small")
        row.addWidget(self.unfold)
        row.addWidget(self.digits)
        tabs.setCornerWidget(corner)
        return tabs

    @Slot()
    def _follow_choices(self) -> None:
        self.digits.setCurrentIndex(self._viewing.choices.digits - FEWEST_DIGITS)
        self.results.use_notation(self._viewing.choices.notation)
        self.unfold.setText("Fold" if self._viewing.choices.unfolded else "Unfold")

    def _lay_out(self) -> None:
        top = self._split(Qt.Orientation.Horizontal, (card(self.graph_card), 66), (card(self.results, self.scores), 34))
        bottom = self._split(Qt.Orientation.Horizontal, (card(self.tabs), 57), (card(self.chart), 43))
        self.splitters = {
            "top": top,
            "bottom": bottom,
            "rows": self._split(Qt.Orientation.Vertical, (top, 61), (bottom, 39)),
        }
        bar, self.middle, whole = frame("bar"), QHBoxLayout(), QVBoxLayout(self)
        inside = QVBoxLayout(bar)
        inside.setContentsMargins(0, 0, 0, 0)
        inside.addWidget(self.toolbar)
        self.middle.setContentsMargins(GAP, GAP, GAP, 0)
        self.middle.setSpacing(GAP)
        self.settings_card.setFixedWidth(SIDE_WIDTH)
        self.middle.addWidget(self.settings_card)
        self.middle.addWidget(self.splitters["rows"], 1)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(0)
        whole.addWidget(bar)
        whole.addLayout(self.middle, 1)
        whole.addWidget(self.status)

    @staticmethod
    def _split(way: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
        splitter = QSplitter(way, handleWidth=GAP, childrenCollapsible=False)
        for widget, _ in parts:
            splitter.addWidget(widget)
        splitter.setSizes([100 * share for _, share in parts])
        return splitter
