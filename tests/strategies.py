"""Random methods and small runs, for property tests."""

import numpy as np
from hypothesis import strategies as st

import mlpviz
from engine.maths.activations import HIDDEN
from engine.maths.losses import PAIRS
from engine.sources import Opened

SEEDS = st.integers(0, 10_000)


def small_table(classes=3, rows=15):
    random = np.random.default_rng(classes)
    return mlpviz.table(random.normal(3, 2, (rows, 2)).round(2), [f"c{row % classes}" for row in range(rows)])


@st.composite
def methods(draw):
    """Settings drawn from every activation, output, error, penalty, way of batching and optimiser."""
    hidden = draw(st.lists(st.integers(1, 3), max_size=2))
    output, loss = draw(st.sampled_from(list(PAIRS)))
    optimiser = draw(st.sampled_from(["descent", "adam", "lbfgs"]))
    updates = ["batch"] if optimiser == "lbfgs" else ["sequential", "mini-batch", "batch", "stochastic"]
    return {
        "hidden": hidden,
        "activation": [draw(st.sampled_from(list(HIDDEN))) for _ in hidden] or ["tanh"],
        "output": output,
        "loss": loss,
        "beta": draw(st.sampled_from([1, 1.7])),
        "optimiser": optimiser,
        "update": draw(st.sampled_from(updates)),
        "batch": 4,
        "combine": draw(st.sampled_from(["mean", "sum"])),
        "rate": 0.005,
        "momentum": draw(st.sampled_from([0, 0.8])),
        "rate_halving": draw(st.sampled_from([0, 2])),
        "l2": draw(st.sampled_from([0, 0.7])),
        "l1": draw(st.sampled_from([0, 0.2])),
        "decay": draw(st.sampled_from([1, 0.99])),
        "seed": draw(SEEDS),
        "early_stop": False,
    }


def session_with(method, classes=3):
    return Opened(small_table(classes)).start(method)
