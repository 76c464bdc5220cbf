import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from engine.data.reading import ImportOptions, Pasted, read_table
from engine.sources import Opened, open_source
from mlpviz.views.data_table import DataTable
from mlpviz.views.data_table.samples import ERROR, FIRST_INPUT, PLACE, PREDICTION, SPLIT, TARGET
from tests.app.driving import hold

LEFT = Qt.MouseButton.LeftButton
TEXT = "<b>size</b>,colour,price\n" + "".join(
    f"{'?' if n == 2 else n * 7 % 11},{['red', '<i>green'][n % 3 > 0]},{n * 5 % 13}.5\n" for n in range(30)
)


@pytest.fixture
def session():
    dataset = read_table(Pasted(TEXT), ImportOptions(task="regression"))
    return Opened(dataset).start({"epochs": 5, "hidden": 3, "batch": 4, "validation": 20, "test": 20})


@pytest.fixture
def tab(qtbot, session):
    hold(qtbot, tab := DataTable())
    tab.resize(600, 220)
    tab.show()
    tab.show_snapshot(session.snapshot())
    return tab


def cells(tab, column, role=Qt.ItemDataRole.DisplayRole):
    model = tab.grid.model()
    return [model.index(row, column).data(role) for row in range(model.rowCount())]


def click_header(qtbot, tab, column):
    header = tab.grid.horizontalHeader()
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(column) + 20, 8))


def click_row(qtbot, tab, row):
    qtbot.mouseClick(tab.grid.viewport(), LEFT, pos=tab.grid.visualRect(tab.grid.model().index(row, SPLIT)).center())


def test_rows_are_listed_as_in_the_file_and_test_rows_wait_for_the_stop(tab, session):
    assert cells(tab, PLACE) == [str(line) for line in range(2, 32)]
    assert cells(tab, FIRST_INPUT)[:3] == ["0", "7", ""]
    assert cells(tab, FIRST_INPUT + 1)[1] == "<i>green"
    assert "&lt;i&gt;" in cells(tab, FIRST_INPUT + 1, Qt.ItemDataRole.ToolTipRole)[1]
    assert [cell == "held back" for cell in cells(tab, PREDICTION)] == [cell == "Test" for cell in cells(tab, SPLIT)]
    session.finish()
    tab.show_snapshot(session.snapshot())
    target, prediction, error = (np.array(cells(tab, column), float) for column in (TARGET, PREDICTION, ERROR))
    assert error == pytest.approx(abs(target - prediction), abs=0.01)


@pytest.mark.parametrize(("column", "sign"), [(ERROR, -1), (PREDICTION, 1), (TARGET, 1), (FIRST_INPUT, 1)])
def test_a_header_sorts_one_way_and_then_the_other_with_gaps_last(qtbot, tab, column, sign):
    for direction in (sign, -sign):
        click_header(qtbot, tab, column)
        shown = cells(tab, column)
        numbers = [direction * float(cell) for cell in shown if cell not in ("", "held back")]
        assert numbers == sorted(numbers)
        assert set(shown[len(numbers) :]) <= {"", "held back"}


def test_a_click_and_enter_pick_the_sample_of_a_sorted_row(qtbot, tab, session):
    picked = []
    tab.sample_picked.connect(picked.append)
    click_header(qtbot, tab, ERROR)
    click_row(qtbot, tab, 2)
    qtbot.keyClick(tab.grid, Qt.Key.Key_Down)
    qtbot.keyClick(tab.grid, Qt.Key.Key_Return)
    assert [session.run.data.row_name(sample) for sample in picked] == [f"line {n}" for n in cells(tab, PLACE)[2:4]]
    qtbot.keyClick(tab.grid, Qt.Key.Key_S)
    assert cells(tab, SPLIT) == ["Training"] * 18 + ["Validation"] * 6 + ["Test"] * 6
    assert tab.samples.order[tab.grid.currentIndex().row()] == picked[-1]


def test_the_row_being_stepped_is_marked_and_brought_into_view(tab, session):
    session.trace(17)
    tab.show_snapshot(session.snapshot())
    (row,) = [row for row, colour in enumerate(cells(tab, PLACE, Qt.ItemDataRole.BackgroundRole)) if colour]
    assert row == session.run.data.rows[17]
    assert tab.grid.viewport().rect().contains(tab.grid.visualRect(tab.samples.index(row, PLACE)))


def test_a_filter_says_why_and_ends_on_request_or_with_its_split(qtbot, tab, session):
    tab.show_only(np.array([0, 29]), "the odd ones")
    assert sorted(cells(tab, SPLIT)) == ["Test", "Training"]
    assert tab.summary.text() == "2 of 30 rows: the odd ones"
    qtbot.mouseClick(tab.show_all, LEFT)
    assert len(cells(tab, PLACE)) == 30
    tab.show_only(np.array([], int), "none")
    assert cells(tab, PLACE) == []
    session.change({"seed": 1})
    tab.show_snapshot(session.snapshot())
    assert (len(cells(tab, PLACE)), tab.show_all.isVisible()) == (30, False)


def test_while_playing_the_cells_lag_and_then_catch_up(qtbot, tab, session):
    session.play()
    for _ in range(2):
        session.work(samples=18)
        tab.show_snapshot(latest := session.snapshot())
    assert tab.samples.outputs is not latest.results.outputs
    qtbot.waitUntil(lambda: tab.samples.outputs is latest.results.outputs)


def test_the_notes_and_typing_are_a_click_away(qtbot, tab):
    qtbot.mouseClick(tab.notes_button, LEFT)
    assert tab.notes.isVisible()
    assert "“<b>size</b>”" in tab.notes.toPlainText()
    qtbot.mouseClick(tab.notes_button, LEFT)
    assert tab.grid.isVisible()
    with qtbot.waitSignal(tab.typing_asked):
        qtbot.mouseClick(tab.type_button, LEFT)


@pytest.mark.parametrize("name", ["xor", "iris", "seasons", "8-3-8", "worked-example"])
def test_every_task_is_listed_and_sorts_by_every_column(qtbot, tab, name):
    shot = open_source(name).start().snapshot()
    tab.show_snapshot(shot)
    for column in range(FIRST_INPUT + 1):
        click_header(qtbot, tab, column)
        assert sorted(tab.samples.order) == list(range(len(shot.data.rows)))
        assert not any("nan" in cell for cell in cells(tab, column))
