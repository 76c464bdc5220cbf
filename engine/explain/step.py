"""One step of the cursor in words and numbers, and what a click on a unit or weight shows."""

import numpy as np

from engine.data.prepared import Prepared
from engine.explain import row, units, weights
from engine.explain.parts import Part, Unit, Weight
from engine.explain.reading import Reading, capital
from engine.explain.writing import Block, Style, Text
from engine.training.steps import Stage, Step


def focus_of(step: Step, chosen: Part | None) -> Part | None:
    """The unit or weight that is worked out in full: the user's choice if this step lights it, or else the first."""
    if step.stage in (Stage.SAMPLE, Stage.ERROR):
        return None
    is_lit = chosen is not None and chosen.unit in step.lit_units(chosen.layer)
    layer = step.layer if step.stage in (Stage.FORWARD, Stage.BACKWARD) else step.lit_layers()[-1]
    layer, unit = (chosen.layer, chosen.unit) if chosen and is_lit else (layer, _first_active(step, layer))
    if step.stage in (Stage.FORWARD, Stage.BACKWARD):
        return Unit(layer, unit)
    if is_lit and isinstance(chosen, Weight):
        return chosen
    # Pass over inputs that are 0 all through the batch, such as the blank corner of a picture.
    return Weight(layer, unit, 1 + int(np.argmax(step.record.a[layer - 1][:, :64].any(axis=1))))


def _first_active(step: Step, layer: int) -> int:
    """A ReLU that is off would show nothing but zeros. Weights keep to one unit all through the batch."""
    units, sample = step.lit_units(layer), step.sample if step.stage <= Stage.BACKWARD else 0
    return units[int(np.argmax(step.record.a[layer][units.start : units.stop, sample] != 0))]


def explain_step(step: Step, data: Prepared, style: Style, chosen: Part | None = None) -> list[Block]:
    reading, focus = Reading(step.record, step.sample, data, style), focus_of(step, chosen)
    if focus is None:
        return explain_sample(reading) if step.stage == Stage.SAMPLE else explain_error(reading)
    if isinstance(focus, Unit):
        sentence, equations = (_forward if step.stage == Stage.FORWARD else _backward)(reading, focus)
        others = " Click another lit unit for its sum." if len(step.lit_units(focus.layer)) > 1 else ""
        return [Text(sentence + others), *equations]
    name = reading.weight_name(focus)
    if step.stage == Stage.ACCUMULATE:
        letter = reading.notation.total_letter
        adds = f"Sample {step.sample + 1:,} of {step.record.size:,} adds" if step.record.size > 1 else "The sample adds"
        sentence = f"{adds} its share to {letter} for each weight: the δ at its end times the input at its start."
        return [Text(f"{sentence} This is {name}."), weights.accumulation(reading, focus)]
    if step.stage == Stage.GRADIENT:
        return [Text(f"{gradient_sentence(reading)} This is {name}."), weights.gradient(reading, focus)]
    # The result comes first, so that it is in view on a small screen, and then what it is made of.
    *parts, change = weights.change(reading, focus)
    equations = [weights.new_weight(reading, focus), change, *parts]
    return [Text(f"{update_sentence(reading)} This is {name}."), *equations]


def explain_part(reading: Reading, part: Part) -> list[Block]:
    """A weight's chain rule, or a unit's net input, activation and δ, for one sample."""
    has_target = reading.record.y is not None
    if isinstance(part, Weight):
        if not has_target:
            return [Text("The typed input has no target, so there is no error for this weight to affect.")]
        sentence = f"How {reading.weight_name(part)} affects the error of {reading.row_name()}."
        return [Text(sentence), *weights.chain_rule(reading, part)]
    heading = Text(f"{capital(reading.unit_name(*part))}, for {reading.row_name()}.")
    if part.layer == 0:
        return [heading, *row.one_input(reading, part.unit)]
    return [heading, *_forward(reading, part)[1], *(_backward(reading, part)[1] if has_target else ())]


def explain_sample(reading: Reading) -> list[Block]:
    record = reading.record
    if record.update is None:
        split = "" if record.samples is None else f", a {reading.data.split_of(int(record.samples[0]))} row,"
        sentence = f"{capital(reading.row_name())}{split} becomes the inputs. It is only traced, and trains nothing."
    else:
        place = f", sample {reading.sample + 1:,} of {record.size:,} in this batch," if record.size > 1 else ""
        sentence = (
            f"{capital(reading.row_name())} of {reading.data.table.name}{place} becomes the inputs and the target."
        )
    return [Text(sentence), *row.inputs_and_targets(reading)]


def explain_error(reading: Reading) -> list[Block]:
    if reading.record.y is None:
        return [
            Text("There is no target to compare with, so the pass ends at the prediction."),
            *row.prediction(reading),
        ]
    sentence = "The error measures how far this sample's outputs are from its targets."
    return [Text(sentence), units.error(reading), *row.prediction(reading)]


def gradient_sentence(reading: Reading) -> str:
    record, letter = reading.record, reading.notation.total_letter
    assert record.update is not None
    how = "as it is, summed over" if record.update.is_summed else "divided by"
    penalty = f", plus the penalty, shared among all m = {record.training_rows:,} training rows"
    has_penalty = record.settings.l2 or record.settings.l1
    return f"The gradient is {letter} {how} the batch size, B = {record.size:,}{penalty if has_penalty else ''}."


def update_sentence(reading: Reading) -> str:
    update = reading.record.update
    assert update is not None
    before, after = (reading.number(error).text for error in (update.error_before, update.error_after))
    whose = "the batch's mean error" if reading.record.size > 1 else "the sample's error"
    return f"Every weight takes its step, and {whose} goes from {before} to {after}."


def _forward(reading: Reading, part: Unit) -> tuple[str, list[Block]]:
    g = reading.record.network.activations[part.layer - 1].name
    does = {
        "logistic": "squashes the sum with the logistic function",
        "tanh": "squashes the sum with tanh",
        "relu": "keeps the sum only if it is positive",
        "linear": "passes the sum on as it is",
        "softmax": "takes its share of 1 among the outputs",
    }[g]
    bias = f"{reading.notation.bias_input:+d}".replace("-", "−")
    sentence = f"{capital(reading.unit_name(*part))} weighs its inputs, the bias input {bias} first, and {does}."
    return sentence, [units.net_input(reading, *part), units.activation(reading, *part)]


def _backward(reading: Reading, part: Unit) -> tuple[str, list[Block]]:
    name = reading.unit_name(*part)
    if part.layer == reading.last:
        sentence = f"The δ of {name} says how the error changes with its net input."
    else:
        sentence = (
            f"{capital(name)} collects the errors of the units it feeds, each through its weight, "
            "and scales the sum by the slope of its own activation."
        )
    return sentence, [units.delta(reading, *part)]
