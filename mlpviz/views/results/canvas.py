"""What the views of results share: a title, controls, a legend, a cached still layer, and a pace set by cost."""

from time import perf_counter

import numpy as np
from PySide6.QtCore import QEvent, QObject, QRectF, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent, QPixmap, QResizeEvent

from engine.training.snapshot import Snapshot
from engine.training.steps import Stage, Step
from mlpviz.theme import sized, theme
from mlpviz.views.results.controls import Controls
from mlpviz.views.results.legend import Entry, Legend
from mlpviz.views.results.paints import CENTRE, LEFT, blank_pixmap, is_on_screen, write
from mlpviz.views.results.pointing import Pointer
from mlpviz.views.view import View

# During play, a view that costs more seconds than this skips frames, so as to take only a share of the time.
CHEAP, SHARE_OF_TIME = 0.004, 0.2
UNSEEN_TEST_ROWS = "The test rows are kept unseen until the run stops. Play to the end to fill this."


class Canvas(View):
    """A subclass computes in `arrange` and `refresh`, places things in `lay_out`, and paints in three layers."""

    sample_picked = Signal(int)
    samples_picked = Signal(object, str)
    dataset_drawn = Signal(object)

    # The snapshot on show, which during play may lag behind the latest.
    shown: Snapshot
    # The key of the notation in which weights are shown.
    notation = "ng"

    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.legend: list[Entry] = []
        # If there is nothing to show: what would fill the view.
        self.empty = "Open a dataset to fill this view."
        # Whatever else the layout and the still layer depend on.
        self.still_key: object = None
        self.controls = Controls(self, self.choices_changed)
        self.controls.installEventFilter(self)
        self.pointer = Pointer(self, self.describe, self.pick, self._settle)
        self._arranged_for: object = None
        self._laid_out_for: object = None
        self._still: QPixmap | None = None
        self._is_unpainted = False
        self._cost = self._paint_cost = self._refreshed_at = 0.0
        self._catch_up = QTimer(self, singleShot=True)
        self._catch_up.timeout.connect(self._refresh_if_seen)

    def arrange(self, snapshot: Snapshot) -> None:
        """Take up other data, another run or other colours."""

    def refresh(self, snapshot: Snapshot) -> None:
        """Compute what this moment shows."""

    def lay_out(self, area: QRectF) -> None:
        """Place things in what the title and the legend leave."""

    def paint_below(self, painter: QPainter) -> None: ...

    def paint_still(self, painter: QPainter) -> None:
        """Paint what stays the same while `still_key` does."""

    def paint_above(self, painter: QPainter) -> None: ...

    def describe(self, spot: int) -> list[str]:
        """The lines of the read-out for one of the pointer's spots."""
        return []

    def pick(self, spot: int) -> None:
        """Answer a click, or Enter, on one of the pointer's spots."""

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        if previous is None:
            self._arranged_for = None
        cost = self._cost + self._paint_cost
        wait = self._refreshed_at + cost / SHARE_OF_TIME - perf_counter()
        if snapshot.playing and cost > CHEAP and wait > 0 and self._arranged_for == _subject(snapshot):
            self._catch_up.start(int(1000 * wait) + 1)
        else:
            self._refresh(snapshot)

    @Slot()
    def choices_changed(self) -> None:
        self.redraw()

    @property
    def small_font(self) -> QFont:
        return sized(self.font(), 0.9 * self.fontInfo().pixelSize())

    @property
    def metrics(self) -> QFontMetrics:
        return QFontMetrics(self.small_font)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._place_controls()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_controls()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.snapshot and not self.isVisible():
            # A hidden view is painted only for export, and has not kept up, not even with the theme.
            self._arranged_for = None
            self._refresh(self.snapshot)
        began, self._is_unpainted = perf_counter(), False
        with QPainter(self) as painter, np.errstate(all="ignore"):
            self._prepare(painter)
            self._lay_out_if_changed()
            if self.empty:
                self._paint_still(painter)
                return
            self.paint_below(painter)
            if is_on_screen(painter):
                painter.drawPixmap(0, 0, self._still_pixmap(painter.device().devicePixelRatioF()))
            else:
                self._paint_still(painter)
            self.paint_above(painter)
            self.pointer.paint(painter)
        self._paint_cost = perf_counter() - began

    @Slot()
    def _refresh_if_seen(self) -> None:
        if self.snapshot and self.isVisible():
            self._refresh(self.snapshot)
        else:
            self.redraw()

    def _refresh(self, snapshot: Snapshot) -> None:
        self._catch_up.stop()
        self._refreshed_at = perf_counter()
        title, self.shown, self.empty = self.title, snapshot, ""
        with np.errstate(all="ignore"):
            if self._arranged_for != _subject(snapshot):
                self._arranged_for, self._laid_out_for = _subject(snapshot), None
                self.pointer.forget()
                self.arrange(snapshot)
            self.refresh(snapshot)
        if self.title != title:
            self.setAccessibleName(self.title)
            self._place_controls()
        self._cost, self._is_unpainted = perf_counter() - self._refreshed_at, True
        self.update()

    def _settle(self) -> None:
        if self._is_unpainted:
            self.repaint()

    def _place_controls(self) -> None:
        size = self.controls.sizeHint()
        width = min(size.width(), self.width())
        self.controls.setGeometry(self.width() - width, 0, width, size.height())
        self.update()

    def _title_box(self) -> QRectF:
        """Beside the controls if there is room, or else under them."""
        line, controls = self.metrics.height() + 4, self.controls.geometry()
        if self.controls.isHidden() or controls.isEmpty():
            return QRectF(0, 0, self.width(), line)
        if not self.title or self.metrics.horizontalAdvance(self.title) + 6 <= controls.left():
            return QRectF(0, 0, controls.left() - 4, controls.height() + 1)
        return QRectF(0, controls.height() + 1, self.width(), line)

    def _lay_out_if_changed(self) -> None:
        controls = self.controls.isHidden() or self.controls.geometry()
        key = (self.size(), self.font(), controls, self.title, self.legend, self.empty, self.still_key)
        if key != self._laid_out_for:
            self._laid_out_for, self._still = key, None
            rows = 2 if self.height() < 340 else 3
            self._legend = Legend([] if self.empty else self.legend, self.metrics, self.width(), rows)
            top = self._title_box().bottom() + 2
            self._area = QRectF(0, top, self.width(), max(20, self.height() - top - self._legend.height))
            self.pointer.set_spots(np.empty((0, 2)))
            if not self.empty:
                self.lay_out(self._area)

    def _still_pixmap(self, ratio: float) -> QPixmap:
        if self._still is None or self._still.devicePixelRatio() != ratio:
            self._still = blank_pixmap(self.width(), self.height(), ratio)
            with QPainter(self._still) as painter:
                self._prepare(painter)
                self._paint_still(painter)
        return self._still

    def _paint_still(self, painter: QPainter) -> None:
        write(painter, self._title_box(), self.title, theme().text, LEFT)
        if self.empty:
            painter.setPen(QColor(theme().muted))
            painter.drawText(self._area.adjusted(24, 0, -24, 0), CENTRE | Qt.TextFlag.TextWordWrap, self.empty)
        else:
            self._legend.paint(painter, self._area.bottom())
            self.paint_still(painter)

    def _prepare(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.small_font)


def _subject(snapshot: Snapshot) -> object:
    return snapshot.data, snapshot.network.sizes, snapshot.run_key


def phase_colour(step: Step) -> str:
    return theme().backward if step.stage >= Stage.BACKWARD else theme().forward


def stepped_sample(step: Step | None) -> int | None:
    """The number of the sample being stepped; None too for a row that was typed in."""
    return None if step is None or step.record.samples is None else int(step.record.samples[step.sample])
