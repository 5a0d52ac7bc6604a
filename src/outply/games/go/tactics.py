"""Eyes, ataris and self-ataris, which are read off the chains without playing a move."""

from outply.games.go.chains import BLACK, EDGE, EMPTY, NOWHERE
from outply.games.go.rules import Rules


class Tactics(Rules):
    def is_eye(self, point: int) -> bool:
        near = self.around[point]
        own, enemy = near >> self.turn & 0x5555, near >> 1 - self.turn & 0x5555
        if own & 0x55 != 0x55 or (enemy & ~own).bit_count() + (enemy & own != 0) > 1:
            return False
        for other in self.neighbours(point):
            if self.heads[other] and self.is_in_atari(other):
                return False
        return True

    def stones_put_in_atari(self, point: int) -> int:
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

    def is_sound(self, point: int) -> bool:
        is_empty = self.cells[point] == EMPTY
        return is_empty and not self.stones_put_in_atari(point) and not self.repeats(point)

    def answer_to_atari(self, point: int) -> int:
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
                        self.counter_capture(stone) if is_own else NOWHERE
                    ) or self.last_liberty(stone)
                    given = self.stones_put_in_atari(move)
                    is_good = not given or (given == 2 and self.is_nakade(move, given))
                    if is_good and not self.repeats(move):
                        best, most = move, self.lengths[self.heads[stone]]
        return best

    def counter_capture(self, stone: int) -> int:
        enemy = EDGE - self.cells[stone]
        for _ in range(self.lengths[self.heads[stone]]):
            for other in self.neighbours(stone):
                if self.cells[other] == enemy and self.is_in_atari(other):
                    if not self.repeats(self.last_liberty(other)):
                        return self.last_liberty(other)
            stone = self.nexts[stone]
        return NOWHERE

    def atari_on(self, stone: int) -> int:
        """If its chain has two liberties, the one on which it would breathe better."""
        for point in self.neighbours(stone):
            if self.cells[point] == EMPTY:
                other = self.other_liberty(stone, point)
                if other and self.breaths(other) > self.breaths(point):
                    point, other = other, point
                return point if other and self.is_sound(point) else NOWHERE
        return NOWHERE

    def is_nakade(self, point: int, stones: int) -> bool:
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
