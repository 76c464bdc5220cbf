"""One run in a project file: its settings, history, events and checkpoints.

Training trusts a timeline completely, so reading checks that each part fits all the others.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from engine import limits
from engine.data.dataset import Dataset
from engine.data.prepared import Prepared
from engine.maths.network import check_size, count_weights
from engine.project.archive import Archive, Stored
from engine.project.fields import Fields, require
from engine.settings import SETTINGS, Settings
from engine.settings.revising import read_settings, revise
from engine.training.learner import State, check_batch
from engine.training.stopping import Stop
from engine.training.timeline import Checkpoint, Curves, Event, Timeline

# For each setting that older files lack, the value that does what was done before it existed. Never its default,
# which may change.
SETTINGS_ADDED_LATER: Mapping[str, object] = {}

_MEMORY_ROWS = {"descent": 1, "adam": 3, "lbfgs": 22}
_REASONS = ("early", "epochs", "target", "converged", "interrupted")
_MOST_CHECKPOINTS = 100_000


def write_run(timeline: Timeline, position: int, folder: str, arrays: dict[str, Stored]) -> dict[str, object]:
    initial, errors, stop = timeline.initial, timeline.curves.errors, timeline.stop
    dtype = initial.dtype.newbyteorder("<").str
    checkpoints = [*timeline.checkpoints, *timeline.landmarks.values()]
    places = np.array([(each.state.position, each.applied, each.state.steps) for each in checkpoints])
    states = [part for state, _ in checkpoints for part in (state.weights, state.gradient, state.memory)]
    height = sum(2 + len(state.memory) for state, _ in checkpoints)
    arrays[f"{folder}/initial.npy"] = Stored([initial], initial.shape, dtype, is_packed=False)
    arrays[f"{folder}/errors.npy"] = Stored(list(errors), errors.shape, "<f8")
    arrays[f"{folder}/checkpoints.npy"] = Stored([places], places.shape, "<i8")
    arrays[f"{folder}/states.npy"] = Stored(states, (height, len(initial)), dtype, is_packed=False)
    return {
        "settings": {name: getattr(timeline.settings, name) for name in SETTINGS},
        "position": int(position),
        "furthest": int(timeline.head),
        "events": [
            {
                "position": int(event.position),
                "settings": dict(event.settings),
                "weights": [{"index": int(index), "value": float(value)} for index, value in event.weights.items()],
            }
            for event in timeline.events
        ],
        "checkpoints": len(timeline.checkpoints),
        "stride": timeline.stride,
        "landmarks": list(timeline.landmarks),
        "stop": stop
        and {"epoch": stop.epoch, "reason": stop.reason, "kept_epoch": stop.kept_epoch, "message": stop.message},
        "diverged_in": timeline.diverged_in,
    }


def read_run_settings(fields: Fields, dataset: Dataset) -> Settings:
    values = {**SETTINGS_ADDED_LATER, **fields.part("settings").values}
    for name in SETTINGS:
        fields.check(name in values, f"settings.{name}")
    settings = Settings(**read_settings(values))
    revise(settings, dataset, {})
    return settings


def read_run(fields: Fields, folder: str, archive: Archive, data: Prepared, settings: Settings) -> tuple[Timeline, int]:
    """The timeline, and the position in it that was being shown."""
    check_size(data.sizes(settings))
    rows, weights = data.count("training"), count_weights(data.sizes(settings))
    course = _Course(fields, data, settings, weights)
    last_epoch, dtype = course.head // rows, data.x.dtype.newbyteorder("<").str
    initial = archive.array(f"{folder}/initial.npy", (weights,), dtype)
    errors = archive.array(f"{folder}/errors.npy", (2, last_epoch + 1), "<f8")
    require(np.isfinite(initial).all(), "the initial weights")
    require(np.isfinite(errors[0]).all(), "the history")

    count, names = fields.whole("checkpoints", 1, _MOST_CHECKPOINTS), fields.texts("landmarks")
    stride, position = fields.whole("stride", 1, 2 * limits.EPOCHS), fields.whole("position")
    fields.check(len(set(names)) == len(names) <= _MOST_CHECKPOINTS, "landmarks")
    checkpoints = _read_checkpoints(archive, folder, count + len(names), course, (weights, dtype))
    regular = [each.state.position for each in checkpoints[:count]]
    is_regular = all(earlier < later and later % (stride * rows) == 0 for earlier, later in pairwise(regular))
    fields.check(regular[0] == 0 and is_regular, "checkpoints")
    fields.check(course.reaches(position), "position")
    timeline = Timeline(
        settings=settings,
        initial=initial,
        curves=Curves(errors),
        events=course.events,
        checkpoints=checkpoints[:count],
        stride=stride,
        landmarks=dict(zip(names, checkpoints[count:], strict=True)),
        head=course.head,
        stop=_read_stop(fields.part("stop"), last_epoch) if fields.has("stop") else None,
        diverged_in=fields.whole("diverged_in", last_epoch + 1, last_epoch + 1) if fields.has("diverged_in") else None,
    )
    return timeline, position


class _Course:
    """The events of a run, and from them the positions that it has been at."""

    def __init__(self, fields: Fields, data: Prepared, settings: Settings, weights: int) -> None:
        self._rows = data.count("training")
        self.head = fields.whole("furthest", 0, limits.EPOCHS * self._rows)
        self.events: list[Event] = []
        self.positions: list[int] = []
        # The settings in force after each number of events.
        self.settings = [settings]
        check_batch(data, settings)
        for each in fields.parts("events"):
            position = each.whole("position", self.positions[-1] if self.positions else 0)
            changes = read_settings(each.part("settings").values)
            each.check(self.reaches(position), "position")
            each.check(all(SETTINGS[name].group == "training" for name in changes), "settings")
            edits = {edit.whole("index", 0, weights - 1): edit.number("value", 3e38) for edit in each.parts("weights")}
            if changes:
                settings = replace(settings, **changes)
                check_batch(data, revise(settings, data.table, {}))
            self.events.append(Event(position, changes, edits))
            self.positions.append(position)
            self.settings.append(settings)
        fields.check(self.reaches(self.head), "furthest")

    def reaches(self, position: int) -> bool:
        """Whether an update of the run ends here."""
        earlier = bisect_left(self.positions, position)
        start = max(position // self._rows * self._rows, self.positions[earlier - 1] if earlier else 0)
        return 0 <= position <= self.head and (position - start) % self.settings[earlier].batch_size(self._rows) == 0


def _read_checkpoints(
    archive: Archive, folder: str, count: int, course: _Course, row: tuple[int, str]
) -> list[Checkpoint]:
    places = archive.array(f"{folder}/checkpoints.npy", (count, 3), "<i8").tolist()
    for position, applied, steps in places:
        is_in_order = bisect_left(course.positions, position) <= applied <= bisect_right(course.positions, position)
        require(course.reaches(position) and is_in_order and 0 <= steps <= position, "the checkpoints")
    heights = [2 + _MEMORY_ROWS[course.settings[applied].optimiser] for _, applied, _ in places]
    states = archive.array(f"{folder}/states.npy", (sum(heights), row[0]), row[1])
    checkpoints = []
    for (position, applied, steps), block in zip(
        places, np.split(states, np.cumsum(heights[:-1], dtype=int)), strict=True
    ):
        require(np.isfinite(block[0]).all(), "the weights")
        # Copied, so that the memory goes back as the checkpoints are thinned.
        state = State(position, block[0].copy(), block[1].copy(), block[2:].copy(), steps)
        checkpoints.append(Checkpoint(state, applied))
    return checkpoints


def _read_stop(fields: Fields, last_epoch: int) -> Stop:
    epoch = fields.whole("epoch", 0, last_epoch)
    return Stop(
        epoch, fields.choice("reason", _REASONS), fields.whole("kept_epoch", 0, epoch), fields.get("message", str)
    )
