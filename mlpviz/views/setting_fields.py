"""A field for each kind of setting, made from its declaration."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from engine.settings import SETTINGS, Settings
from engine.settings.kinds import Choice, Several, Switch
from engine.settings.revising import objection
from engine.training.snapshot import Snapshot
from mlpviz.widgets import Field, combo, tooltip

Changed = Callable[[str, object], None]


class SettingField:
    widget: QWidget

    def __init__(self, name: str, changed: Changed) -> None:
        self.name, self.setting, self._changed = name, SETTINGS[name], changed

    def show(self, value: Any, snapshot: Snapshot) -> None:
        raise NotImplementedError


class TypedField(SettingField):
    def __init__(self, name: str, changed: Changed) -> None:
        super().__init__(name, changed)
        self.widget = self._field = Field(self.setting.label)
        self._field.setToolTip(tooltip(self.setting.help))
        self._field.entered.connect(lambda text: changed(name, text))

    def show(self, value: Any, snapshot: Snapshot) -> None:
        self._field.show_value(self.setting.kind.text(value))


class SwitchField(SettingField):
    def __init__(self, name: str, changed: Changed) -> None:
        super().__init__(name, changed)
        self.widget = self._box = _check_box("", self.setting.label, self.setting.help)
        self._box.clicked.connect(lambda is_on: changed(name, is_on))

    def show(self, value: Any, snapshot: Snapshot) -> None:
        self._box.setChecked(value)
        self._box.setText("On" if value else "Off")


class ChoiceField(SettingField):
    def __init__(self, name: str, changed: Changed, choice: Choice) -> None:
        super().__init__(name, changed)
        self.widget = self._box = combo(self.setting.label, self.setting.help)
        self._keys = list(choice.labels)
        self._box.addItems(list(choice.labels.values()))
        self._box.setPlaceholderText("By layer")
        self._box.activated.connect(lambda index: changed(name, self._keys[index]))

    def show(self, value: Any, snapshot: Snapshot) -> None:
        # One activation for all layers is a tuple of one; several that differ match no entry.
        key = value[0] if isinstance(value, tuple) and len(value) == 1 else value
        self._box.setCurrentIndex(self._keys.index(key) if key in self._keys else -1)
        model = self._box.model()
        assert isinstance(model, QStandardItemModel)
        for row, choice in enumerate(self._keys):
            reason = objection(snapshot.settings, snapshot.dataset, self.name, choice)
            model.item(row).setEnabled(reason is None)
            model.item(row).setToolTip(tooltip(reason or ""))


class TicksField(SettingField):
    """Any number of the choices."""

    def __init__(self, name: str, changed: Changed, choice: Choice) -> None:
        super().__init__(name, changed)
        self.widget = QWidget()
        self._boxes = {key: _check_box(text, text, self.setting.help) for key, text in choice.labels.items()}
        layout = QVBoxLayout(self.widget)
        layout.setContentsMargins(0, 2, 0, 2)
        layout.setSpacing(3)
        for box in self._boxes.values():
            layout.addWidget(box)
            box.clicked.connect(lambda: changed(name, [key for key, box in self._boxes.items() if box.isChecked()]))

    def show(self, value: Any, snapshot: Snapshot) -> None:
        for key, box in self._boxes.items():
            box.setChecked(key in value)
            box.setEnabled(value != (key,))


def field_for(name: str, changed: Changed) -> SettingField:
    kind = SETTINGS[name].kind
    if isinstance(kind, Several) and isinstance(kind.item, Choice):
        is_one_for_all = len(getattr(Settings, name)) == 1
        return (ChoiceField if is_one_for_all else TicksField)(name, changed, kind.item)
    if isinstance(kind, Choice):
        return ChoiceField(name, changed, kind)
    return (SwitchField if isinstance(kind, Switch) else TypedField)(name, changed)


def _check_box(text: str, name: str, tip: str) -> QCheckBox:
    box = QCheckBox(text)
    box.setAccessibleName(name)
    box.setToolTip(tooltip(tip))
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return box
