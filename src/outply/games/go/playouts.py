"""The playout policy and the priors. A playout answers the last move if it can."""

from outply.games.go.chains import BLACK, EDGE, EMPTY, NOWHERE
from outply.games.go.rules import PASS, Rules
from outply.games.go.shapes import is_urgent

_LARGEST_SACRIFICE = 5
"""A few stones may be given up to take an eye away."""


class Playouts(Rules):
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
        if self.vital and self._is_sound(self.vital):
            move = self.vital
        if not move and self.last and roll & 15:
            move = self._answer_to_atari(self.last)
        if not move and self.last and roll >> 4 & 3 == 0:
            move = self._atari_on(self.last)
        if not move and self.last and roll >> 6 & 15:
            move = self._shapely_move(self.last, roll >> 10 & 1023)
        if not move and self.before_last and roll >> 20 & 3:
            move = self._answer_to_atari(self.before_last)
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

    def move_prior(self, move: int) -> int:
        if move == PASS:
            return 0 if self.passes else -20
        if self._is_eye(move):
            return -200
        if self._stones_put_in_atari(move):
            return -20
        prior = self._stake(move) + (10 if is_urgent(self.around[move]) else 0)
        if self.last:
            across = abs(move % self.stride - self.last % self.stride)
            up = abs(move // self.stride - self.last // self.stride)
            prior += max(0, 24 - 4 * (across + up + max(across, up) - 1))
        row, column = move // self.stride, move % self.stride
        line = min(min(row, column), self.stride - max(row, column))
        if line <= 4 and self._is_lonely(move):
            prior += 8 if line > 2 else -30 // line
        return prior

    def move_priority(self, move: int) -> int:
        """For exact search: a pass that ends the game, captures, and then room to breathe."""
        if move == PASS:
            return 100 if self.passes else 0
        if self._is_eye(move):
            return -10
        return self._stake(move) + self.breaths(move) - 3 * (self._stones_put_in_atari(move) > 0)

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
            for move in (self._counter_capture(stone), self.last_liberty(stone))
        ]
        fills = [
            point
            for point in dame
            if any(x in living and self.cells[x] == own for x in self.neighbours(point))
        ]
        captures = {self.last_liberty(stone) for stone in in_atari if self.cells[stone] != own}
        moves = [*rescues, *sorted(fills, key=self._stake, reverse=True)]
        return next((x for x in moves if x and x not in captures and self._is_sound(x)), PASS)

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

    def _is_lonely(self, point: int) -> bool:
        """Whether no stone is within two or three steps."""
        for other in self.neighbours(point):
            near = self.around[other]
            if self.cells[other] != EDGE and (near ^ near >> 1) & 0x5555:
                return False
        return True

    def _is_eye(self, point: int) -> bool:
        near = self.around[point]
        own, enemy = near >> self.turn & 0x5555, near >> 1 - self.turn & 0x5555
        if own & 0x55 != 0x55 or (enemy & ~own).bit_count() + (enemy & own != 0) > 1:
            return False
        for other in self.neighbours(point):
            if self.heads[other] and self.is_in_atari(other):
                return False
        return True

    def _stones_put_in_atari(self, point: int) -> int:
        """The size of the mover's new chain, if it takes nothing and has one liberty; else 0."""
        if self.breaths(point) > 1:
            return 0
        liberty, stones, counted = NOWHERE, 1, NOWHERE
        for other in self.neighbours(point):
            found = other if self.cells[other] == EMPTY else NOWHERE
            if self.cells[other] == BLACK + self.turn:
                if not self.is_in_atari(other):
                    found = self.other_liberty(other, point)
                    if not found:
                        return 0
                if self.heads[other] != counted:
                    counted = self.heads[other]
                    stones += self.lengths[counted]
            elif self.heads[other] and self.is_in_atari(other):
                return 0
            if found and liberty and found != liberty:
                return 0
            liberty = found or liberty
        return stones

    def _is_sound(self, point: int) -> bool:
        is_empty = self.cells[point] == EMPTY
        return is_empty and not self._stones_put_in_atari(point) and not self.repeats(point)

    def _answer_to_atari(self, point: int) -> int:
        """Capture a chain at or beside the point, or save one: the largest that can be."""
        best, most, is_any = NOWHERE, 0, False
        stones = point, point - 1, point + 1, point - self.stride, point + self.stride
        for stone in stones:  # There is seldom any, and one branch is guessed better than ten.
            is_any |= (self.heads[stone] != NOWHERE) & self.is_in_atari(stone)
        if not is_any:
            return NOWHERE
        for stone in stones:
            if self.heads[stone] and self.is_in_atari(stone):
                if self.lengths[self.heads[stone]] > most:
                    is_own = self.cells[stone] == BLACK + self.turn
                    move = (
                        self._counter_capture(stone) if is_own else NOWHERE
                    ) or self.last_liberty(stone)
                    given = self._stones_put_in_atari(move)
                    is_good = not given or (given == 2 and self._is_nakade(move, given))
                    if is_good and not self.repeats(move):
                        best, most = move, self.lengths[self.heads[stone]]
        return best

    def _counter_capture(self, stone: int) -> int:
        enemy = EDGE - self.cells[stone]
        for _ in range(self.lengths[self.heads[stone]]):
            for other in self.neighbours(stone):
                if self.cells[other] == enemy and self.is_in_atari(other):
                    if not self.repeats(self.last_liberty(other)):
                        return self.last_liberty(other)
            stone = self.nexts[stone]
        return NOWHERE

    def _atari_on(self, stone: int) -> int:
        """If its chain has two liberties, the one on which it would breathe better."""
        for point in self.neighbours(stone):
            if self.cells[point] == EMPTY:
                other = self.other_liberty(stone, point)
                if other and self.breaths(other) > self.breaths(point):
                    point, other = other, point
                return point if other and self._is_sound(point) else NOWHERE
        return NOWHERE

    def _shapely_move(self, centre: int, roll: int) -> int:
        found = count = 0
        for row in (centre - self.stride, centre, centre + self.stride):
            for point in (row - 1, row, row + 1):
                is_wanted = (self.cells[point] == EMPTY) & is_urgent(self.around[point])
                found = found << 9 * is_wanted & (1 << 54) - 1 | point * is_wanted
                count = min(count + is_wanted, 6)
        start = roll * count >> 10
        for turn in range(start, start + count):
            point = found >> 9 * (turn - count if turn >= count else turn) & 511
            if self._is_sound(point):
                return point
        return NOWHERE

    def _any_move(self, roll: int, is_careful: bool) -> int:
        """It fills no eye of its own. With care, it gives stones away only as a last resort."""
        place, sacrifices = roll * self.empty_count >> 24, 0
        for _ in range(self.empty_count):
            point = self.empties[place]
            place = place + 1 if place + 1 < self.empty_count else 0
            if not self._is_eye(point) and not self.is_suicide(point):
                stones = self._stones_put_in_atari(point) if is_careful else 0
                if stones <= 1 and not self.repeats(point):
                    return point
                if 1 < stones <= _LARGEST_SACRIFICE:
                    sacrifices = (sacrifices & (1 << 48) - 1) << 12 | stones << 9 | point
        while sacrifices:  # The last five, with 9 bits for the point and 3 for the stones.
            point = sacrifices & 511
            if self._is_nakade(point, sacrifices >> 9 & 7) and not self.repeats(point):
                return point
            sacrifices >>= 12
        return PASS

    def _is_nakade(self, point: int, stones: int) -> bool:
        """Whether a self-atari gives up a dead shape, to chains that have no other liberties."""
        own, counted = BLACK + self.turn, 0
        links = most = joined = 0
        for first in self.neighbours(point):
            if self.cells[first] != own:
                continue
            stone = head = self.heads[first]
            joined += 1
            if head == counted & 511 or head == counted >> 9 & 511 or head == counted >> 18:
                continue
            counted = counted << 9 | head
            for _ in range(self.lengths[head]):
                near = 0
                for other in self.neighbours(stone):
                    near += self.cells[other] == own or other == point
                    if self.cells[other] == EDGE - own and not self.other_liberty(other, point):
                        return False
                links, most, stone = links + near, max(most, near), self.nexts[stone]
        # One stone touches all the others; or four of them make a square.
        is_dead = max(most, joined) == stones - 1 or links + joined == 2 * stones
        return is_dead and not self.is_suicide(point)
