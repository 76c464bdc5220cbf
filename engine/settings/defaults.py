"""The settings that a table starts with, and the presets that follow each course."""

from collections.abc import Mapping
from math import inf, sqrt
from typing import Any, NamedTuple

from engine.data.builtin import BUILTINS
from engine.data.dataset import Dataset
from engine.data.splitting import FEWEST_ROWS_TO_SPLIT
from engine.errors import UserError
from engine.settings.declaration import SETTINGS, Settings
from engine.settings.revising import revise

PRESETS = {"default": "mlpviz", "ng": "Ng", "marsland": "Marsland"}

# As many as can be drawn one by one.
UNITS = 16
FEW_INPUTS = 3


class Pace(NamedTuple):
    batch: int
    patience: int
    epochs: int
    rate_halving: int


# By the most rows that each is for.
PACES = {
    1000: Pace(16, 100, 2000, 0),
    5000: Pace(32, 60, 1000, 0),
    20_000: Pace(32, 30, 400, 20),
    100_000: Pace(64, 12, 160, 10),
    inf: Pace(128, 8, 80, 5),
}


def default_settings(dataset: Dataset) -> Settings:
    """They depend on a table's size and task alone, except that a built-in dataset may bring its own."""
    own = BUILTINS[dataset.builtin].settings if dataset.builtin else {}
    return revise(Settings(**_suited_to(dataset)), dataset, own)


def choose_settings(dataset: Dataset, start: Settings, preset: str | None, changes: Mapping[str, object]) -> Settings:
    """`start`, then the preset, then the changes."""
    if preset:
        output = SETTINGS["output"].read(changes["output"]) if "output" in changes else None
        start = revise(start, dataset, preset_changes(preset, dataset, output))
    return revise(start, dataset, changes)


def preset_changes(preset: str, dataset: Dataset, output: str | None = None) -> dict[str, Any]:
    """A preset sets the method. It leaves the data and the sizes of the layers alone."""
    default = default_settings(dataset)
    method = {
        name: value
        for name, value in vars(default).items()
        if SETTINGS[name].group != "data" and name not in ("hidden", "start")
    }
    method["activation"] = default.activation[:1]
    is_linear = (output or default.output) == "linear"
    course = {
        "activation": ("logistic",),
        "output": "linear" if is_linear else "logistic",
        "optimiser": "descent",
        "update": "batch",
        "l1": 0.0,
        "rate_halving": 0,
        # One update to an epoch needs many epochs, and logistic units begin on a plateau.
        "patience": max(default.patience, 500),
        "epochs": max(default.epochs, 5000),
    }
    match preset.lower():
        case "default":
            return method
        case "ng":
            loss, rate = ("squared", 0.3) if is_linear else ("cross-entropy", 1.0)
            return method | course | {"loss": loss, "rate": rate, "momentum": 0.0, "l2": 1.0, "init": "epsilon"}
        case "marsland":
            # His program sums over the samples, except that it takes the mean for linear outputs.
            combine = "mean" if is_linear else "sum"
            own = {"loss": "squared", "rate": 0.25, "momentum": 0.9, "l2": 0.0, "combine": combine, "init": "sqrt-n"}
            return method | course | own
    raise UserError(f"The preset should be one of {', '.join(PRESETS)}, not {preset!r}.")


def _suited_to(dataset: Dataset) -> dict[str, Any]:
    """docs/comparing.md lists these rules, and benchmarks/accuracy.py measures them."""
    suited = _pace(dataset) | _FOR_TASK[dataset.task](dataset)
    if dataset.rows < FEWEST_ROWS_TO_SPLIT:
        # With no rows held back, all there is to do is to fit the ones given.
        suited |= {"update": "batch", "l2": 0.0, "l1": 0.0, "epochs": 5000, "target_error": 0.001}
        if dataset.task != "compression":
            suited |= {"hidden": (6,), "activation": ("tanh",)}
    return suited


def _pace(dataset: Dataset) -> dict[str, Any]:
    """An epoch of a large table is many updates, so it needs fewer epochs, and can afford smoother batches."""
    pace = next(pace for rows, pace in PACES.items() if dataset.rows <= rows)
    patience, epochs = pace.patience, pace.epochs
    if _has_few_inputs(dataset):
        patience *= 3
    if dataset.image or len(dataset.inputs) > 200:
        patience, epochs = max(5, patience // 2), epochs // 4
    return pace._asdict() | {"patience": patience, "epochs": epochs}


def _has_few_inputs(dataset: Dataset) -> bool:
    """Two or three columns tend to hold a winding shape, such as spirals, whose learning begins on a plateau."""
    return dataset.task in ("classification", "regression") and len(dataset.inputs) <= FEW_INPUTS


def _for_classes(dataset: Dataset) -> dict[str, Any]:
    output = "softmax" if len(dataset.targets[0].as_category().labels) > 2 else "logistic"
    activation = "tanh" if _has_few_inputs(dataset) else "relu"
    return _capacity(dataset) | {"output": output, "activation": (activation,), "rate": _rate(0.03, dataset)}


def _for_numbers(dataset: Dataset) -> dict[str, Any]:
    # Tanh is bounded, so that no outlier can make the squared error run away.
    return _capacity(dataset) | _LINEAR | {"rate": _rate(0.015, dataset)}


def _for_series(dataset: Dataset) -> dict[str, Any]:
    # A series with a trend leaves the range of its training rows, where tanh units would level off.
    return _LINEAR | {"hidden": (UNITS,), "activation": ("relu",), "rate": 0.005, "l2": 0.3}


def _for_compression(dataset: Dataset) -> dict[str, Any]:
    width = sum(max(1, len(column.labels)) for column in dataset.inputs)
    if dataset.image:
        return {"hidden": (min(32, max(1, width // 4)),), "rate": _rate(0.03, dataset)}
    return _LINEAR | {"hidden": (min(UNITS, max(1, width // 2)),), "rate": _rate(0.015, dataset)}


def _capacity(dataset: Dataset) -> dict[str, Any]:
    """The hidden layers, and the penalties that keep them from fitting noise."""
    inputs, rows = len(dataset.inputs), dataset.rows
    if dataset.image:
        return {"hidden": (32 if inputs < 200 else 64 if rows < 10_000 else 128,), "l2": 0.3}
    hidden = (UNITS, UNITS) if rows >= 5000 else (UNITS,)
    # Each input is one more way to fit noise. Where there are few rows to each, L1 picks out the inputs that matter.
    l2 = min(0.1 * inputs, rows / 50)
    l1 = min(0.03 * inputs, 0.2 * sqrt(rows)) if inputs >= 20 and rows < 20 * inputs else 0.0
    return {"hidden": hidden, "l2": _rounded(l2), "l1": _rounded(l1)}


def _rate(usual: float, dataset: Dataset) -> float:
    """Columns that rise and fall together steepen the error in proportion to their number, so steps must shorten."""
    width = max(len(dataset.inputs), len(dataset.targets)) / (8 if dataset.image else 1)
    return _rounded(usual * min(1, 60 / width))


def _rounded(value: float) -> float:
    """To one or two digits, for the sake of those who check an update by hand."""
    return float(f"{value:.2g}")


_LINEAR = {"output": "linear", "loss": "squared"}
_FOR_TASK = {
    "classification": _for_classes,
    "regression": _for_numbers,
    "time-series": _for_series,
    "compression": _for_compression,
}
