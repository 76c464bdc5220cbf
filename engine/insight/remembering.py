"""A cache for what follows from one table alone, which lets go when the table does."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from engine.data.prepared import Prepared

Result = TypeVar("Result")


def once_per_table(compute: Callable[[Prepared], Result]) -> Callable[[Prepared], Result]:
    """The result must not refer to the table, or the table would never be freed."""
    known: WeakKeyDictionary[Prepared, Result] = WeakKeyDictionary()

    @wraps(compute)
    def remembered(data: Prepared) -> Result:
        if data not in known:
            known[data] = compute(data)
        return known[data]

    return remembered
