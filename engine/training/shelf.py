"""The list of earlier runs."""

from dataclasses import replace

from engine.settings import Settings
from engine.training.run import Run
from engine.training.snapshot import KeptRun

MOST_UNNAMED = 20
CHECKPOINTS_EACH = 16


class Shelf:
    def __init__(self, runs: tuple[KeptRun, ...] = ()) -> None:
        self.runs = runs
        self._count = max((run.key for run in runs), default=0)

    def keep(self, run: Run, is_handmade: bool = False) -> None:
        """Set a run aside, unless it never finished an epoch and its weights can be drawn again."""
        if run.timeline.curves.count < 2 and not is_handmade:
            return
        timeline = run.timeline.copy(run.rows)
        timeline.landmarks["here"] = run.checkpoint()
        timeline.thin(CHECKPOINTS_EACH, run.rows)
        self._count += 1
        title = f"Run {self._count}: {describe(run.data.sizes(run.settings), run.settings)}"
        runs = (*self.runs, KeptRun(self._count, title, timeline, run.position))
        dropped = [each for each in runs if not each.is_named][:-MOST_UNNAMED]
        self.runs = tuple(each for each in runs if each not in dropped)

    def find(self, key: int) -> KeptRun | None:
        return next((run for run in self.runs if run.key == key), None)

    def rename(self, key: int, name: str) -> None:
        self.runs = tuple(replace(run, name=name, is_named=True) if run.key == key else run for run in self.runs)

    def remove(self, key: int) -> None:
        self.runs = tuple(run for run in self.runs if run.key != key)


def describe(sizes: tuple[int, ...], settings: Settings) -> str:
    method = "L-BFGS" if settings.optimiser == "lbfgs" else f"rate {settings.rate:g}"
    return f"{'-'.join(map(str, sizes))}, {method}" + (f", λ {settings.l2:g}" if settings.l2 else "")
