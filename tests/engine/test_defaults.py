from dataclasses import replace
from statistics import median

import numpy as np
import pytest
from sklearn import datasets
from threadpoolctl import threadpool_limits

from engine.data.builtin import BUILTINS, builtin_dataset
from engine.data.dataset import Column, Dataset
from engine.settings.defaults import choose_settings, default_settings
from engine.training.session import Session


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """On a busy machine, threads that wait for each other make small matrix products many times slower."""
    with threadpool_limits(1):
        yield


def table(task, x, y=None):
    columns = [Column(f"x{n}", "number", "input", each) for n, each in enumerate(np.asarray(x, float).T)]
    return Dataset("", (*columns, *([] if y is None else [Column("y", "number", "target", np.array(y, float))])), task)


def series(values):
    return table("time-series", [], values)


def as_a_file(key):
    return replace(builtin_dataset(key), builtin=None)


def finished(dataset, preset=None, **changes):
    session = Session(dataset, choose_settings(dataset, default_settings(dataset), preset, changes))
    session.finish()
    return session.snapshot()


def typical_score(dataset, preset=None, seeds=3, **changes):
    """The median over seeds, since any one start may end in a local minimum."""
    found = [finished(dataset, preset, seed=seed, **changes).results.scores for seed in range(seeds)]
    scores = [each.get("test", each["training"]) for each in found]
    return median(each.accuracy if dataset.task == "classification" else each.r2 for each in scores)


@pytest.mark.parametrize(
    ("dataset", "least"),
    [
        (table("classification", *datasets.load_breast_cancer(return_X_y=True)), 0.94),
        (table("regression", *datasets.load_diabetes(return_X_y=True)), 0.35),
        (table("regression", *datasets.make_regression(200, 80, noise=40, random_state=0)), 0.75),
        (table("classification", [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]), 1),
        (table("regression", [[1], [2], [3], [4], [5]], [1, 4, 9, 16, 25]), 0.99),
        (table("compression", np.eye(8)), 0.95),
    ],
    ids=["classes", "noisy numbers", "wide", "four rows", "five rows", "eight patterns"],
)
def test_tables_are_learned_by_a_network_small_enough_to_draw(dataset, least):
    assert max(default_settings(dataset).hidden) <= 16
    assert typical_score(dataset) >= least


def test_spirals_are_not_given_up_on_the_first_plateau():
    assert typical_score(as_a_file("spirals"), epochs=600) > 0.9


def test_a_small_table_ends_at_an_early_stop():
    assert {finished(as_a_file("iris"), seed=seed).stop.reason for seed in range(3)} == {"early"}


@pytest.mark.parametrize("steps", [144, 800])
def test_a_series_with_a_trend_beats_repeating_the_last_value(steps):
    time = np.arange(steps)
    values = (1 + 2 * time / steps) * (4 + np.sin(time * np.pi / 6) + 0.5 * np.sin(time * np.pi / 2))
    scores = finished(series(values), epochs=300).results.scores["test"]
    assert scores.rmse < 0.8 * scores.baseline.rmse


@pytest.mark.parametrize("width", [2, 9, 100])
def test_a_code_is_narrower_than_its_input(width):
    assert default_settings(table("compression", np.ones((50, width)))).hidden[0] < width


def test_awkward_tables_do_not_diverge():
    random = np.random.default_rng(0)
    heavy, alike = random.standard_cauchy((2000, 8)), random.normal(size=(200, 1)) + random.normal(0, 0.05, (200, 600))
    spiked = [series(np.where(np.arange(steps) == steps // 3, 1e6, random.normal(size=steps))) for steps in (500, 5000)]
    for dataset in (
        *spiked,
        *(table("regression", x, x[:, 0]) for x in (heavy, alike)),
        *(table("classification", x, x[:, 0] > 0) for x in (heavy, alike)),
        *(table("compression", x) for x in (heavy, alike)),
    ):
        assert finished(dataset, epochs=20).diverged_in is None


def test_a_large_table_gets_larger_batches_and_less_patience():
    small, large = (default_settings(table("regression", np.ones((n, 5)), np.ones(n))) for n in (200, 200_000))
    assert large.batch >= 4 * small.batch
    assert large.patience <= small.patience / 5
    assert large.epochs <= small.epochs / 10


def test_only_the_shape_of_a_table_counts():
    x, y = np.random.default_rng(0).normal(size=(2, 300, 6))
    renamed = replace(table("regression", 1000 * y, x[:, 0]), name="iris.data")
    assert default_settings(table("regression", x, y[:, 0])) == default_settings(renamed)


@pytest.mark.parametrize("key", [key for key in BUILTINS if key != "worked-example"])
def test_each_built_in_dataset_learns(key):
    errors = finished(builtin_dataset(key), epochs=20 if "digits" in key else 400).errors[0]
    assert errors.min() < 0.55 * errors[0]


@pytest.mark.parametrize("preset", ["ng", "marsland"])
@pytest.mark.parametrize(("key", "epochs", "least"), [("xor", 5000, 1), ("iris", 150, 0.85), ("sine", 5000, 0.7)])
def test_the_presets_learn(preset, key, epochs, least):
    assert typical_score(builtin_dataset(key), preset, epochs=epochs) >= least


def test_ngs_own_table_gets_his_own_numbers():
    dataset = table("classification", np.zeros((5000, 400)), np.arange(5000) % 10)
    settings = choose_settings(dataset, default_settings(dataset), "ng", {})
    assert (settings.l2, settings.l1, settings.epsilon, settings.rate_halving) == (1, 0, 0.12, 0)
