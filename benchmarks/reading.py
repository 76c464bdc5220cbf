"""Time and peak memory from a large CSV file to a run that is ready to train, each in a fresh process."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from engine.data.reading import Pasted, read_table
from engine.training.session import Session

BLOCK_ROWS = 10_000


def write_measurements(path: Path, rows: int) -> None:
    """An id, 18 measurements of which one has gaps, a category and a class: 150 bytes a row."""
    import polars as pl

    random = np.random.default_rng(0)
    with path.open("wb") as file:
        for start in range(0, rows, BLOCK_ROWS):
            values = random.normal(size=(18, BLOCK_ROWS)) * 8
            values[0, ::50] = np.nan
            columns = {"id": start + np.arange(BLOCK_ROWS), **{f"x{n + 1}": row for n, row in enumerate(values)}}
            columns["site"] = random.choice(["north", "south", "east", "west"], BLOCK_ROWS)
            columns["label"] = random.choice(["yes", "no"], BLOCK_ROWS)
            pl.DataFrame(columns)[: rows - start].write_csv(file, include_header=start == 0, float_precision=4)


def write_pictures(path: Path, rows: int = 60_000) -> None:
    """The shape of MNIST: rows of a label and 784 pixels, most of them zero."""
    import polars as pl

    random = np.random.default_rng(0)
    with path.open("wb") as file:
        for start in range(0, rows, BLOCK_ROWS):
            pixels = random.integers(256, size=(784, BLOCK_ROWS)) * (random.random((784, BLOCK_ROWS)) < 0.2)
            columns = {"label": random.integers(10, size=BLOCK_ROWS), **{f"pixel{n}": p for n, p in enumerate(pixels)}}
            pl.DataFrame(columns).write_csv(file, include_header=start == 0)


CASES: dict[str, Callable[[Path], None]] = {
    "200,000 rows": partial(write_measurements, rows=200_000),
    "2,000,000 rows": partial(write_measurements, rows=2_000_000),
    "60,000 pictures": write_pictures,
}


def peak_bytes() -> int:
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def measure(path: Path) -> dict[str, float]:
    start = time.perf_counter()
    read_table(Pasted("x,y\n1,a\n2,b\n"))
    loaded = time.perf_counter()
    Session(read_table(path)).snapshot()
    seconds = time.perf_counter() - loaded
    return {"loading": loaded - start, "seconds": seconds, "peak": peak_bytes()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="measure this one file, and print JSON")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.file:
        print(json.dumps(measure(arguments.file)))
        return
    print("| Table | File | Until ready to train | Loading the libraries, once | Peak memory |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, write in CASES.items():
            write(path)
            command = [sys.executable, __file__, str(path)]
            runs = [json.loads(subprocess.check_output(command)) for _ in range(arguments.repeats)]
            loading, seconds, peak = (statistics.median(run[key] for run in runs) for key in runs[0])
            size = path.stat().st_size
            print(
                f"| {name} | {size / 1e6:.0f} MB | {seconds:.2f} s | {loading:.2f} s "
                f"| {peak / 1e6:.0f} MB, {peak / size:.1f} times the file |"
            )


if __name__ == "__main__":
    main()
