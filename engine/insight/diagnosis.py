"""What is wrong with a run, if anything. A false alarm costs more than a late one, so every test here is strict."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.insight.diagnosis_evidence import Evidence
from engine.maths.backprop import Layer
from engine.settings.defaults import FEWEST_ROWS_TO_STOP_EARLY, two_digits
from engine.training.scores import FitScores
from engine.training.snapshot import Snapshot

Key = Literal["copies", "oscillation", "dead", "saturated", "vanishing", "overfitting", "baseline"]
# A layer, with 0 for the inputs, and a unit of it, counted from 0 without the bias.
Unit = tuple[int, int]
# True for each unit of a layer that has some fault.
Marks = NDArray[np.bool_]

# Shares of the error of guessing.
WELL_FITTED, BARELY_FITTED, NOT_FITTED = 0.25, 0.8, 0.98
# A slope this small a share of the steepest passes next to no error back.
FLAT_SLOPE = 0.02
VANISHED = 0.005
RECENT_EPOCHS, FEWEST_RECENT_EPOCHS = 30, 10
# Beyond this, patience no longer counts as a guard against overfitting, nor a plateau as one to wait out.
LONGEST_WAIT = 500


@dataclass(frozen=True)
class Finding:
    key: Key
    # One plain line: the trouble, and one remedy.
    message: str
    units: tuple[Unit, ...] = ()


def diagnose(snapshot: Snapshot) -> Finding | None:
    """The most important trouble at the snapshot's position. Causes come before the symptoms that they lead to."""
    if snapshot.diverged_in and snapshot.position == snapshot.head:
        # Divergence has a message of its own, and every other sign is only its wreckage.
        return None
    evidence = Evidence(snapshot)
    checks = (_copies, _oscillation, _dead, _saturated, _vanishing, _overfitting, _baseline)
    with np.errstate(all="ignore"):
        return next(filter(None, (check(evidence) for check in checks)), None)


def _copies(evidence: Evidence) -> Finding | None:
    layers = evidence.network.weights[:-1]
    if evidence.settings.init != "equal" and (evidence.settings.l2 or evidence.settings.l1):
        # A penalty makes spare units alike on purpose.
        return None
    if not (units := _afflicted(map(_has_twin, layers))):
        return None
    remedy = "Use random initial weights." if evidence.settings.init == "equal" else "Try another random start."
    return Finding(
        "copies", f"{len(units):,} hidden units are copies, so they all learn the same thing. {remedy}", units
    )


def _has_twin(theta: Floats) -> Marks:
    """Units with the same weights have the same net input for any row, so sorting by it puts them side by side."""
    order = theta.dot(np.cos(np.arange(theta.shape[1], dtype=theta.dtype))).argsort()
    ranked = theta[order]
    is_like_next = np.abs(ranked[1:] - ranked[:-1]).max(axis=1) <= 1e-4 * np.abs(ranked[1:]).max(axis=1)
    twins = np.zeros(len(theta), bool)
    twins[order[1:][is_like_next]] = twins[order[:-1][is_like_next]] = True
    return twins


def _oscillation(evidence: Evidence) -> Finding | None:
    epochs = min(RECENT_EPOCHS, evidence.epochs_unchanged)
    if epochs < FEWEST_RECENT_EPOCHS or evidence.settings.optimiser == "lbfgs":
        return None
    recent = evidence.training[-epochs - 1 :]
    if not (_zigzags(recent, evidence.guess.training) or (recent[-1] > 0.95 * recent[0] and _bounces(evidence))):
        return None
    rate = two_digits(evidence.settings.rate / 3)
    return Finding("oscillation", f"Training oscillates, as each step overshoots. Try a learning rate of {rate:g}.")


