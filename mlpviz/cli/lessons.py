"""List the lessons. “mlpviz --lesson NAME” opens one."""

import argparse

from engine.lessons import list_lessons


def configure(parser: argparse.ArgumentParser) -> None:
    """The command takes no arguments."""


def run(arguments: argparse.Namespace) -> int:
    width = max(len(listing.name) for listing in list_lessons())
    for listing in list_lessons():
        print(f"{listing.number:2}  {listing.name:{width}}  {listing.title}")
    return 0
