"""The line at the foot of the window: what happened, what is wrong, and what can be done about it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal, Slot
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy

from engine.training.divergence import divergence_message, smaller_rate
from engine.training.snapshot import Snapshot
from mlpviz.background import Background
from mlpviz.dialogs.notes import show_message
from mlpviz.views.view import View
from mlpviz.widgets import button, label, menu_text, progress_bar, restyle

LONGEST = 420


@dataclass(frozen=True)
class Notice:
    text: str
    is_problem: bool = False
    # The words on a button, and what it does.
    offer: tuple[str, Callable[[], object]] | None = None


def state_in_words(snapshot: Snapshot) -> str:
    stop, last = snapshot.stop, snapshot.errors.shape[1] - 1
    if snapshot.is_tracing:
        return "Tracing one row without training on it. ← and → step through it; Esc leaves."
    if snapshot.playing:
        is_past = stop is not None and snapshot.epoch >= stop.epoch
        return "Training on past the stop." if is_past else "Training. Space pauses."
    if stop and snapshot.epoch <= stop.epoch and not snapshot.step:
        are_earlier = any(event.settings and event.position > snapshot.position for event in snapshot.events)
        return f"{stop.message} Showing the weights{' and settings' * are_earlier} of epoch {snapshot.epoch:,}."
    if snapshot.step:
        return "Stepping. → goes on and ← goes back; Space plays from here."
    if stop:
        return f"Showing epoch {snapshot.epoch:,}, past the stop at epoch {stop.epoch:,}."
    if snapshot.epoch < last:
        return f"Rewound to epoch {snapshot.epoch:,} of {last:,}. Change a setting and play to branch off from here."
    return (
        "Paused. Space plays, and → steps."
        if snapshot.position
        else "Press Play to train, or Step to follow one sample."
    )


class StatusBar(View):
    smaller_rate_asked = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.notice: Notice | None = None
        self._shown: Notice | None = None
        self._watched: list[Background] = []
        self.message = label(look="muted", wrap=True)
        self.message.setAccessibleName("Status")
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.offer, self.dismiss = button("", look="small"), button("✕", "Dismiss this message.", "round")
        self.dismiss.setAccessibleName("Dismiss")
        self.progress, self.cancel = progress_bar(), button("Cancel", look="small")
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 1, 12, 3)
        for widget in (self.message, self.progress, self.cancel, self.offer, self.dismiss):
            row.addWidget(widget, int(widget is self.message))
            widget.setVisible(widget is self.message)
        self.setMinimumHeight(self.offer.sizeHint().height() + 5)
        self.offer.clicked.connect(self._take_offer)
        self.dismiss.clicked.connect(self.clear)
        self.cancel.clicked.connect(self._cancel)
        # Quick work comes and goes without a flicker of the progress bar.
        self._patience = QTimer(self, singleShot=True, interval=100)
        self._patience.timeout.connect(self._show_busy)

    def watch(self, background: Background) -> None:
        """Show this work's progress and refusals, and let the user cancel it."""
        self._watched.append(background)
        background.busy_changed.connect(self._follow_work)
        background.progressed.connect(self._show_progress)
        background.refused.connect(self.complain)

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        if self.notice:
            self._show(self.notice)
        elif snapshot.diverged_in and snapshot.position == snapshot.head:
            rate = smaller_rate(snapshot.settings)
            text = f"{divergence_message(snapshot.settings, snapshot.diverged_in)} Paused on the last sound weights."
            self._show(
                Notice(text, True, (f"Start again with rate {rate:g}", lambda: self.smaller_rate_asked.emit(rate)))
            )
        else:
            self._show(Notice(state_in_words(snapshot)))

    def say(self, notice: Notice) -> None:
        """It stays until the user's next command."""
        if len(notice.text) > LONGEST and not notice.offer:
            notice = replace(notice, offer=("Read it all", partial(show_message, self, "mlpviz", [notice.text])))
        self.notice = notice
        self._show(notice)

    @Slot(str)
    def complain(self, text: str) -> None:
        self.say(Notice(text, is_problem=True))

    @Slot()
    def clear(self) -> None:
        if self.notice:
            self.notice = None
            self.redraw()

    @Slot(bool)
    def _follow_work(self, is_busy: bool) -> None:
        self.progress.setValue(0)
        if is_busy:
            self._patience.start()
        else:
            self._show_busy()

    @Slot()
    def _cancel(self) -> None:
        for background in self._watched:
            background.cancel()
        self.say(Notice("Cancelled."))

    @Slot()
    def _show_busy(self) -> None:
        is_busy = any(background.busy for background in self._watched)
        self.progress.setVisible(is_busy)
        self.cancel.setVisible(is_busy)

    @Slot(float)
    def _show_progress(self, share: float) -> None:
        self.progress.setValue(round(100 * share))

    def _show(self, notice: Notice) -> None:
        if notice != self._shown:
            self._shown = notice
            self.message.setText(notice.text if len(notice.text) <= LONGEST else f"{notice.text[:LONGEST]}…")
            restyle(self.message, "problem" if notice.is_problem else "muted")
            self.offer.setText(menu_text(notice.offer[0]) if notice.offer else "")
            self.offer.setVisible(notice.offer is not None)
        self.dismiss.setVisible(self.notice is not None)

    @Slot()
    def _take_offer(self) -> None:
        if self._shown and (offer := self._shown.offer):
            self.clear()
            offer[1]()
