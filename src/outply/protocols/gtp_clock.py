"""GTP's time control: a main time, and then Canadian byo-yomi."""

from dataclasses import dataclass

_RESERVE_SECONDS = 0.15
_LEAST_SECONDS = 0.01


@dataclass
class Timer:
    period_seconds: float
    period_stones: int
    seconds: float
    stones: int = 0
    """Left in this period; 0 during the main time."""

    def allowance(self, empty_points: int) -> float:
        if self.stones:
            seconds = 0.9 * self.seconds / self.stones
        else:
            seconds = self.seconds / max(empty_points / 2.5, 20)
            seconds += 0.8 * self.period_seconds / self.period_stones if self.period_stones else 0
        return max(seconds - min(_RESERVE_SECONDS, seconds / 4), _LEAST_SECONDS)

    def charge(self, seconds: float) -> None:
        """For controllers that never send `time_left`."""
        self.seconds -= seconds
        if not self.stones and self.seconds <= 0 and self.period_stones:
            self.seconds, self.stones = self.seconds + self.period_seconds, self.period_stones
        if self.stones == 1:
            self.seconds, self.stones = self.period_seconds, self.period_stones
        elif self.stones:
            self.stones -= 1
