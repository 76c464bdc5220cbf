"""What every view shares: it draws the latest snapshot, and does no work while it is hidden."""

from PySide6.QtCore import QTimer, Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.training.snapshot import Snapshot
from mlpviz import theme


class View(QWidget):
    # While training runs, a view that gains nothing from every frame is drawn no more often than this.
    seconds_between_draws = 0.0

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.snapshot: Snapshot | None = None
        self._drawn: Snapshot | None = None
        self._is_stale = False
        self._resting = QTimer(self, singleShot=True, interval=round(self.seconds_between_draws * 1000))
        self._resting.timeout.connect(self._draw_if_seen)
        theme.current.changed.connect(self.redraw)

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        """Bring the view up to date. `previous` is what it last drew; None asks for everything anew, colours too."""
        raise NotImplementedError

    @Slot(object)
    def show_snapshot(self, snapshot: Snapshot) -> None:
        is_under_way = snapshot.playing and not snapshot.step and self.snapshot and self.snapshot.playing
        self.snapshot, self._is_stale = snapshot, True
        if not (self._resting.isActive() and is_under_way):
            self._draw_if_seen()

    @Slot()
    def redraw(self) -> None:
        self._drawn, self._is_stale = None, True
        self._draw_if_seen()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._draw_if_seen()

    @Slot()
    def _draw_if_seen(self) -> None:
        if self._is_stale and self.snapshot and self.isVisible():
            previous, self._drawn, self._is_stale = self._drawn, self.snapshot, False
            if self.seconds_between_draws and self.snapshot.playing:
                self._resting.start()
            self.draw(self.snapshot, previous)
