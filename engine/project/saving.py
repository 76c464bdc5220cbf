"""From a session to a project file, in two moves, so that training need not wait for the disk."""

from dataclasses import dataclass
from pathlib import Path

from engine.data.dataset import Dataset
from engine.data.prepared import Prepared
from engine.files import write_atomically
from engine.progress import Progress, unwatched
from engine.project.archive import Stored, write_archive
from engine.project.preparation import write_preparation
from engine.project.runs import write_run
from engine.project.table import write_table
from engine.training.session import Session
from engine.training.snapshot import KeptRun
from engine.training.steps import Step
from engine.training.timeline import Timeline

# The landmark that holds the state on show.
HERE = "here"


@dataclass(frozen=True, eq=False)
class Project:
    """All that is saved. It shares with its session only what training never changes."""

    dataset: Dataset
    data: Prepared
    timeline: Timeline
    position: int
    cursor: Step | None
    earlier_runs: tuple[KeptRun, ...]


def capture(session: Session) -> Project:
    run = session.run
    timeline = run.timeline.copy(run.rows)
    timeline.landmarks[HERE] = run.checkpoint()
    return Project(session.dataset, run.data, timeline, run.position, session.cursor, session.shelf.runs)


def write_project(project: Project, path: str | Path, progress: Progress = unwatched) -> None:
    arrays: dict[str, Stored] = {}
    cursor = project.cursor
    manifest = {
        "table": write_table(project.dataset, arrays),
        "preparation": write_preparation(project.data, arrays),
        "run": write_run(project.timeline, project.position, "run", arrays),
        "step": cursor and {"index": cursor.index, "size": cursor.size, "update_is_made": cursor.is_last},
        "earlier_runs": [
            {"number": kept.key, "name": kept.name, "is_named": kept.is_named}
            | write_run(kept.timeline, kept.position, f"earlier_runs/{kept.key}", arrays)
            for kept in project.earlier_runs
        ],
    }
    with write_atomically(path) as file:
        write_archive(file, manifest, arrays, progress)
