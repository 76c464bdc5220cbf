"""Print one update, worked out number by number, as Markdown."""

import argparse

from engine.errors import UserError
from engine.explain.markdown import markdown
from engine.explain.notation import NOTATIONS
from engine.explain.solution import worked_solution
from engine.explain.writing import Style
from engine.training.record import record_update
from mlpviz.cli.setting_flags import add_source_and_settings, open_session


def configure(parser: argparse.ArgumentParser) -> None:
    add_source_and_settings(parser)
    parser.add_argument("--sample", type=int, metavar="N", help="the update that holds the epoch's Nth sample")
    parser.add_argument("--notation", choices=NOTATIONS, default="ng", type=str.lower)
    parser.add_argument("--digits", type=int, choices=range(4, 13), default=4, metavar="4..12", help="decimals to show")
    parser.add_argument("--unfold", action="store_true", help="write out every term of long sums")


def run(arguments: argparse.Namespace) -> int:
    session = open_session(arguments)
    record, sample = session.next_record()
    if arguments.sample is not None:
        run = session.run
        if not 1 <= arguments.sample <= run.rows:
            raise UserError(f"--sample should be from 1 to {run.rows:,}, the training rows, not {arguments.sample}.")
        wanted = run.epoch * run.rows + arguments.sample - 1
        run.seek(run.epoch * run.rows)
        run.advance(wanted + 1)
        if run.position <= wanted:
            raise UserError(f"Training diverges before it reaches sample {arguments.sample:,}. Try a smaller --rate.")
        run.seek(run.previous_position())
        record, sample = record_update(run), wanted - run.position
    style = Style(arguments.notation, arguments.digits, arguments.unfold)
    print(markdown(worked_solution(record, sample, session.run.data, style)), end="")
    return 0
