"""A multilayer perceptron exported from mlpviz, with its preprocessing. It needs only NumPy.

    python THIS_FILE rows.csv

prints a line of CSV for each row. From Python, call predict({column name: values}).
"""

from __future__ import annotations

import csv
import io
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

ACTIVATIONS: dict[str, Callable[[Any], Any]] = {
    "logistic": lambda z: 1 / (1 + np.exp(-MODEL["beta"] * z)),
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "linear": lambda z: z,
    "softmax": lambda z: shares(np.exp(z - z.max(axis=1, keepdims=True))),
}
FEATURES: dict[str, Callable[[Any, Any], Any]] = {
    "x1": lambda x1, x2: x1,
    "x2": lambda x1, x2: x2,
    "x1^2": lambda x1, x2: x1 * x1,
    "x2^2": lambda x1, x2: x2 * x2,
    "x1*x2": lambda x1, x2: x1 * x2,
    "sin1": lambda x1, x2: np.sin(np.pi * x1),
    "sin2": lambda x1, x2: np.sin(np.pi * x2),
}


def predict(columns: dict[str, Any]) -> tuple[Any, Any]:
    """The predictions, and the class probabilities or None. A gap is NaN among numbers, and "" among labels."""
    a = np.column_stack([encode(code, columns[code["column"]]) for code in MODEL["inputs"]])
    with np.errstate(all="ignore"):
        if MODEL["features"]:
            a = np.column_stack([FEATURES[name](*a.T) for name in MODEL["features"]])
        for layer, text in enumerate(WEIGHTS.strip().split("\n\n")):
            theta = np.loadtxt(io.StringIO(text), ndmin=2)
            a = ACTIVATIONS[MODEL["activations"][layer]](theta[:, 0] + a @ theta[:, 1:].T)
    if not MODEL["classes"]:
        return a * MODEL["output_spreads"] + MODEL["output_centres"], None
    best = (a[:, 0] >= 0.5).astype(int) if a.shape[1] == 1 else a.argmax(axis=1)
    scores = np.hstack([1 - a, a]) if a.shape[1] == 1 else a
    return np.array(MODEL["classes"], object)[best], shares(np.maximum(scores, 1e-300))


def shares(scores: Any) -> Any:
    return scores / scores.sum(axis=1, keepdims=True)


def encode(code: dict[str, Any], values: Any) -> Any:
    """A number is scaled. A label lights one unit of several, or none if training never saw it."""
    if "labels" not in code:
        numbers = np.asarray(values, float)
        return (np.where(np.isnan(numbers), code["fill"], numbers) - code["centre"]) / code["spread"]
    units = {label_key(label): unit for unit, label in enumerate(code["labels"])}
    units.update({label: unit for unit, label in enumerate(code["labels"])})
    gaps = {"", *MODEL["file"]["label_gaps"], *MODEL["file"]["markers"]} - set(code["labels"])
    labels = [code["fill"] if label in gaps else label for label in map(str, values)]
    found = {label: units.get(label, units.get(label_key(label), -1)) for label in set(labels)}
    if unseen := sorted(label for label, unit in found.items() if unit < 0):
        warn(f"In {code['column']!r}, labels not seen in training: {unseen[:5]}.")
    return np.array([found[label] for label in labels])[:, None] == np.arange(len(code["labels"]))


def forecast(series: Any, dates: Any = None) -> Any:
    """A prediction for each value that has a whole window before it, and then for the steps past the end."""
    lags, order = MODEL["lags"], np.arange(len(series))
    if len(series) <= lags[0] - lags[-1]:
        sys.exit(f"One window takes {lags[0] - lags[-1] + 1} values, but the series has only {len(series)}.")
    if dates is not None:
        order = order[::-1] if dates[0] > dates[-1] else order
        order = order[dates[order].argsort(kind="stable")]
    times, past = np.arange(lags[0], len(series) + lags[-1]), np.asarray(series, float)[order]
    places = np.append(order, len(series) + np.arange(lags[-1]))
    values = np.full((len(places), 1), np.nan)
    windows = {code["column"]: past[times - lags[n]] for n, code in enumerate(MODEL["inputs"])}
    values[places[times]] = predict(windows)[0]
    return values


