"""The bar of run controls: play, step, pace, where the run stands, and the notation."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Slot
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent, QPen, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QPushButton, QSizePolicy, QSlider, QVBoxLayout, QWidget

from engine.explain.notation import NOTATIONS
from engine.training.snapshot import Snapshot
from engine.training.stepping import is_pending
from engine.training.steps import SIZES
from mlpviz.pace import FULL_SPEED, Pace
from mlpviz.theme import mix, sized, text_scale, theme
from mlpviz.viewing import Viewing
from mlpviz.views.view import View
from mlpviz.widgets import Line, button, combo, ignore_wheel, label, tooltip

BUTTONS = {"reset": "↺ Reset", "back": "‹ Back", "step": "Step ›", "sample": "Sample ››", "epoch": "Epoch ›››"}


class PlayButton(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self.is_playing = False
        self.setAccessibleName("Play")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def sizeHint(self) -> QSize:
        return QSize(42, 42) * text_scale(self)

    def show_playing(self, is_playing: bool) -> None:
        if is_playing != self.is_playing:
            self.is_playing = is_playing
            self.setAccessibleName("Pause" if is_playing else "Play")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.width() / 42, self.height() / 42)
            painter.setPen(QPen(QColor(colours.text if self.hasFocus() else colours.card), 2))
            painter.setBrush(mix(colours.accent, colours.card, 0.15 * self.underMouse()))
            painter.drawEllipse(QRectF(1, 1, 40, 40))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.on_accent))
            if self.is_playing:
                painter.drawRects([QRectF(14, 13, 5, 16), QRectF(23, 13, 5, 16)])
            else:
                painter.drawConvexPolygon(QPolygonF([QPointF(16, 12), QPointF(31, 21), QPointF(16, 30)]))


class Counter(QWidget):
    """A small name over a large number."""

    def __init__(self, name: str, width: int) -> None:
        super().__init__()
        self.text, self._name, self._width = "", name, width
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def sizeHint(self) -> QSize:
        return QSize(self._width, 38) * text_scale(self)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def show_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = text_scale(self)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme().card))
            painter.setFont(sized(self.font(), 11 * scale))
            painter.setPen(QColor(theme().muted))
            painter.drawText(QPointF(0, 13 * scale), self._name)
            painter.setFont(sized(self.font(), min(18 * scale, 1.6 * self.width() / max(1, len(self.text))), True))
            painter.setPen(QColor(theme().text))
            painter.drawText(QPointF(0, 33 * scale), self.text)


class Toolbar(View):
    seconds_between_draws = 0.06

    def __init__(self, viewing: Viewing, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._viewing = viewing
        self.play = PlayButton()
        self.buttons: dict[str, QAbstractButton] = {key: button(text) for key, text in BUTTONS.items()}
        self.buttons["play"] = self.play
        for key, made in self.buttons.items():
            action = actions[key]
            made.setToolTip(tooltip(f"{action.statusTip()} ({action.shortcut().toString()})"))
            made.clicked.connect(action.trigger)
            action.enabledChanged.connect(made.setEnabled)
        self.step_size = combo("Size of a step", "How far Step and Back go.")
        self.step_size.addItems([f"by {size}" for size in SIZES])
        self.step_size.setMinimumContentsLength(6)
        self.step_size.activated.connect(lambda index: viewing.choose(step_size=SIZES[index]))
        self.pace = QSlider(Qt.Orientation.Horizontal)
        self.pace.setMaximum(FULL_SPEED)
        self.pace.setValue(Pace().place)
        self.pace.setAccessibleName("Pace")
        self.pace.setToolTip(tooltip("From slow motion, one phase at a time, to full speed. The result is the same."))
        self.pace.setMinimumWidth(120)
        ignore_wheel(self.pace)
        self.pace.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.pace_text = Line(str(Pace()), Qt.AlignmentFlag.AlignHCenter)
        self.pace_text.setProperty("look", "muted")
        self.pace.valueChanged.connect(lambda place: self.pace_text.setText(str(Pace(place))))
        self.epoch, self.sample = Counter("Epoch", 66), Counter("Sample", 104)
        self._notation_name = label("Notation", "muted")
        self.notations = {
            key: self._notation_button(key, side) for key, side in zip(NOTATIONS, ("left", "right"), strict=True)
        }
        self._lay_out()
        viewing.changed.connect(self._follow_choices)
        self._follow_choices()

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        self.play.show_playing(snapshot.playing)
        step, done = snapshot.step, snapshot.position % snapshot.rows
        if step and is_pending(step):
            done += step.sample + 1
        elif step and not snapshot.is_tracing:
            done = done or snapshot.rows
        self.epoch.show_text(f"{snapshot.epoch:,}")
        self.sample.show_text(f"{done:,} / {snapshot.rows:,}")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._notation_name.setVisible(self.width() > 1240 * text_scale(self))

    def _notation_button(self, key: str, side: str) -> QPushButton:
        title = NOTATIONS[key].title
        made = button(title, f"Write symbols, indices and biases as {title} does. No result changes.", side)
        made.setCheckable(True)
        made.setAccessibleName(f"{title}'s notation")
        made.clicked.connect(lambda: self._viewing.choose(notation=key))
        made.clicked.connect(self._follow_choices)
        return made

    @Slot()
    def _follow_choices(self) -> None:
        choices = self._viewing.choices
        self.step_size.setCurrentIndex(SIZES.index(choices.step_size))
        for key, made in self.notations.items():
            made.setChecked(key == choices.notation)

    def _lay_out(self) -> None:
        row, pace, switch = QHBoxLayout(self), QVBoxLayout(), QHBoxLayout()
        row.setContentsMargins(12, 3, 12, 6)
        row.setSpacing(6)
        buttons = self.buttons
        for widget in (buttons["reset"], self.play, buttons["back"], buttons["step"], self.step_size):
            row.addWidget(widget)
        row.addSpacing(6)
        row.addWidget(buttons["sample"])
        row.addWidget(buttons["epoch"])
        row.addSpacing(14)
        pace.setSpacing(0)
        pace.addWidget(self.pace_text)
        pace.addWidget(self.pace)
        row.addLayout(pace, 3)
        row.addSpacing(14)
        row.addWidget(self.epoch)
        row.addWidget(self.sample)
        row.addStretch(1)
        row.addWidget(self._notation_name)
        switch.setSpacing(0)
        for made in self.notations.values():
            switch.addWidget(made)
        row.addLayout(switch)
