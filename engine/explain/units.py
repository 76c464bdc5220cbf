"""What one unit computes: forwards, its net input and activation; backwards, its δ."""

import numpy as np

from engine.explain.parts import Unit, Weight
from engine.explain.reading import Reading
from engine.explain.writing import Equation, Tokens, arithmetic, folded_sum


def net_input(reading: Reading, layer: int, unit: int) -> Equation:
    write, record = reading.notation, reading.record

    def term(source: int) -> Tokens:
        weight = Weight(layer, unit, source)
        return arithmetic("{0} · {1}", reading.weight(weight), reading.input_of(weight))

    products = record.network.weights[layer - 1][unit] * record.biased(layer - 1, reading.sample)
    formula = rf"\sum_j {write.weight(layer, unit + 1, 'j')} {write.activation(layer - 1, 'j')}"
    numbers = folded_sum(products, term, reading.style)
    return reading.equation(write.net(layer, unit + 1), formula, numbers, reading.z(layer, unit))


def activation(reading: Reading, layer: int, unit: int) -> Equation:
    write, g = reading.notation, reading.record.network.activations[layer - 1]
    symbol, z = write.net(layer, unit + 1), reading.z(layer, unit)
    if g.name == "logistic":
        beta, times = (r"\beta ", "{1} · ") if g.beta != 1 else ("", "")
        formula = rf"\frac{{1}}{{1+e^{{-{beta.strip()}{{{symbol}}}}}}}"
        numbers = arithmetic(f"1 / ( 1 + exp( − {times}{{0}} ) )", z, reading.exact(g.beta))
    elif g.name == "softmax":
        formula = rf"\frac{{\exp({symbol})}}{{\sum_k\exp({write.net(layer, 'k')})}}"
        with np.errstate(over="ignore"):
            powers = np.exp(reading.record.z[layer][:, reading.sample].astype(np.float64))
        total = folded_sum(powers, lambda k: arithmetic("exp( {0} )", reading.z(layer, k)), reading.style)
        numbers = arithmetic("exp( {0} ) / [ {1} ]", z, total)
    else:
        formula, pattern = {
            "tanh": (rf"\tanh ( {symbol} )", "tanh( {0} )"),
            "relu": (rf"\max ( 0 , {symbol} )", "max( 0 , {0} )"),
            "linear": (symbol, ""),
        }[g.name]
        numbers = arithmetic(pattern, z)
    return reading.equation(write.activation(layer, unit + 1), formula, numbers, reading.a(layer, unit))


def error(reading: Reading) -> Equation:
    write, network, last = reading.notation, reading.record.network, reading.last
    a, y = write.activation(last, "k"), write.target("k")
    terms = reading.record.error_terms[:, reading.sample]
    if network.loss == "squared":
        formula, whole, each, inside = rf"\frac{{1}}{{2}} \sum_k ( {a} − {y} ) ²", "0.5 · [ {0} ]", "( {0} − {1} ) ²", 2
    elif network.output == "softmax":
        formula, whole, each, inside = rf"− \sum_k {y} \ln {a}", "− [ {0} ]", "{1} · ln( {0} )", -1
    else:
        formula = rf"− \sum_k [ {y} \ln {a} + ( 1 − {y} ) \ln ( 1 − {a} ) ]"
        whole, each, inside = "− [ {0} ]", "{1} · ln( {0} ) + ( 1 − {1} ) · ln( 1 − {0} )", -1

    def term(k: int) -> Tokens:
        output, target = reading.a(last, k), reading.y(k)
        if network.loss == "squared" or output.text.rstrip("0").rstrip(".") not in ("", "1"):
            return arithmetic(each, output, target)
        # The output shows as 0 or 1, and no calculator could take the logarithm from that. Net inputs still serve.
        if network.output == "softmax":
            return [reading.number(-terms[k], part=Unit(last, k))]
        steep = reading.number(network.beta * reading.record.z[last][k, reading.sample], "forward", Unit(last, k))
        return arithmetic("{1} · {0} − ln( 1 + exp( {0} ) )", steep, target)

    numbers = arithmetic(whole, folded_sum(terms * inside, term, reading.style))
    return reading.equation(write.error, formula, numbers, reading.number(terms.sum(), "backward"))


