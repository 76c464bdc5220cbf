"""Moving the cursor forwards and backwards through a run, across updates and epochs.

The run stays at the start of an update until the cursor reaches that update's last step. Then it trains as it always
does, so stepping and running cannot end on different weights.
"""

from engine.training.record import record_update
from engine.training.run import Run
from engine.training.steps import Size, Step, first_step, last_step


def is_pending(step: Step | None) -> bool:
    """Whether the cursor is inside an update that the run has yet to make."""
    return step is not None and step.record.update is not None and not step.is_last


def step_forward(run: Run, step: Step | None, size: Size) -> tuple[Step | None, bool]:
    """The next step, and whether taking it made the run stop or diverge."""
    following = step.following(size) if step and is_pending(step) else first_step(record_update(run), size)
    if following.is_last and run.advance(run.position + 1):
        return None, True
    return following, False


def step_back(run: Run, step: Step | None, size: Size) -> Step | None:
    """The step before; None before the first one."""
    if not (step and is_pending(step)):
        if not run.position:
            return None
        step = _reopen_last_update(run, size)
    if preceding := step.preceding(size):
        return preceding
    if not run.position:
        return None
    finished = _reopen_last_update(run, size)
    run.advance(run.position + 1)
    return finished


def _reopen_last_update(run: Run, size: Size) -> Step:
    run.seek(run.previous_position())
    return last_step(record_update(run), size)
