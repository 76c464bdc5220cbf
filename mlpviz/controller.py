"""The one link between the window and the worker: commands go down, snapshots come up."""

from collections.abc import Callable, Mapping
from functools import partial
from time import perf_counter
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal, Slot

from engine.errors import UserError
from engine.training.session import Session
from engine.training.snapshot import Snapshot
from engine.training.steps import Size
from mlpviz.pace import Pace
from mlpviz.worker import Command, Worker

Answer = TypeVar("Answer")

# While the worker is this far behind, further steps are let go, so that a held key builds no queue.
FURTHEST_BEHIND = 0.1


class Controller(QObject):
    shown = Signal(object)
    painted = Signal()
    refused = Signal(str)
    # The user has asked for something, so whatever was last said to them is stale.
    commanded = Signal()
    pace_changed = Signal(int)

    _answered = Signal(object)

    def __init__(self, session: Session, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.snapshot: Snapshot = session.snapshot()
        self._sent = self._seen = 0
        self._waiting_since = 0.0
        self._waiting: list[tuple[int, Callable[[], object]]] = []
        self._last_rewind: int | None = None
        self._worker = Worker(session)
        queued = Qt.ConnectionType.QueuedConnection
        self._worker.frame_ready.connect(self._show_frame, queued)
        self._worker.failed.connect(self._report, queued)
        self._answered.connect(self._deliver, queued)
        self._after_paint = QTimer(self, singleShot=True, interval=0)
        self._after_paint.timeout.connect(self._release_worker)
        self._worker.start()

    @property
    def is_current(self) -> bool:
        """Whether the snapshot reflects every command given so far."""
        return self._seen == self._sent

    @property
    def pace(self) -> Pace:
        return self._worker.pace

    def do(self, command: Callable[[Session], object]) -> None:
        """Have the worker call `command` with the session, between two updates."""
        self.commanded.emit()
        self._submit(partial(_without_result, command))

    def ask(self, question: Callable[[Session], Answer], answer: Callable[[Answer], object]) -> None:
        """Call `question` on the worker, then `answer` with its result on the GUI thread."""

        def put(session: Session) -> None:
            self._answered.emit(partial(answer, question(session)))

        self._submit(put)

    def take_up(self, session: Session, leaving: Callable[[Session], object] | None = None) -> None:
        """Work on another session. `leaving` gets the old one, paused, which the worker no longer touches."""

        def swap(old: Session) -> Session:
            old.pause()
            if leaving:
                self._answered.emit(partial(leaving, old))
            return session

        self.commanded.emit()
        self._submit(swap)

    def replace(self, make: Callable[[Session], Session]) -> None:
        """Work on the session that the worker makes from the present one."""
        self.commanded.emit()
        self._submit(make)

    def when_current(self, then: Callable[[], object]) -> None:
        """Call `then` once the views show the effect of every command given so far."""
        if self.is_current:
            then()
        else:
            self._waiting.append((self._sent, then))

    def toggle_play(self) -> None:
        # Go by what the user sees, or a Pause that comes just as the run stops would set it going again.
        seen = self.snapshot.playing if self.is_current else None
        self.do(lambda s: s.pause() if (s.goal is not None if seen is None else seen) else s.play())

    def forward(self, size: Size) -> None:
        if not self._is_behind():
            self.do(lambda session: session.forward(size))

    def back(self, size: Size) -> None:
        if not self._is_behind():
            self.do(lambda session: session.back(size))

    @Slot(int)
    def rewind(self, epoch: int) -> None:
        """Of a drag's many requests, only the latest is carried out."""
        self.commanded.emit()
        self._submit(lambda session: session.rewind(epoch), instead_of=self._last_rewind)
        self._last_rewind = self._sent

    @Slot(object)
    def change(self, changes: Mapping[str, Any]) -> None:
        self.do(lambda session: session.change(changes))

    @Slot(int)
    def trace(self, sample: int) -> None:
        self.do(lambda session: session.trace(sample))

    @Slot(int)
    def set_pace(self, place: int) -> None:
        if (pace := Pace(max(0, min(100, place)))) != self.pace:
            self._worker.pace = pace
            self.pace_changed.emit(pace.place)

    def set_slow_step(self, size: Size) -> None:
        self._worker.slow_step = size

    def close(self) -> Session:
        return self._worker.close()

    def _submit(self, run: Callable[[Session], Session | None], instead_of: int | None = None) -> None:
        if self.is_current:
            self._waiting_since = perf_counter()
        self._sent += 1
        self._worker.submit(Command(self._sent, run), instead_of)

    def _is_behind(self) -> bool:
        return self._sent - self._seen > 1 and perf_counter() - self._waiting_since > FURTHEST_BEHIND

    @Slot()
    def _show_frame(self) -> None:
        if frame := self._worker.take_frame():
            if frame.after != self._seen:
                self._waiting_since = perf_counter()
            self.snapshot, self._seen = frame
            self._after_paint.start()
            self.shown.emit(self.snapshot)
            while self._waiting and self._waiting[0][0] <= self._seen:
                self._waiting.pop(0)[1]()

    @Slot()
    def _release_worker(self) -> None:
        QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
        self._worker.painted()
        self.painted.emit()

    @Slot(object)
    def _deliver(self, call: Callable[[], object]) -> None:
        try:
            call()
        except UserError as error:
            self.refused.emit(str(error))

    @Slot(object)
    def _report(self, error: Exception) -> None:
        if isinstance(error, MemoryError):
            self.refused.emit("There is not enough memory for this. Try a smaller network, batch or table.")
        elif isinstance(error, UserError):
            self.refused.emit(str(error))
        else:
            raise error


def _without_result(command: Callable[[Session], object], session: Session) -> None:
    command(session)
