"""One page: its text with the live numbers, its question, its runs and what they showed, and its settings."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from engine.lessons import Page
from engine.lessons.pages import Trial
from engine.training.snapshot import Snapshot
from mlpviz.lessons.passage import Passage
from mlpviz.lessons.question_box import QuestionBox
from mlpviz.theme import sized
from mlpviz.viewing import Viewing
from mlpviz.views.setting_fields import field_for
from mlpviz.views.view import View
from mlpviz.widgets import Field, button, label, menu_text, tooltip


class PageView(View):
    seconds_between_draws = 0.2

    change_asked = Signal(object)
    # With the name of the run on show, if that is one of the page's own.
    trial_asked = Signal(object, object)
    comparison_asked = Signal(object)
    # The student has left a field, and the keys should go back to driving the run.
    finished = Signal()
    # Something new has appeared, in `newest`.
    grew = Signal()

    def __init__(self, page: Page, viewing: Viewing) -> None:
        super().__init__()
        self.page, self._viewing = page, viewing
        self.newest: QWidget | None = None
        # The question is about the page as it opened, and a finding about its run as that ended.
        self.opening: Snapshot | None = None
        self.endings: dict[Trial, Snapshot] = {}
        self.title, self.text, self.task = label(page.title, wrap=True), Passage(page.text), Passage(page.task)
        self.question = QuestionBox(page.question) if page.question else None
        self.trials = {trial: self._button(trial) for trial in page.trials}
        self.findings = {trial: Passage(trial.finding) for trial in page.trials}
        self.compare = button("▶  Compare…", "Train each value from several random starts.", "field")
        self.compare.clicked.connect(lambda: self.comparison_asked.emit(page.comparison))
        self.fields = {
            name: field_for(name, lambda name, value: self.change_asked.emit({name: value}))
            for name in page.display.fields
        }
        self.field_widgets = {name: field.widget for name, field in self.fields.items()}
        for widget in (*self.field_widgets.values(), self.question and self.question.answer):
            if isinstance(widget, Field):
                widget.left_by_key.connect(self.finished)
        if question := self.question:
            question.marked.connect(lambda: self._announce(question))
        self._lay_out()
        viewing.changed.connect(self.redraw)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        """A run may end while the page is behind the settings, and must not be missed."""
        if not self.opening and (not self.page.trained or self.page.setup.gave(snapshot)):
            self.opening = snapshot
        for trial in self.page.trials:
            if trial not in self.endings and trial.setup.gave(snapshot):
                self.endings[trial] = snapshot
        super().show_snapshot(snapshot)

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        style = self._viewing.choices.style
        if previous is None:
            self.title.setFont(sized(self.font(), 1.25 * self.fontInfo().pixelSize(), is_bold=True))
            for trial, made in self.trials.items():
                made.setText(menu_text(f"▶  {self._name(trial)}"))
                made.setToolTip(tooltip(f"{self._name(trial)}: train from the start."))
        # Where runs with other settings come and go, the text goes on describing the page's own.
        for passage in (self.text, self.task):
            passage.fill(self.opening if self.trials and self.opening else snapshot, style)
        if self.question and self.opening:
            self.question.fill(self.opening, style)
            self.question.show()
        for trial, ending in self.endings.items():
            finding = self.findings[trial]
            finding.fill(ending, style)
            if finding.isHidden() and trial.finding:
                finding.show()
                self._announce(finding)
        for name, field in self.fields.items():
            field.show(getattr(snapshot.settings, name), snapshot)

    def _name(self, trial: Trial) -> str:
        return trial.label.plain(trial.setup.untrained, self._viewing.choices.style)

    def _button(self, trial: Trial) -> QPushButton:
        made = button("", look="field")
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        made.clicked.connect(lambda: self.trial_asked.emit(trial, self._name_of_run_on_show()))
        return made

    def _name_of_run_on_show(self) -> str | None:
        return next(
            (self._name(each) for each in self.trials if self.snapshot and each.setup.gave(self.snapshot)), None
        )

    def _announce(self, widget: QWidget) -> None:
        self.newest = widget
        self.grew.emit()

    def _lay_out(self) -> None:
        column, form = QVBoxLayout(self), QFormLayout()
        column.setContentsMargins(12, 0, 12, 8)
        column.setSpacing(5)
        column.addWidget(self.title)
        column.addWidget(self.text)
        if self.question:
            column.addSpacing(5)
            column.addWidget(self.question)
            self.question.hide()
        if self.page.task or self.trials or self.fields or self.page.comparison:
            column.addSpacing(5)
            column.addWidget(label("TRY IT", "heading"))
        column.addWidget(self.task)
        self.task.setVisible(bool(self.page.task))
        for trial, made in self.trials.items():
            column.addWidget(made)
            column.addWidget(self.findings[trial])
            self.findings[trial].setContentsMargins(8, 0, 0, 3)
            self.findings[trial].hide()
        column.addWidget(self.compare)
        self.compare.setVisible(self.page.comparison is not None)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setContentsMargins(0, 3, 0, 0)
        form.setHorizontalSpacing(12)
        for field in self.fields.values():
            form.addRow(label(field.setting.label), field.widget)
        column.addLayout(form)
        column.addStretch(1)
