"""Users' tables, from the file as it really is to a Dataset.

    source → cells (formats) → body (layout) → columns (numbers, dates, labels) → roles (proposal, engine.data.roles)

The stages are imported on first use, because polars takes a quarter of a second to load.
"""

from engine.data.dataset import Dataset
from engine.data.reading.options import PROPOSED, ImportOptions, Pasted, Preview, Source
from engine.errors import UserError
from engine.progress import Progress, unwatched

__all__ = ["ImportOptions", "Pasted", "Preview", "Source", "preview_table", "read_like", "read_table"]


def preview_table(source: Source, options: ImportOptions = PROPOSED, progress: Progress = unwatched) -> Preview:
    """As much of the table as can be read, with what keeps it from being trained on, if anything does."""
    from engine.data.reading import table

    return table.preview(source, options, progress)


def read_table(source: Source, options: ImportOptions = PROPOSED, progress: Progress = unwatched) -> Dataset:
    """A table that can be trained on, or a UserError that says why not."""
    preview = preview_table(source, options, progress)
    if preview.problem or preview.dataset is None:
        notes = preview.dataset.notes if preview.dataset else ()
        raise UserError("\n- ".join((preview.problem, *notes)))
    return preview.dataset


def read_like(
    source: Source, like: Dataset, options: ImportOptions = PROPOSED, progress: Progress = unwatched
) -> Dataset:
    """New rows to predict on, with the columns that match `like` given its names, kinds, roles and labels."""
    from engine.data.reading import matching

    return matching.read_like(source, like, options, progress)
