"""A run: a learner moving along its timeline, onwards into new epochs or back to any earlier moment."""

from bisect import bisect_right
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf, isfinite
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine import limits
from engine.arrays import Floats
from engine.data.prepared import Prepared
from engine.errors import UserError
from engine.maths.initial import initial_weights
from engine.maths.network import Network, by_layer, check_size
from engine.randomness import random_for
from engine.settings import Settings
from engine.training.learner import Learner, check_batch
from engine.training.stopping import Reason, Stop, Watch
from engine.training.timeline import Checkpoint, Event, Timeline

# A training error this many times the first one has blown up, whether or not it goes on to overflow.
BLOWN_UP = 1e3


def new_timeline(data: Prepared, settings: Settings, weights: Sequence[ArrayLike] | None = None) -> Timeline:
    """The start of a run, from these weights or from ones drawn as the settings say."""
    sizes = data.sizes(settings)
    check_size(sizes)
    if weights is None:
        random = random_for("weights", settings.seed, settings.start)
        weights = initial_weights(sizes, settings.init, settings.epsilon, random)
    network = Network(weights, dtype=data.x.dtype.type)
    if network.sizes != sizes:
        expected, actual = ("-".join(map(str, each)) for each in (sizes, network.sizes))
        raise UserError(f"This data needs the weights of a {expected} network, but these are for {actual}.")
    return Timeline(settings, network.flat)


