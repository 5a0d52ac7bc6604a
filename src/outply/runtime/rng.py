"""Random numbers that are the same in compiled code and in the interpreter."""

import random

from outply.native import primitives

BITS = 48
_STEP = 0x278DDE6E5FD29F05
_COUNTS = (1 << 62) - 1


def seeded(seed: int | None, stream: int) -> int:
    return random.Random(None if seed is None else f"{seed} {stream}").getrandbits(62)


def shaken(dice: int) -> int:
    return dice + _STEP & _COUNTS


def roll_of(dice: int) -> int:
    return primitives.mix(primitives.mix(dice)) >> 63 - BITS


def below(roll: int, count: int) -> int:
    return (roll >> 16) * count >> BITS - 16


def fraction(roll: int) -> float:
    return roll / (1 << BITS)
