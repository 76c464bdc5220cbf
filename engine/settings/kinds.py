"""The kinds of value that a setting can hold: how each is checked, read from text and written as text."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

OTHER_NAMES = {"sigmoid": "logistic", "l-bfgs": "lbfgs", "sgd": "descent", "standardise": "standard"}


class Kind(ABC):
    @property
    @abstractmethod
    def expects(self) -> str:
        """What is allowed, to follow the words "should be"."""

    @abstractmethod
    def read(self, value: object) -> Any:
        """The value in its stored form, from Python, JSON or typed text. Raises ValueError if it is not allowed."""

    def text(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Number(Kind):
    low: float
    high: float
    whole: bool = False

    @property
    def expects(self) -> str:
        return f"a {'whole ' if self.whole else ''}number from {self.low:,.10g} to {self.high:,.10g}"

    def read(self, value: object) -> float:
        if isinstance(value, str):
            value = float(self._plain(value))
        if isinstance(value, bool) or not isinstance(value, Real) or not self.low <= float(value) <= self.high:
            raise ValueError
        number = float(value)
        if self.whole and not number.is_integer():
            raise ValueError
        return int(number) if self.whole else number

    def text(self, value: Any) -> str:
        return f"{value:.10g}"

    def _plain(self, text: str) -> str:
        """5,000 is five thousand where only whole numbers make sense, and 0,5 is a half elsewhere."""
        text = re.sub(r"\s", "", text)
        if self.whole:
            return re.sub(r",(?=\d{3}(,|$))", "", text)
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
            raise ValueError
        return text.replace(",", ".")


class Switch(Kind):
    expects = "on or off"

    def read(self, value: object) -> bool:
        if not isinstance(value, bool | np.bool_):
            raise ValueError
        return bool(value)

    def text(self, value: Any) -> str:
        return "on" if value else "off"


@dataclass(frozen=True)
class Choice(Kind):
    labels: Mapping[str, str]

    @property
    def expects(self) -> str:
        return f"one of {', '.join(self.labels)}"

    def read(self, value: object) -> str:
        key = str(value).strip().lower()
        key = OTHER_NAMES.get(key, key)
        if key not in self.labels:
            raise ValueError
        return key


@dataclass(frozen=True)
class Several(Kind):
    item: Kind
    fewest: int
    most: int

    @property
    def expects(self) -> str:
        return f"{self.fewest} to {self.most} values with commas between, each {self.item.expects}"

    def read(self, value: object) -> tuple[Any, ...]:
        if isinstance(value, str):
            is_none = value.strip().lower() in ("", "none", "0")
            value = [] if is_none else re.split(r"[\s,;]+", value.strip(" ,;()[]"))
        items = list(value) if isinstance(value, Iterable) else [value] if value else []
        if not self.fewest <= len(items) <= self.most:
            raise ValueError
        return tuple(self.item.read(item) for item in items)

    def text(self, value: Any) -> str:
        return ", ".join(map(self.item.text, value)) or "none"
