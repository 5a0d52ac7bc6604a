"""The numbers that shape the policy. They were tuned by self-play, with SPSA."""

from typing import NamedTuple


class Habits(NamedTuple):
    pull: float
    """The share of a prey's worth that a step towards it earns."""
    flight: float
    """What is left of that, if the prey has moved and so may flee."""
    boldness: float
    impatience: float
    """A bonus for any fight, and more for each move since the last."""
    flag: float
    defence: float
    """The worth of the enemy's flag, and of stopping an enemy beside our own."""
    fear_shown: float
    fear_unshown: float
    fear_unknown: float
    fear_after: float
    """How much a danger counts: to each kind of piece, from an unknown one, and after a fight."""
    secrecy: float
    curiosity: float
    """How much our own secrets count, and the enemy's."""
    stillness: float
    """The cost of showing that a piece is no bomb."""
    caution: float
    """How much more a loss counts than a gain."""
    mining: float
    """What a miner is worth besides, for each bomb that it must answer for."""
    aim: float
    """How much of its pull a scout feels, since it reaches so far."""
    shield: float
    """The worth of standing beside our flag, while the enemy has a scout."""
    guard: float
    """The worth of having a strong piece nearer to our flag than the enemy is."""


HABITS = (
    Habits(
        *(0.4, 0.69, 23.0, 0.14, 440.0, 140.0, 0.88, 1.3, 0.57),
        *(0.21, 0.3, 0.61, 1.3, 1.9, 12.0, 0.8, 3.0, 60.0),
    ),
    Habits(
        *(0.5, 0.23, 4.2, 0.08, 150.0, 160.0, 1.0, 1.2, 0.11),
        *(0.46, 0.3, 0.1, 2.8, 1.0, 3.5, 0.5, 35.0, 100.0),
    ),
)
"""For each army."""
