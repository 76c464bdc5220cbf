"""The lessons that ship with the program, and what a name on the command line stands for."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from engine.assets import asset
from engine.errors import UserError
from engine.lessons.pages import Lesson
from engine.lessons.reading import read_lesson


class Listing(NamedTuple):
    number: int
    name: str
    title: str
    path: Path


@cache
def list_lessons() -> tuple[Listing, ...]:
    """In teaching order. The file 04-backpropagation.toml is number 4, and is called backpropagation."""
    return tuple(
        Listing(number, path.stem.partition("-")[2], tomllib.loads(path.read_text("utf-8"))["title"], path)
        for number, path in enumerate(sorted(asset("lessons").glob("*.toml")), 1)
    )


def find_lesson(name_or_path: str | Path) -> Lesson:
    """By its file, or a built-in one by its name or number."""
    path = Path(name_or_path).expanduser()
    if not path.is_file():
        for listing in list_lessons():
            if str(name_or_path).lower() in (listing.name, str(listing.number)):
                return read_lesson(listing.path)
        if not path.suffix:
            names = ", ".join(listing.name for listing in list_lessons())
            raise UserError(f"There is no lesson or file called “{name_or_path}”. The lessons: {names}.")
    return read_lesson(path)
