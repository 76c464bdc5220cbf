"""Changing settings so that they still make sense together."""

import difflib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from engine.data.dataset import Dataset
from engine.data.features import FEATURES
from engine.errors import UserError
from engine.maths.losses import PAIRS
from engine.settings.declaration import SETTINGS, Settings

ADAM_RATE = 0.01


def read_settings(values: Mapping[str, object]) -> dict[str, Any]:
    """Each value checked against its declaration, and in its stored form."""
    for name in values:
        if name not in SETTINGS:
            known = {setting.label.lower(): key for key, setting in SETTINGS.items()} | {key: key for key in SETTINGS}
            alike = [known[words] for words in difflib.get_close_matches(name, known, 1)]
            raise UserError(f"There is no setting {name!r}." + (f" Did you mean {alike[0]!r}?" if alike else ""))
    return {name: SETTINGS[name].read(value) for name, value in values.items()}


def revise(settings: Settings, dataset: Dataset, changes: Mapping[str, object]) -> Settings:
    """`settings` with `changes`, and with whatever must follow from them. Raises UserError if they conflict."""
    asked = read_settings(changes)
    if len(asked.get("activation", ())) > max(1, layers := len(asked.get("hidden", settings.hidden))):
        raise UserError(f"There are more activations ({len(asked['activation'])}) than hidden layers ({layers}).")
    revised = replace(settings, **(_implied(settings, asked) | asked))
    activations = revised.layer_activations or revised.activation[:1]
    revised = replace(
        revised,
        activation=activations[:1] if len(set(activations)) == 1 else activations,
        features=tuple(key for key in FEATURES if key in revised.features),
    )
    for name in ("output", "loss", "update"):
        if reason := objection(revised, dataset, name, getattr(revised, name)):
            raise UserError(reason)
    if revised.validation + revised.test > 90:
        raise UserError(
            "Validation and test together may take 90% of the rows at most, so that some are left to train."
        )
    return revised


def objection(settings: Settings, dataset: Dataset, name: str, choice: str) -> str | None:
    """Why this choice cannot be made, if it cannot."""
    if (name, choice) == ("output", "softmax") and dataset.task != "classification":
        return "Softmax outputs share 1 among classes, so they suit only classification."
    if name == "loss" and (settings.output, choice) not in PAIRS:
        return "Cross-entropy needs outputs between 0 and 1, and linear outputs are not."
    if name == "update" and settings.optimiser == "lbfgs" and choice != "batch":
        return "L-BFGS needs the gradient of the whole set, so it cannot use samples or mini-batches."
    return None


def _implied(settings: Settings, asked: Mapping[str, Any]) -> dict[str, Any]:
    implied: dict[str, Any] = {}
    if "batch" in asked:
        implied["update"] = "mini-batch"
    if asked.get("output") == "linear":
        implied["loss"] = "squared"
    optimiser = asked.get("optimiser", settings.optimiser)
    if optimiser != settings.optimiser:
        if optimiser == "lbfgs" and "batch" not in asked:
            implied["update"] = "batch"
        if optimiser == "adam":
            # Adam moves each weight by about the rate itself, so a rate that suits descent is far too large.
            implied["rate"] = min(settings.rate, ADAM_RATE)
    return implied
