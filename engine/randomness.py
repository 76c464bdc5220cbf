"""Independent random streams from one seed, so that changing one thing does not reshuffle another."""

from typing import Literal

import numpy as np

Purpose = Literal["data", "split", "weights", "order"]
_STREAMS = {"data": 0, "split": 1, "weights": 2, "order": 3}


def bits_for(purpose: Purpose, *seeds: int) -> np.random.PCG64:
    """NumPy promises that a bit generator's raw output never changes, so a saved run resumes under any version."""
    return np.random.PCG64([_STREAMS[purpose], *seeds])


def random_for(purpose: Purpose, *seeds: int) -> np.random.Generator:
    return np.random.Generator(bits_for(purpose, *seeds))
