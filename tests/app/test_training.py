"""Playing, pausing, changing settings and reading the chart."""

import sys

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

import mlpviz
from engine.data.builtin import BUILTINS
from engine.settings import SETTINGS
from mlpviz.application import looked_after
from tests.app.driving import (
    LEFT,
    PATIENCE,
    click,
    from_menu,
    open_dialog,
    pick,
    press,
    set_setting,
    settle,
    train_to_the_end,
    until_paused,
)


def wait_for_epoch(qtbot, window, epoch):
    qtbot.waitUntil(lambda: window.controller.snapshot.epoch >= epoch, timeout=PATIENCE)


def test_play_trains_to_the_early_stop_and_keep_going_shows_the_overfitting(qtbot, window):
    panes, expected = window.panes, mlpviz.train("moons")
    assert panes.scores.columns[2][1:] == ["–", "once stopped"]
    stopped = train_to_the_end(qtbot, window)
    assert (stopped.network.flat == expected.network.flat).all()
    assert panes.status.message.text() == (
        f"Stopped early: validation error did not improve for 100 epochs. "
        f"Showing the weights of epoch {expected.best_epoch}."
    )
    assert panes.scores.columns[2][1] == str(expected.scores["test"])
    assert not panes.chart.plot.curves[3].isVisible()
    click(qtbot, window, panes.chart.keep_going)
    later, dashed = until_paused(qtbot, window), panes.chart.plot.curves[3]
    ends = [panes.chart.plot.place(epoch, 0).x() for epoch in (expected.stop_epoch, later.epoch)]
    assert dashed.getData()[0][[0, -1]].tolist() == ends
    assert dashed.opts["pen"].style() != Qt.PenStyle.SolidLine
    assert "Overfitting" in panes.graph_card.trouble.text()
    assert click(qtbot, window, panes.chart.flip).epoch == expected.best_epoch
    assert click(qtbot, window, panes.chart.flip).epoch == later.epoch


def test_stepping_and_playing_by_keys_ends_on_the_same_weights(qtbot, window):
    press(qtbot, window, "Right", 13)
    press(qtbot, window, "Space")
    wait_for_epoch(qtbot, window, 2)
    assert not press(qtbot, window, "Space").playing
    press(qtbot, window, "Shift+Right", 2)
    epoch = press(qtbot, window, "Ctrl+Right")
    assert epoch.position % epoch.rows == 0
    press(qtbot, window, "Left", 3)
    assert (train_to_the_end(qtbot, window).network.flat == mlpviz.train("moons").network.flat).all()


def test_slow_motion_plays_one_phase_after_another(qtbot, window):
    phases = []
    window.controller.shown.connect(lambda snapshot: snapshot.step and phases.append(snapshot.step.stage.phase))
    window.panes.toolbar.pace.setValue(20)
    press(qtbot, window, "Space")
    qtbot.waitUntil(lambda: "Backward" in phases, timeout=PATIENCE)
    assert list(dict.fromkeys(phases))[:4] == ["Sample", "Forward", "Error", "Backward"]


def test_a_change_in_mid_run_keeps_the_training_and_is_marked(qtbot, open_window):
    window = open_window("circle", early_stop=False)
    press(qtbot, window, "Space")
    wait_for_epoch(qtbot, window, 2)
    before = window.controller.snapshot
    for name, text in (("rate", "0,01"), ("momentum", "0.5"), ("batch", "7"), ("l2", "1")):
        after = set_setting(qtbot, window, name, text)
    assert after.playing
    assert (after.errors[:, :3] == before.errors[:, :3]).all()
    assert [dict(event.settings) for event in after.events] == [
        {"rate": 0.01},
        {"momentum": 0.5},
        {"batch": 7},
        {"l2": 1},
    ]


def test_a_refused_value_is_explained_and_the_field_goes_back(qtbot, window):
    set_setting(qtbot, window, "momentum", "2")
    assert "Momentum should be a number from 0 to 0.999" in window.panes.status.message.text()
    assert window.panes.settings.fields["momentum"].widget.text() == "0.95"


def test_reset_returns_to_the_same_weights_and_keeps_the_run_and_new_weights_are_new(qtbot, window):
    first = window.controller.snapshot
    press(qtbot, window, "Ctrl+Right", 2)
    reset = click(qtbot, window, window.panes.toolbar.buttons["reset"])
    assert (reset.position, len(reset.kept_runs)) == (0, 1)
    assert (reset.network.flat == first.network.flat).all()
    assert window.panes.chart.plot.earlier[0].isVisible()
    other = from_menu(qtbot, window, "new weights")
    assert (other.network.flat != first.network.flat).all()
    assert (other.data.rows == first.data.rows).all()


