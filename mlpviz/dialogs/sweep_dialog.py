"""Compare several values of one setting, each from several random starts, and load any of the runs."""

import re
from dataclasses import replace

from PySide6.QtCore import Qt, QTimer, Signal, Slot
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QHBoxLayout, QLineEdit, QProgressBar, QSpinBox, QVBoxLayout, QWidget

from engine.errors import UserError
from engine.progress import Progress
from engine.sweep import (
    MOST_RESTARTS,
    RESTARTS,
    VARIED,
    Outcome,
    Plan,
    best_spread,
    plan_sweep,
    run_sweep,
    spreads,
    suggested_values,
    value_text,
    varied_label,
)
from engine.training.snapshot import Snapshot
from mlpviz.background import Background
from mlpviz.dialogs.sweep_chart import SweepChart
from mlpviz.widgets import Line, button, combo, ignore_wheel, label, tooltip

LEGEND = "Each dot is a run, each bar a median, and a cross a run that diverged. Click a run to load it."


class SweepDialog(QDialog):
    # The complete Settings of the run.
    run_chosen = Signal(object)

    _run_finished = Signal(object, object)

    def __init__(self, snapshot: Snapshot, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compare")
        self.plan: Plan | None = None
        self.outcomes: list[Outcome] = []
        self._dataset, self._settings = snapshot.dataset, snapshot.settings
        self._background = Background(self)
        # Short runs finish faster than they can be drawn one by one.
        self._refresh = QTimer(self, singleShot=True, interval=100)
        self._make_fields()
        self.chart = SweepChart()
        self.progress = QProgressBar()
        self.progress.setAccessibleName("Progress of the comparison")
        self.status, self.problem = label(look="strong", wrap=True), label(look="problem", wrap=True)
        self.readout = Line(LEGEND)
        self.readout.setProperty("look", "muted")
        self.start_button = button("Start", "Train every run. The other settings are those of the main window.")
        self.start_button.setDefault(True)
        self.cancel_button = button("Cancel", "Stop training. The runs that have finished stay.")
        self.close_button = button("Close", "Close this window, and stop any training for it.")
        self._lay_out()
        self._connect()
        self._on_busy(False)
        self._suggest()

    @Slot(object)
    def show_snapshot(self, snapshot: Snapshot) -> None:
        """The next comparison starts from these settings. Runs on other data are dropped, as they cannot be loaded."""
        self._settings = snapshot.settings
        if snapshot.dataset is not self._dataset:
            self._dataset = snapshot.dataset
            self._background.cancel()
            self.outcomes = []
            self._suggest()

    def hideEvent(self, event: QHideEvent) -> None:
        # Being minimised is no reason to stop.
        if not event.spontaneous():
            self._background.close()
        super().hideEvent(event)

    def _make_fields(self) -> None:
        self.varied = combo("Setting to vary", "The one setting that differs between the columns of the chart.")
        for name in VARIED:
            self.varied.addItem(varied_label(name), name)
        self.varied.setMinimumContentsLength(12)
        self.values = QLineEdit()
        self.values.setAccessibleName("Values to try")
        self.values.setToolTip(tooltip("With spaces between them. For two hidden layers of 8 and 4 units, write 8,4."))
        self.restarts = QSpinBox(minimum=1, maximum=MOST_RESTARTS, value=10)
        self.restarts.setAccessibleName(RESTARTS.label)
        self.restarts.setToolTip(tooltip(RESTARTS.help))
        ignore_wheel(self.restarts)

    def _lay_out(self) -> None:
        fields = QGridLayout()
        fields.setVerticalSpacing(3)
        named = {"Vary": self.varied, "Values": self.values, RESTARTS.label: self.restarts}
        for column, (name, field) in enumerate(named.items()):
            fields.addWidget(label(name, "muted"), 0, column)
            fields.addWidget(field, 1, column)
        fields.setColumnStretch(1, 1)
        buttons = QHBoxLayout()
        buttons.addWidget(self.status, 1)
        buttons.addWidget(self.problem, 1)
        for each in (self.start_button, self.cancel_button, self.close_button):
            each.setAccessibleName(each.text())
            each.setAutoDefault(each is self.start_button)
            buttons.addWidget(each)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 14, 16, 14)
        layout.setSpacing(8)
        layout.addLayout(fields)
        layout.addWidget(self.chart, 1)
        layout.addWidget(self.readout)
        layout.addWidget(self.progress)
        layout.addLayout(buttons)
        self.chart.setMinimumSize(520, 200)
        self.resize(760, 520)

    def _connect(self) -> None:
        self.varied.currentIndexChanged.connect(self._suggest)
        self.values.textEdited.connect(self._preview)
        self.restarts.valueChanged.connect(self._preview)
        self.start_button.clicked.connect(self._start)
        self.cancel_button.clicked.connect(self._background.cancel)
        self.close_button.clicked.connect(self.close)
        self._refresh.timeout.connect(self._show_results)
        self.chart.pointed.connect(self._read_out)
        self.chart.chosen.connect(self._on_chosen)
        self._background.busy_changed.connect(self._on_busy)
        self._background.progressed.connect(self._on_progress)
        self._background.refused.connect(self._complain)
        self._run_finished.connect(self._on_run_finished, Qt.ConnectionType.QueuedConnection)

    def _asked_plan(self) -> Plan | None:
        # A comma with no space after it belongs to the value: 8,4 is two layers and 0,5 is a half.
        words = [word.strip(",") for word in re.split(r"[\s;]+", self.values.text()) if word.strip(",")]
        base = replace(self._settings, start=0)
        try:
            return plan_sweep(self._dataset, base, self.varied.currentData(), words, self.restarts.value())
        except UserError as error:
            self._complain(str(error))
            return None

    @Slot()
    def _suggest(self) -> None:
        varied = self.varied.currentData()
        self.values.setText("  ".join(value_text(varied, each) for each in suggested_values(self._settings, varied)))
        self._preview()

    @Slot()
    def _preview(self) -> None:
        """Results stay on show until the next start. Until there are any, the empty chart shows what was typed."""
        plan = self._asked_plan()
        if not self.outcomes:
            self.plan = plan
            self.progress.setValue(0)
            self._show_chart()
        if plan:
            self._show_status()

    @Slot()
    def _start(self) -> None:
        plan, dataset = self._asked_plan(), self._dataset
        if plan is None:
            return

        def sweep(progress: Progress) -> None:
            run_sweep(dataset, plan, progress, lambda outcome: self._run_finished.emit(plan, outcome))

        self.plan, self.outcomes = plan, []
        self.progress.setValue(0)
        self.chart.setFocus()
        self._background.start(sweep, lambda _: None)

    @Slot(object, object)
    def _on_run_finished(self, plan: Plan, outcome: Outcome) -> None:
        if plan is self.plan and self._background.busy:
            self.outcomes.append(outcome)
            if not self._refresh.isActive():
                self._refresh.start()

    @Slot(float)
    def _on_progress(self, share: float) -> None:
        self.progress.setValue(round(100 * share))

    @Slot(bool)
    def _on_busy(self, busy: bool) -> None:
        for each in (self.varied, self.values, self.restarts, self.start_button):
            each.setEnabled(not busy)
        self.cancel_button.setEnabled(busy)
        if self.plan and len(self.outcomes) == len(self.plan.runs):
            self._on_progress(1)
        self._show_results()

    @Slot()
    def _show_results(self) -> None:
        self._refresh.stop()
        self._show_chart()
        self._show_status()

    def _show_chart(self) -> None:
        self.chart.show_spreads(self.plan, spreads(self.plan, self.outcomes) if self.plan else [])

    @Slot(str)
    def _complain(self, message: str) -> None:
        self.problem.setText(message)
        self.status.hide()
        self.problem.show()

    def _show_status(self) -> None:
        self.problem.hide()
        self.status.show()
        self.status.setText(_status(self.plan, self.outcomes, self._background.busy) if self.plan else "")

    @Slot(object)
    def _read_out(self, outcome: Outcome | None) -> None:
        is_classes = self._dataset.task == "classification"
        self.readout.setText(_describe(self.plan, outcome, is_classes) if outcome and self.plan else LEGEND)
        self.chart.setAccessibleDescription(self.readout.text())

    @Slot(object)
    def _on_chosen(self, outcome: Outcome) -> None:
        self.run_chosen.emit(outcome.settings)


