"""Small widgets that the whole window shares. All of them show users' text as text, never as markup."""

import html

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QFrame, QLabel, QLineEdit, QProgressBar, QPushButton, QSizePolicy, QWidget


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    """`look` is one of those in assets/style.qss: muted, heading, strong, problem."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("look", look)
    return made


def button(text: str, tip: str = "", look: str = "") -> QPushButton:
    """A click does not take the keyboard's focus, so Space and the arrows go on driving the run."""
    made = QPushButton(text)
    made.setProperty("look", look)
    made.setToolTip(tooltip(tip))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    return made


def frame(look: str) -> QFrame:
    made = QFrame()
    made.setProperty("look", look)
    return made


def combo(name: str, tip: str = "") -> QComboBox:
    made = QComboBox()
    made.setAccessibleName(name)
    made.setToolTip(tooltip(tip))
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(4)
    ignore_wheel(made)
    return made


def progress_bar() -> QProgressBar:
    """In per cent, and hidden until there is work."""
    made = QProgressBar()
    made.setAccessibleName("Progress")
    made.setMaximumWidth(160)
    made.hide()
    return made


def restyle(widget: QWidget, look: str) -> None:
    if widget.property("look") != look:
        widget.setProperty("look", look)
        widget.style().polish(widget)
        widget.update()


def tooltip(text: str) -> str:
    """Plain text in the form that makes Qt wrap it and never read it as markup."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def one_line(text: str) -> str:
    return "↵".join(text.splitlines())


def typeset_number(text: str) -> str:
    """Python's -2e-05 as −2e−5."""
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def menu_text(text: str) -> str:
    """Text for a menu, tab or button, where a lone & would vanish."""
    return one_line(text).replace("&", "&&").replace("\t", " ")


def ignore_wheel(widget: QWidget) -> None:
    """Let the mouse wheel scroll past this field instead of changing it."""
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    widget.installEventFilter(_WheelGuard(widget))


class _WheelGuard(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


class Field(QLineEdit):
    """Shows a value that may change under it, without disturbing what the user is typing. Esc takes the typing back."""

    entered = Signal(str)
    # The user has left it, by Enter, Esc or going elsewhere.
    finished = Signal()
    left_by_key = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self._value = ""
        self.setAccessibleName(name)

    def show_value(self, text: str) -> None:
        self._value = text
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            # Space plays unless the user is in the middle of typing, and the arrows step if there is no text.
            is_arrow = event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right)
            if (event.key() == Qt.Key.Key_Space and not self.isModified()) or (is_arrow and not self.text()):
                return False
            if event.key() == Qt.Key.Key_Escape:
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._value)
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish()
            self.left_by_key.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self._finish()

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text())
        self.finished.emit()


class Line(QWidget):
    """One line of text that may change at every frame: it never moves its neighbours, and is cut short with …"""

    def __init__(self, text: str = "", align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft) -> None:
        super().__init__()
        self._text, self._align = text, align
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleDescription(text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 2)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            is_cut = self.fontMetrics().horizontalAdvance(self._text) > self.width()
            self.setToolTip(tooltip(self._text) if is_cut else "")
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(one_line(self._text), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), self._align | Qt.AlignmentFlag.AlignVCenter, text)
