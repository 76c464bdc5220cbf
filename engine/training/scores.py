"""How well the network does, in the user's own terms."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Indices
from engine.data.prepared import Prepared
from engine.data.splitting import Split


@dataclass(frozen=True, eq=False)
class ClassScores:
    accuracy: float
    # confusion[actual, predicted]
    confusion: Indices

    def as_json(self) -> dict[str, object]:
        return {"accuracy": self.accuracy, "confusion": self.confusion.tolist()}

    def __str__(self) -> str:
        return f"{self.accuracy:.1%}"


@dataclass(frozen=True)
class FitScores:
    """In the targets' own units. With several, R² is their mean, and RMSE is over all their values."""

    # None where the targets do not vary.
    r2: float | None
    rmse: float
    # For each of several targets: its name, R² and RMSE.
    by_target: tuple[tuple[str, float | None, float], ...] = ()
    # For a time series: the scores of repeating the last known value.
    baseline: "FitScores | None" = None

    def as_json(self) -> dict[str, object]:
        scores: dict[str, object] = {"r2": self.r2, "rmse": self.rmse}
        if self.by_target:
            scores["targets"] = {name: {"r2": r2, "rmse": rmse} for name, r2, rmse in self.by_target}
        if self.baseline:
            scores["repeat_last"] = self.baseline.as_json()
        return scores

    def __str__(self) -> str:
        return ("" if self.r2 is None else f"R² {self.r2:.3f}, ") + f"RMSE {self.rmse:,.4g}"


Scores = ClassScores | FitScores


def score(data: Prepared, split: Split, outputs: Floats) -> Scores:
    """`outputs` has a row for every sample of `data`."""
    part, encoder = data.parts[split], data.encoder
    if count := len(encoder.classes):
        actual, predicted = encoder.class_indices(data.y[part]), encoder.class_indices(outputs[part])
        confusion = np.bincount(actual * count + predicted, minlength=count * count).reshape(count, count)
        return ClassScores(float(confusion.trace() / len(actual)), confusion)
    wanted = encoder.in_own_units(data.y[part])
    with np.errstate(all="ignore"):
        squares = np.mean((encoder.in_own_units(outputs[part]) - wanted) ** 2, axis=0)
    variances = np.where(np.ptp(wanted, axis=0) > 0, wanted.var(axis=0), 0)
    if data.table.task == "compression":
        # Pooled, so that a pixel that hardly varies does not decide the score.
        return FitScores(_r2(squares.sum(), variances.sum()), float(np.sqrt(squares.mean())))
    each = [(n, _r2(s, v), float(np.sqrt(s))) for n, s, v in zip(encoder.output_names, squares, variances, strict=True)]
    defined = [r2 for _, r2, _ in each if r2 is not None]
    baseline = None
    if data.table.task == "time-series":
        square = float(np.mean((last_known(data)[part] - wanted[:, 0]) ** 2))
        baseline = FitScores(_r2(square, variances[0]), float(np.sqrt(square)))
    r2 = sum(defined) / len(defined) if defined else None
    return FitScores(r2, float(np.sqrt(squares.mean())), tuple(each) if len(each) > 1 else (), baseline)


def last_known(data: Prepared) -> Floats:
    """For each sample of a time series, the newest value that its window could see, looking back past gaps."""
    newest = data.table.inputs[-1].values
    is_known = ~np.isnan(newest)
    if not is_known.any():
        return np.zeros(len(data.rows))
    return newest[np.maximum.accumulate(np.where(is_known, np.arange(len(newest)), is_known.argmax()))][data.rows]


def _r2(square: float, variance: float) -> float | None:
    return float(1 - square / variance) if variance > 0 else None
