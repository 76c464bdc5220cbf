"""The Matrices tab: the same step in matrix form, with shapes."""

from collections.abc import Sequence
from typing import get_args

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QApplication, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from engine.explain.matrices import Language, Matrix, Statement, as_code, statements
from engine.explain.step import focus_of
from engine.explain.writing import format_number
from engine.training.snapshot import Snapshot
from mlpviz.theme import sized, text_scale, theme
from mlpviz.viewing import Viewing
from mlpviz.views.calculation.typeset import maths_font, symbol
from mlpviz.views.view import View
from mlpviz.widgets import Line, button

MOST_ROWS, MOST_COLUMNS = 7, 7
CENTRED = Qt.AlignmentFlag.AlignCenter


def shown_cells(matrix: Matrix, digits: int) -> list[list[str]]:
    """The entries as text; of a large matrix, the first few and the last."""

    def kept(count: int, most: int) -> list[int | None]:
        return list(range(count)) if count <= most else [*range(most - 2), None, count - 1]

    rows, columns = kept(matrix.values.shape[0], MOST_ROWS), kept(matrix.values.shape[1], MOST_COLUMNS)
    return [
        ["⋮" if i is None else "⋯" if j is None else format_number(float(matrix.values[i, j]), digits) for j in columns]
        for i in rows
    ]


class Board(QWidget):
    def __init__(self) -> None:
        super().__init__()
        # Each statement: its height, and its items with their places, widths and cells.
        self._lines: list[tuple[float, list[tuple[str | Matrix, float, float, list[list[str]]]]]] = []

    def show_statements(self, lines: Sequence[Statement], digits: int) -> None:
        scale = text_scale(self)
        cells_font, signs_font = (
            QFontMetricsF(maths_font(round(14 * scale))),
            QFontMetricsF(maths_font(round(17 * scale))),
        )
        self._lines, widest = [], 0.0
        for statement in lines:
            x, items, written = 2.0, [], statement.written()
            for item in [statement.result, *(["=", *written] if written else [])]:
                cells = [] if isinstance(item, str) else shown_cells(item, digits)
                if isinstance(item, str):
                    width = signs_font.horizontalAdvance(item)
                else:
                    cell = max(cells_font.horizontalAdvance(text) for row in cells for text in row) + 8 * scale
                    width = max(
                        cell * len(cells[0]) + 6, (symbol(item.symbol, theme().text).box.width() * 16 + 46) * scale
                    )
                items.append((item, x, width, cells))
                x += width + 7 * scale
            self._lines.append(((34 + 16 * max(len(item[3]) for item in items)) * scale, items))
            widest = max(widest, x)
        self.setFixedSize(round(widest), round(sum(height for height, _ in self._lines)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        scale, top = text_scale(self), 0.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for height, items in self._lines:
                for item, x, width, cells in items:
                    body = QRectF(x, top + 26 * scale, width, height - 32 * scale)
                    if isinstance(item, str):
                        painter.setFont(maths_font(round(17 * scale)))
                        painter.setPen(QColor(theme().text))
                        painter.drawText(QPointF(x, body.center().y() + 5 * scale), item)
                    else:
                        self._paint_name(painter, item, QPointF(body.center().x(), top + 18 * scale))
                        self._paint_cells(painter, cells, body)
                top += height

    def _paint_name(self, painter: QPainter, matrix: Matrix, middle: QPointF) -> None:
        scale, name = text_scale(self), symbol(matrix.symbol, theme().text)
        painter.setFont(sized(self.font(), 11 * scale))
        shape, width = " " + "×".join(map(str, matrix.values.shape)), name.box.width() * 16 * scale
        start = middle - QPointF((width + painter.fontMetrics().horizontalAdvance(shape)) / 2, 0)
        name.paint(painter, start, 16 * scale)
        painter.setPen(QColor(theme().muted))
        painter.drawText(start + QPointF(width, 0), shape)

    def _paint_cells(self, painter: QPainter, cells: list[list[str]], room: QRectF) -> None:
        scale = text_scale(self)
        box = QRectF(0, 0, room.width(), 16 * scale * len(cells) + 2)
        box.moveCenter(room.center())
        painter.setPen(QColor(theme().text))
        for x, inwards in ((box.left(), 4), (box.right(), -4)):
            corners = ((x + inwards, box.top()), (x, box.top()), (x, box.bottom()), (x + inwards, box.bottom()))
            painter.drawPolyline(QPolygonF([QPointF(*corner) for corner in corners]))
        painter.setFont(maths_font(round(14 * scale)))
        pitch, metrics = (box.width() - 6) / len(cells[0]), painter.fontMetrics()
        for row, texts in enumerate(cells):
            for column, text in enumerate(texts):
                x = box.left() + 3 + (column + 0.5) * pitch - metrics.horizontalAdvance(text) / 2
                painter.drawText(QPointF(x, box.top() + (13 + 16 * row) * scale), text)


class Matrices(View):
    copied = Signal(str)

    def __init__(self, viewing: Viewing) -> None:
        super().__init__()
        self._viewing = viewing
        self.statements: list[Statement] = []
        self.board, self._caption = Board(), Line()
        self._caption.setProperty("look", "muted")
        self.copy_buttons = {name: button(name, f"Copy this step as {name}.", "small") for name in get_args(Language)}
        scroll, top, whole = QScrollArea(), QHBoxLayout(), QVBoxLayout(self)
        self.scroller = scroll
        scroll.setWidget(self.board)
        scroll.setAccessibleName("Matrices")
        scroll.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        top.addWidget(self._caption, 1)
        for name, made in self.copy_buttons.items():
            made.setText(f"Copy {name}")
            made.clicked.connect(lambda _=False, name=name: self.copy(name))
            top.addWidget(made)
        whole.setContentsMargins(0, 6, 0, 0)
        whole.setSpacing(2)
        whole.addLayout(top)
        whole.addWidget(scroll, 1)
        viewing.changed.connect(self.redraw)

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        if previous and previous.step is snapshot.step and previous.playing == snapshot.playing:
            return
        self.statements = self._statements(snapshot)
        self.board.show_statements(self.statements, self._viewing.choices.digits)
        step = snapshot.step
        self._caption.setText(f"{step.stage.phase}, a whole layer at once" if step else "Press Step to fill this.")
        if step and not self.statements:
            self._caption.setText("Your answer comes first, in the Calculation tab.")
        for made in self.copy_buttons.values():
            made.setEnabled(bool(self.statements))

    def copy(self, language: Language) -> None:
        if self.snapshot and (lines := self._statements(self.snapshot)):
            QApplication.clipboard().setText(as_code(lines, language, self._viewing.choices.digits))
            self.copied.emit(f"Copied this step as {language}.")

    def _statements(self, snapshot: Snapshot) -> list[Statement]:
        if not (step := snapshot.step) or self._viewing.hides_answer(snapshot):
            return []
        focus = focus_of(step, self._viewing.selected_in(snapshot))
        return statements(self._viewing.reading(snapshot), step.stage, focus.layer if focus else step.layer)