def test_divergence_is_explained_and_the_offer_of_a_smaller_rate_works(qtbot, open_window):
    window = open_window("plane", activation="linear", rate=1, momentum=0.9, epochs=30)
    assert train_to_the_end(qtbot, window).diverged_in
    status = window.panes.status
    assert "learning rate of 1 is too large" in status.message.text()
    click(qtbot, window, status.offer)
    healthy = until_paused(qtbot, window)
    assert (healthy.settings.rate, healthy.diverged_in, healthy.stop.epoch) == (0.1, None, 30)


def test_the_chart_reads_out_under_the_pointer_and_a_drag_rewinds(qtbot, window):
    errors, chart = train_to_the_end(qtbot, window).errors, window.panes.chart
    click(qtbot, window, chart.log, QPointF(7, chart.log.height() / 2))
    high, middle, low = (chart.plot.place(0, error).y() for error in (0.5, 0.05, 0.005))
    assert middle - high == pytest.approx(low - middle)
    QTest.mousePress(chart.plot.viewport(), LEFT, pos=chart.plot.place(250, 0.1).toPoint())
    QTest.mouseMove(chart.plot.viewport(), chart.plot.place(40, 0.1).toPoint())
    QTest.mouseRelease(chart.plot.viewport(), LEFT)
    rewound = settle(qtbot, window)
    assert abs(rewound.epoch - 40) <= 2
    assert chart.readout.entries[2][0] == f"Validation {errors[1, rewound.epoch]:#.3g}"
    assert (rewound.network.flat == mlpviz.train("moons", epochs=rewound.epoch, early_stop=False).network.flat).all()
    branched = set_setting(qtbot, window, "l2", 1)
    assert (branched.errors.shape[1], len(branched.kept_runs)) == (rewound.epoch + 1, 1)


def test_every_built_in_dataset_opens_and_trains(qtbot, window):
    for key in BUILTINS:
        assert from_menu(qtbot, window, f"dataset {key}").dataset.builtin == key
        press(qtbot, window, "Ctrl+Right")
        assert until_paused(qtbot, window).epoch == 1
        assert press(qtbot, window, "Right", 3).step
        window.grab()


def test_each_setting_that_applies_has_a_field_with_a_tooltip(qtbot, window):
    snapshot = window.controller.snapshot
    for more in window.panes.settings.more.values():
        click(qtbot, window, more)
    for name, field in window.panes.settings.fields.items():
        assert field.widget.isVisible() == SETTINGS[name].applies(snapshot.settings, snapshot.dataset)


def test_a_pair_that_makes_no_sense_cannot_be_chosen(qtbot, window):
    assert set_setting(qtbot, window, "output", "Linear").settings.loss == "squared"
    assert set_setting(qtbot, window, "loss", "Cross-entropy").settings.loss == "squared"


def test_a_preset_sets_the_method(qtbot, window):
    settings = pick(qtbot, window, window.panes.settings.preset, "Marsland").settings
    assert (settings.loss, settings.rate, settings.combine, settings.hidden) == ("squared", 0.25, "sum", (5, 4))
    assert window.panes.settings.preset.currentText() == "Marsland"


def test_the_wheel_leaves_a_field_alone(qtbot, window):
    box, plain = window.panes.settings.fields["activation"].widget, Qt.KeyboardModifier.NoModifier
    turn = QWheelEvent(
        QPointF(9, 9),
        QPointF(),
        QPoint(),
        QPoint(0, -120),
        Qt.MouseButton.NoButton,
        plain,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(box, turn)
    assert settle(qtbot, window).settings.activation == ("tanh",)


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_shown_with_details_and_the_program_goes_on(qtbot, window, monkeypatch):
    monkeypatch.setattr(sys, "__excepthook__", lambda *_: None)
    with looked_after(window):
        window.controller.do(lambda session: 1 / 0)
        box = open_dialog(qtbot, window, QMessageBox)
        assert "ZeroDivisionError" in box.text()
        assert "Traceback" in box.detailedText()
        assert not box.isModal()
        box.close()
        assert press(qtbot, window, "Ctrl+Right").epoch == 1


def test_presenting_is_full_screen_with_large_text_and_no_settings(qtbot, window):
    size = window.panes.graph.fontInfo().pixelSize()
    press(qtbot, window, "F5")
    assert window.isFullScreen()
    assert not window.panes.settings.isVisible()
    assert window.panes.graph.fontInfo().pixelSize() > size
    press(qtbot, window, "Esc")
    assert (window.isFullScreen(), window.panes.graph.fontInfo().pixelSize()) == (False, size)