def _named(plan: Plan, value: object) -> str:
    return f"{varied_label(plan.varied)} {value_text(plan.varied, value)}"


def _status(plan: Plan, outcomes: list[Outcome], is_busy: bool) -> str:
    done, total = len(outcomes), len(plan.runs)
    if is_busy:
        return f"{done:,} of {total:,} runs finished."
    if not outcomes:
        return f"Press Start to train {total:,} run{'s' * (total > 1)}."
    cancelled = f"Cancelled after {done:,} of {total:,} runs. " if done < total else ""
    if not (best := best_spread(spreads(plan, outcomes))):
        return f"{cancelled}Most runs of every value diverged. Try a smaller learning rate."
    return f"{cancelled}Best: {_named(plan, best.value)}, with a median of {best.median:#.3g}."


def _describe(plan: Plan, outcome: Outcome, is_classes: bool) -> str:
    name = f"{_named(plan, plan.value_of(outcome.settings))}, start {outcome.settings.start}"
    if outcome.has_diverged:
        return f"{name}: diverged in epoch {outcome.stop_epoch:,}."
    score = outcome.validation_score
    scored = "" if score is None else f" (accuracy {score:.1%})" if is_classes else f" (R² {score:.3f})"
    errors = f"validation error {outcome.validation_error:#.4g}{scored}, training {outcome.training_error:#.4g}"
    return f"{name}: {errors}, at epoch {outcome.kept_epoch:,}."
