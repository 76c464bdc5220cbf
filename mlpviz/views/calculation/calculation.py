"""The Calculation tab: the step in a sentence, as a formula, and with this sample's numbers."""

from PySide6.QtWidgets import QVBoxLayout

from engine.explain.quiz import is_asked, question_in, with_answer_hidden
from engine.explain.step import explain_step
from engine.explain.writing import Text
from engine.training.snapshot import Snapshot
from mlpviz.viewing import Viewing
from mlpviz.views.calculation.answer import AnswerBar
from mlpviz.views.calculation.sheet import Sheet
from mlpviz.views.view import View

INVITATION = (
    Text("Press Step (→) to follow one sample through the network. Each step appears here as a formula, and again "
         "with the sample's own numbers, so that you can check it on a calculator."),
    Text("Click a weight or a unit to inspect it, or a point or a row of the data to trace it."),
)  # fmt: skip


class Calculation(View):
    def __init__(self, viewing: Viewing) -> None:
        super().__init__()
        self._viewing, self.sheet, self.answer = viewing, Sheet(viewing, "Calculation"), AnswerBar(viewing)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 8, 0, 0)
        column.setSpacing(2)
        column.addWidget(self.sheet, 1)
        column.addWidget(self.answer)
        viewing.changed.connect(self.redraw)

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        step, choices = snapshot.step, self._viewing.choices
        if previous and previous.step is step and previous.playing == snapshot.playing:
            return
        self.answer.setVisible(bool(step and choices.predicting and is_asked(step) and not snapshot.playing))
        if not step:
            self.sheet.show_blocks(INVITATION)
            return
        blocks = explain_step(step, snapshot.data, choices.style, self._viewing.selected_in(snapshot))
        if not self.answer.isHidden():
            question, is_hidden = question_in(blocks, step), self._viewing.hides_answer(snapshot)
            self.answer.ask(step, question.result, is_hidden)
            blocks = with_answer_hidden(blocks, question) if is_hidden else blocks
        self.sheet.show_blocks(blocks, from_top=previous is not None)
