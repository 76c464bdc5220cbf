"""The settings that a table starts with, and the presets that follow each course."""

from collections.abc import Mapping
from dataclasses import replace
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
MOST_SUMMED = 10
LONG_SERIES = 500
FEWEST_ROWS_TO_STOP_EARLY = 20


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
    chosen = revise(start, dataset, changes)
    if "rate" in changes or chosen.optimiser != "descent" or not changes.keys() & {"update", "batch", "combine"}:
        return chosen
    default = default_settings(dataset)
    is_untouched = start.rate == _rate_for(start, default, dataset)
    return replace(chosen, rate=_rate_for(chosen, default, dataset)) if is_untouched else chosen


def _rate_for(settings: Settings, default: Settings, dataset: Dataset) -> float:
    """The default rate, lowered if these batches would give each sample over four times the pull it was chosen for."""
    rows = dataset.rows if dataset.rows < FEWEST_ROWS_TO_SPLIT else round(0.6 * dataset.rows)
    size = settings.batch_size(rows)
    share = min(1, 4 * size / default.batch_size(rows)) / (size if settings.combine == "sum" else 1)
    return default.rate if share == 1 else two_digits(default.rate * share)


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
            return method | course | _ng(dataset, is_linear)
        case "marsland":
            return method | course | _marsland(dataset, is_linear, default)
    raise UserError(f"The preset should be one of {', '.join(PRESETS)}, not {preset!r}.")


def _ng(dataset: Dataset, is_linear: bool) -> dict[str, Any]:
    """His λ = 1 and ε = 0.12 are for 5,000 rows of 400 inputs. Unscaled, they keep a small problem from learning."""
    return {
        "loss": "squared" if is_linear else "cross-entropy",
        "rate": 0.3 if is_linear else 1.0,
        "momentum": 0.0,
        "l2": 0.0 if dataset.rows < FEWEST_ROWS_TO_SPLIT else two_digits(min(1, dataset.rows / 5000)),
        "init": "epsilon",
        "epsilon": two_digits(min(1, sqrt(6 / max(1, len(dataset.inputs))))),
    }


def _marsland(dataset: Dataset, is_linear: bool, default: Settings) -> dict[str, Any]:
    own = {"loss": "squared", "rate": 0.25, "momentum": 0.9, "l2": 0.0, "init": "sqrt-n"}
    if is_linear:
        # His program sums over the samples, except that it takes the mean for linear outputs.
        return own | {"combine": "mean"}
    if dataset.rows <= MOST_SUMMED:
        return own | {"combine": "sum"}
    # At his rate, a sum over a whole table saturates the outputs in the first few updates.
    return own | {"combine": "sum", "update": "sequential", "patience": default.patience, "epochs": default.epochs}


def _suited_to(dataset: Dataset) -> dict[str, Any]:
    """docs/comparing.md lists these rules, and benchmarks/accuracy.py measures them."""
    if dataset.rows < FEWEST_ROWS_TO_SPLIT:
        return _FOR_TASK[dataset.task](dataset) | _for_a_handful(dataset)
    suited = _pace(dataset) | _FOR_TASK[dataset.task](dataset)
    # Three validation rows stop a run at random, often before it has begun.
    return suited | {"early_stop": False, "epochs": 300} if dataset.rows < FEWEST_ROWS_TO_STOP_EARLY else suited


def _for_a_handful(dataset: Dataset) -> dict[str, Any]:
    """With no rows held back, all there is to do is to fit the ones given."""
    fitted = {"update": "batch", "l2": 0.0, "l1": 0.0, "epochs": 5000, "target_error": 0.01}
    if dataset.task == "compression":
        # Linear outputs could not tell more patterns apart than the code has units; more momentum saturates the code.
        return fitted | {"output": "logistic", "loss": "cross-entropy", "rate": _rate(0.1, dataset), "momentum": 0.7}
    fitted |= {"hidden": (6,), "activation": ("tanh",)}
    return fitted | ({"rate": _rate(0.1, dataset)} if dataset.task == "classification" else {"target_error": 0.001})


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
    rate = _rate(0.05 if dataset.image else 0.03, dataset)
    return _capacity(dataset) | {"output": output, "activation": (activation,), "rate": rate}


def _for_numbers(dataset: Dataset) -> dict[str, Any]:
    # Tanh is bounded, so that no outlier can make the squared error run away.
    return _capacity(dataset) | _LINEAR | {"rate": _rate(0.015, dataset)}


def _for_series(dataset: Dataset) -> dict[str, Any]:
    # A series with a trend leaves the range of its training rows, where tanh units would level off.
    suited = _LINEAR | {"hidden": (UNITS,), "activation": ("relu",), "rate": 0.005, "l2": 0.3}
    # A lone spike stands √rows deviations out. In a long series that would make descent on ReLU units diverge.
    return suited | {"optimiser": "adam", "rate": 0.002} if dataset.rows > LONG_SERIES else suited


def _for_compression(dataset: Dataset) -> dict[str, Any]:
    width = sum(max(1, len(column.labels)) for column in dataset.inputs)
    if dataset.image:
        # The error is summed over the pixels, and its first large steps would saturate tanh units.
        code = min(32, max(1, width // 4))
        return {"hidden": (code,), "activation": ("relu",), "rate": two_digits(min(0.005, 0.5 / width))}
    return _LINEAR | {"hidden": (min(UNITS, max(1, width // 2)),), "rate": _rate(0.015, dataset)}


def _capacity(dataset: Dataset) -> dict[str, Any]:
    """The hidden layers, and the penalties that keep them from fitting noise."""
    inputs, rows = len(dataset.inputs), dataset.rows
    if dataset.image:
        return {"hidden": (32 if inputs < 200 else 64 if rows < 10_000 else 128,), "l2": 0.5}
    hidden: tuple[int, ...] = (UNITS,)
    if rows >= (180 if _has_few_inputs(dataset) else 5000):
        hidden = (UNITS, UNITS if rows >= 5000 else UNITS // 2)
    # Each input is one more way to fit noise. Where there are few rows to each, L1 picks out the inputs that matter.
    l2 = min(0.1 * inputs, rows / 50)
    l1 = min(0.03 * inputs, 0.2 * sqrt(rows)) if inputs >= 20 and rows < 20 * inputs else 0.0
    return {"hidden": hidden, "l2": two_digits(l2), "l1": two_digits(l1)}


def _rate(usual: float, dataset: Dataset) -> float:
    """Columns that rise and fall together steepen the error in proportion to their number, so steps must shorten."""
    width = max(len(dataset.inputs), len(dataset.targets)) / (8 if dataset.image else 1)
    return two_digits(usual * min(1, 60 / width))


def two_digits(value: float) -> float:
    """To one or two digits, for the sake of those who check an update by hand."""
    return float(f"{value:.2g}")


_LINEAR = {"output": "linear", "loss": "squared"}
_FOR_TASK = {
    "classification": _for_classes,
    "regression": _for_numbers,
    "time-series": _for_series,
    "compression": _for_compression,
}
