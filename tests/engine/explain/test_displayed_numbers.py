"""A student who types what is displayed into a calculator gets the engine's value."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from latex2mathml.converter import convert

from engine.data.features import FEATURES
from engine.explain.markdown import markdown
from engine.explain.matrices import as_code, statements
from engine.explain.notation import NOTATIONS
from engine.explain.parts import Unit, Weight
from engine.explain.quiz import is_close
from engine.explain.reading import Reading
from engine.explain.solution import worked_solution
from engine.explain.step import explain_part, explain_step
from engine.explain.writing import Equation, Style, format_number
from engine.maths.losses import PAIRS
from engine.sources import Opened, open_source
from engine.training.steps import Stage
from tests.strategies import methods, session_with, small_table

KEYS = {"−": "-", "·": "*", "[": "(", "]": ")", "²": "**2", "^": "**", "√": "sqrt"}
FUNCTIONS = {"ln": math.log, "max": max, "sign": np.sign, "π": math.pi, **vars(math)}
NOTATION = st.sampled_from(list(NOTATIONS))


def calculate(tokens):
    typed = " ".join(token.text for token in tokens)
    return eval("".join(KEYS.get(key, key) for key in typed), dict(FUNCTIONS))


def equations_in(blocks):
    return [block for block in blocks if isinstance(block, Equation)]


def assert_adds_up(blocks, tolerance=1e-8):
    for equation in equations_in(blocks):
        assert calculate([equation.result]) == pytest.approx(equation.result.value, abs=tolerance)
        if equation.numbers:
            assert calculate(equation.numbers) == pytest.approx(equation.result.value, abs=tolerance, rel=tolerance)


def steps_of_update(session, size="unit"):
    while True:
        session.forward(size)
        if session.step is None:
            return
        yield session.step
        if session.step.is_last:
            return


def weights_of(step):
    sources = range(1 + step.record.network.sizes[step.layer - 1])
    return [Weight(step.layer, step.unit, source) for source in sources] if step.stage >= Stage.ACCUMULATE else [None]


@pytest.mark.parametrize(("output", "loss"), PAIRS)
@pytest.mark.parametrize("notation", NOTATIONS)
@settings(max_examples=14)
@given(methods(), st.sampled_from([2, 3]))
def test_the_displayed_terms_of_every_step_give_the_engines_value(output, loss, notation, method, classes):
    session, style = session_with(method | {"output": output, "loss": loss}, classes), Style(notation, digits=12)
    session.forward("batch")
    for step in steps_of_update(session):
        for weight in weights_of(step):
            blocks = explain_step(step, session.run.data, style, weight)
            assert_adds_up(blocks)
            if step.stage == Stage.UPDATE:
                shown, engines = equations_in(blocks)[0].result.value, step.record.update.weights
                sign = -1 if notation == "marsland" and weight.source == 0 else 1
                assert shown * sign == engines[weight.index_in(step.record.network)]
    if session.step:
        assert session.step.record.update.weights.tobytes() == session.run.network.flat.tobytes()


@given(methods(), NOTATION)
def test_the_chain_rule_multiplies_out_to_the_samples_gradient(method, notation):
    session = session_with(method)
    session.trace(2)
    run, reading = session.run, Reading(session.step.record, 0, session.run.data, Style(notation, digits=12))
    for layer, gradient in enumerate(run.network.gradients(run.data.inputs[[2]], run.data.y[[2]]), 1):
        for (unit, source), value in np.ndenumerate(reading.notation.shown(gradient)):
            blocks = explain_part(reading, Weight(layer, unit, source))
            assert_adds_up([*blocks, *explain_part(reading, Unit(layer, unit))])
            assert equations_in(blocks)[0].result.value == pytest.approx(value, abs=1e-12)


@given(methods(), NOTATION)
def test_the_matrices_copied_as_numpy_compute_what_is_shown(method, notation):
    session = session_with(method)
    session.forward("batch")
    for step in steps_of_update(session, "layer"):
        lines = statements(Reading(step.record, step.sample, session.run.data, Style(notation)), step.stage, step.layer)
        exec(as_code(lines, "NumPy", 4), variables := {})
        for line in lines:
            np.testing.assert_allclose(variables[line.result.name], line.result.values, atol=1e-9)


@pytest.mark.parametrize(
    ("notation", "language", "expected"),
    [
        (
            "ng",
            "Octave",
            "Theta1 = [0.35, 0.15, 0.2; 0.35, 0.25, 0.3];\n"
            "x_biased = [1.0; 0.05; 0.1];\nz2 = Theta1 * x_biased\na2 = 1 ./ (1 + exp(-z2))\n",
        ),
        (
            "marsland",
            "Octave",
            "x_biased = [-1.0, 0.05, 0.1];\nV = [-0.35, -0.35; 0.15, 0.25; 0.2, 0.3];\nh_h = x_biased * V\n",
        ),
        ("ng", "LaTeX", r"\begin{bmatrix} 0.3775 \\ 0.3925 \end{bmatrix}"),
    ],
)
def test_matrices_are_copied_the_way_each_course_writes_them(notation, language, expected):
    session = open_source("worked-example").start()
    reading = Reading(*session.next_record(), session.run.data, Style(notation))
    assert expected in as_code(statements(reading, Stage.FORWARD, 1), language, 4)


@pytest.mark.parametrize("unfolded", [False, True])
def test_a_long_sum_folds_to_its_largest_terms_and_still_adds_up(unfolded):
    session = open_source("digits").start()
    session.forward("layer")
    session.forward("layer")
    blocks = explain_step(session.step, session.run.data, Style(digits=12, unfolded=unfolded))
    assert_adds_up(blocks)
    numbers = equations_in(blocks)[0].numbers
    assert (sum(token.text == "·" for token in numbers), numbers[-1].folded) == ((65, 0) if unfolded else (5, 60))


@pytest.mark.parametrize("output", ["logistic", "softmax"])
def test_the_error_of_a_saturated_output_can_still_be_worked_out(output):
    session = session_with({"hidden": (), "output": output, "init": "epsilon", "epsilon": 60})
    for sample in range(6):
        session.trace(sample)
        assert_adds_up(explain_step(session.step, session.run.data, Style()), tolerance=2e-2)


@pytest.mark.parametrize("source", ["circle", "plane", "seasons", "8-3-8", "wine"])
@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_worked_solution_adds_up_from_the_raw_row_and_is_valid_latex(source, notation):
    session = open_source(source).start({"hidden": 2} | ({"features": list(FEATURES)} if source == "circle" else {}))
    blocks = worked_solution(*session.next_record(), session.run.data, Style(notation, digits=12))
    assert_adds_up(blocks)
    for formula in re.findall(r"\$\$(.*?)\$\$", markdown(blocks), re.DOTALL)[::7]:
        assert not re.search(r">\\[a-z]", convert(formula))


def test_the_worked_example_shows_mazurs_numbers():
    session = open_source("worked-example").start()
    steps = steps_of_update(session, "layer")
    shown = {each.result.text for step in steps for each in equations_in(explain_step(step, session.run.data, Style()))}
    assert {"0.5933", "0.7514", "0.2984", "0.3589"} <= shown


def test_a_users_names_stay_text_in_markdown():
    table = small_table()
    columns = (replace(table.columns[0], name="$x_1$ <b>\n# *a*"), *table.columns[1:])
    session = Opened(replace(table, columns=columns)).start()
    text = markdown(worked_solution(*session.next_record(), session.run.data, Style()))
    assert r"“\$x\_1\$ \<b\> \# \*a\*”" in text
    assert "<b>" not in text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.59327, "0.5933"),
        (0.15, "0.15"),
        (-0.0, "0"),
        (0.150001, "0.1500"),
        (-0.00043856, "−0.000439"),
        (2e-9, "2e−9"),
    ],
)
def test_numbers_keep_enough_digits(value, text):
    assert format_number(value, 4) == text


@pytest.mark.parametrize(
    ("answer", "is_right"),
    [("0.5933", True), ("0,59", True), ("0.594", True), ("0.57", False), ("1", False), ("−0.5933", False)],
)
def test_an_answer_is_marked_with_allowance_for_rounding(answer, is_right):
    assert is_close(answer, 0.59327) == is_right
