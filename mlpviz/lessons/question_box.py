"""A page's question: choices to click or a number to type, then the mark and the reason."""

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from engine.explain.writing import Style
from engine.lessons.pages import Question
from engine.lessons.values import Slot as Named
from engine.training.snapshot import Snapshot
from mlpviz.lessons.passage import Passage
from mlpviz.widgets import Field, button, label, menu_text, restyle, tooltip


class QuestionBox(QWidget):
    marked = Signal()

    def __init__(self, question: Question) -> None:
        super().__init__()
        self._question = question
        self._shown: tuple[Snapshot, Style] | None = None
        self._verdict = ""
        self.ask, self.why, self.verdict = Passage(question.ask), Passage(question.why), label(wrap=True)
        self.verdict.setAccessibleName("Mark")
        self.choices = [button("", look="field") for _ in question.choices]
        self.answer = Field("Your answer")
        self.answer.setPlaceholderText("Your answer")
        self.check = button("Check", "Mark the answer, with allowance for rounding.", "small")
        self.reveal = button("Show", "Show the answer.", "small")
        for place, choice in enumerate(self.choices):
            choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            choice.clicked.connect(lambda _=False, place=place: self._choose(place))
        self.answer.entered.connect(self._mark)
        self.check.clicked.connect(self._mark)
        self.reveal.clicked.connect(lambda: self._explain("The answer is {}.", "strong"))
        self._lay_out()

    def fill(self, snapshot: Snapshot, style: Style) -> None:
        self._shown = snapshot, style
        self.ask.fill(snapshot, style)
        self.why.fill(snapshot, style)
        texts = [prose.plain(snapshot, style) for prose in self._question.choices]
        for choice, text in zip(self.choices, texts, strict=True):
            choice.setText(menu_text(f"○  {text}"))
            choice.setAccessibleName(text)
            choice.setToolTip(tooltip(text))
        answer = self._question.answer
        told = answer.text(snapshot, style) if isinstance(answer, Named) else texts[answer]
        self.verdict.setText(self._verdict.format(told))

    def _choose(self, place: int) -> None:
        for choice in self.choices:
            choice.hide()
        if place == self._question.answer:
            self._explain("✓ Right: {}.", "good")
        else:
            self._explain("✗ No, the answer is: {}.", "problem")

    @Slot()
    def _mark(self) -> None:
        try:
            is_right = self._shown is not None and self._question.is_right(self.answer.text(), *self._shown)
        except ValueError:
            self._say("Type a number, such as 0.25.", "problem")
        else:
            if is_right:
                self._explain("✓ Right: {}.", "good")
            else:
                self._say("✗ Not quite. Try again, or press Show.", "problem")

    def _explain(self, verdict: str, look: str) -> None:
        self.why.setVisible(bool(self._question.why))
        self._say(verdict, look)

    def _say(self, verdict: str, look: str) -> None:
        """{} in the verdict stands for the right answer, whose sign may follow the notation."""
        self._verdict = verdict
        restyle(self.verdict, look)
        self.verdict.show()
        if self._shown:
            self.fill(*self._shown)
        self.marked.emit()

    def _lay_out(self) -> None:
        column, row = QVBoxLayout(self), QHBoxLayout()
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        for widget in (label("QUESTION", "heading"), self.ask, *self.choices):
            column.addWidget(widget)
        if not self.choices:
            for widget in (self.answer, self.check, self.reveal):
                row.addWidget(widget)
            column.addLayout(row)
        for widget in (self.verdict, self.why):
            column.addWidget(widget)
            widget.hide()
