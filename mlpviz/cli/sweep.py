"""Compare several values of one setting, each from several random starts, by their validation error."""

import argparse
import json
import sys
from math import isfinite
from typing import Any

from engine.errors import UserError
from engine.settings import SETTINGS
from engine.sweep import (
    RESTARTS,
    VARIED,
    Outcome,
    Plan,
    Spread,
    best_spread,
    plan_sweep,
    run_sweep,
    spreads,
    suggested_values,
    value_text,
    varied_label,
)
from mlpviz.cli.progress_bar import progress_bar
from mlpviz.cli.setting_flags import add_source_and_settings, open_session


def configure(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "what to compare", "Give several values to one of these, such as --hidden 2 4 8,4."
    )
    for name in VARIED:
        group.add_argument(_flag(name), nargs="+", metavar="X", help=SETTINGS[name].help)
    parser.add_argument("--restarts", default=10, metavar="N", help=f"{RESTARTS.help} (10 unless given)")
    parser.add_argument("--json", action="store_true", help="print every run as JSON")
    add_source_and_settings(parser, without=VARIED)


def run(arguments: argparse.Namespace) -> int:
    given = {name: values for name in VARIED if (values := getattr(arguments, name))}
    several = [name for name, values in given.items() if len(values) > 1]
    if len(several) > 1:
        raise UserError(f"Give several values to one setting at a time, not to {' and '.join(map(_flag, several))}.")
    varied = several[0] if several else "hidden"
    # The first value of the varied setting goes in too, so that flags such as --activation are checked against it.
    vars(arguments).update({name: values[0] for name, values in given.items()})
    session = open_session(arguments)
    dataset, base = session.dataset, session.settings
    del session
    plan = plan_sweep(dataset, base, varied, given.get(varied) or suggested_values(base, varied), arguments.restarts)
    outcomes: list[Outcome] = []
    status = 0
    try:
        with progress_bar("Comparing") as progress:
            run_sweep(dataset, plan, progress, outcomes.append)
    except KeyboardInterrupt:
        print(f"mlpviz: interrupted after {len(outcomes)} of {len(plan.runs)} runs.", file=sys.stderr)
        status = 130
    found = spreads(plan, outcomes)
    measure = "accuracy" if dataset.task == "classification" else "r2"
    print(json.dumps(_as_json(plan, found, measure)) if arguments.json else _as_text(plan, found))
    if not status and not best_spread(found):
        raise UserError("Most runs of every value diverged. Try a smaller learning rate.")
    return status


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _as_text(plan: Plan, found: list[Spread]) -> str:
    label, best = varied_label(plan.varied), best_spread(found)
    width = max(len(label), *(len(value_text(plan.varied, value)) for value in plan.values))
    lines = [
        f"{'':{width + 8}}{'Validation error':^33}".rstrip(),
        f"{label:{width}}  runs     lowest     median    highest",
    ]
    for spread in found:
        errors = [each.validation_error for each in spread.outcomes]
        figures = (errors[0], spread.median, errors[-1]) if errors else ()
        cells = "".join(f"{f'{error:#.4g}' if isfinite(error) else 'diverged':>11}" for error in figures)
        lines.append(f"{value_text(plan.varied, spread.value):{width}}  {len(errors):4}{cells}")
    if best:
        choice = f"{_flag(plan.varied)} {value_text(plan.varied, best.value)}"
        start = best.outcomes[0].settings.start
        lines.append(f"Lowest median: {choice}. To repeat its best run, train with {choice} --start {start}.")
    return "\n".join(lines)


def _as_json(plan: Plan, found: list[Spread], measure: str) -> dict[str, Any]:
    def number(value: float) -> float | None:
        return value if isfinite(value) else None

    def entry(outcome: Outcome) -> dict[str, Any]:
        return {
            "value": plan.value_of(outcome.settings),
            "start": outcome.settings.start,
            "validation_error": number(outcome.validation_error),
            "training_error": number(outcome.training_error),
            f"validation_{measure}": outcome.validation_score,
            "kept_epoch": outcome.kept_epoch,
            "stop_epoch": outcome.stop_epoch,
            "stop_reason": outcome.stop_reason,
        }

    best = best_spread(found)
    return {
        "varied": plan.varied,
        "values": [
            {"value": each.value, "median": number(each.median), "runs": [*map(entry, each.outcomes)]} for each in found
        ],
        "best": entry(best.outcomes[0]) if best else None,
    }
