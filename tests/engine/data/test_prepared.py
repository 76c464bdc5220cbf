"""Splitting, encoding, and the four kinds of task."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from sklearn.metrics import confusion_matrix, r2_score

import mlpviz
from engine.data.builtin import BUILTINS, builtin_dataset
from engine.data.dataset import Column, Dataset
from engine.data.prepared import prepare
from engine.settings import Settings
from engine.sources import Opened, open_source
from tests.strategies import SEEDS

SOFTMAX = Settings(output="softmax")
LINEAR = Settings(output="linear", loss="squared")


def mixed_table():
    random = np.random.default_rng(0)
    size, colour = random.normal(50, 9, 40), random.integers(3, size=40).astype(float)
    size[::7], colour[::9] = np.nan, np.nan
    columns = (
        Column("size", "number", "input", size),
        Column("colour", "category", "input", colour, ("red", "green", "blue", "mauve")),
        Column("price", "number", "target", random.normal(900, 80, 40)),
    )
    return Dataset("mixed", columns, "regression")


@given(SEEDS)
def test_the_split_is_60_20_20_in_every_class(seed):
    data = prepare(builtin_dataset("iris"), replace(SOFTMAX, seed=seed))
    assert sorted(data.rows) == list(range(150))
    assert [data.y[part].sum(axis=0).tolist() for part in data.parts.values()] == [[30] * 3, [10] * 3, [10] * 3]


@given(SEEDS)
def test_a_class_of_one_row_is_trained_on_and_a_row_without_a_target_is_not(seed):
    table = mlpviz.table(np.arange(21), ["rare", None, *"ab" * 9, "a"])
    data = prepare(table, replace(SOFTMAX, seed=seed))
    assert data.encoder.classes == ("a", "b", "rare")
    assert 0 in data.rows[data.parts["training"]]
    assert 1 not in data.rows


def test_a_table_too_small_to_split_trains_on_every_row():
    data = prepare(builtin_dataset("xor"), Settings())
    assert [data.count(split) for split in data.parts] == [4, 0, 0]


def test_gaps_are_filled_and_columns_scaled_from_the_training_rows():
    table = mixed_table()
    data = prepare(table, LINEAR)
    size, colour = (column.values[data.rows] for column in table.inputs)
    known = size[:24][~np.isnan(size[:24])]
    commonest = np.bincount(colour[:24][~np.isnan(colour[:24])].astype(int)).argmax()
    assert data.encoder.input_names == ("size", "colour = red", "colour = green", "colour = blue")
    np.testing.assert_allclose(data.inputs[:, 0], np.nan_to_num((size - known.mean()) / known.std()), atol=1e-12)
    np.testing.assert_array_equal(data.inputs[:, 1:], np.eye(3)[np.nan_to_num(colour, nan=commonest).astype(int)])


@settings(max_examples=10)
@given(SEEDS)
def test_changing_test_rows_changes_nothing_in_training(seed):
    table, method = mixed_table(), {"seed": seed, "epochs": 30, "patience": 3}
    data = Opened(table).start(method).run.data
    is_test = np.isin(np.arange(40), data.rows[data.parts["test"]])
    columns = [replace(c, values=np.where(is_test, 3 if c.labels else -1e6, c.values)) for c in table.columns]
    first, second = mlpviz.train(table, **method), mlpviz.train(replace(table, columns=tuple(columns)), **method)
    assert first.network.flat.tobytes() == second.network.flat.tobytes()
    assert first.validation_error.tobytes() == second.validation_error.tobytes()
    assert first.scores["test"] != second.scores["test"]


def test_hand_made_inputs_let_a_network_without_a_hidden_layer_learn_the_circle():
    plain, squared = (mlpviz.train("circle", hidden=(), features=inputs) for inputs in ("x1,x2", "x1^2,x2^2"))
    assert plain.scores["test"].accuracy < 0.75 < 0.88 < squared.scores["test"].accuracy


def test_windows_follow_their_settings_and_are_split_in_time_order():
    series = mlpviz.table(np.arange(60.0) ** 2)
    data = prepare(series, replace(LINEAR, window=3, spacing=2, horizon=4, scaling="none"))
    assert data.encoder.input_names == ("x (t−8)", "x (t−6)", "x (t−4)")
    assert (data.inputs[1].tolist(), data.y[1, 0]) == ([1, 9, 25], 81)
    assert (np.diff(data.y[:, 0]) > 0).all()
    assert data.x[data.parts["training"]].max() < data.y[data.parts["validation"]].min()


def test_a_series_with_the_newest_row_first_is_put_in_order():
    days = Column("day", "date", "ignore", np.arange(30.0)[::-1])
    table = Dataset("backwards", (days, Column("level", "number", "target", days.values * 2)), "time-series")
    assert prepare(table, replace(LINEAR, window=2, scaling="none")).inputs[0].tolist() == [0, 2]


def test_a_series_is_scored_beside_repeating_the_last_value():
    scores = mlpviz.train("seasons", epochs=150).scores["test"]
    values = builtin_dataset("seasons").targets[0].values
    assert scores.baseline.rmse == pytest.approx(np.sqrt(np.mean(np.diff(values)[-78:] ** 2)))
    assert scores.rmse < 0.7 * scores.baseline.rmse


def test_scores_agree_with_scikit_learn_in_the_targets_own_units():
    classes = mlpviz.train("iris", epochs=2)
    X, Y = classes.samples("test")
    expected = confusion_matrix(Y.argmax(axis=1), classes.network.predict(X).argmax(axis=1))
    assert (classes.scores["test"].confusion == expected).all()
    X = np.random.default_rng(0).normal(size=(40, 2))
    Y = X @ [[300, 1], [5, -2]] + 1000
    numbers = mlpviz.train(mlpviz.table(X, Y), validation=0, test=0, epochs=5)
    predicted, scores = numbers.predict(X).values, numbers.scores["training"]
    assert scores.r2 == pytest.approx(r2_score(Y, predicted))
    assert [rmse for _, _, rmse in scores.by_target] == pytest.approx(np.sqrt(((Y - predicted) ** 2).mean(axis=0)))


def test_the_8_3_8_autoencoder_finds_a_code():
    result = mlpviz.train("8-3-8")
    assert result.network.sizes == (8, 3, 8)
    assert (result.network.predict(np.eye(8)).round() == np.eye(8)).all()


@pytest.mark.parametrize("key", BUILTINS)
def test_every_built_in_dataset_learns(key):
    errors = mlpviz.train(key, epochs=20).training_error
    assert errors[-1] < errors[0]


def test_size_noise_classes_and_draw_shape_generated_data():
    session = open_source("blobs").start()
    session.change({"size": 50, "classes": 5, "noise": 0})
    first = session.dataset
    session.change({"draw": 1})
    assert (first.rows, session.run.network.sizes[-1]) == (50, 5)
    assert (first.inputs[0].values != session.dataset.inputs[0].values).any()
