"""Which runs a sweep makes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.data.dataset import Dataset
from engine.errors import UserError
from engine.settings import SETTINGS, Setting, Settings
from engine.settings.defaults import two_digits
from engine.settings.kinds import Number
from engine.settings.revising import revise

VARIED = ("hidden", "l2", "rate", "train_share")
MOST_VALUES, MOST_RESTARTS = 20, 100
RESTARTS = Setting(
    "network",
    "Random starts",
    Number(1, MOST_RESTARTS, whole=True),
    "How many times to train each value, from other initial weights on the same split of the rows.",
    more=False,
    applies=lambda *_: True,
)


@dataclass(frozen=True)
class Plan:
    varied: str
    values: tuple[Any, ...]
    # Every value has its first start before any has its second, so that a sweep cut short is still a fair one.
    runs: tuple[Settings, ...]

    def value_of(self, settings: Settings) -> Any:
        return getattr(settings, self.varied)


def plan_sweep(dataset: Dataset, base: Settings, varied: str, values: Sequence[object], restarts: object = 10) -> Plan:
    """`base` with each of the values, and with each `start` from its own upwards. Values may be typed text."""
    if varied not in VARIED:
        raise UserError(f"A sweep can vary {', '.join(VARIED)}, not {varied!r}.")
    setting = SETTINGS[varied]
    if not setting.applies(base, dataset):
        raise UserError(f"{setting.label} has no effect with these settings, so there is nothing to compare.")
    distinct = tuple(dict.fromkeys(map(setting.read, values)))
    if not 1 <= len(distinct) <= MOST_VALUES:
        raise UserError(f"Give from 1 to {MOST_VALUES} values to compare, not {len(distinct):,}.")
    starts = range(base.start, base.start + RESTARTS.read(restarts))
    runs = (revise(base, dataset, {varied: value, "start": start}) for start in starts for value in distinct)
    return Plan(varied, distinct, tuple(runs))


def suggested_values(settings: Settings, varied: str) -> tuple[Any, ...]:
    """A range worth trying, around the present value where that sets the scale."""
    if varied == "hidden":
        widest = max([16, *(2 * units for units in settings.hidden if units > 16)])
        return tuple((widest // part,) for part in (16, 8, 4, 2, 1))
    if varied == "rate":
        return tuple(two_digits(settings.rate * factor) for factor in (0.1, 0.3, 1, 3, 10))
    return {"l2": (0, 0.1, 0.3, 1, 3, 10), "train_share": (10, 25, 50, 75, 100)}[varied]


def varied_label(varied: str) -> str:
    """Before a number, “Hidden layers” would seem to count the layers."""
    return "Hidden units" if varied == "hidden" else SETTINGS[varied].label


def value_text(varied: str, value: Any) -> str:
    """One word, so that values can be listed with spaces between them."""
    return SETTINGS[varied].kind.text(value).replace(" ", "")
