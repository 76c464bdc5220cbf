"""The datasets of the Dataset menu, each with the settings that show it best."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from engine.assets import asset
from engine.data import generators
from engine.data.dataset import Column, Dataset, ImageShape, Task
from engine.randomness import random_for
from engine.settings import Settings

Maker = Callable[[Settings], Dataset]

# What the window opens on.
OPENING = "moons"


@dataclass(frozen=True)
class Builtin:
    title: str
    group: str
    about: str
    make: Maker
    settings: Mapping[str, object] = field(default_factory=dict)
    # Initial weights, for an example whose numbers are published.
    weights: Sequence[ArrayLike] | None = None


def builtin_dataset(key: str, settings: Settings | None = None) -> Dataset:
    entry = BUILTINS[key]
    own = {name: value for name, value in entry.settings.items() if name in ("size", "noise", "classes", "draw")}
    dataset = entry.make(settings or Settings(**own))  # type: ignore[arg-type]
    return replace(dataset, name=entry.title, builtin=key, notes=(entry.about,))


def redrawn(dataset: Dataset, old: Settings, new: Settings) -> Dataset:
    """The rows that go with the new settings: the same ones, unless those settings generate others."""
    is_reshaped = new.differences(old).keys() & set(dataset.shaped_by)
    return builtin_dataset(dataset.builtin, new) if dataset.builtin and is_reshaped else dataset


def _table(names: Sequence[str], columns: ArrayLike, task: Task, targets: int = 1) -> Dataset:
    first_target = len(names) - targets
    return Dataset(
        "",
        tuple(
            Column(name, "number", "input" if place < first_target else "target", values)
            for place, (name, values) in enumerate(zip(names, np.array(columns, float), strict=True))
        ),
        task,
    )


def _gate(*outputs: int) -> Maker:
    return lambda _: _table(("x₁", "x₂", "y"), [(0, 0, 1, 1), (0, 1, 0, 1), outputs], "classification")


def _drawn(pattern: Callable[[Settings, Generator], generators.Columns], task: Task, *also_shaped_by: str) -> Maker:
    def make(settings: Settings) -> Dataset:
        # Rounded, so that what the Data tab shows is all there is.
        columns = np.round(pattern(settings, random_for("data", settings.draw)), 3)
        names = {1: ("y",), 2: ("x", "y"), 3: ("x₁", "x₂", "y")}[len(columns)]
        return replace(_table(names, columns, task), shaped_by=("size", "noise", "draw", *also_shaped_by))

    return make


def _shipped(file: str, image: ImageShape | None = None, task: Task = "classification") -> Maker:
    def make(_: Settings) -> Dataset:
        cells = np.loadtxt(asset("tables", file), str, delimiter=",", encoding="utf-8").T
        inputs = _table(cells[:-1, 0].tolist(), cells[:-1, 1:].astype(float), task, targets=0)
        labels, codes = np.unique(cells[-1, 1:], return_inverse=True)
        target = Column(str(cells[-1, 0]), "category", "target", codes.astype(float), tuple(labels.tolist()))
        last = replace(target, role="ignore") if task == "compression" else target
        return replace(inputs, columns=(*inputs.columns, last), image=image)

    return make


def _one_of_eight(_: Settings) -> Dataset:
    return _table([f"x{digit}" for digit in "₁₂₃₄₅₆₇₈"], np.eye(8), "compression", targets=0)


def _worked_example(_: Settings) -> Dataset:
    return _table(("i₁", "i₂", "o₁", "o₂"), [[0.05], [0.1], [0.01], [0.99]], "regression", targets=2)


_BY_HAND = {"scaling": "none", "activation": "logistic", "update": "batch", "l2": 0, "rate": 1, "target_error": 0.01}
_PATTERN = {"l2": 0, "batch": 10, "size": 300}
_DIGITS = "Handwritten digits of 8×8 pixels, by E. Alpaydin and C. Kaynak (UCI repository, by way of scikit-learn)."

# fmt: off
BUILTINS = {
    "and": Builtin(
        "AND", "Logic", "1 when both inputs are 1. One straight line is enough.",
        _gate(0, 0, 0, 1), _BY_HAND | {"hidden": ()}),
    "or": Builtin(
        "OR", "Logic", "1 when either input is 1. One straight line is enough.",
        _gate(0, 1, 1, 1), _BY_HAND | {"hidden": ()}),
    "xor": Builtin(
        "XOR", "Logic", "1 when the inputs differ. No straight line can tell that, so it needs a hidden layer.",
        _gate(0, 1, 1, 0), _BY_HAND | {"hidden": 3, "epochs": 5000}),
    "circle": Builtin(
        "Circle", "Classification", "A disc inside a ring.",
        _drawn(generators.circle, "classification"), _PATTERN | {"hidden": 4, "noise": 0.1}),
    "quadrants": Builtin(
        "Quadrants", "Classification", "Opposite quadrants share a class, like XOR.",
        _drawn(generators.quadrants, "classification"), _PATTERN | {"hidden": 4, "noise": 0.1}),
    "blobs": Builtin(
        "Blobs", "Classification", "Two to five clouds of points.",
        _drawn(generators.blobs, "classification", "classes"), _PATTERN | {"hidden": 4, "noise": 0.4}),
    "moons": Builtin(
        "Two moons", "Classification", "Two interlocked crescents, noisy enough to overfit.",
        _drawn(generators.moons, "classification"),
        # This draw learns for a few seconds at the first pace, and then plainly overfits.
        {"size": 100, "noise": 0.3, "draw": 63, "hidden": (5, 4), "activation": "tanh", "update": "sequential",
         "rate": 0.002, "momentum": 0.95, "l2": 0, "patience": 100}),
    "spirals": Builtin(
        "Spirals", "Classification", "Two arms wound round each other. Training begins on a long plateau.",
        _drawn(generators.spirals, "classification"),
        _PATTERN | {"hidden": (8, 8), "size": 416, "noise": 0.03, "rate": 0.02, "patience": 300}),
    "sine": Builtin(
        "Noisy sine", "Regression", "One wave of a sine, with noise.",
        _drawn(generators.sine, "regression"),
        {"hidden": 10, "size": 40, "noise": 0.25, "l2": 0, "update": "batch", "rate": 0.1, "patience": 200}),
    "plane": Builtin(
        "Plane", "Regression", "A tilted plane, which needs no hidden layer.",
        _drawn(generators.plane, "regression"), _PATTERN | {"hidden": 2, "noise": 0.1}),
    "bumps": Builtin(
        "Bumpy surface", "Regression", "Hills and hollows.",
        _drawn(generators.bumps, "regression"), _PATTERN | {"hidden": (8, 6), "size": 400, "noise": 0.1}),
    "seasons": Builtin(
        "Seasons", "Time series", "A series that repeats every twelve steps, on a slow swell.",
        _drawn(generators.seasons, "time-series"), {"hidden": 6, "size": 400, "noise": 0.15}),
    "8-3-8": Builtin(
        "8-3-8", "Compression", "Eight patterns squeezed through three hidden units, which must invent a code.",
        _one_of_eight, _BY_HAND | {"hidden": 3, "output": "logistic", "loss": "cross-entropy", "target_error": 0.05}),
    "digits-compression": Builtin(
        "Digits, compressed", "Compression", _DIGITS,
        _shipped("digits.csv", ImageShape(8, 8), "compression"),
        {"hidden": 12, "output": "logistic", "loss": "cross-entropy", "l2": 0, "epochs": 300}),
    "iris": Builtin(
        "Iris", "Real data",
        "Three species of iris, measured by E. Anderson and published by R. A. Fisher (by way of scikit-learn).",
        _shipped("iris.csv"), {"hidden": 5, "activation": "tanh"}),
    "wine": Builtin(
        "Wine", "Real data",
        "Wines of three cultivars, analysed by M. Forina and others (UCI repository, by way of scikit-learn).",
        _shipped("wine.csv"), {"hidden": 6, "activation": "tanh"}),
    "digits": Builtin("Digits 8×8", "Real data", _DIGITS, _shipped("digits.csv", ImageShape(8, 8)), {"hidden": 32}),
    "worked-example": Builtin(
        "Worked example", "By hand",
        "The network, weights, sample and rate of Matt Mazur's “A Step by Step Backpropagation Example”. "
        "He leaves the biases fixed; here they learn too.",
        _worked_example,
        _BY_HAND | {"hidden": 2, "output": "logistic", "rate": 0.5, "momentum": 0, "target_error": 0, "epochs": 10_000},
        [[[0.35, 0.15, 0.2], [0.35, 0.25, 0.3]], [[0.6, 0.4, 0.45], [0.6, 0.5, 0.55]]]),
}
# fmt: on
