"""What happens to one weight: its chain rule, its Δ, its gradient D, and its update."""

import numpy as np

from engine.explain import units
from engine.explain.parts import Unit, Weight
from engine.explain.reading import Reading
from engine.explain.writing import Equation, Token, Tokens, arithmetic, folded_sum
from engine.maths.optimisers import Adam
from engine.training.record import Update


def chain_rule(reading: Reading, weight: Weight) -> list[Equation]:
    """One sample's ∂E/∂Θ: each factor, then their product."""
    write, record = reading.notation, reading.record
    layer, unit, sample, part = weight.layer, weight.unit, reading.sample, Unit(weight.layer, weight.unit)
    a, z, theta = write.activation(layer, unit + 1), write.net(layer, unit + 1), write.weight_of(weight)
    if layer < reading.last:
        back = reading.number(record.returned[layer][unit, sample], "backward", part)
        steep = reading.number(record.slope[layer][unit, sample], "forward", part)
        factors = [
            reading.equation(_partial(write.error, a), *units.returned(reading, layer, unit), back, "by every path"),
            reading.equation(_partial(a, z), *units.slope(reading, layer, unit), steep, "the unit's slope"),
        ]
    else:
        whole = units.delta(reading, layer, unit)
        symbol = Token(_partial(write.error, z), is_latex=True, part=part)
        factors = [Equation(symbol, whole.formula, whole.numbers, whole.result, "the output's δ")]
    source = write.activation(layer - 1, weight.source)
    factors.append(
        reading.equation(_partial(z, theta), source, [], reading.input_of(weight), "what the weight carries")
    )
    formula = " · ".join(factor.symbol.text for factor in factors)
    numbers = arithmetic(" · ".join(f"{{{i}}}" for i in range(len(factors))), *(factor.result for factor in factors))
    value = record.delta[layer][unit, sample] * record.biased(layer - 1, sample)[weight.source] * write.sign(weight)
    product = reading.equation(
        _partial(write.error, theta), formula, numbers, reading.number(value, "backward", weight)
    )
    return [product, *factors]


def accumulation(reading: Reading, weight: Weight) -> Equation:
    """Δ takes in this sample."""
    write, (layer, unit, source) = reading.notation, weight
    before, after = (
        reading.number(totals[unit, source] * write.sign(weight), "backward", weight)
        for totals in (reading.record.accumulated(layer, reading.sample + taken) for taken in (0, 1))
    )
    formula = f"{write.total(weight)} + {write.delta(layer, unit + 1)} {write.activation(layer - 1, source)}"
    numbers = arithmetic("{0} + {1} · {2}", before, reading.delta(layer, unit), reading.input_of(weight))
    return reading.equation(write.total(weight), formula, numbers, after, assigns=True)


def total(reading: Reading, weight: Weight) -> Equation:
    """Δ over the whole batch at once."""
    write, record, (layer, unit, source) = reading.notation, reading.record, weight
    deltas = record.delta[layer][unit]
    inputs = record.a[layer - 1][source - 1] if source else np.full(record.size, write.bias_input)

    def term(sample: int) -> Tokens:
        return arithmetic(
            "{0} · {1}", reading.number(deltas[sample], "backward"), reading.number(inputs[sample], "forward")
        )

    formula = rf"\sum {write.delta(layer, unit + 1)} {write.activation(layer - 1, source)}"
    result = reading.of_weight(_update(reading).totals, weight, "backward")
    return reading.equation(write.total(weight), formula, folded_sum(deltas * inputs, term, reading.style), result)


def gradient(reading: Reading, weight: Weight) -> Equation:
    update = _update(reading)
    formula, numbers = _data_gradient(reading, weight)
    if penalty := _penalty_gradient(reading, weight):
        formula, numbers = f"{formula} + {penalty[0]}", arithmetic("{0} + {1}", numbers, penalty[1])
    result = reading.of_weight(update.gradient, weight, "backward")
    note = (
        ""
        if weight.source or not (reading.record.settings.l2 or reading.record.settings.l1)
        else "a bias pays no penalty"
    )
    return reading.equation(reading.notation.gradient(weight), formula, numbers, result, note)


def change(reading: Reading, weight: Weight) -> list[Equation]:
    """The optimiser's own terms, ending in the change."""
    return {"descent": _descent, "adam": _adam, "lbfgs": _lbfgs}[reading.record.settings.optimiser](reading, weight)


def new_weight(reading: Reading, weight: Weight) -> Equation:
    write, update = reading.notation, _update(reading)
    symbol, note = write.weight_of(weight), ""
    formula = f"{symbol} + {write.change(weight)}"
    numbers = arithmetic("{0} + {1}", reading.weight(weight), reading.of_weight(update.change, weight, "backward"))
    if update.decay is not None and weight.source:
        formula = rf"( {formula} ) · \mathrm{{decay}}"
        numbers = arithmetic("( {0} ) · {1}", numbers, reading.exact(reading.record.settings.decay))
        lost = reading.of_weight(update.weights - reading.record.network.flat - update.change, weight)
        note = f"decay's part is {lost.text}"
    return reading.equation(symbol, formula, numbers, reading.of_weight(update.weights, weight, "weight"), note, True)


def _data_gradient(reading: Reading, weight: Weight) -> tuple[str, Tokens]:
    update, symbol = _update(reading), reading.notation.total(weight)
    value = reading.of_weight(update.totals, weight, "backward")
    if update.is_summed:
        return symbol, [value]
    return f"{symbol} / B", arithmetic(f"{{0}} / {reading.record.size}", value)


