"""A trained network with its history, as Python and the command line see it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.data.splitting import SPLITS, Split
from engine.errors import UserError
from engine.export import export_model
from engine.insight.diagnosis import diagnose
from engine.maths.gradient_check import GradientCheck
from engine.maths.marking import Verdict
from engine.maths.network import Network
from engine.prediction import Predictions, Rows, predict
from engine.project import capture, write_project
from engine.settings import Settings
from engine.sources import PROJECT_SUFFIX
from engine.training.checking import check_run, mark_gradients
from engine.training.divergence import divergence_message, smaller_rate
from engine.training.run import Run
from engine.training.scores import FitScores, Scores
from engine.training.session import Session
from engine.training.shelf import Shelf


def check_project_path(path: Path) -> None:
    if path.suffix.lower() != PROJECT_SUFFIX:
        raise UserError(f"A project's name should end in {PROJECT_SUFFIX}, but “{path.name}” does not.")
    if not path.expanduser().parent.is_dir():
        raise UserError(f"Could not save “{path.name}”: there is no folder “{path.parent}”.")


class Result:
    def __init__(self, session: Session) -> None:
        self._project, self._snapshot = capture(session), session.snapshot()

    def predict(self, rows: Rows) -> Predictions:
        """For a file, or rows in the table's own units: an array in the order of the inputs, or named columns."""
        return predict(self._snapshot, rows)

    def save(self, path: str | Path) -> None:
        check_project_path(Path(path))
        write_project(self._project, path)

    def export(self, path: str | Path) -> None:
        """The suffix chooses the form: .py, .onnx, .csv (the history), .mat or .npz (the weights)."""
        export_model(self._snapshot, path)

    def resumed(self) -> Session:
        """A session of its own, standing where this result stands."""
        project = self._project
        run = Run(project.data, project.timeline.copy(self._snapshot.rows))
        run.seek(project.position)
        return Session.resuming(project.dataset, run, Shelf(project.earlier_runs))

    @property
    def network(self) -> Network:
        return self._snapshot.network

    @property
    def settings(self) -> Settings:
        return self._snapshot.settings

    @property
    def scores(self) -> Mapping[Split, Scores]:
        """For "training", "validation" and "test", where the table has such rows."""
        return self._snapshot.results.scores

    @property
    def training_error(self) -> Floats:
        """For each epoch, from 0 for the untrained network."""
        curve: Floats = self._snapshot.errors[0]
        return curve

    @property
    def validation_error(self) -> Floats:
        curve: Floats = self._snapshot.errors[1]
        return curve

    @property
    def best_epoch(self) -> int:
        return self._snapshot.best_epoch

    @property
    def stop_epoch(self) -> int:
        stop = self._snapshot.stop
        return stop.epoch if stop else self._snapshot.epoch

    @property
    def stop_reason(self) -> str:
        """One of early, epochs, target, converged, interrupted, diverged; or unfinished for a run saved in mid-way."""
        snapshot = self._snapshot
        return snapshot.stop.reason if snapshot.stop else "diverged" if snapshot.diverged_in else "unfinished"

    @property
    def message(self) -> str:
        snapshot = self._snapshot
        if snapshot.stop:
            return f"{snapshot.stop.message} The weights are those of epoch {snapshot.epoch:,}."
        if snapshot.diverged_in:
            cause = divergence_message(self.settings, snapshot.diverged_in)
            return f"{cause} Try a rate of {smaller_rate(self.settings):g}."
        return f"Paused after epoch {snapshot.epoch:,}."

    @property
    def warning(self) -> str | None:
        """What is wrong with the network, if anything is, and one remedy."""
        finding = diagnose(self._snapshot)
        return finding.message if finding else None

    def samples(self, split: Split = "training") -> tuple[Floats, Floats]:
        """X and Y of one split, encoded and scaled as the network sees them."""
        data = self._snapshot.data
        return data.inputs[data.parts[split]], data.y[data.parts[split]]

    def check_gradients(self, epsilon: float = 1e-4) -> GradientCheck:
        return check_run(self._snapshot, epsilon)

    def check_my_gradients(self, gradients: Sequence[ArrayLike]) -> Verdict:
        """Mark gradients that you worked out for `network`, `samples()` and the penalties in `settings`."""
        return mark_gradients(self._snapshot, gradients)

    def as_json(self) -> dict[str, object]:
        return {
            "task": self._snapshot.dataset.task,
            "layers": self.network.sizes,
            "classes": self._snapshot.data.encoder.classes or None,
            "best_epoch": self.best_epoch,
            "stop_epoch": self.stop_epoch,
            "stop_reason": self.stop_reason,
            "message": self.message,
            "warning": self.warning,
            **{split: self.scores[split].as_json() if split in self.scores else None for split in SPLITS},
            "notes": self._snapshot.dataset.notes,
        }

    def __str__(self) -> str:
        dataset, data = self._snapshot.dataset, self._snapshot.data
        of = f" of {', '.join(column.name for column in dataset.targets)}" if dataset.targets else ""
        lines = [f"{dataset.name}: {dataset.task}{of}, network {'-'.join(map(str, self.network.sizes))}.", self.message]
        measure = "accuracy " if data.encoder.classes else ""
        for split, scores in self.scores.items():
            lines.append(f"  {split:10} {data.count(split):>9,} rows   {measure}{scores}")
            if isinstance(scores, FitScores) and scores.baseline:
                lines[-1] += f"   (repeating the last value: {scores.baseline})"
            if isinstance(scores, FitScores):
                lines += [f"    {name}: {FitScores(r2, rmse)}" for name, r2, rmse in scores.by_target]
        if not data.count("validation"):
            lines.append("There is no validation set, so there is no early stop.")
        return "\n".join(filter(None, [*lines, self.warning]))

    __repr__ = __str__
