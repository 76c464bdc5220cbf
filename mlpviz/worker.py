"""The thread that trains. It alone touches the session; the window sends it commands and gets snapshots back.

Tiny NumPy calls starve the GUI thread of the interpreter lock. So when a frame is due, the worker publishes a snapshot
and then waits until the window has painted it.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import perf_counter
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from engine.training.session import Session
from engine.training.snapshot import Snapshot
from engine.training.steps import Size
from engine.training.threads import has_long_updates
from mlpviz.pace import Pace

FRAME = 1 / 60
LONGEST_WAIT_FOR_PAINT = 0.1
# Above this many epochs a second there is no motion left to follow, so frames are spaced out in favour of training.
BLUR, SPACED_FRAME = 1000, 1 / 36


@dataclass(frozen=True)
class Command:
    number: int
    # May give another session, to be worked on from then on.
    run: Callable[[Session], Session | None]


class Frame(NamedTuple):
    snapshot: Snapshot
    # The number of the last command that it reflects.
    after: int


class Worker(QObject):
    frame_ready = Signal()
    failed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.pace = Pace()
        self.slow_step: Size = "layer"
        self._session = session
        self._lock = threading.Condition()
        self._commands: list[Command] = []
        self._done = 0
        self._frame: Frame | None = None
        self._is_painting = self._is_closing = False
        self._paced_at, self._samples_due, self._next_step_at = 0.0, 0.0, 0.0
        self._thread = threading.Thread(target=self._loop, name="mlpviz-worker", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def submit(self, command: Command, instead_of: int | None = None) -> None:
        """Queue a command, dropping the one numbered `instead_of` if that is the last in line."""
        with self._lock:
            if self._commands and self._commands[-1].number == instead_of:
                self._commands.pop()
            self._commands.append(command)
            self._lock.notify()

    def take_frame(self) -> Frame | None:
        with self._lock:
            frame, self._frame = self._frame, None
            return frame

    def painted(self) -> None:
        with self._lock:
            self._is_painting = False
            self._lock.notify()

    def close(self) -> Session:
        """End the thread once it has carried out the commands it was given, and hand back the session."""
        with self._lock:
            self._is_closing = True
            self._lock.notify()
        if self._thread.is_alive():
            self._thread.join()
        return self._session

    def _loop(self) -> None:
        due = train_until = perf_counter()
        while True:
            with self._lock:
                is_idle = self._session.goal is None
                self._lock.wait_for(lambda: self._commands or self._is_closing or self._session.goal is not None)
                commands, self._commands = self._commands, []
                is_closing = self._is_closing
            if is_idle:
                due = train_until = self._paced_at = self._next_step_at = perf_counter()
                self._samples_due = 0
            for command in commands:
                with self._guard():
                    self._obey(command)
            if is_closing:
                return
            has_trained, epoch, began = True, self._session.run.epoch, perf_counter()
            with self._guard(pauses=True):
                has_trained = self._train(train_until)
            is_blur = self._session.run.epoch - epoch > max(2, BLUR * (perf_counter() - began))
            if self._session.goal is not None and not commands:
                self._rest_until(due)
            published_at = perf_counter()
            if commands or has_trained:
                with self._guard(pauses=True):
                    self._publish()
            now = perf_counter()
            # A frame that came a little late does not delay the ones after it.
            due = max(min(due, published_at) + FRAME, now)
            # However slow the painting is, training gets half as long.
            train_until = max(due, now + (now - published_at) / 2, published_at + SPACED_FRAME * is_blur)

    @contextmanager
    def _guard(self, pauses: bool = False) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if pauses:
                self._session.pause()
            self.failed.emit(error)

    def _obey(self, command: Command) -> None:
        self._done = command.number
        self._session = command.run(self._session) or self._session
        if self._session.is_hurrying:
            # A small epoch ends here and now, so that two quick presses give two epochs.
            self._session.work(FRAME)

    def _train(self, due: float) -> bool:
        """Do as much as the pace allows before the frame is due. False if that was nothing."""
        session, pace, now = self._session, self.pace, perf_counter()
        elapsed, self._paced_at = now - self._paced_at, now
        if session.goal is None:
            return False
        if session.is_hurrying or pace.epochs_a_second == float("inf"):
            session.work(due - now)
        elif pace.is_slow_motion:
            if now < self._next_step_at:
                return False
            self._next_step_at = now + pace.seconds_a_step
            session.work_slowly(self.slow_step)
        else:
            # What cannot be done in time is let go, rather than owed for ever.
            rate, position = pace.epochs_a_second * session.run.rows, session.run.position
            self._samples_due = min(self._samples_due + rate * elapsed, rate * 0.1 + 1)
            if self._samples_due < 1:
                return False
            session.work(due - now, self._samples_due)
            self._samples_due -= max(0, session.run.position - position)
        return True

    def _rest_until(self, due: float) -> None:
        with self._lock:
            self._lock.wait_for(lambda: self._commands or self._is_closing, due - perf_counter())

    def _publish(self) -> None:
        run, frame = self._session.run, Frame(self._session.snapshot(), self._done)
        with self._lock:
            was_taken, self._frame, self._is_painting = self._frame is None, frame, True
            if was_taken:
                self.frame_ready.emit()
            # Long NumPy calls let go of the interpreter lock, so the window needs no pause in them.
            if not (has_long_updates(run) and frame.snapshot.playing):
                self._lock.wait_for(lambda: not self._is_painting or self._is_closing, LONGEST_WAIT_FOR_PAINT)
