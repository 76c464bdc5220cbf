"""Weights as Theta1, Theta2, … in a MATLAB, Octave or NumPy file, laid out as in Ng's exercises."""

import json
import math
import re
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine import limits
from engine.arrays import Floats
from engine.data.reading.wording import named, quoted
from engine.errors import UserError
from engine.files import open_to_read, write_atomically
from engine.project.archive import UNREADABLE, array_header
from engine.settings.revising import read_settings
from engine.training.snapshot import Snapshot

SUFFIXES = (".mat", ".npz")

_DESIGN = "mlpviz_design"
_DESIGN_SETTINGS = ("activation", "output", "loss", "beta", "scaling", "features")
_LONGEST_DESIGN = 10_000
_WEIGHTS = (r"theta_?(\d+)", r"w_?(\d+)")
_GRADIENTS = (r"theta_?(\d+)_?grad(?:ient)?", r"(?:d_?theta|theta_?grad|grad(?:ient)?)_?(\d+)", r"d_?(\d+)")
# What numpy.savez calls arrays that were given no names.
_UNNAMED = r"arr_(\d+)"


@dataclass(frozen=True, eq=False)
class WeightFile:
    matrices: list[Floats]
    # The settings that the weights were learned under, if mlpviz wrote the file.
    design: Mapping[str, Any]


class _Variable(NamedTuple):
    shape: tuple[int, ...]
    load: Callable[[], NDArray[Any]]


def write_weights(path: str | Path, snapshot: Snapshot) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise UserError(f"Weights can be saved as .mat or .npz, but “{Path(path).name}” ends in neither.")
    arrays: dict[str, Any] = {f"Theta{n}": matrix.astype(float) for n, matrix in enumerate(snapshot.network.weights, 1)}
    arrays[_DESIGN] = json.dumps({name: getattr(snapshot.settings, name) for name in _DESIGN_SETTINGS})
    with write_atomically(path) as file:
        if suffix == ".npz":
            np.savez(file, **arrays)
        else:
            from scipy.io import savemat

            savemat(file, arrays)


def read_weights(path: str | Path, gradients: bool = False) -> WeightFile:
    """From a file that holds both weights and gradients, `gradients` says which to take."""
    path = Path(path).expanduser()
    with open_to_read(path) as file:
        try:
            variables = dict(_variables(file, path))
            names = _matrix_names(list(variables), gradients, path)
            if (count := sum(max(0, math.prod(variables[name].shape)) for name in names)) > limits.WEIGHTS:
                raise UserError(f"“{path.name}” holds {count:,} weights; the limit is {limits.WEIGHTS:,}.")
            return WeightFile([_matrix(name, variables[name]) for name in names], _design(variables.get(_DESIGN)))
        except UserError:
            raise
        except (*UNREADABLE, KeyError, struct.error):
            raise UserError(f"“{path.name}” is damaged, and cannot be read.") from None


def _matrix_names(names: list[str], gradients: bool, path: Path) -> list[str]:
    for pattern in (*(_GRADIENTS + _WEIGHTS if gradients else _WEIGHTS + _GRADIENTS), _UNNAMED):
        found = {int(match[1]): name for name in names if (match := re.fullmatch(pattern, name, re.IGNORECASE))}
        if not found:
            continue
        numbers = range(min(1, *found), min(1, *found) + len(found))
        if absent := [number for number in numbers if number not in found]:
            raise UserError(f"“{path.name}” has {named(found.values())}, but no matrix number {absent[0]}.")
        if len(found) > limits.HIDDEN_LAYERS + 1:
            raise UserError(f"“{path.name}” has {len(found) - 1} hidden layers; the limit is {limits.HIDDEN_LAYERS}.")
        return [found[number] for number in numbers]
    wanted = "Theta1_grad, Theta2_grad" if gradients else "Theta1, Theta2"
    raise UserError(f"“{path.name}” should hold matrices named {wanted} and so on. It holds {named(names) or 'none'}.")


def _matrix(name: str, variable: _Variable) -> Floats:
    if (
        len(variable.shape) not in (1, 2)
        or min(variable.shape) < 1
        or (array := variable.load()).dtype.kind not in "biuf"
    ):
        raise UserError(f"{quoted(name)} should be a plain matrix of real numbers.")
    with np.errstate(all="ignore"):
        return np.atleast_2d(np.array(array, float, order="C"))


def _design(variable: _Variable | None) -> dict[str, Any]:
    if variable is None or math.prod(variable.shape) > _LONGEST_DESIGN:
        return {}
    text = variable.load()
    # MATLAB may save the text again with two bytes to a letter.
    values = dict(json.loads(str(text) if text.dtype.kind == "U" else text.astype(np.uint8).tobytes()))
    return read_settings({name: values[name] for name in _DESIGN_SETTINGS if name in values})


