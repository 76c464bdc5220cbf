"""Export a saved project as a script, an ONNX model, weights, its history or a picture."""

import argparse
import mmap
import sys
from pathlib import Path

from engine.errors import UserError
from engine.export import FORMS, export_model
from engine.files import open_to_read
from mlpviz.cli.predict import saved_snapshot, weight_notes
from mlpviz.display import require_qt

PICTURES = (".png", ".svg")
# Files of these kinds may hold the user's own table or code. An earlier export holds these words.
MARKS = {
    ".csv": b"epoch,training_error,validation_error",
    ".py": b"exported from mlpviz",
    ".mat": b"mlpviz_design",
    ".npz": b"mlpviz_design",
}


def configure(parser: argparse.ArgumentParser) -> None:
    forms = "; ".join(f"{suffix}: {name}" for suffix, name in FORMS.items())
    parser.add_argument("project", metavar="PROJECT", type=Path, help="a saved .mlpviz project")
    parser.add_argument(
        "out", metavar="OUT", type=Path, help=f"its suffix chooses the form ({forms}; .png, .svg: a view)"
    )
    parser.add_argument("--view", metavar="NAME", help="the view to draw (default: network)")
    parser.add_argument("--dark", action="store_true", help="draw it in the dark theme")


def run(arguments: argparse.Namespace) -> int:
    out, suffix = arguments.out, arguments.out.suffix.lower()
    if suffix not in (*FORMS, *PICTURES):
        raise UserError(f"“{out.name}” should end in one of {', '.join((*FORMS, *PICTURES))}, to say what to export.")
    if suffix not in PICTURES and (arguments.view or arguments.dark):
        raise UserError("--view and --dark are for pictures, whose names end in .png or .svg.")
    if suffix in MARKS and _holds_other_work(out.expanduser(), MARKS[suffix]):
        raise UserError(f"“{out}” is already there, and is not an earlier export. Choose another name, or delete it.")
    snapshot = saved_snapshot(arguments.project)
    if suffix in PICTURES:
        require_qt(needs_display=False)
        from mlpviz.pictures import export_view

        export_view(snapshot, arguments.view or "network", out, arguments.dark)
    else:
        export_model(snapshot, out)
    for note in [] if suffix == ".csv" else weight_notes(snapshot):
        print(f"mlpviz: {note}", file=sys.stderr)
    return 0


def _holds_other_work(path: Path, mark: bytes) -> bool:
    if not (path.is_file() and path.stat().st_size):
        return False
    with open_to_read(path) as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as contents:
        return contents.find(mark) < 0
