"""What is known about connect four, told to the engine through the hooks that any game has."""

from collections.abc import Iterator

from outply.games.connect4.rules import Rules


class Strategy(Rules):
    def table_key(self) -> int:
        """One number for a position and its mirror image."""
        return min(self.taken + self.second_players(), self.mirrored_key)

    def safe_cells(self) -> int:
        """The moves that do not let the opponent win at once."""
        cells = self.playable()
        forced = cells & self.their_wins
        cells = forced if forced else cells
        return 0 if forced & (forced - 1) else cells & ~(self.their_wins >> 1)

    def candidate_moves(self) -> Iterator[int]:
        playable = self.playable()
        wins, safe = playable & self.my_wins, self.safe_cells()
        cells = wins & -wins if wins else safe if safe else playable & -playable
        while cells:
            yield self.column_of(cells & -cells)
            cells &= cells - 1

    def move_priority(self, move: int) -> int:
        cell = self.landing(move)
        wins = self.completions(self.mine | cell) & (self.board ^ (self.taken | cell))
        useful = wins & ~(self.their_wins << 1)
        return 64 * useful.bit_count() - abs(2 * move - self.width - 1)

    def max_plies_left(self) -> int:
        return (self.board ^ self.taken).bit_count()

    def soonest_win(self, player: int) -> int:
        if player == self.turn:
            return 1 if self.playable() & self.my_wins else 3
        return 4 if self.safe_cells() else 2

    def value_bounds(self) -> tuple[int, int]:
        most = self.most_against_follow_up()
        return (-most, 1) if self.turn else (-1, most)

    def most_against_follow_up(self) -> int:
        empty = self.board ^ self.taken
        if empty.bit_count() & 1:
            return 1
        playable = self.playable()
        theirs = (self.mine ^ self.taken) | (empty & self.odd_rows & ~playable)
        blocks = self.their_wins & self.odd_rows & ~playable
        reachable = self.board & ((blocks | (self.bottom << self.height)) - self.bottom) & ~blocks
        if self.has_line(self.mine | (empty & ~theirs & reachable)):
            return 1
        return -1 if self.has_line(theirs) else 0

    def has_line(self, stones: int) -> bool:
        lines = 0
        for step in (1, self.stride - 1, self.stride, self.stride + 1):
            pairs = stones & stones >> step
            lines |= pairs & pairs >> 2 * step
        return lines != 0
