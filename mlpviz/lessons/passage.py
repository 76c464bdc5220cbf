"""A label for a lesson's text."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy

from engine.explain.writing import Style
from engine.lessons.prose import Prose
from engine.training.snapshot import Snapshot


class Passage(QLabel):
    def __init__(self, prose: Prose) -> None:
        super().__init__()
        self.prose = prose
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setWordWrap(True)
        # A long word must not widen the page past the panel's edge.
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def fill(self, snapshot: Snapshot, style: Style) -> None:
        self.setText(self.prose.html(snapshot, style))
