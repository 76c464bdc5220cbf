"""Drawing the edges: sign is hue, size is strength and width."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from engine.arrays import Floats, Indices
from engine.explain.parts import Weight
from mlpviz.theme import Theme, mix, theme
from mlpviz.views.graph.layout import BIAS_RADIUS, Layout
from mlpviz.views.graph.scene import DIM, HALF_LIT, LIT

# Wide, smooth lines are dear: up to MOST_CURVES edges are curves, up to MOST_EDGES all are drawn, and past that only
# the strongest. Of straight edges, only the MOST_WIDE strongest are more than hairlines.
MOST_CURVES, MOST_EDGES, STRONGEST, MOST_WIDE, MOST_ARROWS = 90, 1100, 260, 40, 30
SHADES = 12


@dataclass(frozen=True, eq=False)
class _Drawn:
    """The edges that are on show, weakest first."""

    # Rows of layer, unit and source; and rows of x₁, y₁, x₂, y₂.
    which: Indices
    ends: Floats
    shades: Indices
    light: np.ndarray
    shapes: np.ndarray


class Edges:
    """The edges of one layout."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._sources = []
        for layer, column in enumerate(layout.columns[:-1], 1):
            bias = layout.bias(layer)
            xs = np.append(bias.x() + BIAS_RADIUS * layout.scale, column.xs + column.reach)
            self._sources.append((xs, np.append(bias.y(), column.ys)))
        self._in_view = [len(to.visible) * (1 + len(below.visible)) for below, to in pairwise(layout.columns)]
        self.are_curved = sum(self._in_view) <= MOST_CURVES
        self._everything: tuple[Indices, Floats, np.ndarray] | None = None
        self._drawn = _Drawn(np.empty((0, 3), np.intp), np.empty((0, 4)), *(np.empty(0, np.intp),) * 3)
        self._dims = False

    @property
    def count(self) -> int:
        return len(self._drawn.which)

    def choose(self, values: list[Floats], scale: float, lit: list[np.ndarray] | None) -> bool:
        """Decide what to draw. True if it will look any different."""
        is_all = sum(self._in_view) <= MOST_EDGES
        if is_all and self._everything:
            which, ends, shapes = self._everything
        else:
            layers = range(1, len(values) + 1)
            which = np.vstack([self._pick(i, values[i - 1], lit[i - 1] if lit else None, is_all) for i in layers])
            ends = self._ends(which)
            shapes = np.fromiter(map(self._shape, ends.tolist()), object, len(ends))
            self._everything = (which, ends, shapes) if is_all else None
        strength, light = np.empty(len(which)), np.zeros(len(which), np.intp)
        for layer, matrix in enumerate(values, 1):
            own = which[:, 0] == layer
            place = which[own, 1], which[own, 2]
            strength[own] = matrix[place]
            light[own] = lit[layer - 1][place] if lit else DIM
        shades = np.rint(np.clip(np.nan_to_num(strength / scale), -1, 1) * SHADES).astype(np.intp)
        order = np.lexsort((shades, np.abs(shades), light))
        old, self._drawn = self._drawn, _Drawn(which[order], ends[order], shades[order], light[order], shapes[order])
        self._dims = lit is not None
        return not (np.array_equal(old.shades, self._drawn.shades) and np.array_equal(old.which, self._drawn.which))

    def paint(self, painter: QPainter, thinnest: float) -> None:
        drawn, scale = self._drawn, self._layout.scale
        painter.setBrush(Qt.BrushStyle.NoBrush)
        is_wide = np.arange(self.count) >= (0 if self.are_curved else self.count - MOST_WIDE)
        groups = drawn.shades * 8 + drawn.light * 2 + is_wide
        starts = np.flatnonzero(np.diff(groups, prepend=10_000)).tolist()
        shapes = drawn.shapes.tolist()
        thinness = 1 if self.are_curved else 0.6
        for start, end in zip(starts, [*starts[1:], self.count], strict=True):
            shade, light = int(drawn.shades[start]), int(drawn.light[start])
            width = scale * thinness * (1.1 + 3.6 * abs(shade) / SHADES + 0.25 * light) if is_wide[start] else 0
            painter.setPen(_pen(theme(), shade, width if width > 1.2 else thinnest, light if self._dims else None))
            self._draw(painter, shapes[start:end])

    def paint_one(self, painter: QPainter, weight: Weight, colour: QColor, width: float) -> None:
        painter.setPen(QPen(colour, width * self._layout.scale, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        self._draw(painter, [self._shape(self._ends(np.array([weight]))[0].tolist())])

    def paint_arrows(self, painter: QPainter, progress: float, is_backward: bool, colour: QColor) -> None:
        """An arrowhead on each lit edge, `progress` of the way along in the direction of travel."""
        lit = np.flatnonzero(self._drawn.light != DIM)[-MOST_ARROWS:]
        ends, is_bright = self._drawn.ends[lit], (self._drawn.light[lit] == LIT).tolist()
        along, way = (1 - progress, -1) if is_backward else (progress, 1)
        tips, ahead = self._points(ends, along), self._points(ends, along + way * 0.01)
        heading = (ahead - tips) / np.maximum(1e-9, np.linalg.norm(ahead - tips, axis=1, keepdims=True))
        heading *= (4.5 if self.are_curved else 3) * self._layout.scale
        painter.setPen(Qt.PenStyle.NoPen)
        brushes = (mix(theme().card, colour, 0.4), colour)
        for (x, y), (dx, dy), bright in zip(tips.tolist(), heading.tolist(), is_bright, strict=True):
            painter.setBrush(brushes[bright])
            corners = ((dx, dy), (-dx - 0.8 * dy, -dy + 0.8 * dx), (-dx + 0.8 * dy, -dy - 0.8 * dx))
            painter.drawConvexPolygon(QPolygonF([QPointF(x + cx, y + cy) for cx, cy in corners]))

    def point_on(self, weight: Weight, along: float) -> QPointF:
        return QPointF(*self._points(self._ends(np.array([weight])), along)[0])

    def edge_at(self, point: QPointF) -> Weight | None:
        drawn = self._drawn
        near = np.flatnonzero((drawn.ends[:, 0] <= point.x()) & (point.x() <= drawn.ends[:, 2]))
        if not len(near):
            return None
        ends = drawn.ends[near]
        along = (point.x() - ends[:, 0]) / np.maximum(1e-9, ends[:, 2] - ends[:, 0])
        if self.are_curved:
            steps = np.linspace(0, 1, 33)
            along = np.interp(along, _curve_x(steps), steps)
        here, ahead = self._points(ends, along), self._points(ends, along + 0.01)
        dx, dy = (ahead - here).T
        distance = np.abs(here[:, 1] - point.y()) * np.abs(dx) / np.maximum(1e-9, np.hypot(dx, dy))
        best = int((distance - drawn.light[near] - np.abs(drawn.shades[near]) / SHADES).argmin())
        return Weight(*drawn.which[near[best]].tolist()) if distance[best] < 5 else None

    def _pick(self, layer: int, values: Floats, lit: np.ndarray | None, takes_all: bool) -> Indices:
        to, below = self._layout.columns[layer].visible, self._layout.columns[layer - 1].visible
        sources = np.append(0, np.arange(below.start + 1, below.stop + 1))
        count, quota = len(to) * len(sources), STRONGEST // len(self._in_view)
        chosen = np.arange(count)
        if not takes_all and count > quota:
            # Rows and columns beyond a few hundred fall on the same pixels, so a fair share of them is searched.
            rows = np.arange(to.start, to.stop, max(1, count // 30_000))
            strength = np.abs(values[rows][:, sources])
            if lit is not None and lit.any():
                rows = np.union1d(rows, [lit.max(axis=1).argmax()])
                strength = np.abs(values[rows][:, sources]) * 1e3 ** lit[rows][:, sources].astype(float)
            chosen = np.argpartition(strength.ravel(), -min(quota, strength.size))[-quota:]
            return np.column_stack(
                [np.full(len(chosen), layer), rows[chosen // len(sources)], sources[chosen % len(sources)]]
            )
        return np.column_stack(
            [np.full(count, layer), to.start + chosen // len(sources), sources[chosen % len(sources)]]
        )

    def _ends(self, which: Indices) -> Floats:
        ends = np.empty((len(which), 4))
        for layer in np.unique(which[:, 0]).tolist():
            own, column, (xs, ys) = which[:, 0] == layer, self._layout.columns[layer], self._sources[layer - 1]
            _, units, sources = which[own].T
            ends[own] = np.column_stack([xs[sources], ys[sources], column.xs[units] - column.reach, column.ys[units]])
        return ends

    def _points(self, ends: Floats, along: float | Floats) -> Floats:
        t = np.asarray(along, float)
        across, down = (_curve_x(t), t * t * (3 - 2 * t)) if self.are_curved else (t, t)
        x1, y1, x2, y2 = ends.T
        return np.column_stack([x1 + (x2 - x1) * across, y1 + (y2 - y1) * down])

    def _shape(self, ends: list[float]) -> QPainterPath | QLineF:
        x1, y1, x2, y2 = ends
        if not self.are_curved:
            return QLineF(x1, y1, x2, y2)
        curve = QPainterPath(QPointF(x1, y1))
        curve.cubicTo((x1 + x2) / 2, y1, (x1 + x2) / 2, y2, x2, y2)
        return curve

    def _draw(self, painter: QPainter, shapes: list[Any]) -> None:
        if self.are_curved:
            for curve in shapes:
                painter.drawPath(curve)
        else:
            painter.drawLines(shapes)


def _curve_x(t: Floats) -> Floats:
    return 1.5 * t * (1 - t) + t**3


@cache
def _pen(colours: Theme, shade: int, width: float, light: int | None) -> QPen:
    strength = (abs(shade) / SHADES) ** 0.6
    faint = mix(colours.zero, colours.muted, 0.3 if light else 0.06)
    colour = mix(
        faint, colours.negative if shade < 0 else colours.positive, max(strength, 0.45 * bool(light and shade))
    )
    return QPen(
        mix(colours.card, colour, {DIM: 0.27, HALF_LIT: 0.55, LIT: 1, None: 1}[light]), width, c=Qt.PenCapStyle.FlatCap
    )
