"""Points being drawn by hand, and the table that they make."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Column, Dataset
from engine.data.features import has_two_inputs
from engine.insight.planes import pinned_spans
from engine.insight.spans import Span

NAME = "Drawn points"


def can_draw_on(dataset: Dataset) -> bool:
    return has_two_inputs(dataset) and len(dataset.targets) == 1


@dataclass(frozen=True, eq=False)
class Sketch:
    # The two inputs and the target, for their names, kinds and labels.
    columns: tuple[Column, ...]
    spans: tuple[Span, ...]
    # A row for each point: its two inputs, then its target, which for a class is an index into the labels.
    points: Floats

    @property
    def labels(self) -> tuple[str, ...]:
        return self.columns[2].labels

    def with_point(self, across: float, up: float, target: float) -> "Sketch":
        """Rounded to about a thousandth of the plane, so that what the table shows is all there is."""
        pairs = list(zip((across, up), self.spans, strict=True))
        if not all(span.low <= value <= span.high for value, span in pairs):
            return self
        place = [round(value, 3 - int(np.floor(np.log10(span.size)))) for value, span in pairs]
        return replace(self, points=np.vstack([self.points, [*place, target]]))

    def erased(self, across: float, up: float, radii: tuple[float, float]) -> "Sketch":
        is_kept = np.hypot(*((self.points[:, :2] - (across, up)) / radii).T) > 1
        return self if is_kept.all() else replace(self, points=self.points[is_kept])

    def cleared(self) -> "Sketch":
        return replace(self, points=self.points[:0])

    def with_new_class(self) -> "Sketch":
        *inputs, target = self.columns
        name = next(str(n) for n in range(len(self.labels), 2 * len(self.labels) + 1) if str(n) not in self.labels)
        return replace(self, columns=(*inputs, replace(target, labels=(*self.labels, name))))

    @property
    def can_be_trained(self) -> bool:
        """It takes two classes, or two different targets, for there to be anything to learn."""
        return bool(len(self.points) and np.ptp(self.points[:, 2]) > 0)

    def dataset(self) -> Dataset:
        columns = tuple(replace(c, values=v) for c, v in zip(self.columns, self.points.T.copy(), strict=True))
        dataset = Dataset(NAME, columns, "classification" if self.labels else "regression")
        pinned_spans[dataset] = self.spans
        return dataset


def sketch_of(dataset: Dataset, spans: tuple[Span, ...]) -> Sketch:
    """The complete rows of a table that `can_draw_on` accepts, on a plane with these spans."""
    target = dataset.targets[0]
    columns = (*dataset.inputs, target.as_category() if dataset.task == "classification" else target)
    points = np.column_stack([column.values for column in columns])
    return Sketch(columns, spans, points[~np.isnan(points).any(axis=1)])
