"""Bringing work in: built-in data, tables, pasted cells, projects, weights. A failure leaves the run as it was."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Qt, Slot
from PySide6.QtWidgets import QApplication, QWidget

from engine.data.builtin import BUILTINS, builtin_dataset
from engine.data.dataset import Dataset, Task
from engine.data.reading import ImportOptions, Pasted, Source
from engine.data.reading.options import PROPOSED
from engine.data.roles import retarget
from engine.progress import Progress
from engine.project import read_project
from engine.sources import PROJECT_SUFFIX
from engine.training.own_weights import adopt_weights, start_again_on
from engine.training.session import Session
from engine.weight_files import read_weights
from mlpviz.background import Background
from mlpviz.controller import Controller
from mlpviz.views.status_bar import Notice, StatusBar
from mlpviz.window.file_dialogs import TABLES, WEIGHTS, FileDialogs
from mlpviz.window.recovery import Recovery
from mlpviz.window.work import Desk, Work

MOST_RECENT = 10


class Opening(QObject):
    def __init__(
        self,
        window: QWidget,
        controller: Controller,
        desk: Desk,
        recovery: Recovery,
        status: StatusBar,
        memory: QSettings,
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._desk, self._recovery = window, controller, desk, recovery
        self._status, self._memory, self._files = status, memory, FileDialogs(window, memory)
        self.background = Background(self)
        status.watch(self.background)
        desk.put_away.connect(self._offer_way_back)

    def recent(self) -> list[Path]:
        paths = self._memory.value("recent", [], list)
        return [Path(path) for path in paths] if isinstance(paths, list) else []

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys(map(str, (path.absolute(), *self.recent())))
        self._memory.setValue("recent", list(paths)[:MOST_RECENT])

    def ask_for_file(self) -> None:
        kinds = TABLES.replace("Tables (", f"Tables and projects (*{PROJECT_SUFFIX} ")
        self._files.ask_to_open("Open a table or a project", kinds, self.open_file)

    def open_file(self, path: Path) -> None:
        if not path.is_file():
            self._status.complain(
                f"Could not open “{path}”: {'it is a folder' if path.is_dir() else 'there is no such file'}."
            )
        elif path.suffix.lower() == PROJECT_SUFFIX:
            self._start(lambda progress: read_project(path, progress), Work(path=path), f"Opening {path.name}…")
        else:
            self.import_table(path)

    def paste(self) -> None:
        if (text := QApplication.clipboard().text()).strip():
            self.import_table(Pasted(text))
        else:
            self._status.complain("The clipboard holds no cells. Copy them from a spreadsheet first.")

    def import_table(self, source: Source, options: ImportOptions = PROPOSED) -> None:
        from mlpviz.dialogs.import_dialog import ImportDialog

        def start(dataset: Dataset) -> None:
            # Pasted cells exist nowhere else, so they count as unsaved from the start.
            work = Work(source, options=dialog.options, changes=int(isinstance(source, Pasted)))
            self._start(lambda _: Session(dataset), work, "Preparing the table…")

        dialog = ImportDialog(source, self._window, options)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.imported.connect(start)
        dialog.open()

    def import_again(self) -> None:
        if (work := self._desk.work).source:
            self.import_table(work.source, work.options)
        else:
            self._status.complain(
                "This data's columns are already read. To read them in another way, open the table's own file."
            )

    @Slot(str)
    def open_builtin(self, key: str) -> None:
        self._start(lambda _: Session(builtin_dataset(key)), Work(), note=BUILTINS[key].about)

    def recover(self, place: Path) -> None:
        def read(progress: Progress) -> Session:
            self._recovery.wait()
            return read_project(place, progress)

        self._start(read, Work(changes=1, place=place), "Restoring…")

    def offer_recovery(self) -> bool:
        """Offer the newest unsaved work, unless it has been offered before."""
        newest = next(iter(self._recovery.unsaved()), None)
        if newest is None or self._memory.value("offered") == (stamp := f"{newest.path.name} {newest.when}"):
            return False
        self._memory.setValue("offered", stamp)
        text = f"There is unsaved work from last time: {newest}. It stays under File ▸ Recover."
        self._status.say(Notice(text, offer=("Restore it", lambda: self.recover(newest.path))))
        return True

    def ask_for_target(self) -> None:
        from mlpviz.dialogs.target_dialog import TargetDialog

        dataset = self._controller.snapshot.dataset
        dialog = TargetDialog(dataset, self._window)
        dialog.chosen.connect(lambda targets, task: self._retarget(dataset, targets, task))
        dialog.open()

    def ask_for_weights(self) -> None:
        self._files.ask_to_open("Load weights", WEIGHTS, self.load_weights)

    def load_weights(self, path: Path) -> None:
        def adopt(session: Session) -> str:
            file = read_weights(path)
            adopt_weights(session, file.matrices, file.design)
            assumed = "" if file.design else " As in Ng's exercises, the units are logistic and the inputs unscaled."
            return f"Loaded the weights of {path.name}.{assumed}"

        self._controller.ask(adopt, lambda text: self._status.say(Notice(text)))

    @Slot(object)
    def take_drawing(self, dataset: Dataset) -> None:
        """Each stroke makes a new table. Work that is more than the drawing is left behind whole."""
        snapshot = self._controller.snapshot
        if snapshot.dataset.name == dataset.name and not (snapshot.kept_runs or self._desk.work.path):
            self._controller.replace(lambda session: start_again_on(session, dataset))
        else:
            self._controller.ask(
                lambda session: start_again_on(session, dataset), lambda new: self._desk.take_up(new, Work(changes=1))
            )

    def _retarget(self, dataset: Dataset, targets: Sequence[str], task: Task) -> None:
        def start(_: Progress) -> Session:
            return Session(replace(retarget(dataset, targets, task), builtin=None, shaped_by=()))

        self._start(
            start, Work(self._desk.work.source, options=self._desk.work.options, changes=1), "Preparing the table…"
        )

    def _start(self, make: Callable[[Progress], Session], work: Work, doing: str = "", note: str = "") -> None:
        def take_up(session: Session) -> None:
            self._desk.take_up(session, work)
            if isinstance(file := work.path or work.source, Path):
                self.remember(file)
            if note:
                self._status.say(Notice(note))

        if doing:
            self._status.say(Notice(doing))
        self.background.start(make, take_up)

    @Slot(str, object)
    def _offer_way_back(self, name: str, place: Path) -> None:
        text = self._status.notice.text if self._status.notice else "Your unsaved run is kept under File ▸ Recover."
        self._status.say(Notice(text, offer=(f"Back to {name[:30]}", lambda: self.recover(place))))
