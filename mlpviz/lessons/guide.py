"""The Lessons menu. The lessons themselves, and all that shows them, are loaded when first wanted."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Slot
from PySide6.QtGui import QAction

from mlpviz.views.status_bar import Notice
from mlpviz.widgets import menu_text
from mlpviz.window.file_dialogs import FileDialogs

if TYPE_CHECKING:
    from engine.lessons import Lesson
    from mlpviz.lessons.tutor import Tutor
    from mlpviz.window.main_window import MainWindow

OFFERED = "lessons/offered"


class LessonGuide(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._menu = window, window.menus.menu("&Lessons")
        self.tutor: Tutor | None = None
        self.listed: dict[str, QAction] = {}
        self._end_of_list = self._menu.addSeparator()
        self.actions = {"open": self._menu.addAction("&Open a lesson file…", self.ask_for_file)}
        self._menu.addSeparator()
        for key, text, shortcut, does in (
            ("next", "&Next page", "Alt+Right", partial(self.turn, 1)),
            ("previous", "&Previous page", "Alt+Left", partial(self.turn, -1)),
            ("again", "&Set the page up again", "Alt+Home", partial(self.turn, 0)),
            ("leave", "&Leave the lesson", "Ctrl+W", self.leave),
        ):
            self.actions[key] = action = self._menu.addAction(text, does)
            action.setShortcut(shortcut)
            action.setAutoRepeat(False)
        self._menu.aboutToShow.connect(self._list_lessons)
        self._follow_tutor()

    def open(self, lesson: "Lesson") -> None:
        if self.tutor is None:
            from mlpviz.lessons.tutor import Tutor

            self.tutor = Tutor(self._window, self.actions)
            self.tutor.turned.connect(self._follow_tutor)
        self._window.memory.setValue(OFFERED, True)
        self.tutor.open(lesson)

    def open_file(self, path: Path) -> None:
        from engine.lessons import read_lesson

        self._window.opening.background.start(partial(read_lesson, path), self.open)

    def ask_for_file(self) -> None:
        FileDialogs(self._window, self._window.memory).ask_to_open("Open a lesson", "Lessons (*.toml)", self.open_file)

    def offer_first(self) -> None:
        """Once only, and not in place of anything else that the window has to say."""
        memory, status = self._window.memory, self._window.panes.status
        if not memory.contains(OFFERED) and not status.notice:
            memory.setValue(OFFERED, True)
            text = "New here? Press Play to watch the network learn, or begin with a short lesson."
            status.say(Notice(text, offer=("Start the first lesson", self._open_first)))

    def turn(self, pages: int) -> None:
        """Past the last page lies the next lesson or, if there is none, the user's own work."""
        if not (self.tutor and self.tutor.lesson):
            return
        if (index := self.tutor.index + pages) < len(self.tutor.lesson.pages):
            self.tutor.turn_to(max(0, index))
        elif following := self.tutor.following:
            self.open_file(following.path)
        else:
            self.leave()

    def leave(self) -> None:
        if self.tutor:
            self.tutor.leave()

    def _open_first(self) -> None:
        from engine.lessons import list_lessons

        self.open_file(list_lessons()[0].path)

    @Slot()
    def _list_lessons(self) -> None:
        from engine.lessons import list_lessons

        lesson = self.tutor.lesson if self.tutor else None
        for listing in list_lessons():
            if listing.name not in self.listed:
                action = self.listed[listing.name] = QAction(
                    f"{'&' * (listing.number < 10)}{listing.number}. {menu_text(listing.title)}", self
                )
                action.setCheckable(True)
                action.triggered.connect(lambda _=False, path=listing.path: self.open_file(path))
                self._menu.insertAction(self._end_of_list, action)
            self.listed[listing.name].setChecked(lesson is not None and lesson.path == listing.path)

    @Slot()
    def _follow_tutor(self) -> None:
        index = self.tutor.index if self.tutor and self.tutor.lesson else None
        for key in ("next", "again", "leave"):
            self.actions[key].setEnabled(index is not None)
        self.actions["previous"].setEnabled(bool(index))
