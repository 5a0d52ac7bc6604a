"""A counter-based random number generator, the same in compiled code and in the interpreter."""

import random
from typing import Any, Protocol

from outply.native import primitives

BITS = 48
_STEP = 0x278DDE6E5FD29F05
_COUNTS = (1 << 62) - 1


def seeded(seed: int | None, stream: int) -> int:
    """A first counter. Each stream of one seed gives other rolls."""
    start = entropy() if seed is None else seed
    return primitives.mix(primitives.mix(advanced(start)) ^ stream) & _COUNTS


def entropy() -> int:
    return random.SystemRandom().getrandbits(62)


def shuffle(items: list[Any], seed: int | None) -> None:
    counter = seeded(seed, 0)
    for last in range(1, len(items)):
        counter = advanced(counter)
        other = below(roll_of(counter), last + 1)
        items[last], items[other] = items[other], items[last]


def advanced(counter: int) -> int:
    return counter + _STEP & _COUNTS


def roll_of(counter: int) -> int:
    return primitives.mix(primitives.mix(counter)) >> 63 - BITS


class Seeded(Protocol):
    rng_state: int


def roll(work: Seeded) -> int:
    work.rng_state = advanced(work.rng_state)
    return roll_of(work.rng_state)


def below(roll: int, count: int) -> int:
    return (roll >> 16) * count >> BITS - 16


def fraction(roll: int) -> float:
    return roll / (1 << BITS)
