"""What a name on the command line or in Python stands for: a table, a saved project or a built-in dataset."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from engine.data.builtin import BUILTINS, builtin_dataset, redrawn
from engine.data.dataset import Dataset
from engine.data.reading import ImportOptions, read_table
from engine.data.roles import retarget
from engine.errors import UserError
from engine.progress import Progress, unwatched
from engine.project import read_project
from engine.settings import SETTINGS
from engine.settings.defaults import choose_settings, default_settings
from engine.training.session import Session

PROJECT_SUFFIX = ".mlpviz"


@dataclass(frozen=True)
class Opened:
    dataset: Dataset
    # The work that was saved with it, if it came from a project.
    session: Session | None = None

    def start(self, changes: Mapping[str, object] | None = None, preset: str | None = None) -> Session:
        """A session with these settings: the saved one if there is one, or else a new one."""
        dataset, start = self.dataset, self.session.settings if self.session else default_settings(self.dataset)
        settings = choose_settings(dataset, start, preset, changes or {})
        for name in changes or {}:
            if SETTINGS[name].group == "data" and not SETTINGS[name].applies(settings, dataset):
                raise UserError(f"The setting “{name}” does not apply to this data.")
        if self.session:
            self.session.change(changes or {}, preset)
            return self.session
        return Session(redrawn(dataset, start, settings), settings)


def open_source(name: str | Path, options: ImportOptions | None = None, progress: Progress = unwatched) -> Opened:
    """A file of this name wins over a built-in dataset."""
    options, path = options or ImportOptions(), Path(name).expanduser()
    if not path.is_file() and str(name).lower() in BUILTINS:
        opened = Opened(builtin_dataset(str(name).lower()))
    elif not path.exists() and not path.suffix:
        raise UserError(f"There is no file or built-in dataset called “{name}”. Built in: {', '.join(BUILTINS)}.")
    elif path.suffix.lower() == PROJECT_SUFFIX:
        session = read_project(path, progress)
        opened = Opened(session.dataset, session)
    else:
        return Opened(read_table(path, options, progress))
    if options.target or options.task:
        dataset = opened.dataset
        own = () if options.task == "compression" else tuple(column.name for column in dataset.targets)
        changed = retarget(dataset, options.target or own, options.task)
        # Naming the target that a project already has must not throw its run away.
        if not opened.session or _problem(changed) != _problem(dataset):
            return Opened(changed)
    return opened


def _problem(dataset: Dataset) -> tuple[str, ...]:
    return (dataset.task, *(column.role for column in dataset.columns))
