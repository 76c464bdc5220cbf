"""Unsaved work, kept as projects in the user's own data folder so that it outlives a crash or a close."""

import re
import secrets
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import QLockFile, QObject, Signal

from engine.errors import UserError
from engine.project import Project, write_project

# Play with the built-in data has its own allowance, so that it never pushes out work on the user's tables.
MOST_KEPT = {"table": 12, "builtin": 4}


@dataclass(frozen=True)
class Unsaved:
    path: Path
    name: str
    when: datetime

    def __str__(self) -> str:
        return f"{self.name}, {self.when:%Y-%m-%d %H:%M}"


class Recovery(QObject):
    failed = Signal(str)

    def __init__(self, folder: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._folder = folder
        self._writer = ThreadPoolExecutor(1, "mlpviz-recovery")
        self._latest: Future[None] | None = None
        self._locks: dict[Path, QLockFile] = {}
        self.seconds_to_write = 0.0

    @property
    def is_writing(self) -> bool:
        return self._latest is not None and not self._latest.done()

    def new_place(self, name: str, is_builtin: bool) -> Path:
        plain = re.sub(r"[^\w .,×-]", "_", name)[:40]
        return self._folder / f"{'builtin' if is_builtin else 'table'} {secrets.token_hex(4)} {plain}.mlpviz"

    def keep(self, project: Project, place: Path) -> None:
        """The place stays this window's own, and is offered to no other, until it is released."""
        with suppress(OSError):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
        if place not in self._locks:
            self._locks[place] = _lock_for(place)
            self._locks[place].tryLock(0)
        self._latest = self._writer.submit(self._write, project, place)

    def release(self, place: Path) -> None:
        if lock := self._locks.pop(place, None):
            lock.unlock()

    def forget(self, place: Path) -> None:
        self.release(place)
        self._latest = self._writer.submit(_remove, place)

    def wait(self) -> None:
        if self._latest:
            self._latest.result()

    def unsaved(self) -> list[Unsaved]:
        """Newest first, leaving out the work that a window has open."""
        found = []
        for path in self._folder.glob("* * *.mlpviz"):
            with suppress(OSError):
                if (lock := _lock_for(path)).tryLock(0):
                    lock.unlock()
                    found.append(
                        Unsaved(path, path.stem.split(" ", 2)[2], datetime.fromtimestamp(path.stat().st_mtime))
                    )
        return sorted(found, key=lambda each: each.when, reverse=True)

    def close(self) -> None:
        self._writer.shutdown()
        for place in list(self._locks):
            self.release(place)
        found = self.unsaved()
        for kind, most in MOST_KEPT.items():
            for old in [each for each in found if each.path.name.startswith(kind)][most:]:
                _remove(old.path)

    def _write(self, project: Project, place: Path) -> None:
        start = perf_counter()
        try:
            write_project(project, place)
        except UserError as error:
            self.failed.emit(f"Unsaved work could not be kept for recovery. {error}")
        self.seconds_to_write = perf_counter() - start


def _lock_for(place: Path) -> QLockFile:
    lock = QLockFile(f"{place}.lock")
    # A lock goes stale only when its process has gone, however old it is.
    lock.setStaleLockTime(0)
    return lock


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