# Reading a file


def read_rows(path: str, needed: list[str]) -> tuple[list[tuple[int, dict[str, str]]], str]:
    """Each row's line number, and its cells by the name of their column; and the separator."""
    data, usual = Path(path).read_bytes(), MODEL["file"]
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"MATLAB ", b"\x1f\x8b", b"\x93NUMPY")):
        sys.exit(f"{path} is not a text file. Save the table as CSV.")
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode(usual["encoding"])
    if re.search(r"(?im)^@attribute\s", text):
        sys.exit(f"{path} is an ARFF file. Save the table as CSV.")
    for locate in (by_name,) if usual["has_header"] else (by_name, by_position):
        for separator in (usual["separator"], ",", ";", "\t", "|"):
            lines = [(number, cells) for number, cells in split(text, separator) if any(cells)]
            start, places, width = locate([cells for _, cells in lines[:200]], needed)
            if places:
                return list(body(lines[start:], places, width)), separator
    absent = [name for name in needed if name_key(name) not in name_key(text[:100_000])] or needed
    sys.exit(f"{path} does not have the columns that the network needs: {', '.join(map(repr, absent))}.")


def split(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    if separator in ("spaces", "aligned"):
        cell = r'"[^"]*"|\S+' if separator == "spaces" else r'"[^"]*"|\S+(?: \S+)*'
        for number, line in enumerate(text.splitlines(), 1):
            yield number, [each.strip('"') for each in re.findall(cell, line)]
    else:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        yield from ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)


def by_name(lines: list[list[str]], needed: list[str]) -> tuple[int, dict[str, int], int]:
    """Where the rows begin, the place of each known column, and the number of columns."""
    for index, cells in enumerate(lines):
        titles = {name_key(cell or f"Column {place + 1}"): place for place, cell in reversed(list(enumerate(cells)))}
        titles.update({cell: place for place, cell in reversed(list(enumerate(cells)))})
        found = {c["name"]: titles.get(c["name"], titles.get(name_key(c["name"]), -1)) for c in MODEL["columns"]}
        if all(found[name] >= 0 for name in needed):
            return index + 1, {name: place for name, place in found.items() if place >= 0}, len(cells)
    return 0, {}, 0


def by_position(lines: list[list[str]], needed: list[str]) -> tuple[int, dict[str, int], int]:
    widths = [max(place + 1 for place, cell in enumerate(cells) if cell) for cells in lines if not is_comment(cells)]
    for width in (max(widths, default=0), max(map(len, lines), default=0)):
        for left_out in ((), ("target",), ("ignore",), ("target", "ignore")):
            names = [column["name"] for column in MODEL["columns"] if column["role"] not in left_out]
            if len(names) == width and set(needed) <= set(names):
                return 0, {name: place for place, name in enumerate(names)}, width
    return 0, {}, 0


def body(
    lines: list[tuple[int, list[str]]], places: dict[str, int], width: int
) -> Iterator[tuple[int, dict[str, str]]]:
    known = {label for code in MODEL["inputs"] for label in code.get("labels", ())}
    for number, cells in lines:
        is_total = number == lines[-1][0] and re.match(MODEL["patterns"]["total"], next(filter(None, cells)))
        if len(cells) == 1 < width or is_comment(cells) or (is_total and cells[0] not in known):
            warn(f"Skipped line {number}, which is not a row of the table.")
        elif any(cells[width:]):
            sys.exit(f"Line {number} has {len(cells)} cells, but the table has {width} columns.")
        else:
            yield number, {name: cells[place] if place < len(cells) else "" for name, place in places.items()}


def is_comment(cells: list[str]) -> bool:
    return bool(re.match(MODEL["patterns"]["comment"], cells[0]))


