"""Opening, saving, recovering and exporting, from the window."""

import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import mlpviz
from engine.data.reading import ImportOptions
from mlpviz.dialogs.import_dialog import ImportDialog
from mlpviz.dialogs.target_dialog import TargetDialog
from mlpviz.window.main_window import MainWindow
from tests.app.driving import (
    LEFT,
    PATIENCE,
    click,
    from_menu,
    name_file,
    open_dialog,
    press,
    settle,
    train_to_the_end,
)

ODD = '<b>tall</b> & "$x_1$"'


@pytest.fixture
def table(tmp_path):
    random = np.random.default_rng(0)
    with (path := tmp_path / "plants.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [
            [row + 1, round(random.normal(row % 2 * 4), 2), "sun" if row % 3 else "shade", ["fern", "oak"][row % 2]]
            for row in range(40)
        ]
        csv.writer(file).writerows([["id", ODD, "light", "kind"], *rows])
    return path


def accept_import(qtbot, window):
    dialog = open_dialog(qtbot, window, ImportDialog)
    with qtbot.waitSignal(dialog.imported, timeout=PATIENCE):
        QTest.keyClick(dialog, Qt.Key.Key_Return)
    return settle(qtbot, window)


def entries(window, path):
    menu = window.menus.menu(path)
    menu.aboutToShow.emit()
    return menu.actions()


def test_a_csv_opens_from_the_menu_trains_and_is_then_in_open_recent(qtbot, window, table):
    press(qtbot, window, "Ctrl+O")
    name_file(qtbot, window, table)
    assert accept_import(qtbot, window).data.encoder.input_names == (ODD, "light = shade", "light = sun")
    assert train_to_the_end(qtbot, window).results.scores["training"].accuracy > 0.9
    from_menu(qtbot, window, "dataset xor")
    entries(window, "&File/Open &recent")[0].trigger()
    assert accept_import(qtbot, window).dataset.name == "plants.csv"


def test_a_file_can_be_dropped_and_cells_pasted(qtbot, window, table):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(table)])
    place = QPointF(600, 300)
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(
            window, kind(place, Qt.DropAction.CopyAction, dropped, LEFT, Qt.KeyboardModifier.NoModifier)
        )
    assert accept_import(qtbot, window).dataset.rows == 40
    QApplication.clipboard().setText("a\tb\tlabel\n1.5\t2\tx\n3.5\t1\ty\n2.5\t7\tx\n")
    press(qtbot, window, "Ctrl+V")
    assert accept_import(qtbot, window).dataset.rows == 3


def test_another_target_can_be_chosen(qtbot, open_window):
    window = open_window("iris")
    click(qtbot, window, window.panes.settings.target)
    dialog = open_dialog(qtbot, window, TargetDialog)
    QTest.mouseClick(
        dialog.columns.viewport(), LEFT, pos=dialog.columns.visualItemRect(dialog.columns.item(3)).center()
    )
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    snapshot = settle(qtbot, window)
    assert (snapshot.dataset.task, snapshot.data.encoder.output_names) == ("regression", ("petal width",))


def test_a_file_that_cannot_be_used_leaves_the_run_as_it_was(qtbot, window, tmp_path):
    before = press(qtbot, window, "Ctrl+Right")
    (tmp_path / "broken.mlpviz").write_bytes(b"PK\x03\x04 nothing more")
    press(qtbot, window, "Ctrl+O")
    after = name_file(qtbot, window, tmp_path / "broken.mlpviz")
    assert "broken.mlpviz" in window.panes.status.message.text()
    assert (after.run_key, after.position) == (before.run_key, before.position)


def test_a_project_reopens_at_the_same_step(qtbot, window, tmp_path):
    press(qtbot, window, "Ctrl+Right")
    saved = press(qtbot, window, "Right", 6)
    assert "•" in window.windowTitle()
    press(qtbot, window, "Ctrl+S")
    name_file(qtbot, window, tmp_path / "run")
    assert window.windowTitle() == "run.mlpviz – mlpviz"
    from_menu(qtbot, window, "dataset xor")
    press(qtbot, window, "Ctrl+O")
    opened = name_file(qtbot, window, tmp_path / "run.mlpviz")
    assert (opened.position, opened.step.index) == (saved.position, saved.step.index)
    press(qtbot, window, "Ctrl+Right")
    window.menus.actions["save"].trigger()
    window.close()
    assert mlpviz.open_project(tmp_path / "run.mlpviz").stop_epoch == 2


