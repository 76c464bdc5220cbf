"""Choosing the scaling, filling and one-hot labels from the training rows alone."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats, Indices
from engine.data.dataset import Column, Dataset
from engine.data.encoding import CategoryCode, Code, Encoder, NumberCode
from engine.data.features import has_two_inputs
from engine.errors import UserError
from engine.settings import Settings


def fit_encoder(dataset: Dataset, training: Indices, settings: Settings) -> Encoder:
    # Logistic outputs can only reach targets between 0 and 1.
    target_scaling = "range" if settings.output == "logistic" and settings.scaling != "none" else settings.scaling
    scaling = target_scaling if dataset.task == "compression" else settings.scaling
    if dataset.image and scaling != "none":
        inputs = _fit_pixels(dataset, training)
    else:
        inputs = tuple(_fit(column, training, scaling) for column in dataset.inputs)
    features = settings.features if has_two_inputs(dataset) and settings.features != Settings.features else ()
    if dataset.task == "classification":
        target = dataset.targets[0].as_category()
        labels = _labels_in(target, np.arange(dataset.rows))[0]
        if len(labels) < 2:
            raise UserError(f"“{target.name}” needs at least two classes for there to be anything to learn.")
        single = len(labels) == 2 and settings.output != "softmax"
        return Encoder(inputs, (CategoryCode(target.name, labels, labels[0], single),), features, labels)
    if dataset.task == "compression":
        return Encoder(inputs, inputs)
    return Encoder(inputs, tuple(_fit(column, training, target_scaling) for column in dataset.targets), features)


def _fit(column: Column, training: Indices, scaling: str) -> Code:
    if column.has_labels:
        labels, commonest = _labels_in(column, training)
        return CategoryCode(column.name, labels or ("",), commonest)
    values = _present(column, training)
    with np.errstate(over="ignore", invalid="ignore"):
        low, high, mean, deviation = (float(x) for x in (values.min(), values.max(), values.mean(), values.std()))
    if not np.isfinite(deviation):
        raise UserError(f"“{column.name}” holds numbers too large to work with, such as {max(high, low, key=abs):g}.")
    centre, spread = {"standard": (mean, deviation), "range": (low, high - low), "none": (0.0, 1.0)}[scaling]
    return NumberCode(column.name, mean, centre, spread if high > low and spread else 1.0)


def _fit_pixels(dataset: Dataset, training: Indices) -> tuple[Code, ...]:
    """Pixels share one scale from 0 to 1. Scaled one by one, a corner that is nearly always blank would shout."""
    codes, lowest, highest = [], np.inf, -np.inf
    for column in dataset.inputs:
        values = _present(column, training)
        lowest, highest = min(lowest, float(values.min())), max(highest, float(values.max()))
        codes.append(NumberCode(column.name, float(values.mean()), 0.0, 1.0))
    return tuple(replace(code, centre=lowest, spread=highest - lowest or 1.0) for code in codes)


def _present(column: Column, rows: Indices) -> Floats:
    values = column.values[rows]
    values = values[~np.isnan(values)]
    return values if len(values) else np.zeros(1)


def _labels_in(column: Column, rows: Indices) -> tuple[tuple[str, ...], str]:
    """The labels that occur in these rows, and the commonest."""
    values = column.values[rows]
    counts = np.bincount(values[~np.isnan(values)].astype(np.intp), minlength=1)
    labels = tuple(column.labels[index] for index in np.flatnonzero(counts))
    return labels, column.labels[counts.argmax()] if labels else ""
