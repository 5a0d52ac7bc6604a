"""The spec of Leduc poker, with its clickable board."""

from outply.games.leduc import Leduc
from outply.games.poker_board import PokerBoard
from outply.games.spec import GameSpec


class LeducBoard(PokerBoard):
    def stake(self, player: int) -> int:
        return int(self.state.stakes[player])


SPEC = GameSpec(Leduc, "Leduc poker", LeducBoard)
