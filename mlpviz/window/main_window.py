"""The main window. It puts the parts together, and leaves the work to them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QSize, Qt, Slot
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QDialog, QMainWindow

from engine.data.dataset import Column
from engine.data.prepared import Prepared
from engine.settings import Settings
from engine.training.checking import mark_gradients
from engine.training.session import Session
from engine.weight_files import read_weights
from mlpviz.background import Background, wait_for_cancelled_work
from mlpviz.controller import Controller
from mlpviz.lessons.guide import LessonGuide
from mlpviz.theme import DARK, LIGHT, TEXT_PIXELS, apply_theme, theme, use_fonts
from mlpviz.viewing import Viewing
from mlpviz.widgets import one_line
from mlpviz.window import memory
from mlpviz.window.file_dialogs import WEIGHTS, FileDialogs
from mlpviz.window.menus import Menus
from mlpviz.window.opening import Opening
from mlpviz.window.panes import Panes
from mlpviz.window.recovery import Recovery
from mlpviz.window.saving import Saving
from mlpviz.window.wiring import Wiring
from mlpviz.window.work import Desk, Work

FIRST_SIZE, WINDOW_FRAME = QSize(1440, 900), QSize(4, 32)


class MainWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.memory = memory.open_memory()
        self.viewing = Viewing(memory.recall_choices(self.memory), self)
        self._follow_theme()
        self.is_presenting = self._is_closed = False
        self._sweep: QDialog | None = None
        self.controller = Controller(session, self)
        self.menus = Menus(self)
        self.panes = panes = Panes(self.viewing, self.menus.actions)
        self.wiring = Wiring(panes, self.controller, self.viewing)
        self.recovery = Recovery(memory.home() / "unsaved", self)
        self.desk = Desk(self.controller, self.recovery, Work())
        self.opening = Opening(self, self.controller, self.desk, self.recovery, panes.status, self.memory)
        self.saving = Saving(
            self, self.controller, self.desk, self.viewing, panes.status, self.memory, self.opening.remember
        )
        self.lessons = LessonGuide(self)
        self._connect()
        self._add_lists()
        self.setCentralWidget(panes)
        self.setAcceptDrops(True)
        self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize() - WINDOW_FRAME))
        memory.recall_layout(self.memory, self, panes.splitters)
        self.menus.show_snapshot(self.controller.snapshot)
        self._show_title()
        panes.graph.setFocus()

    def escape(self) -> None:
        """Let go of one thing: the selection, else the trace or step, else the presentation."""
        if self.viewing.choices.selected:
            self.viewing.choose(selected=None)
        elif self.controller.snapshot.step:
            self.controller.do(Session.stop_stepping)
        elif self.is_presenting:
            self.present(False)
        self.panes.graph.setFocus()

    def present(self, is_presenting: bool) -> None:
        """Full screen, large text, and no settings panel."""
        if is_presenting:
            self._usual_geometry = self.saveGeometry()
        self.is_presenting = is_presenting
        # The settings and the large text must never meet: together they would force the window wider than the screen.
        (card := self.panes.settings_card).hide()
        screen = self.screen().size()
        use_fonts(
            round(TEXT_PIXELS * (max(1.23, min(screen.width() / 1150, screen.height() / 650)) if is_presenting else 1))
        )
        apply_theme(theme())
        self.panes.redraw()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        # During a lesson the card is empty.
        card.setVisible(not is_presenting and card.isAncestorOf(self.panes.settings))
        if is_presenting:
            self.showFullScreen()
        else:
            self.showNormal()
            self.restoreGeometry(self._usual_geometry)

    def ask_for_input(self) -> None:
        from mlpviz.dialogs.typed_input import TypedInputDialog

        dialog = TypedInputDialog(self.controller.snapshot, self)
        dialog.typed.connect(self._trace_typed)
        dialog.show()

    def compare(self) -> None:
        from mlpviz.dialogs.sweep_dialog import SweepDialog

        if self._sweep is None:
            self._sweep = sweep = SweepDialog(self.controller.snapshot, self)
            sweep.run_chosen.connect(self._load_swept_run)
            self.controller.shown.connect(sweep.show_snapshot)
        self._sweep.show()
        self._sweep.activateWindow()

    def check_gradient(self) -> None:
        self.controller.do(Session.pause)
        self.panes.open_tab("check")
        self.controller.when_current(self.panes.gradient_check.run_check)

    def ask_for_gradients(self) -> None:
        self.controller.do(Session.pause)
        FileDialogs(self, self.memory).ask_to_open("Choose your gradients", WEIGHTS, self.mark_gradients)

    def mark_gradients(self, path: Path) -> None:
        snapshot, view = self.controller.snapshot, self.panes.gradient_check
        self.panes.open_tab("check")
        view.background.start(lambda _: str(mark_gradients(snapshot, read_weights(path, True).matrices)), view.say)

    def export_picture(self, name: str | None) -> None:
        """Of the network, of the errors, or (None) of the result view on show."""
        key = name or self.panes.results.current_key
        if key == "runs":
            self.panes.status.complain("The list of runs is not a picture. The error chart shows their curves.")
        else:
            results = self.panes.results
            self.saving.export_picture(key, lambda: results.view(key) if key in results.available() else None)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opening.open_file(Path(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile())))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        if self.is_presenting:
            self.present(False)
        memory.remember_layout(self.memory, self, self.panes.splitters)
        memory.remember_choices(self.memory, self.viewing.choices)
        self.memory.sync()
        for dialog in self.findChildren(QDialog):
            dialog.close()
        for work in self.findChildren(Background):
            if work is not self.saving.background:
                work.cancel()
        wait_for_cancelled_work()
        session = self.controller.close()
        # A save that was asked for just before closing must still be made.
        QCoreApplication.sendPostedEvents(self.controller)
        self.saving.background.wait()
        self.desk.close(session)
        self.recovery.close()

    def _connect(self) -> None:
        panes, opening = self.panes, self.opening
        self.controller.shown.connect(self.menus.show_snapshot)
        self.controller.shown.connect(self._show_title)
        self.desk.changed.connect(self._show_title)
        self.recovery.failed.connect(panes.status.complain)
        self.viewing.changed.connect(self._follow_theme)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        panes.settings.dataset_asked.connect(opening.open_builtin)
        panes.settings.target_asked.connect(opening.ask_for_target)
        panes.settings.finished.connect(panes.graph.setFocus)
        panes.calculation.answer.finished.connect(panes.graph.setFocus)
        panes.results.dataset_drawn.connect(opening.take_drawing)
        panes.data.typing_asked.connect(self.ask_for_input)
        panes.runs.compare_asked.connect(self.compare)
        panes.gradient_check.marking_asked.connect(self.ask_for_gradients)

    def _add_lists(self) -> None:
        opening, results = self.opening, self.panes.results
        self.menus.add_list(
            "&File/Open &recent",
            "paste",
            lambda: ((f"{path.name}  ({path.parent})", partial(opening.open_file, path)) for path in opening.recent()),
            "Nothing has been opened yet",
        )
        self.menus.add_list(
            "&File/Re&cover",
            "paste",
            lambda: ((str(work), partial(opening.recover, work.path)) for work in self.recovery.unsaved()),
            "There is no unsaved work",
        )
        self.menus.add_list(
            "&View/&Results",
            "tab calculation",
            lambda: ((title, partial(results.open_view, key)) for key, title in results.available().items()),
            "",
        )

    @Slot()
    def _show_title(self) -> None:
        work = self.desk.work
        name = one_line(work.path.name if work.path else self.controller.snapshot.dataset.name).replace("[*]", "[*][*]")
        if (title := f"{name}{' •' * work.is_unsaved} – mlpviz") != self.windowTitle():
            self.setWindowTitle(title)

    @Slot()
    def _follow_theme(self) -> None:
        is_dark_outside = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        wanted = {"light": LIGHT, "dark": DARK}.get(self.viewing.choices.theme, DARK if is_dark_outside else LIGHT)
        if wanted is not theme():
            apply_theme(wanted)

    @Slot(object, object)
    def _trace_typed(self, data: Prepared, row: tuple[Column, ...]) -> None:
        if data is self.controller.snapshot.data:
            self.controller.do(lambda session: session.trace(None, row))
            self.panes.open_tab("calculation")
        else:
            self.panes.status.complain("The data has changed since that row was typed.")

    @Slot(object)
    def _load_swept_run(self, settings: Settings) -> None:
        self.controller.do(lambda session: session.repeat(settings))
