"""The flags that say how a table is read. They come from the same declarations as the import dialog's fields."""

import argparse
from collections.abc import Callable, Collection
from typing import Any

from engine.data.reading.options import OPTIONS, ImportOptions

# Options that take other values besides their usual ones.
_OPEN = {"encoding": "NAME", "separator": "NAME", "sheet": "NAME"}
_REPEATED = {"target": "COLUMN", "missing": "VALUE", "keep": "VALUE"}
_PER_COLUMN = ("kinds", "roles")


def add_table_options(parser: argparse.ArgumentParser, without: Collection[str] = ()) -> None:
    group = parser.add_argument_group("reading a table", "A COLUMN is a name, or a number counted from 1.")
    for name, option in OPTIONS.items():
        if name in without:
            continue
        flag, words = f"--{name}", ", ".join(_words(name))
        about = f"{option.help} One of: {words}." if words else option.help
        if name in _REPEATED:
            about += " May be repeated."
            group.add_argument(flag, action="append", default=[], metavar=_REPEATED[name], help=about)
        elif name in _PER_COLUMN:
            flag, form = flag.removesuffix("s"), f"COLUMN={option.label.upper()}"
            group.add_argument(flag, dest=name, action="append", default=[], type=_pair(name), metavar=form, help=about)
        elif name == "header":
            group.add_argument(flag, action=argparse.BooleanOptionalAction, help=option.help)
        elif name == "skip":
            group.add_argument(flag, type=_count, metavar="N", help=about)
        else:
            group.add_argument(flag, type=_choice(name), metavar=_OPEN.get(name), help=about)


def table_options(arguments: argparse.Namespace) -> ImportOptions:
    values = {name: value for name, value in vars(arguments).items() if name in OPTIONS}
    values |= {name: tuple(values.get(name, ())) for name in _REPEATED}
    values |= {name: dict(values.get(name, ())) for name in _PER_COLUMN}
    return ImportOptions(**values)


def _words(name: str) -> dict[str, Any]:
    return {label.lower().replace(" ", "-"): value for label, value in OPTIONS[name].choices.items()}


def _choice(name: str) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        words, text = _words(name), text.replace("\\t", "\t")
        if text.lower() in words:
            return words[text.lower()]
        if name in _OPEN or text in words.values():
            return text
        raise argparse.ArgumentTypeError(f"{text!r} is not one of {', '.join(words)}")

    return parse


def _pair(name: str) -> Callable[[str], tuple[str, Any]]:
    def parse(text: str) -> tuple[str, Any]:
        column, equals, value = text.rpartition("=")
        if not equals:
            raise argparse.ArgumentTypeError(f"write a column, = and one of {', '.join(_words(name))}")
        return column, _choice(name)(value)

    return parse


def _count(text: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of lines")
    return int(text)
