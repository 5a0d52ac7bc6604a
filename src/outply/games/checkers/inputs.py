"""What the network sees. The board is turned so that the mover is Black."""

from outply.core.network_hooks import Bits
from outply.games.checkers.board import packed, turned
from outply.games.checkers.evaluation import Evaluation


class Inputs(Evaluation):
    def network_side(self) -> int:
        return self.turn

    def network_inputs(self) -> tuple[Bits, Bits]:
        own, enemy, kings = self.sides[self.turn], self.sides[1 - self.turn], self.kings
        if self.turn:
            own, enemy, kings = turned(own), turned(enemy), turned(kings)
        own, enemy, kings = packed(own), packed(enemy), packed(kings)
        return (
            Bits(0, own & ~kings | (enemy & ~kings) << 32),
            Bits(64, own & kings | (enemy & kings) << 32),
        )
