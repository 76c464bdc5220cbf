"""The Inspect tab: a weight's chain rule and history, or a unit's numbers and its place on the activation curve."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QHBoxLayout, QSpinBox, QVBoxLayout

from engine.explain.curves import activation_curve, weight_history
from engine.explain.parts import Part, Unit, Weight
from engine.explain.reading import Reading
from engine.explain.step import explain_part
from engine.explain.writing import Text
from engine.training.snapshot import Snapshot
from mlpviz.viewing import Viewing
from mlpviz.views.calculation.sheet import Sheet
from mlpviz.views.calculation.sparkline import Sparkline
from mlpviz.views.view import View
from mlpviz.views.weight_field import WeightField
from mlpviz.widgets import ignore_wheel, label, tooltip

INVITATION = (
    Text("Click a weight for its chain rule and history, or a unit for its net input, activation and δ. "
         "Double-click a weight to change it."),
)  # fmt: skip
THE_UNIT_ITSELF = -1


class Inspector(View):
    seconds_between_draws = 0.15

    def __init__(self, viewing: Viewing) -> None:
        super().__init__()
        self._viewing = viewing
        self.sheet, self.value = Sheet(viewing, "Inspected weight or unit"), WeightField()
        self.plot: Sparkline | None = None
        self.layer = self._spin("Layer", "The unit's layer, counting the inputs as 1. ↑ and ↓ change it.")
        self.unit = self._spin("Unit", "The unit within its layer.")
        self.source = self._spin("Weight from", "One of the unit's weights: 0 is its bias. Below 0 is the unit itself.")
        self.source.setSpecialValueText("–")
        self._name = label()
        self._lay_out()
        viewing.changed.connect(self.redraw)

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        part = self._viewing.selected_in(snapshot)
        self._show_address(part or Unit(0, 0), snapshot.network.sizes)
        for widget in (self._name, self.value):
            widget.setVisible(isinstance(part, Weight))
        if self.plot:
            self.plot.setVisible(part is not None and part.layer > 0)
        if part is None:
            self.sheet.show_blocks(INVITATION)
            return
        reading = self._viewing.reading(snapshot)
        self.sheet.show_blocks(explain_part(reading, part))
        if isinstance(part, Weight):
            self._name.setText(f"{reading.notation.weight_text(part)} =")
            self.value.show_weight(part, snapshot, reading.notation)
        if part.layer:
            self._show_curve(snapshot, reading, part)

    def _show_curve(self, snapshot: Snapshot, reading: Reading, part: Part) -> None:
        if self.plot is None:
            self.plot = Sparkline()
            self._body.addWidget(self.plot, 2)
        write = reading.notation
        if isinstance(part, Weight):
            epochs, values = weight_history(snapshot, part)
            now = float(snapshot.network.flat[part.index_in(snapshot.network)]) * write.sign(part)
            self.plot.show_curve(
                epochs, values * write.sign(part), (snapshot.position / snapshot.rows, now), ("epoch", "weight")
            )
            self.plot.plotItem.setXRange(0, max(1, epochs[-1]))
        else:
            self.plot.plotItem.enableAutoRange()
            here = (reading.z(*part).value or 0, reading.a(*part).value or 0)
            self.plot.show_curve(
                *activation_curve(reading, part), here, (write.net_letter, write.activation_letter(part.layer))
            )

    def _spin(self, name: str, tip: str) -> QSpinBox:
        box = QSpinBox()
        box.setKeyboardTracking(False)
        box.setMaximumWidth(52)
        box.setAccessibleName(name)
        box.setToolTip(tooltip(tip))
        ignore_wheel(box)
        box.valueChanged.connect(self._choose)
        return box

    def _show_address(self, part: Part, sizes: tuple[int, ...]) -> None:
        source = part.source if isinstance(part, Weight) else THE_UNIT_ITSELF
        for box, low, high, value in (
            (self.layer, 1, len(sizes), part.layer + 1),
            (self.unit, 1, sizes[part.layer], part.unit + 1),
            (self.source, THE_UNIT_ITSELF, sizes[part.layer - 1] if part.layer else THE_UNIT_ITSELF, source),
        ):
            if (box.minimum(), box.maximum(), box.value()) != (low, high, value):
                box.blockSignals(True)
                box.setRange(low, high)
                box.setValue(value)
                box.blockSignals(False)

    @Slot()
    def _choose(self) -> None:
        if self.snapshot:
            sizes, layer = self.snapshot.network.sizes, self.layer.value() - 1
            unit, source = min(self.unit.value(), sizes[layer]) - 1, min(self.source.value(), sizes[layer - 1])
            is_weight = layer > 0 and source != THE_UNIT_ITSELF
            self._viewing.choose(selected=Weight(layer, unit, source) if is_weight else Unit(layer, unit))

    def _lay_out(self) -> None:
        top, self._body, whole = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        for box in (self.layer, self.unit, self.source):
            top.addWidget(label(box.accessibleName(), "muted"))
            top.addWidget(box)
            top.addSpacing(6)
        top.addStretch(1)
        top.addWidget(self._name)
        self.value.setMaximumWidth(110)
        top.addWidget(self.value)
        self._body.addWidget(self.sheet, 5)
        whole.setContentsMargins(0, 6, 0, 0)
        whole.setSpacing(4)
        whole.addLayout(top)
        whole.addLayout(self._body, 1)
