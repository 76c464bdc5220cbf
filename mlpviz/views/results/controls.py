"""The small choosers and switches above a view."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QPushButton, QWidget

from engine.data.prepared import Prepared
from engine.data.splitting import SPLITS, Split
from engine.insight.weight_names import layer_name
from mlpviz.widgets import button, combo, one_line, tooltip

WIDEST_CHOOSER = 150


class Controls(QWidget):
    """A row of controls. It calls `changed` when the user chooses or switches something."""

    def __init__(self, parent: QWidget, changed: Callable[[], None]) -> None:
        super().__init__(parent)
        self.setProperty("control", True)
        self.setStyleSheet("QPushButton { padding: 2px 7px; } QComboBox { padding-top: 2px; padding-bottom: 2px; }")
        self._changed = changed
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(4)

    def chooser(self, name: str, tip: str) -> QComboBox:
        made = combo(name, tip)
        made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        made.setMinimumWidth(50)
        made.setMaximumWidth(WIDEST_CHOOSER)
        made.setMaxVisibleItems(16)
        made.activated.connect(self._changed)
        self._row.addWidget(made)
        return made

    def button(self, text: str, tip: str, name: str = "") -> QPushButton:
        made = button(text, tip)
        made.setAccessibleName(name or text)
        self._row.addWidget(made)
        return made

    def switch(self, text: str, tip: str, is_on: bool = False) -> QPushButton:
        made = self.button(text, tip)
        made.setCheckable(True)
        made.setChecked(is_on)
        made.clicked.connect(self._changed)
        return made


def offer(chooser: QComboBox, choices: Sequence[str], first: int = 0) -> None:
    """Fill a chooser, which hides if there is nothing to choose. The same choices again keep the user's pick."""
    texts = [one_line(choice) for choice in choices]
    if texts != [chooser.itemText(index) for index in range(chooser.count())]:
        chooser.clear()
        chooser.addItems(texts)
        chooser.setCurrentIndex(first)
        widths = [chooser.fontMetrics().horizontalAdvance(text) for text in texts]
        chooser.view().setMinimumWidth(min(420, max(widths, default=0) + 36))
        for index in (index for index, width in enumerate(widths) if width > 380):
            chooser.setItemData(index, tooltip(choices[index]), Qt.ItemDataRole.ToolTipRole)
    chooser.setVisible(len(texts) > 1)


def offer_splits(chooser: QComboBox, data: Prepared) -> None:
    """The splits that have rows, beginning on validation: it is the fair measure that is known all along."""
    offer(chooser, [split.capitalize() for split in SPLITS if data.count(split)], int(data.count("validation") > 0))


def chosen_split(chooser: QComboBox) -> Split:
    return next(split for split in SPLITS if split == chooser.currentText().lower())


def two_different(first: QComboBox, second: QComboBox, skipped: int = 0) -> tuple[int, int]:
    """The picks of two choosers of the same things, the second moved on if it clashes.

    The first has `skipped` other choices before those.
    """
    one = first.currentIndex() - skipped
    if second.currentIndex() == one:
        second.setCurrentIndex((one + 1) % second.count())
    return one, second.currentIndex()


def offer_layers(chooser: QComboBox, sizes: tuple[int, ...]) -> list[int]:
    """Offer all the layers or any one, and give the places in `network.weights` of those chosen."""
    names = [layer_name(sizes, layer) for layer in range(1, len(sizes))]
    offer(chooser, ["All layers", *names] if len(names) > 1 else names)
    return [chooser.currentIndex() - 1] if chooser.currentIndex() else list(range(len(names)))
