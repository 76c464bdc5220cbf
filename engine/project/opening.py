"""From a project file to a session, paused where it was saved."""

from pathlib import Path

from engine.data.builtin import redrawn
from engine.data.dataset import Dataset
from engine.data.prepared import Prepared, prepare
from engine.errors import UserError
from engine.files import open_to_read
from engine.progress import Progress, unwatched
from engine.project.archive import Archive
from engine.project.fields import Damaged, Fields
from engine.project.preparation import read_preparation
from engine.project.runs import read_run, read_run_settings
from engine.project.saving import HERE
from engine.project.table import read_table
from engine.settings import Settings
from engine.training.record import record_update
from engine.training.run import Run
from engine.training.session import Session
from engine.training.shelf import Shelf
from engine.training.snapshot import KeptRun
from engine.training.steps import SIZES, Step, last_step


def read_project(path: str | Path, progress: Progress = unwatched) -> Session:
    path = Path(path).expanduser()
    try:
        with open_to_read(path) as file:
            archive = Archive(file, path.name, progress)
            try:
                return _read_session(archive)
            except UserError as refusal:
                # The engine refuses nothing that it saved itself.
                raise Damaged(str(refusal).removesuffix(".")) from None
    except Damaged as damage:
        raise UserError(f"“{path.name}” is damaged or has been altered, and cannot be opened: {damage}.") from None


def _read_session(archive: Archive) -> Session:
    manifest, fields = archive.manifest, archive.manifest.part("run")
    dataset = read_table(manifest.part("table"), archive)
    settings = read_run_settings(fields, dataset)
    data = read_preparation(manifest.part("preparation"), archive, prepare(dataset, settings))
    timeline, position = read_run(fields, "run", archive, data, settings)
    fields.check(HERE in timeline.landmarks and timeline.landmarks[HERE].state.position == position, "position")
    run = Run(data, timeline)
    run.restore(timeline.landmarks[HERE])
    session = Session.resuming(dataset, run, _read_shelf(archive, dataset, data, settings))
    session.cursor = _read_cursor(manifest.part("step"), run) if manifest.has("step") else None
    return session


def _read_shelf(archive: Archive, dataset: Dataset, data: Prepared, settings: Settings) -> Shelf:
    runs: dict[int, KeptRun] = {}
    for fields in archive.manifest.parts("earlier_runs"):
        key, own = fields.whole("number", 1, 2**30), read_run_settings(fields, dataset)
        fields.check(key not in runs, "number")
        dataset = redrawn(dataset, settings, own)
        data, settings = data if data.still_suits(settings, own) else prepare(dataset, own), own
        timeline, position = read_run(fields, f"earlier_runs/{key}", archive, data, own)
        runs[key] = KeptRun(key, fields.get("name", str), timeline, position, fields.get("is_named", bool))
    return Shelf(tuple(runs.values()))


def _read_cursor(fields: Fields, run: Run) -> Step:
    index, size = fields.whole("index"), fields.choice("size", SIZES)
    if not fields.get("update_is_made", bool):
        last = last_step(record_update(run), size)
        # Should a later version tell an update in fewer steps, the file still opens.
        return Step(last.record, min(index, last.index - 1), size)
    fields.check(run.position, "update_is_made")
    here = run.checkpoint()
    run.seek(run.previous_position())
    step = last_step(record_update(run), size)
    run.restore(here)
    return step
