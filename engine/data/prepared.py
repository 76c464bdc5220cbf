"""A table made ready to train on: split, encoded, and laid out for the network."""

from dataclasses import dataclass

import numpy as np

from engine import limits
from engine.arrays import Floats, Indices
from engine.data.dataset import Dataset
from engine.data.encoding import Encoder
from engine.data.fitting import fit_encoder
from engine.data.series import windows
from engine.data.splitting import SPLITS, Split, split_rows
from engine.errors import UserError
from engine.maths.network import check_size, count_weights
from engine.settings import SETTINGS, Settings

MOST_WEIGHTS_IN_DOUBLE = 5000


@dataclass(frozen=True, eq=False)
class Prepared:
    """Samples are numbered through the training rows, then the validation rows, then the test rows."""

    # The dataset itself or, for a time series, its windows.
    table: Dataset
    encoder: Encoder
    # For each sample, its row of `table`.
    rows: Indices
    parts: dict[Split, slice]
    # A row for each sample. Column 0 of `x` is the bias input, 1.
    x: Floats
    y: Floats

    @property
    def inputs(self) -> Floats:
        return self.x[:, 1:]

    def count(self, split: Split) -> int:
        return int(self.parts[split].stop - self.parts[split].start)

    def split_of(self, sample: int) -> Split:
        return next(split for split in SPLITS if sample < self.parts[split].stop)

    def sizes(self, settings: Settings) -> tuple[int, ...]:
        return _sizes(self.encoder, settings)

    def row_name(self, sample: int) -> str:
        row, lines = int(self.rows[sample]), self.table.lines
        return f"row {row + 1}" if lines is None else f"line {lines[row]}"

    def still_suits(self, old: Settings, new: Settings) -> bool:
        """Whether what was prepared for `old` is also what `new` would give."""
        changed = new.differences(old)
        same_rows = not any(SETTINGS[name].group == "data" or name == "output" for name in changed)
        return same_rows and self.x.dtype == _precision(self.encoder, new)


def prepare(dataset: Dataset, settings: Settings) -> Prepared:
    table = windows(dataset, settings) if dataset.task == "time-series" else dataset
    splits = split_rows(table, settings)
    encoder = fit_encoder(table, splits[0], settings)
    rows = np.concatenate(splits)
    sizes = _sizes(encoder, settings)
    check_size(sizes)
    if (cells := len(rows) * max(sizes[0], sizes[-1])) > limits.CELLS:
        raise UserError(f"Encoded, the table would have {cells:,} cells; the limit is {limits.CELLS:,}.")
    dtype = _precision(encoder, settings)
    x, y = np.ones((len(rows), 1 + sizes[0]), dtype), np.empty((len(rows), sizes[-1]), dtype)
    with np.errstate(over="ignore", invalid="ignore"):
        encoder.encode_inputs(table.columns, rows, x[:, 1:])
        encoder.encode_targets(table.columns, rows, y)
        if not np.isfinite([x.min(), x.max(), y.min(), y.max()]).all():
            raise UserError("The table holds numbers too large to work with.")
    is_out_of_reach = y.min() < 0 or y.max() > 1
    if settings.scaling == "none" and settings.loss == "cross-entropy" and is_out_of_reach:
        raise UserError("Cross-entropy needs targets between 0 and 1. Scale the columns, or use squared error.")
    x.flags.writeable = y.flags.writeable = False
    ends = np.cumsum([len(split) for split in splits]).tolist()
    parts = {name: slice(end - len(split), end) for name, split, end in zip(SPLITS, splits, ends, strict=True)}
    return Prepared(table, encoder, rows, parts, x, y)


def _sizes(encoder: Encoder, settings: Settings) -> tuple[int, ...]:
    return (len(encoder.input_names), *settings.hidden, len(encoder.output_names))


def _precision(encoder: Encoder, settings: Settings) -> type[np.floating]:
    is_wide = count_weights(_sizes(encoder, settings)) > MOST_WEIGHTS_IN_DOUBLE
    return np.float32 if settings.precision == "single" or (settings.precision == "auto" and is_wide) else np.float64
