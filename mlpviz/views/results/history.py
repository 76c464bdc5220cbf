"""The weights, and the size of each layer's gradient, over the epochs."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from engine.arrays import Floats
from engine.explain.notation import NOTATIONS
from engine.insight.histories import epochs_of, gradient_sizes, kept_states, running_mean, weight_paths
from engine.insight.samples import some_of
from engine.insight.spans import Span, round_up, steady_span
from engine.insight.weight_names import layer_name, weight_name
from engine.maths.network import count_weights
from engine.training.snapshot import Snapshot
from mlpviz.theme import theme
from mlpviz.views.results.axes import Axis
from mlpviz.views.results.controls import offer_layers
from mlpviz.views.results.legend import LINE, Entry
from mlpviz.views.results.paints import LEFT, RIGHT, draw_curve, number, pen, series_colour, write
from mlpviz.views.results.plot import Plot

MOST_WEIGHTS, MOST_MOMENTS = 60, 160


class OverEpochs(Plot):
    """Lines that run to the furthest epoch reached, with a mark at the epoch on show."""

    epochs: Floats
    # A row for each line, and its pen and name.
    lines: Floats
    pens: list[QPen]
    names: list[str]

    def show_lines(self, snapshot: Snapshot, up: Axis) -> None:
        if len(self.epochs) < 2 or not np.isfinite(self.lines).any():
            self.empty = "Play for a few epochs to fill this."
        furthest = max(1, snapshot.head / snapshot.rows)
        # In steps while it grows, so that the axes need not be drawn anew for each frame.
        tenth = round_up(furthest) / 10
        end = np.ceil(furthest / tenth) * tenth if snapshot.playing else furthest
        self.set_axes(Axis("Epoch", Span(0, float(end)), "whole"), up)

    def paint_above(self, painter: QPainter) -> None:
        points = self.frame.pixels(np.stack(np.broadcast_arrays(self.epochs, self.lines), axis=-1))
        self.pointer.set_spots(points.reshape(-1, 2))
        pointed_at = None if self.pointer.spot is None else self.pointer.spot // len(self.epochs)
        with self.inside(painter):
            for index, (line, stroke) in enumerate(zip(points, self.pens, strict=True)):
                draw_curve(painter, line, pen(stroke.color(), 2.5) if index == pointed_at else stroke)
        if self.shown.position < self.shown.head:
            x, box = self.frame.point(self.shown.position / self.shown.rows, 0).x(), self.frame.box
            painter.setPen(pen(theme().text, 1.5, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(x, box.top(), x, box.bottom()))
            is_late = x > box.center().x()
            beside = QRectF(x - 105 if is_late else x + 5, box.top() + 1, 100, self.metrics.height())
            write(painter, beside, f"epoch {self.shown.epoch:,}", theme().text, RIGHT if is_late else LEFT)

    def describe(self, spot: int) -> list[str]:
        line, moment = divmod(spot, len(self.epochs))
        value = self.lines[line, moment]
        value = 10**value if self.axes[1].kind == "log" else value
        return [self.names[line], f"{number(value)} at epoch {self.epochs[moment]:,.0f}"]


class HistoryView(OverEpochs):
    def __init__(self) -> None:
        super().__init__()
        self.layer = self.controls.chooser("Layer", "The layer whose incoming weights are shown.")

    def arrange(self, snapshot: Snapshot) -> None:
        sizes, self.title = snapshot.network.sizes, "Weights over the epochs"
        layers = offer_layers(self.layer, sizes)
        # Each layer gets its share of the lines, however few its weights are beside the others'.
        most = MOST_WEIGHTS if count_weights(sizes) <= MOST_WEIGHTS else MOST_WEIGHTS // len(layers)
        chosen = [
            (layer, count_weights(sizes[: layer + 1]) + index)
            for layer in layers
            for index in some_of(snapshot.network.weights[layer].size, most).tolist()
        ]
        self._indices = np.array([index for _, index in chosen])
        self._signs = np.where(snapshot.network.non_bias()[self._indices], 1, NOTATIONS[self.notation].bias_input)
        self.pens = [pen(series_colour(layer)) for layer, _ in chosen]
        self.names = [weight_name(snapshot.data.encoder, sizes, index) for _, index in chosen]
        self._entries = _layer_entries(sizes, layers)
        if len(chosen) < (count := sum(snapshot.network.weights[layer].size for layer in layers)):
            self._entries.append(Entry(f"{len(chosen)} of {count:,} weights"))
        self._span: Span | None = None

    def refresh(self, snapshot: Snapshot) -> None:
        states = kept_states(snapshot, MOST_MOMENTS // 2 if snapshot.playing else MOST_MOMENTS)
        self.epochs, self.lines = epochs_of(states, snapshot.rows), weight_paths(states, self._indices)
        self.lines = self.lines * self._signs[:, None]
        self._span = steady_span(self._span, self.lines, 0.1)
        self.legend = self._entries
        self.show_lines(snapshot, Axis("Weight", self._span))


class GradientsView(OverEpochs):
    def arrange(self, snapshot: Snapshot) -> None:
        sizes, self.title = snapshot.network.sizes, "Size of the gradient in each layer"
        self._entries = _layer_entries(sizes, list(range(len(sizes) - 1)))
        self.pens = [pen(QColor(entry.colour), 1.6) for entry in self._entries]
        self.names = [entry.text for entry in self._entries]

    def refresh(self, snapshot: Snapshot) -> None:
        states = kept_states(snapshot, MOST_MOMENTS)
        self.epochs = epochs_of(states, snapshot.rows)
        self.lines = np.log10(gradient_sizes(states, snapshot.network.sizes))
        # The gradient of one small batch jumps about too much for the layers to be compared.
        is_noisy = snapshot.settings.batch_size(snapshot.rows) < snapshot.rows and len(states) >= 20
        if is_noisy:
            self.lines = running_mean(self.lines, len(states) // 20)
        known = self.lines[np.isfinite(self.lines)]
        low, high = (float(np.floor(known.min())), float(np.floor(known.max())) + 1) if known.size else (0, 1)
        self.legend = self._entries
        self.show_lines(snapshot, Axis("Root mean square" + ", smoothed" * is_noisy, Span(low, high), "log"))


def _layer_entries(sizes: tuple[int, ...], layers: list[int]) -> list[Entry]:
    return [Entry(layer_name(sizes, layer + 1), LINE, series_colour(layer).rgb()) for layer in layers]
