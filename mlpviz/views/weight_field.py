"""A field in which one weight is typed, with the sign that the notation gives it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.explain.notation import Notation
from engine.explain.parts import Weight
from engine.training.snapshot import Snapshot
from mlpviz.widgets import Field, tooltip


class WeightField(Field):
    # The weight's place in the flat array, the text, and the sign that turns it into the engine's value.
    weight_typed = Signal(int, str, int)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__("Value of the weight")
        self.setParent(parent)
        self.setToolTip(tooltip("Type a new value and press Enter. Ctrl+Z takes it back."))
        self._index, self._sign = 0, 1
        self.entered.connect(self._pass_on)

    def show_weight(self, weight: Weight, snapshot: Snapshot, notation: Notation) -> None:
        index = weight.index_in(snapshot.network)
        if index != self._index:
            self.setModified(False)
        self._index, self._sign = index, notation.sign(weight)
        self.show_value(f"{snapshot.network.flat[index] * self._sign:z.6g}")

    def _pass_on(self, text: str) -> None:
        self.weight_typed.emit(self._index, text, self._sign)
