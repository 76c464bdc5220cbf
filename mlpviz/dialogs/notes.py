"""Windows that only tell: the keys, what the program is, and an unexpected error. None of them is modal."""

import traceback
from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QMessageBox, QVBoxLayout, QWidget

from mlpviz.widgets import label

OTHER_KEYS = (
    ("Wheel, drag", "Zoom and pan the graph"),
    ("↑ ↓, with Shift", "Pan the graph, sideways"),
    ("Double-click", "Edit a weight"),
    ("Page Up, Down", "Rewind, in the error chart"),
    ("Tab", "Go to the next control"),
)


def show_keys(parent: QWidget, actions: Iterable[QAction]) -> QDialog:
    native = QKeySequence.SequenceFormat.NativeText
    keys = [
        (a.shortcut().toString(native), a.text().replace("&", "").rstrip("…")) for a in actions if a.shortcut().count()
    ]
    dialog, grid, rows = QDialog(parent), QGridLayout(), [*keys, *OTHER_KEYS]
    dialog.setWindowTitle("Keys")
    height = -(-len(rows) // 2)
    for index, (key, does) in enumerate(rows):
        column, row = divmod(index, height)
        grid.addWidget(label(key, "strong"), row, 3 * column, Qt.AlignmentFlag.AlignRight)
        grid.addWidget(label(does), row, 3 * column + 1)
    grid.setColumnMinimumWidth(2, 16)
    grid.setHorizontalSpacing(12)
    grid.setVerticalSpacing(4)
    close, whole = QDialogButtonBox(QDialogButtonBox.StandardButton.Close), QVBoxLayout(dialog)
    close.rejected.connect(dialog.reject)
    whole.setContentsMargins(20, 16, 20, 12)
    whole.addLayout(grid)
    whole.addWidget(close)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.show()
    return dialog


def show_about(parent: QWidget) -> None:
    from importlib.metadata import version

    show_message(
        parent,
        "About mlpviz",
        [
            f"mlpviz {version('mlpviz')} makes a multilayer perceptron visible.",
            "It follows the neural-network weeks of Andrew Ng's Machine Learning, and chapter 4 of Stephen Marsland's "
            "Machine Learning: An Algorithmic Perspective.",
            "Iris, Wine and the digits are public data from the UCI repository, by way of scikit-learn. The typeface "
            "is Inter, under the Open Font License.",
        ],
    )


def show_error(parent: QWidget | None, error: BaseException) -> QMessageBox:
    paragraphs = [
        "Something went wrong inside mlpviz. You can carry on, but it would be wise to save your work.",
        f"{type(error).__name__}: {error}"[:400],
    ]
    return show_message(parent, "Unexpected error", paragraphs, "".join(traceback.format_exception(error)))


def show_message(parent: QWidget | None, title: str, paragraphs: Sequence[str], details: str = "") -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText("\n\n".join(paragraphs))
    box.setDetailedText(details)
    box.setStandardButtons(QMessageBox.StandardButton.Close)
    box.setWindowModality(Qt.WindowModality.NonModal)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.show()
    return box
