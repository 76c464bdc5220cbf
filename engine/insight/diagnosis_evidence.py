"""What a diagnosis looks at: a sample of rows passed through the network, and the errors of guessing."""

from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from engine.arrays import Floats, Indices
from engine.data.prepared import Prepared
from engine.data.splitting import Split
from engine.maths.backprop import Pass
from engine.maths.network import Network
from engine.training.snapshot import Snapshot

MULTIPLICATIONS = 10_000_000
MOST_ROWS, FEWEST_ROWS = 256, 16
GUESSED_VALUES = 30_000
GOLDEN = (5**0.5 - 1) / 2


class Guess(NamedTuple):
    """The error of giving every row the mean training target, whatever its inputs."""

    training: float
    validation: float


_guesses: WeakKeyDictionary[Prepared, dict[tuple[str, str], Guess]] = WeakKeyDictionary()


class Evidence:
    """Nothing here comes from a test row, or from an epoch after the snapshot's own."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.settings, self.network = snapshot, snapshot.settings, snapshot.network
        self.training: Floats = snapshot.errors[0, : snapshot.epoch + 1]
        self.validation: Floats = snapshot.errors[1, : snapshot.epoch + 1]
        self.has_validation = snapshot.data.count("validation") > 0

    @cached_property
    def sample(self) -> Pass:
        """Some of the training rows, passed forward and back."""
        data, network = self.snapshot.data, self.network
        rows = _spread_rows(data, "training", min(MOST_ROWS, MULTIPLICATIONS // len(network.flat)))
        x, sample = data.x[rows].T, network.new_pass(len(rows))
        sample.forward(x)
        sample.backward(x, data.y[rows].T)
        return sample

    @cached_property
    def guess(self) -> Guess:
        data, network = self.snapshot.data, self.network
        known, key = _guesses.setdefault(data, {}), (network.output, network.loss)
        if key not in known:
            known[key] = _guess(data, network)
        return known[key]

    @property
    def unexplained(self) -> float:
        """The training error as a share of the error of guessing: 1 has learned nothing, 0 everything."""
        return float(self.training[-1]) / self.guess.training if self.guess.training > 1e-5 else 0.0

    @property
    def epochs_unchanged(self) -> int:
        """How long the run has gone since the user last changed a setting or a weight."""
        snapshot = self.snapshot
        changed = max((each.position for each in snapshot.events if each.position <= snapshot.position), default=0)
        return (snapshot.position - changed) // snapshot.rows

    @property
    def has_ended(self) -> bool:
        stop = self.snapshot.stop
        return stop is not None and (self.snapshot.shows_result or self.snapshot.epoch >= stop.epoch)


def _spread_rows(data: Prepared, split: Split, most: int) -> Indices:
    """Steps of the golden ratio cover a sorted table evenly, and fall in with no period of a cyclic one."""
    count, most = data.count(split), max(most, FEWEST_ROWS)
    places = np.arange(count) if count <= most else (np.arange(most) * GOLDEN % 1 * count).astype(np.intp)
    return places + int(data.parts[split].start)


def _guess(data: Prepared, network: Network) -> Guess:
    training, validation = (
        data.y[_spread_rows(data, split, GUESSED_VALUES // data.y.shape[1])] for split in ("training", "validation")
    )
    mean = training.mean(axis=0, dtype=float)
    share = mean.clip(1e-9, 1 - 1e-9)
    bias = {"linear": mean, "logistic": np.log(share / (1 - share)), "softmax": np.log(share)}[network.output]
    guesser = Network([np.column_stack([bias, np.zeros_like(bias)])], (), network.output, network.loss)
    return Guess(*(guesser.cost(np.zeros((len(y), 1)), y) if len(y) else np.nan for y in (training, validation)))
