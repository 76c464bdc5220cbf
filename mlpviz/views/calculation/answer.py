"""Predict, then reveal: the place for the student's answer, and its mark."""

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QHBoxLayout, QWidget

from engine.explain.quiz import is_close
from engine.explain.writing import Token
from engine.training.steps import Step
from mlpviz.viewing import Viewing
from mlpviz.widgets import Field, Line, button, label, restyle


class AnswerBar(QWidget):
    # The keys should go back to driving the run.
    finished = Signal()

    def __init__(self, viewing: Viewing) -> None:
        super().__init__()
        self._viewing = viewing
        self._step: Step | None = None
        self._truth = Token("")
        self.field, self.mark = Field("Your answer"), Line()
        self.field.setMaximumWidth(120)
        self.reveal = button("Reveal", "Show the value without answering.", "small")
        row = QHBoxLayout(self)
        row.setContentsMargins(3, 0, 0, 0)
        for widget in (label("Your answer", "strong"), self.field, self.reveal, self.mark):
            row.addWidget(widget, int(widget is self.mark))
        self.field.entered.connect(self._check)
        self.field.left_by_key.connect(self._leave_if_done)
        self.reveal.clicked.connect(lambda: self._show(f"It is {self._truth.text}.", "muted"))

    def ask(self, step: Step, truth: Token, is_hidden: bool) -> None:
        is_new, self._step, self._truth = step is not self._step, step, truth
        if not is_hidden and self.field.hasFocus():
            self.finished.emit()
        self.field.setReadOnly(not is_hidden)
        self.reveal.setEnabled(is_hidden)
        if is_new:
            self.field.clear()
            self._say("Work out the ?, and press Enter.", "muted")
            self.field.setFocus()

    @Slot(str)
    def _check(self, text: str) -> None:
        try:
            # The terms on show are themselves rounded, and a sum of them can lose a unit or two of the last digit.
            is_right = is_close(text, self._truth.value or 0, slack=10.0**-self._viewing.choices.digits / 2)
        except ValueError:
            self._say("Type a number, such as −0.25.", "problem")
            return
        verdict = "✓ Right: it is" if is_right else "✗ Not quite: it is"
        self._show(f"{verdict} {self._truth.text}.", "good" if is_right else "problem")

    @Slot()
    def _leave_if_done(self) -> None:
        if not self.field.text():
            self.finished.emit()

    def _show(self, verdict: str, look: str) -> None:
        self._say(verdict, look)
        self._viewing.reveal(self._step)

    def _say(self, text: str, look: str) -> None:
        self.mark.setText(text)
        restyle(self.mark, look)
