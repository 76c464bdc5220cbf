"""The Gradient check tab: backpropagation beside the numerical estimate."""

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QTableWidget, QTableWidgetItem, QVBoxLayout

from engine.explain.parts import Weight
from engine.maths.gradient_check import GradientCheck
from engine.settings.kinds import Number
from engine.training.checking import MOST_ROWS, check_run
from engine.training.snapshot import Snapshot
from mlpviz.background import Background
from mlpviz.viewing import Viewing
from mlpviz.views.view import View
from mlpviz.widgets import Field, button, label, progress_bar, tooltip

EPSILON = Number(1e-15, 1)
INVITATION = "Check nudges each weight by ±ε, and holds the change in the cost against what backpropagation says."


class GradientCheckView(View):
    marking_asked = Signal()

    def __init__(self, viewing: Viewing) -> None:
        super().__init__()
        self._viewing, self.background = viewing, Background(self)
        self.check: GradientCheck | None = None
        self._checked: Snapshot | None = None
        self.epsilon = Field("Nudge ε")
        self.epsilon.show_value("0.0001")
        self.epsilon.setToolTip(
            tooltip("How far each weight is nudged. Too large is coarse; too small is lost in rounding.")
        )
        self.start = button("Check", "Check the gradient at the present weights.", "small")
        tip = "Mark your own gradients for these weights and training rows, from a .mat or .npz file."
        self.mark = button("Check my gradients…", tip, "small")
        self.progress = progress_bar()
        self.verdict = label(INVITATION, "muted", wrap=True)
        self.table = QTableWidget(0, 4)
        self._lay_out()
        self.start.clicked.connect(lambda: self.background.cancel() if self.background.busy else self.run_check())
        self.epsilon.entered.connect(self.run_check)
        self.mark.clicked.connect(self.marking_asked)
        self.table.currentCellChanged.connect(self._select)
        self.background.busy_changed.connect(self._show_busy)
        self.background.progressed.connect(self._show_progress)
        self.background.refused.connect(self.verdict.setText)
        viewing.changed.connect(self._fill)

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        if self._checked and not _same_weights(self._checked, snapshot):
            self.background.cancel()
            self.check = self._checked = None
            self.say(INVITATION)

    def say(self, text: str) -> None:
        """Show a verdict about the present weights. It goes when they change."""
        self.verdict.setText(text)
        self._checked = None if text is INVITATION else self.snapshot
        self._fill()

    @Slot()
    def run_check(self) -> None:
        try:
            epsilon = EPSILON.read(self.epsilon.text())
        except ValueError:
            self.verdict.setText(f"ε should be {EPSILON.expects}.")
            return
        if snapshot := self.snapshot:
            self._checked = snapshot
            self.background.start(lambda progress: check_run(snapshot, epsilon, progress), self._show_check)

    def _show_check(self, check: GradientCheck) -> None:
        self.check = check
        is_sampled = self.snapshot is not None and self.snapshot.rows > MOST_ROWS
        self.say(str(check) + f" The cost is that of up to {MOST_ROWS} training rows." * is_sampled)

    @Slot()
    def _fill(self) -> None:
        weights = self.check.weights if self.check and self._checked else ()
        self.table.setVisible(bool(weights))
        self.table.setRowCount(len(weights))
        if self._checked:
            write, digits = (
                self._viewing.choices.style.notation_for(self._checked.network),
                self._viewing.choices.digits,
            )
            for row, checked in enumerate(weights):
                weight = Weight(checked.layer + 1, checked.row, checked.column)
                numbers = (
                    f"{value * write.sign(weight):z.{max(8, digits)}f}"
                    for value in (checked.backprop, checked.numerical)
                )
                texts = (
                    write.weight_text(weight),
                    *numbers,
                    "at a kink" if checked.at_kink else f"{checked.difference:.1e}",
                )
                for column, text in enumerate(texts):
                    item = QTableWidgetItem(text.replace("-", "−"))
                    item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                    self.table.setItem(row, column, item)

    @Slot(int)
    def _select(self, row: int) -> None:
        if self.check and 0 <= row < len(self.check.weights):
            checked = self.check.weights[row]
            self._viewing.point_at(Weight(checked.layer + 1, checked.row, checked.column))

    @Slot(bool)
    def _show_busy(self, is_busy: bool) -> None:
        self.start.setText("Cancel" if is_busy else "Check")
        self.progress.setVisible(is_busy)

    @Slot(float)
    def _show_progress(self, share: float) -> None:
        self.progress.setValue(round(share * 100))

    def _lay_out(self) -> None:
        table = self.table
        table.setHorizontalHeaderLabels(["Weight", "Backpropagation", "Numerical", "Relative difference"])
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        table.setTabKeyNavigation(False)
        table.setShowGrid(False)
        table.setAccessibleName("Gradient check")
        table.hide()
        top, whole = QHBoxLayout(), QVBoxLayout(self)
        self.epsilon.setMaximumWidth(84)
        for widget in (label("ε", "muted"), self.epsilon, self.start, self.progress):
            top.addWidget(widget)
        top.addStretch(1)
        top.addWidget(self.mark)
        whole.setContentsMargins(0, 6, 0, 0)
        whole.setSpacing(4)
        whole.addLayout(top)
        whole.addWidget(self.verdict)
        whole.addWidget(table, 100)
        whole.addStretch(1)


def _same_weights(first: Snapshot, second: Snapshot) -> bool:
    is_same_cost = (first.data, first.settings) == (second.data, second.settings)
    return is_same_cost and first.network.flat.tobytes() == second.network.flat.tobytes()
