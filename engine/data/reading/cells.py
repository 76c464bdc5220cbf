"""A file's cells before any meaning is given to them, and the limits on how many there may be."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np
import polars as pl

from engine import limits
from engine.arrays import Indices
from engine.data.dataset import ImageShape, Kind
from engine.data.reading.options import ImportOptions
from engine.errors import UserError
from engine.progress import Cancelled, Progress

MOST_COLUMNS = 50_000
# White space, with the invisible marks that come along when cells are copied from a web page.
BLANKS = " \t\n\r\x0b\x0c\u00a0\u2007\u2009\u202f\u3000\u200b\u200e\u200f\ufeff"


@dataclass(frozen=True, eq=False)
class Cells:
    # Trimmed text, with null for an empty cell. Formats that store numbers give Float64 columns.
    frame: pl.DataFrame
    # For each row, its line in the file.
    lines: Indices
    # The user's options, with what has been proposed so far filled in.
    options: ImportOptions
    notes: tuple[str, ...] = ()
    # For each row of a text file, how many cells were written on it.
    widths: Indices | None = None
    # Set once the frame holds nothing but data. A column without a name has "".
    names: tuple[str, ...] | None = None
    # What the file itself declares.
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    # By the frame's own names for its columns.
    units: Mapping[str, str] = field(default_factory=dict)
    target: tuple[str, ...] = ()
    image: ImageShape | None = None
    column_major: bool = False
    sheets: tuple[str, ...] = ()


def check_bytes(size: int, what: str = "The file") -> None:
    if size > limits.FILE_BYTES:
        raise UserError(f"{what} is larger than the limit of {limits.FILE_BYTES / 1e9:g} GB.")


def check_size(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise UserError(f"The table has {columns:,} columns; the limit is {MOST_COLUMNS:,}.")
    check_cells(rows * columns)


def check_cells(count: int) -> None:
    if count > limits.CELLS:
        raise UserError(f"The table spans at least {count:,} cells; the limit is {limits.CELLS:,} cells.")


def trimmed(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.select(pl.all().str.strip_chars(BLANKS).replace("", None))


def frame_of(rows: Sequence[Sequence[str]]) -> pl.DataFrame:
    """Rows of any lengths as a frame of trimmed text."""
    check_size(len(rows), width := max(map(len, rows), default=0))
    columns = list(zip_longest(*rows)) if width else [(None,) * len(rows)]
    return trimmed(pl.DataFrame([pl.Series(str(n), cells, pl.String) for n, cells in enumerate(columns)]))


def stacked(frames: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Frames of any widths one below the other, refused as soon as they pass the limits."""
    kept, rows, columns = [], 0, 0
    for frame in frames:
        rows, columns = rows + frame.height, max(columns, frame.width)
        check_size(rows, columns)
        kept.append(frame)
    return pl.concat(kept or [frame_of([])], how="diagonal", rechunk=False)


def spread(count: int, most: int) -> Indices:
    """Up to `most` row numbers, evenly spread over `count` rows."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The progress report of one part of the work."""
    return lambda share: progress(start + (end - start) * share)


@contextmanager
def refusing_damage(what: str) -> Iterator[None]:
    """Readers of binary formats raise all manner of errors on a damaged file, Rust's panics among them."""
    try:
        yield
    except (UserError, Cancelled, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        cause = " ".join(str(error).split())[:120] or type(error).__name__
        raise UserError(f"The file cannot be read as {what}; it may be damaged or incomplete ({cause}).") from error
