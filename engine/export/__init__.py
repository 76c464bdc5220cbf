"""A model or its history, in forms that other programs read. Each writer is imported when it is first used."""

from pathlib import Path

from engine.errors import UserError
from engine.files import write_atomically
from engine.training.snapshot import Snapshot

FORMS = {
    ".py": "NumPy script",
    ".onnx": "ONNX model",
    ".csv": "Error history",
    ".mat": "Weights for MATLAB or Octave",
    ".npz": "Weights for NumPy",
}


def export_model(snapshot: Snapshot, path: str | Path) -> None:
    """Write the form that the suffix of `path` stands for, with the weights that `snapshot` shows."""
    match Path(path).suffix.lower():
        case ".py":
            from engine.export.script import script_text

            with write_atomically(path) as file:
                file.write(script_text(snapshot).encode())
        case ".onnx":
            with write_atomically(path) as file:
                file.write(_onnx_bytes(snapshot))
        case ".csv":
            from engine.export.tables import history_columns, write_columns

            with write_atomically(path) as file:
                write_columns(history_columns(snapshot), file)
        case ".mat" | ".npz":
            from engine.weight_files import write_weights

            write_weights(path, snapshot)
        case _:
            raise UserError(f"“{Path(path).name}” should end in one of {', '.join(FORMS)}, to say what to export.")


def _onnx_bytes(snapshot: Snapshot) -> bytes:
    try:
        from engine.export.onnx_model import onnx_model
    except ImportError:
        raise UserError("Exporting to ONNX needs the onnx package. Install it with: pip install onnx") from None
    return bytes(onnx_model(snapshot).SerializeToString())
