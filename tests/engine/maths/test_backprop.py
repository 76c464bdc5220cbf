import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.neural_network import MLPClassifier

import mlpviz
from engine.maths.activations import HIDDEN
from engine.maths.initial import initial_weights
from engine.maths.losses import PAIRS
from engine.maths.marking import SLIPS
from tests.strategies import SEEDS, small_table

SIZES = st.lists(st.integers(1, 4), min_size=2, max_size=4)


def case(sizes, seed, hidden="logistic", output="logistic", loss="cross-entropy", beta=1.0):
    random = np.random.default_rng(seed)
    network = mlpviz.Network(initial_weights(sizes, "epsilon", 1, random), hidden, output, loss, beta)
    return network, random.normal(size=(5, sizes[0])), np.eye(sizes[-1])[random.integers(sizes[-1], size=5)]


@pytest.mark.parametrize(("output", "loss"), PAIRS)
@pytest.mark.parametrize("hidden", HIDDEN)
@pytest.mark.parametrize(("l2", "l1"), [(0, 0), (2, 0), (0, 0.5), (1, 1)])
@settings(max_examples=4)
@given(sizes=SIZES, seed=SEEDS, beta=st.sampled_from([1, 0.5, 2.5]))
def test_backpropagation_equals_finite_differences(hidden, output, loss, l2, l1, sizes, seed, beta):
    network, X, Y = case(sizes, seed, hidden, output, loss, beta)
    gradient = np.concatenate([layer.ravel() for layer in network.gradients(X, Y, l2, l1)])
    for index, nudge in enumerate(1e-6 * np.eye(len(gradient))):
        above, below = (network.copy(network.flat + way * nudge).cost(X, Y, l2, l1) for way in (1, -1))
        assert gradient[index] == pytest.approx((above - below) / 2e-6, abs=1e-6)


def test_each_layer_may_have_its_own_activation():
    network, X, Y = case([2, 3, 3, 2], 1, ["relu", "tanh"], "linear", "squared")
    a = X
    for theta, g in zip(network.weights, (lambda z: np.maximum(z, 0), np.tanh, np.positive), strict=True):
        a = g(a @ theta[:, 1:].T + theta[:, 0])
    np.testing.assert_allclose(network.predict(X), a)
    assert mlpviz.check_gradients(network, X, Y).passed


@pytest.mark.parametrize(("output", "loss"), PAIRS)
@pytest.mark.parametrize("hidden", HIDDEN)
@settings(max_examples=8)
@given(sizes=SIZES, seed=SEEDS, size=st.sampled_from([1e3, 1e10, 1e100]))
def test_nothing_overflows_on_huge_inputs(hidden, output, loss, sizes, seed, size):
    network, X, Y = case(sizes, seed, hidden, output, loss)
    for values in (network.predict(X * size), network.cost(X * size, Y), *network.gradients(X * size, Y)):
        assert np.isfinite(values).all()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("optimiser", "solver"), [("descent", "sgd"), ("adam", "adam")])
@pytest.mark.parametrize("activation", ["logistic", "tanh", "relu"])
def test_updates_agree_with_scikit_learn(optimiser, solver, activation):
    start = initial_weights([2, 4, 3], "glorot", 0, np.random.default_rng(0))
    method = {"optimiser": optimiser, "rate": 0.05, "momentum": 0.9, "l2": 0.4, "l1": 0, "activation": activation}
    ours = mlpviz.train(small_table(), weights=start, update="batch", epochs=25, early_stop=False, **method)
    X, Y = ours.samples()
    theirs = MLPClassifier(
        (4,), activation, solver=solver, alpha=0.4, learning_rate_init=0.05, nesterovs_momentum=False
    )
    theirs.partial_fit(X, Y.argmax(axis=1), classes=[0, 1, 2])
    theirs.coefs_, theirs.intercepts_ = [w[:, 1:].T.copy() for w in start], [w[:, 0].copy() for w in start]
    del theirs._optimizer
    for _ in range(25):
        theirs.partial_fit(X, Y.argmax(axis=1))
    for theta, coefficients, intercepts in zip(ours.network.weights, theirs.coefs_, theirs.intercepts_, strict=True):
        np.testing.assert_allclose(theta, np.column_stack([intercepts, coefficients.T]), atol=1e-9)


