"""The Calculation tab: the step in a sentence, as a formula, and with this sample's numbers."""

from PySide6.QtWidgets import QVBoxLayout

from engine.explain.step import explain_step
from engine.explain.writing import Text
from engine.training.snapshot import Snapshot
from mlpviz.viewing import Viewing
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
        self._viewing, self.sheet = viewing, Sheet(viewing, "Calculation")
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 8, 0, 0)
        self.column.addWidget(self.sheet, 1)
        viewing.changed.connect(self.redraw)

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        if previous and previous.step is snapshot.step:
            return
        if step := snapshot.step:
            blocks = explain_step(step, snapshot.data, self._viewing.choices.style, self._viewing.selected_in(snapshot))
            self.sheet.show_blocks(blocks, from_top=previous is not None)
        else:
            self.sheet.show_blocks(INVITATION)
