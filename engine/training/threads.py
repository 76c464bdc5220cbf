"""How many threads the matrix products get."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache

from threadpoolctl import ThreadpoolController

from engine.training.run import Run

MULTIPLICATIONS_OF_A_LONG_UPDATE = 1_000_000


def has_long_updates(run: Run) -> bool:
    return len(run.network.flat) * run.learner.batches.size >= MULTIPLICATIONS_OF_A_LONG_UPDATE


def threads_for(run: Run) -> AbstractContextManager[object]:
    """Short products gain nothing from a second thread, and on a busy machine wait for it many times over."""
    return nullcontext() if has_long_updates(run) else _libraries().limit(limits=1, user_api="blas")


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
