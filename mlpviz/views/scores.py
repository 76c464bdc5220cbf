"""The scores for training, validation and, once the run has stopped, test."""

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from engine.data.splitting import SPLITS, Split
from engine.training.scores import ClassScores
from engine.training.snapshot import Snapshot
from mlpviz.theme import sized, text_scale, theme
from mlpviz.views.view import View
from mlpviz.widgets import tooltip

ABOUT = (
    "Accuracy is the share of rows put in the right class. R² is 1 for a perfect fit and 0 for guessing the mean, and "
    "RMSE is the typical miss in the target's own units. “Repeat last” is the RMSE of repeating the last known value. "
    "The test rows are scored only once the run has stopped, so that they take no part in choosing."
)


def score_lines(snapshot: Snapshot, split: Split) -> list[str]:
    """A heading, the score, and any smaller lines."""
    heading, count = split.capitalize(), snapshot.data.count(split)
    scores, rows = snapshot.results.scores.get(split), f"{count:,} row{'s' * (count != 1)}"
    if scores is None:
        return [heading, "–", "once stopped" if count else "no rows"]
    if isinstance(scores, ClassScores):
        return [heading, str(scores), f"of {rows}"]
    r2 = "R² –" if scores.r2 is None else f"R² {max(-99, scores.r2):z.{3 if scores.r2 > -1 else 1}f}".replace("-", "−")
    baseline = [f"repeat last {scores.baseline.rmse:,.3g}"] if scores.baseline else []
    return [heading, r2, f"RMSE {_size(scores.rmse)}", *baseline]


def _size(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= value < 1e7 else f"{value:.3g}"


class ScoreBoard(View):
    seconds_between_draws = 0.1

    def __init__(self) -> None:
        super().__init__()
        self.columns: list[list[str]] = []
        self._is_tall = False
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setAccessibleName("Scores")
        self.setToolTip(tooltip(ABOUT))

    def sizeHint(self) -> QSize:
        return QSize(260, 64 if self._is_tall else 50) * text_scale(self)

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        if (is_tall := snapshot.dataset.task == "time-series") != self._is_tall:
            self._is_tall = is_tall
            self.updateGeometry()
        if (columns := [score_lines(snapshot, split) for split in SPLITS]) != self.columns:
            self.columns = columns
            self.setAccessibleDescription("; ".join(" ".join(lines) for lines in columns))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        scale, colours = min(text_scale(self), self.width() / 270), theme()
        with QPainter(self) as painter:
            for row, (baseline, pixels) in enumerate(((13, 12), (32, 17), (46, 11), (60, 11))):
                painter.setFont(sized(self.font(), pixels * scale, is_bold=row == 1))
                painter.setPen(QColor(colours.text if row == 1 else colours.muted))
                for place, lines in enumerate(self.columns):
                    if row < len(lines):
                        middle = (place + 0.5) * self.width() / len(self.columns)
                        left = middle - painter.fontMetrics().horizontalAdvance(lines[row]) / 2
                        painter.drawText(QPointF(left, baseline * scale), lines[row])
