"""What the runs of a sweep came to, and which of them to choose. No test row has a part in it."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf
from statistics import median
from typing import Any

from engine.settings import Settings
from engine.sweep.plan import Plan


@dataclass(frozen=True)
class Outcome:
    """One finished run, at the weights that it stopped with. If it diverged, its errors are infinite."""

    settings: Settings
    stop_reason: str
    stop_epoch: int
    kept_epoch: int
    training_error: float = inf
    validation_error: float = inf
    # Accuracy, or R² where the targets are numbers that vary.
    validation_score: float | None = None

    @property
    def has_diverged(self) -> bool:
        return self.stop_reason == "diverged"


@dataclass(frozen=True)
class Spread:
    """The runs of one value, from the lowest validation error to the highest."""

    value: Any
    outcomes: tuple[Outcome, ...]

    @property
    def median(self) -> float:
        return median(each.validation_error for each in self.outcomes) if self.outcomes else inf


def spreads(plan: Plan, outcomes: Iterable[Outcome]) -> list[Spread]:
    """One for each value of the plan, whichever order the runs finished in."""
    ranked = sorted(outcomes, key=lambda each: (each.validation_error, each.settings.start))
    return [
        Spread(value, tuple(each for each in ranked if plan.value_of(each.settings) == value)) for value in plan.values
    ]


def best_spread(candidates: Iterable[Spread]) -> Spread | None:
    """The value with the lowest median, which neither one lucky start nor one local minimum decides."""
    return min((each for each in candidates if each.median < inf), key=lambda each: each.median, default=None)
