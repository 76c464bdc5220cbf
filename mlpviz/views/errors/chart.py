"""The error chart with its legend, read-out and buttons."""

from PySide6.QtCore import QLineF, QPointF, QSize, Qt, Signal, Slot
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from engine.training.snapshot import Snapshot
from mlpviz.theme import mix, sized, text_scale, theme
from mlpviz.viewing import Viewing
from mlpviz.views.errors.plot import ErrorPlot
from mlpviz.views.view import View
from mlpviz.widgets import button, label, tooltip


class Readout(QWidget):
    """The legend, with each curve's value under the pointer, or else where the run stands."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[tuple[str, QColor | None]] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAccessibleName("Error read-out")

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 2)

    def show_epoch(self, snapshot: Snapshot, epoch: int) -> None:
        colours, (training, validation) = theme(), snapshot.errors[:, min(epoch, snapshot.errors.shape[1] - 1)]
        entries = [(f"Epoch {epoch:,}", None), (f"Training {training:#.3g}".rstrip("."), QColor(colours.training))]
        if snapshot.data.count("validation"):
            entries.append((f"Validation {validation:#.3g}".rstrip("."), QColor(colours.validation)))
        else:
            entries.append(("No validation set", None))
        if snapshot.kept_runs:
            entries.append(("Earlier", mix(colours.card, colours.muted, 0.45)))
        if entries != self.entries:
            self.entries = entries
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(sized(self.font(), 12 * text_scale(self)))
            metrics, x, middle = painter.fontMetrics(), 0.0, self.height() / 2
            needed = sum(metrics.horizontalAdvance(text) + 20 for text, _ in self.entries[:3])
            for text, colour in self.entries[int(needed > self.width()) :]:
                # Measured with every digit as a 0, so that the entries stand still while the values run.
                width = metrics.horizontalAdvance("".join("0" if c.isdigit() else c for c in text))
                if x + width + 17 * bool(colour) > self.width():
                    break
                if colour:
                    painter.setPen(QPen(colour, 2))
                    painter.drawLine(QLineF(x, middle, x + 11, middle))
                    x += 17
                painter.setPen(QColor(theme().muted))
                painter.drawText(QPointF(x, middle + metrics.capHeight() / 2), text)
                x += width + 12


class ErrorChart(View):
    rewind_asked = Signal(int)
    keep_going_asked = Signal()
    flip_asked = Signal()

    # A curve grows by less than a pixel a frame.
    seconds_between_draws = 0.08

    def __init__(self, viewing: Viewing) -> None:
        super().__init__()
        self._viewing, self._highlighted = viewing, -1
        self.plot, self.readout = ErrorPlot(), Readout()
        self.keep_going = button(
            "Keep going", "Train on past the stop, to see the overfitting that it avoided.", "small"
        )
        self.flip = button("", "Flip between the network at its best and at the end of its training.", "small")
        self.log = QCheckBox("Log")
        self.log.setAccessibleName("Logarithmic scale")
        self.log.setToolTip(tooltip("A logarithmic scale shows small errors as clearly as large ones."))
        self.log.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._lay_out()
        self.plot.rewind_asked.connect(self.rewind_asked)
        self.plot.pointer_moved.connect(self._read_out)
        self.keep_going.clicked.connect(self.keep_going_asked)
        self.flip.clicked.connect(self.flip_asked)
        self.log.clicked.connect(lambda is_log: viewing.choose(log_scale=is_log))
        viewing.changed.connect(self._follow_scale)

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        if previous is None:
            self.plot.restyle()
        self.log.setChecked(self._viewing.choices.log_scale)
        self.plot.show_curves(snapshot, self._viewing.choices.log_scale, self._highlighted)
        self._read_out()
        stop, last = snapshot.stop, snapshot.errors.shape[1] - 1
        self.keep_going.setVisible(stop is not None and not snapshot.playing and not snapshot.diverged_in)
        self.flip.setVisible(
            snapshot.best_epoch < last and not snapshot.playing and snapshot.data.count("validation") > 0
        )
        self.flip.setText("Show last" if snapshot.position == snapshot.best_epoch * snapshot.rows else "Show best")

    @Slot(int)
    def highlight(self, key: int) -> None:
        """Bring out the curve of one earlier run; −1 for none."""
        self._highlighted = key
        self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def _lay_out(self) -> None:
        top, whole = QHBoxLayout(), QVBoxLayout(self)
        title = label("Error", "strong")
        title.setMinimumHeight(self.flip.sizeHint().height())
        top.addWidget(title, 1)
        for widget in (self.flip, self.keep_going, self.log):
            top.addWidget(widget)
        top.setSpacing(8)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(2)
        whole.addLayout(top)
        whole.addWidget(self.readout)
        whole.addWidget(self.plot, 1)

    @Slot()
    def _follow_scale(self) -> None:
        if self._viewing.choices.log_scale != self.plot.is_log:
            self.redraw()

    @Slot()
    def _read_out(self) -> None:
        if snapshot := self.snapshot:
            pointed = self.plot.pointed_epoch
            self.readout.show_epoch(snapshot, snapshot.epoch if pointed is None else pointed)
