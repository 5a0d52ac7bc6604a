"""The hook by which a game tells which positions its evaluation gets wrong alike."""

from collections.abc import Iterable

from outply.core import hooks
from outply.core.game import Game

structures = hooks.Hook[Iterable[int]](
    "structures", hooks.Group.SELECTIVE, declared_by="Structured", is_auxiliary=True
)


@hooks.declaration
class Structured(Game):
    """The base class of a game that defines `structures`."""

    def structures(self) -> Iterable[int]:
        """An int for each of a few parts of the position that change slowly, such as the pawns."""
        return ()
