"""What each view's requests mean. This is the only place where one view's doing reaches another."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QObject, QTimer, Slot

from engine.arrays import Indices
from engine.errors import UserError
from engine.explain.parts import Part, Unit, Weight
from engine.explain.step import focus_of
from engine.insight.diagnosis import diagnose
from engine.settings import Settings
from engine.settings.kinds import Number
from engine.training.session import Session
from engine.training.snapshot import Snapshot
from mlpviz.controller import Controller
from mlpviz.viewing import Viewing
from mlpviz.views.status_bar import Notice
from mlpviz.window.panes import Panes

WEIGHT = Number(-1e6, 1e6)
MILLISECONDS_BETWEEN_DIAGNOSES = 500


def flip(session: Session) -> None:
    """Between the best weights and the last ones."""
    run, best = session.run, session.run.best_epoch
    session.rewind(run.timeline.curves.count - 1 if run.position == best * run.rows else best)


class Wiring(QObject):
    def __init__(self, panes: Panes, controller: Controller, viewing: Viewing) -> None:
        super().__init__(panes)
        self._panes, self._controller, self._viewing = panes, controller, viewing
        self._shown = controller.snapshot
        self._diagnosis = QTimer(self, singleShot=True, interval=MILLISECONDS_BETWEEN_DIAGNOSES)
        self._diagnosis.timeout.connect(self._diagnose)
        do = controller.do
        controller.shown.connect(self._show)
        controller.refused.connect(panes.status.complain)
        controller.commanded.connect(panes.status.clear)
        controller.pace_changed.connect(panes.toolbar.pace.setValue)
        panes.toolbar.pace.valueChanged.connect(controller.set_pace)
        panes.status.smaller_rate_asked.connect(self._start_again)
        panes.settings.change_asked.connect(controller.change)
        panes.settings.preset_asked.connect(lambda preset: do(lambda session: session.change({}, preset)))
        panes.graph.headers.edit_asked.connect(self.edit_settings)
        panes.graph.part_clicked.connect(self._inspect)
        for field in (panes.graph.editor, panes.inspector.value):
            field.weight_typed.connect(self._edit_weight)
        panes.tab_opened.connect(lambda tab: panes.graph.follow_paths(tab == "inspect"))
        panes.chart.rewind_asked.connect(controller.rewind)
        panes.chart.keep_going_asked.connect(lambda: do(Session.keep_going))
        panes.chart.flip_asked.connect(lambda: do(flip))
        panes.matrices.copied.connect(lambda text: panes.status.say(Notice(text)))
        panes.results.sample_picked.connect(self._trace_point)
        panes.results.samples_picked.connect(self._list_rows)
        panes.data.sample_picked.connect(controller.trace)
        panes.runs.highlighted.connect(panes.chart.highlight)
        panes.runs.restore_asked.connect(lambda key: do(lambda session: session.restore(key)))
        panes.runs.rename_asked.connect(lambda key, name: do(lambda session: session.shelf.rename(key, name)))
        panes.runs.remove_asked.connect(lambda key: do(lambda session: session.shelf.remove(key)))
        viewing.changed.connect(self._follow_choices)
        self._follow_choices()
        panes.show_snapshot(controller.snapshot)

    @Slot(object)
    def edit_settings(self, edit: Callable[[Settings], Mapping[str, object]]) -> None:
        self._controller.do(lambda session: session.change(edit(session.settings)))

    @Slot(object)
    def _show(self, snapshot: Snapshot) -> None:
        before, self._shown = self._shown, snapshot
        if (before.dataset.name, before.network.sizes) != (snapshot.dataset.name, snapshot.network.sizes):
            self._viewing.point_at(None)
            self._viewing.choose(selected=None)
        self._panes.show_snapshot(snapshot)
        if not snapshot.playing and (before.playing or before.results is not snapshot.results):
            self._diagnose()
        elif snapshot.playing and not self._diagnosis.isActive():
            self._diagnosis.start()

    @Slot()
    def _diagnose(self) -> None:
        finding = diagnose(self._shown)
        self._panes.graph_card.show_trouble(finding.message if finding else "")
        self._panes.graph.mark_trouble([Unit(*unit) for unit in finding.units] if finding else [])

    @Slot()
    def _follow_choices(self) -> None:
        size = self._viewing.choices.step_size
        self._controller.set_slow_step(size if size in ("unit", "phase") else "layer")

    @Slot(object)
    def _inspect(self, part: Part | None) -> None:
        """A click on what the step has lit is a request for its calculation; any other, for its inspection."""
        step, tab = self._shown.step, self._panes.tab
        if part is None:
            if tab == "inspect":
                self._panes.open_tab("calculation")
        elif not (step and tab in ("calculation", "matrices") and focus_of(step, part) == part):
            self._panes.open_tab("inspect")

    def edit_selected_weight(self) -> None:
        selected = self._viewing.selected_in(self._shown)
        if isinstance(selected, Weight):
            self._panes.graph.edit(selected)
        else:
            self._panes.status.say(Notice("First click a weight, or choose one in the Inspect tab."))

    @Slot(int, str, int)
    def _edit_weight(self, index: int, text: str, sign: int) -> None:
        def edit(session: Session) -> None:
            try:
                value = WEIGHT.read(text)
            except ValueError:
                raise UserError(f"A weight should be {WEIGHT.expects}, not {text!r}.") from None
            session.edit_weight(index, value * sign)

        self._controller.do(edit)

    @Slot(float)
    def _start_again(self, rate: float) -> None:
        def start_again(session: Session) -> None:
            session.restart()
            session.change({"rate": rate})
            session.play()

        self._controller.do(start_again)

    @Slot(int)
    def _trace_point(self, sample: int) -> None:
        self._controller.trace(sample)
        if self._panes.tab not in ("inspect", "matrices"):
            self._panes.open_tab("calculation")

    @Slot(object, str)
    def _list_rows(self, samples: Indices, why: str) -> None:
        self._panes.open_tab("data")
        self._panes.data.show_only(samples, why)
