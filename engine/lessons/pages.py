"""What a lesson is made of."""

from dataclasses import dataclass
from pathlib import Path

from engine.explain.parts import Part
from engine.explain.quiz import is_close
from engine.explain.writing import Style
from engine.lessons.prose import Prose
from engine.lessons.setup import Setup
from engine.lessons.values import Slot
from engine.training.session import Session
from engine.training.shelf import Shelf
from engine.training.snapshot import Snapshot
from engine.training.steps import Size

# The names that a lesson has for the parts of the window.
RESULTS = (
    *("boundary", "curve", "forecast", "rebuilt", "code", "confusion", "fit", "residuals", "pictures", "units"),
    *("weights", "history", "gradients", "landscape", "runs"),
)
TABS = ("calculation", "inspect", "matrices", "check", "data")
COLOURINGS = ("weight", "signal", "gradient", "change")
PLACES = (
    *("play", "step", "sample", "epoch", "reset", "graph", "results", "scores", "chart", "tabs"),
    *("weight", "check", "nudge", "compare"),
)


@dataclass(frozen=True)
class Question:
    ask: Prose
    # With no choices, the student types a number.
    choices: tuple[Prose, ...]
    # The right choice, counted from 0; or the value to be typed.
    answer: int | Slot
    why: Prose

    def is_right(self, text: str, snapshot: Snapshot, style: Style) -> bool:
        """Marks a typed number. Raises ValueError if it is none."""
        value = self.answer.value(snapshot, style) if isinstance(self.answer, Slot) else self.answer + 1
        return value is not None and is_close(text, value)


@dataclass(frozen=True, eq=False)
class Trial:
    """A run that the page offers with a button, and what is to be said once it has ended."""

    label: Prose
    setup: Setup
    finding: Prose

    def start_after(self, old: Session, name: str | None) -> Session:
        """Playing, with the earlier runs on the same rows kept for comparison; the last of them under `name`."""
        session = self.setup.start()
        if old.dataset is session.dataset:
            session.shelf = Shelf(tuple(run for run in old.shelf.runs if run.name != name))
            session.shelf.keep(old.run)
            if name and session.shelf.runs:
                session.shelf.rename(session.shelf.runs[-1].key, name)
        session.play()
        return session


@dataclass(frozen=True)
class Comparison:
    """What the Compare window is to try."""

    varied: str
    values: tuple[object, ...]
    restarts: int


@dataclass(frozen=True)
class Display:
    results: str | None
    tab: str
    point: str | None
    selected: Part | None
    # Settings whose fields stand on the page.
    fields: tuple[str, ...]
    step_size: Size
    colouring: str
    log_scale: bool
    predicting: bool
    unit_curves: bool
    epochs_a_second: float


@dataclass(frozen=True, eq=False)
class Page:
    title: str
    text: Prose
    task: Prose
    setup: Setup
    # What has been done when the page opens: all of the training, or tracing a sample, or some steps.
    trained: bool
    trace: int | None
    steps: int
    display: Display
    question: Question | None
    trials: tuple[Trial, ...]
    comparison: Comparison | None

    def start(self) -> Session:
        """Any training is left for the session's owner to do, at full speed."""
        session = self.setup.start()
        if self.trace is not None:
            session.trace(self.trace)
        if self.trace is not None and self.steps:
            # A trace opens with the forward pass done. Its steps are counted from the first, which takes the sample.
            session.back("phase")
            session.back("phase")
        for _ in range(self.steps - (self.trace is not None)):
            session.forward(self.display.step_size)
        if self.trained:
            session.play()
            session.is_hurrying = True
        return session


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    pages: tuple[Page, ...]
    path: Path
