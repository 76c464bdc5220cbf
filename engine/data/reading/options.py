"""What is to be read and how. Each option is declared once, for the dialog and the command line alike."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, get_args

from engine.data.dataset import Dataset, Kind, Role, Task


@dataclass(frozen=True)
class Pasted:
    """Cells copied from a spreadsheet."""

    text: str = field(repr=False)
    name: str = "Pasted cells"


Source = Path | Pasted

SPACES = "spaces"
ALIGNED = "aligned"


@dataclass(frozen=True)
class Option:
    label: str
    help: str
    # The usual values, by the name that the user sees.
    choices: Mapping[str, Any] = field(default_factory=dict)


def _about(label: str, help: str, choices: Mapping[str, Any] | None = None) -> dict[str, Option]:
    return {"option": Option(label, help, choices or {})}


def _named(literal: Any) -> dict[str, str]:
    return {value.capitalize().replace("-", " "): value for value in get_args(literal)}


_ENCODINGS = {
    "UTF-8": "utf_8",
    "UTF-16": "utf_16",
    "Western": "cp1252",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Chinese GBK": "gb18030",
    "Chinese Big5": "cp950",
    "Japanese": "cp932",
    "Korean": "cp949",
    "Mac Roman": "mac_roman",
}
_SEPARATORS = {"Comma": ",", "Semicolon": ";", "Tab": "\t", "Bar": "|", "Spaces": SPACES, "Aligned": ALIGNED}


@dataclass(frozen=True)
class ImportOptions:
    """Whatever is None or empty is proposed from the table. A column is a name, or a number counted from 1."""

    target: tuple[str, ...] = field(
        default=(), metadata=_about("Target", "The column that the network learns to predict.")
    )
    task: Task | None = field(
        default=None,
        metadata=_about(
            "Task",
            "Classification predicts a class, regression a number, and a time series the next value of one column. "
            "Compression reproduces the inputs.",
            _named(Task),
        ),
    )
    sheet: str | None = field(default=None, metadata=_about("Sheet", "The sheet of a workbook that holds the table."))
    encoding: str | None = field(
        default=None,
        metadata=_about("Encoding", "How the file stores letters. Change it if words look garbled.", _ENCODINGS),
    )
    separator: str | None = field(
        default=None,
        metadata=_about(
            "Separator",
            "What stands between two cells. Aligned means two spaces or more, so that a cell may hold single ones.",
            _SEPARATORS,
        ),
    )
    decimal: str | None = field(
        default=None,
        metadata=_about(
            "Decimal mark",
            "Whether one and a half is 1.5 or 1,5. The other mark may group thousands.",
            {"Point": ".", "Comma": ","},
        ),
    )
    header: bool | None = field(
        default=None,
        metadata=_about("Header", "Whether the table's first row names the columns.", {"Yes": True, "No": False}),
    )
    skip: int | None = field(
        default=None, metadata=_about("Rows to skip", "How many lines stand above the table and its header.")
    )
    dates: str | None = field(
        default=None,
        metadata=_about(
            "Dates",
            "Whether 01/02/2024 is the first of February or the second of January.",
            {"Day first": "day-first", "Month first": "month-first"},
        ),
    )
    missing: tuple[str, ...] = field(
        default=(),
        metadata=_about("Gap markers", "Values that stand for a gap, such as -200, besides ?, NA and the like."),
    )
    keep: tuple[str, ...] = field(
        default=(),
        metadata=_about(
            "Keep as written",
            "Labels that only look like gaps, such as NA for North America, or like other labels: Aa beside AA.",
        ),
    )
    kinds: Mapping[str, Kind] = field(
        default_factory=dict,
        metadata=_about(
            "Kind",
            "A number or a date is one input unit, a category has a unit for each label, and text is not used.",
            _named(Kind),
        ),
    )
    roles: Mapping[str, Role] = field(
        default_factory=dict,
        metadata=_about("Role", "Whether a column goes into the network, is predicted, or is left out.", _named(Role)),
    )

    def as_json(self) -> dict[str, Any]:
        return {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items()}


PROPOSED = ImportOptions()
OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in fields(ImportOptions)}


def choice_name(option: str, value: object) -> str:
    """What the user calls this value of an option."""
    return next((name for name, each in OPTIONS[option].choices.items() if each == value), str(value))


@dataclass(frozen=True)
class Preview:
    """What came of reading. Where there is no problem there is a dataset; where there is one, there may still be."""

    dataset: Dataset | None
    # The user's options, with as many of the others as could be proposed.
    options: ImportOptions
    problem: str = ""
    sheets: tuple[str, ...] = ()