def _penalty_gradient(reading: Reading, weight: Weight) -> tuple[str, Tokens] | None:
    record, symbol = reading.record, reading.notation.weight_of(weight)
    top, times = ("B", f"{record.size} · ") if _update(reading).is_summed else ("", "")
    formulas, numbers = [], list[Token]()
    for strength, name, of, pattern in (
        (record.settings.l2, r"\lambda", symbol, "{1}"),
        (record.settings.l1, r"\lambda_1", rf"\mathrm{{sign}} {symbol}", "sign( {1} )"),
    ):
        if strength and weight.source:
            formulas.append(rf"\frac{{{top}{name}}}{{m}} {of}")
            term = f"+ {times}{{0}} / {record.training_rows} · {pattern}"
            numbers += arithmetic(term, reading.exact(strength), reading.weight(weight))
    return (" + ".join(formulas), numbers[1:]) if formulas else None


def _descent(reading: Reading, weight: Weight) -> list[Equation]:
    write, update, record = reading.notation, _update(reading), reading.record
    rate, index = reading.exact(update.rate), weight.index_in(record.network)
    penalty_value = float(update.l2_term[index] + update.l1_term[index]) * (record.size if update.is_summed else 1)
    descent = float(update.workings["descent"][index]) * write.sign(weight)
    parts = []

    def add(name: str, formula: str, numbers: Tokens, value: float) -> None:
        parts.append(
            reading.equation(rf"\mathrm{{{name}~part}}", formula, numbers, reading.number(value, "backward", weight))
        )

    if penalty := _penalty_gradient(reading, weight):
        data, pull = _data_gradient(reading, weight), -update.rate * penalty_value
        add("gradient", f"− {write.rate} {data[0]}", arithmetic("− {0} · {1}", rate, data[1]), descent - pull)
        add("penalty", f"− {write.rate} ( {penalty[0]} )", arithmetic("− {0} · ( {1} )", rate, penalty[1]), pull)
    else:
        numbers = arithmetic("− {0} · {1}", rate, reading.of_weight(update.gradient, weight, "backward"))
        add("gradient", f"− {write.rate} {write.gradient(weight)}", numbers, descent)
    if momentum := record.settings.momentum:
        previous = reading.of_weight(update.memory[0], weight)
        numbers = arithmetic("{0} · {1}", reading.exact(momentum), previous)
        add("momentum", rf"{write.momentum} · \mathrm{{last~change}}", numbers, momentum * (previous.value or 0))
    result = reading.of_weight(update.change, weight, "backward")
    if len(parts) == 1:
        return [Equation(Token(write.change(weight), True, part=weight), parts[0].formula, parts[0].numbers, result)]
    numbers = arithmetic(" + ".join(f"{{{i}}}" for i in range(len(parts))), *(part.result for part in parts))
    return [*parts, reading.equation(write.change(weight), " + ".join(p.symbol.text for p in parts), numbers, result)]


def _adam(reading: Reading, weight: Weight) -> list[Equation]:
    write, update = reading.notation, _update(reading)
    index, symbol = weight.index_in(reading.record.network), write.gradient(weight)
    gradient = reading.of_weight(update.gradient, weight, "backward")
    beta1, beta2, epsilon = map(reading.exact, (Adam.BETA1, Adam.BETA2, Adam.EPSILON))
    old_mean, mean = (reading.of_weight(values, weight) for values in (update.memory[1], update.workings["mean"]))
    old_square, square = (reading.number(v[index], part=weight) for v in (update.memory[2], update.workings["square"]))
    rate, t = reading.number(float(update.workings["rate"])), update.steps
    blend = "{0} · {1} + ( 1 − {0} ) · {2}"
    return [
        reading.equation(
            "M", rf"\beta_1 M + ( 1 − \beta_1 ) {symbol}", arithmetic(blend, beta1, old_mean, gradient), mean,
            "the running mean of the gradient", assigns=True),
        reading.equation(
            "S", rf"\beta_2 S + ( 1 − \beta_2 ) ( {symbol} ) ²", arithmetic(f"{blend} ²", beta2, old_square, gradient),
            square, "and of its square", assigns=True),
        reading.equation(
            f"{write.rate}_t", rf"{write.rate} \sqrt{{1-\beta_2^t}} / ( 1 − \beta_1^t )",
            arithmetic(f"{{0}} · √( 1 − {{2}} ^ {t} ) / ( 1 − {{1}} ^ {t} )", reading.exact(update.rate), beta1, beta2),
            rate, f"at update {t:,}"),
        reading.equation(
            write.change(weight), rf"− {write.rate}_t M / ( \sqrt{{S}} + \epsilon )",
            arithmetic("− {0} · {1} / ( √( {2} ) + {3} )", rate, mean, square, epsilon),
            reading.of_weight(update.change, weight, "backward")),
    ]  # fmt: skip


def _lbfgs(reading: Reading, weight: Weight) -> list[Equation]:
    write, update = reading.notation, _update(reading)
    direction, length = (
        reading.of_weight(update.workings["direction"], weight),
        reading.number(float(update.workings["length"])),
    )
    return [
        reading.equation("d", r"− H \nabla", [], direction, "the gradient, bent by the curvature of recent steps"),
        reading.equation("t", "", [], length, "found by a search along that direction"),
        reading.equation(
            write.change(weight), "t · d", arithmetic("{0} · {1}", length, direction),
            reading.of_weight(update.change, weight, "backward")),
    ]  # fmt: skip


def _update(reading: Reading) -> Update:
    assert reading.record.update is not None
    return reading.record.update


def _partial(of: str, by: str) -> str:
    return rf"\frac{{\partial{{{of}}}}}{{\partial{{{by}}}}}"
