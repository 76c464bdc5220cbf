import numpy as np
import pytest

from engine.data.builtin import builtin_dataset
from engine.insight.forecasts import extremes, sample_times
from engine.insight.histories import gradient_sizes, kept_states, most_travelled, running_mean, weight_paths
from engine.insight.landscape import survey
from engine.insight.spans import Span
from engine.insight.weight_names import weight_name
from engine.training.session import Session


@pytest.fixture(scope="module")
def trained():
    session = Session(builtin_dataset("moons"))
    session.change({"hidden": (3, 2), "size": 60, "epochs": 50, "early_stop": False, "l2": 0.5, "update": "batch"})
    session.finish()
    return session.snapshot()


def test_thinned_history_keeps_both_ends(trained):
    states = kept_states(trained, 10)
    assert len(states) <= 11
    assert (states[0].position, states[-1].position) == (0, trained.head)
    assert weight_paths(states, np.array([4]))[0, -1] == trained.network.flat[4]


def test_gradient_sizes_are_each_layers_root_mean_square(trained):
    expected = [np.sqrt(np.mean(layer**2)) for layer in trained.network.by_layer(trained.gradient)]
    assert gradient_sizes(kept_states(trained, 10), trained.network.sizes)[:, -1] == pytest.approx(expected)


def test_smoothing_passes_over_what_is_unknown():
    smooth = running_mean(np.array([[-np.inf, 1, 3, 8]]), 1)[0]
    assert smooth == pytest.approx([np.nan, 2, 4, 5.5], nan_ok=True)


def test_the_weight_that_moved_most_comes_first(trained):
    states = kept_states(trained, 100)
    ends = [states[0], states[-1]]
    assert most_travelled(ends, 2)[0] == np.abs(ends[1].weights - ends[0].weights).argmax()


def test_the_landscape_is_the_cost_with_two_weights_changed(trained):
    landscape = survey(trained, (1, 12), (Span(-2, 3), Span(-1, 4)))
    network, data = trained.network.copy(), trained.data
    network.flat[[1, 12]] = -2, 4
    part = data.parts["training"]
    assert landscape.costs[0, 0] == pytest.approx(network.cost(data.inputs[part], data.y[part], l2=0.5))
    network.flat[[1, 12]] = landscape.lowest
    assert landscape.errors.low == pytest.approx(network.cost(data.inputs[part], data.y[part], l2=0.5))


def test_weights_are_named_by_their_ends(trained):
    names = [weight_name(trained.data.encoder, (2, 3, 2, 1), index) for index in (0, 5, 14, 19)]
    assert names == ["bias → hidden 1.1", "x₂ → hidden 1.2", "hidden 1.1 → hidden 2.2", "hidden 2.2 → y = 1"]


def test_thinning_a_series_keeps_its_spikes():
    values = np.zeros(10_001)
    values[[1234, 9999]] = 5, -5
    kept = extremes(values, 100)
    assert len(kept) <= 102
    assert {0, 1234, 9999, 10_000} <= set(kept.tolist())


def test_each_window_stands_at_the_step_of_its_target():
    session = Session(builtin_dataset("seasons"))
    session.change({"window": 4, "horizon": 3})
    data = session.run.data
    _, steps = sample_times(session.dataset, data, session.settings)
    series = session.dataset.targets[0].values
    assert series[steps.astype(int) - 1] == pytest.approx(data.encoder.in_own_units(data.y)[:, 0], abs=1e-5)
