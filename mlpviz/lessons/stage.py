"""What a lesson does to the window around it, and the undoing of that."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import log
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject, Slot
from PySide6.QtWidgets import QWidget

from engine.lessons.pages import Comparison, Display
from engine.sweep import value_text
from mlpviz.lessons.panel import LessonPanel
from mlpviz.pace import FULL_SPEED, SLOW_MOTION_END, Pace
from mlpviz.viewing import Choices
from mlpviz.views.results.curve import CurveView
from mlpviz.views.ring import Ring

if TYPE_CHECKING:
    from mlpviz.window.main_window import MainWindow

# The other choices, such as the notation and the theme, are the user's own even during a lesson.
BORROWED = ("step_size", "colouring", "log_scale", "predicting", "selected")
# The shares of the tabs and the chart. The panel is wider than the settings, and the tabs' titles need their room.
LOWER_ROW = [6000, 4000]


@dataclass(frozen=True)
class Arrangement:
    choices: Choices
    pace: int
    tab: str
    results: str
    unit_curves: bool
    lower_row: QByteArray


class Stage(QObject):
    def __init__(self, window: "MainWindow", panel: LessonPanel) -> None:
        super().__init__(window)
        self._window, self._panes, self._panel = window, window.panes, panel
        self._own: Arrangement | None = None
        self.ring = Ring(self._panes)
        panel.cleared.connect(lambda: self.ring.surround(None))
        panel.hide()
        self._panes.middle.insertWidget(0, panel)

    def take(self) -> None:
        """The lesson stands in the settings' column, and holds the settings behind a tab of its own."""
        window, panes = self._window, self._panes
        if not self._own:
            lower_row, curve = panes.splitters["bottom"], self._curve()
            self._own = Arrangement(
                window.viewing.choices,
                window.controller.pace.place,
                panes.tab,
                panes.results.current_key,
                curve is None or curve.units.isChecked(),
                lower_row.saveState(),
            )
            lower_row.setSizes(LOWER_ROW)
        panes.settings_card.hide()
        self._panel.hold_settings(panes.settings)
        self._panel.show()

    def arrange(self, display: Display, on_page: Mapping[str, QWidget]) -> None:
        window = self._window
        window.viewing.choose(
            step_size=display.step_size,
            colouring=display.colouring,
            log_scale=display.log_scale,
            predicting=display.predicting or bool(self._own and self._own.choices.predicting),
        )
        window.controller.set_pace(_place_for(display.epochs_a_second))
        self._panes.open_tab(display.tab)
        self._panes.graph.fit()
        self._panes.graph.setFocus()
        self.show_parts(display)
        self.ring.surround((self.places() | dict(on_page)).get(display.point or ""))

    def show_parts(self, display: Display) -> None:
        """What the window lets go of whenever the network changes its shape."""
        results = self._panes.results
        self._window.viewing.choose(selected=display.selected)
        results.open_view(display.results or next(iter(results.available())))
        self._show_unit_curves(display.unit_curves)

    def places(self) -> dict[str, QWidget]:
        panes = self._panes
        carded = {"graph": panes.graph_card, "results": panes.results, "chart": panes.chart, "tabs": panes.tabs}
        return {
            **panes.toolbar.buttons,
            **{name: view.parentWidget() or view for name, view in carded.items()},
            "scores": panes.scores,
            "weight": panes.inspector.value,
            "check": panes.gradient_check.start,
            "nudge": panes.gradient_check.epsilon,
        }

    @Slot(object)
    def compare(self, comparison: Comparison) -> None:
        from mlpviz.dialogs.sweep_dialog import SweepDialog

        self._window.compare()
        if (dialog := self._window.findChild(SweepDialog)) and dialog.start_button.isEnabled():
            dialog.varied.setCurrentIndex(dialog.varied.findData(comparison.varied))
            dialog.values.setText("  ".join(value_text(comparison.varied, each) for each in comparison.values))
            dialog.restarts.setValue(comparison.restarts)
            dialog.start_button.click()

    def clear(self) -> None:
        panes = self._panes
        self._panel.clear()
        self._panel.hide()
        if column := panes.settings_card.layout():
            column.addWidget(panes.settings)
        panes.settings.show()
        panes.settings_card.setVisible(not self._window.is_presenting)
        panes.graph.setFocus()

    def give_back(self) -> None:
        """Once the user's own session is on show again, since the selection and the views belong to that."""
        if own := self._own:
            self._own = None
            self._window.viewing.choose(**{name: getattr(own.choices, name) for name in BORROWED})
            self._window.controller.set_pace(own.pace)
            self._panes.splitters["bottom"].restoreState(own.lower_row)
            self._panes.open_tab(own.tab)
            self._panes.results.open_view(own.results)
            self._show_unit_curves(own.unit_curves)

    def _curve(self) -> CurveView | None:
        results = self._panes.results
        view = results.view("curve") if "curve" in results.available() else None
        return view if isinstance(view, CurveView) else None

    def _show_unit_curves(self, is_shown: bool) -> None:
        if (curve := self._curve()) and curve.units.isChecked() != is_shown:
            curve.units.click()


def _place_for(epochs_a_second: float) -> int:
    places = range(SLOW_MOTION_END + 1, FULL_SPEED)
    return min(places, key=lambda place: abs(log(Pace(place).epochs_a_second / epochs_a_second)))
