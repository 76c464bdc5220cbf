import threading

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from engine.data.reading import ImportOptions, Pasted, preview_table
from mlpviz.dialogs import import_dialog
from mlpviz.dialogs.import_dialog import ImportDialog
from tests.app.driving import hold

TEXT = "width,height,kind\n1.5,20,oak\n2.5,-200,elm\n4,12,oak\n3.25,47,elm\n"
Key = Qt.Key


@pytest.fixture
def open_dialog(qtbot):
    def show(source=TEXT, wait=True, **options):
        dialog = ImportDialog(Pasted(source) if isinstance(source, str) else source, options=ImportOptions(**options))
        hold(qtbot, dialog)
        dialog.results = []
        dialog.imported.connect(dialog.results.append)
        dialog.open()
        qtbot.waitExposed(dialog)
        if wait:
            qtbot.waitUntil(lambda: not dialog.busy)
        return dialog

    return show


@pytest.fixture
def gate(monkeypatch):
    """Holds the reading back until it is set."""
    opened = threading.Event()

    def held(source, options, progress):
        while not opened.wait(0.001):
            progress(0.5)
        return preview_table(source, options, progress)

    monkeypatch.setattr(import_dialog, "preview_table", held)
    yield opened
    opened.set()


def choose(qtbot, dialog, option, text):
    choice = dialog.fields.choices[option]
    qtbot.mouseClick(choice, Qt.MouseButton.LeftButton)
    qtbot.keyClick(choice.view(), Key.Key_Home)
    for _ in range(choice.findText(text)):
        qtbot.keyClick(choice.view(), Key.Key_Down)
    qtbot.keyClick(choice.view(), Key.Key_Return)
    qtbot.waitUntil(lambda: not dialog.busy)


def pick(qtbot, dialog, row, column, text):
    table = dialog.table
    place = table.visualRect(table.model().index(row, column)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    action = next(action for action in table.menu.actions() if action.text() == text)
    qtbot.mouseClick(table.menu, Qt.MouseButton.LeftButton, pos=table.menu.actionGeometry(action).center())
    qtbot.waitUntil(lambda: not dialog.busy)


def imported(qtbot, dialog, widget=None):
    qtbot.keyClick(widget or dialog, Key.Key_Return)
    qtbot.waitUntil(lambda: not dialog.isVisible())
    (dataset,) = dialog.results
    return dataset


def roles(dataset):
    return [column.role for column in dataset.columns]


def test_enter_is_all_it_takes(qtbot, open_dialog):
    dialog = open_dialog()
    assert dialog.table.model().index(2, 0).data() == "1.5"
    assert dialog.fields.choices["separator"].currentText() == "Comma"
    assert roles(imported(qtbot, dialog)) == ["input", "input", "target"]


def test_enter_while_reading_imports_when_read(qtbot, open_dialog, gate):
    dialog = open_dialog(wait=False)
    qtbot.keyClick(dialog, Key.Key_Return)
    qtbot.waitUntil(lambda: dialog.progress.value() == 50)
    assert dialog.progress.isVisible()
    with qtbot.waitSignal(dialog.imported):
        gate.set()
    assert not dialog.isVisible()


def test_cancel_ends_the_reading(qtbot, open_dialog, gate):
    dialog = open_dialog(wait=False)
    qtbot.mouseClick(dialog.cancel_button, Qt.MouseButton.LeftButton)
    assert (dialog.isVisible(), dialog.results) == (False, [])
    qtbot.waitUntil(lambda: all(thread.name != "mlpviz-background" for thread in threading.enumerate()))


def test_a_problem_shows_with_the_preview_until_another_target_is_chosen(qtbot, open_dialog):
    dialog = open_dialog("x,y,label\n1,2.5,<b>a\n2,3.5,<b>a\n5,1.5,<b>a\n")
    qtbot.keyClick(dialog, Key.Key_Return)
    assert dialog.isVisible()
    assert "a single class, “<b>a”" in dialog.problem.text()
    assert dialog.problem.textFormat() == Qt.TextFormat.PlainText
    assert "&lt;b&gt;a" in dialog.table.model().index(2, 2).data(Qt.ItemDataRole.ToolTipRole)
    choose(qtbot, dialog, "target", "y")
    assert not dialog.problem.isVisible()
    assert imported(qtbot, dialog).task == "regression"


def test_an_unreadable_table_is_mended_by_an_option(qtbot, open_dialog):
    dialog = open_dialog("x;y\n1,5;2\n2;3\n4,5;1,5\n", separator=",")
    assert "Line 4" in dialog.problem.text()
    assert not dialog.import_button.isEnabled()
    choose(qtbot, dialog, "separator", "Automatic")
    assert imported(qtbot, dialog).columns[0].values.tolist() == [1.5, 2, 4.5]


def test_a_missing_file_is_reported_inside_the_dialog(open_dialog, tmp_path):
    assert "Cannot open" in open_dialog(tmp_path / "absent.csv").problem.text()


def test_roles_and_kinds_change_in_the_preview(qtbot, open_dialog):
    dialog = open_dialog()
    pick(qtbot, dialog, 0, 0, "Target")
    pick(qtbot, dialog, 1, 1, "Category")
    pick(qtbot, dialog, 0, 2, "Ignore")
    assert "Ignored “kind”" in dialog.notes.toPlainText()
    dataset = imported(qtbot, dialog, dialog.table)
    assert (roles(dataset), dataset.columns[1].kind) == (["target", "input", "ignore"], "category")


def test_a_second_amount_joins_the_targets_by_keyboard(qtbot, open_dialog):
    dialog = open_dialog(target=("height",))
    for key in (Key.Key_Home, Key.Key_Space):
        qtbot.keyClick(dialog.table, key)
    for key in (Key.Key_Down, Key.Key_Return):
        qtbot.keyClick(dialog.table.menu, key)
    assert roles(imported(qtbot, dialog)) == ["target", "target", "input"]


def test_enter_in_a_field_imports_with_what_was_typed(qtbot, open_dialog):
    dialog = open_dialog()
    qtbot.keyClicks(dialog.fields.entries["missing"], "-200; n.d.")
    assert imported(qtbot, dialog, dialog.fields.entries["missing"]).columns[1].cell(1) == ""


def test_the_wheel_leaves_a_field_alone(open_dialog):
    dialog = open_dialog()
    choice = dialog.fields.choices["task"]
    wheel = (QPoint(), QPoint(0, -120), Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(
        choice, QWheelEvent(QPointF(5, 5), QPointF(5, 5), *wheel, Qt.ScrollPhase.NoScrollPhase, False)
    )
    assert choice.currentText() == "Classification"


def test_long_names_do_not_widen_the_dialog(open_dialog):
    dialog = open_dialog(Pasted(TEXT.replace("kind", "很长" * 200), name="long " * 200))
    assert dialog.width() <= 1280
    assert dialog.height() <= 680
