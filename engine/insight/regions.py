"""Which class wins in each cell of a plane, and by how much."""

import numpy as np

from engine.arrays import Floats, Indices


def winners(outputs: Floats) -> tuple[Indices, Floats]:
    """For outputs with a row for each unit: the class of each column, and its lead over the next, from 0 to 1."""
    if len(outputs) == 1:
        return (outputs[0] >= 0.5).astype(np.intp), np.abs(2 * outputs[0] - 1).clip(0, 1)
    best, second = outputs[0], np.full_like(outputs[0], -np.inf)
    classes = np.zeros(len(best), np.intp)
    # Row by row is several times quicker than sorting thousands of short columns.
    for index, row in enumerate(outputs[1:], 1):
        classes[row > best] = index
        best, second = np.maximum(best, row), np.maximum(second, np.minimum(best, row))
    return classes, (best - second).clip(0, 1)
