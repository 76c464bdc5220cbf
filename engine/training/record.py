"""A frozen copy of all that the real pass computed for one batch. Stepping is a cursor over it."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from engine.arrays import Floats, Indices
from engine.data.dataset import Column
from engine.data.prepared import Prepared
from engine.maths.backprop import Pass
from engine.maths.network import Network
from engine.settings import Settings
from engine.training.run import Run


@dataclass(frozen=True, eq=False)
class Update:
    """From Δ to the new weights. The arrays are flat, like `Network.flat`."""

    totals: Floats
    l2_term: Floats
    l1_term: Floats
    gradient: Floats
    is_summed: bool
    rate: float
    # The optimiser's memory before the step, whose row 0 is the previous change; and its own terms.
    memory: Floats
    steps: int
    workings: dict[str, Floats]
    change: Floats
    decay: Floats | None
    weights: Floats
    # The mean error of the batch.
    error_before: float
    error_after: float


@dataclass(frozen=True, eq=False)
class Record:
    """Lists run over the layers, from 0 for the inputs; arrays have a row for each unit and a column for each sample.

    Layer 0 has only `a`, and the output layer no `returned` or `slope`: those entries are empty.
    """

    # With the weights that the pass used.
    network: Network
    settings: Settings
    training_rows: int
    # The samples' numbers in the prepared data; or, for an input that was typed in, one-row columns.
    samples: Indices | None
    typed: tuple[Column, ...]
    a: list[Floats]
    z: list[Floats]
    # None if there is no target, and then there was no backward pass.
    y: Floats | None
    error_terms: Floats
    returned: list[Floats]
    slope: list[Floats]
    delta: list[Floats]
    # None for a trace, which trains nothing.
    update: Update | None

    @property
    def size(self) -> int:
        return int(self.a[0].shape[1])

    def biased(self, layer: int, sample: int) -> Floats:
        """[1; a] of one sample."""
        return np.concatenate(([1.0], self.a[layer][:, sample]))

    def contribution(self, layer: int, sample: int) -> Floats:
        """One sample's ∂E/∂Θ for the weights into `layer`."""
        return np.outer(self.delta[layer][:, sample], self.biased(layer - 1, sample))

    def accumulated(self, layer: int, samples: int) -> Floats:
        """Δ for the weights into `layer`, after the first `samples` of the batch."""
        if self.update and samples == self.size:
            return self.network.by_layer(self.update.totals)[layer - 1]
        delta = self.delta[layer][:, :samples]
        return np.column_stack([delta.sum(axis=1), delta @ self.a[layer - 1][:, :samples].T])


class Traceable(Protocol):
    """A run, or a snapshot of one."""

    @property
    def data(self) -> Prepared: ...
    @property
    def network(self) -> Network: ...
    @property
    def settings(self) -> Settings: ...
    @property
    def rows(self) -> int: ...


def record_update(run: Run) -> Record:
    """Make the run's next update for real, copy what it computed, and take it back."""
    learner, network = run.learner, run.network.copy()
    before, samples = learner.state(), learner.batches.samples_at(learner.position).copy()
    with np.errstate(all="ignore"):
        sweep, x, y = learner.compute_gradient()
        error = sweep.error(y) / sweep.samples
        arrays = _copy_pass(sweep, x, y)
        rule, optimiser = learner.gradient_rule, learner.optimiser
        parts = [array.copy() for array in (learner.totals, rule.l2_term, rule.l1_term, learner.gradient)]
        learner.apply_gradient(sweep.samples)
        sweep.forward(x)
        update = Update(
            parts[0],
            parts[1],
            parts[2],
            parts[3],
            learner.is_summed,
            float(optimiser.rate),
            before.memory,
            optimiser.steps,
            optimiser.workings(),
            optimiser.change.copy(),
            learner.decay,
            run.network.flat.copy(),
            error,
            sweep.error(y) / sweep.samples,
        )
    learner.restore(before)
    return Record(network, run.settings, run.rows, samples, (), *arrays, update)


def record_trace(run: Traceable, sample: int | None, typed: tuple[Column, ...] = ()) -> Record:
    """Pass one sample of any split, or one typed row, through the network without training on it."""
    encoder, network, only = run.data.encoder, run.network.copy(), np.arange(1)
    if sample is None:
        has_target = {code.column for code in encoder.targets} <= {column.name for column in typed}
        x = np.insert(encoder.encode_inputs(typed, only), 0, 1, axis=1)
        y = encoder.encode_targets(typed, only) if has_target else None
    else:
        x, y = run.data.x[[sample]], run.data.y[[sample]]
    sweep = network.new_pass(1)
    with np.errstate(all="ignore"):
        x, y = x.T.astype(network.dtype), None if y is None else y.T.astype(network.dtype)
        sweep.forward(x)
        if y is not None:
            sweep.error(y)
            sweep.backward(x, y)
    samples = None if sample is None else np.array([sample])
    return Record(network, run.settings, run.rows, samples, typed, *_copy_pass(sweep, x, y), None)


def _copy_pass(
    sweep: Pass, x: Floats, y: Floats | None
) -> tuple[list[Floats], list[Floats], Floats | None, Floats, list[Floats], list[Floats], list[Floats]]:
    none: Floats = np.empty((0, sweep.samples))
    layers, hidden = sweep.layers, sweep.layers[:-1]
    return (
        [x[1:].copy("K") if x.flags.writeable else x[1:], *(layer.a.copy() for layer in layers)],
        [none, *(layer.z.copy() for layer in layers)],
        None if y is None else y.copy(),
        none if y is None else sweep.terms.copy(),
        [] if y is None else [none, *(layer.returned.copy() for layer in hidden), none],
        [] if y is None else [none, *(layer.slope.copy() for layer in hidden), none],
        [] if y is None else [none, *(layer.delta.copy() for layer in layers)],
    )
