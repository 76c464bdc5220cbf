"""The cost over two weights, while all the others are held as they are."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.insight.planes import ACTIVATION_COST
from engine.insight.samples import some_of
from engine.insight.spans import Span, span_of
from engine.progress import Progress, unwatched
from engine.training.snapshot import Snapshot

# The multiplications allowed for one survey, and its points along each side.
WHILE_PLAYING, AT_REST = (300_000_000, 15), (6_000_000_000, 33)
FEWEST_ROWS, MOST_ROWS, PICTURE = 16, 1000, 320


@dataclass(frozen=True, eq=False)
class Landscape:
    # The two weights' places in the flat array.
    indices: tuple[int, int]
    spans: tuple[Span, ...]
    # The cost at evenly spaced points from edge to edge, top row first, and how many training rows it was taken on.
    costs: Floats
    rows: int
    errors: Span
    lowest: tuple[float, float]
    # A smooth picture of the costs, from 0 for the least to 1 for the most, with more detail near the least.
    heights: Floats


def landscape_spans(path: Floats, before: Landscape | None) -> tuple[Span, ...]:
    """Room around a path of (across, up) points. The spans of `before` serve while the path stays well inside."""
    spans = []
    for axis, values in enumerate(path.T):
        needed, old = span_of(values), before.spans[axis] if before else None
        spare = max(1.0, 0.6 * needed.size)
        if old and old.low + spare / 3 < needed.low and needed.high < old.high - spare / 3:
            spans.append(old)
        else:
            spans.append(Span(needed.low - spare, needed.high + spare))
    return tuple(spans)


def survey(
    snapshot: Snapshot, indices: tuple[int, int], spans: tuple[Span, ...], progress: Progress = unwatched
) -> Landscape:
    """J, penalties included, since that is what training descends. Slow: call it off the GUI thread."""
    network, data, settings = snapshot.network.copy(), snapshot.data, snapshot.settings
    budget, side = WHILE_PLAYING if snapshot.playing else AT_REST
    affordable = budget // (side * side * (len(network.flat) + ACTIVATION_COST * sum(network.sizes[1:])))
    samples = some_of(snapshot.rows, max(FEWEST_ROWS, min(MOST_ROWS, affordable)))
    x, y = np.ascontiguousarray(data.x[samples].T), np.ascontiguousarray(data.y[samples].T)
    sweep, rule = network.new_pass(len(samples)), network.gradient_rule(snapshot.rows, settings.l2, settings.l1)
    across, up = np.linspace(*spans[0], side), np.linspace(*spans[1], side)[::-1]
    costs = np.empty((side, side))
    with np.errstate(all="ignore"):
        for row, column in np.ndindex(side, side):
            progress(row / side)
            network.flat[indices[0]], network.flat[indices[1]] = across[column], up[row]
            sweep.forward(x)
            costs[row, column] = sweep.error(y) / len(samples) + (rule.penalty() if settings.l2 or settings.l1 else 0)
    errors = span_of(costs)
    shares = (np.where(np.isfinite(costs), costs, errors.high) - errors.low) / errors.size
    least_row, least_column = divmod(int(shares.argmin()), side)
    lowest = float(across[least_column]), float(up[least_row])
    return Landscape(indices, spans, costs, len(samples), errors, lowest, np.sqrt(_enlarged(shares).clip(0, 0.999)))


def _enlarged(grid: Floats) -> Floats:
    # SciPy takes a moment to load, so only this view waits for it, and off the GUI thread.
    from scipy.interpolate import RectBivariateSpline

    coarse, fine = np.linspace(0, 1, len(grid)), Span(0, 1).centres(PICTURE)
    return np.asarray(RectBivariateSpline(coarse, coarse, grid)(fine, fine))
