"""The engine against numbers that others published or produced."""

import numpy as np
import pytest

import mlpviz
from engine.data.builtin import builtin_dataset
from engine.training.session import Session

# The test case for exercise 4 of Andrew Ng's Machine Learning: for each λ, the cost and the gradients.
NG_WEIGHTS = [[[0.1, 0.3, 0.5], [0.2, 0.4, 0.6]], [[0.7, 1.1, 1.5], [0.8, 1.2, 1.6], [0.9, 1.3, 1.7], [1.0, 1.4, 1.8]]]
NG_X = np.cos([[1, 2], [3, 4], [5, 6]])
NG_Y = np.eye(4)[[3, 1, 2]]
NG = {
    0: (
        7.407,
        [
            [[0.766138, -0.02754, -0.024929], [0.979897, -0.035844, -0.053862]],
            [
                [0.883417, 0.459314, 0.478337],
                [0.568762, 0.344618, 0.36892],
                [0.584668, 0.256313, 0.259771],
                [0.598139, 0.311885, 0.322331],
            ],
        ],
    ),
    4: (
        19.474,
        [
            [[0.76614, 0.37246, 0.64174], [0.9799, 0.49749, 0.74614]],
            [
                [0.88342, 1.92598, 2.47834],
                [0.56876, 1.94462, 2.50225],
                [0.58467, 1.98965, 2.52644],
                [0.59814, 2.17855, 2.72233],
            ],
        ],
    ),
}

# Stephen Marsland's program for chapter 4: for each output and β, the weights after ten batch updates.
MARSLAND_WEIGHTS = [
    [[0.24, -0.38, -0.36, 0.02], [-0.27, 0.14, 0.44, -0.09]],
    [[-0.44, -0.04, 0.12], [-0.18, 0.07, 0.11], [0.14, -0.48, 0.12]],
]
MARSLAND_X = [
    [1.76, 0.4, 0.98],
    [2.24, 1.87, -0.98],
    [0.95, -0.15, -0.1],
    [0.41, 0.14, 1.45],
    [0.76, 0.12, 0.44],
    [0.33, 1.49, -0.21],
]
MARSLAND = {
    ("linear", 1): [
        [
            [0.0046441822, -0.4484923033, -0.5177682196, 0.1628612371],
            [-0.5015803808, -0.0845304299, 0.256653311, -0.0778209892],
        ],
        [
            [-0.1561999741, 0.2357823669, 0.0172154508],
            [-0.0287016022, -0.0644880764, 0.3379158918],
            [0.21771303, -0.2803444585, 0.0688518448],
        ],
    ],
    ("logistic", 1): [
        [
            [0.2744402776, -0.1237814376, -0.3857119745, 0.3262138902],
            [-0.3455017188, 0.0949930516, 0.4019884995, -0.1076448076],
        ],
        [
            [-0.7416597229, 0.062211213, -0.3217980058],
            [-0.8647004362, -0.4982019524, 0.0188215067],
            [-0.6745465064, -0.6913921246, -0.3334451071],
        ],
    ],
    ("logistic", 2): [
        [
            [-0.0930602813, -0.0215424484, -0.6250416925, 1.2083023012],
            [-0.4949513202, 0.1472859559, 0.3436504137, -0.3818846757],
        ],
        [
            [-0.4625686189, 1.0494007087, -0.7381814697],
            [-0.2751279891, -0.6850407361, 0.8079852002],
            [0.0883030471, -0.4088893407, -0.0575751453],
        ],
    ],
}


def assert_layers_close(got, want, tolerance):
    for ours, theirs in zip(got, want, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance)


@pytest.mark.parametrize("l2", NG)
def test_ngs_cost_and_gradients(l2):
    network, (cost, gradients) = mlpviz.Network(NG_WEIGHTS), NG[l2]
    assert network.cost(NG_X, NG_Y, l2=l2) == pytest.approx(cost, abs=5e-4)
    assert_layers_close(network.gradients(NG_X, NG_Y, l2=l2), gradients, 1e-5)


@pytest.mark.parametrize(("output", "beta"), MARSLAND)
def test_the_training_loop_with_marslands_preset_gives_his_weights(output, beta):
    table = mlpviz.table(MARSLAND_X, list("abcabc"))
    result = mlpviz.train(
        table,
        preset="marsland",
        output=output,
        beta=beta,
        scaling="none",
        epochs=10,
        target_error=0,
        weights=MARSLAND_WEIGHTS,
    )
    assert result.stop_epoch == 10
    assert_layers_close(result.network.weights, MARSLAND[output, beta], 1e-9)


def test_the_worked_example_makes_mazurs_update():
    """From Matt Mazur's "A Step by Step Backpropagation Example"."""
    session = Session(builtin_dataset("worked-example"))
    assert session.snapshot().errors[0, 0] == pytest.approx(0.298371109, abs=1e-9)
    session.forward("batch")
    without_biases = [theta[:, 1:] for theta in session.snapshot().network.weights]
    assert_layers_close(
        without_biases,
        [[[0.149780716, 0.19956143], [0.24975114, 0.29950229]], [[0.35891648, 0.408666186], [0.51130127, 0.561370121]]],
        1e-8,
    )
