"""A progress bar for long work, shown only on a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from engine.progress import Progress, unwatched


@contextmanager
def progress_bar(label: str, epochs: int | None = None) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield unwatched
        return
    from tqdm import tqdm

    counts = "epoch {n} of at most {total}" if epochs else "{percentage:.0f}%"
    layout = f"{{desc}} {{bar}} {counts} [{{elapsed}}]"
    total = epochs or 1000
    with tqdm(desc=label, total=total, delay=0.5, leave=False, bar_format=layout) as bar:

        def progress(share: float) -> None:
            bar.update(round(share * total) - bar.n)

        yield progress
