"""Milliseconds an epoch, beside scikit-learn and, if it is installed, PyTorch.

All train tanh networks by descent with momentum and an L2 penalty, on the same rows in batches of the same size.
mlpviz also measures the training and validation error after every epoch; the peers only train.
"""

import warnings
from collections.abc import Callable
from importlib.util import find_spec
from time import perf_counter

import numpy as np
from cases import TRAINING, UNTUNED, Case
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from engine.training.session import Session

ROUNDS, SECONDS_A_ROUND = 5, 0.25
Trainer = Callable[[int], object]


def ours(session: Session) -> Trainer:
    def train(epochs: int) -> None:
        session.change({"epochs": session.run.epoch + epochs})
        session.finish()

    return train


def scikit_learn(case: Case, X: np.ndarray, y: np.ndarray) -> Trainer:
    method = {"alpha": 0.01, "batch_size": case.batch, "learning_rate_init": 0.01, "nesterovs_momentum": False}
    return lambda epochs: MLPClassifier(
        case.sizes[1:-1], "tanh", solver="sgd", max_iter=epochs, n_iter_no_change=epochs, **method
    ).fit(X, y)


def pytorch(case: Case, X: np.ndarray, y: np.ndarray) -> Trainer:
    import torch

    layers = [
        part
        for pair in zip(case.sizes, case.sizes[1:], strict=False)
        for part in (torch.nn.Linear(*pair), torch.nn.Tanh())
    ]
    model, inputs = torch.nn.Sequential(*layers[:-1]), torch.tensor(X, dtype=torch.float32)
    is_binary = case.sizes[-1] == 1
    targets = torch.tensor(y[:, None], dtype=torch.float32) if is_binary else torch.tensor(y)
    loss = torch.nn.BCEWithLogitsLoss() if is_binary else torch.nn.CrossEntropyLoss()
    optimiser = torch.optim.SGD(model.parameters(), 0.01, 0.9, weight_decay=0.01 / case.rows)

    def train(epochs: int) -> None:
        for _ in range(epochs):
            for rows in [slice(None)] if case.batch == case.rows else torch.randperm(case.rows).split(case.batch):
                optimiser.zero_grad()
                loss(model(inputs[rows]), targets[rows]).backward()
                optimiser.step()

    return train


def seconds_an_epoch(train: Trainer, epochs: int) -> float:
    began = perf_counter()
    train(epochs)
    return (perf_counter() - began) / epochs


def race(case: Case) -> dict[str, float]:
    """The contestants take turns, so that a slow spell of the machine falls on all; each keeps its median round."""
    session = case.session(**({"output": "softmax"} if case.sizes[-1] > 1 else {}))
    data = session.run.data
    X, y = data.inputs[: case.rows], data.encoder.class_indices(data.y[: case.rows])
    trainers = {"mlpviz": ours(session)}
    trainers |= {kind.__name__: scikit_learn(case, X.astype(kind), y) for kind in (np.float64, np.float32)}
    trainers |= {"torch": pytorch(case, X, y)} if find_spec("torch") else {}
    epochs = {}
    for name, train in trainers.items():
        train(2)
        epochs[name] = max(10, round(SECONDS_A_ROUND / seconds_an_epoch(train, 5)))
    rounds = [{name: seconds_an_epoch(train, epochs[name]) for name, train in trainers.items()} for _ in range(ROUNDS)]
    return {name: 1000 * float(np.median([each[name] for each in rounds])) for name in trainers}


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    print("| Case | mlpviz | scikit-learn, faster precision | Times as fast | PyTorch | Times as fast |")
    print("|---|---|---|---|---|---|")
    for case in (*TRAINING, *UNTUNED):
        times = race(case)
        own, peer, torch = times["mlpviz"], min(times["float64"], times["float32"]), times.get("torch", np.nan)
        print(f"| {case} | {own:.3g} | {peer:.3g} | {peer / own:.1f} | {torch:.3g} | {torch / own:.1f} |", flush=True)


if __name__ == "__main__":
    main()
