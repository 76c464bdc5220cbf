"""A user's work on one table: the run in hand, the cursor in it, and the runs set aside.

The window, the command line and Python all drive this. A call that is refused leaves it as it was.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from math import inf, isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine import limits
from engine.data.builtin import BUILTINS, builtin_dataset
from engine.data.dataset import Column, Dataset
from engine.data.prepared import Prepared, prepare
from engine.errors import UserError
from engine.progress import Progress, unwatched
from engine.settings import SETTINGS, Settings
from engine.settings.defaults import choose_settings, default_settings
from engine.training.record import Record, record_trace, record_update
from engine.training.results import ResultsCache
from engine.training.run import Run, new_timeline
from engine.training.shelf import Shelf
from engine.training.snapshot import Snapshot
from engine.training.stepping import is_pending, step_back, step_forward
from engine.training.steps import Size, Step, first_step
from engine.training.threads import threads_for
from engine.training.timeline import Timeline

# Settings that ask for other initial weights. Any other change keeps them, if they still fit.
DRAWS_WEIGHTS = {"seed", "start", "init", "epsilon"}

_run_keys = count(1)


class Session:
    run: Run
    # The position that play is heading for; None while paused.
    goal: int | None
    # True while finishing an epoch or a run on request, which ignores the pace.
    is_hurrying: bool
    cursor: Step | None
    _trace: Step | None

    def __init__(
        self,
        dataset: Dataset,
        settings: Settings | None = None,
        weights: Sequence[ArrayLike] | None = None,
    ) -> None:
        settings = settings or default_settings(dataset)
        data = prepare(dataset, settings)
        if weights is None and dataset.builtin and (published := BUILTINS[dataset.builtin].weights):
            own = default_settings(dataset)
            weights = None if settings.differences(own).keys() & {*DRAWS_WEIGHTS, "hidden", "features"} else published
        self.dataset, self.shelf = dataset, Shelf()
        self._take_up(Run(data, new_timeline(data, settings, weights)))

    @classmethod
    def resuming(cls, dataset: Dataset, run: Run, shelf: Shelf) -> "Session":
        session = object.__new__(cls)
        session.dataset, session.shelf = dataset, shelf
        session._take_up(run)
        return session

    @property
    def settings(self) -> Settings:
        return self.run.settings

    @property
    def step(self) -> Step | None:
        return self._trace or self.cursor

    # Running

    def play(self) -> None:
        """Train until the run stops. From a stop, keep going."""
        run, stop = self.run, self.run.timeline.stop
        if stop and (run.position >= stop.epoch * run.rows or (self._is_at_result() and not self.step)):
            self.keep_going()
        else:
            self._head_for(stop.epoch * run.rows if stop else limits.EPOCHS * run.rows)

    def keep_going(self) -> None:
        """Train on from the furthest point reached, for as long again, to show what stopping avoided."""
        run = self.run
        run.seek(run.timeline.head)
        self.cursor = None
        self._head_for(min(limits.EPOCHS, max(2 * run.epoch, run.epoch + 50)) * run.rows)

    def pause(self) -> None:
        self.goal = None

    def work(self, seconds: float = inf, samples: float = inf) -> None:
        """Do some of the playing: until the time is up, or this many more samples are trained."""
        run = self.run
        if self.goal is None:
            return
        self.cursor = None
        self._arrive(run.advance(int(min(self.goal, run.position + samples)), seconds))

    def work_slowly(self, size: Size) -> None:
        """Do one step of the playing."""
        if self.goal is not None:
            self.cursor, has_ended = step_forward(self.run, self.cursor, size)
            self._arrive(has_ended)

    def finish(self, progress: Progress = unwatched) -> None:
        """Play until the run stops or diverges, and show its result. Ctrl+C keeps the best weights so far."""
        try:
            if not self.run.timeline.stop:
                self.play()
            with threads_for(self.run):
                while self.goal is not None:
                    self.work(0.05)
                    progress(min(1.0, self.run.epoch / self.settings.epochs))
        except KeyboardInterrupt:
            self.run.interrupt()
        self.show_result()

    def show_result(self) -> None:
        if stop := self.run.timeline.stop:
            self.rewind(stop.kept_epoch)

    def rewind(self, epoch: int) -> None:
        """Show the network as it was at the end of `epoch`."""
        self._rest()
        self.run.seek(max(0, min(epoch, self.run.timeline.curves.count - 1)) * self.run.rows)

    # Stepping

    def forward(self, size: Size) -> None:
        self.pause()
        run = self.run
        if self._trace and size != "epoch":
            self._trace = None if self._trace.is_last else self._trace.following(size)
        elif size == "epoch":
            self._head_for((run.epoch + 1) * run.rows)
            self.is_hurrying = True
        elif not (run.timeline.diverged_in and run.position == run.timeline.head):
            self.cursor, has_ended = step_forward(run, self.cursor, size)
            if has_ended:
                self._arrive(has_ended)

    def back(self, size: Size) -> None:
        self.pause()
        run = self.run
        if self._trace and size != "epoch":
            self._trace = self._trace.preceding(size)
        elif size == "epoch":
            self.rewind(run.epoch if is_pending(self.cursor) else (run.position - 1) // run.rows)
        else:
            self.cursor = step_back(run, self.cursor, size)

    def trace(self, sample: int | None, typed: tuple[Column, ...] = ()) -> None:
        """Follow one sample of any split, or a typed row, through the network without training on it."""
        self.pause()
        if sample is None or 0 <= sample < len(self.run.data.x):
            self._trace = (
                first_step(record_trace(self.run, sample, typed), "phase").following("phase").following("phase")
            )

    def next_record(self) -> tuple[Record, int]:
        """The record that is being stepped through, or else that of the next update; and the sample in hand."""
        return (self.step.record, self.step.sample) if self.step else (record_update(self.run), 0)

    def stop_stepping(self) -> None:
        """Leave the trace, or else the step."""
        self._trace, self.cursor = None, self.cursor if self._trace else None

    # Changing

    def change(self, changes: Mapping[str, object], preset: str | None = None) -> None:
        settings = choose_settings(self.dataset, self.settings, preset, changes)
        changed = settings.differences(self.settings)
        groups = {SETTINGS[name].group for name in changed}
        if groups & {"data", "network"}:
            self.restart(settings)
            return
        if training := {name: value for name, value in changed.items() if SETTINGS[name].group == "training"}:
            self._intervene(settings=training)
        if stopping := {name: value for name, value in changed.items() if name not in training}:
            self._set_stopping(stopping)

    def restart(self, settings: Settings | None = None, weights: Sequence[ArrayLike] | None = None) -> None:
        """Begin a new run, by default with the same settings and initial weights. The old run is set aside."""
        settings = settings or self.settings
        changed = settings.differences(self.settings).keys()
        dataset = self.dataset
        if dataset.builtin and changed & set(dataset.shaped_by):
            dataset = builtin_dataset(dataset.builtin, settings)
        data = self._prepared(dataset, settings)
        if weights is None and not changed & DRAWS_WEIGHTS and data.sizes(settings) == self.run.network.sizes:
            weights = self.run.starting_weights()
        run = Run(data, new_timeline(data, settings, weights))
        loses_weights = not np.array_equal(run.timeline.initial, self.run.timeline.initial)
        was_playing = self.goal is not None and not self.is_hurrying and bool(changed)
        if dataset is self.dataset:
            self.shelf.keep(self.run, is_handmade=bool(self._undo) and loses_weights)
        else:
            self.dataset, self.shelf = dataset, Shelf()
        self._take_up(run)
        if was_playing:
            self.play()

    def repeat(self, settings: Settings) -> None:
        """Make, at full speed, the very run that these settings give from a fresh start."""
        data = self._prepared(self.dataset, settings)
        run = Run(data, new_timeline(data, settings))
        self.shelf.keep(self.run)
        self._take_up(run)
        self.play()
        self.is_hurrying = True

    def restore(self, key: int) -> None:
        """Take up a run that was set aside, and set the present one aside in its place."""
        if kept := self.shelf.find(key):
            data = self._prepared(self.dataset, kept.timeline.settings)
            run = Run(data, kept.timeline.copy(data.count("training")))
            run.seek(kept.position)
            if not kept.is_named:
                self.shelf.remove(key)
            self.shelf.keep(self.run)
            self._take_up(run)

    def edit_weight(self, index: int, value: float) -> None:
        """Set one weight, by its place in the flat array."""
        if not (isfinite(value) and abs(value) <= 1e6):
            raise UserError(f"A weight should be a number from −1,000,000 to 1,000,000, not {value:g}.")
        if 0 <= index < len(self.run.network.flat):
            self._undo.append(self._swap_weight(index, value))
            self._redo.clear()

    def undo(self) -> None:
        if self._undo:
            self._redo.append(self._swap_weight(*self._undo.pop()))

    def redo(self) -> None:
        if self._redo:
            self._undo.append(self._swap_weight(*self._redo.pop()))

    def snapshot(self) -> Snapshot:
        run, timeline = self.run, self.run.timeline
        return Snapshot(
            dataset=self.dataset,
            data=run.data,
            settings=run.settings,
            network=run.network.copy(),
            gradient=run.learner.gradient.copy(),
            change=run.learner.optimiser.change.copy(),
            position=run.position,
            head=timeline.head,
            errors=timeline.curves.errors,
            events=tuple(timeline.events),
            checkpoints=tuple(timeline.checkpoints),
            best_epoch=min(run.best_epoch, timeline.curves.count - 1),
            stop=timeline.stop,
            diverged_in=timeline.diverged_in,
            results=self._results.current(self.goal is not None),
            step=self.step,
            playing=self.goal is not None,
            kept_runs=self.shelf.runs,
            can_undo=bool(self._undo),
            can_redo=bool(self._redo),
            run_key=self._run_key,
        )

    def _take_up(self, run: Run) -> None:
        self.run, self._results, self._run_key = run, ResultsCache(run), next(_run_keys)
        self._undo: list[tuple[int, float]] = []
        self._redo: list[tuple[int, float]] = []
        self._rest()

    def _rest(self) -> None:
        self.goal = self.cursor = self._trace = None
        self.is_hurrying = False

    def _prepared(self, dataset: Dataset, settings: Settings) -> Prepared:
        is_same = dataset is self.dataset and self.run.data.still_suits(self.settings, settings)
        return self.run.data if is_same else prepare(dataset, settings)

    def _head_for(self, position: int) -> None:
        timeline = self.run.timeline
        position = min(position, timeline.head if timeline.diverged_in else limits.EPOCHS * self.run.rows)
        self._trace, self.is_hurrying = None, False
        self.goal = position if position > self.run.position else None

    def _arrive(self, has_ended: bool) -> None:
        run, stop = self.run, self.run.timeline.stop
        is_back_at_stop = stop and self.goal == run.position == stop.epoch * run.rows and not self.is_hurrying
        if has_ended and run.timeline.diverged_in:
            self._rest()
        elif has_ended or is_back_at_stop:
            self.show_result()
        elif self.goal is not None and run.position >= self.goal:
            self.pause()

    def _is_at_result(self) -> bool:
        stop = self.run.timeline.stop
        return stop is not None and self.run.position == stop.kept_epoch * self.run.rows

    def _set_stopping(self, changes: Mapping[str, Any]) -> None:
        was_at_result, was_playing = self._is_at_result(), self.goal is not None
        self.run.set_stopping(changes)
        stop = self.run.timeline.stop
        if stop and (was_at_result or self.run.epoch >= stop.epoch):
            self.show_result()
        elif was_at_result:
            self._rest()
            self.run.seek(self.run.timeline.head)
        elif was_playing:
            self.play()

    def _swap_weight(self, index: int, value: float) -> tuple[int, float]:
        old = float(self.run.network.flat[index])
        self._intervene(weights={index: value})
        return index, old

    def _intervene(self, settings: Mapping[str, Any] | None = None, weights: Mapping[int, float] | None = None) -> None:
        """Change the course of the run from here. If it had gone further, that future is set aside."""
        run = self.run
        if run.position:
            if run.epoch < run.timeline.curves.count - 1:
                self.shelf.keep(run)
            run.intervene(settings, weights)
        else:
            # Before any training, a change belongs to the start itself, and so Reset returns to it.
            flat = run.network.flat.copy()
            flat[list(weights or {})] = list((weights or {}).values())
            self.run = Run(run.data, Timeline(replace(run.settings, **(settings or {})), flat))
            self._results = ResultsCache(self.run)
            self.shelf.keep(run)
        if self.goal is not None and not self.is_hurrying and not self.run.timeline.stop:
            self._head_for(limits.EPOCHS * run.rows)
        self._record_again(weights_changed=bool(weights))

    def _record_again(self, weights_changed: bool) -> None:
        """Keep the user's place in the step, with the numbers as they now are."""
        if trace := self._trace:
            sample = None if trace.record.samples is None else int(trace.record.samples[0])
            self._trace = replace(trace, record=record_trace(self.run, sample, trace.record.typed))
        if self.cursor and is_pending(self.cursor):
            record = record_update(self.run)
            self.cursor = replace(self.cursor, record=record) if record.size == self.cursor.record.size else None
        elif weights_changed:
            self.cursor = None
