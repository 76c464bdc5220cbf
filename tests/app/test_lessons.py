"""The Lessons menu and panel, worked as a student or a teacher would."""

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from engine.explain.parts import Unit
from engine.lessons import pages
from mlpviz.pace import FULL_SPEED
from mlpviz.viewing import COLOURINGS
from mlpviz.views.results.catalogue import VIEWS
from mlpviz.window.panes import TABS
from tests.app.driving import PATIENCE, click, name_file, press, set_setting, settle, type_into, until_paused


class Student:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.guide = qtbot, window, window.lessons

    tutor = property(lambda self: self.guide.tutor)
    panel = property(lambda self: self.tutor.panel)
    view = property(lambda self: self.panel.view)
    ringed = property(lambda self: self.tutor.stage.ring.target)
    now = property(lambda self: self.window.controller.snapshot)

    def open(self, name):
        menu = self.window.menus.menu("&Lessons")
        menu.popup(QPoint())
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(self.guide.listed[name]).center())
        return self.arrive()

    def arrive(self):
        until_paused(self.qtbot, self.window)
        self.qtbot.waitUntil(lambda: self.view is not None and self.view.isVisible(), timeout=PATIENCE)
        if point := self.view.page.display.point:
            assert self.tutor.stage.ring.isVisible(), point
        assert self.window.panes.results.current_key == self.view.page.display.results
        return self

    def next(self):
        """First make sure that no number on this page was left blank."""
        assert "…" not in self.text().replace("… =", "").replace("gradients…", "").replace("Compare…", "")
        click(self.qtbot, self.window, self.panel.buttons["next"])
        return self.arrive()

    def text(self):
        document = QTextDocument()
        document.setHtml("<br>".join(label.text() for label in self.view.findChildren(QLabel) if label.isVisible()))
        return document.toPlainText()

    def reads(self, words):
        self.qtbot.waitUntil(lambda: words in self.text())

    def runs(self):
        """Press each of the page's buttons, and give how each run ended."""
        self.window.controller.set_pace(FULL_SPEED)
        endings = []
        for trial, button in self.view.trials.items():
            assert not self.view.findings[trial].isVisible()
            click(self.qtbot, self.window, button)
            endings.append(until_paused(self.qtbot, self.window))
            assert self.view.findings[trial].isVisible()
        return endings

    def choose(self, text):
        question = self.view.question
        click(self.qtbot, self.window, next(each for each in question.choices if each.accessibleName() == text))
        assert question.verdict.text().startswith("✓")
        return self

    def answer(self, value):
        type_into(self.qtbot, self.window, self.view.question.answer, f"{value:.3g}")
        assert self.view.question.verdict.text().startswith("✓")
        return self

    def step_to(self, stage, layer, unit):
        step = press(self.qtbot, self.window, "Right").step
        assert (step.stage, step.layer, step.unit) == (stage, layer, unit)

    def type_in_ring(self, text):
        return type_into(self.qtbot, self.window, self.ringed, text)

    def trace_row(self, row):
        """Click a row of the Data tab, and give the hidden activations."""
        grid = self.window.panes.data.grid
        grid.scrollTo(cell := grid.model().index(row, 0))
        traced = click(self.qtbot, self.window, grid.viewport(), grid.visualRect(cell).center().toPointF())
        return traced.step.record.a[1][:, 0]


@pytest.fixture
def student(qtbot, window):
    return Student(qtbot, window)


def test_a_lesson_can_name_every_part_of_the_window(student):
    student.open("hidden-layer")
    assert set(pages.RESULTS) == {*VIEWS, "runs"}
    assert (set(pages.TABS), set(pages.COLOURINGS)) == (set(TABS), set(COLOURINGS))
    assert set(pages.PLACES) <= {*student.tutor.stage.places(), "compare"}


def test_leaving_gives_back_the_work_and_the_view(student, qtbot, window):
    panes = window.panes
    set_setting(qtbot, window, "rate", 0.004)
    press(qtbot, window, "Ctrl+Right", times=2)
    press(qtbot, window, "Ctrl+3")
    panes.results.open_view("weights")
    window.viewing.choose(selected=Unit(1, 2), step_size="phase")
    before, choices, pace = student.now, window.viewing.choices, window.controller.pace
    sizes = panes.splitters["bottom"].sizes()

    student.open("backpropagation").next()
    student.open("overfitting")
    assert not panes.settings_card.isVisible()
    press(qtbot, window, "Ctrl+W")

    qtbot.waitUntil(lambda: window.viewing.choices == choices)
    after = student.now
    assert (after.run_key, after.position, after.settings) == (before.run_key, before.position, before.settings)
    assert (panes.tab, panes.results.current_key, window.controller.pace) == ("matrices", "weights", pace)
    assert (panes.settings.isVisible(), student.panel.isVisible(), student.ringed) == (True, False, None)
    assert window.desk.work.is_unsaved
    qtbot.waitUntil(lambda: panes.splitters["bottom"].sizes() == pytest.approx(sizes, abs=2))


