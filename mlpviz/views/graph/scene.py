"""What the graph shows for a snapshot: the value on each edge, and what is lit."""

from dataclasses import dataclass
from math import log2, nan

import numpy as np

from engine.arrays import Floats
from engine.explain.notation import Notation
from engine.explain.parts import Part, Unit, Weight
from engine.explain.step import focus_of
from engine.training.snapshot import Snapshot
from engine.training.steps import Stage, Step
from mlpviz.viewing import Viewing

DIM, HALF_LIT, LIT = 0, 1, 2


@dataclass(frozen=True, eq=False)
class Scene:
    snapshot: Snapshot
    notation: Notation
    # For each layer but the inputs, shaped like its weights and signed as the notation has it.
    values: list[Floats]
    # How brightly each edge is lit: DIM, HALF_LIT or LIT. None if nothing is singled out.
    lit: list[np.ndarray] | None
    # The numbers to write on the edges of the unit in focus.
    captions: dict[Weight, float]
    focus: Part | None
    selected: Part | None
    # The student has yet to predict the result for the part in focus.
    is_asking: bool = False

    @property
    def step(self) -> Step | None:
        return self.snapshot.step

    @property
    def is_backward(self) -> bool:
        return self.step is not None and self.step.stage >= Stage.ERROR

    def activation(self, layer: int, unit: int) -> float | None:
        """Of the sample being stepped, once the forward pass has come this far. NaN while it is asked for."""
        step = self.step
        if step and (layer == 0 or unit < step.done(Stage.FORWARD, layer)):
            if self._is_secret(Stage.FORWARD, layer, unit):
                return nan
            return float(step.record.a[layer][unit, step.sample])
        return None

    def delta(self, layer: int, unit: int) -> float | None:
        step = self.step
        if step and layer and step.record.y is not None and unit < step.done(Stage.BACKWARD, layer):
            is_secret = self._is_secret(Stage.BACKWARD, layer, unit)
            return nan if is_secret else float(step.record.delta[layer][unit, step.sample])
        return None

    def _is_secret(self, stage: Stage, layer: int, unit: int) -> bool:
        return self.is_asking and self.step is not None and self.step.stage == stage and self.focus == Unit(layer, unit)


def build_scene(snapshot: Snapshot, viewing: Viewing, follows_paths: bool) -> Scene:
    """With `follows_paths`, a selected weight lights its ways to the outputs, whatever the step."""
    step, selected = snapshot.step, viewing.selected_in(snapshot)
    notation = viewing.choices.style.notation_for(snapshot.network)
    values = [notation.shown(matrix) for matrix in _edge_values(snapshot, viewing, notation)]
    if follows_paths and isinstance(selected, Weight):
        captions = {selected: float(values[selected.layer - 1][selected.unit, selected.source])}
        return Scene(snapshot, notation, values, _paths(values, selected), captions, selected, selected)
    if not step:
        return Scene(snapshot, notation, values, None, {}, None, selected)
    focus = focus_of(step, selected)
    is_asking, captions = viewing.hides_answer(snapshot), _captions(step, focus, notation)
    if is_asking and isinstance(focus, Weight):
        captions = {focus: nan}
    return Scene(snapshot, notation, values, _lit(step, focus, values), captions, focus, selected, is_asking)


def next_scale(scale: float, values: list[Floats], least: float) -> float:
    """The value at the end of the colour scale. It moves seldom, so that frames compare."""
    largest = max(least, *(float(np.abs(matrix).max()) for matrix in values))
    if not largest < 1e30:
        return scale or 1.0
    return scale if scale / 5 < largest <= scale * 1.4 else float(2.0 ** round(log2(largest)))


def _edge_values(snapshot: Snapshot, viewing: Viewing, notation: Notation) -> list[Floats]:
    step, network, colouring = snapshot.step, snapshot.network, viewing.choices.colouring
    update, layers = step.record.update if step else None, range(1, len(network.sizes))
    if colouring == "signal":
        reading = viewing.reading(snapshot)
        record = reading.record
        signals = [record.network.weights[i - 1] * record.biased(i - 1, reading.sample) for i in layers]
        # Weight times input is the same in both notations, so undo the sign that the caller will apply.
        return [notation.shown(signal) for signal in signals]
    if colouring == "gradient":
        if step and update and step.stage >= Stage.GRADIENT:
            return network.by_layer(update.gradient)
        if step and step.record.y is not None:
            return [step.record.contribution(layer, step.sample) for layer in layers]
        return network.by_layer(snapshot.gradient)
    if step and update and step.stage == Stage.UPDATE:
        if colouring == "change":
            return network.by_layer(update.change)
        pairs = zip(layers, step.record.network.weights, network.by_layer(update.weights), strict=True)
        return [
            np.vstack([new[: step.done(Stage.UPDATE, i)], old[step.done(Stage.UPDATE, i) :]]) for i, old, new in pairs
        ]
    return network.by_layer(snapshot.change) if colouring == "change" else network.weights


def _lit(step: Step, focus: Part | None, values: list[Floats]) -> list[np.ndarray]:
    """In a step of a whole layer, what is worked out stands out from the rest."""
    lit = [np.full(matrix.shape, DIM, np.int8) for matrix in values]

    def light(layer: int, units: range, level: int) -> None:
        if step.stage != Stage.BACKWARD:
            lit[layer - 1][units.start : units.stop] = level
        elif layer < len(values):
            lit[layer][:, 1 + units.start : 1 + units.stop] = level

    for layer in step.lit_layers() if focus else ():
        light(layer, step.lit_units(layer), HALF_LIT)
    if isinstance(focus, Unit):
        light(focus.layer, range(focus.unit, focus.unit + 1), LIT)
    elif focus:
        lit[focus.layer - 1][focus.unit, focus.source] = LIT
    return lit


def _paths(values: list[Floats], weight: Weight) -> list[np.ndarray]:
    lit = [np.full(matrix.shape, DIM, np.int8) for matrix in values]
    lit[weight.layer - 1][weight.unit, weight.source] = LIT
    for layer in range(weight.layer, len(values)):
        lit[layer][:, 1 + weight.unit if layer == weight.layer else slice(1, None)] = LIT
    return lit


def _captions(step: Step, focus: Part | None, notation: Notation) -> dict[Weight, float]:
    record, network = step.record, step.record.network
    if isinstance(focus, Unit) and step.stage == Stage.BACKWARD:
        above = focus.layer + 1
        edges = (
            [Weight(above, k, focus.unit + 1) for k in range(network.sizes[above])]
            if above < len(network.sizes)
            else []
        )
    elif isinstance(focus, Unit):
        edges = [Weight(*focus, source) for source in range(1 + network.sizes[focus.layer - 1])]
    else:
        edges = [focus] if focus else []
    if not edges:
        return {}
    layer = edges[0].layer
    if step.stage == Stage.ACCUMULATE:
        matrix = record.accumulated(layer, step.sample + 1)
    elif record.update and step.stage >= Stage.GRADIENT:
        matrix = network.by_layer(record.update.gradient if step.stage == Stage.GRADIENT else record.update.weights)[
            layer - 1
        ]
    else:
        matrix = network.weights[layer - 1]
    return {edge: float(matrix[edge.unit, edge.source]) * notation.sign(edge) for edge in edges}
