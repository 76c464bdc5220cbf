"""The course of the weights and gradients, read from the checkpoints of a run."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats, Indices
from engine.maths.network import count_weights
from engine.training.learner import State
from engine.training.snapshot import Snapshot


def kept_states(snapshot: Snapshot, most: int) -> list[State]:
    """About `most` moments at most, evenly spread from the start to the furthest point that is known."""
    checkpoints, stride = snapshot.checkpoints, 1
    # Doubling keeps the same moments from one frame to the next, so lines do not shimmer.
    while len(checkpoints) > most * stride:
        stride *= 2
    states = [checkpoint.state for checkpoint in checkpoints[::stride]]
    if states[-1] is not checkpoints[-1].state:
        states.append(checkpoints[-1].state)
    if snapshot.position > states[-1].position:
        weights, gradient = snapshot.network.flat, snapshot.gradient
        states.append(states[-1]._replace(position=snapshot.position, weights=weights, gradient=gradient))
    return states


def epochs_of(states: Sequence[State], rows: int) -> Floats:
    return np.array([state.position / rows for state in states])


def weight_paths(states: Sequence[State], indices: Indices) -> Floats:
    """A row for each of these places in the flat array, and a column for each moment."""
    return np.array([state.weights[indices] for state in states], float).T


def gradient_sizes(states: Sequence[State], sizes: tuple[int, ...]) -> Floats:
    """The root mean square of the gradient, with a row for each layer and a column for each moment."""
    edges = np.array([count_weights(sizes[: layer + 1]) for layer in range(len(sizes))])
    sums = [np.add.reduceat(np.square(state.gradient), edges[:-1]) for state in states]
    return np.asarray(np.sqrt(np.array(sums, float) / np.diff(edges)).T)


def most_travelled(states: Sequence[State], most: int) -> Indices:
    """The places of the weights that have ranged most widely, widest first."""
    ranges = np.ptp([state.weights for state in states], axis=0)
    places = np.argpartition(-ranges, most)[:most] if len(ranges) > most else np.arange(len(ranges))
    return places[np.argsort(-ranges[places], kind="stable")]


def running_mean(lines: Floats, reach: int) -> Floats:
    """Each finite value as the mean of the finite values within `reach` places of it along its row."""
    is_known, window = np.isfinite(lines), np.ones(2 * reach + 1)
    sums = np.array([np.convolve(row, window, "same") for row in np.where(is_known, lines, 0)])
    counts = np.array([np.convolve(row, window, "same") for row in is_known])
    return np.where(is_known, sums / counts.clip(1), np.nan)
