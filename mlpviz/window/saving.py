"""Taking work out: the project, exports, pictures and predictions."""

from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings
from PySide6.QtWidgets import QWidget

from engine.explain.markdown import markdown
from engine.explain.solution import worked_solution
from engine.explain.writing import Block
from engine.export import FORMS, export_model
from engine.files import write_atomically
from engine.prediction import Predictions, predict
from engine.progress import Progress
from engine.project import Project, capture, write_project
from engine.sources import PROJECT_SUFFIX
from engine.training.session import Session
from engine.training.snapshot import Snapshot
from mlpviz import pictures
from mlpviz.background import Background
from mlpviz.controller import Controller
from mlpviz.viewing import Viewing
from mlpviz.views.status_bar import Notice, StatusBar
from mlpviz.window.file_dialogs import TABLES, FileDialogs
from mlpviz.window.work import Desk

SOLUTIONS = {".md": "Markdown with LaTeX", ".pdf": "PDF"}
PICTURES = {".png": "PNG picture", ".svg": "SVG drawing"}


class Saving(QObject):
    def __init__(
        self,
        window: QWidget,
        controller: Controller,
        desk: Desk,
        viewing: Viewing,
        status: StatusBar,
        memory: QSettings,
        saved: Callable[[Path], None],
    ) -> None:
        super().__init__(window)
        self._controller, self._desk, self._viewing, self._status = controller, desk, viewing, status
        self._files, self._saved = FileDialogs(window, memory), saved
        self.background = Background(self)
        status.watch(self.background)

    def save(self) -> None:
        if path := self._desk.work.path:
            self.save_project(path)
        else:
            self.save_as()

    def save_as(self) -> None:
        self._ask("Save the project", "", {PROJECT_SUFFIX: "mlpviz project"}, self.save_project)

    def save_project(self, path: Path) -> None:
        work = self._desk.work

        def write(project: Project) -> None:
            changes = work.changes

            def done() -> None:
                self._desk.mark_saved(work, path, changes)
                self._saved(path)

            self._write(path, partial(write_project, project, path), done)

        self._controller.ask(capture, write)

    def export(self, *suffixes: str) -> None:
        def write(path: Path) -> None:
            snapshot = self._controller.snapshot
            self._write(path, lambda _: export_model(snapshot, path))

        what = {".csv": " history", ".mat": " weights"}.get(suffixes[0], " model")
        self._ask(f"Export the{what}", what, {suffix: FORMS[suffix] for suffix in suffixes}, write)

    def export_solution(self, suffix: str) -> None:
        self._ask("Export the worked solution", " solution", {suffix: SOLUTIONS[suffix]}, self.write_solution)

    def write_solution(self, path: Path) -> None:
        style = self._viewing.choices.style

        def write(blocks: list[Block]) -> None:
            if path.suffix.lower() == ".pdf":
                self._write(path, partial(pictures.write_pdf, blocks, path))
            else:
                self._write(path, lambda _: _write_bytes(path, markdown(blocks).encode()))

        def solve(session: Session) -> list[Block]:
            return worked_solution(*session.next_record(), session.run.data, style)

        self._controller.ask(solve, write)

    def export_picture(self, name: str, view: Callable[[], QWidget | None]) -> None:
        self._ask("Export a picture", f" {name}", PICTURES, lambda path: self.write_picture(name, view(), path))

    def write_picture(self, name: str, view: QWidget | None, path: Path) -> None:
        picture = pictures.draw_view(name, view, self._controller.snapshot, self._viewing.choices, path)
        self._write(path, lambda _: pictures.write_picture(picture, path))

    def ask_to_predict(self) -> None:
        self._files.ask_to_open("Choose the rows to predict on", TABLES, self.predict)

    def predict(self, source: Path) -> None:
        snapshot = self._controller.snapshot

        def ask_where(predictions: Predictions) -> None:
            def write(path: Path, progress: Progress) -> None:
                with write_atomically(path) as file:
                    # Without this mark, Excel garbles every letter outside English.
                    file.write(BOM_UTF8)
                    predictions.write_csv(file, progress)

            notes = " ".join((*_cautions(snapshot), *predictions.notes))
            self._status.say(Notice(notes or f"Predicted {len(predictions.values):,} rows."))
            name, forms = f"{source.stem} predictions", {".csv": "Table"}
            self._files.ask_to_save(
                "Save the predictions", name, forms, lambda p: self._write(p, partial(write, p), note=notes)
            )

        if self._is_free():
            self._status.say(Notice(f"Predicting on {source.name}…"))
            self.background.start(lambda progress: predict(snapshot, source, progress=progress), ask_where)

    def _ask(self, title: str, what: str, forms: Mapping[str, str], chosen: Callable[[Path], None]) -> None:
        path, name = self._desk.work.path, self._controller.snapshot.dataset.name
        self._files.ask_to_save(title, (path.stem if path else name.rsplit(".", 1)[0]) + what, forms, chosen)

    def _is_free(self) -> bool:
        if self.background.busy:
            self._status.complain("Another file is still being written. Wait for it, or cancel it.")
        return not self.background.busy

    def _write(
        self, path: Path, write: Callable[[Progress], None], then: Callable[[], None] | None = None, note: str = ""
    ) -> None:
        def done(_: None) -> None:
            self._status.say(Notice(f"Saved {path}. {note}".strip()))
            if then:
                then()

        if self._is_free():
            self._status.say(Notice(f"Saving {path.name}…"))
            self.background.start(write, done)


def _cautions(snapshot: Snapshot) -> list[str]:
    return [] if snapshot.shows_result else [f"The weights are those on show, of epoch {snapshot.epoch:,}."]


def _write_bytes(path: Path, content: bytes) -> None:
    with write_atomically(path) as file:
        file.write(content)