def test_pages_turn_whatever_the_student_has_done(student, qtbot, window):
    student.open("hidden-layer")
    assert not student.panel.buttons["previous"].isEnabled()
    student.panel.tabs.setCurrentIndex(1)
    set_setting(qtbot, window, "hidden", "3, 3")
    window.opening.open_builtin("iris")
    press(qtbot, window, "Space")
    press(qtbot, window, "Alt+Right")
    assert (student.arrive().now.dataset.builtin, student.now.network.sizes) == ("xor", (2, 1))

    for key in ("next", "next", "previous", "again", "previous", "previous"):
        QTest.mouseClick(student.panel.buttons[key], Qt.MouseButton.LeftButton)
    assert (student.arrive().now.dataset.builtin, student.panel.place.text()) == ("and", "1 / 4")


def test_leaving_before_the_page_has_arrived(student, qtbot, window):
    key = student.now.run_key
    student.open("compression")
    for action in ("next", "leave"):
        student.guide.actions[action].trigger()
    assert settle(qtbot, window).run_key == key
    assert student.view is None


def test_the_last_page_leads_on_to_the_next_lesson(student):
    student.open("gradient-check").next().next().next()
    assert (student.tutor.lesson.title, student.tutor.index) == ("Initial weights", 0)


def test_a_finding_is_only_for_the_run_that_it_describes(student, qtbot, window):
    student.open("hidden-layer")
    window.controller.set_pace(FULL_SPEED)
    window.controller.do(lambda session: session.edit_weight(0, 3))
    click(qtbot, window, student.ringed)
    assert until_paused(qtbot, window).shows_result
    assert "One line is enough" not in student.text()

    press(qtbot, window, "Alt+Home")
    window.controller.set_pace(FULL_SPEED)
    click(qtbot, window, student.arrive().ringed)
    student.reads("One line is enough")


def test_a_pages_runs_are_kept_under_their_names(student):
    student.open("learning-rate").runs()
    assert [run.name for run in student.now.kept_runs] == ["α = 0.002", "α = 0.2"]


def test_symbols_and_the_bias_follow_the_notation(student, qtbot, window):
    student.open("forward-pass")
    student.reads("always +1")
    student.reads("bias weight 0.5,")
    student.reads("net input z(2)1?")
    click(qtbot, window, window.panes.toolbar.notations["marsland"])
    student.reads("always −1")
    student.reads("bias weight −0.5,")
    student.reads("net input hh1?")
    press(qtbot, window, "Ctrl+W")
    assert window.viewing.choices.notation == "marsland"


def test_wrong_answers_are_marked_and_can_be_shown(student, qtbot, window):
    question = student.open("backpropagation").view.question
    for text, mark in (("0.31", "✗"), ("lots", "Type a number")):
        type_into(qtbot, window, question.answer, text)
        assert question.verdict.text().startswith(mark)
        assert not question.why.isVisible()
    click(qtbot, window, question.reveal)
    assert (question.verdict.text(), question.why.isVisible()) == ("The answer is 0.2984.", True)

    question = student.open("updates").view.question
    click(qtbot, window, question.choices[0])
    assert question.verdict.text() == "✗ No, the answer is: Sequential."


def test_the_panel_stays_and_grows_in_a_presentation(student, qtbot, window):
    width, ring = student.open("hidden-layer").panel.width(), student.tutor.stage.ring
    for is_presenting in (True, False):
        press(qtbot, window, "F5")
        assert (student.panel.isVisible(), window.panes.settings_card.isVisible()) == (True, False)
        assert (student.panel.width() > width) == is_presenting
        play = student.ringed
        qtbot.waitUntil(lambda p=play: ring.geometry().contains(QRect(p.mapTo(window.panes, QPoint()), p.size())))


def test_the_first_lesson_is_offered_once(open_window, qtbot):
    first = Student(qtbot, open_window())
    first.guide.offer_first()
    click(qtbot, first.window, first.window.panes.status.offer)
    assert first.arrive().tutor.lesson.title == "Why a hidden layer"
    first.window.close()

    second = Student(qtbot, open_window())
    second.guide.offer_first()
    assert second.window.panes.status.notice is None


def test_closing_in_a_lesson_remembers_the_users_own_choices(student, window, open_window):
    student.open("overfitting")
    assert window.viewing.choices.log_scale
    window.close()
    assert not open_window().viewing.choices.log_scale


def test_a_teachers_file_opens_and_its_markup_is_only_text(student, qtbot, window, tmp_path):
    markup = "<img src='x.png'> <a href='y.toml'>link</a> &amp;"
    page = f'[[page]]\ntitle = "<b>T</b>"\nresults = "boundary"\ntext = "{markup}"\n'
    (path := tmp_path / "mine.toml").write_text(f'title = "Mine"\ndata = "or"\n{page}tab = "sums"', "utf-8")
    student.guide.actions["open"].trigger()
    name_file(qtbot, window, path)
    assert window.panes.status.message.text().startswith("“mine.toml”, page 1, tab: This cannot be “sums”.")

    path.write_text(f'title = "Mine"\ndata = "or"\n{page}', "utf-8")
    student.guide.actions["open"].trigger()
    name_file(qtbot, window, path)
    assert markup in student.arrive().text()
    assert student.view.title.textFormat() == Qt.TextFormat.PlainText
    assert student.panel.buttons["next"].text() == "Finish"
    assert click(qtbot, window, student.panel.buttons["next"]).dataset.builtin == "moons"
