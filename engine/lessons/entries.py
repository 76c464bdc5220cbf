"""Taking checked values out of a TOML file, so that every complaint says where the mistake is."""

import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from engine.errors import UserError
from engine.files import open_to_read
from engine.lessons.prose import Prose, read_prose, suggestion
from engine.settings.kinds import Number

MOST_BYTES, LONGEST_LINE, LONGEST_TEXT, LONGEST_TITLE = 100_000, 1000, 3000, 80
LONGEST_COMPLAINT = 300

Value = TypeVar("Value")
_KINDS = {str: "text in quotes", bool: "true or false", list: "a list in [ ]", dict: "a table"}


def load(path: Path) -> dict[str, Any]:
    with open_to_read(path) as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise UserError(f"“{path.name}” is too large for a lesson: the limit is {MOST_BYTES:,} bytes.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UserError(f"“{path.name}”, line {line}: This is not UTF-8 text. Save the file as UTF-8.") from None
    # The parser's time grows with the square of a dotted key's length.
    for number, each in enumerate(text.split("\n"), 1):
        if len(each) > LONGEST_LINE:
            raise UserError(f"“{path.name}”, line {number}: A line may have {LONGEST_LINE:,} characters at most.")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"“{path.name}” is not valid TOML: {error}.") from None
    except RecursionError:
        raise UserError(f"“{path.name}” has brackets nested too deeply.") from None


class Entries:
    """One table of the file."""

    def __init__(self, values: dict[str, Any], where: str, keys: Collection[str]) -> None:
        self.values, self._where = values, where
        for key in values:
            if key not in keys:
                with self.at():
                    hint = suggestion(key, keys) or f" The keys here: {', '.join(keys)}."
                    raise UserError(f"There is no key “{key[:40]}”.{hint}")

    def __contains__(self, key: str) -> bool:
        return key in self.values

    @contextmanager
    def at(self, key: str = "") -> Iterator[None]:
        """Say of any refusal inside that it concerns this key."""
        try:
            yield
        except UserError as error:
            told = str(error) if len(str(error)) <= LONGEST_COMPLAINT else f"{str(error)[:LONGEST_COMPLAINT]}…"
            raise UserError(f"{self._where}{f', {key}' * bool(key)}: {told}") from None

    def get(self, key: str, kind: type[Value], default: Value | None = None) -> Value:
        """With no default, the key is required."""
        value = self.values.get(key, default)
        with self.at(key):
            if not isinstance(value, kind):
                raise UserError("This is missing." if value is None else f"This should be {_KINDS[kind]}.")
        return value

    def text(self, key: str, default: str | None = None, longest: int = LONGEST_TEXT) -> str:
        text = self.get(key, str, default)
        with self.at(key):
            if len(text) > longest or (default is None and not text.strip()):
                raise UserError(f"This should have from 1 to {longest:,} characters.")
        return text

    def title(self, key: str) -> str:
        return " ".join(self.text(key, longest=LONGEST_TITLE).split())

    def prose(self, key: str, sizes: tuple[int, ...], default: str | None = None, longest: int = LONGEST_TEXT) -> Prose:
        text = self.text(key, default, longest)
        with self.at(key):
            return read_prose(text, sizes)

    def word(self, key: str, words: Collection[str], default: str | None = None) -> str:
        word = self.get(key, str, default)
        with self.at(key):
            if word != default:
                require_one_of(word, words)
        return word

    def number(self, key: str, kind: Number, default: float | None = None) -> float:
        with self.at(key):
            try:
                return kind.read(self.values.get(key, default))
            except (ValueError, OverflowError):
                raise UserError(f"This should be {kind.expects}.") from None

    def table(self, key: str, keys: Collection[str]) -> "Entries":
        return Entries(self.get(key, dict), f"{self._where}, {key}", keys)

    def tables(self, key: str, keys: Collection[str], fewest: int, most: int) -> list["Entries"]:
        tables = self.values.get(key, [])
        with self.at(key):
            if not (isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
                raise UserError(f"Begin each {key} with its name in double brackets, [[ ]].")
            if not fewest <= len(tables) <= most:
                raise UserError(f"There should be from {fewest} to {most} of these, not {len(tables):,}.")
        return [Entries(table, f"{self._where}, {key} {place}", keys) for place, table in enumerate(tables, 1)]


def require_one_of(word: object, words: Collection[str]) -> None:
    if not (isinstance(word, str) and word in words):
        hint = suggestion(word, words) if isinstance(word, str) else ""
        raise UserError(f"This cannot be “{str(word)[:40]}”." + (hint or f" Choose from {', '.join(words)}."))
