"""Turns words into label numbers. Spellings that differ only in spaces, letter case or Unicode form are one label."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from engine.arrays import Floats


class Labels(NamedTuple):
    # Indices into `labels`; NaN for an empty cell.
    values: Floats
    labels: tuple[str, ...]
    # Each spelling that was taken for another, with that other.
    merged: tuple[tuple[str, str], ...] = ()
    merged_cells: int = 0


def read_labels(cells: pl.Series, known: Sequence[str] = (), kept: Collection[str] = ()) -> Labels:
    """The `known` labels keep their numbers and spelling. Others follow in order, each in its commonest spelling.

    Spellings like one that is `kept` stay apart, as the genotypes AA, Aa and aa must.
    """
    spellings = cells.drop_nulls().alias("spelling").value_counts(name="count")
    spellings = spellings.sort(["count", "spelling"], descending=[True, False])
    spellings = spellings.with_columns(key=_keys(spellings["spelling"]))
    given = pl.Series("spelling", known, pl.String)
    old = given.to_frame().with_columns(key=_keys(given))
    is_apart = pl.col("key").is_in(_keys(pl.Series("kept", list(kept), pl.String)).to_list())
    is_first = pl.col("key").is_first_distinct() & ~pl.col("key").is_in(old["key"].to_list())
    new = spellings.select("spelling", "key").filter(is_first | (is_apart & ~pl.col("spelling").is_in(list(known))))
    new = new.sort(pl.col("key").cast(pl.Float64, strict=False), "key", "spelling", nulls_last=True)
    table = pl.concat([old, new]).with_row_index("code")
    by_key = table.unique("key", keep="first").select("key", "code")
    spellings = spellings.join(by_key, on="key", maintain_order="left")
    # Two labels may share a key, and then each keeps its own spelling.
    exact = pl.col("spelling").replace_strict(table["spelling"], table["code"], default=pl.col("code"))
    spellings = spellings.with_columns(code=exact)
    spellings = spellings.with_columns(label=table["spelling"].gather(spellings["code"]))
    merged = spellings.filter(pl.col("spelling") != pl.col("label"))
    codes = spellings["code"].to_numpy()
    return Labels(
        _coded(cells, spellings["spelling"], codes),
        tuple(table["spelling"]),
        tuple(merged.select("spelling", "label").head(3).rows()),
        int(merged["count"].sum()),
    )


def read_text(cells: pl.Series) -> Labels:
    """Free text stays as it was written."""
    spellings = cells.drop_nulls().unique(maintain_order=True)
    return Labels(_coded(cells, spellings, np.arange(len(spellings))), tuple(spellings.to_list()))


def _coded(cells: pl.Series, spellings: pl.Series, codes: np.typing.NDArray[np.integer]) -> Floats:
    if not len(spellings):
        return np.full(len(cells), np.nan)
    return cells.replace_strict(spellings, pl.Series(codes), default=None, return_dtype=pl.Float64).to_numpy()


def _keys(spellings: pl.Series) -> pl.Series:
    """What the spellings of one label have in common. For a number that is its value, so that 1 is 1.0."""
    key = pl.col(spellings.name).str.normalize("NFKC").str.to_lowercase().str.replace_all("ß", "ss")
    key = key.str.replace_all(r"\p{Cf}", "").str.replace_all(r"\s+", " ").str.strip_chars()
    number = key.str.extract(r"^([-+]?[0-9]{1,15}(?:[.,][0-9]*)?)$").str.replace(",", ".").cast(pl.Float64)
    return spellings.to_frame().select(pl.coalesce(number.cast(pl.String), key)).to_series()
