"""A view with axes, and the samples as dots on them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from engine.arrays import Floats, Indices
from engine.data.prepared import Prepared
from engine.data.splitting import SPLITS
from engine.insight.samples import actual_classes, class_places, sample_lines, some_of, split_numbers
from engine.insight.spans import Span
from engine.insight.unit_pictures import target_spans
from engine.training.steps import Step
from mlpviz.theme import signed_pixels, theme
from mlpviz.views.results.axes import Axis, Frame
from mlpviz.views.results.canvas import Canvas, phase_colour
from mlpviz.views.results.legend import PATCH, SCALE, Entry
from mlpviz.views.results.paints import draw_dots, number, ring, series_colour


class Plot(Canvas):
    axes: tuple[Axis, Axis]
    frame: Frame
    has_grid = True

    def set_axes(self, across: Axis, up: Axis, *also_still: object) -> None:
        self.axes = (across, up)
        self.still_key = (across, up, *also_still)

    def lay_out(self, area: QRectF) -> None:
        self.frame = Frame(area, *self.axes, self.metrics)

    def paint_still(self, painter: QPainter) -> None:
        self.frame.paint(painter, self.has_grid)

    @contextmanager
    def inside(self, painter: QPainter) -> Iterator[None]:
        painter.save()
        painter.setClipRect(self.frame.box.toRect())
        yield
        painter.restore()


class SamplePlot(Plot):
    """Each dot is a sample: it can be pointed at and picked, and the one being stepped is ringed."""

    samples: Indices
    # For each of `samples`, its values on the two axes and its RGB colour.
    places: Floats
    colours: list[int]
    # The output unit whose target is shown.
    output = 0

    def place_of_step(self, step: Step) -> Sequence[float] | None:
        raise NotImplementedError

    def choose_samples(self, data: Prepared, count: int, most: int) -> list[Entry]:
        """Show the first `count` samples, or `most` of them, and give the legend of their shapes."""
        self.samples = some_of(count, most)
        self.shapes: list[int] = split_numbers(data, self.samples).tolist()
        grey = QColor(theme().muted).rgb()
        entries = [Entry(SPLITS[shape].capitalize(), shape, grey) for shape in sorted(set(self.shapes))]
        return entries if count <= most else [*entries, Entry(f"{most:,} of {count:,} rows")]

    def colour_by_split(self, legend: list[Entry]) -> list[Entry]:
        by_shape = [QColor(colour).rgb() for colour in (theme().training, theme().validation, theme().stop)]
        self.colours = [by_shape[shape] for shape in self.shapes]
        return [entry._replace(colour=by_shape[entry.mark]) if entry.colour else entry for entry in legend]

    def colour_by_target(self, data: Prepared) -> list[Entry]:
        if data.encoder.classes:
            return self.colour_by_group(actual_classes(data)[self.samples], class_names(data), class_places(data))
        span = target_spans(data)[self.output]
        self.colours = value_colours(data.y[self.samples, self.output], span)
        return [scale_entry(own_target_span(data, self.output), data.encoder.output_names[self.output])]

    def colour_by_group(self, groups: Indices, names: Sequence[str], places: Sequence[int]) -> list[Entry]:
        palette = [series_colour(place).rgb() for place in places]
        self.colours = [palette[group] for group in groups.tolist()]
        return [Entry(name, PATCH, colour) for name, colour in zip(names, palette, strict=True)]

    def paint_dots(self, painter: QPainter) -> None:
        centres, box = self.frame.pixels(self.places), self.frame.box
        is_inside = ((centres >= (box.left(), box.top())) & (centres <= (box.right(), box.bottom()))).all(axis=1)
        centres[~is_inside] = np.nan
        self.pointer.set_spots(centres)
        with self.inside(painter):
            draw_dots(painter, centres, self.colours, self.shapes, dot_radius(len(centres), box))

    def paint_above(self, painter: QPainter) -> None:
        step = self.shown.step
        place = None if step is None else self.place_of_step(step)
        if step and place is not None and np.isfinite(place).all():
            # A row beyond the axes is ringed at the edge nearest to it.
            held = [min(max(value, a.span.low), a.span.high) for value, a in zip(place, self.axes, strict=True)]
            ring(painter, self.frame.point(*held), phase_colour(step), 9.5)

    def describe(self, spot: int) -> list[str]:
        return sample_lines(self.shown.data, self.shown.results.outputs, int(self.samples[spot]), self.output)

    def pick(self, spot: int) -> None:
        self.sample_picked.emit(int(self.samples[spot]))


def dot_radius(count: int, box: QRectF) -> float:
    """Smaller in a crowd."""
    room = (box.width() * box.height() / max(1, count)) ** 0.5
    return round(2 * min(6.5, max(2.4, 2 + room / 13))) / 2


def class_names(data: Prepared) -> list[str]:
    """A few bare numbers say little in a legend, so they go with their column's name."""
    classes = data.encoder.classes
    is_terse = len(classes) <= 3 and all(len(name) <= 2 for name in classes)
    return [f"{data.encoder.targets[0].column} = {name}" if is_terse else name for name in classes]


def own_target_span(data: Prepared, output: int) -> Span:
    """The range of one output's training targets, in the table's own units."""
    ends = np.array(target_spans(data)[output])[:, None]
    return Span(*data.encoder.in_own_units(ends)[:, output].tolist())


def value_colours(values: Floats, span: Span) -> list[int]:
    # In steps, so that a few ready-made dots serve for all.
    return list(signed_pixels((span.signed(values) * 16).round() / 16).tolist())


def scale_entry(span: Span, name: str = "") -> Entry:
    return Entry(f"{number(span.high, 3)}  {name}".rstrip(), SCALE, low=number(span.low, 3))
