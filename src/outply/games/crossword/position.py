"""The fields of a crossword game, and how a move changes them."""

from collections.abc import Iterator

from outply.core.game import CHANCE
from outply.core.int_table import IntTable
from outply.core.simulated import Simulated
from outply.games.crossword import tiles
from outply.games.crossword.tiles import (
    BINGO,
    BLANK,
    COUNTS,
    DOWN,
    KINDS,
    LETTER,
    LETTER_FACTORS,
    POINTS,
    RACK,
    SIDE,
    SQUARES,
    TILES,
    WORD_FACTORS,
)
from outply.games.dealt import below, mixed, next_roll

MOST_SCORELESS = 6


class Position(Simulated):
    lexicon: IntTable
    turn: int = CHANCE
    due: int = 0
    """The player whose move is next."""
    board: list[int] = [0] * (SQUARES // 8 + 1)
    """Eight squares in each."""
    racks: list[int] = [0, 0]
    owed: list[int] = [RACK, RACK]
    """How many tiles each player has yet to draw, or holds without anyone's knowing which."""
    pool: list[int] = list(COUNTS)
    """By letter: the bag, with what is owed."""
    pooled: int = sum(COUNTS)
    aside: int = 0
    """Exchanged tiles, which go back once the new ones are drawn."""
    scores: list[int] = [0, 0]
    scoreless: int = 0
    has_ended: bool = False
    last: int = 0
    """The last move, without its tiles if they are secret, and then with their number."""
    memories: list[int] = [0, 0]
    """A digest of what each player has seen before."""

    def tile_at(self, square: int) -> int:
        return self.board[square >> 3] >> 6 * (square & 7) & 63 if square >= 0 else 0

    def put(self, square: int, tile: int) -> None:
        self.board[square >> 3] |= tile << 6 * (square & 7)

    def in_bag(self) -> int:
        return self.pooled - self.owed[0] - self.owed[1]

    def laid(self, move: int) -> Iterator[tuple[int, int]]:
        """Each square of a placement, with its tile."""
        square, step = move & 255, SIDE if move & DOWN else 1
        for tile in tiles.each_of(move >> TILES):
            while self.tile_at(square):
                square += step
            yield square, tile
            square += step

    def _points_around(self, square: int, step: int) -> int:
        """Of the tiles on one side, or -1 if there are none."""
        points, at = -1, tiles.neighbour(square, step)
        while tile := self.tile_at(at):
            points, at = max(points, 0) + POINTS[tile], tiles.neighbour(at, step)
        return points

    def score_of(self, move: int) -> int:
        if not tiles.is_placement(move):
            return 0
        along, across = (SIDE, 1) if move & DOWN else (1, SIDE)
        word, factor = max(self._points_around(move & 255, -along), 0), 1
        others = BINGO * (tiles.size_of(move >> TILES) == RACK)
        for square, tile in self.laid(move):
            own = POINTS[tile] * LETTER_FACTORS[square]
            word += own + max(self._points_around(square, along), 0)
            factor *= WORD_FACTORS[square]
            one, other = self._points_around(square, across), self._points_around(square, -across)
            if max(one, other) >= 0:
                others += (own + max(one, 0) + max(other, 0)) * WORD_FACTORS[square]
        return word * factor + others

    def play(self, move: int) -> None:
        if self.turn == CHANCE:
            self.draw(1 - self.due if self.owed[1 - self.due] else self.due, move >> TILES)
        else:
            self._make(move)
        if not self.has_ended and self.owed[0] + self.owed[1]:
            self.turn = CHANCE
            return
        self.go_on()
        if self.scoreless == MOST_SCORELESS:
            self.has_ended = True
            for player in range(2):
                self.scores[player] -= tiles.points_of(self.racks[player])

    def go_on(self) -> None:
        self._give_back(self.aside)
        self.turn, self.aside = self.due, 0

    def _make(self, move: int) -> None:
        player, row, score = self.due, move >> TILES, self.score_of(move)
        count, is_placement = tiles.size_of(row), tiles.is_placement(move)
        self.last = move if is_placement else move & 255 | count << TILES
        self.memories[player] = mixed(mixed(self.memories[player], self.racks[player]), move)
        self.memories[1 - player] = mixed(self.memories[1 - player], self.last)
        for tile in tiles.each_of(row):
            self.racks[player] = tiles.without_tile(self.racks[player], tiles.unplayed(tile))
        if is_placement:
            for square, tile in self.laid(move):
                self.put(square, tile)
        self.aside = 0 if is_placement else row
        self.owed[player] += min(count, self.in_bag())
        self.scores[player] += score
        self.due, self.scoreless = 1 - player, 0 if score else self.scoreless + 1
        if not self.racks[player] and not self.owed[player]:
            self.scores[player] += 2 * self.points_against(player)
            self.has_ended, self.scoreless = True, 0

    def points_against(self, player: int) -> int:
        """Of all the tiles that it cannot see."""
        pooled = sum(self.pool[letter] * POINTS[letter] for letter in range(KINDS))
        return pooled + tiles.points_of(self.racks[1 - player])

    def draw(self, player: int, tile: int) -> None:
        self.racks[player] = tiles.with_tile(self.racks[player], tile)
        self.pool[tile & LETTER] -= 1
        self.pooled -= 1
        self.owed[player] -= 1

    def _give_back(self, row: int) -> None:
        for tile in tiles.each_of(row):
            self.pool[tile & LETTER] += 1
            self.pooled += 1

    def forget_rack(self, player: int) -> None:
        self._give_back(self.racks[player])
        self.owed[player] += tiles.size_of(self.racks[player])
        self.racks[player] = 0

    def odds(self, move: int) -> int:
        return self.pool[move >> TILES & LETTER]

    def is_over(self) -> bool:
        return self.has_ended

    def utility(self) -> int:
        return self.scores[0] - self.scores[1]

    def view(self, player: int) -> tuple[int, ...]:
        """The first state's board is in the memory, like every move since."""
        scores = self.scores[0], self.scores[1]
        return self.memories[player], self.racks[player], self.due, *scores

    def resample(self, player: int, roll: int) -> None:
        self.forget_rack(other := 1 - player)
        while self.owed[other]:
            roll = next_roll(roll)
            left, letter = below(roll, self.pooled), 0
            while left >= self.pool[letter]:
                left, letter = left - self.pool[letter], letter + 1
            self.draw(other, letter or BLANK)
        self.memories[other] = mixed(self.memories[player], 1)

    def is_open(self) -> bool:
        return not self.in_bag() and not self.owed[self.due]

    def table_key(self) -> tuple[int, ...]:
        facts = self.utility(), self.scoreless, self.due, self.aside, self.owed[0], self.owed[1]
        return *self.board, self.racks[0], self.racks[1], *facts

    def move_priority(self, move: int) -> int:
        goes_out = tiles.size_of(move >> TILES) == tiles.size_of(self.racks[self.due])
        return self.score_of(move) + 100 * goes_out if tiles.is_placement(move) else 0
