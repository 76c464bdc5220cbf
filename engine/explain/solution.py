"""A whole update as a worked solution."""

from collections.abc import Iterator
from itertools import islice

from engine.data.prepared import Prepared
from engine.explain import units, weights
from engine.explain.parts import Weight
from engine.explain.reading import Reading, capital
from engine.explain.step import explain_error, explain_sample, gradient_sentence, update_sentence
from engine.explain.writing import Block, Style, Text
from engine.training.record import Record

# In each layer, so that a wide network still gives a solution that a person could read.
MOST_UNITS, MOST_WEIGHTS = 16, 24


def worked_solution(record: Record, sample: int, data: Prepared, style: Style) -> list[Block]:
    """One sample of the batch is followed in full; the gradient and the update then take in all of them."""
    reading = Reading(record, sample, data, style)
    network, layers = record.network, range(1, reading.last + 1)
    activations = ", ".join(g.name for g in network.activations)
    blocks: list[Block] = [
        Text(f"{'One update' if record.update else 'One pass'}, worked out: {data.table.name}", heading=1),
        Text(
            f"A {'-'.join(map(str, network.sizes))} network ({activations}) with {network.loss} error, in "
            f"{reading.notation.title}'s notation. Numbers are rounded for showing only."
        ),
        Text("Sample", heading=2),
        *explain_sample(reading),
        Text("Forward", heading=2),
    ]
    for layer in layers:
        for unit in range(min(MOST_UNITS, network.sizes[layer])):
            blocks.append(Text(f"{capital(reading.unit_name(layer, unit))}:"))
            blocks += [units.net_input(reading, layer, unit), units.activation(reading, layer, unit)]
        blocks += _left_out(network.sizes[layer] - MOST_UNITS, "units")
    blocks += [Text("Error", heading=2), *explain_error(reading)]
    if record.y is None:
        return blocks
    blocks.append(Text("Backward", heading=2))
    for layer in reversed(layers):
        blocks += [units.delta(reading, layer, unit) for unit in range(min(MOST_UNITS, network.sizes[layer]))]
        blocks += _left_out(network.sizes[layer] - MOST_UNITS, "units")
    return blocks + list(_weights(reading))


def _weights(reading: Reading) -> Iterator[Block]:
    record = reading.record
    yield Text("Gradient and update" if record.update else "Gradient", heading=2)
    if record.size > 1:
        yield Text(f"The other {record.size - 1:,} samples of the batch go the same way, and each adds one term.")
    if record.update:
        yield Text(f"{gradient_sentence(reading)} {update_sentence(reading)}")
    for layer in range(reading.last, 0, -1):
        theta = record.network.weights[layer - 1]
        every = (Weight(layer, unit, source) for unit in range(len(theta)) for source in range(theta.shape[1]))
        for weight in islice(every, MOST_WEIGHTS):
            yield Text(f"{capital(reading.weight_name(weight))}:")
            if record.update:
                yield from (weights.total(reading, weight), weights.gradient(reading, weight))
                yield from (*weights.change(reading, weight), weights.new_weight(reading, weight))
            else:
                yield weights.accumulation(reading, weight)
        yield from _left_out(theta.size - MOST_WEIGHTS, "weights")


def _left_out(count: int, what: str) -> list[Block]:
    return [Text(f"The layer's other {what}, {count:,} of them, go the same way.")] if count > 0 else []
