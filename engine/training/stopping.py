"""When a run ends, and why."""

from dataclasses import dataclass
from math import inf
from typing import Literal

from engine.settings import Settings

Reason = Literal["early", "epochs", "target", "converged", "interrupted"]


@dataclass(frozen=True)
class Stop:
    epoch: int
    reason: Reason
    # The epoch whose weights are the result.
    kept_epoch: int
    message: str


class Watch:
    """Follows the errors epoch by epoch. Without validation rows, the best epoch is the best on the training rows."""

    def __init__(self, settings: Settings, has_validation: bool, first_epoch: int = 0) -> None:
        self._settings, self._has_validation = settings, has_validation
        self.stops_early = settings.early_stop and has_validation
        self._check_every = settings.check_every if self.stops_early else 1
        self.best_epoch, self._best_error = first_epoch, inf
        # Patience runs from the last gain that was large enough to count.
        self._gain_epoch, self._gain_error = first_epoch, inf

    def observe(self, epoch: int, training: float, validation: float) -> Reason | None:
        settings = self._settings
        is_out_of_patience = False
        if epoch % self._check_every == 0:
            error = validation if self._has_validation else training
            if error < self._best_error:
                self.best_epoch, self._best_error = epoch, error
            if error < self._gain_error - settings.min_improvement:
                self._gain_epoch, self._gain_error = epoch, error
            is_out_of_patience = self.stops_early and epoch - self._gain_epoch >= settings.patience
        if settings.target_error and training <= settings.target_error:
            return "target"
        if is_out_of_patience:
            return "early"
        return "epochs" if epoch >= settings.epochs else None

    def stop(self, epoch: int, reason: Reason) -> Stop:
        settings = self._settings
        gain = f" by more than {settings.min_improvement:g}" if settings.min_improvement else ""
        message = {
            "early": f"Stopped early: validation error did not improve{gain} for {_epochs(epoch - self._gain_epoch)}.",
            "epochs": f"Stopped at the limit of {_epochs(settings.epochs)}.",
            "target": f"Stopped: training error reached the target of {settings.target_error:g}.",
            "converged": "Stopped: L-BFGS found no lower cost nearby.",
            "interrupted": f"Interrupted after {_epochs(epoch)}.",
        }[reason]
        keeps_best = (self.stops_early and reason != "target") or reason == "interrupted"
        if keeps_best and self.best_epoch == 0 < epoch:
            message += " No epoch beat the untrained network: try a smaller learning rate."
        return Stop(epoch, reason, min(self.best_epoch, epoch) if keeps_best else epoch, message)


def _epochs(count: int) -> str:
    return f"{count:,} epoch{'' if count == 1 else 's'}"