@pytest.mark.parametrize(
    ("method", "spread"),
    [
        ("epsilon", 0.3 / 3**0.5),
        ("sqrt-n", 0.1 / 3**0.5),
        ("glorot", (2 / 160) ** 0.5),
        ("he", 0.02**0.5),
        ("equal", 0),
    ],
)
def test_initial_weights_have_the_stated_spread(method, spread):
    (theta,) = initial_weights([100, 60], method, 0.3, np.random.default_rng(0))
    assert theta.shape == (60, 101)
    assert theta.std() == pytest.approx(spread, rel=0.03, abs=1e-12)


def test_the_check_takes_every_weight_of_a_small_network_and_a_seeded_sample_of_a_large_one():
    small = mlpviz.check_gradients(*case([3, 4, 2], 0), l2=1)
    assert (len(small.weights), small.passed) == (26, True)
    large, again, other = (mlpviz.check_gradients(*case([40, 10, 3], 0), seed=seed) for seed in (1, 1, 2))
    assert large.passed
    assert len(large.weights) < large.total_weights
    assert large == again != other


def test_a_relu_kink_is_reported_as_one_and_is_no_failure():
    network = mlpviz.Network([[[0, 1]], [[0.3, 2]]], "relu", "linear")
    check = mlpviz.check_gradients(network, [[0], [1]], [[1], [0]])
    assert [weight.at_kink for weight in check.weights] == [True, False, False, False]
    assert check.passed
    assert "kink" in str(check)


def test_the_check_fails_when_backpropagation_is_wrong(monkeypatch):
    monkeypatch.setattr(HIDDEN["logistic"], "slope", lambda self, a, slope: slope.fill(0.2))
    assert not mlpviz.check_gradients(*case([3, 4, 2], 0)).passed


def students_gradients(network, X, Y, l2, slip):
    first, second = network.weights
    a1 = np.insert(X, 0, 1, axis=1)
    a2 = np.insert(1 / (1 + np.exp(-a1 @ first.T)), 0, 1, axis=1)
    delta3 = (1 / (1 + np.exp(-a2 @ second.T)) - Y) * (-1 if slip == "wrong sign" else 1)
    delta2 = (delta3 @ second * (1 if slip == "no g′" else a2 * (1 - a2)))[:, 1:]
    for theta, total in ((first, delta2.T @ a1), (second, delta3.T @ a2)):
        penalty = l2 / len(X) * theta * (slip != "no penalty")
        penalty[:, 0] *= slip == "bias regularised"
        gradient = total / (1 if slip == "no 1/m" else len(X)) + penalty
        yield gradient.T if slip == "transposed" else gradient


@pytest.mark.parametrize("slip", [None, *SLIPS])
def test_a_students_slip_is_recognised_in_the_first_wrong_layer_from_the_output(slip):
    network, X, Y = case([3, 4, 2], 0)
    gradients = [layer.round(6) for layer in students_gradients(network, X, Y, 2, slip)]
    verdict = mlpviz.check_my_gradients(network, X, Y, gradients, l2=2)
    assert (verdict.slip, verdict.layer) == (slip, {None: None, "no g′": 1}.get(slip, 2))


@pytest.mark.parametrize("order", ["F", "C"])
def test_right_gradients_may_be_rounded_and_unrolled(order):
    network, X, Y = case([3, 4, 2], 0)
    unrolled = np.concatenate([layer.round(4).ravel(order) for layer in network.gradients(X, Y)])
    assert mlpviz.check_my_gradients(network, X, Y, unrolled).correct
    assert mlpviz.check_my_gradients(network, X, Y, [-unrolled]).slip == "wrong sign"


def test_an_unknown_slip_is_located():
    network, X, Y = case([3, 4, 2], 0)
    gradients = network.gradients(X, Y)
    gradients[0][2, 1] += 0.01
    assert "unit 3, input 1" in str(mlpviz.check_my_gradients(network, X, Y, gradients))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda net: net.predict(np.ones((2, 5))), r"\(samples, 3\).*\(2, 5\)"),
        (lambda net: net.cost(np.ones((4, 3)), np.ones((4, 3))), r"\(4, 2\).*\(4, 3\)"),
        (lambda net: mlpviz.Network([np.ones((4, 3)), np.ones((2, 4))]), r"Theta2.*\(2, 5\).*\(2, 4\)"),
        (lambda net: mlpviz.Network(net.weights, output="linear", loss="cross-entropy"), "can be 'squared'"),
        (lambda net: mlpviz.Network(net.weights, hidden="softmax"), "hidden activation"),
    ],
)
def test_a_wrong_shape_or_name_gets_what_was_expected_and_what_was_given(call, message):
    with pytest.raises(mlpviz.UserError, match=message):
        call(case([3, 4, 2], 0)[0])
