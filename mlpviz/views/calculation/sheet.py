"""An explanation on the screen. Pointing at a term lights its edge or unit, and the reverse."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from engine.explain.writing import Block, Text, Token
from mlpviz.theme import theme
from mlpviz.viewing import Viewing
from mlpviz.views.calculation.page import ROOMY, TIGHT, Page

# The scroll bar's room is always left free, so that its coming does not wrap the lines again.
SCROLL_BAR = 12


class Sheet(QAbstractScrollArea):
    def __init__(self, viewing: Viewing, name: str) -> None:
        super().__init__()
        self._viewing = viewing
        self.blocks: Sequence[Block] = ()
        self.page = Page((), 100, self.font(), theme())
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(name)
        self.viewport().setMouseTracking(True)
        self.verticalScrollBar().setSingleStep(20)
        viewing.pointed.connect(self.viewport().update)

    def show_blocks(self, blocks: Sequence[Block], from_top: bool = False) -> None:
        self.blocks = blocks
        self.setAccessibleDescription(" ".join(block.text for block in blocks if isinstance(block, Text)))
        self._lay_out()
        if from_top:
            self.verticalScrollBar().setValue(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        top = self.verticalScrollBar().value()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme().card))
            painter.translate(3, -top)
            rows = [row for row in self.page.rows if top - row.height < row.top < top + self.height()]
            self.page.paint(painter, rows, self._viewing.pointed_at)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        token = self._token_at(event)
        self._viewing.point_at(token.part if token else None)
        is_link = token is not None and bool(token.folded or token.part)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if token := self._token_at(event):
            if token.folded:
                self._viewing.choose(unfolded=True)
            elif token.part:
                self._viewing.choose(selected=token.part)

    def leaveEvent(self, event: QEvent) -> None:
        self._viewing.point_at(None)

    def _token_at(self, event: QMouseEvent) -> Token | None:
        return self.page.token_at(event.position() + QPointF(-3, self.verticalScrollBar().value()))

    def _lay_out(self) -> None:
        width = max(120, self.width() - SCROLL_BAR - 3)
        self.page = Page(self.blocks, width, self.font(), theme())
        if self.page.height * 1.3 < self.height():
            roomy = Page(self.blocks, width, self.font(), theme(), ROOMY)
            self.page = roomy if roomy.height <= self.height() else self.page
        elif self.height() < self.page.height < 3 * self.height():
            self.page = Page(self.blocks, width, self.font(), theme(), TIGHT)
        self.verticalScrollBar().setRange(0, max(0, round(self.page.height) - self.viewport().height()))
        self.verticalScrollBar().setPageStep(self.viewport().height())
        self.viewport().update()
