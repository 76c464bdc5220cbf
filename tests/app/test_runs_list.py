import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit

from engine.sources import open_source
from mlpviz.views.runs_list import FIGURES, RunsList
from tests.app.driving import hold

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def session():
    session = open_source("iris").start({"epochs": 5})
    for hidden in (2, 3):
        session.finish()
        session.change({"hidden": hidden})
    return session


@pytest.fixture
def view(qtbot, session):
    view = RunsList()
    hold(qtbot, view)
    view.asked = []
    for name in ("restore_asked", "rename_asked", "remove_asked", "compare_asked", "highlighted"):
        getattr(view, name).connect(lambda *values, name=name: view.asked.append((name, *values)))
    view.resize(320, 300)
    with qtbot.waitActive(view):
        view.show()
        view.activateWindow()
    view.show_snapshot(session.snapshot())
    return view


def rows(view):
    return [(item.text(), item.data(FIGURES)) for item in map(view.listing.item, range(view.listing.count()))]


def click_row(qtbot, view, row, click="mouseClick"):
    place = view.listing.visualItemRect(view.listing.item(row)).center()
    getattr(qtbot, click)(view.listing.viewport(), LEFT, pos=place)


def test_it_lists_the_newest_run_first_and_fits_its_tab(view, session):
    older, newer = session.shelf.runs
    best = older.timeline.curves.errors[1].min()
    assert [name for name, _ in rows(view)] == [newer.name, older.name]
    assert rows(view)[1][1] == f"5 epochs · best validation {best:#.3g}"
    assert view.minimumSizeHint().width() <= 320


def test_empty_it_says_what_would_fill_it(qtbot, view):
    view.show_snapshot(open_source("iris").start().snapshot())
    assert view.empty.isVisible()
    assert not view.listing.isVisible()
    for each in (view.restore_button, view.rename_button, view.remove_button, view.compare_button):
        qtbot.mouseClick(each, LEFT)
    assert view.asked == [("compare_asked",)]


def test_a_run_without_validation_rows_has_no_best_error(view):
    session = open_source("xor").start({"epochs": 5})
    session.finish()
    session.restart()
    view.show_snapshot(session.snapshot())
    assert [figures for _, figures in rows(view)] == ["5 epochs"]


def test_the_mouse_highlights_restores_and_removes(qtbot, view):
    click_row(qtbot, view, 1)
    click_row(qtbot, view, 1, "mouseDClick")
    qtbot.mouseClick(view.restore_button, LEFT)
    qtbot.mouseClick(view.remove_button, LEFT)
    assert view.asked == [("highlighted", 1), ("restore_asked", 1), ("restore_asked", 1), ("remove_asked", 1)]


def test_the_keyboard_does_the_same_ahead_of_the_windows_shortcuts(qtbot, view):
    QShortcut(QKeySequence("Escape"), view, lambda: view.asked.append("shortcut"))
    click_row(qtbot, view, 0)
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Delete, Qt.Key.Key_Escape):
        qtbot.keyClick(view.listing, key)
    assert view.asked[1:] == [("highlighted", 1), ("restore_asked", 1), ("remove_asked", 1), ("highlighted", -1)]


@pytest.mark.parametrize(("typed", "asked"), [("<b>wide</b> & slow", True), ("  ", False)])
def test_naming_survives_new_snapshots_and_does_not_restore(qtbot, view, session, typed, asked):
    click_row(qtbot, view, 0)
    qtbot.keyClick(view.listing, Qt.Key.Key_F2)
    editor = view.listing.findChild(QLineEdit)
    qtbot.keyClicks(editor, typed)
    session.finish()
    session.restart()
    view.show_snapshot(session.snapshot())
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: view.listing.state() != view.listing.State.EditingState)
    assert view.asked[1:] == [("rename_asked", 2, typed)] * asked
    assert rows(view)[1][0] == (typed if asked else session.shelf.find(2).name)


def test_the_highlight_goes_with_its_run(qtbot, view, session):
    click_row(qtbot, view, 0)
    session.restore(2)
    view.show_snapshot(session.snapshot())
    assert view.asked == [("highlighted", 2), ("highlighted", -1)]
    assert len(rows(view)) == 1
