"""The side panel: a row for each declared setting that has any effect, with the rarer ones under More."""

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFormLayout, QLabel, QPushButton, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from engine.data.builtin import BUILTINS
from engine.explain.notation import NOTATIONS
from engine.settings import SETTINGS
from engine.settings.defaults import PRESETS, preset_changes
from engine.training.snapshot import Snapshot
from mlpviz.viewing import Viewing
from mlpviz.views.setting_fields import SettingField, field_for
from mlpviz.views.view import View
from mlpviz.widgets import Field, button, combo, frame, label, menu_text, one_line, tooltip

GROUPS = ("data", "network", "training", "stopping")
LABEL_WIDTH = 100
ROWS_A_WEIGHT = 10


class SettingsPanel(View):
    change_asked = Signal(object)
    preset_asked = Signal(str)
    dataset_asked = Signal(str)
    target_asked = Signal()
    # The user has pressed Enter or Esc in a field, and the keys should go back to driving the run.
    finished = Signal()

    def __init__(self, viewing: Viewing) -> None:
        super().__init__()
        self._viewing = viewing
        self._is_in_doubt = False
        self.fields: dict[str, SettingField] = {name: field_for(name, self._ask) for name in SETTINGS}
        self.more: dict[str, QPushButton] = {}
        self._open: set[str] = set()
        self._labels: dict[str, QLabel] = {}
        self.dataset = combo("Dataset", "The built-in data. File ▸ Open brings in a table of your own.")
        self.dataset.addItems([entry.title for entry in BUILTINS.values()])
        self.dataset.setMaxVisibleItems(len(BUILTINS))
        self.target = button("", "Choose what the network should predict.", "field")
        self.target.setAccessibleName("Target")
        self.target.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.preset = combo("Method", "Set all at once the units, error and training method of a course, or our own.")
        self.preset.addItems(list(PRESETS.values()))
        self.preset.setPlaceholderText("Custom")
        self.weights = label(look="muted")
        self.weights.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._lay_out()
        self.dataset.activated.connect(lambda index: self.dataset_asked.emit(list(BUILTINS)[index]))
        self.preset.activated.connect(lambda index: self.preset_asked.emit(list(PRESETS)[index]))
        for field in self.fields.values():
            if isinstance(field.widget, Field):
                field.widget.left_by_key.connect(self.finished)
        self.target.clicked.connect(self.target_asked)
        viewing.changed.connect(self._follow_notation)

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        is_same = previous and (previous.settings, previous.data) == (snapshot.settings, snapshot.data)
        if is_same and not self._is_in_doubt:
            return
        self._is_in_doubt = False
        settings, dataset = snapshot.settings, snapshot.dataset
        for name, field in self.fields.items():
            is_shown = field.setting.applies(settings, dataset) and (
                not field.setting.more or field.setting.group in self._open
            )
            self._form.setRowVisible(field.widget, is_shown)
            if is_shown:
                field.show(getattr(settings, name), snapshot)
        self.dataset.setPlaceholderText(self._cut_short(dataset.name))
        self.dataset.setCurrentIndex(list(BUILTINS).index(dataset.builtin) if dataset.builtin else -1)
        targets = ", ".join(column.name for column in dataset.targets) or "its own inputs"
        self.target.setText(menu_text(self._cut_short(targets)))
        self._form.setRowVisible(self.target, not dataset.shaped_by or "data" in self._open)
        methods = [preset_changes(key, dataset).items() for key in PRESETS]
        matches = [all(getattr(settings, name) == value for name, value in method) for method in methods]
        self.preset.setCurrentIndex(matches.index(True) if any(matches) else -1)
        self._show_weights(len(snapshot.network.flat), snapshot.rows)
        self._follow_notation()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # On a short screen the rows close up, so that the usual ones need no scrolling.
        self._form.setVerticalSpacing(6 if self.height() > 680 else 3)

    def unfold(self, group: str, is_open: bool = True) -> None:
        self._open = self._open | {group} if is_open else self._open - {group}
        self.more[group].setText("Less ‹" if is_open else "More ›")
        self.redraw()

    def reveal(self, name: str) -> QWidget:
        """Bring one setting's field into view."""
        field = self.fields[name]
        if field.setting.more:
            self.unfold(field.setting.group)
        self._form.activate()
        self._scroll.ensureWidgetVisible(field.widget)
        return field.widget

    def _ask(self, name: str, value: object) -> None:
        # If the change is refused the settings stay the same, and yet the field must go back to them.
        self._is_in_doubt = True
        self.change_asked.emit({name: value})

    def _cut_short(self, text: str) -> str:
        return self.fontMetrics().elidedText(one_line(text), Qt.TextElideMode.ElideRight, LABEL_WIDTH - 6)

    def _show_weights(self, weights: int, rows: int) -> None:
        self.weights.setText(f"{weights:,} weights, {rows:,} training row{'s' * (rows != 1)}")
        verdict = "You have that many." if rows >= ROWS_A_WEIGHT * weights else "With fewer, watch for overfitting."
        rule = f"Marsland's rule of thumb asks for ten rows to a weight: here, {ROWS_A_WEIGHT * weights:,}."
        self.weights.setToolTip(tooltip(f"{rule} {verdict}"))

    @Slot()
    def _follow_notation(self) -> None:
        notation = NOTATIONS[self._viewing.choices.notation]
        for name, symbol in (("rate", notation.rate), ("momentum", notation.momentum)):
            self._labels[name].setText(f"{SETTINGS[name].label} {symbol}")

    def _lay_out(self) -> None:
        content = QWidget()
        self._form = form = QFormLayout(content)
        form.setContentsMargins(12, 8, 10, 4)
        form.setHorizontalSpacing(4)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)
        own_rows: dict[str, dict[str, QWidget]] = {
            "data": {"Dataset": self.dataset, "Target": self.target},
            "network": {"Method": self.preset},
        }
        for group in GROUPS:
            if group != GROUPS[0]:
                form.addRow(frame("rule"))
            self.more[group] = more = button("More ›", f"Show or hide the rarer {group} settings.", "link")
            more.setAccessibleName(f"More {group} settings")
            more.setProperty("aside", True)
            more.clicked.connect(lambda _=False, group=group: self.unfold(group, group not in self._open))
            form.addRow(label(group.upper(), "heading"), more)
            for text, widget in own_rows.get(group, {}).items():
                self._add_row(text, widget, widget.toolTip())
            names = [name for name, setting in SETTINGS.items() if setting.group == group]
            for name in sorted(names, key=lambda name: SETTINGS[name].more):
                self._labels[name] = self._add_row(
                    SETTINGS[name].label, self.fields[name].widget, tooltip(SETTINGS[name].help)
                )
                if name == "hidden":
                    self.weights.setProperty("aside", True)
                    form.addRow(self.weights)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setWidget(content)
        whole = QVBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.addWidget(self._scroll)

    def _add_row(self, text: str, widget: QWidget, tip: str) -> QLabel:
        name = label(text)
        name.setToolTip(tip)
        name.setMinimumWidth(LABEL_WIDTH)
        self._form.addRow(name, widget)
        return name
