"""A flag for each declared setting, and the session that a SOURCE with its flags stands for."""

import argparse
from collections.abc import Collection
from typing import Any

from engine.settings import SETTINGS
from engine.settings.defaults import PRESETS
from engine.settings.kinds import Switch
from engine.sources import open_source
from engine.training.session import Session
from mlpviz.cli.progress_bar import progress_bar
from mlpviz.cli.table_options import add_table_options, table_options


def add_source_and_settings(parser: argparse.ArgumentParser, without: Collection[str] = ()) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a table, a saved .mlpviz project, or a built-in dataset")
    parser.add_argument("--preset", choices=PRESETS, type=str.lower, help="follow the method of a course")
    add_table_options(parser)
    groups = {name: parser.add_argument_group(name) for name in ("data", "network", "training", "stopping")}
    for name, setting in SETTINGS.items():
        if name in without:
            continue
        flag, group = "--" + name.replace("_", "-"), groups[setting.group]
        if isinstance(setting.kind, Switch):
            group.add_argument(flag, action=argparse.BooleanOptionalAction, help=setting.help)
        else:
            group.add_argument(flag, metavar="X", help=f"{setting.help} ({setting.kind.expects})".replace("%", "%%"))


def asked_settings(arguments: argparse.Namespace, without: Collection[str] = ()) -> dict[str, Any]:
    values = {name: getattr(arguments, name) for name in SETTINGS if name not in without}
    return {name: value for name, value in values.items() if value is not None}


def open_session(arguments: argparse.Namespace, without: Collection[str] = ()) -> Session:
    with progress_bar("Reading") as progress:
        opened = open_source(arguments.source, table_options(arguments), progress)
    return opened.start(asked_settings(arguments, without), arguments.preset)