def _variables(file: BinaryIO, path: Path) -> Iterator[tuple[str, _Variable]]:
    start = file.read(128)
    if (size := path.stat().st_size) > limits.FILE_BYTES:
        raise UserError(f"“{path.name}” has {size:,} bytes; the limit is {limits.FILE_BYTES:,}.")
    if start.startswith(b"PK"):
        return _numpy_variables(zipfile.ZipFile(file))
    if start[124:] in (b"\x00\x01IM", b"\x01\x00MI"):
        return _matlab_variables(file, "<" if start.endswith(b"IM") else ">")
    if start.startswith((b"# Created by Octave", b"# name:")):
        return _octave_variables(start + file.read())
    raise UserError(
        f"“{path.name}” is not a weight file that can be read. Save it with save('-v7', 'weights.mat', 'Theta1', "
        "'Theta2') in MATLAB or Octave, or with numpy.savez."
    )


def _numpy_variables(archive: zipfile.ZipFile) -> Iterator[tuple[str, _Variable]]:
    def load(member: zipfile.ZipInfo) -> NDArray[Any]:
        return np.lib.format.read_array(archive.open(member), allow_pickle=False)

    for member in archive.infolist():
        if member.filename.endswith(".npy") and member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            shape, _, dtype = array_header(archive.open(member))
            is_plain = dtype.kind in "biuf" or (dtype.kind == "U" and not shape and dtype.itemsize < _LONGEST_DESIGN)
            yield member.filename[:-4], _Variable(shape, partial(load, member) if is_plain else _not_numbers)


def _octave_variables(text: bytes) -> Iterator[tuple[str, _Variable]]:
    def load(numbers: bytes, shape: tuple[int, int]) -> NDArray[Any]:
        return np.array([float(word) for word in numbers.split(None, math.prod(shape))]).reshape(shape)

    matrix = rb"# type: (?:global )?(?:float )?matrix\s+# rows: (\d+)\s+# columns: (\d+)([^#]*)"
    for match in re.finditer(rb"# name: (\w+)\s+(?:%s)?" % matrix, text):
        shape = (int(match[2] or 0), int(match[3] or 0))
        yield match[1].decode(), _Variable(shape, partial(load, match[4], shape))


# SciPy's reader trusts the sizes and types that a file declares: one wrong byte can end the whole process.
_MATLAB_TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8", 13: "u8"}
_MATLAB_TYPES |= {16: "u1", 17: "u2", 18: "u4"}
_COMPRESSED, _COMPLEX, _TEXT_CLASS, _NUMBER_CLASSES = 15, 0x800, 4, range(6, 16)
_HEADER_BYTES = 1024


def _matlab_variables(file: BinaryIO, order: str) -> Iterator[tuple[str, _Variable]]:
    def contents(kind: int, stored: bytes, most: int) -> Iterator[NDArray[Any]]:
        """The flags, shape, name and values of one variable, from no more than its first `most` bytes."""
        body = zlib.decompressobj().decompress(stored, most)[8:] if kind == _COMPRESSED else stored
        return _matlab_elements(body, order)

    def load(kind: int, stored: bytes, shape: tuple[int, ...]) -> NDArray[Any]:
        parts = contents(kind, stored, _HEADER_BYTES + 8 * math.prod(shape))
        return [next(parts) for _ in range(4)][3].reshape(shape, order="F")

    while tag := file.read(8):
        kind, size = struct.unpack(f"{order}II", tag)
        if size > limits.FILE_BYTES or len(stored := file.read(size)) < size:
            raise EOFError
        parts = contents(kind, stored, _HEADER_BYTES)
        flags = int(next(parts)[0])
        shape, name = tuple(map(int, next(parts)[:32])), next(parts).tobytes().decode(errors="replace")
        is_plain = not flags & _COMPLEX and (
            flags & 0xFF in _NUMBER_CLASSES or (flags & 0xFF, name) == (_TEXT_CLASS, _DESIGN)
        )
        yield name, _Variable(shape, partial(load, kind, stored, shape) if is_plain else _not_numbers)


def _matlab_elements(body: bytes, order: str) -> Iterator[NDArray[Any]]:
    start = 0
    while True:
        kind, size = struct.unpack_from(f"{order}II", body, start)
        # Up to four bytes of data are packed into the tag itself.
        kind, size, tag = (kind & 0xFFFF, kind >> 16, 4) if kind >> 16 else (kind, size, 8)
        dtype = np.dtype(order + _MATLAB_TYPES[kind])
        yield np.frombuffer(body, dtype, size // dtype.itemsize, start + tag)
        start += (tag + size + 7) // 8 * 8


def _not_numbers() -> NDArray[Any]:
    """Stands in for a variable that is never loaded, such as a pickle or a cell array."""
    return np.array("{}")
