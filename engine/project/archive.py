"""The container: a zip of project.json, .npy arrays, and a checksum for each."""

import hashlib
import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from tokenize import TokenError
from typing import IO, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from engine import limits
from engine.errors import UserError
from engine.progress import Progress
from engine.project.fields import Damaged, Fields, require

FORMAT, VERSION = "mlpviz-project", 1
MANIFEST, CHECKSUMS = "project.json", "SHA256SUMS"
MOST_BYTES, MOST_TEXT_BYTES = 2 * limits.FILE_BYTES, 32_000_000
_MOST_CONTAINERS = 1_000_000
_BLOCK = 1 << 22

# All that zipfile, json and NumPy's header parser raise when they are given nonsense.
UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, OverflowError),
    *(ValueError, TypeError, IndexError, SyntaxError, TokenError),
)


@dataclass(frozen=True, eq=False)
class Stored:
    """An array to be written, as its pieces in order, so that it is never put together in memory."""

    pieces: Sequence[NDArray[Any]]
    shape: tuple[int, ...]
    dtype: str
    # Learned weights do not shrink, and trying takes ten times as long as writing them.
    is_packed: bool = True

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * np.dtype(self.dtype).itemsize

    def blocks(self) -> Iterator[bytes]:
        header = io.BytesIO()
        np.lib.format.write_array_header_1_0(header, {"descr": self.dtype, "fortran_order": False, "shape": self.shape})
        yield header.getvalue()
        for piece in self.pieces:
            flat = piece.reshape(-1)
            for start in range(0, len(flat), _BLOCK // 8):
                yield flat[start : start + _BLOCK // 8].astype(self.dtype, copy=False).tobytes()


def write_archive(
    file: BinaryIO, manifest: Mapping[str, object], arrays: Mapping[str, Stored], progress: Progress
) -> None:
    text = json.dumps({"format": FORMAT, "version": VERSION, **manifest}, indent=1, allow_nan=False).encode()
    total, done, checksums = len(text) + sum(array.nbytes + 256 for array in arrays.values()), 0, []
    if total > MOST_BYTES - MOST_TEXT_BYTES or len(text) > MOST_TEXT_BYTES:
        raise UserError(
            f"The project would be too large to open again: the limits are {MOST_BYTES // 10**9} GB in all and "
            f"{MOST_TEXT_BYTES // 10**6} MB of names and changes. Remove some of the earlier runs."
        )
    members: list[tuple[str, Iterable[bytes], bool]] = [(MANIFEST, [text], True)]
    members += [(name, array.blocks(), array.is_packed) for name, array in arrays.items()]
    with zipfile.ZipFile(file, "w", compresslevel=1) as archive:
        for name, blocks, is_packed in members:
            archive.compression = zipfile.ZIP_DEFLATED if is_packed else zipfile.ZIP_STORED
            checksum = hashlib.sha256()
            with archive.open(name, "w") as member:
                for block in blocks:
                    member.write(block)
                    checksum.update(block)
                    progress((done := done + len(block)) / total)
            checksums.append(f"{checksum.hexdigest()}  {name}\n")
        with archive.open(CHECKSUMS, "w") as member:
            member.write("".join(checksums).encode())


def array_header(stream: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """The shape of a .npy array, whether it is in Fortran order, and its type."""
    if np.lib.format.read_magic(stream) != (1, 0):
        raise ValueError("Later versions are for records, and their headers may be gigabytes long.")
    return np.lib.format.read_array_header_1_0(stream)


class Archive:
    """Gives out only what matches its checksum, and only arrays of the size that the caller expects."""

    def __init__(self, file: BinaryIO, name: str, progress: Progress) -> None:
        self._progress, self._done = progress, 0
        is_zip = file.read(2) == b"PK"
        try:
            self._zip = zipfile.ZipFile(file)
        except UNREADABLE:
            if is_zip:
                raise Damaged("its end is missing or unreadable, as when a copy is cut short") from None
            raise _not_a_project(name) from None
        if MANIFEST not in self._zip.namelist():
            raise _not_a_project(name)
        self._total = sum(member.file_size for member in self._zip.infolist())
        text = self._text(MANIFEST)
        # An empty list is two bytes in the file, and sixty once it is read.
        require(text.count(b"[") + text.count(b"{") <= _MOST_CONTAINERS, MANIFEST)
        with _reading(MANIFEST):
            self.manifest = Fields(json.loads(text, parse_float=_finite, parse_constant=_finite), "project")
        if self.manifest.values.get("format") != FORMAT:
            raise _not_a_project(name)
        if (version := self.manifest.whole("version", 1)) > VERSION:
            raise UserError(
                f"“{name}” was saved by a newer mlpviz, in format {version}; this one reads up to format {VERSION}. "
                "Update mlpviz to open it."
            )
        if self._total > MOST_BYTES:
            raise UserError(f"Unpacked, “{name}” would take {self._total:,} bytes; the limit is {MOST_BYTES:,}.")
        lines = self._text(CHECKSUMS).decode(errors="replace").splitlines()
        self._checksums = {line[66:]: line[:64] for line in lines}
        self._verify(MANIFEST, hashlib.sha256(text).hexdigest())

    def array(self, name: str, shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
        with self._open(name) as member, _reading(name):
            require(array_header(member) == (shape, False, np.dtype(dtype)), f"the shape of {name}")
            start, size = member.tell(), math.prod(shape) * np.dtype(dtype).itemsize
            require(start + size == self._zip.getinfo(name).file_size, f"the size of {name}")
            member.seek(0)
            checksum, raw = hashlib.sha256(member.read(start)), np.empty(size, np.uint8)
            for place in range(0, size, _BLOCK):
                block = member.read(_BLOCK)
                require(len(block) == min(_BLOCK, size - place), f"the size of {name}")
                raw[place : place + _BLOCK] = np.frombuffer(block, np.uint8)
                checksum.update(block)
                self._done += len(block)
                self._progress(self._done / self._total)
        self._verify(name, checksum.hexdigest())
        return raw.view(dtype).reshape(shape)

    def _text(self, name: str) -> bytes:
        with self._open(name) as member, _reading(name):
            if (size := self._zip.getinfo(name).file_size) > MOST_TEXT_BYTES:
                raise Damaged(f"{name} would take {size:,} bytes, and the limit is {MOST_TEXT_BYTES:,}")
            return member.read(size)

    def _open(self, name: str) -> IO[bytes]:
        try:
            member = self._zip.getinfo(name)
        except KeyError:
            raise Damaged(f"{name} is missing") from None
        # With any other method, zipfile unpacks a whole block at once, however large it turns out.
        require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), f"the compression of {name}")
        with _reading(name):
            return self._zip.open(member)

    def _verify(self, name: str, checksum: str) -> None:
        if self._checksums.get(name) != checksum:
            raise Damaged(f"{name} has been changed since it was saved")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except UNREADABLE:
        raise Damaged(f"{name} cannot be read") from None


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _not_a_project(name: str) -> UserError:
    return UserError(f"“{name}” is not an mlpviz project.")