class Run:
    def __init__(self, data: Prepared, timeline: Timeline) -> None:
        self.data, self.timeline = data, timeline
        self.rows = data.count("training")
        settings, sizes = timeline.settings, data.sizes(timeline.settings)
        check_batch(data, settings)
        self.network = Network(
            by_layer(timeline.initial, sizes),
            settings.layer_activations,
            settings.output,
            settings.loss,
            settings.beta,
            data.x.dtype.type,
        )
        self.learner = Learner(data, self.network, settings)
        # The position at which `learner.outputs` was measured, or −1 if the weights have been changed since.
        self.measured_at = -1
        self._applied, self._next_event_at = 0, -1
        self._recent: deque[Checkpoint] = deque(maxlen=4)
        if not timeline.curves.count:
            self._begin()
        self._blown_up = BLOWN_UP * max(1.0, float(timeline.curves.errors[0, 0]))
        self._rewatch()
        self._apply_events()

    @property
    def position(self) -> int:
        return self.learner.position

    @property
    def epoch(self) -> int:
        """The number of epochs that are complete."""
        return self.learner.position // self.rows

    @property
    def settings(self) -> Settings:
        return self.learner.settings

    @property
    def best_epoch(self) -> int:
        return self._watch.best_epoch

    def advance(self, goal: int, seconds: float = inf) -> bool:
        """Train until the position reaches `goal` or the time is up. True if the run stopped or diverged instead."""
        learner, rows, timeline = self.learner, self.rows, self.timeline
        goal = min(goal, timeline.head if timeline.diverged_in else limits.EPOCHS * rows)
        deadline, has_stopped, is_sound = perf_counter() + seconds, False, True
        with np.errstate(all="ignore"):
            while learner.position < goal:
                sweep, _, _ = learner.compute_gradient()
                learner.apply_gradient(sweep.samples)
                if learner.position % rows == 0 and learner.position > timeline.head:
                    is_sound, has_stopped = self._end_epoch()
                if learner.position == self._next_event_at:
                    self._apply_events()
                if has_stopped or not is_sound or perf_counter() >= deadline:
                    break
            if learner.position > timeline.head and not (
                is_sound and isfinite(self.network.flat.dot(self.network.flat))
            ):
                self._fall_back()
                return True
        timeline.head = max(timeline.head, learner.position)
        return has_stopped

    def seek(self, position: int) -> None:
        """Go to a position that the run has been at, by replaying from the nearest checkpoint before it."""
        timeline = self.timeline
        position = min(position, timeline.head)
        if self.position == timeline.head:
            timeline.landmarks["head"] = self.checkpoint()
        regular = timeline.checkpoints[bisect_right(timeline.checkpoints, position, key=lambda c: c.state.position) - 1]
        known = [regular, *timeline.landmarks.values(), *self._recent]
        nearest = max((each for each in known if each.state.position <= position), key=lambda each: each.order)
        if not nearest.state.position <= self.position <= position:
            self.restore(nearest)
        # Whoever steps back once will step back again, so leave something close by to replay from.
        close_by = position - 32 * self.learner.batches.size
        for waypoint in sorted({max(0, position - 1) // self.rows * self.rows, close_by}):
            if self.position < waypoint:
                self.advance(waypoint)
                self._recent.append(self.checkpoint())
        self.advance(position)

    def previous_position(self) -> int:
        """Where the update that led here began."""
        position = self.position
        earlier = [event for event in self.timeline.events if event.position < position]
        size = self.timeline.settings_after(len(earlier)).batch_size(self.rows)
        start = max([(position - 1) // self.rows * self.rows, *(event.position for event in earlier)])
        return start + (position - 1 - start) // size * size

    def intervene(self, settings: Mapping[str, Any] | None = None, weights: Mapping[int, float] | None = None) -> None:
        """Change training settings or weights from here on. Any future that the run already had is dropped."""
        check_batch(self.data, replace(self.settings, **(settings or {})))
        self._cut()
        self.timeline.events.append(Event(self.position, settings or {}, weights or {}))
        self._apply_events()
        self._rewatch()

    def set_stopping(self, changes: Mapping[str, Any]) -> None:
        """Change the stopping rules. The run then stops where it would have, had they been the rules all along."""
        self.timeline.settings = replace(self.timeline.settings, **changes)
        self.timeline.stop = None
        self.learner.configure(self.timeline.settings_after(self._applied))
        self.timeline.stop = self._rewatch()

    def halt(self, reason: Reason) -> None:
        """Declare the run stopped at its last complete epoch."""
        self.timeline.stop = self._watch.stop(self.timeline.curves.count - 1, reason)

    def interrupt(self) -> None:
        """Stop after a break that may have come in the middle of an update, trusting only what was recorded."""
        self.timeline = self.timeline.until((self.timeline.curves.count - 1) * self.rows, self.rows)
        self.restore(self.timeline.checkpoints[0])
        self._rewatch()
        self.halt("interrupted")

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.learner.state(), self._applied)

    def restore(self, checkpoint: Checkpoint) -> None:
        self._applied, self.measured_at = checkpoint.applied, -1
        self.learner.configure(self.timeline.settings_after(checkpoint.applied))
        self.learner.restore(checkpoint.state)
        self._apply_events()

    def starting_weights(self) -> list[Floats]:
        return self.network.by_layer(self.timeline.initial)

    def _begin(self) -> None:
        with np.errstate(all="ignore"):
            errors = self.learner.measure()
        if not isfinite(errors[0]):
            raise UserError(
                "The untrained network already overflows. Scale the columns, or use smaller initial weights."
            )
        self.measured_at = 0
        self.timeline.curves.append(*errors)
        self.timeline.keep(self.checkpoint(), self.rows)

    def _end_epoch(self) -> tuple[bool, bool]:
        """Record a new epoch. Gives whether the weights are sound, and whether the run stops here."""
        timeline, epoch = self.timeline, self.learner.position // self.rows
        training, validation = self.learner.measure()
        if not training <= self._blown_up:
            return False, False
        timeline.head = self.measured_at = self.learner.position
        timeline.curves.append(training, validation)
        if epoch % timeline.stride == 0:
            timeline.keep(self.checkpoint(), self.rows)
        if timeline.stop:
            return True, False
        reason = self._watch.observe(epoch, training, validation)
        if self._watch.stops_early and self._watch.best_epoch == epoch:
            timeline.landmarks["best"] = self.checkpoint()
        if reason or self.learner.optimiser.is_stuck:
            timeline.landmarks["stop"] = self.checkpoint()
            self.halt(reason or "converged")
            return True, True
        return True, False

    def _fall_back(self) -> None:
        """Return to the end of the last sound epoch, or to the user's last change if that is later."""
        timeline = self.timeline
        sound = max([(timeline.curves.count - 1) * self.rows, *(event.position for event in timeline.events)])
        self.seek(sound)
        self._cut()
        self.timeline.diverged_in = timeline.curves.count

    def _cut(self) -> None:
        self.timeline = self.timeline.until(self.position, self.rows)
        self._recent.clear()

    def _apply_events(self) -> None:
        events = self.timeline.events
        while self._applied < len(events) and events[self._applied].position == self.position:
            event = events[self._applied]
            self._applied += 1
            self.learner.configure(replace(self.settings, **event.settings))
            if event.weights:
                flat = self.network.flat.copy()
                flat[list(event.weights)] = list(event.weights.values())
                self.learner.set_weights(flat)
                self.measured_at = -1
        self._next_event_at = events[self._applied].position if self._applied < len(events) else -1

    def _rewatch(self) -> Stop | None:
        """Go over the curves again under today's rules. Epochs from before an edit of the weights no longer compete."""
        timeline = self.timeline
        last = timeline.stop.epoch if timeline.stop else timeline.curves.count - 1
        edits = [event.position // self.rows + 1 for event in timeline.events if event.weights]
        first = max((epoch for epoch in edits if not timeline.stop or epoch <= last), default=0)
        self._watch = Watch(timeline.settings, self.data.count("validation") > 0, first)
        for epoch, errors in enumerate(timeline.curves.errors[:, first : last + 1].T.tolist(), first):
            if (reason := self._watch.observe(epoch, *errors)) and epoch:
                return self._watch.stop(epoch, reason)
        return None
