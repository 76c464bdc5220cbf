"""Predict, then reveal: which value of a step is asked for, and whether an answer is near enough."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal, InvalidOperation

from engine.explain.writing import Block, Equation, Token
from engine.training.steps import Stage, Step

# A student works from rounded numbers, so the last digit or two of an honest answer may differ.
RELATIVE_ALLOWANCE = 0.005


def is_close(text: str, value: float, slack: float = 0.0) -> bool:
    """Whether `text` is `value`, allowing for rounding. Raises ValueError if it is not a number."""
    try:
        answer = Decimal(text.strip().replace("−", "-").replace(",", "."))
    except InvalidOperation:
        raise ValueError(text) from None
    exponent = answer.as_tuple().exponent
    if not isinstance(exponent, int):
        raise ValueError(text)
    # Half a unit of the last digit given, though never so much that one digit would do for a whole answer.
    rounding = min(0.5 * 10.0 ** max(-300, min(exponent, 300)), 0.05 * abs(value))
    return abs(float(answer) - value) <= rounding + RELATIVE_ALLOWANCE * abs(value) + slack + 1e-12


def is_asked(step: Step) -> bool:
    return step.stage != Stage.SAMPLE and (step.stage != Stage.ERROR or step.record.y is not None)


def question_in(blocks: Sequence[Block], step: Step) -> Equation:
    """The equation whose result the student is to find: where the step ends up."""
    equations = [block for block in blocks if isinstance(block, Equation)]
    if step.stage != Stage.FORWARD:
        return equations[0]
    # For these the net input is all the work.
    return equations[0 if step.record.network.activations[step.layer - 1].name in ("relu", "linear") else -1]


def with_answer_hidden(blocks: Sequence[Block], question: Equation) -> list[Block]:
    """What comes after the question would give it away."""
    place = next(index for index, block in enumerate(blocks) if block is question)
    return [*blocks[:place], replace(question, result=Token("?", tone="rest"))]
