"""Short calls for Python: load a table, train on it, and look at the result."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.data.arrays import dataset_from_arrays
from engine.data.dataset import Dataset, Task
from engine.data.reading import ImportOptions
from engine.data.reading.options import OPTIONS
from engine.data.roles import retarget
from engine.errors import UserError
from engine.maths.network import Network
from engine.sources import Opened, open_source
from engine.training.own_weights import adopt_weights, design_of
from mlpviz.display import require_qt
from mlpviz.result import Result

Data = str | Path | Dataset
Columns = str | int | Sequence[str | int] | None


def load(source: str | Path, target: Columns = None, task: Task | None = None, **options: Any) -> Dataset:
    """A table from a file, a project or the built-in data. `options` are those of the import dialog."""
    return _open(source, target, task, options).dataset


def table(X: ArrayLike, y: ArrayLike | None = None, task: Task | None = None) -> Dataset:
    """A table from arrays: a row of X for each sample, and a class, a number or a row of numbers in y."""
    return dataset_from_arrays(X, y, task)


def train(
    data: Data,
    target: Columns = None,
    task: Task | None = None,
    preset: str | None = None,
    weights: Sequence[ArrayLike] | None = None,
    **settings: Any,
) -> Result:
    """Train until the run stops. Ctrl+C keeps the best weights so far. `weights` are the initial ones."""
    session = _open(data, target, task, {}).start(settings, preset)
    if weights is not None:
        adopt_weights(session, weights, {"output": session.settings.output})
    session.finish()
    return Result(session)


def open_project(path: str | Path) -> Result:
    """A saved run, with the weights that it was showing."""
    session = open_source(path).session
    if session is None:
        raise UserError(f"“{path}” is not a saved .mlpviz project.")
    return Result(session)


def show(what: Result | Network | Sequence[ArrayLike] | Data, data: Data | None = None, **settings: Any) -> None:
    """Open the window, and return when it is closed.

    `what` is a result, a table, or a network or its weight matrices. A network takes the columns of `data` unscaled,
    unless `scaling` says otherwise; without `data`, it is shown on random inputs.
    """
    if isinstance(what, Result):
        session = what.resumed()
        session.change(settings)
    elif isinstance(what, str | Path | Dataset):
        session = _open(what, None, None, {}).start(settings)
    else:
        network = what if isinstance(what, Network) else Network(what)
        session = _open(_made_up_for(network) if data is None else data, None, None, {}).start()
        adopt_weights(session, network.weights, design_of(network) | {"scaling": "none"} | settings)
    require_qt()
    from mlpviz.application import run_window

    run_window(session)


def _open(data: Data, target: Columns, task: Task | None, options: dict[str, Any]) -> Opened:
    targets = tuple(map(str, () if target is None else [target] if isinstance(target, str | int) else target))
    if task not in (None, *(tasks := OPTIONS["task"].choices.values())):
        raise UserError(f"The task should be one of {', '.join(tasks)}, not {task!r}.")
    if unknown := options.keys() - OPTIONS.keys():
        raise UserError(f"There is no import option {unknown.pop()!r}. There are: {', '.join(OPTIONS)}.")
    if isinstance(data, Dataset):
        return Opened(retarget(data, targets, task) if targets or task else data)
    if not isinstance(data, str | Path):
        raise UserError("The data should be a path, the name of a built-in dataset, or mlpviz.table(X, y).")
    lists: dict[str, Any] = {
        name: (value,) if isinstance(value, str) else tuple(value)
        for name, value in options.items()
        if name in ("missing", "keep")
    }
    return open_source(data, ImportOptions(target=targets, task=task, **(options | lists)))


def _made_up_for(network: Network) -> Dataset:
    """Rows for a network that came without any, with its own answers as their targets."""
    X = np.random.default_rng(0).uniform(-1, 1, (100, network.sizes[0])).round(2)
    outputs = network.predict(X)
    if network.output != "softmax":
        dataset = dataset_from_arrays(X, outputs, "regression")
    else:
        # Every class needs a row, whether or not the network ever chooses it.
        classes = np.append(outputs.argmax(axis=1), range(network.sizes[-1]))
        dataset = dataset_from_arrays(np.resize(X, (len(classes), X.shape[1])), classes, "classification")
    return replace(dataset, name="Random inputs")