def slope(reading: Reading, layer: int, unit: int) -> tuple[str, Tokens]:
    """g′(z), as a formula and with numbers."""
    g, a = reading.record.network.activations[layer - 1], reading.a(layer, unit)
    symbol = reading.notation.activation(layer, unit + 1)
    if g.name == "logistic":
        beta, times = (r"\beta ", "{1} · ") if g.beta != 1 else ("", "")
        return f"{beta}{symbol} ( 1 − {symbol} )", arithmetic(f"{times}{{0}} · ( 1 − {{0}} )", a, reading.exact(g.beta))
    if g.name == "tanh":
        return f"( 1 − ( {symbol} ) ² )", arithmetic("( 1 − {0} ² )", a)
    if g.name == "relu":
        recorded = reading.number(reading.record.slope[layer][unit, reading.sample], part=Unit(layer, unit))
        return f"[ {reading.notation.net(layer, unit + 1)} > 0 ]", [recorded]
    return "1", arithmetic("1")


def returned(reading: Reading, layer: int, unit: int) -> tuple[str, Tokens]:
    """The error that comes back to a hidden unit from the layer above."""
    write, record, above = reading.notation, reading.record, layer + 1

    def term(k: int) -> Tokens:
        return arithmetic("{0} · {1}", reading.weight(Weight(above, k, unit + 1)), reading.delta(above, k))

    products = record.network.weights[layer][:, unit + 1] * record.delta[above][:, reading.sample]
    formula = rf"\sum_k {write.weight(above, 'k', unit + 1)} {write.delta(above, 'k')}"
    return formula, folded_sum(products, term, reading.style)


def delta(reading: Reading, layer: int, unit: int) -> Equation:
    if layer < reading.last:
        (back, back_numbers), (steep, steep_numbers) = returned(reading, layer, unit), slope(reading, layer, unit)
        formula, numbers = f"[ {back} ] · {steep}", arithmetic("[ {0} ] · {1}", back_numbers, steep_numbers)
    else:
        formula, numbers = _output_delta(reading, unit)
    note = ""
    if reading.record.network.activations[layer - 1].name == "relu":
        z = reading.z(layer, unit)
        note = f"ReLU's slope is {int((z.value or 0) > 0)}, as the net input is {z.text}"
    return reading.equation(reading.notation.delta(layer, unit + 1), formula, numbers, reading.delta(layer, unit), note)


def _output_delta(reading: Reading, unit: int) -> tuple[str, Tokens]:
    write, record, last = reading.notation, reading.record, reading.last
    network, a = record.network, write.activation(last, unit + 1)
    miss, numbers = f"{a} − {write.target(unit + 1)}", arithmetic("{0} − {1}", reading.a(last, unit), reading.y(unit))
    if network.loss == "squared" and network.output == "logistic":
        steep, steep_numbers = slope(reading, last, unit)
        return f"( {miss} ) · {steep}", arithmetic("( {0} ) · {1}", numbers, steep_numbers)
    if network.loss == "squared" and network.output == "softmax":
        assert record.y is not None
        outputs, own = record.a[last][:, reading.sample], reading.a(last, unit)

        def term(k: int) -> Tokens:
            pattern = f"( {{0}} − {{1}} ) · {{0}} · ( {int(k == unit)} − {{2}} )"
            return arithmetic(pattern, reading.a(last, k), reading.y(k), own)

        values = (outputs - record.y[:, reading.sample]) * outputs * ((np.arange(len(outputs)) == unit) - outputs[unit])
        each = write.activation(last, "k")
        formula = rf"\sum_k ( {each} − {write.target('k')} ) {each} ( [ k={unit + 1} ] − {a} )"
        return formula, folded_sum(values, term, reading.style)
    if network.output == "logistic" and network.beta != 1:
        return rf"\beta ( {miss} )", arithmetic("{0} · ( {1} )", reading.exact(network.beta), numbers)
    return miss, numbers