def _zigzags(errors: Floats, guess: float) -> bool:
    changes = np.diff(errors)
    # Each turn counts by its smaller side, so that neither one spike nor a steep fall with ripples looks like a zigzag.
    turns = np.where(changes[1:] * changes[:-1] < 0, np.minimum(np.abs(changes[1:]), np.abs(changes[:-1])), 0)
    return bool(np.sort(turns)[-len(turns) // 3] > max(0.1 * errors.mean(), 0.04 * guess))


def _bounces(evidence: Evidence) -> bool:
    """Whether a large step is about to be undone. Between two walls of equal height, the error itself stays level."""
    if evidence.settings.update != "batch":
        return False
    change = evidence.snapshot.change
    uphill = np.concatenate([layer.total.ravel() for layer in evidence.sample.layers])
    size = np.linalg.norm(change)
    is_large = size > 0.01 * np.linalg.norm(evidence.network.flat)
    return bool(is_large and change.dot(uphill) > 0.8 * size * np.linalg.norm(uphill))


def _dead(evidence: Evidence) -> Finding | None:
    units = _in_hidden_layers(evidence, lambda layer: (layer.a.max(axis=1) <= 0) & (layer.g.name == "relu"))
    if not units or evidence.unexplained < WELL_FITTED:
        return None
    settings = evidence.settings
    # A penalty switches spare units off on purpose, which is no trouble while the rest do the work.
    if (settings.l1 or settings.l2) and evidence.unexplained < NOT_FITTED:
        return None
    remedy = "Reset with a smaller learning rate." if evidence.snapshot.position else "Try another random start."
    return Finding("dead", f"{_count(units, 'ReLU unit')} dead: always 0, and unable to learn. {remedy}", units)


def _saturated(evidence: Evidence) -> Finding | None:
    def is_flat(layer: Layer) -> Marks:
        steepest = {"logistic": layer.g.beta / 4, "tanh": 1.0}.get(layer.g.name, 0.0)
        flat_share: Floats = (layer.slope < FLAT_SLOPE * steepest).mean(axis=1)
        return flat_share >= 0.85

    units = _in_hidden_layers(evidence, is_flat)
    if not units or evidence.unexplained < WELL_FITTED:
        return None
    return Finding(
        "saturated", f"{_count(units, 'unit')} saturated: too flat to learn. {_cure_for_saturation(evidence)}", units
    )


def _cure_for_saturation(evidence: Evidence) -> str:
    snapshot, settings = evidence.snapshot, evidence.settings
    if settings.scaling == "none" and np.abs(snapshot.data.inputs[: min(snapshot.rows, 256)]).max() > 5:
        return "Standardise the inputs."
    if settings.init in ("epsilon", "equal") and settings.epsilon > 1:
        return "Use smaller initial weights."
    if settings.beta > 2 and "logistic" in settings.layer_activations:
        return "Lower the steepness β."
    return "Reset with a smaller learning rate." if snapshot.position else "Use smaller initial weights."


def _vanishing(evidence: Evidence) -> Finding | None:
    network = evidence.network
    # Adam and L-BFGS scale a small gradient up, and so are not held back by it.
    if len(network.hidden) < 2 or evidence.settings.optimiser != "descent" or evidence.unexplained < BARELY_FITTED:
        return None
    first, last = (float(np.abs(evidence.sample.layers[place].delta).mean()) for place in (0, -1))
    if not first < VANISHED * last:
        return None
    if evidence.settings.init not in ("glorot", "he"):
        remedy = "Try Glorot initial weights."
    else:
        remedy = "Try tanh or ReLU units." if "logistic" in network.hidden else "Try fewer layers."
    units = tuple((1, unit) for unit in range(network.sizes[1]))
    return Finding("vanishing", f"The gradient vanishes before it reaches the first hidden layer. {remedy}", units)


def _overfitting(evidence: Evidence) -> Finding | None:
    snapshot, settings = evidence.snapshot, evidence.settings
    if not evidence.has_validation or snapshot.dataset.rows < FEWEST_ROWS_TO_STOP_EARLY:
        return None
    best = int(evidence.validation.argmin())
    is_guarded = settings.early_stop and not evidence.has_ended and snapshot.epoch - best <= LONGEST_WAIT
    if is_guarded or snapshot.epoch - best < FEWEST_RECENT_EPOCHS:
        return None
    lowest, lately = evidence.validation[best], evidence.validation[-FEWEST_RECENT_EPOCHS // 2 :].min()
    has_risen = lately > 1.1 * lowest and lately > lowest + 0.02 * evidence.guess.validation
    if not (has_risen and evidence.training[-1] < min(evidence.training[best], lately)):
        return None
    remedy = "Try a larger penalty λ." if settings.early_stop else "Turn early stopping on."
    return Finding("overfitting", f"Overfitting: validation error has risen since epoch {best:,}. {remedy}")


def _baseline(evidence: Evidence) -> Finding | None:
    snapshot, settings = evidence.snapshot, evidence.settings
    if not evidence.has_ended and snapshot.epoch < min(max(settings.patience, 50), LONGEST_WAIT):
        return None
    scores = snapshot.results.scores["validation" if evidence.has_validation else "training"]
    if isinstance(scores, FitScores) and scores.baseline:
        if scores.rmse < scores.baseline.rmse:
            return None
        return Finding("baseline", "No better than repeating the last value. Try another window length.")
    is_untrained = evidence.unexplained >= NOT_FITTED
    if not (is_untrained or evidence.validation.min() >= NOT_FITTED * evidence.guess.validation):
        return None
    if evidence.unexplained < BARELY_FITTED:
        remedy = "Try more rows, or more telling inputs."
    elif not settings.hidden:
        remedy = "Add a hidden layer."
    elif settings.l2 + settings.l1 > 0.05 * snapshot.rows:
        remedy = "Try a smaller penalty."
    elif snapshot.epoch > snapshot.best_epoch + FEWEST_RECENT_EPOCHS or (
        snapshot.stop and snapshot.stop.reason == "early"
    ):
        remedy = "Try more hidden units, or other inputs."
    else:
        remedy = "Try a larger learning rate."
    guess = "the commonest class" if snapshot.data.encoder.classes else "the mean"
    return Finding("baseline", f"No better than always guessing {guess}. {remedy}")


def _in_hidden_layers(evidence: Evidence, test: Callable[[Layer], Marks]) -> tuple[Unit, ...]:
    return _afflicted(map(test, evidence.sample.layers[:-1]))


def _afflicted(marks: Iterable[Marks]) -> tuple[Unit, ...]:
    """The marked units of each hidden layer in which they are half or more. A few idle units do no harm."""
    return tuple(
        (layer, unit)
        for layer, marked in enumerate(marks, 1)
        if marked.mean() >= 0.5
        for unit in np.flatnonzero(marked).tolist()
    )


def _count(units: tuple[Unit, ...], noun: str) -> str:
    return f"1 {noun} is" if len(units) == 1 else f"{len(units):,} {noun}s are"
