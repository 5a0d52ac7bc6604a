"""The rules of Go: positional superko, no suicide, and the score. Two passes end the game."""

from outply.core.history import History
from outply.games.go.chains import BLACK, EDGE, EMPTY, NOWHERE, WHITE, Chains, key_of
from outply.games.go.rule_sets import AGA, ING, JAPANESE

PASS = NOWHERE
SIEVE_WORDS = 32


class Rules(Chains):
    player_names = ("Black", "White")

    komi: float
    rule_set: int
    handicap: int
    surplus: int
    """How many more stones Black has put down than White, captured or not."""
    passes: int
    last: int
    before_last: int
    vital: int
    """The middle of a few stones that were just captured, if one move there leaves one eye."""
    held: list[int]
    """The colours that have ever stood on each point. No position repeats with a new one."""
    seen: History
    sieve: list[int]
    """A Bloom filter of `seen`, which spares most walks through it."""
    played: History

    def moves(self) -> list[int]:
        found: list[int] = []
        for point in range(self.stride + 1, (self.size + 1) * self.stride):
            if self.cells[point] == EMPTY and self.is_legal(point):
                found.append(point)
        found.append(PASS)
        return found

    def play(self, move: int) -> None:
        colour = BLACK + self.turn
        self.played.add(move)
        self.turn, self.before_last, self.last, self.vital = 1 - self.turn, self.last, move, NOWHERE
        if move == PASS:
            self.passes += 1
            return
        self.passes = 0
        self.surplus += 2 * self.turn - 1
        self.held[move] |= colour
        self.put(move, colour)
        for other in self.neighbours(move):
            if (self.cells[other] == EDGE - colour) & (self.liberties[self.heads[other]] == 0):
                if 3 <= self.lengths[self.heads[other]] <= 6:
                    self.vital = self._middle_of(other)
                self.take(other)
        self.remember()

    def remember(self) -> None:
        self.seen.add(self.key)
        self.sieve[self.key & SIEVE_WORDS - 1] |= 1 << (self.key >> 5 & 31)

    def is_over(self) -> bool:
        return self.passes >= 2

    def utility(self) -> float:
        """Black's margin, with every stone on the board taken to be alive."""
        return self.lead() - self.komi - self.compensation()

    def counts_territory(self) -> bool:
        return self.rule_set >= JAPANESE

    def compensation(self) -> int:
        """What White gets besides area and komi.

        Territory and prisoners come to the same as area less a point for each stone put down.
        """
        if self.counts_territory():
            return self.surplus
        if self.rule_set == AGA:
            return max(self.handicap - 1, 0)
        return self.handicap if self.rule_set <= ING else 0

    def is_legal(self, point: int) -> bool:
        """For an empty point."""
        return not self.is_suicide(point) and not self.repeats(point)

    def is_suicide(self, point: int) -> bool:
        if self.breaths(point):
            return False
        for other in self.neighbours(point):
            if self.cells[other] != EDGE:
                if self.is_in_atari(other) != (self.cells[other] == BLACK + self.turn):
                    return False
        return True

    def repeats(self, point: int) -> bool:
        colour = BLACK + self.turn
        if not self.held[point] & colour:
            return False
        key, taken = self.key ^ key_of(point, colour), 0
        for other in self.neighbours(point):
            if self.cells[other] == EDGE - colour and self.is_in_atari(other):
                stone = head = self.heads[other]
                if head != taken & 511 and head != taken >> 9 & 511 and head != taken >> 18:
                    taken = taken << 9 | head
                    for _ in range(self.lengths[head]):
                        key, stone = key ^ key_of(stone, EDGE - colour), self.nexts[stone]
        may_be_seen = self.sieve[key & SIEVE_WORDS - 1] >> (key >> 5 & 31) & 1 == 1
        return may_be_seen and self.seen.count(key) > 0

    def _middle_of(self, stone: int) -> int:
        length = self.lengths[self.heads[stone]]
        for _ in range(length):
            touching = 0
            for other in self.neighbours(stone):
                touching += self.heads[other] == self.heads[stone]
            if 2 * touching > length:
                return stone
            stone = self.nexts[stone]
        return NOWHERE

    def lead(self) -> int:
        """Black's area less White's."""
        total = 0
        for point in range(self.stride + 1, (self.size + 1) * self.stride):
            total += (self.cells[point] == BLACK) - (self.cells[point] == WHITE)
        for place in range(self.empty_count):
            point = self.empties[place]
            if self.breaths(point):
                return self._lead_with_regions()
            total += (self.around[point] & 0x55 == 0x55) - (self.around[point] & 0xAA == 0xAA)
        return total

    def _lead_with_regions(self) -> int:
        owners = self.owners()
        return owners.count(BLACK) - owners.count(WHITE)

    def owners(self) -> list[int]:
        """Each stone's colour spreads over the empty points. Where both come, it is EDGE."""
        reach = [0 if cell == EDGE else cell for cell in self.cells]
        is_spreading = True
        while is_spreading:
            is_spreading = False
            for place in range(self.empty_count):
                point = self.empties[place]
                colours = reach[point]
                for other in self.neighbours(point):
                    colours |= reach[other]
                is_spreading |= colours != reach[point]
                reach[point] = colours
        return reach
