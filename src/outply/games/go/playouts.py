"""The playout policy. A playout answers the last move if it can."""

import math

from outply.core.weights import weight_of
from outply.games.go.chains import BLACK, NOWHERE
from outply.games.go.features import FROM_LAST, SHAPE, URGENT, Features
from outply.games.go.rules import PASS
from outply.games.go.shapes import STEPS, is_urgent, shape_of

_LARGEST_SACRIFICE = 5
"""A few stones may be given up to take an eye away."""
_TEMPERATURE, _TENUKI = 0.25, 2.55
"""The second is the weight of playing elsewhere."""
_ACROSS, _UP = ([step[part] for step in STEPS] for part in range(2))
_SCRAMBLER = 0x5DEF
_GUMBEL = [-_TEMPERATURE * math.log(-math.log((rank + 0.5) / 16)) for rank in range(16)]


class Playouts(Features):
    evaluation_unit = 0.4
    playouts: str
    idle: int
    """Under territory scoring: Black's passes for want of any other move, less White's."""

    def play(self, move: int) -> None:
        if move == PASS and self.counts_territory() and not self._any_move(0, True):
            self.idle += 1 - 2 * self.turn
        super().play(move)

    def playout_move(self, roll: int) -> int:
        if self.playouts == "random":
            return self._any_move(roll >> 24, False)
        move = NOWHERE
        if self.vital and self.is_sound(self.vital):
            move = self.vital
        if not move and self.last and roll & 15:
            move = self.answer_to_atari(self.last)
        if not move and self.last and roll >> 4 & 3 == 0:
            move = self.atari_on(self.last)
        if not move and self.last and roll >> 6 & 15:
            move = self._shapely_move(self.last, roll)
        if not move and self.before_last and roll >> 20 & 3:
            move = self.answer_to_atari(self.before_last)
        return move or self._any_move(roll >> 24, True)

    def playout_score(self) -> float:
        """A win is a win, but a larger one counts a little more."""
        margin = self.utility()
        if self.counts_territory():
            # A playout fills territory that people leave empty, so those stones must cost nothing.
            # Either side may get the last move that people would make, hence the half.
            margin -= self.idle + 0.5 - self.turn
        share = max(-1.0, min(2 * margin / (self.size * self.size), 1.0))
        return 0.96 * ((margin > 0) - (margin < 0)) + 0.04 * share

    def rave_code(self, move: int) -> int:
        return move or -1

    def move_priority(self, move: int) -> int:
        """For exact search: a pass that ends the game, captures, and then room to breathe."""
        if move == PASS:
            return 100 if self.passes else 0
        if self.is_eye(move):
            return -10
        return self._stake(move) + self.breaths(move) - 3 * (self.stones_put_in_atari(move) > 0)

    def value_bounds(self) -> tuple[float, float]:
        given = self.komi + self.compensation()
        return -self.size * self.size - given, self.size * self.size - given

    def closing_move(self, dame: list[int], living: list[int]) -> int:
        """Save a living stone from atari, or else fill a neutral point. None of them is taken."""
        own = BLACK + self.turn
        in_atari = [stone for stone in living if self.is_in_atari(stone)]
        rescues = [
            move
            for stone in in_atari
            if self.cells[stone] == own
            for move in (self.counter_capture(stone), self.last_liberty(stone))
        ]
        fills = [
            point
            for point in dame
            if any(x in living and self.cells[x] == own for x in self.neighbours(point))
        ]
        captures = {self.last_liberty(stone) for stone in in_atari if self.cells[stone] != own}
        moves = [*rescues, *sorted(fills, key=self._stake, reverse=True)]
        return next((x for x in moves if x and x not in captures and self.is_sound(x)), PASS)

    def _stake(self, point: int) -> int:
        """For stones that a move takes, saves or threatens."""
        stake = 0
        for other in self.neighbours(point):
            if self.heads[other]:
                is_many = self.lengths[self.heads[other]] > 1
                if self.is_in_atari(other):
                    stake = max(stake, 30 if is_many else 14)
                elif self.other_liberty(other, point):
                    stake = max(stake, 8 if is_many else 3)
        return stake

    def _shapely_move(self, centre: int, roll: int) -> int:
        """One of the eight points around, or none, by the softmax of their weights.

        That is the greatest once Gumbel noise is added to each.
        """
        noise, found = (roll ^ roll >> 24) * _SCRAMBLER >> 8, NOWHERE
        most, empty = _TENUKI + _GUMBEL[noise & 15], self.around[centre]
        empty = ~(empty | empty >> 1) & 0x5555
        while empty:
            way, noise = ((empty & -empty) - 1).bit_count() >> 1, noise >> 4
            point, empty = centre + _ACROSS[way] + self.stride * _UP[way], empty & empty - 1
            logit = weight_of(self, SHAPE + shape_of(self.around[point], self.turn))
            logit += weight_of(self, URGENT) * is_urgent(self.around[point])
            logit += weight_of(self, FROM_LAST + 2 + (way >> 2)) + _GUMBEL[noise & 15]
            if logit > most and self.is_sound(point):
                found, most = point, logit
        return found if found and not self.is_eye(found) else NOWHERE

    def _any_move(self, roll: int, is_careful: bool) -> int:
        """It fills no eye of its own. With care, it gives stones away only as a last resort."""
        place, sacrifices = roll * self.empty_count >> 24, 0
        for _ in range(self.empty_count):
            point = self.empties[place]
            place = place + 1 if place + 1 < self.empty_count else 0
            if not self.is_eye(point) and not self.is_suicide(point):
                stones = self.stones_put_in_atari(point) if is_careful else 0
                if stones <= 1 and not self.repeats(point):
                    return point
                if 1 < stones <= _LARGEST_SACRIFICE:
                    sacrifices = (sacrifices & (1 << 48) - 1) << 12 | stones << 9 | point
        while sacrifices:  # The last five, with 9 bits for the point and 3 for the stones.
            point = sacrifices & 511
            if self.is_nakade(point, sacrifices >> 9 & 7) and not self.repeats(point):
                return point
            sacrifices >>= 12
        return PASS
