"""A seeded random walk over the window's real actions. MLPVIZ_WALK sets how many."""

import os
import random
import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLineEdit, QMenu, QPushButton
from shiboken6 import isValid

from engine.explain.parts import Weight
from engine.lessons import find_lesson, list_lessons
from engine.settings import SETTINGS
from engine.settings.kinds import Choice, Several, Switch
from mlpviz.views.view import View
from tests.app.driving import LEFT, settle

ACTIONS = int(os.environ.get("MLPVIZ_WALK", "300"))
FIRST_SEED = int(os.environ.get("MLPVIZ_SEED", "0"))
ACTIONS_A_WINDOW = 150 if ACTIONS < 1000 else 500
TYPED = ("0", "1", "2", "3", "7", "0.5", "0,02", "40", "3, 2", "none", "-1", "1e5", "abc", "")


class Walker:
    def __init__(self, qtbot, window, seed, folder):
        self.qtbot, self.window, self.panes, self.random, self.folder = (
            qtbot,
            window,
            window.panes,
            random.Random(seed),
            folder,
        )
        self.trail = []

    def act(self):
        moves = {self.run_control: 30, self.any_action: 14, self.setting: 14, self.click_graph: 8, self.edit: 4}
        moves |= {self.rewind: 6, self.click_view: 8, self.runs: 3, self.file: 3, self.lesson: 4, self.pace: 3}
        move = self.random.choices(list(moves), moves.values())[0]
        self.trail.append((move.__name__, move()))
        for popup in (*self.window.findChildren(QDialog), *self.panes.findChildren(QMenu)):
            popup.close()
        QCoreApplication.processEvents()
        # Two times in three the next action comes before this one has been carried out.
        if self.random.random() < 0.33:
            self.check()

    def check(self):
        snapshot = settle(self.qtbot, self.window)
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if not snapshot.playing:
            stale = [
                type(v).__name__ for v in self.panes.findChildren(View) if v.isVisible() and v.snapshot is not snapshot
            ]
            assert not stale
            assert self.panes.graph.scene.snapshot is snapshot
            assert self.panes.chart.plot.snapshot is snapshot
            assert self.panes.toolbar.epoch.text == f"{snapshot.epoch:,}"

    def trigger(self, keys):
        self.window.menus.actions[key := self.random.choice(keys)].trigger()
        return key

    def run_control(self):
        return self.trigger(
            ["play"] * 4
            + ["step"] * 5
            + ["back"] * 3
            + ["sample", "batch", "epoch", "back epoch", "back sample", "back batch", "reset", "keep going", "flip"]
        )

    def any_action(self):
        return self.trigger(sorted(self.window.menus.actions.keys() - {"quit"}))

    def setting(self):
        snapshot = self.window.controller.snapshot
        name = self.random.choice(
            [n for n, each in SETTINGS.items() if each.applies(snapshot.settings, snapshot.dataset)]
        )
        kind = SETTINGS[name].kind
        kind = kind.item if isinstance(kind, Several) else kind
        if isinstance(field := self.panes.settings.fields[name].widget, QLineEdit):
            field.selectAll()
            # Layers of 100,000 units are allowed, but would make this a test of patience.
            QTest.keyClicks(
                field, value := self.random.choice([t for t in TYPED if t != "1e5" or name not in ("hidden", "size")])
            )
            QTest.keyClick(field, Qt.Key.Key_Return)
        else:
            value = self.random.random() < 0.5 if isinstance(kind, Switch) else self.random.choice(list(kind.labels))
            assert isinstance(kind, Switch | Choice)
            self.panes.settings.change_asked.emit({name: value})
        return name, value

    def somewhere_in(self, widget):
        return QPoint(self.random.randrange(widget.width()), self.random.randrange(widget.height()))

    def click_graph(self):
        graph, point = self.panes.graph, self.somewhere_in(self.panes.graph)
        graph.zoom_by(self.random.choice([1, 1, 0.1, 4]), QPointF(point))
        QTest.mouseMove(graph, point)
        QTest.mouseClick(graph, LEFT, pos=point)
        QTest.mouseClick(
            self.random.choice([b for b in graph.findChildren(QPushButton) if b.isVisible()] or [graph]), LEFT
        )
        return point

    def edit(self):
        self.panes.graph.edit(Weight(1, 0, self.random.randrange(2)))
        QTest.keyClicks(self.panes.graph.editor, text := self.random.choice(TYPED))
        QTest.keyClick(self.panes.graph.editor, Qt.Key.Key_Return)
        return text

    def rewind(self):
        viewport = self.panes.chart.plot.viewport()
        QTest.mouseClick(viewport, LEFT, pos=self.somewhere_in(viewport))

    def click_view(self):
        results = self.panes.results
        results.open_view(key := self.random.choice(list(results.available())))
        view = self.random.choice([results.view(key), self.panes.tabs.currentWidget()])
        point = self.somewhere_in(view)
        target = view.childAt(point) or view
        QTest.mouseMove(target, target.mapFrom(view, point))
        # Moving the mouse lets events through, and data that was being opened may bring other views.
        if isValid(view) and isValid(target):
            QTest.mouseClick(target, LEFT, pos=target.mapFrom(view, point))
        return key, point

    def runs(self):
        if kept := self.window.controller.snapshot.kept_runs:
            signal = self.random.choice([self.panes.runs.restore_asked] * 3 + [self.panes.runs.remove_asked])
            signal.emit(self.random.choice(kept).key)

    def file(self):
        path, what = self.folder / "walk.mlpviz", self.random.choice(["save", "open", "autosave", "trace"])
        {
            "save": lambda: self.window.saving.save_project(path),
            "open": lambda: self.window.opening.open_file(path),
            "autosave": self.window.desk.autosave,
            "trace": lambda: self.panes.data.sample_picked.emit(self.random.randrange(8)),
        }[what]()
        return what

    def lesson(self):
        lessons, what = self.window.lessons, self.random.choice(["open", 1, 1, 1, -1, "leave"])
        if what == "open":
            lessons.open(find_lesson(self.random.choice(list_lessons()).name))
        elif what == "leave":
            lessons.leave()
        else:
            lessons.turn(what)
        return what

    def pace(self):
        self.panes.toolbar.pace.setValue(self.random.choice([10, 20, 40, 62, 100, 100]))


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + max(1, ACTIONS // ACTIONS_A_WINDOW)))
def test_no_run_of_actions_gives_an_exception_a_hang_a_stale_picture_or_a_leftover_thread(
    qtbot, window, seed, tmp_path
):
    walker = Walker(qtbot, window, seed, tmp_path)
    try:
        with qtbot.capture_exceptions() as raised:
            for _ in range(ACTIONS_A_WINDOW):
                walker.act()
                if raised:
                    raise raised[0][1]
            walker.check()
            assert "damaged" not in window.panes.status.message.text()
            window.close()
        assert not raised
    finally:
        print(*walker.trail[-12:], sep="\n")  # noqa: T201
    assert [thread.name for thread in threading.enumerate() if thread.name.startswith("mlpviz")] == []
