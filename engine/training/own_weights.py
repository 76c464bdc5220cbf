"""Going on from weights that were not drawn at random, but given."""

from collections.abc import Mapping, Sequence

from numpy.typing import ArrayLike

from engine.data.dataset import Dataset
from engine.data.prepared import prepare
from engine.maths.network import Network
from engine.settings.revising import revise
from engine.training.session import Session


def design_of(network: Network) -> dict[str, object]:
    activation = {"activation": network.hidden} if network.hidden else {}
    return {**activation, "output": network.output, "loss": network.loss, "beta": network.beta}


def adopt_weights(session: Session, weights: Sequence[ArrayLike], design: Mapping[str, object]) -> None:
    """Start a run from these matrices. With no `design`, they are read as in Ng's exercises."""
    sizes, dataset = Network(weights).sizes, session.dataset
    if not design:
        output = "logistic" if dataset.task == "classification" else session.settings.output
        design = {"activation": "logistic", "output": output, "beta": 1, "scaling": "none"}
        if sizes[-1] == 2 == len(session.run.data.encoder.classes):
            design["output"] = "softmax"
    session.restart(revise(session.settings, dataset, {**design, "hidden": sizes[1:-1]}), weights)


def start_again_on(session: Session, dataset: Dataset) -> Session:
    """A session on other rows of the same kind, with the same settings, playing if the old one had trained.

    It begins from the initial weights: the trained ones have seen rows that may now be held out.
    """
    settings, run = session.settings, session.run
    fits = prepare(dataset, settings).sizes(settings) == run.network.sizes
    started = Session(dataset, settings, run.starting_weights() if fits else None)
    if run.position:
        started.play()
    return started
