"""The solver's hooks for connect four: threats, move ordering, bounds and keys."""

from collections.abc import Iterator

from outply.core.bounded_wins import BoundedWins
from outply.games.connect4.rules import EMPTY_KEY, Rules

# What a move is worth for ordering. Fitted to make the solver's trees small.
_THREAT, _TIMELY_THREAT, _FORCING_THREAT, _THREAT_NEXT_IN_COLUMN = 83, 9, 55, 35
_OWN_ROW, _WASTES_THREAT = 8, -115
_OFF_CENTRE, _OFF_MIDDLE, _HIGHER = -10, -4, 8


class Strategy(Rules, BoundedWins):
    def evaluate(self) -> int:
        """Threats, above all on rows that will fall to their owner, and stones in open lines."""
        theirs = self.mine ^ self.taken
        mine = self._prospects(self.mine, self.my_wins & ~(self.their_wins << 1), self.turn)
        lead = mine - self._prospects(theirs, self.their_wins & ~(self.my_wins << 1), 1 - self.turn)
        return -lead if self.turn else lead

    def _prospects(self, stones: int, threats: int, player: int) -> int:
        threats &= ~self.playable()  # One that can be played at once is blocked at once.
        worth = 6 * threats.bit_count() + 20 * (threats & self._rows_of(player)).bit_count()
        room = self.board ^ self.taken | stones
        for step in (1, self.stride - 1, self.stride, self.stride + 1):
            starts = room & room >> step & room >> 2 * step & room >> 3 * step
            for place in range(4):
                worth += (starts & stones >> place * step).bit_count()
        return worth

    def table_key(self) -> int:
        """One number for a position and its mirror image."""
        return min(EMPTY_KEY + self.taken + self.second_players(), self.mirrored_key)

    def candidate_moves(self) -> Iterator[int]:
        """A win if there is one, or else the moves that do not lose at once."""
        playable = self.playable()
        wins, safe = playable & self.my_wins, self._safe_cells()
        cells = wins & -wins if wins else safe if safe else playable & -playable
        while cells:
            yield self.column_of(cells & -cells)
            cells &= cells - 1

    def playout_move(self, roll: int) -> int:
        """A win if there is one, or else a random move that does not lose at once."""
        playable = self.playable()
        cells = playable & self.my_wins or self._safe_cells() or playable
        skipped = (roll >> 32) * cells.bit_count() >> 16
        for place in range(self.width - 1):  # A loop of random length would be mispredicted.
            cells &= cells - (place < skipped)
        return self.column_of(cells & -cells)

    def _safe_cells(self) -> int:
        cells = self.playable()
        forced = cells & self.their_wins
        cells = forced if forced else cells
        return 0 if forced & (forced - 1) else cells & ~(self.their_wins >> 1)

    def move_priority(self, move: int) -> int:
        cell = self.landing(move)
        taken = self.taken | cell
        wins = self.completions(self.mine | cell) & (self.board ^ taken)
        threats = wins & ~(self.their_wins << 1)  # One just above theirs comes too late.
        playable = (taken + self.bottom) & self.board
        own_rows = self._rows_of(self.turn)
        row = ((cell >> (move - 1) * self.stride) - 1).bit_count()
        return (
            _THREAT * threats.bit_count()
            + _TIMELY_THREAT * (threats & own_rows).bit_count()
            + _FORCING_THREAT * (wins & playable).bit_count()
            + _THREAT_NEXT_IN_COLUMN * (threats & playable << 1).bit_count()
            + _OWN_ROW * (cell & own_rows != 0)
            + _WASTES_THREAT * (cell << 1 & self.my_wins != 0)
            + _OFF_CENTRE * abs(2 * move - self.width - 1)
            + _OFF_MIDDLE * abs(2 * row - self.height + 1)
            + _HIGHER * row
        )

    def _rows_of(self, player: int) -> int:
        """The rows that fall to a player when the board fills up move for move."""
        moves_last = player != self.width * self.height % 2
        return self.top_rows if moves_last else self.board ^ self.top_rows

    def max_plies_left(self) -> int:
        return (self.board ^ self.taken).bit_count()

    def soonest_win(self, player: int) -> int:
        if player == self.turn:
            return 1 if self.playable() & self.my_wins else 3
        return 4 if self._safe_cells() else 2

    def latest_win(self, player: int) -> int:
        """Against the follow-up, the loser can fill every cell below the threats, but no more."""
        if player == self.turn or self.playable() & self.my_wins:
            return self.max_plies_left()
        if not self._safe_cells():
            return 2
        if self._most_against_follow_up() >= 0:
            return self.max_plies_left()
        empty, ends = self.board ^ self.taken, self.their_wins & self._claimed()
        return (empty & self._below(ends)).bit_count() + (ends != 0)

    def value_bounds(self) -> tuple[int, int]:
        is_lost = not (self._safe_cells() | self.playable() & self.my_wins)
        most = -1 if is_lost else self._most_against_follow_up()
        return (-most, 1) if self.turn else (-1, most)

    def _most_against_follow_up(self) -> int:
        """The mover's best result if the opponent answers every move on top of it (after Allis)."""
        claimed, empty = self._claimed(), self.board ^ self.taken
        if empty.bit_count() & 1 and not self._odd_threats():
            return 1
        if self._has_line(self.mine | empty & ~claimed & self._below(self.their_wins & claimed)):
            return 1
        return -1 if self._has_line(self.mine ^ self.taken | claimed) else 0

    def _claimed(self) -> int:
        """The cells that fall to the opponent by the follow-up.

        Pair off each column's empty cells from the top. The follower gets the upper cell of every
        pair. A lowest cell left over pairs with another column's, so the mover may get any of them.
        With an odd number of empty cells one column must pair the other way, and that works only
        where it leads up to a cell that wins for the follower.
        """
        empty, rows = self.board ^ self.taken, self.top_rows
        threats = self._odd_threats() if empty.bit_count() & 1 else 0
        if threats:
            rows ^= self.column_cells(self.column_of(threats & -threats))
        return rows & empty & ~self.playable()

    def _odd_threats(self) -> int:
        return self.their_wins & ~self.top_rows & ~self.playable()

    def _below(self, ends: int) -> int:
        """The cells of each column as far as the first of these, which would end the game."""
        stops = ends | self.bottom << self.height
        return (stops - self.bottom) & ~stops

    def _has_line(self, stones: int) -> bool:
        lines = 0
        for step in (1, self.stride - 1, self.stride, self.stride + 1):
            pairs = stones & stones >> step
            lines |= pairs & pairs >> 2 * step
        return lines != 0
