"""Inputs made by hand from the two columns of a two-column table."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Dataset


class Feature(NamedTuple):
    # {0} and {1} stand for the names of the two columns.
    pattern: str
    # The same with their values, as the Calculation panel writes it.
    arithmetic: str
    compute: Callable[[Floats, Floats], Floats]

    @property
    def label(self) -> str:
        return self.pattern.format("x₁", "x₂")


FEATURES = {
    "x1": Feature("{0}", "{0}", lambda x1, x2: x1),
    "x2": Feature("{1}", "{1}", lambda x1, x2: x2),
    "x1^2": Feature("{0}²", "{0} ²", lambda x1, x2: x1 * x1),
    "x2^2": Feature("{1}²", "{1} ²", lambda x1, x2: x2 * x2),
    "x1*x2": Feature("{0}·{1}", "{0} · {1}", lambda x1, x2: x1 * x2),
    "sin1": Feature("sin π{0}", "sin( π · {0} )", lambda x1, x2: np.sin(np.pi * x1)),
    "sin2": Feature("sin π{1}", "sin( π · {1} )", lambda x1, x2: np.sin(np.pi * x2)),
}


def has_two_inputs(dataset: Dataset) -> bool:
    inputs = dataset.inputs
    is_supervised = dataset.task in ("classification", "regression")
    return is_supervised and len(inputs) == 2 and not any(column.has_labels for column in inputs)