def read_numbers(cells: list[str], mark: str) -> tuple[Any, Any]:
    """The values, NaN where a cell is no number; and the unit or currency of each, if it has one."""
    patterns, values, units = MODEL["patterns"], np.full(len(cells), np.nan), np.full(len(cells), "", object)
    currency = patterns["currency"]
    number = re.compile(rf"([-(]?)({currency})? ?({patterns[mark]}) ?({currency}|{patterns['unit']})?\)?")
    for row, cell in enumerate(cells):
        tidy = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
        for pattern, meant in patterns["accounting"]:
            tidy = re.sub(pattern, meant, tidy)
        if match := number.fullmatch(tidy):
            digits, unit = re.sub(rf"[^-+0-9eE{mark}]", "", match[3]).replace(",", "."), match[2] or match[4] or ""
            values[row], units[row] = (
                -float(digits) if match[1] else float(digits),
                patterns["same_units"].get(unit, unit),
            )
    return values, units


def as_trained(name: str, values: Any, units: Any) -> Any:
    """The numbers on the scale that the network was trained on."""
    own, (low, high) = MODEL["units"].get(name, ""), MODEL["ranges"].get(name, (-np.inf, np.inf))
    if len(found := {own, *units} - {""}) > 1:
        sys.exit(f"{name!r} has values in {sorted(found - {own})}. Convert them to {own or 'the unit trained on'}.")
    largest, is_percent = max(-low, high), units == "%"
    if own == "%" and (np.abs(values[~is_percent]) > max(1, 2 * largest)).any():
        values = values / 100
        warn(f"In {name!r}, bare numbers were read as percentages too, 50 as 0.5.")
    elif own == "%" or largest <= 1:
        if own == "%" and (np.abs(values[~is_percent]) > 0).any():
            warn(f"In {name!r}, bare numbers were read as fractions, 0.5 as 50%.")
        values = np.where(is_percent, values / 100, values)
    values[np.isin(values, read_numbers(MODEL["file"]["markers"], MODEL["file"]["decimal"])[0])] = np.nan
    if len(far := values[(values < 2 * low - high) | (values > 2 * high - low)]):
        warn(f"In {name!r}, {far[0]:g} lies far outside the values trained on, {low:g} to {high:g}.")
    return values


def read_dates(cells: list[str], day_first: bool) -> Any:
    """Days since 1970; NaN where a cell is no date."""
    order = "%d-%m" if day_first else "%m-%d"
    days = ["%Y-%m-%d", f"{order}-%Y", f"{order}-%y", "%Y-%m", "%m-%Y", "%d-%b-%Y", "%d-%b-%y", "%b-%d-%Y", "%b-%Y"]
    forms = [day + time for time in ("", "-%H:%M", "-%H:%M:%S", "-%I:%M-%p", "-%I:%M:%S-%p") for day in days]
    found = {}
    for cell in set(cells):
        tidy = re.sub(r"[-/., ]+|(?<=\d)T(?=\d)", "-", cell.rstrip("Z"))
        for form in forms:
            with suppress(ValueError):
                found[cell] = (datetime.strptime(tidy, form) - datetime(1970, 1, 1)).total_seconds() / 86_400
                break
    return np.array([found.get(cell, np.nan) for cell in cells])


