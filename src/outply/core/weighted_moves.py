"""The hook of a game whose priors and playouts are learned from the features of its moves."""

from collections.abc import Iterable
from typing import Any

from outply.core import hooks
from outply.core.game import Game
from outply.core.weights import weight_of

move_features = hooks.Hook[Iterable[int]](
    "move_features", hooks.Group.PLAYOUTS, declared_by="WeightedMoves", is_auxiliary=True
)
_PLAYOUTS_PER_LOGIT = 6


@hooks.declaration
class WeightedMoves(Game):
    """The base class of a game whose `feature_weights` are those of `move_features`."""

    def move_features(self, move: Any) -> Iterable[int]:
        """The places among `feature_weights` of the features that a move has."""
        return ()

    def move_prior(self, move: Any) -> float:
        """Six playouts for each 1 in the sum of the move's weights."""
        logit = 0.0
        for place in move_features(self, move):
            logit += weight_of(self, place)
        return _PLAYOUTS_PER_LOGIT * logit
