"""A counter-based random number generator, the same in compiled code and in the interpreter."""

import random
from typing import Protocol

from outply.native import primitives

BITS = 48
_STEP = 0x278DDE6E5FD29F05
_COUNTS = (1 << 62) - 1


def seeded(seed: int | None, stream: int) -> int:
    return random.Random(None if seed is None else f"{seed} {stream}").getrandbits(62)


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