def read_columns(path: str, needed: list[str]) -> dict[str, Any]:
    (rows, separator), usual = read_rows(path, needed), MODEL["file"]
    if not rows:
        sys.exit(f"{path} has no rows of data.")
    kinds = {c["name"]: c["kind"] for c in MODEL["columns"] if c["name"] in rows[0][1]}
    gaps = {"", *usual["number_gaps"], *(marker.lower() for marker in usual["markers"])}
    first = [rows[0][1][name] for name in needed if kinds[name] == "number" and rows[0][1][name].lower() not in gaps]
    declared: dict[str, str] = {}
    if len(rows) > 1 and first and all(np.isnan(read_numbers(first, mark)[0]).all() for mark in ".,"):
        line, declared = rows.pop(0)
        warn(f"Skipped line {line}, which has words in place of all its numbers, like a row of units.")
    cells = {name: [row[name] for _, row in rows] for name in kinds}
    # A file may be saved in another way than the one trained on. The reading that explains more cells wins.
    marks = ".," if usual["decimal"] == "." or separator == "," != usual["separator"] else ",."
    sample = [cell for name in needed if kinds[name] == "number" for cell in cells[name][: 1 + 20_000 // len(needed)]]
    mark = min(marks, key=lambda mark: np.isnan(read_numbers(sample, mark)[0]).sum())
    columns: dict[str, Any] = {}
    units = {}
    for name, kind in kinds.items():
        if kind == "date" and (name in needed or MODEL["lags"]):
            readings = [read_dates(cells[name], order) for order in (usual["day_first"], not usual["day_first"])]
            columns[name] = min(readings, key=lambda days: np.isnan(days).sum())
        elif name in needed and kind == "number":
            columns[name], units[name] = read_numbers(cells[name], mark)
            if unit := re.fullmatch(MODEL["patterns"]["declared_unit"], declared.get(name, "")):
                units[name][units[name] == ""] = MODEL["patterns"]["same_units"].get(unit[1], unit[1])
        elif name in needed:
            columns[name] = np.array(cells[name], object)
        if name in columns and kind in ("number", "date"):
            report_strays(
                name, kind, rows, np.isnan(columns[name]) & [cell.lower() not in gaps for cell in cells[name]]
            )
    return columns | {name: as_trained(name, columns[name], units[name]) for name in units}


def report_strays(name: str, kind: str, rows: list[tuple[int, dict[str, str]]], is_stray: Any) -> None:
    if is_stray.any():
        line, cells = rows[is_stray.argmax()]
        problem = f"In {name!r}, {cells[name]!r} (line {line}) cannot be read as a {kind}."
        if kind == "date" or is_stray.mean() > 0.5:
            sys.exit(problem)
        warn(f"{problem} Such cells count as gaps; there are {is_stray.sum()}.")


def name_key(name: str) -> str:
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", name).casefold())


def label_key(label: str) -> str:
    """Spellings that differ only in spaces, letter case or Unicode form are one label, and so are 1 and 1.0."""
    letters = unicodedata.normalize("NFKC", label).casefold()
    key = " ".join("".join(each for each in letters if unicodedata.category(each) != "Cf").split())
    return repr(float(key.replace(",", "."))) if re.fullmatch(r"[-+]?[0-9]{1,15}([.,][0-9]*)?", key) else key


def warn(message: str) -> None:
    sys.stderr.write(message + "\n")


def written(cell: Any) -> Any:
    """Text that a spreadsheet would take for a formula stays text."""
    if isinstance(cell, str):
        return f"'{cell}" if re.match(MODEL["patterns"]["formula"], cell) else cell
    return cell if np.isfinite(cell) else ""


def main(path: str) -> None:
    needed = [c["name"] for c in MODEL["columns"] if c["role"] == ("target" if MODEL["lags"] else "input")]
    try:
        columns = read_columns(path, needed)
    except (OSError, UnicodeError, LookupError, csv.Error) as error:
        sys.exit(f"Could not read {path} as CSV in UTF-8 or {MODEL['file']['encoding']}: {error}")
    if MODEL["lags"]:
        dates = [columns[c["name"]] for c in MODEL["columns"] if c["kind"] == "date" and c["name"] in columns]
        table = forecast(columns[needed[0]], next((days for days in dates if not np.isnan(days).any()), None))
    else:
        table = np.column_stack([part for part in predict(columns) if part is not None])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerows([written(cell) for cell in row] for row in [MODEL["output_names"], *table.tolist()])


# The model. WEIGHTS has a block for each layer, with a line for each unit: its bias, then its weights.
MODEL: dict[str, Any] = {}
WEIGHTS = ""

if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] in ("-h", "--help"):
        sys.exit(f"usage: python {sys.argv[0]} ROWS.csv")
    with suppress(BrokenPipeError):
        main(sys.argv[1])
