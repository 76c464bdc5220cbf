"""How the user has chosen to look at things. The views share this, and so need not know each other."""

from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from engine.explain.parts import Part
from engine.explain.quiz import is_asked
from engine.explain.reading import Reading
from engine.explain.writing import Style
from engine.training.record import record_trace
from engine.training.snapshot import Snapshot
from engine.training.steps import Size, Step

COLOURINGS = {"weight": "Weight", "signal": "Signal", "gradient": "Gradient", "change": "Last change"}
FEWEST_DIGITS, MOST_DIGITS = 2, 12


@dataclass(frozen=True)
class Choices:
    notation: str = "ng"
    theme: str = "system"
    digits: int = 4
    unfolded: bool = False
    colouring: str = "weight"
    animated: bool = True
    log_scale: bool = False
    # Predict, then reveal: the result of a step is hidden until the student has answered.
    predicting: bool = False
    step_size: Size = "layer"
    selected: Part | None = None

    @property
    def style(self) -> Style:
        return Style(self.notation, self.digits, self.unfolded)


class Viewing(QObject):
    changed = Signal()
    # What the pointer is on changes often, and needs only a repaint.
    pointed = Signal()

    def __init__(self, choices: Choices | None = None, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.choices = choices or Choices()
        self.pointed_at: Part | None = None
        self._revealed: Step | None = None

    def choose(self, **changes: Any) -> None:
        if (choices := replace(self.choices, **changes)) != self.choices:
            self.choices = choices
            self.changed.emit()

    def point_at(self, part: Part | None) -> None:
        if part != self.pointed_at:
            self.pointed_at = part
            self.pointed.emit()

    def reveal(self, step: Step | None) -> None:
        self._revealed = step
        self.changed.emit()

    def hides_answer(self, snapshot: Snapshot) -> bool:
        step = snapshot.step
        return bool(
            self.choices.predicting and step and is_asked(step) and step is not self._revealed and not snapshot.playing
        )

    def selected_in(self, snapshot: Snapshot) -> Part | None:
        selected = self.choices.selected
        return selected if selected and selected.exists_in(snapshot.network.sizes) else None

    def reading(self, snapshot: Snapshot) -> Reading:
        """The sample being stepped or, between steps, the first training row."""
        if step := snapshot.step:
            return Reading(step.record, step.sample, snapshot.data, self.choices.style)
        return Reading(record_trace(snapshot, 0), 0, snapshot.data, self.choices.style)
