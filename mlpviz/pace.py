"""What each place on the pace slider means."""

from dataclasses import dataclass

SLOW_MOTION_END, FULL_SPEED = 20, 100


@dataclass(frozen=True)
class Pace:
    place: int = 62

    @property
    def is_slow_motion(self) -> bool:
        return self.place <= SLOW_MOTION_END

    @property
    def seconds_a_step(self) -> float:
        """In slow motion: from 2 down to 0.1."""
        return float(2 * 0.05 ** (self.place / SLOW_MOTION_END))

    @property
    def epochs_a_second(self) -> float:
        """Above slow motion: from 0.2 to 2,000, and then no limit."""
        if self.place >= FULL_SPEED:
            return float("inf")
        return float(0.2 * 10_000 ** ((self.place - SLOW_MOTION_END - 1) / (FULL_SPEED - SLOW_MOTION_END - 2)))

    def __str__(self) -> str:
        if self.is_slow_motion:
            return f"Slow motion: {self.seconds_a_step:.2g} s a step"
        if self.place >= FULL_SPEED:
            return "Full speed"
        return f"{float(f'{self.epochs_a_second:.2g}'):,g} epochs a second"
