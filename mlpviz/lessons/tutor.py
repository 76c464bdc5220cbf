"""Taking a student through a lesson: it lends the window each page's session, and gives their own back at the end."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Signal, Slot
from PySide6.QtGui import QAction

from engine.lessons import Lesson, Listing, Page, list_lessons
from engine.lessons.pages import Trial
from engine.training.session import Session
from mlpviz.lessons.page_view import PageView
from mlpviz.lessons.panel import LessonPanel
from mlpviz.lessons.stage import Stage

if TYPE_CHECKING:
    from mlpviz.window.main_window import MainWindow


class Tutor(QObject):
    turned = Signal()

    def __init__(self, window: "MainWindow", actions: Mapping[str, QAction]) -> None:
        super().__init__(window)
        self._window, self._controller = window, window.controller
        self.lesson: Lesson | None = None
        self.index = 0
        # Each request is numbered, so that one which the student has already moved on from comes to nothing.
        self._request = 0
        self.panel = LessonPanel(actions)
        self.stage = Stage(window, self.panel)
        self._controller.shown.connect(self.panel.show_snapshot)

    @property
    def following(self) -> Listing | None:
        """The built-in lesson after this one."""
        pairs = pairwise(list_lessons())
        return next((after for listing, after in pairs if self.lesson and listing.path == self.lesson.path), None)

    def open(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.stage.take()
        self._window.installEventFilter(self)
        self.turn_to(0)

    def turn_to(self, index: int) -> None:
        if not (lesson := self.lesson):
            return
        self.index, page = index, lesson.pages[index]
        is_last = index == len(lesson.pages) - 1
        onward = "Next ›" if not is_last else "Next lesson ›" if self.following else "Finish"
        self.panel.show_place(lesson.title, f"{index + 1} / {len(lesson.pages)}", onward)
        self.panel.clear()
        self.turned.emit()
        self._lend(lambda _: page.start(), lambda: self._show(page))

    def leave(self) -> None:
        if self.lesson:
            self.lesson = None
            self._window.removeEventFilter(self)
            self.stage.clear()
            self.turned.emit()
            self._window.desk.take_back()
            self._request += 1
            give_back = self._while_wanted(self.stage.give_back)
            # The desk swaps the sessions only after a round trip to the worker.
            self._controller.ask(lambda _: None, lambda _: self._controller.when_current(give_back))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A window closed in mid-lesson must remember the user's choices, not the lesson's."""
        if event.type() == QEvent.Type.Close:
            self._request += 1
            self.stage.give_back()
        return False

    def _lend(self, make: Callable[[Session], Session], then: Callable[[], object]) -> None:
        """The worker makes the session, which may take a moment."""
        self._request += 1
        request, then = self._request, self._while_wanted(then)

        def arrive(session: Session) -> None:
            if request == self._request:
                self._window.desk.lend(session)
                self._controller.when_current(then)

        self._controller.ask(make, arrive)

    def _while_wanted(self, does: Callable[[], object]) -> Callable[[], object]:
        request = self._request
        return lambda: request == self._request and does()

    def _show(self, page: Page) -> None:
        view = PageView(page, self._window.viewing)
        view.change_asked.connect(self._controller.change)
        view.trial_asked.connect(self._try)
        view.comparison_asked.connect(self.stage.compare)
        view.finished.connect(self._window.panes.graph.setFocus)
        self.panel.show_page(view)
        view.show_snapshot(self._controller.snapshot)
        self.stage.arrange(page.display, view.field_widgets | {"compare": view.compare})

    @Slot(object, object)
    def _try(self, trial: Trial, name_of_last: str | None) -> None:
        if self.lesson:
            display = self.lesson.pages[self.index].display
            self._lend(lambda old: trial.start_after(old, name_of_last), lambda: self.stage.show_parts(display))
