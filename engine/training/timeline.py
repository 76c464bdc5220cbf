"""All that is remembered of a run. From it, any moment of the run can be had again exactly."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.settings import Settings
from engine.training.learner import State
from engine.training.stopping import Stop

CHECKPOINT_BYTES = 24_000_000
MOST_CHECKPOINTS, FEWEST_CHECKPOINTS = 2048, 4


@dataclass(frozen=True, eq=False)
class Event:
    """Something that the user changed on the way: training settings, or weights by their place in the flat array."""

    position: int
    settings: Mapping[str, Any] = field(default_factory=dict)
    weights: Mapping[int, float] = field(default_factory=dict)


class Checkpoint(NamedTuple):
    state: State
    # How many of the events had been applied.
    applied: int

    @property
    def order(self) -> tuple[int, int]:
        return self.state.position, self.applied


class Curves:
    """The training and validation error of each epoch. It only grows, so a view of it stays true."""

    def __init__(self, errors: Floats | None = None) -> None:
        self.count = 0 if errors is None else errors.shape[1]
        self._grow(np.empty((2, 0)) if errors is None else errors)

    @property
    def errors(self) -> Floats:
        """Two rows: training, then validation (NaN if there are no validation rows)."""
        view = self._errors[:, : self.count]
        view.flags.writeable = False
        return view

    def append(self, training: float, validation: float) -> None:
        if self.count == len(self._training):
            self._grow(self._errors)
        self._training[self.count], self._validation[self.count] = training, validation
        self.count += 1

    def _grow(self, errors: Floats) -> None:
        self._errors = np.empty((2, max(256, 2 * self.count)))
        self._errors[:, : self.count] = errors
        self._training, self._validation = self._errors


@dataclass(eq=False)
class Timeline:
    # As the run began, but with the stopping rules now in force, since those do not change its course.
    settings: Settings
    initial: Floats
    curves: Curves = field(default_factory=Curves)
    events: list[Event] = field(default_factory=list)
    # One every `stride` epochs, in order. When there are too many, every second one goes.
    checkpoints: list[Checkpoint] = field(default_factory=list)
    stride: int = 1
    # Moments that the user is likely to come back to, by name: "best", "stop", "head".
    landmarks: dict[str, Checkpoint] = field(default_factory=dict)
    # The furthest position reached.
    head: int = 0
    stop: Stop | None = None
    # The epoch in which the error blew up. `head` is then the last sound position.
    diverged_in: int | None = None

    def settings_after(self, events: int) -> Settings:
        changes = {name: value for event in self.events[:events] for name, value in event.settings.items()}
        return replace(self.settings, **changes) if changes else self.settings

    def keep(self, checkpoint: Checkpoint, rows: int) -> None:
        self.checkpoints.append(checkpoint)
        size = checkpoint.state.memory.nbytes + 2 * checkpoint.state.weights.nbytes
        self.thin(min(MOST_CHECKPOINTS, max(FEWEST_CHECKPOINTS, CHECKPOINT_BYTES // size)), rows)

    def thin(self, most: int, rows: int) -> None:
        while len(self.checkpoints) > most:
            self.stride *= 2
            self.checkpoints = [each for each in self.checkpoints if each.state.position % (self.stride * rows) == 0]

    def copy(self, rows: int) -> "Timeline":
        return replace(self.until(self.head, rows), diverged_in=self.diverged_in)

    def until(self, position: int, rows: int) -> "Timeline":
        """A copy that ends at `position`, from which another future can grow."""
        return replace(
            self,
            curves=Curves(self.curves.errors[:, : position // rows + 1]),
            events=[event for event in self.events if event.position <= position],
            checkpoints=[each for each in self.checkpoints if each.state.position <= position],
            landmarks={name: each for name, each in self.landmarks.items() if each.state.position <= position},
            head=position,
            stop=self.stop if self.stop and self.stop.epoch * rows <= position else None,
            diverged_in=None,
        )
