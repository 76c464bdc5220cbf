"""Reads dates, with or without a time of day, as days since 1970."""

from typing import NamedTuple

import numpy as np
import polars as pl

from engine.arrays import Floats
from engine.data.reading.spelling import MOMENT

# Each shape of date, once its parts are joined by hyphens, with its format.
_SHAPES = {r"\d{4}-\d\d?-\d\d?": "%Y-%m-%d", r"\d\d?-[a-z]{3}-\d{4}": "%d-%b-%Y", r"\d\d?-[a-z]{3}-\d\d": "%d-%b-%y"}
_SHAPES[r"[a-z]{3}-\d\d?-\d{4}"] = "%b-%d-%Y"
_ORDERS = {"day-first": "%d-%m", "month-first": "%m-%d"}
_REWRITES = (
    (r"([a-z]{3})[a-z]+", "${1}"),
    (r"[-/., 年月]+", "-"),
    (r"[-日]$", ""),
    *((rf"-?q{quarter}$", f"-{3 * quarter - 2}") for quarter in range(1, 5)),
    # A month alone is its first day.
    (r"^(\d{4}-\d\d?)$", "${1}-1"),
    (r"^(\d\d?)-(\d{4})$", "${2}-${1}-1"),
    (r"^([a-z]{3}-\d+)$", "1-${1}"),
)
# The years 1000 to 9998, which leaves room for a time zone.
_FIRST_DAY, _LAST_DAY = -354_285, 2_932_531
# Spreadsheets count days from 1900. These are the counts of the years 1927 to 2119.
_SERIAL_DAYS = range(10_000, 80_000)
_SERIAL_OF_DAY_ZERO = 25_569


class Dates(NamedTuple):
    # NaN where a cell is not a date.
    values: Floats
    # The order of day and month, if it mattered.
    order: str | None = None
    # A row that the other order would read differently, where nothing in the column settles it.
    doubtful: int | None = None


def read_dates(cells: pl.Series, order: str | None, usual_order: str | None = None) -> Dates:
    parts = cells.cast(pl.String).str.extract_groups(f"^{MOMENT}$").struct.unnest()
    # Times of day make many cells of few days.
    days = parts["day"].drop_nulls().unique()
    tidy = days.str.to_lowercase()
    for pattern, replacement in _REWRITES:
        tidy = tidy.str.replace_all(pattern, replacement)

    def read(order: str) -> Floats:
        numbers = parts["day"].replace_strict(days, _day_numbers(tidy, order), default=None, return_dtype=pl.Float64)
        return np.asarray(numbers.to_numpy() + _time_of_day(parts))

    if not len(days):
        return Dates(np.full(len(cells), np.nan))
    if order or not tidy.str.contains(r"^\d\d?-\d\d?-").any():
        return Dates(read(order or "day-first"), order)
    readings = {each: read(each) for each in _ORDERS}
    unread = {each: np.isnan(values).sum() for each, values in readings.items()}
    # Those who write dates with points put the day first.
    if len(set(unread.values())) > 1 or days.str.contains(".", literal=True).all():
        order = min(unread, key=unread.__getitem__)
        return Dates(readings[order], order)
    order = usual_order or "day-first"
    differing = np.flatnonzero(np.abs(readings["day-first"] - readings["month-first"]) > 0)
    return Dates(readings[order], order, int(differing[0]) if len(differing) else None)


def numbered_days(numbers: Floats) -> Floats | None:
    """The days that numbers stand for, if all are a spreadsheet's count of days or all are like 20240131."""
    known = numbers[~np.isnan(numbers)]
    if not len(known):
        return None
    if known.min() >= _SERIAL_DAYS.start and known.max() < _SERIAL_DAYS.stop:
        return numbers - _SERIAL_OF_DAY_ZERO
    if known.min() < 1800_00_00 or known.max() > 2200_00_00 or (known % 1).any():
        return None
    days = pl.Series(numbers).fill_nan(None).cast(pl.Int32).cast(pl.String).str.to_date("%Y%m%d", strict=False)
    return days.cast(pl.Int32).cast(pl.Float64).to_numpy() if days.count() == len(known) else None


def _day_numbers(days: pl.Series, order: str) -> pl.Series:
    formats = _SHAPES | {r"\d\d?-\d\d?-\d{4}": f"{_ORDERS[order]}-%Y", r"\d\d?-\d\d?-\d\d": f"{_ORDERS[order]}-%y"}
    day = pl.col(days.name)
    read = [
        pl.when(day.str.contains(f"^{shape}$")).then(day).str.to_date(form, strict=False)
        for shape, form in formats.items()
    ]
    number = pl.coalesce(read).cast(pl.Int32)
    return days.to_frame().select(pl.when(number.is_between(_FIRST_DAY, _LAST_DAY)).then(number)).to_series()


def _time_of_day(parts: pl.DataFrame) -> Floats:
    """In days, and in UTC where a zone is given."""
    hour, minute, second, zone_hours, zone_minutes = (
        pl.col(name).cast(pl.Float64).fill_null(0)
        for name in ("hour", "minute", "second", "zone_hours", "zone_minutes")
    )
    half = pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm"))
    zone = zone_hours * 60 + pl.when(zone_hours < 0).then(-zone_minutes).otherwise(zone_minutes)
    return parts.select(((hour * 60 + minute - zone) * 60 + second) / 86_400).to_series().to_numpy()
