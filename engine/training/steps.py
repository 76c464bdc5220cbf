"""The order in which a record is told, one unit at a time, and the larger steps that group those."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Literal

from engine.training.record import Record

Size = Literal["unit", "layer", "phase", "sample", "batch", "epoch"]
SIZES: tuple[Size, ...] = ("unit", "layer", "phase", "sample", "batch", "epoch")
PHASES = ("Sample", "Forward", "Error", "Backward", "Gradient", "Update")


class Stage(IntEnum):
    SAMPLE = 0
    FORWARD = 1
    ERROR = 2
    BACKWARD = 3
    ACCUMULATE = 4
    # These two come once, after the last sample of the batch.
    GRADIENT = 5
    UPDATE = 6

    @property
    def phase(self) -> str:
        return PHASES[self - (self >= Stage.GRADIENT)]


Spot = tuple[Stage, int, int]


@dataclass(frozen=True, eq=False)
class Step:
    """One place in a record: `unit` of `layer` has just done its part of `stage`, for one sample of the batch."""

    record: Record
    index: int
    # How much is lit: the one unit, or all that a step of this size covers.
    size: Size

    @cached_property
    def _script(self) -> tuple[list[Spot], list[Spot]]:
        return _script(self.record.network.sizes, self.record.y is not None, self.record.update is not None)

    @cached_property
    def _place(self) -> tuple[int, Spot]:
        each_sample, closing = self._script
        sample, within = divmod(self.index, len(each_sample))
        if sample < self.record.size:
            return sample, each_sample[within]
        return self.record.size - 1, closing[self.index - self.record.size * len(each_sample)]

    @property
    def sample(self) -> int:
        return self._place[0]

    @property
    def stage(self) -> Stage:
        return self._place[1][0]

    @property
    def layer(self) -> int:
        return self._place[1][1]

    @property
    def unit(self) -> int:
        return self._place[1][2]

    @property
    def last_index(self) -> int:
        each_sample, closing = self._script
        return self.record.size * len(each_sample) + len(closing) - 1

    @property
    def is_last(self) -> bool:
        return self.index == self.last_index

    def lit_layers(self) -> range:
        """The layers whose units are working in this step."""
        if self.stage in (Stage.SAMPLE, Stage.ERROR) or self.size == "unit":
            return range(self.layer, self.layer + 1)
        if self.size == "layer" and self.stage in (Stage.FORWARD, Stage.BACKWARD):
            return range(self.layer, self.layer + 1)
        return range(1, len(self.record.network.sizes))

    def lit_units(self, layer: int) -> range:
        if layer not in self.lit_layers():
            return range(0)
        is_one = self.size == "unit" and self.stage not in (Stage.SAMPLE, Stage.ERROR)
        return range(self.unit, self.unit + 1) if is_one else range(self.record.network.sizes[layer])

    def done(self, stage: Stage, layer: int) -> int:
        """How many units of `layer` have done their part of `stage` for this sample."""
        units = self.record.network.sizes[layer]
        if stage != self.stage:
            return units if stage < self.stage else 0
        if layer == self.layer:
            return self.unit + 1
        return units if (layer < self.layer) == (stage == Stage.FORWARD) else 0

    def following(self, size: Size) -> "Step":
        """The end of the next step of this size. This must not be the last step."""
        return replace(self, index=self._span(self.index + 1, size)[1], size=size)

    def preceding(self, size: Size) -> "Step | None":
        """The end of the step before, or None if this is the record's first."""
        index = self._span(self.index, size)[0] - 1
        return None if index < 0 else replace(self, index=index, size=size)

    def _span(self, index: int, size: Size) -> tuple[int, int]:
        """The first and last index of the step of this size that holds `index`."""
        if size == "unit":
            return index, index
        if size in ("batch", "epoch"):
            return 0, self.last_index
        if size == "sample":
            length, final = len(self._script[0]), self.record.size - 1
            sample = min(index // length, final)
            return sample * length, self.last_index if sample == final else (sample + 1) * length - 1
        group, first, last = self._group(index, size), index, index
        while first > 0 and self._group(first - 1, size) == group:
            first -= 1
        while last < self.last_index and self._group(last + 1, size) == group:
            last += 1
        return first, last

    def _group(self, index: int, size: Size) -> object:
        step = Step(self.record, index, size)
        if size == "phase":
            return step.sample, step.stage.phase
        return step.sample, step.stage, step.layer if step.stage in (Stage.FORWARD, Stage.BACKWARD) else None


def first_step(record: Record, size: Size) -> Step:
    return Step(record, -1, size).following(size)


def last_step(record: Record, size: Size) -> Step:
    return Step(record, Step(record, 0, size).last_index, size)


@lru_cache(maxsize=8)
def _script(sizes: tuple[int, ...], has_target: bool, trains: bool) -> tuple[list[Spot], list[Spot]]:
    """The spots that each sample goes through, and those that close the batch."""
    upwards = range(1, len(sizes))

    def spots(stage: Stage) -> list[Spot]:
        layers = upwards if stage == Stage.FORWARD else reversed(upwards)
        return [(stage, layer, unit) for layer in layers for unit in range(sizes[layer])]

    each_sample = [(Stage.SAMPLE, 0, 0), *spots(Stage.FORWARD), (Stage.ERROR, len(sizes) - 1, 0)]
    if has_target:
        each_sample += spots(Stage.BACKWARD) + spots(Stage.ACCUMULATE)
    return each_sample, spots(Stage.GRADIENT) + spots(Stage.UPDATE) if trains else []
