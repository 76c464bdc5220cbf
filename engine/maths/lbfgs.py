"""L-BFGS: descent that learns the curvature of the cost from its last few steps (Nocedal, 1980)."""

import warnings
from collections.abc import Callable

import numpy as np

from engine.arrays import Floats
from engine.maths.optimisers import Optimiser

PAIRS = 10


class Lbfgs(Optimiser):
    """change = t·d, where d = −H·D for an estimate H of the inverse curvature, and a line search finds t."""

    memory_rows = 2 + 2 * PAIRS

    def __init__(self, weights: Floats, gradient: Floats, measure: Callable[[], float]) -> None:
        """`measure` gives the cost at the weights as they stand, and leaves its gradient in `gradient`."""
        super().__init__(weights, gradient)
        self._measure = measure
        self._last_gradient = self.memory[1]
        # Oldest first: how the weights moved, and how the gradient turned in answer. Unused rows are zero.
        self._moves, self._turns = self.memory[2 : 2 + PAIRS], self.memory[2 + PAIRS :]
        self._direction, self._length = np.zeros_like(weights), 0.0

    def step(self) -> None:
        start, gradient = self.weights.copy(), self.gradient.copy()
        self._remember(self.change, gradient - self._last_gradient)
        self._search(start, gradient)
        if not self._length and self._moves.any():
            # The estimate of the curvature led nowhere: forget it, and try straight downhill.
            self.memory[2:] = 0
            self._search(start, gradient)
        self.is_stuck = not self._length
        self._last_gradient[:] = self.gradient[:] = gradient
        self.change[:] = self._length * self._direction
        self.weights[:] = start + self.change

    def workings(self) -> dict[str, Floats]:
        return {"direction": self._direction.copy(), "length": np.array(self._length)}

    def _remember(self, move: Floats, turn: Floats) -> None:
        if move.dot(turn) > 1e-10 * turn.dot(turn):
            for rows, newest in ((self._moves, move), (self._turns, turn)):
                rows[:-1] = rows[1:]
                rows[-1] = newest

    def _downhill(self, gradient: Floats) -> Floats:
        """−H·D, by the two-loop recursion."""
        pairs = [(s, y, s.dot(y)) for s, y in zip(self._moves, self._turns, strict=True) if s.any()]
        direction = -gradient
        if not pairs:
            return direction / max(1.0, float(np.linalg.norm(gradient)))
        shares = []
        for s, y, curvature in reversed(pairs):
            shares.append(s.dot(direction) / curvature)
            direction -= shares[-1] * y
        _, y, curvature = pairs[-1]
        direction *= curvature / y.dot(y)
        for (s, y, curvature), share in zip(pairs, reversed(shares), strict=True):
            direction += (share - y.dot(direction) / curvature) * s
        return direction

    def _search(self, start: Floats, gradient: Floats) -> None:
        from scipy.optimize import line_search

        measured: list[tuple[Floats, float]] = []

        def cost(weights: Floats) -> float:
            if not (measured and np.array_equal(measured[0][0], weights)):
                self.weights[:] = weights
                measured[:] = [(weights.copy(), self._measure())]
            return measured[0][1]

        def slope(weights: Floats) -> Floats:
            cost(weights)
            return self.gradient.copy()

        self._direction = self._downhill(gradient)
        before = cost(start)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            length = line_search(cost, slope, start, self._direction, gradient, before)[0]
        # The search wants a level spot, which a kink of ReLU or L1 may not offer. Any lower spot will do then.
        tries = [*([length] if length else []), *(0.5**halvings for halvings in range(30))]
        self._length = float(next((t for t in tries if cost(start + t * self._direction) < before), 0.0))
