"""A user's work on one table: the run in hand, the changes made to it, and the runs set aside.

The window, the command line and Python all drive this. A call that is refused leaves it as it was.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine import limits
from engine.data.builtin import BUILTINS, redrawn
from engine.data.dataset import Dataset
from engine.data.prepared import Prepared, prepare
from engine.errors import UserError
from engine.settings import SETTINGS, Settings
from engine.settings.defaults import choose_settings, default_settings
from engine.training.player import Player
from engine.training.results import ResultsCache
from engine.training.run import Run, new_timeline
from engine.training.shelf import Shelf
from engine.training.snapshot import Snapshot
from engine.training.timeline import Timeline

# Settings that ask for other initial weights. Any other change keeps them, if they still fit.
DRAWS_WEIGHTS = {"seed", "start", "init", "epsilon"}

_run_keys = count(1)


class Session(Player):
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
        self.shelf = Shelf()
        self._take_up(dataset, Run(data, new_timeline(data, settings, weights)))

    @classmethod
    def resuming(cls, dataset: Dataset, run: Run, shelf: Shelf) -> "Session":
        session = object.__new__(cls)
        session.shelf = shelf
        session._take_up(dataset, run)
        return session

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
        dataset, data = self._rows_for(settings)
        if weights is None and not changed & DRAWS_WEIGHTS and data.sizes(settings) == self.run.network.sizes:
            weights = self.run.starting_weights()
        run = Run(data, new_timeline(data, settings, weights))
        loses_weights = not np.array_equal(run.timeline.initial, self.run.timeline.initial)
        was_playing = self.goal is not None and not self.is_hurrying and bool(changed)
        self.shelf.keep(self.run, is_handmade=bool(self._undo) and loses_weights)
        self._take_up(dataset, run)
        if was_playing:
            self.play()

    def repeat(self, settings: Settings) -> None:
        """Make, at full speed, the very run that these settings give from a fresh start."""
        dataset, data = self._rows_for(settings)
        run = Run(data, new_timeline(data, settings))
        self.shelf.keep(self.run)
        self._take_up(dataset, run)
        self.play()
        self.is_hurrying = True

    def restore(self, key: int) -> None:
        """Take up a run that was set aside, and set the present one aside in its place."""
        if kept := self.shelf.find(key):
            dataset, data = self._rows_for(kept.timeline.settings)
            run = Run(data, kept.timeline.copy(data.count("training")))
            run.seek(kept.position)
            if not kept.is_named:
                self.shelf.remove(key)
            self.shelf.keep(self.run)
            self._take_up(dataset, run)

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

    def _take_up(self, dataset: Dataset, run: Run) -> None:
        self.dataset = dataset
        self.run, self._results, self._run_key = run, ResultsCache(run), next(_run_keys)
        self._undo: list[tuple[int, float]] = []
        self._redo: list[tuple[int, float]] = []
        self._rest()

    def _rows_for(self, settings: Settings) -> tuple[Dataset, Prepared]:
        dataset = redrawn(self.dataset, self.settings, settings)
        is_same = dataset is self.dataset and self.run.data.still_suits(self.settings, settings)
        return dataset, self.run.data if is_same else prepare(dataset, settings)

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
