"""The hooks of a game that is best searched by `rollouts`, and whose players give things away."""

from collections.abc import Sequence
from typing import Any, ClassVar

from outply.core import hooks
from outply.core.game import Game
from outply.errors import RulesError

SETTINGS = "rollout_width", "rollout_depth", "temperature"
move_merits = hooks.Hook[Sequence[float]](
    "move_merits", hooks.Group.SIMULATION, declared_by="Simulated"
)
is_open = hooks.Hook[bool]("is_open", hooks.Group.SIMULATION, declared_by="Simulated")


@hooks.declaration
class Simulated(Game):
    """The base class of a game for which `search` is to simulate the likeliest few moves."""

    rollout_width: ClassVar[int] = 5
    """How many moves are tried."""
    rollout_depth: ClassVar[int | None] = None
    """How many moves of the players a rollout has, with the one that is tried."""
    temperature: ClassVar[float | None] = None
    """With this much more merit, a move is taken to be chosen e times as often."""

    def move_merits(self) -> Sequence[float]:
        """What each of `moves()` is worth to the mover, by what it sees, as `evaluate` counts."""
        return ()

    def is_open(self) -> bool:
        """Whether nothing is hidden any more, and chance will not move again."""
        return False


def setting(state: Any, name: str) -> Any:
    """Any other game may use these names for its own ends."""
    return getattr(state if isinstance(state, Simulated) else Simulated, name)


def require_settings(state: Any) -> None:
    for name in SETTINGS:
        value, kind = setting(state, name), "number" if name == "temperature" else "whole number"
        is_number = isinstance(value, int) or (isinstance(value, float) and kind == "number")
        if not ((is_number and value > 0) or value is getattr(Simulated, name)):
            raise RulesError(
                f"{type(state).__name__}.{name} must be a {kind} above 0, not {value!r}."
            )
