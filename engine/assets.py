"""Finds the files that ship with the program."""

from pathlib import Path


def asset(*parts: str) -> Path:
    """The path of a file under `assets/`, which a wheel installs inside the `mlpviz` package."""
    root = Path(__file__).parent.parent
    installed = root / "mlpviz" / "assets"
    return (installed if installed.is_dir() else root / "assets").joinpath(*parts)
