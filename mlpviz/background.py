"""Long work off the GUI thread, with progress and Cancel."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QCoreApplication, QObject, Signal, Slot

from engine.errors import UserError
from engine.progress import Cancelled, Progress

Result = TypeVar("Result")

_cancelled = WeakSet[threading.Thread]()


def wait_for_cancelled_work() -> None:
    """A thread stops only at its next report of progress, and by then the dialog that started it may be gone."""
    for thread in list(_cancelled):
        thread.join()


class _Messenger(QObject):
    """What the threads send by. It has no parent, so it outlives a dialog that is deleted while they still run."""

    reported = Signal(int, float)
    ended = Signal(int, object, object)


class Background(QObject):
    """Runs one job at a time. Starting another cancels the one before, whose result is then dropped."""

    progressed = Signal(float)
    busy_changed = Signal(bool)
    refused = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._request = 0
        self._done: Callable[[Any], object] | None = None
        self._threads: list[threading.Thread] = []
        self._messenger = _Messenger()
        self._messenger.reported.connect(self._on_reported)
        self._messenger.ended.connect(self._on_ended)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.close)

    @property
    def busy(self) -> bool:
        return self._done is not None

    def start(self, work: Callable[[Progress], Result], done: Callable[[Result], object]) -> None:
        """Call `work` on a thread, then `done` with its result on the GUI thread. `work` must touch no widget."""
        self._request += 1
        self._done = done
        thread = threading.Thread(target=self._work, args=(self._request, work), name="mlpviz-background")
        self._threads = [*(old for old in self._threads if old.is_alive()), thread]
        thread.start()
        self.busy_changed.emit(True)

    @Slot()
    def cancel(self) -> None:
        self._request += 1
        self._done = None
        _cancelled.update(self._threads)
        self.busy_changed.emit(False)

    @Slot()
    def close(self) -> None:
        """Cancel, and wait until the threads have gone."""
        self.cancel()
        self.wait()

    def wait(self) -> None:
        """Let the work finish, and deliver its result now."""
        for thread in self._threads:
            thread.join()
        QCoreApplication.sendPostedEvents(self)

    def _work(self, request: int, work: Callable[[Progress], object]) -> None:
        reported = -1.0

        def progress(share: float) -> None:
            nonlocal reported
            if request != self._request:
                raise Cancelled
            if abs(share - reported) >= 0.01:
                reported = share
                self._messenger.reported.emit(request, share)

        try:
            self._messenger.ended.emit(request, work(progress), None)
        except Cancelled:
            pass
        except Exception as error:
            self._messenger.ended.emit(request, None, error)

    @Slot(int, float)
    def _on_reported(self, request: int, share: float) -> None:
        if request == self._request:
            self.progressed.emit(share)

    @Slot(int, object, object)
    def _on_ended(self, request: int, result: object, error: Exception | None) -> None:
        if request != self._request or self._done is None:
            return
        done, self._done = self._done, None
        self.busy_changed.emit(False)
        if isinstance(error, UserError):
            self.refused.emit(str(error))
        elif error:
            raise error
        else:
            done(result)
