"""Opening files, so that a failure loses nothing and is told in plain words."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from engine.errors import UserError

_CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EROFS: "the disk is read-only",
    errno.EACCES: "permission was denied",
    errno.EISDIR: "it is a folder",
}


@contextmanager
def write_atomically(path: str | Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once all of it is on the disk."""
    path = Path(path).expanduser()
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device has no earlier contents to protect, and must not be replaced.
            with path.open("wb") as file:
                yield file
        else:
            with _replacing(Path(os.path.realpath(path))) as file:
                yield file
    except OSError as error:
        cause = _cause(error, absent=f"there is no folder “{path.parent}”")
        raise UserError(f"Could not save “{path.name or path}”: {cause}.") from error


@contextmanager
def open_to_read(path: Path) -> Iterator[BinaryIO]:
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise UserError(f"Could not open “{path}”: it is not an ordinary file.")
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise UserError(f"Could not open “{path}”: {_cause(error, absent='there is no such file')}.") from error


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    # Renaming asks only the folder's permission, and would overwrite a file that the user has protected.
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(0, "The file is read-only")
    draft = path.with_name(f".{path.name[:40]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def _cause(error: OSError, absent: str) -> str:
    told = error.strerror or str(error)
    return absent if error.errno == errno.ENOENT else _CAUSES.get(error.errno or 0, told[:1].lower() + told[1:])
