"""A step in matrix form. Each rule is written once, as NumPy; the other forms are spelled from that."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from engine.arrays import Floats
from engine.explain.markdown import latex, plain_as_latex
from engine.explain.reading import Reading
from engine.explain.writing import format_number
from engine.maths.optimisers import Adam
from engine.training.steps import Stage

Language = Literal["NumPy", "Octave", "LaTeX"]

_OCTAVE = {"np.maximum": "max", "np.": "", " ** ": " .^ ", " * ": " .* ", " / ": " ./ ", " @ ": " * "}
_WRITTEN = {"np.maximum": "max", "np.sum": "Σ", "np.log": "ln", "np.sqrt": "√", "np.": "", " ** 2": "²", " @ ": " × "}


@dataclass(frozen=True, eq=False)
class Matrix:
    name: str
    symbol: str
    values: Floats

    @property
    def T(self) -> "Matrix":
        return Matrix(f"{self.name}_T", rf"{{{self.symbol}}}^{{\mathsf{{T}}}}", self.values.T)


@dataclass(frozen=True, eq=False)
class Statement:
    """result = rule, where {0}, {1}… in the rule stand for the operands."""

    result: Matrix
    rule: str
    operands: Sequence[Matrix] = ()

    def written(self) -> list[str | Matrix]:
        """The right-hand side as on paper: × for the matrix product, ∘ for the product entry by entry."""
        rule = re.sub(r"(?<=[})]) \* ", " ∘ ", _spelled(self.rule, _WRITTEN)).replace(" * ", " · ").replace("-", "−")
        pieces = re.split(r"\{(\d)\}", rule)
        return [self.operands[int(p)] if i % 2 else p.strip() for i, p in enumerate(pieces) if p.strip()]


def statements(reading: Reading, stage: Stage, layer: int) -> list[Statement]:
    """For the units of `layer`, or the weights into it."""
    form = _Form(reading, layer)
    return {
        Stage.SAMPLE: form.sample,
        Stage.FORWARD: form.forward,
        Stage.ERROR: form.error,
        Stage.BACKWARD: form.backward,
        Stage.ACCUMULATE: form.accumulate,
        Stage.GRADIENT: form.gradient,
        Stage.UPDATE: form.update,
    }[stage]()


def as_code(lines: Sequence[Statement], language: Language, digits: int) -> str:
    """Code carries every digit, so that running it gives the program's own numbers."""
    if language == "LaTeX":
        return "\n".join(_as_latex(statement, digits) for statement in lines)
    code, known = ["import numpy as np", ""] if language == "NumPy" else [], set()
    for statement in lines:
        for matrix in statement.operands if statement.rule else [statement.result]:
            if matrix.name not in known:
                rows = [", ".join(map(repr, row)) for row in matrix.values.astype(float).tolist()]
                literal = f"np.array([[{'], ['.join(rows)}]])" if language == "NumPy" else f"[{'; '.join(rows)}];"
                code.append(f"{matrix.name} = {literal}")
                known.add(matrix.name)
        if statement.rule:
            rule = statement.rule if language == "NumPy" else _spelled(statement.rule, _OCTAVE)
            code.append(f"{statement.result.name} = {rule.format(*(matrix.name for matrix in statement.operands))}")
            known.add(statement.result.name)
    return "\n".join(code) + "\n"


def _spelled(rule: str, words: dict[str, str]) -> str:
    for word, spelling in words.items():
        rule = rule.replace(word, spelling)
    return rule


def _as_latex(statement: Statement, digits: int) -> str:
    def entries(matrix: Matrix) -> str:
        rows = (" & ".join(plain_as_latex(format_number(v, digits)) for v in row) for row in matrix.values.tolist())
        return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"

    pieces = statement.written()
    sides = [
        " ".join(plain_as_latex(p) if isinstance(p, str) else show(p) for p in pieces)
        for show in ((lambda matrix: latex(matrix.symbol), entries) if pieces else ())
    ]
    return rf"\[ {' = '.join([latex(statement.result.symbol), *sides, entries(statement.result)])} \]"


