"""One sample of a record, read out as numbers in a chosen notation."""

from dataclasses import dataclass
from functools import cached_property

from engine.arrays import Floats
from engine.data.dataset import Column
from engine.data.prepared import Prepared
from engine.explain.notation import Notation
from engine.explain.parts import Part, Unit, Weight
from engine.explain.writing import Equation, Style, Token, Tokens, Tone, bracket_negatives, format_number, symbols
from engine.training.record import Record


@dataclass(frozen=True)
class Reading:
    record: Record
    # Counted within the batch.
    sample: int
    data: Prepared
    style: Style

    @cached_property
    def notation(self) -> Notation:
        return self.style.notation_for(self.record.network)

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {column.name: column for column in self.record.typed or self.data.table.columns}

    @property
    def last(self) -> int:
        return len(self.record.network.weights)

    def number(self, value: float, tone: Tone = "plain", part: Part | None = None) -> Token:
        return Token(format_number(float(value), self.style.digits), tone=tone, value=float(value), part=part)

    def exact(self, value: float) -> Token:
        """A setting or a value from the table, with all the digits that it was given."""
        return Token(f"{value:.12g}".replace("-", "−"), value=float(value))

    def a(self, layer: int, unit: int) -> Token:
        return self.number(self.record.a[layer][unit, self.sample], "forward", Unit(layer, unit))

    def z(self, layer: int, unit: int) -> Token:
        return self.number(self.record.z[layer][unit, self.sample], "forward", Unit(layer, unit))

    def delta(self, layer: int, unit: int) -> Token:
        return self.number(self.record.delta[layer][unit, self.sample], "backward", Unit(layer, unit))

    def y(self, unit: int) -> Token:
        assert self.record.y is not None
        return self.number(self.record.y[unit, self.sample], part=Unit(self.last, unit))

    def input_of(self, weight: Weight) -> Token:
        """What the weight multiplies."""
        if weight.source:
            return self.a(weight.layer - 1, weight.source - 1)
        return self.number(self.notation.bias_input, part=weight)

    def weight(self, weight: Weight) -> Token:
        return self.of_weight(self.record.network.flat, weight, "weight")

    def of_weight(self, flat: Floats, weight: Weight, tone: Tone = "plain") -> Token:
        """One weight's entry in an array like `Network.flat`, with the notation's sign."""
        return self.number(flat[weight.index_in(self.record.network)] * self.notation.sign(weight), tone, weight)

    def equation(
        self, symbol: str, formula: str, numbers: Tokens, result: Token, note: str = "", assigns: bool = False
    ) -> Equation:
        head = Token(symbol, is_latex=True, part=result.part)
        return Equation(head, symbols(formula), bracket_negatives(numbers), result, note, assigns)

    def unit_name(self, layer: int, unit: int) -> str:
        return unit_name(self.data, self.last, Unit(layer, unit))

    def weight_name(self, weight: Weight) -> str:
        return weight_name(self.data, self.last, weight)

    def row_name(self) -> str:
        samples = self.record.samples
        return "the typed input" if samples is None else self.data.row_name(int(samples[self.sample]))


def unit_name(data: Prepared, last: int, part: Unit) -> str:
    if part.layer == 0:
        return f"input “{data.encoder.input_names[part.unit]}”"
    if part.layer == last:
        return f"output “{data.encoder.output_names[part.unit]}”"
    return f"hidden unit {part.unit + 1}" if last == 2 else f"unit {part.unit + 1} of hidden layer {part.layer}"


def weight_name(data: Prepared, last: int, part: Weight) -> str:
    to = unit_name(data, last, Unit(part.layer, part.unit))
    if not part.source:
        return f"the bias of {to}"
    return f"the weight from {unit_name(data, last, Unit(part.layer - 1, part.source - 1))} to {to}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
