"""Running a sweep in other processes, which use every processor and leave this one's interpreter lock to the window.

They are plain subprocesses: `multiprocessing` would run the user's script again in each, unless it had a main guard.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from queue import Empty, SimpleQueue

from engine.data.dataset import Dataset
from engine.errors import UserError
from engine.progress import Progress, unwatched
from engine.settings import Settings
from engine.sweep.outcomes import Outcome
from engine.sweep.plan import Plan
from engine.sweep.worker import send

MOST_PROCESSES = 8
MEMORY_BYTES = 2_000_000_000
SECONDS_BETWEEN_LOOKS = 0.05
# A tiny matrix product is slower on several threads, and the processes already share out the processors.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)

Finished = SimpleQueue[Outcome | UserError]


def run_sweep(
    dataset: Dataset,
    plan: Plan,
    progress: Progress = unwatched,
    report: Callable[[Outcome], object] | None = None,
    processes: int | None = None,
) -> list[Outcome]:
    """The outcomes in the plan's order. `report` gets each as it finishes. No process outlives the call."""
    waiting, total = deque(plan.runs), len(plan.runs)
    finished: Finished = SimpleQueue()
    outcomes: dict[Settings, Outcome] = {}
    with ExitStack() as stack:
        count = min(total, processes or affordable_processes(dataset, plan.runs[0]))
        workers = [stack.enter_context(closing(_Worker(dataset, waiting, finished))) for _ in range(count)]
        while len(outcomes) < total:
            with suppress(Empty):
                outcome = finished.get(timeout=SECONDS_BETWEEN_LOOKS)
                if isinstance(outcome, UserError):
                    raise outcome
                outcomes[outcome.settings] = outcome
                if report:
                    report(outcome)
            progress((len(outcomes) + sum(worker.share for worker in workers)) / total)
    return [outcomes[settings] for settings in plan.runs]


def affordable_processes(dataset: Dataset, settings: Settings) -> int:
    """One for each processor, or fewer for a large table, since each holds it both as read and encoded."""
    processors = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    encoded = sum(max(1, len(column.labels)) for column in dataset.columns if column.role != "ignore")
    copies = {"time-series": settings.window + 3, "compression": 4}.get(dataset.task, 1)
    bytes_each = 8 * dataset.rows * (len(dataset.columns) + copies * encoded)
    return max(1, min(processors, MOST_PROCESSES, MEMORY_BYTES // bytes_each))


class _Worker:
    """A process, and the thread that hands it the waiting runs one at a time."""

    def __init__(self, dataset: Dataset, waiting: deque[Settings], finished: Finished) -> None:
        # How far its present run has come.
        self.share = 0.0
        self._process = _launch()
        self._thread = threading.Thread(target=self._feed, args=(dataset, waiting, finished), name="mlpviz-sweep")
        self._thread.start()

    def close(self) -> None:
        self._process.kill()
        self._thread.join()
        # Closing the pipe flushes it, which fails if the process went in the middle of a message.
        with suppress(OSError), self._process:
            pass
        self._process.wait()

    def _feed(self, dataset: Dataset, waiting: deque[Settings], finished: Finished) -> None:
        questions, answers = self._process.stdin, self._process.stdout
        assert questions
        assert answers
        try:
            send(dataset, questions)
            while True:
                send(waiting.popleft(), questions)
                while isinstance(answer := pickle.load(answers), float):
                    self.share = answer
                self.share = 0.0
                finished.put(answer)
        except IndexError:
            return
        except (OSError, EOFError, pickle.UnpicklingError):
            finished.put(
                UserError("A process that was training for the sweep ended early, perhaps for lack of memory.")
            )


def _launch() -> "subprocess.Popen[bytes]":
    # -P keeps the working directory off the path, where a student's own engine.py or numpy.py may lie.
    command = [sys.executable, "-P", "-c", "from engine.sweep.worker import serve; serve()"]
    environment = os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    try:
        # Apart from the terminal, so that Ctrl+C reaches only the parent, which then ends them.
        return subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            creationflags=flags,
            process_group=None if sys.platform == "win32" else 0,
        )
    except OSError as error:
        raise UserError(f"Could not start a process for the sweep: {error.strerror}.") from None
