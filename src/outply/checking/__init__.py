"""`check`: finds mistakes in a game's rules, and tells how hard the game is."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from outply.core.arguments import whole_number
from outply.core.game import Game

if TYPE_CHECKING:
    from outply.checking.report import Report


def check(
    state: Game,
    *,
    playouts: int = 200,
    seed: int = 0,
    interpret: bool = False,
    progress: Callable[[str], None] | None = None,
) -> "Report":
    """Play seeded random games from a state, and report what is wrong with the rules.

    A faulty game raises nothing: its report is false. With `interpret`, nothing is compiled.
    """
    from outply.checking.stages import examine

    playouts = whole_number("playouts", playouts, 1, 1_000_000)
    seed = whole_number("seed", seed, -(1 << 63), 1 << 63)
    return examine(state, playouts, seed, interpret, progress or (lambda text: None))
