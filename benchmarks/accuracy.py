"""Test scores of mlpviz's defaults beside those of scikit-learn's default MLP, on the same rows.

    python benchmarks/accuracy.py [--seeds 10] [FILE[:TARGET] ...]

Both get the same encoded training rows and are scored on the same test rows: accuracy for classes, R² for numbers.
Files are measured in place of the bundled and generated tables.
"""

import argparse
import warnings
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np
from numpy.typing import ArrayLike
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor
from threadpoolctl import threadpool_limits

from engine.data.builtin import builtin_dataset
from engine.data.dataset import Column, Dataset, Task
from engine.data.prepared import Prepared
from engine.data.reading import ImportOptions, read_table
from engine.settings.defaults import default_settings
from engine.training.scores import ClassScores, Scores, score
from engine.training.session import Session


def table(name: str, task: Task, x: ArrayLike, y: ArrayLike) -> Dataset:
    inputs = [Column(f"x{n}", "number", "input", values) for n, values in enumerate(np.asarray(x, float).T, 1)]
    return Dataset(name, (*inputs, Column("y", "number", "target", np.asarray(y, float))), task)


def tables() -> list[Dataset]:
    def classes(name: str, rows: int, columns: int, informative: int, **shape: object) -> Dataset:
        made = datasets.make_classification(rows, columns, n_informative=informative, random_state=1, **shape)
        return table(name, "classification", *made)

    random = np.random.default_rng(1)
    skewed = random.lognormal(0, 1, (600, 6))
    prices = (skewed[:, 0] + skewed[:, 1] * np.sqrt(skewed[:, 2])) * random.lognormal(0, 0.2, 600)
    return [
        table("breast cancer", "classification", *datasets.load_breast_cancer(return_X_y=True)),
        table("diabetes", "regression", *datasets.load_diabetes(return_X_y=True)),
        classes("small", 80, 6, 3),
        classes("noisy", 500, 10, 4, flip_y=0.25),
        classes("wide", 200, 150, 8, class_sep=1.5),
        classes("imbalanced", 1000, 12, 6, weights=[0.93]),
        classes("five classes", 2000, 20, 10, n_classes=5),
        table("Friedman 1", "regression", *datasets.make_friedman1(800, noise=1, random_state=1)),
        table("Friedman 3", "regression", *datasets.make_friedman3(300, noise=0.1, random_state=1)),
        table("wide, linear", "regression", *datasets.make_regression(200, 80, noise=40, random_state=1)),
        table("skewed", "regression", skewed, prices),
        *(replace(builtin_dataset(key), builtin=None) for key in ("spirals", "bumps", "digits")),
    ]


def read(word: str) -> Dataset:
    path, _, target = word.rpartition(":") if ":" in word[2:] else (word, "", "")
    return read_table(Path(path), ImportOptions(target=(target,) if target else ()))


def headline(scores: Scores) -> float:
    return scores.accuracy if isinstance(scores, ClassScores) else scores.r2 or 0.0


def scikit_learn_score(data: Prepared, seed: int) -> float:
    training, is_classes = data.parts["training"], bool(data.encoder.classes)
    targets = data.encoder.class_indices(data.y) if is_classes else data.y.squeeze()
    model = (MLPClassifier if is_classes else MLPRegressor)(random_state=seed)
    model.fit(data.inputs[training], targets[training])
    outputs = model.predict_proba(data.inputs)[:, -data.y.shape[1] :] if is_classes else model.predict(data.inputs)
    return headline(score(data, "test", outputs.reshape(data.y.shape)))


def both_scores(dataset: Dataset, seed: int) -> tuple[float, float]:
    session = Session(dataset, replace(default_settings(dataset), seed=seed))
    session.finish()
    return headline(session.snapshot().results.scores["test"]), scikit_learn_score(session.run.data, seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", metavar="FILE[:TARGET]")
    parser.add_argument("--seeds", type=int, default=10, help="how many splits to average over")
    parser.add_argument("--first-seed", type=int, default=1000)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    print(f"{'table':30} {'hidden':>8} {'mlpviz':>8} {'scikit-learn':>13} {'lead':>7}")
    leads = []
    for dataset in [*map(read, arguments.files)] or tables():
        ours, theirs = np.mean([both_scores(dataset, seed) for seed in seeds], axis=0)
        leads.append(ours - theirs)
        hidden = ", ".join(map(str, default_settings(dataset).hidden))
        print(f"{dataset.name:30} {hidden:>8} {ours:8.3f} {theirs:13.3f} {leads[-1]:+7.3f}", flush=True)
    print(f"lead: mean {mean(leads):+.3f}, worst {min(leads):+.3f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
