"""The outputs and scores of a run as it stands, measured no more often than they can be afforded."""

import numpy as np

from engine.data.splitting import SPLITS
from engine.training.run import Run
from engine.training.scores import score
from engine.training.snapshot import Results

# Above this many multiplications, results are those of the last whole epoch rather than of this very update.
AFFORDABLE = 10_000_000


class ResultsCache:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._key: object = None
        self._asked_at = 0
        self._results: Results | None = None

    def current(self, is_playing: bool) -> Results:
        """While playing, an epoch that has ended since the last call is fresh enough."""
        run, data = self._run, self._run.data
        is_fresh_enough = is_playing and run.measured_at > self._asked_at
        is_affordable = len(data.x) * len(run.network.flat) <= AFFORDABLE and not is_fresh_enough
        self._asked_at = run.position
        oldest = run.position if is_affordable else run.epoch * run.rows
        with np.errstate(all="ignore"):
            if not oldest <= run.measured_at <= run.position:
                run.learner.measure()
                run.measured_at, self._key = run.position, None
            key = (run.measured_at, run.timeline.stop is not None)
            if self._results is None or key != self._key:
                splits = [split for split in SPLITS if data.count(split) and (split != "test" or run.timeline.stop)]
                outputs = run.learner.outputs.T.copy()
                if "test" in splits:
                    outputs[data.parts["test"]] = run.network.predict(data.inputs[data.parts["test"]])
                self._key, self._results = (
                    key,
                    Results(outputs, {split: score(data, split, outputs) for split in splits}),
                )
        return self._results
