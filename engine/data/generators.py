"""Random patterns to learn. Each gives its input columns, then its target."""

import numpy as np
from numpy import cos, pi, sin
from numpy.random import Generator

from engine.arrays import Floats
from engine.settings import Settings

Columns = list[Floats]


def circle(settings: Settings, random: Generator) -> Columns:
    inside = _classes(settings.size, 2)
    radius = np.where(inside, 0.5 * np.sqrt(random.random(settings.size)), random.uniform(0.7, 1, settings.size))
    angle = random.uniform(0, 2 * pi, settings.size)
    return [*_scattered(settings, random, radius * cos(angle), radius * sin(angle)), inside]


def quadrants(settings: Settings, random: Generator) -> Columns:
    x1, x2 = random.uniform(0.05, 1, (2, settings.size)) * random.choice([-1, 1], (2, settings.size))
    return [*_scattered(settings, random, x1, x2), (x1 * x2 > 0).astype(float)]


def blobs(settings: Settings, random: Generator) -> Columns:
    blob = _classes(settings.size, settings.classes)
    angle = pi / 4 + 2 * pi * blob / settings.classes
    centres = np.array([cos(angle), sin(angle)]) + random.normal(0, 0.1, (2, settings.size))
    return [*_scattered(settings, random, *centres), blob]


def moons(settings: Settings, random: Generator) -> Columns:
    lower = _classes(settings.size, 2)
    angle, flip = random.uniform(0, pi, settings.size), 1 - 2 * lower
    return [*_scattered(settings, random, flip * (cos(angle) - 0.5), flip * (sin(angle) - 0.25)), lower]


def spirals(settings: Settings, random: Generator) -> Columns:
    arm = _classes(settings.size, 2)
    radius = np.sqrt(random.uniform(0.01, 1, settings.size))
    angle = 3 * pi * radius + pi * arm
    return [*_scattered(settings, random, radius * cos(angle), radius * sin(angle)), arm]


def sine(settings: Settings, random: Generator) -> Columns:
    x = np.sort(random.random(settings.size))
    return [x, *_scattered(settings, random, sin(2 * pi * x))]


def plane(settings: Settings, random: Generator) -> Columns:
    x1, x2 = random.uniform(-1, 1, (2, settings.size))
    return [x1, x2, *_scattered(settings, random, 0.6 * x1 + 0.4 * x2)]


def bumps(settings: Settings, random: Generator) -> Columns:
    x1, x2 = random.uniform(-1, 1, (2, settings.size))
    return [x1, x2, *_scattered(settings, random, sin(pi * x1) * cos(pi * x2))]


def seasons(settings: Settings, random: Generator) -> Columns:
    """A twelve-step season with an overtone, on a slow swell."""
    time = np.arange(settings.size)
    level = sin(2 * pi * time / 12) + 0.5 * sin(2 * pi * time / 6 + 1) + 0.6 * sin(2 * pi * time / 55)
    return _scattered(settings, random, level)


def _classes(size: int, count: int) -> Floats:
    return np.arange(size, dtype=float) % count


def _scattered(settings: Settings, random: Generator, *columns: Floats) -> Columns:
    return [column + random.normal(0, settings.noise, settings.size) for column in columns]
