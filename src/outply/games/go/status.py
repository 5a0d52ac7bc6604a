"""The status of each chain: which stones are dead, and which are in seki."""

from collections.abc import Iterator, Mapping, Sequence

from outply.games.go.chains import BLACK, EDGE, EMPTY, WHITE, Chains
from outply.games.go.fights import MOST_EMPTY_POINTS, Fight, beside, bits, each_bit, flood

_DEAD, _SURE, _STANDOFF = 0.6, 0.9, 0.2
"""Shares of playouts: that take a chain, that keep it beyond doubt, and that leave it in seki."""
_WEAK, _CLAIMED = 0.3, 0.7
"""Those that take a weak chain, and that give an open region to one side."""


class Status:
    """Playouts give a first opinion, and small fights that they leave in doubt are read out.

    `shares` tells how often each point went to BLACK, to WHITE and, as EDGE, to neither. `reading`
    is the most positions to read in one fight. Sets of points are the bits of an int.
    """

    def __init__(self, board: Chains, shares: Mapping[int, Sequence[float]], reading: int) -> None:
        self._stride, self._shares, points = board.stride, shares, board.points()
        self._board, self._reading = bits(points), reading
        self._stones = {
            colour: bits(point for point in points if board.cells[point] == colour)
            for colour in (EMPTY, BLACK, WHITE)
        }
        self.chains = [each for side in (BLACK, WHITE) for each in self._parts(self._stones[side])]
        self.dead = self._dead()
        self.dead |= self._stranded()
        self.territories = self._territories()
        """With the points of dead stones, and with the eyes of groups in seki."""
        regions = self._parts(self.territories[EDGE])
        self.dame = sum(each for each in regions if each.bit_count() <= MOST_EMPTY_POINTS)
        """The neutral points, but for open space in which the game is unfinished."""
        self.seki = self._seki()
        owned = self.territories[BLACK] | self.territories[WHITE]
        self.seki_eyes = self._flood(self._beside(self.seki) & owned, owned)

    def _beside(self, points: int) -> int:
        return beside(points, self._stride) & self._board

    def _flood(self, start: int, within: int) -> int:
        return flood(start, within, self._stride)

    def _parts(self, points: int) -> Iterator[int]:
        while points:
            yield (part := self._flood(points & -points, points))
            points ^= part

    def _colour(self, chain: int) -> int:
        return BLACK if chain & self._stones[BLACK] else WHITE

    def _each_share(self, owner: int, points: int) -> list[float]:
        return [self._shares[owner][bit.bit_length() - 1] for bit in each_bit(points)]

    def _share(self, owner: int, chain: int) -> float:
        return sum(self._each_share(owner, chain)) / chain.bit_count()

    def _dead(self) -> int:
        dead = safe = doubtful = 0
        for chain in self.chains:
            lost = self._share(EDGE - self._colour(chain), chain)
            dead |= chain if lost > _DEAD else 0
            if self._is_safe(chain):
                safe |= chain
            elif lost <= _SURE:
                doubtful |= chain
        for zone in self._parts(self._board & ~safe):
            outside = self._stones[EMPTY] & ~zone
            confined = sum(chain for chain in self.chains if not self._beside(chain) & outside)
            confined &= safe & self._flood(zone, zone | confined)
            if zone & doubtful or confined:
                dead = self._read_out(zone | confined, dead)
        return dead

    def _read_out(self, zone: int, dead: int) -> int:
        """A chain whose fate hangs on who moves first keeps the opinion of the playouts."""
        captured = 0
        for chain in sorted(self.chains, key=int.bit_count, reverse=True):
            if not chain & zone:
                continue
            colour = self._colour(chain)
            if self._beside(chain) & captured:  # Such stones are only given up to kill.
                dead &= ~chain
                continue
            attackers, defenders = self._stones[EDGE - colour], self._stones[colour]
            fight = Fight(zone, attackers, defenders, chain, self._stride)
            falls = fight.is_captured(self._reading, defender_starts=False)
            if falls is False:
                dead &= ~chain
            elif falls and fight.is_captured(self._reading, defender_starts=True):
                dead, captured = dead | chain, captured | chain
        return dead

    def _is_safe(self, chain: int) -> bool:
        shared = max(self._each_share(EDGE, self._beside(chain) & self._stones[EMPTY]))
        return self._share(self._colour(chain), chain) > _SURE and shared <= _STANDOFF

    def _stranded(self) -> int:
        """Weak groups that alone keep a large region from being the other side's territory."""
        territories, found = self._territories(), 0
        for colour in (BLACK, WHITE):
            chains = (chain for chain in self.chains if self._colour(chain) == colour)
            weak = sum(chain for chain in chains if self._share(EDGE - colour, chain) > _WEAK)
            for region in self._parts(territories[EDGE]):
                is_large = region.bit_count() > MOST_EMPTY_POINTS
                if is_large and self._share(EDGE - colour, region) > _CLAIMED:
                    room = self._flood(region, weak | territories[colour] | territories[EDGE])
                    found |= room & weak
        return found

    def _territories(self) -> dict[int, int]:
        """Under EDGE are the neutral points."""
        found = {BLACK: 0, WHITE: 0, EDGE: 0}
        for region in self._parts(self._stones[EMPTY] | self.dead):
            border = self._beside(region) & ~region
            owner = sum(colour for colour in (BLACK, WHITE) if border & self._stones[colour])
            found[owner or EDGE] |= region
        return found

    def _seki(self) -> int:
        """Living stones that face each other, of which neither has two eyes."""
        black, white = self._without_two_eyes(BLACK), self._without_two_eyes(WHITE)
        seki = 0
        for region in self._parts(self.dame):
            if self._beside(region) & black and self._beside(region) & white:
                for colour, stones in ((BLACK, black), (WHITE, white)):
                    group = stones | self.territories[colour]
                    seki |= self._flood(self._beside(region) & stones, group) & stones
        return seki

    def _without_two_eyes(self, colour: int) -> int:
        """Those that would be captured though they had filled all the neutral points."""
        living, neutral = self._stones[colour] & ~self.dead, self.territories[EDGE]
        found = 0
        for zone in self._parts(living | neutral | self.territories[colour]):
            dame = zone & neutral
            if not dame or dame & ~self.dame:
                continue
            filled = zone & living | dame
            attackers = self._stones[EDGE - colour] & ~dame
            largest = max(self._parts(filled), key=int.bit_count)
            fight = Fight(zone, attackers, filled, largest, self._stride)
            if zone == filled or fight.is_captured(self._reading, defender_starts=True):
                found |= zone & living
        return found
