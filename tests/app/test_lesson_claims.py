"""Every page of every lesson is played in the real window, and what it says is held against what happens."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.insight.diagnosis import diagnose
from engine.lessons import list_lessons
from engine.training.record import record_trace
from engine.training.steps import Stage
from mlpviz.dialogs.sweep_dialog import SweepDialog
from tests.app.driving import PATIENCE, click, open_dialog, press, type_into, until_paused
from tests.app.test_lessons import Student

CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]
PLAYED = set()


def plays(name):
    PLAYED.add(name)
    return pytest.mark.parametrize("lesson", [name])


@pytest.fixture
def student(qtbot, window, lesson):
    student = Student(qtbot, window)
    student.open(lesson)
    yield student
    assert student.tutor.index == len(student.tutor.lesson.pages) - 1


def corners(snapshot):
    return snapshot.network.predict(CORNERS)[:, 0]


def error(snapshot):
    return snapshot.errors[0, snapshot.epoch]


def validation_error(snapshot):
    return snapshot.errors[1, snapshot.epoch]


def scores(snapshot, split="validation"):
    return snapshot.results.scores[split]


def hidden(snapshot):
    """A row for each hidden unit, and a column for each sample."""
    return snapshot.network.forward(snapshot.data.inputs).layers[0].a


def rises(snapshot):
    return int((np.diff(snapshot.errors[0]) > 0).sum())


def weight_sizes(snapshot):
    return np.abs(snapshot.network.flat[snapshot.network.non_bias() > 0])


def logistic(z):
    return 1 / (1 + np.exp(-z))


def test_every_lesson_is_played():
    assert {listing.name for listing in list_lessons()} == PLAYED


@plays("hidden-layer")
def test_xor_needs_a_hidden_layer(student):
    (learned,) = student.runs()
    assert corners(learned) == pytest.approx([0, 0, 0, 1], abs=0.1)

    student.next().choose("About 0.5 for all four")
    (stuck,) = student.runs()
    assert corners(stuck) == pytest.approx([0.5] * 4, abs=0.001)
    assert np.abs(stuck.gradient).max() < 1e-6

    student.next().choose("1, 1")
    assert corners(student.now) == pytest.approx([0, 1, 1, 0], abs=0.001)
    assert [student.trace_row(row).round().tolist() for row in range(4)] == [[0, 0], [1, 0], [1, 0], [1, 1]]

    (solved,) = student.next().runs()
    assert corners(solved) == pytest.approx([0, 1, 1, 0], abs=0.05)
    assert solved.errors[0, 50] > 0.65


@plays("features")
def test_squares_or_three_hidden_units_part_the_circle(student):
    student.choose("Little more than half")
    (line,) = student.runs()
    assert 0.5 <= scores(line, "training").accuracy < 0.65

    student.next().choose("The squares x₁² and x₂²")
    product, squares = student.runs()
    assert scores(product, "training").accuracy < 0.65
    assert scores(squares, "training").accuracy > 0.97

    student.next().choose("Three")
    two, three = student.runs()
    angles = np.linspace(0, 2 * np.pi, 360)
    far_round = 4 * np.column_stack([np.cos(angles), np.sin(angles)])
    assert two.network.predict(far_round).max() > 0.5 > three.network.predict(far_round).max()
    assert scores(three, "training").accuracy > 0.95


@plays("forward-pass")
def test_the_forward_pass_can_be_done_by_hand(student):
    x1, x2 = student.now.data.inputs[0]
    upper, lower = 0.5 + 2 * x1 - x2, -1 + x1 + 3 * x2
    student.answer(upper).step_to(Stage.FORWARD, 1, 0)
    student.next().answer(logistic(lower)).step_to(Stage.FORWARD, 1, 1)
    student.next().answer(logistic(0.5 + 2 * logistic(upper) - 4 * logistic(lower))).step_to(Stage.FORWARD, 2, 0)

    student.next().choose("5")
    assert corners(student.now).round().tolist() == [0, 0, 0, 1]
    assert corners(student.type_in_ring("-12")).round().tolist() == [0, 0, 0, 1]
    assert corners(student.type_in_ring("-5")).round().tolist() == [0, 1, 1, 1]


@plays("backpropagation")
def test_backpropagation_gives_mazurs_numbers(student, qtbot, window):
    student.answer(0.298371109).step_to(Stage.ERROR, 2, 0)
    student.next().answer(0.138498562).step_to(Stage.BACKWARD, 2, 1)
    student.next().answer(0.036350306 * 0.241300709).step_to(Stage.BACKWARD, 1, 1)
    student.next().answer(0.082167041).step_to(Stage.ACCUMULATE, 1, 1)
    student.next().answer(0.35891648).step_to(Stage.UPDATE, 1, 1)
    assert student.now.network.weights[1][0, 1] == pytest.approx(0.35891648)

    student.next()
    assert window.viewing.hides_answer(press(qtbot, window, "Right", times=2))
    (trained,) = student.runs()
    assert error(trained) < 0.001


@plays("gradient-check")
def test_the_gradient_check_passes_only_with_a_middling_nudge(student, qtbot, window):
    view = window.panes.gradient_check

    def checked_with(epsilon):
        qtbot.waitUntil(lambda: view.check is not None and view.check.epsilon == epsilon, timeout=PATIENCE)
        return view.check

    click(qtbot, window, student.ringed)
    assert checked_with(1e-4).difference < 1e-7

    student.next().choose("Makes it worse")
    for text in ("1", "1e-13"):
        student.type_in_ring(text)
        assert checked_with(float(text)).difference > 1e-4
    student.next().choose("Twice for each weight")


@plays("initial-weights")
def test_only_small_random_weights_learn_well(student):
    student.choose("Move them, but all alike")
    (equal,) = student.runs()
    assert np.ptp(hidden(equal), axis=0).max() < 0.01
    assert np.abs(equal.network.flat - 0.5).max() > 1
    assert scores(equal, "training").accuracy < 0.75

    student.next().choose("Almost zero")
    before, (large,) = student.now, student.runs()
    for snapshot in (before, large):
        assert np.mean(np.abs(hidden(snapshot) - 0.5) > 0.45) > 0.85
    assert scores(large).accuracy < 0.8

    (small,) = student.next().runs()
    assert scores(small).accuracy > 0.94


@plays("updates")
def test_frequent_updates_are_quick_and_noisy(student):
    student.choose("Sequential")
    batch, sequential = student.runs()
    assert error(sequential) < error(batch) / 3
    assert rises(batch) == 0 < rises(sequential)

    student.next().answer(120 / 4)
    small, large = student.runs()
    assert error(large) > 1.3 * error(small)

    student.next().choose("About a third")
    assert (1 - 1 / student.now.rows) ** student.now.rows == pytest.approx(1 / 3, abs=0.04)
    stochastic, sequential = student.runs()
    assert rises(stochastic) >= 5
    assert error(stochastic) == pytest.approx(error(sequential), rel=0.3)


@plays("learning-rate")
def test_rate_momentum_restarts_and_lbfgs(student):
    slow, good, wild = student.runs()
    assert error(slow) > 4 * error(good)
    assert wild.diverged_in
    assert rises(wild) == wild.epoch

    student.next().choose("10 times")
    without, with_momentum = student.runs()
    assert error(without) > 0.9 * without.errors[0, 150]
    assert error(with_momentum) < error(without) / 3

    stuck, solved = student.next().runs()
    assert error(stuck) > max(0.3, 0.98 * stuck.errors[0, 500])
    assert scores(stuck, "training").accuracy < 1 == scores(solved, "training").accuracy

    constant, falling = student.next().runs()
    assert constant.errors[0, -20:].std() > 10 * falling.errors[0, -20:].std()

    descent, lbfgs = student.next().runs()
    assert error(lbfgs) < error(descent) / 5


@plays("outputs")
def test_output_units_suit_their_task(student, qtbot, window):
    student.choose("The trough")
    squashed, linear = student.runs()
    assert np.nanmin(squashed.results.outputs) > 0 > -0.8 > np.nanmin(linear.results.outputs)
    assert error(linear) < error(squashed) / 10

    student.next().choose("They need not")
    assert record_trace(student.now, 0).a[-1].sum() > 1.2
    assert scores(*student.runs()).accuracy > 0.9

    first, second, _ = student.next().now.step.record.a[-1][:, 0]
    student.answer(1 - first - second).step_to(Stage.FORWARD, 2, 2)
    assert scores(*student.runs()).accuracy > 0.9

    counts = student.next().window.panes.results.view("confusion").counts
    student.answer(counts.sum() - counts.trace())
    assert counts.sum() > counts.trace()
    assert counts[0].sum() == counts[:, 0].sum() == counts[0, 0]


@plays("approximation")
def test_steps_make_a_ridge_and_a_bump(student):
    def heights(*points):
        return pytest.approx(student.now.network.predict(points)[:, 0].tolist(), abs=0.06)

    student.choose("Move it sideways")
    assert heights((-1, 0), (-1 / 3, 0), (1, 0)) == [0, 0.5, 1]
    student.type_in_ring("0")
    assert heights((-1, 0), (0, 0), (0, 1), (1, 0)) == [0, 0.5, 0.5, 1]

    student.next()
    assert heights((-1, 0), (0, 0), (0, 1), (1, 0)) == [0, 1, 1, 0]
    student.type_in_ring("0")
    assert heights((-1, 0), (1, 0)) == [0, 1]

    student.next().choose("About twice that")
    assert heights((0, 0), (0, 1), (1, 0), (1, 1)) == [1, 0.5, 0.5, 0]

    student.next()
    assert heights((0, 0), (0, 1), (1, 0), (1, 1)) == [1, 0, 0, 0]
    student.type_in_ring("-1")
    assert heights((0, 0), (0, 1)) == [-1, 0]

    few, many = student.next().runs()
    assert scores(few).r2 < 0.7 < 0.9 < scores(many).r2


@plays("overfitting")
def test_validation_error_rises_and_early_stopping_helps(student, qtbot, window):
    student.choose("Fall, then rise")
    (run,) = student.runs()
    best = run.errors[:, run.best_epoch]
    assert run.errors[1, 0] > 2 * best[1] < validation_error(run)
    assert error(run) < best[0] / 1.5

    assert student.next().now.epoch == run.epoch
    plot = window.panes.chart.plot
    rewound = click(qtbot, window, plot.viewport(), plot.place(run.best_epoch, best[1]))
    assert rewound.epoch == pytest.approx(run.best_epoch, abs=30)
    student.reads(f"At epoch {rewound.epoch:,},")

    student.next().choose("A third, unused set")
    early, late = student.runs()
    assert (early.stop.reason, early.stop.epoch) == ("early", early.epoch + 200)
    assert scores(late, "test").rmse > 1.5 * scores(early, "test").rmse


@plays("penalty")
def test_a_penalty_or_decay_curbs_overfitting(student):
    student.choose("Raise it")
    free, penalised = student.runs()
    assert error(penalised) > 1.5 * error(free)
    assert validation_error(penalised) < validation_error(free) / 2
    assert weight_sizes(penalised).mean() < weight_sizes(free).mean() / 2
    assert diagnose(penalised) is None

    student.next().choose("Nearly a flat line")
    (flat,) = student.runs()
    assert np.ptp(flat.results.outputs) < 0.25 * np.ptp(flat.data.y)
    assert min(error(flat), validation_error(flat)) > 0.3

    decayed, free = student.next().runs()
    assert np.median(weight_sizes(decayed)) < np.median(weight_sizes(free)) / 3
    assert validation_error(decayed) < validation_error(free) / 2


@plays("size-and-data")
def test_units_and_rows_help_up_to_a_point(student, qtbot, window):
    one, four, sixteen = (scores(run).accuracy for run in student.runs())
    assert one < 0.75 < 0.9 < four
    assert sixteen == pytest.approx(four, abs=0.04)

    click(qtbot, window, student.next().ringed)
    dialog = open_dialog(qtbot, window, SweepDialog)
    qtbot.waitUntil(lambda: len(dialog.outcomes) == 20 and dialog.start_button.isEnabled(), timeout=2 * PATIENCE)
    errors = {
        units: np.median([each.validation_error for each in dialog.outcomes if each.settings.hidden == (units,)])
        for units in (1, 2, 4, 8)
    }
    assert min(errors[1], errors[2]) > 2 * max(errors[4], errors[8])
    QTest.mouseClick(dialog.close_button, Qt.MouseButton.LeftButton)

    student.next().choose("Close it")
    few, many = student.runs()
    assert validation_error(few) - error(few) > 0.4
    assert validation_error(many) == pytest.approx(error(many), abs=0.05)


@plays("time-series")
def test_a_longer_window_and_a_shorter_horizon_predict_better(student, qtbot, window):
    student.choose("The latest ones")
    (run,) = student.runs()
    assert run.data.rows[run.data.parts["test"]].min() > run.data.rows[run.data.parts["training"]].max()
    assert scores(run, "test").rmse < 0.8 * scores(run, "test").baseline.rmse

    student.next().choose("Whether it is rising or falling")
    short, long = student.runs()
    assert scores(long).rmse < 0.6 * scores(short).rmse

    near, far = student.next().runs()
    assert scores(far).rmse > 1.5 * scores(near).rmse
    type_into(qtbot, window, student.view.field_widgets["window"], "12")
    press(qtbot, window, "Space")
    assert scores(until_paused(qtbot, window)).rmse < scores(near).rmse


@plays("compression")
def test_autoencoders_invent_a_code_and_units_share_strokes(student):
    student.choose("8")
    (coded,) = student.runs()
    assert coded.results.outputs == pytest.approx(np.eye(8), abs=0.1)
    assert np.abs(hidden(coded) - 0.5).min() > 0.3
    assert len({tuple(student.trace_row(row).round()) for row in range(8)}) == 8

    two, sixteen = student.next().runs()
    assert scores(two).r2 < 0.3 < 0.6 < scores(sixteen).r2

    student.next().choose("Several")
    (named,) = student.runs()
    by_digit = hidden(named) @ named.data.y / named.data.y.sum(axis=0)
    assert np.median((by_digit > 0.5).sum(axis=1)) >= 3
    assert scores(named, "test").accuracy > 0.9
