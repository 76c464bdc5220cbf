"""Batches, updates, stopping and divergence."""

import numpy as np
import pytest
from hypothesis import given, settings

import mlpviz
from engine.errors import UserError
from engine.sources import open_source
from tests.strategies import methods, session_with, small_table

PLAIN = {"hidden": 3, "activation": "tanh", "momentum": 0, "l2": 0, "l1": 0, "rate": 0.1, "early_stop": False}


def batches_of_epoch(session, epoch):
    run, batches = session.run, []
    while (position := epoch * run.rows + sum(map(len, batches))) < (epoch + 1) * run.rows:
        batches.append(run.learner.batches.samples_at(position).tolist())
        np.testing.assert_array_equal(run.learner.batches.at(position)[1].T, run.data.x[batches[-1]])
    return batches


@pytest.mark.parametrize(("update", "sizes"), [("sequential", [1] * 9), ("mini-batch", [4, 4, 1]), ("batch", [9])])
def test_an_epoch_takes_each_sample_once_in_a_new_order(update, sizes):
    session = session_with({"batch": 4, "update": update})
    first, second = batches_of_epoch(session, 0), batches_of_epoch(session, 1)
    assert list(map(len, first)) == sizes
    assert sorted(sample for batch in first for sample in batch) == list(range(9))
    assert (first == second) == (update == "batch")


def test_stochastic_updates_draw_with_replacement():
    drawn = [sample for (sample,) in batches_of_epoch(open_source("iris").start({"update": "stochastic"}), 0)]
    assert len(drawn) == 90 > len(set(drawn)) > 40


def test_sum_decay_and_a_falling_rate_follow_their_rules():
    session = session_with(PLAIN | {"update": "batch", "combine": "sum", "decay": 0.9, "rate_halving": 2, "l2": 2})
    network, data = session.run.network.copy(), session.run.data
    for epoch in range(4):
        for theta, gradient in zip(network.weights, network.gradients(data.inputs[:9], data.y[:9], l2=2), strict=True):
            theta -= 0.1 / (1 + epoch / 2) * 9 * gradient
            theta[:, 1:] *= 0.9
        session.forward("batch")
    np.testing.assert_allclose(session.run.network.flat, network.flat, atol=1e-12)


def test_the_curves_are_the_mean_error_without_the_penalty_from_epoch_0():
    result = mlpviz.train("iris", **PLAIN | {"l2": 5, "epochs": 3})
    assert len(result.training_error) == 4
    assert result.training_error[3] == pytest.approx(result.network.cost(*result.samples("training")))
    assert result.validation_error[3] == pytest.approx(result.network.cost(*result.samples("validation")))


@settings(max_examples=15)
@given(methods())
def test_the_same_seed_gives_the_same_run_and_another_does_not(method):
    first, again, other = (mlpviz.train(small_table(), **method | {"epochs": 4, "seed": seed}) for seed in (1, 1, 2))
    assert first.network.flat.tobytes() == again.network.flat.tobytes() != other.network.flat.tobytes()


def test_the_opening_run_learns_overfits_stops_early_and_puts_the_best_weights_back():
    result = mlpviz.train("moons")
    training, validation, best = result.training_error, result.validation_error, result.best_epoch
    assert (result.stop_reason, best) == ("early", validation.argmin())
    assert result.stop_epoch == best + result.settings.patience < 350
    assert validation[0] > 3 * validation[best] < validation[-1] * 1.5
    assert training[-1] < training[best] / 2
    assert result.network.cost(*result.samples("validation")) == pytest.approx(validation[best])


def test_least_gain_and_sparse_checks_change_the_stop():
    assert mlpviz.train("moons", min_improvement=10, patience=7).stop_epoch == 7
    sparse = mlpviz.train("moons", check_every=25, patience=30)
    assert sparse.best_epoch % 25 == 0
    assert sparse.stop_epoch == sparse.best_epoch + 50


def test_a_run_stops_at_its_target_error_or_its_limit_and_says_which():
    reached = mlpviz.train("and", target_error=0.05)
    assert reached.training_error[-1] <= 0.05 < reached.training_error[-2]
    assert "target of 0.05" in reached.message
    assert "limit of 5 epochs" in mlpviz.train("and", epochs=5).message


def test_keeping_going_leaves_the_stop_and_the_best_where_they_were():
    session = open_source("moons").start()
    assert "test" not in session.snapshot().results.scores
    session.finish()
    stopped = session.snapshot()
    assert "test" in stopped.results.scores
    session.keep_going()
    session.work()
    later = session.snapshot()
    assert (later.stop, later.best_epoch, later.epoch) == (stopped.stop, stopped.best_epoch, 2 * stopped.stop.epoch)


