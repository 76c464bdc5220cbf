"""Taking values out of JSON that may hold anything."""

from collections.abc import Collection
from typing import Any, TypeVar

Value = TypeVar("Value")

_LARGEST_WHOLE = 2**62


class Damaged(Exception):
    """The file is not as mlpviz would have written it. The message says what is wrong, without a full stop."""


def require(condition: object, part: str) -> None:
    if not condition:
        raise Damaged(f"there is a fault in {part}")


class Fields:
    """One JSON object. Each method gives a field of the type that it names, or raises Damaged."""

    def __init__(self, values: object, where: str) -> None:
        if not isinstance(values, dict):
            raise Damaged(f"there is a fault in “{where}”")
        self.values: dict[str, Any] = values
        self._where = where

    def has(self, name: str) -> bool:
        """False for null. A field that is left out altogether is damage."""
        self.check(name in self.values, name)
        return self.values[name] is not None

    def check(self, condition: object, name: str) -> None:
        require(condition, f"“{self._where}.{name}”")

    def get(self, name: str, kind: type[Value]) -> Value:
        self.check(type(self.values.get(name)) is kind, name)
        value: Value = self.values[name]
        return value

    def whole(self, name: str, low: int = 0, high: int = _LARGEST_WHOLE) -> int:
        self.check(low <= self.get(name, int) <= high, name)
        return self.get(name, int)

    def number(self, name: str, largest: float = 1e308) -> float:
        value = self.values.get(name)
        self.check(isinstance(value, int | float) and abs(value) <= largest, name)
        return float(self.values[name])

    def choice(self, name: str, choices: Collection[str]) -> Any:
        self.check(self.get(name, str) in choices, name)
        return self.values[name]

    def texts(self, name: str) -> tuple[str, ...]:
        self.check(all(isinstance(each, str) for each in self.get(name, list)), name)
        return tuple(self.values[name])

    def part(self, name: str) -> "Fields":
        return Fields(self.values.get(name), f"{self._where}.{name}")

    def parts(self, name: str) -> list["Fields"]:
        return [Fields(each, f"{self._where}.{name}[{place}]") for place, each in enumerate(self.get(name, list))]