def test_unsaved_work_survives_closing_and_is_offered_once(qtbot, open_window):
    first = open_window()
    left = press(qtbot, first, "Ctrl+Right", 3)
    from_menu(qtbot, first, "theme dark")
    first.close()
    second = open_window()
    assert second.viewing.choices.theme == "dark"
    assert second.opening.offer_recovery()
    assert (click(qtbot, second, second.panes.status.offer).network.flat == left.network.flat).all()
    assert not second.opening.offer_recovery()


def test_an_autosave_is_there_after_a_crash_but_not_offered_while_its_window_lives(qtbot, open_window):
    first, second = open_window(), open_window()
    press(qtbot, first, "Ctrl+Right", 2)
    first.desk.autosave()
    settle(qtbot, first)
    first.recovery.wait()
    assert not second.opening.offer_recovery()
    first.recovery.release(first.desk.work.place)
    assert mlpviz.open_project(second.recovery.unsaved()[0].path).stop_epoch == 2


def test_opening_other_data_offers_the_way_back(qtbot, window):
    press(qtbot, window, "Ctrl+Right", 2)
    from_menu(qtbot, window, "dataset iris")
    back = click(qtbot, window, window.panes.status.offer)
    assert (back.dataset.builtin, back.epoch) == ("moons", 2)


def test_weights_are_saved_and_loaded_and_a_misfit_is_refused(qtbot, open_window, tmp_path):
    window = open_window("iris", hidden=[3, 2], activation=["relu", "tanh"])
    saved = press(qtbot, window, "Ctrl+Right")
    from_menu(qtbot, window, "save weights")
    name_file(qtbot, window, tmp_path / "net.npz")
    for key in ("xor", "iris"):
        from_menu(qtbot, window, f"dataset {key}")
        from_menu(qtbot, window, "load weights")
        loaded = name_file(qtbot, window, tmp_path / "net.npz")
        assert ("these are for 4-3-2-3" in window.panes.status.message.text()) == (key == "xor")
    assert (loaded.network.predict(loaded.data.inputs) == saved.network.predict(saved.data.inputs)).all()


def test_predictions_are_written_for_every_row(qtbot, window, table, tmp_path):
    window.opening.open_file(table)
    accept_import(qtbot, window)
    from_menu(qtbot, window, "predict")
    name_file(qtbot, window, table)
    name_file(qtbot, window, tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == 40
    assert {row["prediction"] for row in rows} <= {"fern", "oak"}


def test_exports_are_written_with_the_users_names_as_text(qtbot, window, table, tmp_path):
    window.opening.open_file(table)
    accept_import(qtbot, window)
    press(qtbot, window, "Ctrl+Right")
    files = {
        "network picture": "net.svg",
        "chart picture": "chart.png",
        "view picture": "view.svg",
        "pdf": "sum.pdf",
        "markdown": "sum.md",
        "history": "past.csv",
    }
    for action, name in files.items():
        from_menu(qtbot, window, action)
        name_file(qtbot, window, tmp_path / name)
    assert "<b>tall</b>" in "".join(ElementTree.parse(tmp_path / "net.svg").getroot().itertext())
    assert ElementTree.parse(tmp_path / "view.svg").getroot().tag.endswith("svg")
    assert QImage(str(tmp_path / "chart.png")).width() > 1920
    assert (tmp_path / "sum.pdf").read_bytes().count(b"/Type /Page\n") > 2
    assert "## Backward" in (tmp_path / "sum.md").read_text("utf-8")
    assert len((tmp_path / "past.csv").read_text("utf-8").splitlines()) == 3


@pytest.mark.parametrize("kind", ["result", "matrices", "softmax"])
def test_python_opens_the_window_on_a_result_or_on_its_own_matrices(qapp, kind):
    result, seen = mlpviz.train("iris", epochs=3), []
    what = {"result": result, "matrices": result.network.weights, "softmax": result.network}[kind]

    def look():
        window = next(each for each in qapp.topLevelWidgets() if isinstance(each, MainWindow))
        seen.append(window.controller.snapshot.network.flat)
        window.close()

    QTimer.singleShot(0, look)
    mlpviz.show(what)
    assert (seen[0] == result.network.flat).all()


def test_a_name_with_a_point_in_it_still_gets_its_suffix(qtbot, window, tmp_path):
    press(qtbot, window, "Ctrl+S")
    name_file(qtbot, window, tmp_path / "rate 0.2")
    assert [path.name for path in tmp_path.iterdir()] == ["rate 0.2.mlpviz"]


def test_the_columns_can_be_chosen_again_after_importing(qtbot, window, table):
    window.opening.import_table(table, ImportOptions(roles={"light": "ignore"}))
    assert accept_import(qtbot, window).data.encoder.input_names == (ODD,)
    from_menu(qtbot, window, "import again")
    assert open_dialog(qtbot, window, ImportDialog).options.roles == {"light": "ignore"}
