"""The graph and the panels that show the arithmetic."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QPushButton

from engine.explain.parts import Unit, Weight
from engine.explain.writing import Equation, Text
from engine.training.steps import Stage
from mlpviz.dialogs.typed_input import TypedInputDialog
from mlpviz.views.calculation.sparkline import Sparkline
from mlpviz.views.graph.readout import describe
from tests.app.driving import (
    LEFT,
    PATIENCE,
    click,
    from_menu,
    name_file,
    open_dialog,
    pick,
    press,
    settle,
    train_to_the_end,
    type_into,
)


@pytest.fixture
def mazur(open_window):
    return open_window("worked-example")


def results(sheet):
    return [block.result.text for block in sheet.blocks if isinstance(block, Equation)]


def words(sheet):
    return " ".join(block.text if isinstance(block, Text) else block.note for block in sheet.blocks)


def named(window, name):
    return next(each for each in window.findChildren(QPushButton) if each.accessibleName() == name)


def choose_from_popup(qtbot, window, text):
    menu = open_dialog(qtbot, window.panes.graph, QMenu)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(next(a for a in menu.actions() if a.text() == text)).center())
    return settle(qtbot, window)


def place_of(sheet, wanted):
    row, piece = next((row, piece) for row in sheet.page.rows for piece in row.pieces if wanted(piece.token))
    return row.rect(piece).center() + QPointF(3, -sheet.verticalScrollBar().value())


@pytest.mark.parametrize("notation", ["ng", "marsland"])
def test_stepping_the_worked_example_shows_mazurs_numbers_and_back_retraces_them(qtbot, mazur, notation):
    click(qtbot, mazur, mazur.panes.toolbar.notations[notation])
    seen = []
    for _ in range(9):
        click(qtbot, mazur, mazur.panes.toolbar.buttons["step"])
        seen.append((mazur.panes.graph_card.phases.phase, results(mazur.panes.calculation.sheet)))
    assert [seen[1][1][1], seen[2][1][1], seen[3][1][0], seen[8][1][0]] == ["0.5933", "0.7514", "0.2984", "0.3589"]
    for earlier in seen[-2::-1]:
        click(qtbot, mazur, mazur.panes.toolbar.buttons["back"])
        assert (mazur.panes.graph_card.phases.phase, results(mazur.panes.calculation.sheet)) == earlier


def test_a_step_by_unit_lights_only_that_units_edges_and_shows_a_and_delta_as_they_come(qtbot, mazur):
    pick(qtbot, mazur, mazur.panes.toolbar.step_size, "by unit")
    graph = mazur.panes.graph
    press(qtbot, mazur, "Right", 2)
    assert [(lit > 0).tolist() for lit in graph.scene.lit] == [[[True] * 3, [False] * 3], [[False] * 3] * 2]
    assert (graph.scene.activation(1, 0), graph.scene.activation(1, 1)) == (pytest.approx(0.5933, abs=1e-4), None)
    press(qtbot, mazur, "Right", 7)
    assert (graph.scene.lit[1] > 0).tolist() == [[False, True, False]] * 2
    assert (graph.scene.delta(1, 0), graph.scene.delta(1, 1)) == (pytest.approx(0.00877, abs=1e-5), None)


def test_animation_can_be_turned_off(qtbot, mazur):
    started = []
    mazur.panes.graph.motion.stateChanged.connect(lambda new, _: started.append(new))
    from_menu(qtbot, mazur, "animated")
    press(qtbot, mazur, "Right", 2)
    assert not started
    from_menu(qtbot, mazur, "animated")
    press(qtbot, mazur, "Right")
    assert started


def test_pointing_at_a_term_lights_its_edge_and_pointing_at_an_edge_gives_its_value(qtbot, mazur):
    press(qtbot, mazur, "Right", 2)
    sheet, graph = mazur.panes.calculation.sheet, mazur.panes.graph
    QTest.mouseMove(sheet.viewport(), place_of(sheet, lambda token: token.text == "0.15").toPoint())
    assert mazur.viewing.pointed_at == Weight(1, 0, 1)
    unlit = sheet.grab().toImage()
    QTest.mouseMove(graph, graph.edges.point_on(Weight(1, 0, 2), 0.2).toPoint())
    assert describe(graph.scene, mazur.viewing.pointed_at, mazur.viewing.choices)[0] == "Θ⁽¹⁾₁₂ = 0.2"
    assert sheet.grab().toImage() != unlit


def test_the_rest_of_a_long_sum_unfolds_on_a_click_and_digits_can_be_set(qtbot, open_window):
    window = open_window("wine")
    press(qtbot, window, "Right", 2)
    sheet = window.panes.calculation.sheet
    click(qtbot, window, sheet.viewport(), place_of(sheet, lambda token: token.folded))
    assert sum(token.text == "·" for token in sheet.blocks[1].numbers) == 14
    pick(qtbot, window, window.panes.digits, "7 digits")
    assert len(results(sheet)[0].split(".")[1]) == 7


def test_a_click_on_a_weight_or_unit_inspects_it(qtbot, mazur):
    graph, inspector = mazur.panes.graph, mazur.panes.inspector
    click(qtbot, mazur, graph, graph.edges.point_on(Weight(1, 0, 1), 0.5))
    assert results(inspector.sheet) == ["0.000439", "0.0364", "0.2413", "0.05"]
    assert [np.count_nonzero(lit) for lit in graph.scene.lit] == [1, 2]
    press(qtbot, mazur, "Ctrl+Right", 2)
    assert inspector.plot.curve.getData()[1][:2] == pytest.approx([0.15, 0.149780716])
    press(qtbot, mazur, "Ctrl+R")
    click(qtbot, mazur, graph, graph.layout_.columns[2].centre(0))
    assert results(inspector.sheet) == ["1.1059", "0.7514", "0.1385"]
    assert inspector.plot.point.getData()[1] == pytest.approx([0.7514], abs=1e-4)


def test_a_weight_is_edited_in_place_with_the_notations_sign_and_undone(qtbot, mazur):
    graph = mazur.panes.graph
    click(qtbot, mazur, mazur.panes.toolbar.notations["marsland"])
    QTest.mouseDClick(graph, LEFT, pos=graph.edges.point_on(Weight(2, 0, 0), 0.6).toPoint())
    assert graph.editor.text() == "-0.6"
    assert type_into(qtbot, mazur, graph.editor, "30").network.weights[1][0, 0] == -30
    assert press(qtbot, mazur, "Ctrl+Z").network.weights[1][0, 0] == 0.6
    assert press(qtbot, mazur, "Ctrl+Shift+Z").network.weights[1][0, 0] == -30


@pytest.mark.parametrize(
    ("colouring", "value"), [("weight", 0.3589), ("signal", 0.2373), ("gradient", 0.0822), ("change", -0.0411)]
)
def test_edges_are_coloured_by_the_chosen_quantity(qtbot, mazur, colouring, value):
    from_menu(qtbot, mazur, f"colouring {colouring}")
    press(qtbot, mazur, "Shift+Right")
    assert mazur.panes.graph.scene.values[1][0, 1] == pytest.approx(value, abs=1e-4)


def test_layers_units_activations_and_inputs_are_changed_on_the_graph(qtbot, window):
    card = window.panes.graph_card
    assert click(qtbot, window, named(window, "Add a unit to hidden layer 1")).network.sizes == (2, 6, 4, 1)
    assert click(qtbot, window, named(window, "Remove a unit from hidden layer 2")).network.sizes == (2, 6, 3, 1)
    click(qtbot, window, named(window, "Hidden layer 2"))
    assert choose_from_popup(qtbot, window, "ReLU").network.hidden == ("tanh", "relu")
    assert click(qtbot, window, card.more_layers).network.sizes == (2, 6, 3, 3, 1)
    for _ in range(3):
        click(qtbot, window, card.fewer_layers)
    click(qtbot, window, named(window, "Hand-made inputs"))
    assert choose_from_popup(qtbot, window, "x₁·x₂").network.sizes == (3, 1)


def test_zooming_reaches_any_unit_of_a_wide_layer_and_stepping_follows_it(qtbot, open_window):
    window = open_window("digits", hidden=128)
    graph = window.panes.graph
    assert "of 9,610 edges" in window.panes.graph_card.left_out.text()
    graph.zoom_by(100, graph.layout_.columns[1].centre(100))
    column = graph.layout_.columns[1]
    assert column.is_units
    click(qtbot, window, graph, column.centre(100))
    assert window.viewing.choices.selected == Unit(1, 100)
    press(qtbot, window, "Esc")
    pick(qtbot, window, window.panes.toolbar.step_size, "by unit")
    press(qtbot, window, "Right", 2)
    assert 0 in graph.layout_.columns[1].visible


def test_a_typed_row_is_traced_from_its_raw_values_to_a_class_without_training(qtbot, open_window):
    window = open_window("iris")
    trained = train_to_the_end(qtbot, window)
    press(qtbot, window, "Ctrl+I")
    dialog = open_dialog(qtbot, window, TypedInputDialog)
    for field, text in zip(dialog.fields.values(), ["5", "3.4", "1.4", "0.2"], strict=False):
        field.setText(text)
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    settle(qtbot, window)
    assert "the prediction is “setosa”" in words(window.panes.calculation.sheet)
    traced = press(qtbot, window, "Left", 3)
    assert traced.step.stage == Stage.SAMPLE
    assert "“sepal width” is 3.4" in words(window.panes.calculation.sheet)
    assert (traced.network.flat == trained.network.flat).all()


def test_the_matrices_are_copied(qtbot, mazur):
    press(qtbot, mazur, "Ctrl+3")
    press(qtbot, mazur, "Right", 2)
    click(qtbot, mazur, mazur.panes.matrices.copy_buttons["NumPy"])
    exec(QApplication.clipboard().text(), variables := {})
    assert variables["a2"].ravel() == pytest.approx([0.5933, 0.5969], abs=1e-4)


def test_the_gradient_is_checked_and_a_students_file_is_marked(qtbot, mazur, tmp_path):
    view = mazur.panes.gradient_check
    press(qtbot, mazur, "Ctrl+G")
    qtbot.waitUntil(lambda: "agree on all 12" in view.verdict.text())
    assert [view.table.item(7, column).text() for column in (1, 2)] == ["0.08216704"] * 2
    type_into(qtbot, mazur, view.epsilon, "0.5")
    qtbot.waitUntil(lambda: "differ on" in view.verdict.text())
    first, second = mazur.controller.snapshot.network.gradients([[0.05, 0.1]], [[0.01, 0.99]])
    np.savez(tmp_path / "mine.npz", Theta1_grad=-first, Theta2_grad=second)
    click(qtbot, mazur, view.mark)
    name_file(qtbot, mazur, tmp_path / "mine.npz")
    qtbot.waitUntil(lambda: "Theta1's. Its sign is wrong" in view.verdict.text(), timeout=PATIENCE)


def test_predict_then_reveal_hides_the_value_everywhere_and_marks_the_answer(qtbot, mazur):
    calculation, graph = mazur.panes.calculation, mazur.panes.graph
    press(qtbot, mazur, "Ctrl+P")
    press(qtbot, mazur, "Right", 2)
    assert results(calculation.sheet) == ["0.3775", "?"]
    assert np.isnan(graph.scene.activation(1, 0))
    type_into(qtbot, mazur, calculation.answer.field, "0.59")
    assert calculation.answer.mark.text() == "✓ Right: it is 0.5933."
    assert results(calculation.sheet) == ["0.3775", "0.5933"]
    press(qtbot, mazur, "Right")
    type_into(qtbot, mazur, calculation.answer.field, "0.7")
    assert calculation.answer.mark.text() == "✗ Not quite: it is 0.7514."


def test_a_unit_zoomed_larger_than_the_view_is_still_drawn(qtbot, open_window):
    graph = open_window("circle", hidden=12).panes.graph
    graph.setFixedHeight(90)
    graph.zoom_by(100)
    graph.grab()
    assert all(column.visible for column in graph.layout_.columns)


def test_the_weights_view_follows_the_notation(qtbot, mazur):
    view = mazur.panes.results.view("weights")
    assert view.values[1].tolist() == [[0.6, 0.4, 0.45], [0.6, 0.5, 0.55]]
    click(qtbot, mazur, mazur.panes.toolbar.notations["marsland"])
    assert view.values[1].tolist() == [[-0.6, -0.6], [0.4, 0.5], [0.45, 0.55]]


def test_the_curve_of_a_weight_keeps_its_scale_when_the_theme_changes(qtbot, mazur):
    press(qtbot, mazur, "Ctrl+Right")
    mazur.viewing.choose(selected=Weight(2, 0, 1))
    press(qtbot, mazur, "Ctrl+2")
    curve = mazur.panes.inspector.findChild(Sparkline)
    curve.grab()
    from_menu(qtbot, mazur, "theme dark")
    assert curve.plotItem.getAxis("left").autoSIPrefixScale == 1


def test_a_ring_shows_when_tab_reaches_a_picture(qtbot, mazur):
    ringed = set()
    for _ in range(70):
        press(qtbot, mazur, "Tab")
        if (ring := mazur.panes.focus.ring).isVisible():
            assert ring.target is mazur.focusWidget()
            ringed.add(ring.target)
    assert ringed == {mazur.panes.graph, mazur.panes.chart.plot, mazur.panes.calculation.sheet}
