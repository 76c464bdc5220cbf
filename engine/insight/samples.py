"""Which samples a view shows, and what it says of each."""

import numpy as np

from engine.arrays import Floats, Indices
from engine.data.dataset import Column
from engine.data.prepared import Prepared
from engine.data.splitting import Split
from engine.insight.remembering import once_per_table


def some_of(count: int, most: int) -> Indices:
    """At most `most` of the numbers below `count`, in order: a fair sample, and the same one every time."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def mixed(samples: Indices) -> Indices:
    """In an order that looks random but never changes, since a table sorted by class would fill a page with one."""
    golden_ratio = (5**0.5 - 1) / 2
    return samples[np.argsort(samples * golden_ratio % 1)]


def seen_count(data: Prepared) -> int:
    """The training and validation samples, which come before the test samples."""
    return int(data.parts["validation"].stop)


def split_numbers(data: Prepared, samples: Indices) -> Indices:
    """0 for each training sample, 1 for validation and 2 for test."""
    return np.searchsorted([data.count("training"), seen_count(data)], samples, side="right")


@once_per_table
def actual_classes(data: Prepared) -> Indices:
    return data.encoder.class_indices(data.y)


@once_per_table
def class_places(data: Prepared) -> list[int]:
    """Each class's place among its column's labels. Colours follow this, so they stay when a class is erased."""
    labels = data.table.targets[0].labels
    return [labels.index(name) if labels else place for place, name in enumerate(data.encoder.classes)]


def confused(data: Prepared, outputs: Floats, split: Split, actual: int, predicted: int) -> Indices:
    """The samples in one cell of a split's confusion matrix."""
    part = data.parts[split]
    is_in_cell = (actual_classes(data)[part] == actual) & (data.encoder.class_indices(outputs[part]) == predicted)
    return np.flatnonzero(is_in_cell) + int(part.start)


def mistaken(data: Prepared, outputs: Floats, split: Split) -> Indices:
    part = data.parts[split]
    return np.flatnonzero(actual_classes(data)[part] != data.encoder.class_indices(outputs[part])) + int(part.start)


def grouping_column(data: Prepared, most: int = 30) -> Column | None:
    """A column of labels that the network never saw, by which to colour the samples of an autoencoder."""
    unseen = (c for c in data.table.columns if c.role == "ignore" and c.kind == "category")
    return next((c for c in unseen if len(c.labels) <= most and not np.isnan(c.values).any()), None)


def sample_lines(data: Prepared, outputs: Floats, sample: int, output: int = 0) -> list[str]:
    """The sample's name, its target, and the network's answer if that is known yet."""
    encoder, answer = data.encoder, outputs[sample : sample + 1]
    lines = [f"{data.row_name(sample).capitalize()} · {data.split_of(sample)}"]
    is_known = not np.isnan(answer).any()
    if encoder.classes:
        lines.append(f"Actual: {encoder.classes[actual_classes(data)[sample]]}")
        if is_known:
            chosen = int(encoder.class_indices(answer)[0])
            lines.append(f"Predicted: {encoder.classes[chosen]} ({encoder.class_scores(answer)[0, chosen]:.0%})")
    elif data.table.task != "compression":
        lines.append(f"Actual: {encoder.in_own_units(data.y[sample])[output]:,.6g}")
        if is_known:
            lines.append(f"Predicted: {encoder.in_own_units(answer)[0, output]:,.6g}")
    return lines
