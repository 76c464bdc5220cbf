"""Moving through one run: playing, pausing, stepping, rewinding and tracing. None of it changes the run's course."""

from dataclasses import replace
from math import inf

from engine import limits
from engine.data.dataset import Column
from engine.progress import Progress, unwatched
from engine.settings import Settings
from engine.training.record import Record, record_trace, record_update
from engine.training.run import Run
from engine.training.stepping import is_pending, step_back, step_forward
from engine.training.steps import Size, Step, first_step
from engine.training.threads import threads_for


class Player:
    run: Run
    # The position that play is heading for; None while paused.
    goal: int | None
    # True while finishing an epoch or a run on request, which ignores the pace.
    is_hurrying: bool
    cursor: Step | None
    _trace: Step | None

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

    def _rest(self) -> None:
        self.goal = self.cursor = self._trace = None
        self.is_hurrying = False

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
