"""A small curve with one point ringed: a weight over the run, or a unit on its activation curve."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from engine.arrays import Floats
from mlpviz.theme import sized, text_scale, theme


class Sparkline(pg.PlotWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.curve, self.point = pg.PlotCurveItem(antialias=True), pg.ScatterPlotItem(size=9, antialias=True)
        self._titles: object = None
        self.plotItem.addItem(self.curve)
        self.plotItem.addItem(self.point)
        self.plotItem.hideButtons()
        self.plotItem.getViewBox().setMouseEnabled(False, False)
        self.plotItem.layout.setContentsMargins(0, 6, 8, 0)
        for side in ("bottom", "left"):
            # Only now: once an axis has a title, this very call multiplies its numbers by 1,000.
            self.plotItem.getAxis(side).enableAutoSIPrefix(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName("Curve of the selected weight or unit")

    def show_curve(self, xs: Floats, ys: Floats, here: tuple[float, float], titles: tuple[str, str]) -> None:
        """The titles are the program's own words, and so may be read as markup."""
        colours, scale = theme(), text_scale(self)
        if (titles, colours, scale) != self._titles:
            self._titles = titles, colours, scale
            self.setBackground(colours.card)
            self.curve.setPen(colours.training, width=1)
            for side, title in zip(("bottom", "left"), titles, strict=True):
                axis = self.plotItem.getAxis(side)
                axis.setPen(colours.border)
                axis.setTextPen(colours.muted)
                axis.setTickFont(sized(self.font(), 10 * scale))
                axis.setStyle(maxTickLevel=0, maxTextLevel=0, tickLength=3)
                axis.setLabel(title, color=colours.muted, **{"font-size": f"{round(11 * scale)}px"})
        self.curve.setData(np.asarray(xs, float), np.asarray(ys, float))
        self.point.setData([here[0]], [here[1]], pen=pg.mkPen(colours.card), brush=pg.mkBrush(colours.backward))
