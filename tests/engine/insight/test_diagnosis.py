from dataclasses import replace

import numpy as np
import pytest

from engine.data.builtin import BUILTINS
from engine.data.dataset import Column, Dataset
from engine.insight.diagnosis import diagnose
from engine.sources import Opened, open_source


def trained(source, epochs, **changes):
    opened = open_source(source) if isinstance(source, str) else Opened(source)
    session = opened.start({"early_stop": False, "epochs": max(1, epochs), **changes})
    if epochs:
        session.finish()
    return session


def finding(source, epochs, **changes):
    return diagnose(trained(source, epochs, **changes).snapshot())


def noise(rows, inputs):
    columns = np.random.default_rng(0).normal(size=(inputs + 1, rows))
    roles = ["input"] * inputs + ["target"]
    return Dataset("", tuple(Column(f"x{n}", "number", roles[n], x) for n, x in enumerate(columns)), "regression")


@pytest.mark.parametrize("epochs", [0, 30])
@pytest.mark.parametrize("precision", ["double", "single"])
def test_equal_initial_weights_make_copies(epochs, precision):
    found = finding("iris", epochs, init="equal", hidden=3, precision=precision)
    assert (found.key, found.units) == ("copies", ((1, 0), (1, 1), (1, 2)))
    assert "random initial weights" in found.message


def test_only_the_units_that_are_copies_are_lit():
    session = trained("circle", 0)
    first, second = session.run.starting_weights()
    session.restart(weights=[first[[0, 1, 2, 1]], second[:, [0, 1, 2, 3, 2]]])
    assert diagnose(session.snapshot()).units == ((1, 1), (1, 3))


def test_a_layer_of_one_unit_has_no_copies():
    assert finding("iris", 0, init="equal", hidden=1) is None


@pytest.mark.parametrize(
    ("changes", "remedy"),
    [
        ({"init": "epsilon", "epsilon": 50}, "smaller initial weights"),
        ({"scaling": "none", "rate": 1e-6}, "Standardise"),
        ({"activation": "logistic", "beta": 100, "output": "softmax", "rate": 1e-6}, "steepness"),
    ],
)
def test_saturation_names_its_cause(changes, remedy):
    found = finding("wine", 1, **{"activation": "tanh", **changes})
    assert found.key == "saturated"
    assert remedy in found.message
    assert {layer for layer, _ in found.units} == {1}


def test_dead_units_are_lit_in_their_own_layer():
    session = trained("circle", 0, activation="relu", hidden=(8, 4))
    weights = [each.copy() for each in session.run.starting_weights()]
    weights[1][:, 0] = [-50, 5, -50, -50]
    session.restart(weights=weights)
    found = diagnose(session.snapshot())
    assert (found.key, found.units) == ("dead", ((2, 0), (2, 2), (2, 3)))


def test_a_huge_step_kills_relu_units():
    assert finding("circle", 5, activation="relu", hidden=(6, 6), rate=2).key == "dead"


def test_gradients_vanish_in_deep_logistic_networks_but_not_in_tanh_ones():
    found = finding("circle", 10, activation="logistic", hidden=(4,) * 6)
    assert (found.key, found.units) == ("vanishing", ((1, 0), (1, 1), (1, 2), (1, 3)))
    assert finding("circle", 10, activation="tanh", hidden=(4,) * 6) is None


@pytest.mark.parametrize(
    ("source", "changes"),
    [
        ("circle", {"rate": 3}),
        ("moons", {"rate": 20, "momentum": 0, "update": "batch"}),
        ("blobs", {"rate": 40, "update": "batch"}),
    ],
)
def test_too_large_a_rate_oscillates(source, changes):
    session = trained(source, 60, **changes)
    keys = []
    for epoch in range(10, 61, 5):
        session.rewind(epoch)
        keys.append(getattr(diagnose(session.snapshot()), "key", None))
    assert "oscillation" in keys


def test_bouncing_between_equal_errors_is_oscillation_too():
    # With no hidden layer, standardised inputs and no momentum, a rate of 2 mirrors the bias about its best value.
    session = trained(noise(50, 1), 30, hidden=(), update="batch", rate=2, momentum=0, l2=0)
    assert np.ptp(session.snapshot().errors[0]) < 1e-9
    assert diagnose(session.snapshot()).key == "oscillation"


def test_lowering_the_rate_ends_the_warning_at_once():
    session = trained("circle", 40, rate=1.5)
    assert diagnose(session.snapshot()).key == "oscillation"
    session.change({"rate": 0.01})
    assert getattr(diagnose(session.snapshot()), "key", None) != "oscillation"


@pytest.fixture(scope="module")
def overfitted():
    return trained("quadrants", 1500, size=80, noise=0.3, hidden=12, update="batch", rate=0.2)


def test_overfitting_is_judged_where_the_user_has_rewound_to(overfitted):
    overfitted.rewind(1500)
    snapshot = overfitted.snapshot()
    found = diagnose(snapshot)
    assert found.key == "overfitting"
    assert f"since epoch {snapshot.best_epoch}. Turn early stopping on." in found.message
    overfitted.rewind(snapshot.best_epoch)
    assert diagnose(overfitted.snapshot()) is None


@pytest.mark.parametrize(("rows", "is_said"), [(17, False), (40, True)])
def test_three_validation_rows_are_no_evidence_of_overfitting(rows, is_said):
    found = finding(noise(rows, 4), 600, l2=0)
    assert (getattr(found, "key", None) == "overfitting") == is_said


def test_overfitting_shows_past_an_early_stop():
    session = trained("quadrants", 5000, size=80, noise=0.3, hidden=12, early_stop=True)
    assert diagnose(session.snapshot()) is None
    session.rewind(session.run.timeline.stop.epoch)
    assert diagnose(session.snapshot()).key == "overfitting"


@pytest.mark.parametrize(
    ("source", "changes", "words"),
    [
        ("xor", {"hidden": ()}, "commonest class. Add a hidden layer"),
        ("circle", {"l2": 300}, "smaller penalty"),
        ("bumps", {"rate": 1e-9, "batch": 100}, "larger learning rate"),
        ("seasons", {"rate": 1e-9, "batch": 100}, "repeating the last value"),
        (noise(400, 4), {"early_stop": True}, "guessing the mean"),
    ],
)
def test_a_run_no_better_than_the_baseline(source, changes, words):
    found = finding(source, 150, **changes)
    assert found.key == "baseline"
    assert words in found.message


def test_test_rows_have_no_part(overfitted):
    overfitted.rewind(1500)
    for snapshot in (overfitted.snapshot(), trained("wine", 1, activation="tanh", scaling="none").snapshot()):
        data = snapshot.data
        x, y = data.x.copy(), data.y.copy()
        x[data.parts["test"]] = y[data.parts["test"]] = np.nan
        assert diagnose(replace(snapshot, data=replace(data, x=x, y=y))) == diagnose(snapshot) is not None


def test_a_diverged_run_is_left_to_its_own_message():
    snapshot = trained("plane", 50, rate=0.9, activation="linear").snapshot()
    assert snapshot.diverged_in
    assert diagnose(snapshot) is None


@pytest.mark.parametrize("source", BUILTINS)
def test_healthy_runs_get_no_warning_on_the_way(source):
    session = open_source(source).start({"epochs": 15 if "digits" in source else 1000})
    session.play()
    while True:
        assert diagnose(session.snapshot()) is None, f"epoch {session.run.epoch}"
        if session.goal is None:
            break
        session.work(samples=session.run.rows * (1 + session.run.epoch // 12))
