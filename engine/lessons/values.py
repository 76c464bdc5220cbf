"""The numbers and symbols that a lesson's text can name. A name is looked up here; nothing is evaluated."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.arrays import Floats
from engine.explain.notation import Notation
from engine.explain.parts import Unit, Weight
from engine.explain.writing import Style, format_number
from engine.settings import SETTINGS
from engine.settings.kinds import Number
from engine.training.record import Record, record_trace
from engine.training.scores import ClassScores, FitScores
from engine.training.snapshot import Snapshot

# What follows a name: nothing; a layer and a unit; those and a source; an output unit; or a value for each input.
Takes = Literal["nothing", "unit", "fed unit", "weight", "output", "inputs"]
Form = Literal["exact", "rounded", "hundredths", "count", "percent", "setting"]
Numbers = tuple[float, ...]
UNKNOWN = "…"
_PATTERNS = {"hundredths": "{:z.2f}", "count": "{:,.0f}", "percent": "{:.1f}%", "setting": "{:,.10g}"}


@dataclass(frozen=True)
class Quantity:
    # None while the run has no such number.
    value: Callable[[Snapshot, Numbers], float | None] | None
    form: Form = "rounded"
    takes: Takes = "nothing"
    # As LaTeX.
    symbol: Callable[[Notation, Numbers], str] | None = None


@dataclass(frozen=True)
class Slot:
    """{name numbers} or {symbol name numbers} in a text."""

    name: str
    numbers: Numbers = ()
    is_symbol: bool = False

    def fits(self, sizes: tuple[int, ...]) -> bool:
        """Whether a network of these sizes has what is named."""
        takes, numbers = QUANTITIES[self.name].takes, self.numbers
        if takes == "inputs":
            return len(numbers) == sizes[0]
        if takes == "nothing" or not all(number.is_integer() for number in numbers):
            return not numbers
        if takes == "output":
            return len(numbers) == 1 and 1 <= numbers[0] <= sizes[-1]
        if takes == "weight":
            return len(numbers) == 3 and _weight(numbers).exists_in(sizes)
        return len(numbers) == 2 and _unit(numbers).exists_in(sizes) and (takes == "unit" or numbers[0] > 0)

    def value(self, snapshot: Snapshot, style: Style) -> float | None:
        quantity = QUANTITIES[self.name]
        if not (quantity.value and self.fits(snapshot.network.sizes)):
            return None
        value = quantity.value(snapshot, self.numbers)
        if value is None or not np.isfinite(value):
            return None
        is_weight = quantity.takes == "weight"
        return float(value) * (style.notation_for(snapshot.network).sign(_weight(self.numbers)) if is_weight else 1)

    def text(self, snapshot: Snapshot, style: Style) -> str:
        if (value := self.value(snapshot, style)) is None:
            return UNKNOWN
        form = QUANTITIES[self.name].form
        if form in _PATTERNS:
            return _PATTERNS[form].format(value).replace("-", "−")
        return format_number(value, style.digits if form == "exact" else 3)

    def latex(self, snapshot: Snapshot, style: Style) -> str:
        symbol = QUANTITIES[self.name].symbol
        return symbol(style.notation_for(snapshot.network), self.numbers) if symbol else UNKNOWN


def _unit(numbers: Numbers) -> Unit:
    return Unit(int(numbers[0]), int(numbers[1]) - 1)


def _weight(numbers: Numbers) -> Weight:
    return Weight(*_unit(numbers), int(numbers[2]))


def _in_hand(snapshot: Snapshot) -> tuple[Record, int]:
    """The sample being stepped or, between steps, the first training row."""
    return (snapshot.step.record, snapshot.step.sample) if snapshot.step else (record_trace(snapshot, 0), 0)


def _of_unit(arrays: Callable[[Record], list[Floats]], symbol: str, takes: Takes = "fed unit") -> Quantity:
    def value(snapshot: Snapshot, numbers: Numbers) -> float | None:
        (record, sample), (layer, unit) = _in_hand(snapshot), _unit(numbers)
        return float(arrays(record)[layer][unit, sample]) if arrays(record) else None

    return Quantity(value, "exact", takes, lambda write, n: getattr(write, symbol)(int(n[0]), int(n[1])))


def _target(snapshot: Snapshot, numbers: Numbers) -> float | None:
    record, sample = _in_hand(snapshot)
    return None if record.y is None else float(record.y[int(numbers[0]) - 1, sample])


def _sample_error(snapshot: Snapshot, _: Numbers) -> float | None:
    record, sample = _in_hand(snapshot)
    return None if record.y is None else float(record.error_terms[:, sample].sum())


def _weight_value(snapshot: Snapshot, numbers: Numbers) -> float:
    network = snapshot.step.record.network if snapshot.step else snapshot.network
    return float(network.flat[_weight(numbers).index_in(network)])


def _of_update(array: Literal["gradient", "weights"]) -> Callable[[Snapshot, Numbers], float | None]:
    def value(snapshot: Snapshot, numbers: Numbers) -> float | None:
        update = snapshot.step.record.update if snapshot.step else None
        return float(getattr(update, array)[_weight(numbers).index_in(snapshot.network)]) if update else None

    return value


def _weight_symbol(write: Notation, numbers: Numbers) -> str:
    return write.weight_of(_weight(numbers))


def _weight_size(snapshot: Snapshot, _: Numbers) -> float:
    network = snapshot.network
    return float(np.sqrt(np.mean(network.flat[network.non_bias() > 0] ** 2)))


def _score(split: str, measure: Callable[[ClassScores | FitScores], float | None], form: Form) -> Quantity:
    def value(snapshot: Snapshot, _: Numbers) -> float | None:
        return next((measure(scores) for name, scores in snapshot.results.scores.items() if name == split), None)

    return Quantity(value, form)


_MEASURES: dict[str, tuple[Callable[[ClassScores | FitScores], float | None], Form]] = {
    "accuracy": (lambda s: 100 * s.accuracy if isinstance(s, ClassScores) else None, "percent"),
    "mistakes": (lambda s: s.confusion.sum() - s.confusion.trace() if isinstance(s, ClassScores) else None, "count"),
    "rmse": (lambda s: s.rmse if isinstance(s, FitScores) else None, "rounded"),
    "r2": (lambda s: s.r2 if isinstance(s, FitScores) else None, "rounded"),
    "baseline": (lambda s: s.baseline.rmse if isinstance(s, FitScores) and s.baseline else None, "rounded"),
}


def _setting(name: str, symbol: Callable[[Notation, Numbers], str] | None = None) -> Quantity:
    return Quantity(lambda snapshot, _: getattr(snapshot.settings, name), "setting", symbol=symbol)


QUANTITIES: dict[str, Quantity] = {
    **{name: _setting(name) for name, setting in SETTINGS.items() if isinstance(setting.kind, Number)},
    "rate": _setting("rate", lambda write, _: write.rate),
    "momentum": _setting("momentum", lambda write, _: write.momentum),
    **{
        f"{split}_{name}": _score(split, *measure)
        for split in ("training", "validation", "test")
        for name, measure in _MEASURES.items()
    },
    "epoch": Quantity(lambda s, _: s.epoch, "count"),
    "best_epoch": Quantity(lambda s, _: s.best_epoch, "count"),
    "stop_epoch": Quantity(lambda s, _: s.stop.epoch if s.stop else s.diverged_in, "count"),
    "rows": Quantity(lambda s, _: s.rows, "count"),
    "weights": Quantity(lambda s, _: len(s.network.flat), "count"),
    "updates": Quantity(lambda s, _: -(-s.rows // s.settings.batch_size(s.rows)), "count"),
    "weight_size": Quantity(_weight_size),
    "first_error": Quantity(lambda s, _: s.errors[0, 0]),
    "training_error": Quantity(lambda s, _: s.errors[0, s.epoch]),
    "validation_error": Quantity(lambda s, _: s.errors[1, s.epoch]),
    "best_error": Quantity(lambda s, _: s.errors[1, s.best_epoch]),
    "output": Quantity(lambda s, inputs: s.network.predict(inputs)[0, 0], "hundredths", "inputs"),
    "bias_input": Quantity(None, symbol=lambda write, _: "+1" if write.bias_input > 0 else "−1"),
    "error": Quantity(_sample_error, "exact", symbol=lambda write, _: write.error),
    "target": Quantity(_target, "exact", "output", lambda write, n: write.target(int(n[0]))),
    "activation": _of_unit(lambda record: record.a, "activation", "unit"),
    "net": _of_unit(lambda record: record.z, "net"),
    "delta": _of_unit(lambda record: record.delta, "delta"),
    "weight": Quantity(_weight_value, "exact", "weight", _weight_symbol),
    "new_weight": Quantity(_of_update("weights"), "exact", "weight", _weight_symbol),
    "gradient": Quantity(_of_update("gradient"), "exact", "weight", lambda write, n: write.gradient(_weight(n))),
}
