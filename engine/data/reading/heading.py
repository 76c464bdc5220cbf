"""Tells titles, a header, a units row and a footer from data, by comparing a row with the bulk of the table."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.data.reading.spelling import TOTAL, is_gap, is_unit, is_value, name_key

Row = tuple[str | None, ...]

_SUMMARY = re.compile(TOTAL + r"|^(?:mean|average|avg|median|std|平均值?)\s*:?$")
# Among names, Max may be somebody.
_SUMMARY_OF_NUMBERS = re.compile(r"(?i)(?:min|max|minimum|maximum|count|sd|n)\s*:?")


class Likeness(NamedTuple):
    """How many of a row's cells are what the table's columns usually hold, and how many are not."""

    filled: int
    # In columns of numbers or dates: such values, and other things.
    values: int
    words: int
    # In the other columns: labels that other rows have too.
    labels: int


class Bulk:
    """What the rows of a table are like."""

    def __init__(self, rows: Sequence[Row], known_labels: Collection[str] = ()) -> None:
        counts = sorted(map(_filled, rows))
        self.usual_fill = counts[len(counts) * 2 // 3]
        full = [row for row in rows if self.is_full(row)]
        self.numeric = [_mostly_values(cells) for cells in zip(*full[len(full) // 3 :], strict=True)]
        self._labels = [Counter(cells) for cells in zip(*set(rows), strict=True)]
        self._known = known_labels

    def is_full(self, row: Row) -> bool:
        return _filled(row) > self.usual_fill / 2

    def likeness(self, row: Row) -> Likeness:
        values = words = labels = 0
        for cell, numeric, seen in zip(row, self.numeric, self._labels, strict=True):
            if cell is None or is_gap(cell):
                continue
            if not numeric:
                labels += seen[cell] > 1 or cell in self._known
            elif is_value(cell):
                values += 1
            else:
                words += 1
        return Likeness(_filled(row), values, words, labels)

    def is_remark(self, row: Row) -> bool:
        """Whether a row has words of its own and nothing of the table's."""
        like = self.likeness(row)
        worded = any(cell and not is_gap(cell) for cell in row)
        return worded and not like.values and not like.labels and (like.words > 0 or not self.is_full(row))

    def is_footer(self, row: Row, after_blank: bool) -> bool:
        column, first = next((column, cell) for column, cell in enumerate(row) if cell)
        if _SUMMARY.match(first) and self._labels[column][first] <= 1 and first not in self._known:
            return True
        if self.numeric[column] and _SUMMARY_OF_NUMBERS.fullmatch(first):
            return True
        like = self.likeness(row)
        if after_blank and not like.labels and (like.words > 0 or not self.is_full(row)):
            return True
        # A single word may be a new label, or a slip in a narrow table.
        return self.is_remark(row) and (" " in first or like.words > int(self.is_full(row)))

    def repeats_labels(self) -> int:
        """How many columns hold labels that come again and again."""
        return sum(
            not numeric and len(seen) < seen.total() for numeric, seen in zip(self.numeric, self._labels, strict=True)
        )


def find_header(head: Sequence[Row], bulk: Bulk, expected: Collection[str] = ()) -> tuple[int, bool]:
    """The row of `head` at which the table starts, and whether that row is a header."""
    if expected:
        matches = [sum(name_key(cell) in expected for cell in row if cell and not is_value(cell)) for row in head]
        best = matches.index(max(matches))
        if matches[best] > min(len(expected), _filled(head[best])) / 2 and bulk.is_full(head[best]):
            return best, True
    first_full = next((number for number, row in enumerate(head) if bulk.is_full(row)), 0)
    if not any(bulk.numeric):
        return first_full, bulk.likeness(head[first_full]).labels < max(1, bulk.repeats_labels() / 2)
    first_data = next((number for number, row in enumerate(head) if _is_plain_data(row, bulk)), first_full + 1)
    candidates = [number for number in range(first_data) if _could_be_header(head[number], bulk)]
    if candidates:
        return max(candidates, key=lambda number: (*_merit(head[number], bulk), number)), True
    if first_data + 1 < len(head) and _numbers_its_columns(head[first_data], head[first_data + 1 :], bulk):
        return first_data, True
    return next((number for number, row in enumerate(head) if not _is_title(row, bulk)), 0), False


def _filled(row: Row) -> int:
    return len(row) - row.count(None)


def _mostly_values(cells: Sequence[str | None]) -> bool:
    present = [cell for cell in cells if cell and not is_gap(cell)]
    return sum(map(is_value, present)) >= max(1, len(present) / 2)


def _is_plain_data(row: Row, bulk: Bulk) -> bool:
    like = bulk.likeness(row)
    return like.values > 0 and not like.words and bulk.is_full(row)


def _is_title(row: Row, bulk: Bulk) -> bool:
    like = bulk.likeness(row)
    return not bulk.is_full(row) and (bulk.is_remark(row) or like.words > 0)


def _could_be_header(row: Row, bulk: Bulk) -> bool:
    like = bulk.likeness(row)
    # A header may leave names out, as pandas does above its index, but a title keeps to the left.
    if not like.words or not (bulk.is_full(row) or (row[0] is None and like.words >= sum(bulk.numeric) / 2)):
        return False
    return like.words >= like.values + like.labels or _counts_up(_whole_numbers(row))


def _merit(row: Row, bulk: Bulk) -> tuple[bool, int]:
    cells = [cell for cell in row if cell]
    return sum(map(is_unit, cells)) <= len(cells) / 2, len(set(cells)) - bulk.likeness(row).values


def _whole_numbers(row: Row) -> list[int]:
    return [int(cell) for cell in row if cell and re.fullmatch("[0-9]{1,6}", cell)]


def _counts_up(numbers: list[int]) -> bool:
    steps = {after - before for before, after in pairwise(numbers)}
    return len(steps) == 1 and min(steps) > 0


def _are_years(numbers: list[int]) -> bool:
    return bool(numbers) and min(numbers) >= 1800 and max(numbers) <= 2100


def _numbers_its_columns(row: Row, below: Sequence[Row], bulk: Bulk) -> bool:
    """Whether a row of numbers is a header all the same: 0, 1, 2 from pandas, or a run of years."""
    numbers, like = _whole_numbers(row), bulk.likeness(row)
    if like.labels or len(numbers) < like.values or not _counts_up(numbers):
        return False
    others = [_whole_numbers(other) for other in below[:3]]
    if _are_years(numbers):
        return not all(map(_are_years, others))
    if any(_counts_up(other) and len(other) == len(numbers) for other in others):
        return False
    fractions = all(len(_whole_numbers(other)) < len(numbers) for other in below)
    return numbers[-1] - numbers[0] == len(numbers) - 1 and (len(numbers) >= 5 or (numbers[0] == 0 and fractions))
