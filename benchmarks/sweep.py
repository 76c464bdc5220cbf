"""Five hidden sizes from ten random starts on Iris: a sweep beside the same loop in scikit-learn.

    python benchmarks/sweep.py [--epochs 200] [--batch 16]

Both train tanh networks by descent with momentum on the same rows, for the same epochs and batch size. The sweep's
time includes starting its processes and measuring the training and validation error after every epoch; scikit-learn
measures the validation error once for each run.
"""

import argparse
import warnings
from statistics import median
from time import perf_counter

from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from engine.data.builtin import builtin_dataset
from engine.data.prepared import Prepared, prepare
from engine.settings import Settings
from engine.sweep import plan_sweep, run_sweep
from engine.sweep.pool import affordable_processes


def scikit_learn_error(data: Prepared, settings: Settings) -> float:
    training, validation, classes = data.parts["training"], data.parts["validation"], data.y.argmax(axis=1)
    model = MLPClassifier(
        settings.hidden,
        "tanh",
        solver="sgd",
        alpha=settings.l2,
        batch_size=settings.batch,
        learning_rate_init=settings.rate,
        momentum=settings.momentum,
        nesterovs_momentum=False,
        max_iter=settings.epochs,
        n_iter_no_change=settings.epochs,
        random_state=settings.start,
    ).fit(data.inputs[training], classes[training])
    assert model.n_iter_ == settings.epochs
    return float(log_loss(classes[validation], model.predict_proba(data.inputs[validation])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--epochs", type=int, default=200)
    parser.add_argument("--batch", type=int, default=16)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    iris = builtin_dataset("iris")
    base = Settings(output="softmax", early_stop=False, epochs=arguments.epochs, batch=arguments.batch)
    plan = plan_sweep(iris, base, "hidden", (1, 2, 4, 8, 16), restarts=10)

    data, began = prepare(iris, base), perf_counter()
    with threadpool_limits(1):
        errors = [scikit_learn_error(data, settings) for settings in plan.runs]
    theirs = perf_counter() - began
    print(f"scikit-learn            {theirs:6.2f} s          median validation error {median(errors):.3f}")
    for processes in sorted({1, affordable_processes(iris, base)}):
        began = perf_counter()
        errors = [each.validation_error for each in run_sweep(iris, plan, processes=processes)]
        ours = perf_counter() - began
        print(
            f"mlpviz, processes: {processes:<4} {ours:6.2f} s  {theirs / ours:5.1f}×  "
            f"median validation error {median(errors):.3f}"
        )


if __name__ == "__main__":
    main()
