"""The settings that a table starts with, and the presets that follow each course."""

from collections.abc import Mapping
from typing import Any

from engine.data.builtin import BUILTINS
from engine.data.dataset import Dataset
from engine.errors import UserError
from engine.settings.declaration import SETTINGS, Settings
from engine.settings.revising import revise

PRESETS = {"default": "mlpviz", "ng": "Ng", "marsland": "Marsland"}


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
    suited: dict[str, Any] = {"hidden": (12,), "l2": 0.3}
    if dataset.task == "classification":
        suited["output"] = "softmax" if len(dataset.targets[0].as_category().labels) > 2 else "logistic"
    else:
        suited |= {"output": "linear", "loss": "squared", "rate": 0.01}
    return suited
