"""One network being trained: it takes the next batch and updates the weights. It knows nothing of the past."""

from typing import NamedTuple

import numpy as np

from engine import limits
from engine.arrays import Floats
from engine.data.prepared import Prepared
from engine.data.splitting import Split
from engine.errors import UserError
from engine.maths.backprop import Pass
from engine.maths.lbfgs import Lbfgs
from engine.maths.network import Network
from engine.maths.optimisers import Adam, Momentum, Optimiser
from engine.settings import Settings
from engine.training.batches import Batch, Batches


class State(NamedTuple):
    """Everything that training changes. With the data and the settings, it decides all that follows."""

    position: int
    weights: Floats
    gradient: Floats
    memory: Floats
    steps: int


def check_batch(data: Prepared, settings: Settings) -> None:
    if (values := settings.batch_size(data.count("training")) * sum(data.sizes(settings)[1:])) > limits.CELLS:
        raise UserError(
            f"One batch would hold {values:,} activations; the limit is {limits.CELLS:,}. Use smaller batches."
        )


class Learner:
    _slices: dict[Split, list[tuple[Pass, Floats, Floats, Floats]]]

    def __init__(self, data: Prepared, network: Network, settings: Settings) -> None:
        self.data, self.network = data, network
        self.rows = data.count("training")
        self.position = 0
        self.totals, self.gradient = np.zeros_like(network.flat), np.zeros_like(network.flat)
        # What the network made of each sample when its errors were last measured.
        self.outputs = np.full(data.y.shape[::-1], np.nan, network.dtype)
        self.settings = settings
        self.optimiser = self._new_optimiser()
        self._set_up()

    def configure(self, settings: Settings) -> None:
        """Carry on from the same weights with other training settings."""
        old, self.settings = self.settings, settings
        if settings.optimiser != old.optimiser:
            self.optimiser = self._new_optimiser()
        if settings != old:
            self._set_up()

    def compute_gradient(self) -> Batch:
        batch = sweep, x, y = self.batches.at(self.position)
        if self._forwarded_at != self.position:
            sweep.forward(x)
        sweep.backward(x, y)
        self.gradient_rule.compute(self.totals, sweep.samples, self.gradient)
        return batch

    def apply_gradient(self, samples: int) -> None:
        if self.settings.rate_halving:
            self.optimiser.rate[...] = self.settings.rate_in(self.position // self.rows)
        self.optimiser.step()
        if self.decay is not None:
            self.network.flat *= self.decay
        self.position += samples

    def measure(self) -> tuple[float, float]:
        """The mean error of the training and the validation rows, without the penalty."""
        validation = self.mean_error("validation") if self._slices["validation"] else np.nan
        training = self.mean_error("training")
        if self.settings.update == "batch" and self.position % self.rows == 0:
            # The next update would begin with the very pass that was just made.
            self._forwarded_at = self.position
        return training, validation

    def mean_error(self, split: Split) -> float:
        self._forwarded_at = -1
        total, count = 0.0, 0
        for sweep, x, y, outputs in self._slices[split]:
            sweep.forward(x)
            total += sweep.error(y)
            count += sweep.samples
            outputs[...] = sweep.output.a
        return total / count

    def state(self) -> State:
        optimiser = self.optimiser
        return State(
            self.position, self.network.flat.copy(), self.gradient.copy(), optimiser.memory.copy(), optimiser.steps
        )

    def restore(self, state: State) -> None:
        self.position, self.optimiser.steps, self.optimiser.is_stuck = state.position, state.steps, False
        self.gradient[:], self.optimiser.memory[:] = state.gradient, state.memory
        self.set_weights(state.weights)

    def set_weights(self, flat: Floats) -> None:
        self.network.flat[:] = flat
        self._forwarded_at = -1

    def _set_up(self) -> None:
        settings, data, network = self.settings, self.data, self.network
        self._passes: dict[int, Pass] = {}
        self._forwarded_at = -1
        self.batches = Batches(data.x[: self.rows], data.y[: self.rows], settings, self._pass_for)
        self._slices = {split: self._sliced(split) for split in data.parts}
        has_rate = settings.optimiser != "lbfgs"
        self.is_summed = has_rate and settings.combine == "sum"
        self.gradient_rule = network.gradient_rule(self.rows, settings.l2, settings.l1, self.is_summed)
        self.decay = None
        if has_rate and settings.decay != 1:
            self.decay = np.where(network.non_bias(), settings.decay, 1).astype(network.dtype)
        self.optimiser.rate[...], self.optimiser.momentum[...] = settings.rate, settings.momentum

    def _sliced(self, split: Split) -> list[tuple[Pass, Floats, Floats, Floats]]:
        part = self.data.parts[split]
        rows = self.rows if split == "training" and self.settings.update == "batch" else self.network.slice_rows
        spans = [slice(start, min(start + rows, part.stop)) for start in range(part.start, part.stop, rows)]
        x, y = self.data.x, self.data.y
        return [
            (self._pass_for(s.stop - s.start), x[s].T, np.ascontiguousarray(y[s].T), self.outputs[:, s]) for s in spans
        ]

    def _pass_for(self, samples: int) -> Pass:
        if samples not in self._passes:
            self._passes[samples] = self.network.new_pass(samples, self.totals)
        return self._passes[samples]

    def _new_optimiser(self) -> Optimiser:
        if self.settings.optimiser == "lbfgs":
            return Lbfgs(self.network.flat, self.gradient, self._cost_and_gradient)
        return (Adam if self.settings.optimiser == "adam" else Momentum)(self.network.flat, self.gradient)

    def _cost_and_gradient(self) -> float:
        self._forwarded_at = -1
        sweep, _, y = self.compute_gradient()
        return sweep.error(y) / sweep.samples + self.gradient_rule.penalty()
