"""How each course writes things, as LaTeX. A notation changes symbols, index order and the bias's sign; no result."""

from abc import ABC, abstractmethod
from typing import ClassVar

from engine.arrays import Floats
from engine.explain.parts import Weight

# A unit counted from 1, or a letter that a sum runs over.
Index = int | str
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("0123456789()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾")


def _pair(first: Index, second: Index) -> str:
    return f"{first}{second}" if len(f"{first}{second}") == 2 else f"{first},{second}"


class Notation(ABC):
    """Made for one network: `last` is the number of its output layer, the inputs being layer 0."""

    title: ClassVar[str]
    bias_input: ClassVar[int]
    # Whether a sample is a row vector, and a weight matrix has a row for each source.
    is_from_first: ClassVar[bool]
    # These are single characters, good for plain text too.
    rate: ClassVar[str]
    momentum: ClassVar[str]
    net_letter: ClassVar[str]
    target_letter: ClassVar[str]
    total_letter: ClassVar[str]
    error: ClassVar[str]

    def __init__(self, last: int) -> None:
        self.last = last

    def sign(self, weight: Weight) -> int:
        """What the engine's value for this weight, its gradient or its change is multiplied by to be shown."""
        return 1 if weight.source else self.bias_input

    def shown(self, matrix: Floats) -> Floats:
        """A matrix shaped like a layer's weights, with this notation's sign in the bias column."""
        shown = matrix.copy()
        shown[:, 0] *= self.bias_input
        return shown

    def target(self, index: Index) -> str:
        return f"{self.target_letter}_{{{index}}}"

    def weight_of(self, weight: Weight) -> str:
        return self.weight(weight.layer, weight.unit + 1, weight.source)

    @abstractmethod
    def activation_letter(self, layer: int) -> str: ...

    @abstractmethod
    def activation(self, layer: int, index: Index) -> str: ...

    @abstractmethod
    def net(self, layer: int, index: Index) -> str: ...

    @abstractmethod
    def delta(self, layer: int, index: Index) -> str: ...

    @abstractmethod
    def weight(self, layer: int, to: Index, source: Index) -> str: ...

    @abstractmethod
    def total(self, weight: Weight) -> str: ...

    @abstractmethod
    def gradient(self, weight: Weight) -> str: ...

    @abstractmethod
    def change(self, weight: Weight) -> str: ...

    @abstractmethod
    def weight_text(self, weight: Weight) -> str:
        """The weight's symbol in plain text."""

    @abstractmethod
    def matrix_names(self, layer: int) -> dict[str, tuple[str, str]]:
        """For each quantity of a layer as a whole: its name in code, and in LaTeX."""


class Ng(Notation):
    title, bias_input, is_from_first = "Ng", 1, False
    rate, momentum, net_letter, target_letter, total_letter, error = "α", "μ", "z", "y", "Δ", "J"

    def activation_letter(self, layer: int) -> str:
        return "a" if layer else "x"

    def activation(self, layer: int, index: Index) -> str:
        return f"a^{{({layer + 1})}}_{{{index}}}" if layer else f"x_{{{index}}}"

    def net(self, layer: int, index: Index) -> str:
        return f"z^{{({layer + 1})}}_{{{index}}}"

    def delta(self, layer: int, index: Index) -> str:
        return rf"\delta^{{({layer + 1})}}_{{{index}}}"

    def weight(self, layer: int, to: Index, source: Index) -> str:
        return rf"\Theta^{{({layer})}}_{{{_pair(to, source)}}}"

    def total(self, weight: Weight) -> str:
        return self.weight_of(weight).replace("Theta", "Delta")

    def gradient(self, weight: Weight) -> str:
        return self.weight_of(weight).replace(r"\Theta", "D")

    def change(self, weight: Weight) -> str:
        return r"\mathrm{change}"

    def weight_text(self, weight: Weight) -> str:
        return (
            "Θ"
            + f"({weight.layer})".translate(SUPERSCRIPTS)
            + _pair(weight.unit + 1, weight.source).translate(SUBSCRIPTS)
        )

    def matrix_names(self, layer: int) -> dict[str, tuple[str, str]]:
        units = {"a": "a", "z": "z", "delta": r"\delta"}
        weights = {"Theta": r"\Theta", "Delta": r"\Delta", "D": "D"}
        names = {name: (f"{name}{layer + 1}", f"{symbol}^{{({layer + 1})}}") for name, symbol in units.items()}
        names |= {name: (f"{name}{layer}", f"{symbol}^{{({layer})}}") for name, symbol in weights.items()}
        return names | ({} if layer else {"a": ("x", "x")})


class Marsland(Notation):
    title, bias_input, is_from_first = "Marsland", -1, True
    rate, momentum, net_letter, target_letter, total_letter, error = "η", "α", "h", "t", "G", "E"

    def activation_letter(self, layer: int) -> str:
        return "x" if layer == 0 else "y" if layer == self.last else "a"

    def activation(self, layer: int, index: Index) -> str:
        return f"{self.activation_letter(layer)}{self._depth(layer)}_{{{index}}}"

    def net(self, layer: int, index: Index) -> str:
        return rf"h^{{\mathrm{{{self._kind(layer)}}}}}_{{{index}}}"

    def delta(self, layer: int, index: Index) -> str:
        return rf"\delta_{{\mathrm{{{self._kind(layer)}}}}}({index})"

    def weight(self, layer: int, to: Index, source: Index) -> str:
        return f"{self._letter(layer)}{self._depth(layer)}_{{{_pair(source, to)}}}"

    def total(self, weight: Weight) -> str:
        return f"G({self.weight_of(weight)})"

    def gradient(self, weight: Weight) -> str:
        return rf"\frac{{\partial{{E}}}}{{\partial{{{self.weight_of(weight)}}}}}"

    def change(self, weight: Weight) -> str:
        return rf"\Delta{{{self.weight_of(weight)}}}"

    def weight_text(self, weight: Weight) -> str:
        depth = self._depth(weight.layer).strip("^{}").translate(SUPERSCRIPTS)
        return self._letter(weight.layer) + depth + _pair(weight.source, weight.unit + 1).translate(SUBSCRIPTS)

    def matrix_names(self, layer: int) -> dict[str, tuple[str, str]]:
        depth, kind = self._depth(layer), self._kind(layer)
        number = layer if depth else ""
        code, symbol = f"{self._letter(layer).upper()}{number}", self._letter(layer).upper() + depth
        return {
            "a": (f"{self.activation_letter(layer)}{number}", self.activation_letter(layer) + depth),
            "z": (f"h_{kind}", rf"h^{{\mathrm{{{kind}}}}}"),
            "delta": (f"delta_{kind}", rf"\delta_{{\mathrm{{{kind}}}}}"),
            "Theta": (code, symbol),
            "Delta": (f"G_{code}", f"G({symbol})"),
            "D": (f"grad_{code}", rf"\partial{{E}}/\partial{{{symbol}}}"),
        }

    def _letter(self, layer: int) -> str:
        return "w" if layer == self.last else "v"

    def _depth(self, layer: int) -> str:
        """Hidden layers are numbered only when there are several."""
        return f"^{{({layer})}}" if self.last > 2 and 0 < layer < self.last else ""

    def _kind(self, layer: int) -> str:
        return "o" if layer == self.last else f"h{layer}" if self.last > 2 else "h"


NOTATIONS: dict[str, type[Notation]] = {"ng": Ng, "marsland": Marsland}
