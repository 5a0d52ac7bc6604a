"""The evaluation. It sees both armies, so it is for guesses. Each army has weights of its own."""

from collections.abc import Iterator

from outply.games.feature_names import FeatureNames
from outply.games.hidden_army.pieces import (
    ARMIES,
    BOMB,
    FLAG,
    LAKE,
    MARSHAL,
    MINER,
    MOVED,
    RANK,
    RANK_NAMES,
    RANKS,
    RED,
    SHOWN,
    SPY,
    SQUARES,
    distance,
    is_mobile,
)
from outply.games.hidden_army.rules import BATTLE, Rules

_OWN = FeatureNames()
PIECE = _OWN.add("{}", RANK_NAMES[1:]) - 1
SECRET = _OWN.add("unshown {}", RANK_NAMES[1:]) - 1
_UNMOVED = _OWN.add("piece that could yet be a bomb")
_TEMPO = _OWN.add("the move")
SUPREMACY = _OWN.add("piece, over one more than the enemies that it does not outrank")
_SPY_HAS_PREY = _OWN.add("spy, with the enemy's marshal alive")
_HAS_MINER = _OWN.add("a miner, with an enemy bomb left")
_FEW = _OWN.add("at most {} that can move", (1, 2, 3))
_NEAR_FLAG = _OWN.add("nearness to the enemy's flag")
NAMES = FeatureNames(f"{army}: {name}" for army in ARMIES for name in _OWN)
WIN = 1500
"""What a win counts for beside an estimate."""


class Evaluation(Rules):
    first_weight: int
    """The place of this army's first."""

    feature_weights = NAMES.fitted(__package__)
    evaluation_unit = 50

    def features(self) -> Iterator[tuple[int, float]]:
        if self.changes == BATTLE:
            yield self.first_weight + _TEMPO, -1.0 if self.turn else 1.0
            for player in range(2):
                for place, amount in self._features_of(player):
                    yield self.first_weight + place, -float(amount) if player else float(amount)

    def _features_of(self, player: int) -> Iterator[tuple[int, float]]:
        own, theirs, alive = RANKS * player, RANKS * (1 - player), self.alive
        rivals = 1
        for rank in range(BOMB, FLAG, -1):
            yield PIECE + rank, float(alive[own + rank])
            yield SECRET + rank, float(self.unshown[own + rank])
            if rank < BOMB:
                rivals += alive[theirs + rank]
                yield SUPREMACY, alive[own + rank] / rivals
        yield _SPY_HAS_PREY, float(alive[own + SPY] * alive[theirs + MARSHAL])
        yield _HAS_MINER, float(alive[own + MINER] * alive[theirs + BOMB] > 0)
        count = self.mobile_count(player)
        for most in range(max(count, 1), 4):
            yield _FEW + most - 1, 1.0
        flag, nearest, unmoved = self.flag_of(1 - player), SQUARES, 0
        for square in range(SQUARES):
            if (cell := self.board[square]) & LAKE == RED << player and is_mobile(cell):
                nearest = min(nearest, distance(square, flag))
                unmoved += not cell & (MOVED | SHOWN)
        yield _UNMOVED, float(unmoved)
        yield _NEAR_FLAG, 3 / (nearest + 2)

    def flag_of(self, player: int) -> int:
        for square in range(SQUARES):
            if self.board[square] & (LAKE | RANK) == RED << player | FLAG:
                return square
        return 0

    def value_bounds(self) -> tuple[int, int]:
        return -1, 1

    def playout_score(self) -> float:
        return WIN * self.utility()
