"""How long work reports to whoever is waiting for it."""

from collections.abc import Callable

# Called with the share done, from 0 to 1. It raises Cancelled to end the work.
Progress = Callable[[float], None]


class Cancelled(Exception):
    """The user no longer wants the result."""


def unwatched(share: float) -> None:
    """The progress report of work that nobody watches."""
