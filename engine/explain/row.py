"""The two ends of a pass: from the row as it stands in the table, and to the prediction in the table's own terms."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from engine.data.dataset import Column
from engine.data.encoding import Code, NumberCode
from engine.data.features import FEATURES
from engine.explain.notation import SUBSCRIPTS
from engine.explain.parts import Unit
from engine.explain.reading import Reading
from engine.explain.writing import Block, Equation, Text, Token, arithmetic, bracket_negatives

LINES_SHOWN = 16


def inputs_and_targets(reading: Reading) -> list[Block]:
    encoder = reading.data.encoder
    blocks: list[Block] = _limited(reading, _inputs(reading), len(encoder.input_names) + 2 * bool(encoder.features))
    if reading.data.table.task == "compression":
        return [*blocks, Text("The targets are the inputs themselves.")]
    if reading.record.y is not None:
        results = map(reading.y, range(len(encoder.output_names)))
        targets = _encoded(reading, encoder.targets, reading.notation.target_letter, results)
        blocks += _limited(reading, targets, len(encoder.output_names))
    return blocks


def one_input(reading: Reading, unit: int) -> list[Equation]:
    """How one input came about, led by the two scaled columns if it is made from them."""
    scaled = 2 * bool(reading.data.encoder.features)
    equations = list(islice(_inputs(reading), scaled + unit + 1))
    return [*equations[:scaled], equations[-1]]


def prediction(reading: Reading) -> list[Block]:
    encoder, record = reading.data.encoder, reading.record
    outputs = record.a[-1][:, [reading.sample]].T
    if not encoder.classes:
        return _limited(reading, _unscaled(reading), len(encoder.output_names))
    chosen = int(encoder.class_indices(outputs)[0])
    if outputs.size == 1:
        why = f"The output, {reading.a(reading.last, 0).text}, is {'at least' if chosen else 'below'} 0.5"
    else:
        why = f"The strongest output is {reading.a(reading.last, chosen).text}"
    text = f"{why}, so the prediction is “{encoder.classes[chosen]}”"
    if record.y is not None:
        actual = int(encoder.class_indices(record.y[:, [reading.sample]].T)[0])
        text += ", which is right" if actual == chosen else f", but the row is “{encoder.classes[actual]}”"
    return [Text(f"{text}.")]


def _limited(reading: Reading, equations: Iterator[Equation], count: int) -> list[Block]:
    if reading.style.unfolded or count <= LINES_SHOWN + 1:
        return list(equations)
    return [*islice(equations, LINES_SHOWN), Text(f"… and {count - LINES_SHOWN:,} more.")]


def _inputs(reading: Reading) -> Iterator[Equation]:
    encoder = reading.data.encoder
    results = (reading.a(0, unit) for unit in range(len(encoder.input_names)))
    if not encoder.features:
        yield from _encoded(reading, encoder.inputs, "x", results)
        return
    cells = [(code, *_cell(reading, code)) for code in encoder.inputs if isinstance(code, NumberCode)]
    scaled = [reading.number(code.scale(column.values[[row]])[0]) for code, column, row in cells]
    yield from _encoded(reading, encoder.inputs, "s", iter(scaled))
    for unit, (key, result) in enumerate(zip(encoder.features, results, strict=True)):
        numbers = bracket_negatives(arithmetic(FEATURES[key].arithmetic, *scaled))
        yield Equation(_symbol("x", unit, result), [], numbers, result, FEATURES[key].pattern.format("s₁", "s₂"))


def _encoded(reading: Reading, codes: tuple[Code, ...], letter: str, results: Iterator[Token]) -> Iterator[Equation]:
    scaling = {
        "standard": "less its mean, over its standard deviation",
        "range": "less its least value, over its range",
    }
    is_ranged = reading.data.table.image or (letter not in "xs" and reading.record.network.output == "logistic")
    how = scaling["range" if is_ranged else reading.record.settings.scaling.replace("none", "range")]
    place = 0
    for code in codes:
        column, row = _cell(reading, code)
        cell = column.cell(row)
        for label in (None,) if isinstance(code, NumberCode) else code.labels[code.single :]:
            result, numbers = next(results), []
            if isinstance(code, NumberCode):
                value = reading.exact(column.values[row]) if cell else reading.number(code.fill)
                note = f"“{code.column}” is {cell or 'empty, so it gets the training mean'}"
                if (code.centre, code.spread) != (0, 1):
                    centre, spread = reading.number(code.centre), reading.number(code.spread)
                    numbers = bracket_negatives(arithmetic("( {0} − {1} ) / {2}", value, centre, spread))
                    note += f": {how}" if place == 0 else ""
            else:
                has = f"“{cell}”" if cell else f"empty, so it counts as the commonest, “{code.fill}”"
                note = f"“{code.column}” is {has}" + ("" if (cell or code.fill) == label else f", not “{label}”")
            yield Equation(_symbol(letter, place, result), [], numbers, result, note)
            place += 1


def _unscaled(reading: Reading) -> Iterator[Equation]:
    encoder, last = reading.data.encoder, reading.last
    own = encoder.in_own_units(reading.record.a[-1][:, reading.sample].astype(np.float64))
    codes = [code for code in encoder.targets for _ in code.names]
    for unit, (code, name) in enumerate(zip(codes, encoder.output_names, strict=True)):
        numbers, note = [], f"for “{name}”"
        if isinstance(code, NumberCode) and (code.centre, code.spread) != (0, 1):
            scale = (reading.number(code.spread), reading.number(code.centre))
            numbers = bracket_negatives(arithmetic("{0} · {1} + {2}", reading.a(last, unit), *scale))
            note += ", with the scaling undone"
        if reading.record.y is not None and isinstance(code, NumberCode):
            column, row = _cell(reading, code)
            note += f"; the row has {column.cell(row) or 'a gap'}"
        part = Unit(last, unit)
        yield Equation(Token("prediction", part=part), [], numbers, reading.number(own[unit], "forward", part), note)


def _cell(reading: Reading, code: Code) -> tuple[Column, int]:
    samples = reading.record.samples
    return reading.columns[code.column], 0 if samples is None else int(reading.data.rows[samples[reading.sample]])


def _symbol(letter: str, place: int, result: Token) -> Token:
    return Token(letter + str(place + 1).translate(SUBSCRIPTS), part=result.part)
