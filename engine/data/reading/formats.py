"""Tells a file's format by its content, whatever its suffix, and hands it to the right reader."""

import gzip
import io
import math
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import charset_normalizer

from engine import limits
from engine.data.reading import arff, delimited, matrices, workbook
from engine.data.reading.cells import Cells, check_bytes, refusing_damage
from engine.data.reading.options import ImportOptions, Pasted, Source, choice_name
from engine.data.reading.wording import named, quoted
from engine.errors import UserError
from engine.progress import Progress

# Tables are mostly digits, which leaves too little to tell more encodings than these apart.
_LIKELY_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252", "gb18030"]
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_NOT_TABLES = {
    rb"%PDF": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"PAR1": "a Parquet file",
    rb"\x89HDF": "an HDF5 file",
    rb"SQLite format": "a database",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb'\s*(\[\s*[\[{]|\{\s*")': "JSON",
}


def read_cells(source: Source, options: ImportOptions, progress: Progress) -> Cells:
    progress(0)
    if isinstance(source, Pasted):
        check_bytes(len(source.text), "The pasted text")
        return _text_cells(source.text.encode(errors="replace"), replace(options, encoding=None), (), progress)
    data = _unpacked(_file_bytes(source))
    binary = replace(options, encoding=None, separator=None)
    if data.startswith(_OLD_WORKBOOK) or (data.startswith(b"PK\x03\x04") and _is_workbook(data)):
        return workbook.read(data, binary, progress)
    if data.startswith((b"PK\x03\x04", b"\x93NUMPY")):
        return matrices.read_numpy(data, binary, progress)
    if re.match(rb"MATLAB \d\.\d MAT-file", data):
        return matrices.read_matlab(data, binary, progress)
    for start, what in _NOT_TABLES.items():
        if re.match(start, data[:200]):
            raise UserError(f"{quoted(source.name)} is {what}. Save the table as CSV or as an Excel workbook.")
    encoding = options.encoding or _propose_encoding(data)
    data = _as_utf8(data, encoding)
    guessed = not options.encoding and not encoding.startswith("utf")
    note = f"Read the text as {choice_name('encoding', encoding)} ({encoding}). If it looks garbled, set the encoding."
    return _text_cells(data, replace(options, encoding=encoding), (note,) if guessed else (), progress)


def _file_bytes(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size)
        if path.is_file():
            return path.read_bytes()
        with path.open("rb") as file:
            return _within_limit(file, "The file")
    except OSError as error:
        raise UserError(f"Cannot open {path}: {error.strerror or error}.") from error


def _within_limit(stream: io.BufferedIOBase, what: str) -> bytes:
    """All of a stream whose size is not known beforehand."""
    content = io.BytesIO()
    while piece := stream.read(min(1 << 24, limits.FILE_BYTES + 1)):
        check_bytes(content.tell() + len(piece), what)
        content.write(piece)
    return content.getvalue()


def _unpacked(data: bytes) -> bytes:
    """The file inside a gzip, or inside a zip of one file; anything else as it is."""
    with refusing_damage("a compressed file"):
        if data.startswith(b"\x1f\x8b"):
            check_bytes(int.from_bytes(data[-4:], "little"), "Unpacked, the file")
            return _within_limit(gzip.GzipFile(fileobj=io.BytesIO(data)), "Unpacked, the file")
        if not data.startswith(b"PK\x03\x04"):
            return data
        archive = zipfile.ZipFile(io.BytesIO(data))
        check_bytes(sum(member.file_size for member in archive.infolist()), "Unpacked, the file")
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")]
        if _is_workbook(data) or all(name.endswith(".npy") for name in names):
            return data
        if len(names) > 1:
            raise UserError(f"The archive holds several files ({named(names, 3)}). Unpack it and open one table.")
        inner = archive.read(names[0])
        # A workbook in a zip is itself a zip, to be held to the same limit.
        if inner.startswith(b"PK\x03\x04"):
            members = zipfile.ZipFile(io.BytesIO(inner)).infolist()
            check_bytes(sum(member.file_size for member in members), "Unpacked, the file")
        return inner


def _is_workbook(data: bytes) -> bool:
    with refusing_damage("a compressed file"):
        return not {"xl/workbook.xml", "content.xml"}.isdisjoint(zipfile.ZipFile(io.BytesIO(data)).namelist())


def _propose_encoding(data: bytes) -> str:
    # Decoding holds the interpreter lock, and of plain ASCII the start tells as much as the whole.
    sample = data[:1_000_000] if data.isascii() else data
    matches = charset_normalizer.from_bytes(
        sample, cp_isolation=_LIKELY_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    # Bytes are hardly ever valid UTF-8 by chance, yet a few Cyrillic words can score better as Chinese.
    match = min(matches, key=lambda each: each.encoding != "utf_8" or b"\0" in sample, default=None)
    if match is None:
        raise UserError("The file is not text in a usual encoding. If it is a table, set its encoding.")
    return match.encoding


def _as_utf8(data: bytes, encoding: str) -> bytes:
    try:
        return data if encoding == "utf_8" and data.isascii() else data.decode(encoding).encode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"Line {line} is not {choice_name('encoding', encoding)} text. Try another encoding."
        ) from error
    except (LookupError, ValueError) as error:
        raise UserError(f"{quoted(encoding)} is not a known encoding. Try utf-8, cp1252 or gbk.") from error


def _text_cells(text: bytes, options: ImportOptions, notes: tuple[str, ...], progress: Progress) -> Cells:
    text = text.removeprefix("\ufeff".encode()).rstrip(b"\x1a\x00")
    if b"\x00" in text:
        line = text.count(b"\n", 0, text.index(0)) + 1
        raise UserError(f"Line {line} holds a zero byte, so the file is damaged, not text, or in another encoding.")
    if b"\r" in text:
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    cells = (arff.read if arff.is_arff(text) else delimited.read)(text, options, progress)
    return replace(cells, notes=(*notes, *cells.notes))