class _Form:
    """The matrices of one layer, the way round that the notation has them."""

    def __init__(self, reading: Reading, layer: int) -> None:
        self._reading, self._record, self._write, self._layer = reading, reading.record, reading.notation, layer
        self._network = reading.record.network

    def sample(self) -> list[Statement]:
        targets = [] if self._record.y is None else [Statement(self._target(), "")]
        return [Statement(self._of_units("a", 0), ""), *targets]

    def forward(self) -> list[Statement]:
        g, z = self._network.activations[self._layer - 1], self._of_units("z", self._layer)
        steep = "" if g.beta == 1 else f"{g.beta!r} * "
        rule = {
            "logistic": f"1 / (1 + np.exp(-{steep}{{0}}))",
            "tanh": "np.tanh({0})",
            "relu": "np.maximum(0, {0})",
            "linear": "{0}",
            "softmax": "np.exp({0}) / np.sum(np.exp({0}))",
        }[g.name]
        return [
            Statement(z, "{0} @ {1}", self._in_order(self._theta(self._layer), self._biased())),
            Statement(self._of_units("a", self._layer), rule, [z]),
        ]

    def error(self) -> list[Statement]:
        a = self._of_units("a", self._layer)
        if self._record.y is None:
            return [Statement(a, "")]
        if self._network.loss == "squared":
            rule = "0.5 * np.sum(({0} - {1}) ** 2)"
        else:
            other = " + (1 - {1}) * np.log(1 - {0})" if self._network.output == "logistic" else ""
            rule = f"-np.sum({{1}} * np.log({{0}}){other})"
        value = self._record.error_terms[:, [self._reading.sample]].sum(keepdims=True)
        return [Statement(Matrix(self._write.error, self._write.error, value), rule, [a, self._target()])]

    def backward(self) -> list[Statement]:
        layer, network, delta = self._layer, self._network, self._of_units("delta", self._layer)
        if layer < self._reading.last:
            above = self._theta(layer + 1)
            values = above.values[1:] if self._write.is_from_first else above.values[:, 1:]
            plain = Matrix(f"{above.name}_nobias", rf"{{{above.symbol}}}_{{\mathrm{{no~bias}}}}", values)
            slope = self._vector("slope", f"g'({self._names(layer)['z'][1]})", self._record.slope[layer])
            operands = [*self._in_order(plain.T, self._of_units("delta", layer + 1)), slope]
            return [Statement(delta, "({0} @ {1}) * {2}", operands)]
        steep = f"{network.beta!r} * " if network.output == "logistic" and network.beta != 1 else ""
        rule = {
            ("squared", "logistic"): steep + "({0} - {1}) * {0} * (1 - {0})",
            ("squared", "softmax"): "{0} * ({0} - {1} - np.sum(({0} - {1}) * {0}))",
        }.get((network.loss, network.output), steep + "({0} - {1})" if steep else "{0} - {1}")
        return [Statement(delta, rule, [self._of_units("a", layer), self._target()])]

    def accumulate(self) -> list[Statement]:
        before, after = (
            self._of_weights("Delta", self._record.accumulated(self._layer, count))
            for count in (self._reading.sample, self._reading.sample + 1)
        )
        outer = self._in_order(self._of_units("delta", self._layer), self._biased().T)
        return [Statement(after, "{0} + {1} @ {2}", [before, *outer])]

    def gradient(self) -> list[Statement]:
        update, record = self._record.update, self._record
        assert update is not None
        operands, rule = [self._flat("Delta", update.totals)], f"{{0}} / {record.size}"
        if record.settings.l2 or record.settings.l1:
            theta = self._flat("Theta", self._network.flat * self._network.non_bias())
            operands.append(
                replace(theta, name=f"{theta.name}_bias0", symbol=rf"{{{theta.symbol}}}_{{\mathrm{{bias}}=0}}")
            )
        for strength, of in ((record.settings.l2, "{1}"), (record.settings.l1, "np.sign({1})")):
            rule += f" + {strength!r} / {record.training_rows} * {of}" if strength else ""
        rule = f"{record.size} * ({rule})" if update.is_summed else rule
        return [Statement(self._flat("D", update.gradient), rule, operands)]

    def update(self) -> list[Statement]:
        update, settings = self._record.update, self._record.settings
        assert update is not None
        change, workings = self._flat("change", update.change), update.workings
        if settings.optimiser == "adam":
            square = self._flat("S", workings["square"])
            operands = [self._flat("M", workings["mean"]), replace(square, values=np.abs(square.values))]
            rule = f"-{float(workings['rate']):.12g} * {{0}} / (np.sqrt({{1}}) + {Adam.EPSILON})"
        elif settings.optimiser == "lbfgs":
            operands, rule = [self._flat("d", workings["direction"])], f"{float(workings['length']):.12g} * {{0}}"
        else:
            operands = [self._flat("D", update.gradient), self._flat("last_change", update.memory[0])]
            rule = f"-{update.rate:.12g} * {{0}}" + (f" + {settings.momentum!r} * {{1}}" if settings.momentum else "")
            operands = operands[: 1 + bool(settings.momentum)]
        added = Statement(self._flat("Theta", update.weights), "{0} + {1}", [self._theta(self._layer), change])
        if update.decay is not None:
            decay = self._flat("decay", update.decay)
            decay = replace(decay, values=np.abs(decay.values))
            added = Statement(added.result, "({0} + {1}) * {2}", [*added.operands, decay])
        return [Statement(change, rule, operands), added]

    def _names(self, layer: int) -> dict[str, tuple[str, str]]:
        return self._write.matrix_names(layer)

    def _in_order(self, left: Matrix, right: Matrix) -> list[Matrix]:
        return [right, left] if self._write.is_from_first else [left, right]

    def _vector(self, name: str, symbol: str, batch: Floats) -> Matrix:
        column = batch[:, [self._reading.sample]]
        return Matrix(name, symbol, column.T if self._write.is_from_first else column)

    def _of_units(self, what: str, layer: int) -> Matrix:
        return self._vector(*self._names(layer)[what], getattr(self._record, what)[layer])

    def _target(self) -> Matrix:
        assert self._record.y is not None
        return self._vector(self._write.target_letter, self._write.target_letter, self._record.y)

    def _biased(self) -> Matrix:
        below, bias, is_row = self._of_units("a", self._layer - 1), self._write.bias_input, self._write.is_from_first
        symbol = f"[{bias}{',' if is_row else ';'}{below.symbol}]"
        return Matrix(f"{below.name}_biased", symbol, np.insert(below.values, 0, bias, axis=int(is_row)))

    def _of_weights(self, what: str, values: Floats, layer: int | None = None) -> Matrix:
        word = what if len(what) == 1 else rf"\mathrm{{{what.replace('_', '~')}}}"
        name, symbol = self._names(layer or self._layer).get(what, (f"{what}{self._layer}", word))
        shown = self._write.shown(values)
        return Matrix(name, symbol, shown.T if self._write.is_from_first else shown)

    def _flat(self, what: str, flat: Floats) -> Matrix:
        return self._of_weights(what, self._network.by_layer(flat)[self._layer - 1])

    def _theta(self, layer: int) -> Matrix:
        return self._of_weights("Theta", self._network.weights[layer - 1], layer)
