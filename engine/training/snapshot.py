"""One moment of a session, frozen. It is all that a view gets, and nothing in it changes afterwards."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.data.prepared import Prepared
from engine.data.splitting import Split
from engine.maths.network import Network
from engine.settings import Settings
from engine.training.scores import Scores
from engine.training.steps import Step
from engine.training.stopping import Stop
from engine.training.timeline import Checkpoint, Event, Timeline


@dataclass(frozen=True, eq=False)
class Results:
    # A row for each sample. The test rows are NaN until the run has stopped.
    outputs: Floats
    scores: Mapping[Split, Scores]


@dataclass(frozen=True, eq=False)
class KeptRun:
    """An earlier run, set aside where the user left it."""

    key: int
    name: str
    timeline: Timeline
    position: int
    # Runs that the user has named are never dropped to make room.
    is_named: bool = False


@dataclass(frozen=True, eq=False)
class Snapshot:
    dataset: Dataset
    data: Prepared
    settings: Settings
    network: Network
    # Of the last update, flat like `network.flat`.
    gradient: Floats
    change: Floats
    position: int
    head: int
    # Training and validation error for every epoch up to `head`.
    errors: Floats
    events: tuple[Event, ...]
    checkpoints: tuple[Checkpoint, ...]
    best_epoch: int
    stop: Stop | None
    diverged_in: int | None
    # The same object from one snapshot to the next until the outputs change.
    results: Results
    step: Step | None
    playing: bool
    kept_runs: tuple[KeptRun, ...]
    can_undo: bool
    can_redo: bool
    # Changes whenever the session starts or restores a run.
    run_key: int

    @property
    def rows(self) -> int:
        return self.data.count("training")

    @property
    def epoch(self) -> int:
        return self.position // self.rows

    @property
    def shows_result(self) -> bool:
        """Whether these are the weights that the run stopped with."""
        return self.stop is not None and self.position == self.stop.kept_epoch * self.rows

    @property
    def is_tracing(self) -> bool:
        return self.step is not None and self.step.record.update is None
