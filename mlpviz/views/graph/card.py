"""The graph with what stands round it: the strip of phases, the legend, and the buttons for layers."""

from functools import partial
from itertools import accumulate

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QLinearGradient, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSizePolicy, QVBoxLayout, QWidget

from engine.settings.layers import with_layer, without_layer
from engine.training.snapshot import Snapshot
from engine.training.steps import PHASES
from mlpviz.theme import sized, text_scale, theme
from mlpviz.viewing import COLOURINGS, Viewing
from mlpviz.views.graph.graph import NetworkGraph
from mlpviz.views.graph.headers import round_button
from mlpviz.views.view import View
from mlpviz.widgets import Line, button, label, tooltip, typeset_number


class PhaseStrip(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.phase: str | None = None
        self.setAccessibleName("Phase")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setToolTip(tooltip("The phases of one update. Press Step to go through them."))

    def show_phase(self, phase: str | None) -> None:
        if phase != self.phase:
            self.phase = phase
            self.setAccessibleDescription(phase or "")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, scale = theme(), text_scale(self)
        now = PHASES.index(self.phase) if self.phase else -1
        # Each pill is as wide as its word needs, so that the words shrink only when there is no other way.
        metrics = QFontMetricsF(sized(self.font(), 12 * scale, is_bold=True))
        words = [metrics.horizontalAdvance(phase) for phase in PHASES]
        shrink = min(1, self.width() / (sum(words) + 15 * len(PHASES)))
        spare = min(44 * scale, (self.width() - shrink * sum(words)) / len(PHASES))
        edges = list(accumulate((shrink * word + spare for word in words), initial=0.5))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(sized(self.font(), 12 * scale * shrink, is_bold=True))
            for place, phase in enumerate(PHASES):
                lit = colours.forward if place < 2 else colours.backward
                fill, ink = (lit, colours.card) if place == now else (colours.soft, colours.accent)
                fill, ink = (colours.card, colours.muted) if place > now else (fill, ink)
                pill = QRectF(edges[place], 2.5, edges[place + 1] - edges[place] - 4, 24 * scale)
                painter.setPen(QColor(colours.border if place > now else fill))
                painter.setBrush(QColor(fill))
                painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2)
                painter.setPen(QColor(ink))
                painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, phase)


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shown = (1.0, "")
        self.setAccessibleName("Colour scale")

    def sizeHint(self) -> QSize:
        return QSize(160, round(31 * text_scale(self)))

    def show_scale(self, scale: float, of: str) -> None:
        if (scale, of) != self.shown:
            self.shown = scale, of
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, scale, (end, of) = theme(), text_scale(self), self.shown
        ramp = QLinearGradient(0, 0, self.width(), 0)
        for place, colour in enumerate((colours.negative, colours.zero, colours.positive)):
            ramp.setColorAt(place / 2, QColor(colour))
        with QPainter(self) as painter:
            painter.fillRect(QRectF(0, 3, self.width(), 8 * scale), ramp)
            painter.setFont(sized(self.font(), 11 * scale))
            painter.setPen(QColor(colours.muted))
            line = QRectF(0, 14 * scale, self.width(), 16 * scale)
            size = typeset_number(f"{end:.4g}" if 0.01 <= end < 1e4 else f"{end:.0e}")
            painter.drawText(line, Qt.AlignmentFlag.AlignLeft, f"−{size}")
            painter.drawText(line, Qt.AlignmentFlag.AlignHCenter, of.lower().removeprefix("last "))
            painter.drawText(line, Qt.AlignmentFlag.AlignRight, f"+{size}")


class GraphCard(View):
    def __init__(self, viewing: Viewing) -> None:
        super().__init__()
        self.graph, self.phases, self.legend = NetworkGraph(viewing), PhaseStrip(), Legend()
        self._viewing = viewing
        self.fewer_layers = round_button("−", "Remove the last hidden layer")
        self.more_layers = round_button("+", "Add a hidden layer")
        self._layers = label(look="muted")
        self._layers.setProperty("control", True)
        self.left_out = Line(align=Qt.AlignmentFlag.AlignRight)
        self.left_out.setProperty("look", "muted")
        self.trouble = label(look="problem", wrap=True)
        self.trouble.setAccessibleName("What is wrong")
        self.trouble.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.trouble.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.trouble.hide()
        self.fit = button("Fit", "Zoom out to the whole network.", "link")
        self.colouring = button("▾", "Colour the edges by weight, signal, gradient or last change.", "round")
        self.colouring.setAccessibleName("Colour the edges by")
        self._colourings = QMenu(self)
        for key, name in COLOURINGS.items():
            self._colourings.addAction(name, partial(viewing.choose, colouring=key))
        self._lay_out()
        self.graph.redrawn.connect(self._follow_graph)
        self.fit.clicked.connect(self.graph.fit)
        self.colouring.clicked.connect(
            lambda: self._colourings.popup(self.legend.mapToGlobal(self.legend.rect().bottomLeft()))
        )
        self.fewer_layers.clicked.connect(lambda: self.graph.headers.edit_asked.emit(without_layer))
        self.more_layers.clicked.connect(lambda: self.graph.headers.edit_asked.emit(with_layer))

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        self.graph.show_snapshot(snapshot)
        self.phases.show_phase(snapshot.step.stage.phase if snapshot.step else None)
        count = len(snapshot.settings.hidden)
        self._layers.setText(f"{count or 'No'} hidden layer{'s' * (count > 1)}")
        self.fewer_layers.setEnabled(count > 0)

    def show_trouble(self, message: str) -> None:
        self.trouble.setText(message)
        self._follow_graph()

    def as_picture(self) -> None:
        """Without the buttons, and with the layers' names painted in their place."""
        self.graph.headers.hide()
        self.graph.thinnest_edge = 0.8
        self.left_out.setText(self.graph.left_out())
        self.phases.setVisible(self.phases.phase is not None)

    def _lay_out(self) -> None:
        top, bottom, whole = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(self.phases, 1)
        top.addWidget(self.legend, 0, Qt.AlignmentFlag.AlignRight)
        top.addWidget(self.colouring, 0, Qt.AlignmentFlag.AlignTop)
        for widget in (self.fewer_layers, self._layers, self.more_layers, self.left_out, self.trouble, self.fit):
            bottom.addWidget(widget, {self.left_out: 2, self.trouble: 3}.get(widget, 0))
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(2)
        top.setSpacing(6)
        bottom.setSpacing(8)
        whole.addLayout(top)
        whole.addWidget(self.graph, 1)
        whole.addLayout(bottom)

    def _follow_graph(self) -> None:
        self.legend.show_scale(self.graph.scale, COLOURINGS[self._viewing.choices.colouring])
        self.left_out.setText(self.graph.left_out())
        self.left_out.setVisible(bool(self.left_out.text()) or not self.trouble.text())
        self.trouble.setVisible(bool(self.trouble.text()))
        self.fit.setVisible(self.graph.camera.zoom > 1)
