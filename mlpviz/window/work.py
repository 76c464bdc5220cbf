"""The work in hand: where it came from, whether it is saved, and what becomes of it when other work takes its place."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal, Slot

from engine.data.reading import ImportOptions, Source
from engine.data.reading.options import PROPOSED
from engine.project import Project, capture
from engine.training.session import Session
from engine.training.snapshot import Snapshot
from mlpviz.controller import Controller
from mlpviz.window.recovery import Recovery

SECONDS_BETWEEN_AUTOSAVES = 20


@dataclass(eq=False)
class Work:
    # The table that it was read from, and the project that it is saved in.
    source: Source | None = None
    path: Path | None = None
    # What the user chose in the import dialog.
    options: ImportOptions = PROPOSED
    # Counts of changes: all so far, those that are saved, and those that recovery holds.
    changes: int = 0
    saved: int = 0
    kept: int = 0
    place: Path | None = None
    # A lesson's runs are not the user's work.
    is_scratch: bool = False

    @property
    def is_unsaved(self) -> bool:
        return self.changes != self.saved and not self.is_scratch


class Desk(QObject):
    changed = Signal()
    # Unsaved work has made way for other work: its name, and where recovery keeps it.
    put_away = Signal(str, object)

    def __init__(self, controller: Controller, recovery: Recovery, work: Work) -> None:
        super().__init__(controller)
        self._controller, self._recovery = controller, recovery
        self.work = work
        self._aside: tuple[Work, Session] | None = None
        self._swaps = 0
        self._last = controller.snapshot
        self._autosave = QTimer(self, interval=SECONDS_BETWEEN_AUTOSAVES * 1000)
        self._autosave.timeout.connect(self.autosave)
        self._autosave.start()
        controller.shown.connect(self._watch)

    def take_up(self, session: Session, work: Work) -> None:
        self._swap(session, work, self._leave)

    def lend(self, session: Session) -> None:
        """Show a lesson's session, and hold the user's own until `take_back`."""

        def hold(work: Work, old: Session) -> None:
            if self._aside:
                self._leave(work, old)
            else:
                self._aside = work, old
                self._keep(work, capture(old))

        self._swap(session, Work(is_scratch=True), hold)

    def take_back(self) -> None:
        def give_back(_: None) -> None:
            if self._aside:
                (work, session), self._aside = self._aside, None
                self.take_up(session, work)

        # By way of the worker, so that a `lend` just before this has arrived.
        self._controller.ask(lambda _: None, give_back)

    def mark_saved(self, work: Work, path: Path, changes: int) -> None:
        work.path, work.saved, work.is_scratch = path, changes, False
        if work.place and not work.is_unsaved:
            self._recovery.forget(work.place)
            work.place = None
        self.changed.emit()

    @Slot()
    def autosave(self) -> None:
        # A table that is slow to write is written less often.
        self._autosave.setInterval(round(max(SECONDS_BETWEEN_AUTOSAVES, 30 * self._recovery.seconds_to_write) * 1000))
        if self.work.is_unsaved and self.work.changes != self.work.kept and not self._recovery.is_writing:
            self._controller.ask(capture, partial(self._keep, self.work))

    def close(self, session: Session) -> None:
        self._autosave.stop()
        self._watch(session.snapshot())
        self._keep(self.work, capture(session))

    def _swap(self, session: Session, work: Work, leaving: Callable[[Work, Session], None]) -> None:
        first = session.snapshot()

        def arrive(old: Session) -> None:
            self._swaps -= 1
            leaver, self.work, self._last = self.work, work, first
            leaving(leaver, old)
            self.changed.emit()

        self._swaps += 1
        self._controller.take_up(session, arrive)

    def _leave(self, work: Work, session: Session) -> None:
        self._keep(work, capture(session))
        if work.place:
            self._recovery.release(work.place)
            if work.is_unsaved:
                self.put_away.emit(session.dataset.name, work.place)

    def _keep(self, work: Work, project: Project) -> None:
        if work.is_unsaved and work.changes != work.kept:
            work.place = work.place or self._recovery.new_place(project.dataset.name, bool(project.dataset.builtin))
            work.kept = work.changes
            self._recovery.keep(project, work.place)

    @Slot(object)
    def _watch(self, snapshot: Snapshot) -> None:
        if not self._swaps and _differs(snapshot, self._last):
            was_unsaved = self.work.is_unsaved
            self.work.changes += 1
            if not was_unsaved:
                self.changed.emit()
        self._last = snapshot


def _differs(now: Snapshot, before: Snapshot) -> bool:
    """In anything that a project holds."""

    def outline(snapshot: Snapshot) -> object:
        step = None if snapshot.is_tracing else snapshot.step
        return snapshot.run_key, snapshot.position, snapshot.settings, snapshot.kept_runs, step and step.index

    return outline(now) != outline(before) or now.network.flat.tobytes() != before.network.flat.tobytes()
