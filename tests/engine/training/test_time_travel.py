"""Stepping, stepping back and rewinding all land on the very weights that plain training gives."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.sources import open_source
from engine.training import timeline
from engine.training.stepping import is_pending
from engine.training.steps import SIZES
from tests.strategies import methods, session_with

MOVES = st.lists(
    st.tuples(st.sampled_from(["forward", "forward", "back", "run", "rewind"]), st.sampled_from(SIZES)), max_size=25
)


def state(session):
    learned, step = session.run.learner.state(), session.cursor
    arrays = (learned.weights, learned.gradient, learned.memory)
    return (
        learned.position,
        [array.tobytes() for array in arrays],
        step.index if is_pending(step) else None,
        session.settings,
    )


def forward(session, size):
    session.forward(size)
    session.work()


def train_to(session, epoch):
    session.play()
    session.work(samples=epoch * session.run.rows - session.run.position)
    session.pause()


@given(methods(), MOVES)
def test_any_mix_of_stepping_and_running_ends_on_the_same_weights(method, moves):
    mixed, plain = (session_with(method | {"epochs": 30}) for _ in range(2))
    for move, size in moves:
        if move == "run":
            mixed.play()
            mixed.work(samples=1 + SIZES.index(size))
        elif move == "rewind":
            mixed.rewind(SIZES.index(size))
        elif move == "back":
            mixed.back(size)
        elif not mixed.run.timeline.stop:
            forward(mixed, size)
    mixed.finish()
    plain.finish()
    assert state(mixed) == state(plain)
    assert mixed.snapshot().errors.tobytes() == plain.snapshot().errors.tobytes()


@given(methods().filter(lambda method: method["optimiser"] != "lbfgs"), st.sampled_from(SIZES), st.integers(1, 25))
def test_steps_forward_and_back_return_to_the_same_state_across_changes_too(method, size, count):
    session = session_with(method)
    forward(session, "batch")
    session.change({"batch": 2, "rate": 0.001})
    forward(session, "batch")
    session.edit_weight(0, 0.25)
    session.rewind(0)
    trail = []
    for _ in range(count):
        trail.append(state(session))
        forward(session, size)
    for before in reversed(trail):
        session.back(size)
        assert state(session) == before


def test_a_step_by_layer_goes_through_each_phase_in_turn():
    session, seen = session_with({"hidden": [2], "batch": 2}), []
    for _ in range(16):
        session.forward("layer")
        seen.append((session.step.sample, session.step.stage.phase))
    one_sample = ["Sample", "Forward", "Forward", "Error", "Backward", "Backward", "Gradient"]
    assert seen == [(sample, phase) for sample in (0, 1) for phase in one_sample] + [(1, "Gradient"), (1, "Update")]
    assert session.run.position == 2


@pytest.mark.parametrize("source", ["iris", "digits"])
def test_rewinding_is_exact_from_few_checkpoints(monkeypatch, source):
    monkeypatch.setattr(timeline, "MOST_CHECKPOINTS", 4)
    session, states = open_source(source).start({"early_stop": False, "hidden": 80, "batch": 50}), {}
    for epoch in range(1, 20):
        train_to(session, epoch)
        if epoch in (5, 9):
            session.change({"optimiser": "adam"} if epoch == 5 else {"l2": 3})
        states[epoch] = state(session)
    assert len(session.run.timeline.checkpoints) <= 4
    for epoch in np.random.default_rng(0).permutation(list(states)):
        session.rewind(int(epoch))
        assert state(session) == states[epoch]


def test_a_change_after_a_rewind_branches_off_and_the_old_run_can_be_restored():
    session = session_with({"early_stop": False, "epochs": 20})
    session.finish()
    old, finished = session.snapshot().errors, state(session)
    session.rewind(8)
    session.change({"rate": 0.001})
    session.finish()
    new = session.snapshot().errors
    assert (new[:, :9] == old[:, :9]).all()
    assert (new[:, 9:] != old[:, 9:]).all()
    session.restore(session.shelf.runs[0].key)
    session.rewind(20)
    assert state(session) == finished
    assert (session.shelf.runs[0].timeline.curves.errors == new).all()


def test_a_trace_trains_nothing():
    session = session_with({})
    before = state(session)
    session.trace(len(session.run.data.x) - 1)
    while session.step:
        session.forward("unit")
    assert state(session) == before


def test_an_edited_weight_can_be_undone_and_is_where_reset_returns_to():
    session = session_with({})
    first = session.run.network.flat[3]
    session.edit_weight(3, 5)
    session.undo()
    assert session.run.network.flat[3] == first
    session.redo()
    train_to(session, 2)
    assert session.run.network.flat[3] != 5
    session.restart()
    assert session.run.network.flat[3] == 5
