"""Every setting, declared once. The side panel, the flags, the checks and the project file all come from here."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from engine import limits
from engine.data.dataset import Dataset
from engine.data.features import FEATURES, has_two_inputs
from engine.errors import UserError
from engine.settings.kinds import Choice, Kind, Number, Several, Switch

# A change of data or network starts a new run. Training and stopping can change in mid-run.
Group = Literal["data", "network", "training", "stopping"]
Condition = Callable[["Settings", Dataset], bool]


@dataclass(frozen=True)
class Setting:
    group: Group
    label: str
    kind: Kind
    help: str
    # Folded away under "More".
    more: bool
    # Whether it has any effect, given the other settings and the table.
    applies: Condition

    def read(self, value: object) -> Any:
        try:
            return self.kind.read(value)
        except (ValueError, OverflowError):
            raise UserError(f"{self.label} should be {self.kind.expects}, not {value!r}.") from None


def _declare(
    default: object, group: Group, label: str, kind: Kind, help: str, more: bool = False, when: Condition | None = None
) -> Any:
    return field(default=default, metadata={"setting": Setting(group, label, kind, help, more, when or _always)})


def _always(settings: "Settings", dataset: Dataset) -> bool:
    return True


def _shapes_data(name: str) -> Condition:
    return lambda _, dataset: name in dataset.shaped_by


def _is_series(_: "Settings", dataset: Dataset) -> bool:
    return dataset.task == "time-series"


def _has_rate(settings: "Settings", _: Dataset) -> bool:
    return settings.optimiser != "lbfgs"


def _stops_early(settings: "Settings", _: Dataset) -> bool:
    return settings.early_stop


def _whole(low: int, high: int) -> Number:
    return Number(low, high, whole=True)


SEED = _whole(0, 2**32 - 1)
ACTIVATIONS = Choice({"logistic": "Logistic", "tanh": "Tanh", "relu": "ReLU", "linear": "Linear"})


# fmt: off
@dataclass(frozen=True)
class Settings:
    size: int = _declare(
        200, "data", "Rows", _whole(20, 100_000),
        "How many rows to generate. With fewer, the network overfits sooner.", when=_shapes_data("size"))
    noise: float = _declare(
        0.1, "data", "Noise", Number(0, 2),
        "How far the rows stray from the true pattern. Noise is what an overfitted network learns.",
        when=_shapes_data("noise"))
    classes: int = _declare(
        3, "data", "Classes", _whole(2, 5), "How many blobs there are to tell apart.", when=_shapes_data("classes"))
    window: int = _declare(
        12, "data", "Window", _whole(1, 1000),
        "How many past values the network sees. It should span one season of the series.", when=_is_series)
    spacing: int = _declare(
        1, "data", "Spacing", _whole(1, 10_000),
        "The number of steps between the past values in the window.", when=_is_series)
    horizon: int = _declare(
        1, "data", "Horizon", _whole(1, 10_000), "How many steps ahead to predict. Further is harder.", when=_is_series)
    draw: int = _declare(
        0, "data", "Draw", SEED, "Each number gives another random draw of the same pattern.",
        more=True, when=_shapes_data("draw"))
    validation: float = _declare(
        20.0, "data", "Validation %", Number(0, 80),
        "The share of rows held back to tell when to stop. They never move a weight.", more=True)
    test: float = _declare(
        20.0, "data", "Test %", Number(0, 80),
        "The share of rows held back for the final score. They have no part in training, scaling or stopping.",
        more=True)
    train_share: float = _declare(
        100.0, "data", "Train on %", Number(1, 100),
        "The share of the training rows to use. The validation and test rows stay the same, so it shows what more "
        "data is worth.", more=True)
    scaling: str = _declare(
        "standard", "data", "Scaling", Choice({"standard": "Standardise", "range": "0 to 1", "none": "None"}),
        "Puts columns of numbers on one scale, so that no input drowns the rest. Fitted on the training rows alone.",
        more=True)
    features: tuple[str, ...] = _declare(
        ("x1", "x2"), "data", "Inputs", Several(Choice({k: f.label for k, f in FEATURES.items()}), 1, len(FEATURES)),
        "Inputs made by hand from the two scaled columns. The right one can do the work of a hidden layer.",
        more=True, when=lambda _, dataset: has_two_inputs(dataset))
    seed: int = _declare(
        0, "data", "Seed", SEED,
        "Decides the split, the initial weights and the order of the samples. The same seed gives the same run.",
        more=True)

    hidden: tuple[int, ...] = _declare(
        (8,), "network", "Hidden layers", Several(_whole(1, 100_000), 0, limits.HIDDEN_LAYERS),
        "The units in each hidden layer, such as 8, 4, or none. More units can fit more, noise included.")
    activation: tuple[str, ...] = _declare(
        ("tanh",), "network", "Activation", Several(ACTIVATIONS, 1, limits.HIDDEN_LAYERS),
        "The function that each hidden unit applies to its net input: one for all layers, or one for each.",
        when=lambda settings, _: bool(settings.hidden))
    output: str = _declare(
        "logistic", "network", "Output", Choice({"logistic": "Logistic", "softmax": "Softmax", "linear": "Linear"}),
        "Logistic outputs judge each class alone (one-vs-all), softmax shares 1 among them, linear gives any number.")
    loss: str = _declare(
        "cross-entropy", "network", "Error", Choice({"cross-entropy": "Cross-entropy", "squared": "Squared"}),
        "How a wrong output is counted. Cross-entropy keeps learning from confident mistakes, where squared stalls.")
    beta: float = _declare(
        1.0, "network", "Steepness β", Number(0.01, 100),
        "How sharply logistic units switch. Steeper units learn faster, and saturate sooner.",
        more=True, when=lambda settings, _: "logistic" in (*settings.layer_activations, settings.output))
    init: str = _declare(
        "glorot", "network", "Initial weights",
        Choice({"glorot": "Glorot", "he": "He", "sqrt-n": "±1/√n", "epsilon": "±ε", "equal": "All equal"}),
        "How the first weights are drawn. Large ones saturate the units; equal ones keep them copies of each other.",
        more=True)
    epsilon: float = _declare(
        0.12, "network", "Size ε", Number(0, 1000), "The bound on the initial weights, or their common value.",
        more=True, when=lambda settings, _: settings.init in ("epsilon", "equal"))
    start: int = _declare(
        0, "network", "Random start", SEED, "Each number gives other initial weights, on the same split of the rows.",
        more=True)
    precision: str = _declare(
        "auto", "network", "Precision", Choice({"auto": "Automatic", "double": "Double", "single": "Single"}),
        "Single precision trains wide networks twice as fast. Automatic uses it above 5,000 weights.", more=True)

    update: str = _declare(
        "mini-batch", "training", "Update after",
        Choice({"sequential": "Each sample", "mini-batch": "Mini-batch", "batch": "Whole set",
                "stochastic": "Random draw"}),
        "When the weights move: after each sample or mini-batch in a reshuffled order, after the whole set, or after "
        "one sample drawn with replacement. Frequent updates are quick but noisy.")
    batch: int = _declare(
        16, "training", "Batch size", _whole(1, 10_000_000),
        "The samples in a mini-batch. Larger batches give a smoother path and fewer updates to an epoch.",
        when=lambda settings, _: settings.update == "mini-batch")
    rate: float = _declare(
        0.03, "training", "Learning rate", Number(1e-12, 1e6),
        "The size of each step downhill. Too small crawls; too large overshoots or diverges.", when=_has_rate)
    momentum: float = _declare(
        0.9, "training", "Momentum", Number(0, 0.999),
        "The share of the last change that carries over. It speeds up plateaus and smooths zigzags.",
        when=lambda settings, _: settings.optimiser == "descent")
    l2: float = _declare(
        0.0, "training", "Penalty λ", Number(0, 1e6),
        "The L2 penalty on large weights, biases exempt. It smooths the fit, and so curbs overfitting.")
    optimiser: str = _declare(
        "descent", "training", "Optimiser", Choice({"descent": "Descent", "adam": "Adam", "lbfgs": "L-BFGS"}),
        "Gradient descent steps against the gradient. Adam scales the step for each weight. L-BFGS uses the curvature "
        "too, and takes one step on the whole set in each epoch.", more=True)
    combine: str = _declare(
        "mean", "training", "Combine by", Choice({"mean": "Mean", "sum": "Sum"}),
        "How the samples of a batch make one gradient. A sum takes a step as many times larger as there are samples.",
        more=True, when=_has_rate)
    rate_halving: int = _declare(
        0, "training", "Rate halves by", _whole(0, limits.EPOCHS),
        "A falling rate: it is down to a half by this epoch and a third by twice this. 0 keeps it constant.",
        more=True, when=_has_rate)
    l1: float = _declare(
        0.0, "training", "L1 penalty", Number(0, 1e6),
        "A penalty on the size of the weights that drives the unneeded ones to zero.", more=True)
    decay: float = _declare(
        1.0, "training", "Weight decay", Number(0.5, 1),
        "After each update, every weight but the biases is multiplied by this, such as 0.999. 1 is no decay.",
        more=True, when=_has_rate)

    early_stop: bool = _declare(
        True, "stopping", "Early stopping", Switch(),
        "Stop when the validation error no longer improves, and put the best weights back.")
    patience: int = _declare(
        100, "stopping", "Patience", _whole(1, limits.EPOCHS),
        "How many epochs to wait for a better validation error. Too few can stop a run on a plateau.",
        when=_stops_early)
    epochs: int = _declare(
        2000, "stopping", "Most epochs", _whole(1, limits.EPOCHS),
        "Stop after this many passes through the training rows.")
    min_improvement: float = _declare(
        0.0, "stopping", "Least gain", Number(0, 1e6),
        "The validation error must fall by more than this to count as an improvement.", more=True, when=_stops_early)
    check_every: int = _declare(
        1, "stopping", "Check every", _whole(1, limits.EPOCHS),
        "The number of epochs between looks at the validation error.", more=True, when=_stops_early)
    target_error: float = _declare(
        0.0, "stopping", "Target error", Number(0, 1e12),
        "Stop once the training error is this low. 0 sets no target.", more=True)
    # fmt: on

    @property
    def layer_activations(self) -> tuple[str, ...]:
        """One name for each hidden layer."""
        return (self.activation + self.activation[-1:] * len(self.hidden))[: len(self.hidden)]

    def batch_size(self, rows: int) -> int:
        return {"mini-batch": min(self.batch, rows), "batch": rows}.get(self.update, 1)

    def rate_in(self, epoch: int) -> float:
        """The learning rate once `epoch` epochs are complete."""
        return self.rate / (1 + epoch / self.rate_halving) if self.rate_halving else self.rate

    def differences(self, other: "Settings") -> dict[str, Any]:
        """The values of this that `other` does not share."""
        return {name: value for name, value in vars(self).items() if value != getattr(other, name)}


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Settings)}
