"""A mixed strategy for both players: what `solve` finds where information is hidden.

What needs NumPy is imported on first use.
"""

import os
import random
from pathlib import Path
from typing import Any

from outply.algorithms.cfr.strategy_table import StrategyTable
from outply.core import files
from outply.core.game import CHANCE, Game
from outply.errors import OptionError
from outply.render import convergence

_SIMULATIONS_PER_MOVE, _SEARCH_SECONDS = 1000, 1.0


class Strategy(StrategyTable):
    """It prints as a table. Call it with a state for a move, which it draws at random."""

    def policy(self, state: Game) -> dict[Any, float]:
        """Each legal move's probability. Where a sampled strategy lacks the view, it searches."""
        if state.is_over() or state.turn == CHANCE:
            raise OptionError("No player is to move in this state.")
        moves, sided = list(state.moves()), _sided(state)
        if self._lacks(sided):
            from outply.algorithms.ismcts.driver import best_move

            best = best_move(
                getattr(state, "_seated", state),
                _SIMULATIONS_PER_MOVE * len(moves),
                _SEARCH_SECONDS,
            )
            return {move: float(move == best) for move in moves}
        return dict(zip(moves, self._shares(sided, moves), strict=True))

    def __call__(self, state: Game) -> Any:
        policy = self.policy(state)
        return random.choices(list(policy), list(policy.values()))[0]

    def svg(self) -> str:
        """A plot of `history`."""
        if not self.history:
            raise OptionError("A sampled strategy has no exploitability to plot.")
        return convergence.draw(self.history)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the strategy to .json, its table to .txt, or its plot to .svg."""
        from outply.engine import strategy_files

        form = suffix_of(path)
        if form == ".json":
            files.write_text(path, strategy_files.write(self, self._first))
        else:
            files.write_text(path, (self.svg() if form == ".svg" else str(self)) + "\n")

    @staticmethod
    def load(path: str | os.PathLike[str], state: Game) -> "Strategy":
        """Raises LoadError if the file is damaged, or was saved for other rules."""
        from outply.engine import strategy_files

        return strategy_files.read(Path(path).expanduser(), _sided(state), Strategy)


def _sided(state: Game) -> Game:
    from outply.interop.two_sided import two_sided

    return two_sided(state, "a strategy") if isinstance(state, Game) else state


def suffix_of(path: str | os.PathLike[str]) -> str:
    return files.suffix_among(path, ".json", ".txt", ".svg")