def test_raising_the_limit_carries_on_the_same_run():
    session = open_source("iris").start({"epochs": 10, "patience": 50})
    session.finish()
    session.change({"epochs": 20})
    session.finish()
    assert (session.snapshot().errors[1] == mlpviz.train("iris", epochs=20, patience=50).validation_error).all()


def test_lbfgs_never_goes_uphill_and_beats_descent_epoch_for_epoch():
    method = PLAIN | {"update": "batch", "epochs": 40}
    lbfgs, descent = mlpviz.train("sine", **method, optimiser="lbfgs"), mlpviz.train("sine", **method)
    assert (np.diff(lbfgs.training_error) < 0).all()
    assert lbfgs.training_error[-1] < descent.training_error[-1] / 2


def test_lbfgs_stops_at_the_least_squares_solution():
    result = mlpviz.train("plane", **PLAIN | {"hidden": (), "optimiser": "lbfgs"})
    X, Y = result.samples()
    assert result.stop_reason == "converged"
    np.testing.assert_allclose(
        result.network.flat, np.linalg.lstsq(np.insert(X, 0, 1, axis=1), Y)[0].ravel(), atol=1e-6
    )


def test_equal_weights_move_but_keep_the_hidden_units_copies():
    theta = mlpviz.train("iris", **PLAIN, init="equal", epochs=5).network.weights[0]
    assert np.ptp(theta, axis=0).max() < 1e-12 < np.ptp(theta, axis=1).min()


@pytest.mark.parametrize("update", ["sequential", "batch"])
@pytest.mark.parametrize("rate", [3, 1e6])
def test_divergence_ends_on_finite_weights_with_a_smaller_rate_to_try(update, rate):
    result = mlpviz.train("plane", **PLAIN | {"activation": "linear", "rate": rate, "update": update})
    assert result.stop_reason == "diverged"
    assert np.isfinite([*result.network.flat, *result.training_error]).all()
    assert f"Try a rate of {rate / 10:g}" in result.message


def test_an_interruption_in_mid_update_keeps_the_best_weights_so_far(monkeypatch):
    session = open_source("moons").start()
    learner, update = session.run.learner, session.run.learner.apply_gradient

    def interrupted(samples):
        if learner.position == 230 * learner.rows + 7:
            monkeypatch.undo()
            learner.network.flat[:3] = np.nan
            raise KeyboardInterrupt
        update(samples)

    monkeypatch.setattr(learner, "apply_gradient", interrupted)
    session.finish()
    result = mlpviz.Result(session)
    assert (result.stop_reason, result.stop_epoch) == ("interrupted", 230)
    assert (result.network.flat == mlpviz.train("moons").network.flat).all()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"output": "softmax"}, "only classification"),
        ({"loss": "cross-entropy"}, "linear outputs"),
        ({"optimiser": "lbfgs", "batch": 4}, "whole set"),
        ({"hidden": [3] * 17}, "0 to 16"),
        ({"hidden": [3000, 3000]}, "limit is 5,000,000"),
        ({"rate": "fast"}, "Learning rate should be a number"),
        ({"rate": float("nan")}, "Learning rate should be a number"),
        ({"hiden": 3}, "Did you mean 'hidden'"),
        ({"validation": 60, "test": 40}, "90%"),
    ],
)
def test_a_refused_change_leaves_the_run_as_it_was(changes, message):
    session = open_source("plane").start()
    session.forward("batch")
    before = session.snapshot()
    with pytest.raises(UserError, match=message):
        session.change(changes)
    assert (session.settings, session.run.position) == (before.settings, before.position)


def test_a_change_of_patience_moves_the_stop_to_where_a_fresh_run_has_it():
    session = open_source("moons").start()
    session.finish()
    session.change({"patience": 5})
    changed, fresh = mlpviz.Result(session), mlpviz.train("moons", patience=5)
    assert (changed.best_epoch, changed.stop_epoch) == (fresh.best_epoch, fresh.stop_epoch)
    assert (changed.network.flat == fresh.network.flat).all()


def test_weights_set_by_hand_are_kept_when_the_architecture_changes():
    session = open_source("xor").start()
    session.edit_weight(0, 20)
    session.change({"hidden": 4})
    session.restore(session.shelf.runs[0].key)
    assert session.run.network.flat[0] == 20


@pytest.mark.parametrize("changes", [{"update": "sequential"}, {"batch": 1}, {"combine": "sum"}])
def test_a_rate_that_was_not_set_follows_the_batches_and_one_that_was_set_stays(changes):
    assert mlpviz.train("digits", epochs=3, **changes).scores["validation"].accuracy > 0.85
    session = open_source("digits").start({"rate": 0.07})
    session.change(changes)
    assert session.settings.rate == 0.07


def test_a_run_that_learned_nothing_says_so():
    assert "untrained network" in mlpviz.train("moons", rate=3).message
    assert "dead" in mlpviz.train("digits", update="sequential", rate=0.05, epochs=3, early_stop=False).warning.lower()
