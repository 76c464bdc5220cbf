"""Comparing several values of one setting, each from several random starts, by their validation error."""

from engine.sweep.outcomes import Outcome, Spread, best_spread, spreads
from engine.sweep.plan import (
    MOST_RESTARTS,
    RESTARTS,
    VARIED,
    Plan,
    plan_sweep,
    suggested_values,
    value_text,
    varied_label,
)
from engine.sweep.pool import run_sweep

__all__ = [
    "MOST_RESTARTS",
    "RESTARTS",
    "VARIED",
    "Outcome",
    "Plan",
    "Spread",
    "best_spread",
    "plan_sweep",
    "run_sweep",
    "spreads",
    "suggested_values",
    "value_text",
    "varied_label",
]
