"""The buttons over the layers, with which the network is edited by touching it."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QObject, QRect, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from engine.data.features import FEATURES, has_two_inputs
from engine.settings import Settings
from engine.settings.declaration import ACTIVATIONS
from engine.settings.layers import with_activation, with_layer, with_units, without_layer
from engine.training.snapshot import Snapshot
from mlpviz.views.graph.layout import Layout
from mlpviz.widgets import button, menu_text

Edit = Callable[[Settings], Mapping[str, object]]


def round_button(text: str, name: str, parent: QWidget | None = None) -> QPushButton:
    made = button(text, name, "round")
    made.setParent(parent)
    made.setAccessibleName(name)
    return made


def layer_title(snapshot: Snapshot, layer: int, is_narrow: bool) -> str:
    sizes = snapshot.network.sizes
    if 0 < layer < len(sizes) - 1:
        return str(sizes[layer]) if is_narrow else f"Hidden · {sizes[layer]}"
    name = "Output" if layer else "Input"
    return name if is_narrow or sizes[layer] < 8 else f"{name} · {sizes[layer]:,}"


class Headers(QObject):
    # With a function of the settings then in force, so that quick clicks add up.
    edit_asked = Signal(object)

    def __init__(self, graph: QWidget) -> None:
        super().__init__(graph)
        self._graph = graph
        self._snapshot: Snapshot | None = None
        self.is_hidden = False
        self._hidden: list[tuple[QPushButton, QPushButton, QPushButton]] = []
        self.inputs = button("", "Switch hand-made inputs on and off, such as the square of a column.", "title")
        self.inputs.setParent(graph)
        self.inputs.setAccessibleName("Hand-made inputs")
        self.inputs.clicked.connect(self._offer_features)

    def hide(self) -> None:
        self.is_hidden = True
        for each in self._graph.findChildren(QPushButton):
            each.hide()

    def has_button(self, layer: int) -> bool:
        if layer == 0:
            return self.inputs.isVisibleTo(self._graph)
        return layer <= len(self._hidden) and self._hidden[layer - 1][1].isVisibleTo(self._graph)

    def place(self, snapshot: Snapshot, layout: Layout) -> None:
        if self.is_hidden:
            return
        self._snapshot, scale, count = snapshot, layout.scale, len(snapshot.settings.hidden)
        is_narrow, side = layout.gap < 135 * scale, round(20 * scale)
        while len(self._hidden) < count:
            self._hidden.append(self._buttons_for(len(self._hidden)))
        for index, (fewer, title, more) in enumerate(self._hidden):
            for each in (fewer, title, more):
                each.setVisible(index < count)
            if index < count:
                title.setText(layer_title(snapshot, index + 1, is_narrow))
                box = self._centre(title, layout.columns[index + 1].x, side)
                fewer.setGeometry(box.left() - side, box.top(), side, side)
                more.setGeometry(box.right() + 1, box.top(), side, side)
        self.inputs.setVisible(has_two_inputs(snapshot.dataset))
        self.inputs.setText("Inputs ▾")
        self._centre(
            self.inputs, max(36 * scale, layout.columns[0].x) if layout.overflow <= 0 else layout.columns[0].x, side
        )

    def _centre(self, title: QPushButton, x: float, height: int) -> QRect:
        width = title.fontMetrics().horizontalAdvance(title.text()) + 12
        title.setGeometry(round(x - width / 2), 3, width, height)
        return title.geometry()

    def _buttons_for(self, index: int) -> tuple[QPushButton, QPushButton, QPushButton]:
        fewer = round_button("−", f"Remove a unit from hidden layer {index + 1}", self._graph)
        title = button("", "Choose this layer's activation, or remove the layer.", "title")
        title.setParent(self._graph)
        title.setAccessibleName(f"Hidden layer {index + 1}")
        more = round_button("+", f"Add a unit to hidden layer {index + 1}", self._graph)
        fewer.clicked.connect(lambda: self.edit_asked.emit(partial(with_units, index=index, more=-1)))
        more.clicked.connect(lambda: self.edit_asked.emit(partial(with_units, index=index, more=1)))
        title.clicked.connect(lambda: self._offer_layer(index, title))
        return fewer, title, more

    def _offer_layer(self, index: int, title: QPushButton) -> None:
        assert self._snapshot
        menu, current = QMenu(self._graph), self._snapshot.settings.layer_activations[index]
        for key, name in ACTIVATIONS.labels.items():
            self._add(menu, name, partial(with_activation, index=index, activation=key), key == current)
        menu.addSeparator()
        self._add(menu, "Insert a layer after this", partial(with_layer, index=index + 1))
        self._add(menu, "Remove this layer", partial(without_layer, index=index))
        self._pop_up(menu, title)

    def _offer_features(self) -> None:
        assert self._snapshot
        menu, chosen = QMenu(self._graph), set(self._snapshot.settings.features)
        names = [column.name for column in self._snapshot.dataset.inputs]
        for key, feature in FEATURES.items():
            toggled = {"features": tuple(chosen ^ {key})}
            action = self._add(menu, menu_text(feature.pattern.format(*names)), partial(_fixed, toggled), key in chosen)
            action.setEnabled(chosen != {key})
        self._pop_up(menu, self.inputs)

    def _add(self, menu: QMenu, text: str, edit: Edit, is_checked: bool | None = None) -> QAction:
        action = menu.addAction(text)
        action.setCheckable(is_checked is not None)
        action.setChecked(bool(is_checked))
        action.triggered.connect(lambda: self.edit_asked.emit(edit))
        return action

    @staticmethod
    def _pop_up(menu: QMenu, under: QPushButton) -> None:
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(under.mapToGlobal(under.rect().bottomLeft()))


def _fixed(changes: Mapping[str, object], _: Settings) -> Mapping[str, object]:
    return changes
