"""Life and death, read out exactly in a small enclosed part of the board.

Sets of points are the bits of an int. There are no ko threats, as when Japanese rules settle a
dispute.
"""

from collections.abc import Iterable, Iterator

MOST_EMPTY_POINTS = 12
_MOST_PLIES = 40
_LARGEST_DEAD_SHAPE = 6


def bits(points: Iterable[int]) -> int:
    return sum(1 << point for point in points)


def each_bit(points: int) -> Iterator[int]:
    while points:
        yield points & -points
        points &= points - 1


def beside(points: int, stride: int) -> int:
    return points << 1 | points >> 1 | points << stride | points >> stride


def flood(start: int, within: int, stride: int) -> int:
    while (grown := start | beside(start, stride) & within) != start:
        start = grown
    return start


class _TooLong(Exception):
    pass


class Fight:
    """Play stays in the zone, and stones outside it cannot be captured."""

    def __init__(self, zone: int, attackers: int, defenders: int, target: int, stride: int) -> None:
        self._zone, self._target, self._stride = zone, target, stride
        self._start = attackers, defenders
        self._most_positions = 0
        self._known: dict[tuple[int, int, int, bool], bool] = {}

    def is_captured(self, most_positions: int, *, defender_starts: bool) -> bool | None:
        """None if there is too much to read."""
        (attackers, defenders), self._most_positions = self._start, most_positions
        if (self._zone & ~attackers & ~defenders).bit_count() > MOST_EMPTY_POINTS:
            return None
        try:
            return self._falls(attackers, defenders, 0, defender_starts, 0)
        except _TooLong:
            return None

    def _falls(self, attackers: int, defenders: int, ko: int, defends: bool, ply: int) -> bool:
        if not defenders & self._target:
            return True
        key = attackers, defenders, ko, defends
        if key in self._known:
            return self._known[key]
        chain = flood(self._target, defenders, self._stride)
        if chain & ~self._zone or ply > _MOST_PLIES:
            return False
        if len(self._known) > self._most_positions:
            raise _TooLong
        self._known[key] = False  # To go round in a circle captures nothing.
        if defends:
            later = [(other, own, ban) for own, other, ban in self._moves(defenders, attackers, ko)]
            later.append((attackers, defenders, 0))
            later.sort(key=self._liberties, reverse=True)
            most_taken = max((attackers & ~each[0]).bit_count() for each in later)
            falls = most_taken <= _LARGEST_DEAD_SHAPE and all(
                self._falls(*each, False, ply + 1) for each in later
            )
        else:
            later = sorted(self._moves(attackers, defenders, ko), key=self._liberties)
            falls = any(self._falls(*each, True, ply + 1) for each in later)
        self._known[key] = falls
        return falls

    def _liberties(self, position: tuple[int, int, int]) -> int:
        attackers, defenders, _ = position
        chain = flood(self._target & defenders, defenders, self._stride)
        return (beside(chain, self._stride) & self._zone & ~attackers & ~defenders).bit_count()

    def _moves(self, own: int, other: int, ko: int) -> Iterator[tuple[int, int, int]]:
        """After each: the mover's stones, the other side's, and a point that ko forbids."""
        stride, empty = self._stride, self._zone & ~own & ~other
        for point in each_bit(empty & ~ko):
            taken = 0
            for stone in each_bit(beside(point, stride) & other & self._zone):
                chain = flood(stone, other, stride)
                if not chain & ~self._zone and not beside(chain, stride) & empty & ~point:
                    taken |= chain
            chain = flood(point, own, stride)
            liberties = beside(chain, stride) & (empty & ~point | taken)
            if liberties or chain & ~self._zone:
                is_ko = chain == point and liberties == taken and taken.bit_count() == 1
                yield own | point, other & ~taken, taken if is_ko else 0
