"""An export for another Python program: the machine code that searches of the game need."""

import contextlib
import warnings
from pathlib import Path

from outply.core import hooks
from outply.core.game import CHANCE, Game
from outply.core.random_play import sample
from outply.engine.engine import search
from outply.errors import InterpretedWarning, OptionError, UnsuitableGameError
from outply.native import carried

_PLIES, _SEARCHES, _NODES = 300, 12, 300


def write(start: Game, folder: Path, algorithm: str) -> list[Path]:
    """It searches some positions of random games, since their fields may differ in type."""
    states = [hooks.copy(x) for x, moves in sample(start, _PLIES) if moves and x.turn != CHANCE]
    states = [start, *states[:2], *states[:: len(states) // _SEARCHES + 1]]
    with carried.writing_to(folder) as written, warnings.catch_warnings():
        warnings.simplefilter("error", InterpretedWarning)
        try:
            for state in states:
                search(state, nodes=_NODES, algorithm=algorithm, tables=False)
                with contextlib.suppress(OptionError):  # Not every algorithm takes a depth.
                    search(state, depth=1, nodes=_NODES, algorithm=algorithm, tables=False)
        except InterpretedWarning as warning:
            raise UnsuitableGameError(f"There is nothing to export. {warning}") from None
        return sorted(written)
