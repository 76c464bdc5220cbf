import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest

from engine.data.builtin import builtin_dataset
from engine.data.dataset import Column, Dataset, ImageShape
from engine.insight.components import component_plane, principal_components
from engine.insight.contributions import contributions
from engine.insight.planes import column_plane, scaled_columns, whole_plane
from engine.insight.regions import winners
from engine.insight.sketch import sketch_of
from engine.insight.spans import Span, span_of, steady_limit, steady_span
from engine.insight.unit_pictures import unit_pictures
from engine.training.session import Session


def snapshot_of(source, **settings):
    session = Session(builtin_dataset(source) if isinstance(source, str) else source)
    session.change({"hidden": 3, "activation": "tanh", "scaling": "standard", "precision": "double", **settings})
    return session.snapshot()


def predict(snapshot, **values):
    columns = [Column(name, "number", "input", np.array([value])) for name, value in values.items()]
    return snapshot.network.predict(snapshot.data.encoder.encode_inputs(columns, np.arange(1)))[0]


@pytest.mark.parametrize("features", [("x1", "x2"), ("x1", "x2^2", "x1*x2")])
def test_a_picture_is_the_prediction_over_the_plane_top_row_first(features):
    snapshot = snapshot_of("moons", features=features, output="logistic")
    pictures = unit_pictures(snapshot.data, snapshot.network, 10)
    assert [each.shape for each in pictures] == [(len(features), 10, 10), (3, 10, 10), (1, 10, 10)]
    across, up = (span.centres(10) for span in whole_plane(snapshot.data).spans)
    assert pictures[-1][0, 0, 2] == pytest.approx(2 * predict(snapshot, **{"x₁": across[2], "x₂": up[-1]})[0] - 1)


def test_one_input_gives_bands_and_many_give_nothing():
    sine, iris = snapshot_of("sine"), snapshot_of("iris")
    bands = unit_pictures(sine.data, sine.network)[1]
    assert np.ptp(bands, axis=1).max() == 0 < np.ptp(bands, axis=2).min()
    assert unit_pictures(iris.data, iris.network) == [None] * 3


def test_pictures_of_overflowing_weights_stay_on_the_scale():
    snapshot = snapshot_of("bumps", activation="relu")
    for layer in unit_pictures(snapshot.data, snapshot.network.copy(snapshot.network.flat * 1e200)):
        assert np.abs(layer).max() <= 1


@pytest.mark.parametrize(("column_major", "lit"), [(False, (0, 1)), (True, (1, 0))])
def test_weights_fold_the_right_way_up(column_major, lit):
    values = np.random.default_rng(0).random((7, 12))
    columns = [Column(f"p{i}", "number", "input" if i < 6 else "target", each) for i, each in enumerate(values)]
    snapshot = snapshot_of(Dataset("", tuple(columns), "regression", image=ImageShape(2, 3, column_major)))
    snapshot.network.weights[0][0] = [9, 0, 4, 0, 0, 0, 0]
    picture = unit_pictures(snapshot.data, snapshot.network)[1][0]
    assert (picture.shape, picture[lit], picture.sum()) == ((2, 3), 1, 1)


def test_a_slice_is_in_own_units_with_the_other_inputs_at_their_mean():
    snapshot = snapshot_of("iris")
    data, inputs = snapshot.data, snapshot.dataset.inputs
    plane = column_plane(data, 2, 0)
    assert plane.place(scaled_columns(data, slice(None)))[:, 0] == pytest.approx(inputs[2].values[data.rows])
    values = {column.name: column.values[data.rows[data.parts["training"]]].mean() for column in inputs}
    values |= {inputs[2].name: plane.spans[0].centres(4)[0], inputs[0].name: plane.spans[1].centres(4)[-1]}
    assert plane.activations(snapshot.network, 4)[-1][:, 0] == pytest.approx(predict(snapshot, **values))


def test_components_agree_with_the_singular_value_decomposition():
    data = snapshot_of("digits").data
    centred = data.inputs - data.inputs.mean(axis=0)
    directions, shares = principal_components(centred)
    _, sizes, exact = np.linalg.svd(centred, full_matrices=False)
    assert np.abs(directions @ exact[:2].T) == pytest.approx(np.eye(2), abs=0.01)
    assert shares == pytest.approx(sizes[:2] ** 2 / (sizes**2).sum(), rel=1e-3)


def test_cached_planes_do_not_keep_a_table_alive():
    data = replace(snapshot_of("moons").data)
    assert whole_plane(data) is whole_plane(data)
    component_plane(data)
    watcher = weakref.ref(data)
    del data
    gc.collect()
    assert watcher() is None


def test_the_parts_of_a_linear_output_add_up():
    snapshot = snapshot_of("sine", output="linear")
    hidden, outputs = whole_plane(snapshot.data).activations(snapshot.network, 20)
    parts = contributions(snapshot.network, hidden, 0, most=3)
    mean = outputs.mean()
    assert sum(part[:, 0] - mean for part in parts.values()) + mean == pytest.approx(outputs[0])
    assert len(contributions(snapshot.network, hidden, 0, most=2)) == 2


def test_the_winner_and_its_lead():
    classes, leads = winners(np.array([[0.2, 0.5], [0.1, 0.4], [0.7, 0.1]]))
    assert (classes.tolist(), leads.round(6).tolist()) == ([2, 0], [0.5, 0.1])
    assert winners(np.array([[0.25, 1.0]]))[0].tolist() == [0, 1]


def test_scales_are_never_empty_and_move_seldom():
    assert span_of(np.array([3.0, 3.0, np.nan, np.inf])) == (2, 4)
    assert steady_span(Span(0, 10), np.array([1.0, 8.0])) == (0, 10)
    assert steady_span(Span(0, 10), np.array([1.0, 11.0])).high > 11
    assert [steady_limit(5, size) for size in (2, 6, 0.9)] == [5, 10, 1]


def test_a_drawn_table_keeps_its_plane_wherever_its_points_lie():
    data = snapshot_of("moons").data
    spans = whole_plane(data).spans
    sketch = sketch_of(data.table, spans).cleared().with_point(0, 0, 0).with_point(99, 0, 1)
    assert not sketch.can_be_trained
    sketch = sketch.with_point(0.123456, 0.2, 1)
    assert sketch.points.tolist() == [[0, 0, 0], [0.123, 0.2, 1]]
    assert whole_plane(snapshot_of(sketch.dataset()).data).spans == spans
    assert sketch.erased(0.1, 0.2, (0.1, 0.1)).points.tolist() == [[0, 0, 0]]
