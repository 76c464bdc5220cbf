"""The tabs of views, each made when it is first opened."""

from PySide6.QtCore import QSize, Signal, Slot
from PySide6.QtWidgets import QStackedLayout, QVBoxLayout, QWidget

from engine.training.snapshot import Snapshot
from mlpviz.views.results.canvas import Canvas
from mlpviz.views.results.catalogue import VIEWS, make_view, suited_views
from mlpviz.views.results.tabs import Tabs
from mlpviz.views.view import View


class ResultsPanel(View):
    # A sample's number in `snapshot.data`.
    sample_picked = Signal(int)
    # The numbers of several samples, and a phrase that names them.
    samples_picked = Signal(object, str)
    dataset_drawn = Signal(object)
    view_opened = Signal(str)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.current_key, self._notation = "", "ng"
        self.tabs = Tabs()
        self.tabs.chosen.connect(self.open_view)
        self._views: dict[str, View] = {}
        self._added: dict[str, str] = {}
        self._suited: dict[str, str] = {}
        self._table: object = None
        self._stack = QStackedLayout()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(5)
        column.addWidget(self.tabs)
        column.addLayout(self._stack, 1)

    def sizeHint(self) -> QSize:
        return QSize(380, 440)

    def available(self) -> dict[str, str]:
        """The key and title of each view that suits the present snapshot, the best suited first."""
        return self._suited | self._added

    def add_view(self, key: str, title: str, view: View) -> None:
        self._added[key] = title
        self._hold(key, view)
        self._show_tabs()

    def use_notation(self, key: str) -> None:
        if key != self._notation:
            self._notation = key
            for view in self.findChildren(Canvas):
                view.notation = key
                view.redraw()

    def view(self, key: str) -> View:
        """One of the `available` views."""
        if key not in self.available():
            raise KeyError(key)
        if key not in self._views:
            made = make_view(key)
            made.notation = self._notation
            made.sample_picked.connect(self.sample_picked)
            made.samples_picked.connect(self.samples_picked)
            made.dataset_drawn.connect(self.dataset_drawn)
            self._hold(key, made)
        return self._views[key]

    @Slot(str)
    def open_view(self, key: str) -> None:
        """A view that does not suit the data is not opened."""
        if key in self.available():
            is_new, self.current_key = key != self.current_key, key
            self._stack.setCurrentWidget(self.view(key))
            self._show_tabs()
            if is_new:
                self.view_opened.emit(key)

    @Slot(object)
    def show_snapshot(self, snapshot: Snapshot) -> None:
        """The choice of views keeps up even while the panel is hidden. The views themselves then do no work."""
        old, self.snapshot = self.snapshot, snapshot
        is_other = old is None or old.data is not snapshot.data or old.network.sizes != snapshot.network.sizes
        if is_other:
            self._suited = suited_views(snapshot)
        available = self.available()
        for key, view in self._views.items():
            if key in available:
                view.show_snapshot(snapshot)
        if is_other:
            # More noise or another draw makes a new dataset, but not another kind of table.
            dataset = snapshot.dataset
            table = (dataset.name, dataset.task, [(column.name, column.role) for column in dataset.columns])
            stays = table == self._table and self.current_key in available
            self._table = table
            self.open_view(self.current_key if stays else next(iter(available)))
            for key in self._views.keys() - available.keys():
                self._stack.removeWidget(self._views[key])
                self._views.pop(key).deleteLater()

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        """Each view draws itself."""

    def _hold(self, key: str, view: View) -> None:
        self._views[key] = view
        self._stack.addWidget(view)
        if self.snapshot:
            view.show_snapshot(self.snapshot)

    def _show_tabs(self) -> None:
        self.tabs.offer(self.available(), {key: entry.tip for key, entry in VIEWS.items()}, self.current_key)
