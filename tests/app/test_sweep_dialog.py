import threading

import pytest
from PySide6.QtCore import Qt

from engine.sources import open_source
from engine.sweep import best_spread, spreads
from mlpviz.dialogs.sweep_dialog import SweepDialog
from mlpviz.theme import DARK, apply_theme
from tests.app.driving import hold

LEFT = Qt.MouseButton.LeftButton
LONG = 60_000


def opened(qtbot, source="iris", **changes):
    session = open_source(source).start({"epochs": 20, **changes})
    dialog = SweepDialog(session.snapshot())
    hold(qtbot, dialog)
    with qtbot.waitExposed(dialog):
        dialog.show()
    return session, dialog


def start(qtbot, dialog, values):
    for field, text in ((dialog.values, values), (dialog.restarts, "3")):
        field.selectAll()
        qtbot.keyClicks(field, text)
    qtbot.mouseClick(dialog.start_button, LEFT)


def finish(qtbot, dialog):
    qtbot.waitUntil(dialog.start_button.isEnabled, timeout=LONG)


def is_sweeping():
    return any(thread.name in ("mlpviz-sweep", "mlpviz-background") for thread in threading.enumerate())


def test_a_click_or_a_key_loads_that_very_run(qtbot):
    session, dialog = opened(qtbot)
    start(qtbot, dialog, "2, 4,3")
    finish(qtbot, dialog)
    assert dialog.plan.values == ((2,), (4, 3))
    assert (len(dialog.outcomes), dialog.progress.value()) == (6, 100)
    assert dialog.status.text().startswith("Best: Hidden units")
    apply_theme(DARK)
    chosen = []
    dialog.run_chosen.connect(chosen.append)
    for outcome in dialog.outcomes:
        qtbot.mouseClick(dialog.chart.viewport(), LEFT, pos=dialog.chart.position_of(outcome).toPoint())
    assert chosen == [outcome.settings for outcome in dialog.outcomes]

    for key in [Qt.Key.Key_Left, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Return]:
        qtbot.keyClick(dialog.chart, key)
    middle = spreads(dialog.plan, dialog.outcomes)[1].outcomes[1]
    assert chosen[6:] == [middle.settings]
    assert f"4,3, start {middle.settings.start}" in dialog.readout.text()
    session.restart(chosen[-1])
    session.finish()
    assert session.snapshot().errors[1, session.run.epoch] == middle.validation_error

    session.change({"l2": 2})
    dialog.show_snapshot(session.snapshot())
    assert len(dialog.outcomes) == 6
    dialog.show_snapshot(open_source("wine").start().snapshot())
    assert dialog.outcomes == []


def test_diverged_runs_are_shown_and_never_best(qtbot):
    _, dialog = opened(qtbot, "plane")
    qtbot.keyClicks(dialog.varied, "Learning")
    start(qtbot, dialog, "0.01 50")
    finish(qtbot, dialog)
    assert best_spread(spreads(dialog.plan, dialog.outcomes)).value == 0.01
    diverged = next(each for each in dialog.outcomes if each.has_diverged)
    qtbot.mouseClick(dialog.chart.viewport(), LEFT, pos=dialog.chart.position_of(diverged).toPoint())
    assert "diverged in epoch" in dialog.readout.text()


def test_cancel_keeps_the_runs_that_finished(qtbot):
    _, dialog = opened(qtbot, "plane", epochs=2_000_000, early_stop=False)
    qtbot.keyClicks(dialog.varied, "Learning")
    start(qtbot, dialog, "50 0.01")
    qtbot.waitUntil(lambda: bool(dialog.outcomes), timeout=LONG)
    assert not dialog.values.isEnabled()
    qtbot.mouseClick(dialog.cancel_button, LEFT)
    assert dialog.status.text().startswith(f"Cancelled after {len(dialog.outcomes)} of 6 runs.")
    qtbot.waitUntil(lambda: not is_sweeping(), timeout=LONG)


def test_escape_closes_it_and_leaves_nothing_running(qtbot):
    _, dialog = opened(qtbot, epochs=2_000_000, early_stop=False)
    start(qtbot, dialog, "2 3")
    assert is_sweeping()
    qtbot.keyClick(dialog.chart, Qt.Key.Key_Escape)
    assert not dialog.isVisible()
    assert not is_sweeping()


@pytest.mark.parametrize(("source", "values", "words"), [("iris", "<b>", "not '<b>'"), ("xor", "2", "validation rows")])
def test_what_cannot_be_compared_is_said_in_the_dialog(qtbot, source, values, words):
    _, dialog = opened(qtbot, source)
    start(qtbot, dialog, values)
    finish(qtbot, dialog)
    assert dialog.problem.isVisible()
    assert words in dialog.problem.text()
    assert not dialog.isModal()
