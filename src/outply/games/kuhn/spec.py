"""The spec of Kuhn poker, with its clickable board."""

from outply.games.kuhn import Kuhn
from outply.games.poker_board import PokerBoard
from outply.games.spec import GameSpec


class KuhnBoard(PokerBoard):
    def stake(self, player: int) -> int:
        return 1 + sum(action in ("bet", "call") for action in self.state.actions[player::2])


SPEC = GameSpec(Kuhn, "Kuhn poker", KuhnBoard)
