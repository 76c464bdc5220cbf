"""The process that trains the runs of a sweep.

It reads pickles from standard input: the dataset, then the Settings of one run after another. For each it writes the
share done now and then, and at last an Outcome or a UserError.
"""

import os
import pickle
import sys
import threading
from dataclasses import replace
from queue import SimpleQueue
from typing import IO, Any

from engine import limits
from engine.data.dataset import Dataset
from engine.data.prepared import Prepared, prepare
from engine.errors import UserError
from engine.progress import Progress
from engine.settings import Settings
from engine.sweep.outcomes import Outcome
from engine.training.run import Run, new_timeline
from engine.training.scores import ClassScores, score

SECONDS_BETWEEN_REPORTS = 0.25


def send(message: object, pipe: IO[bytes]) -> None:
    # Protocol 5 writes large arrays straight from their memory, without a copy.
    pickle.dump(message, pipe, protocol=5)
    pipe.flush()


def train(data: Prepared, settings: Settings, progress: Progress) -> Outcome:
    if not data.count("validation"):
        raise UserError("Runs are compared on validation rows, and there are none. Use more rows, or hold some back.")
    # Nobody rewinds this run, so it needs no checkpoints but its start and its best.
    run = Run(data, replace(new_timeline(data, settings), stride=limits.EPOCHS))
    while not run.advance(settings.epochs * run.rows, SECONDS_BETWEEN_REPORTS):
        progress(run.epoch / settings.epochs)
    if not (stop := run.timeline.stop):
        return Outcome(settings, "diverged", run.timeline.diverged_in or run.epoch, run.epoch)
    run.seek(stop.kept_epoch * run.rows)
    run.learner.mean_error("validation")
    scores = score(data, "validation", run.learner.outputs.T)
    training, validation = run.timeline.curves.errors[:, stop.kept_epoch].tolist()
    headline = scores.accuracy if isinstance(scores, ClassScores) else scores.r2
    return Outcome(settings, stop.reason, stop.epoch, stop.kept_epoch, training, validation, headline)


def serve() -> None:
    inbox: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(inbox,), daemon=True).start()
    if sys.platform != "win32":
        # The window comes first when there are too few processors for both.
        os.nice(5)
    try:
        _train_all(inbox.get(), inbox)
    except UserError as error:
        _answer(error)
    except MemoryError:
        _answer(UserError("There is not enough memory for this sweep. Try a smaller network, batch or table."))


def _train_all(dataset: Dataset, inbox: SimpleQueue[Settings]) -> None:
    settings = inbox.get()
    while True:
        data, prepared_for = prepare(dataset, settings), settings
        while data.still_suits(prepared_for, settings):
            _answer(train(data, settings, _answer))
            settings = inbox.get()
        # Or two encoded copies of a large table would be held at once.
        del data


def _listen(inbox: SimpleQueue[Any]) -> None:
    """The pipe closes however the parent ends, even if it is killed, and this process then ends in mid-run."""
    try:
        # A reader of its own: Python aborts at exit if another thread holds the lock of sys.stdin.
        with os.fdopen(os.dup(sys.stdin.fileno()), "rb") as pipe:
            while True:
                inbox.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _answer(message: object) -> None:
    try:
        send(message, sys.stdout.buffer)
    except OSError:
        os._exit(0)
