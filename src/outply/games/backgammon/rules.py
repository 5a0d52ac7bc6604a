"""The rules of money play without the cube. A move is a roll, such as 31, or its whole play."""

from outply.core.game import CHANCE, Game
from outply.games.backgammon import plays
from outply.games.backgammon.plays import BAR, CHECKERS, HOME, OFF, Checkers

ROLLS = [10 * high + low for high in range(1, 7) for low in range(1, high + 1)]
OPENING_ROLLS = [10 * one + other for one in range(1, 7) for other in range(1, 7) if one != other]
"""X's die and then O's. The higher one plays them both."""
OPENING = -1


class Rules(Game):
    player_names = ("X", "O")
    runtime_checks = False

    words: list[int]
    """Two for each side's checkers."""
    roller: int
    roll: int
    """The higher die first. Before it is made it is 0, or OPENING."""

    def checkers(self, side: int) -> Checkers:
        return self.words[2 * side], self.words[2 * side + 1]

    def place(self, side: int, checkers: Checkers) -> None:
        self.words[2 * side], self.words[2 * side + 1] = checkers

    def moves(self) -> list[int]:
        if self.turn == CHANCE:
            return list(OPENING_ROLLS) if self.roll == OPENING else list(ROLLS)
        own, other = self.checkers(self.roller), self.checkers(1 - self.roller)
        return plays.legal_plays(own, other, self.roll // 10, self.roll % 10)

    def odds(self, move: int) -> int:
        return 2 if move % 11 else 1

    def play(self, move: int) -> None:
        if self.turn == CHANCE:
            one, other = divmod(move, 10)
            self.roller = int(other > one) if self.roll == OPENING else self.roller
            self.roll, self.turn = 10 * max(one, other) + min(one, other), self.roller
            return
        own, theirs = self.checkers(self.roller), self.checkers(1 - self.roller)
        while move:
            source = move >> 3 & 31
            target, move = max(source - (move & 7), OFF), move >> 8
            own = plays.moved(own, source, target)
            if target != OFF and plays.count(theirs, BAR - target):
                theirs = plays.moved(theirs, BAR - target, BAR)
        self.place(self.roller, own)
        self.place(1 - self.roller, theirs)
        self.roller, self.roll, self.turn = 1 - self.roller, 0, CHANCE

    def borne_off(self, side: int) -> int:
        return plays.count(self.checkers(side), OFF)

    def is_over(self) -> bool:
        return self.borne_off(0) == CHECKERS or self.borne_off(1) == CHECKERS

    def utility(self) -> int:
        loser = int(self.borne_off(0) == CHECKERS)
        is_trapped = plays.holding(self.checkers(loser), 1) >> BAR - HOME != 0
        stake = 1 if self.borne_off(loser) else 3 if is_trapped else 2
        return stake if loser else -stake

    def value_bounds(self) -> tuple[int, int]:
        return -1 if self.borne_off(0) else -3, 1 if self.borne_off(1) else 3

    def table_key(self) -> tuple[int, int, int, int]:
        first = self.words[0] << 8 | self.roll + 1 << 1 | self.roller
        return first, self.words[1], self.words[2], self.words[3]
