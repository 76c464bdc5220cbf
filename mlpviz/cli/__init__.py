"""The command line. Each command is a module with `configure(parser)` and `run(arguments)`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from engine.errors import UserError

COMMANDS = ("train", "inspect", "predict", "explain", "sweep", "export", "lessons")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"mlpviz: {message}. See “{self.prog} --help”.\n")


def main(words: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if words is None else words)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    is_command = bool(words) and words[0] in COMMANDS
    name = words.pop(0) if is_command else "window"
    command = import_module(f"mlpviz.cli.{name}")
    parser = Parser(prog=f"mlpviz {name}" if is_command else "mlpviz", description=command.__doc__)
    if not is_command and {"-h", "--help"} & set(words):
        parser.formatter_class, parser.epilog = argparse.RawDescriptionHelpFormatter, _list_of_commands()
    command.configure(parser)
    try:
        status: int = command.run(parser.parse_args(words))
        sys.stdout.flush()
    except UserError as error:
        print(f"mlpviz: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("mlpviz: there is not enough memory for this. Try a smaller network, batch or table.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python would fail again when it flushes at exit. A broken pipe only means that `head` has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        print(f"mlpviz: could not finish: {error}", file=sys.stderr)
        return 1
    return status


def _list_of_commands() -> str:
    summaries = {name: str(import_module(f"mlpviz.cli.{name}").__doc__).splitlines()[0] for name in COMMANDS}
    return "commands, each with its own --help:\n" + "\n".join(f"  {name:9} {text}" for name, text in summaries.items())
