"""Games as people end them. Only Go needs it: its dead stones, and when to pass or resign."""

import functools

import numpy as np

from outply import wording
from outply.game import Game
from outply.games.checkers import Checkers
from outply.games.chess import Chess
from outply.games.go import Go
from outply.games.go.chains import BLACK, EDGE, EMPTY, WHITE
from outply.games.go.rules import PASS
from outply.result import Result
from outply.searching.simulating import Endings

_PLAYOUTS, _FEW_PLAYOUTS, _INTERPRETED_PLAYOUTS = 600, 100, 4
_DEAD, _SETTLED = 0.6, 0.75
"""The share of playouts in which the other side must get a stone's point; and any point's owner."""
_HOPELESS, _LEAST_SIMULATIONS = -0.92, 300


class Judgement:
    """From who gets each point in playouts. They leave a seki alone, unless it is of few stones."""

    def __init__(self, state: Go, playouts: int = _PLAYOUTS, *, interpret: bool = False) -> None:
        self._state = state
        count = _INTERPRETED_PLAYOUTS if interpret else playouts // 2
        start = state.unclaimed()
        start.playouts, boards = "shapes", []
        for start.turn in (0, 1):
            boards += Endings(start, "cells", count, interpret=interpret).run()
        cells = np.array(boards)
        stones = np.where(cells == EDGE, EMPTY, cells)
        beside = (np.roll(stones, step, axis=1) for step in state.neighbours(0))
        owners = np.where(cells == EMPTY, functools.reduce(np.bitwise_or, beside), cells)
        self._shares = {each: (owners == each).mean(axis=0) for each in (BLACK, WHITE, EDGE)}

    @functools.cached_property
    def chains(self) -> dict[str, list[list[int]]]:
        """Those that are alive, dead and in seki."""
        state, stones = self._state, dict[int, list[int]]()
        for point in state.points():
            if state.heads[point]:
                stones.setdefault(state.heads[point], []).append(point)
        found: dict[str, list[list[int]]] = {"alive": [], "dead": [], "seki": []}
        for head, chain in stones.items():
            near = [each for point in chain for each in state.neighbours(point)]
            is_dead = self._shares[EDGE - state.cells[head]][chain].mean() > _DEAD
            is_shared = any(state.cells[x] == EMPTY and self._shares[EDGE][x] > _DEAD for x in near)
            found["dead" if is_dead else "seki" if is_shared else "alive"].append(chain)
        return found

    @functools.cached_property
    def _cleared(self) -> Go:
        state = self._state.copy()
        for chain in self.chains["dead"]:
            state.take(chain[0])
        return state

    @property
    def margin(self) -> float:
        """Black's, with the dead stones taken off."""
        return self._cleared.utility()

    @property
    def is_settled(self) -> bool:
        """Whether each point already belongs to whoever would get it."""
        owners = self._cleared.owners()
        return all(
            owners[point] and self._shares[owners[point]][point] > _SETTLED
            for point in self._state.points()
        )


def takes_judgement(state: Game) -> bool:
    return isinstance(state, Go)


def outcome(state: Game) -> str:
    """How a finished game ended, without a full stop."""
    if not isinstance(state, Go):
        utility = state.utility()
        stake = f" by {abs(utility):g}" if abs(utility) not in (0, 1) else ""
        reason = f": {state.ending()}" if isinstance(state, Chess | Checkers) else ""
        return wording.ending(state, utility) + stake + reason
    judgement = Judgement(state)
    dead = " ".join(state.move_name(point) for chain in judgement.chains["dead"] for point in chain)
    margin = f" by {abs(judgement.margin):g}" if judgement.margin else ""
    return f"Dead stones: {dead or 'none'}. {wording.ending(state, judgement.margin)}{margin}"


def fitting_moves(state: Game, *, clean_up: bool, interpret: bool = False) -> list[int] | None:
    """The moves to search, if not all: a pass once it has won, and none that would end in a loss.

    To `clean_up` is to play on until the dead stones are captured.
    """
    if not isinstance(state, Go) or (not state.passes and (clean_up or not _is_well_on(state))):
        return None
    judgement = Judgement(state, _FEW_PLAYOUTS, interpret=interpret)
    margin = -judgement.margin if state.turn else judgement.margin
    if margin > 0 and not clean_up and judgement.is_settled:
        return [PASS]
    if margin < 0 and state.passes and not judgement.is_settled:
        return [move for move in state.moves() if move != PASS] or None
    return None


def should_resign(state: Game, result: Result) -> bool:
    value = -result.value if state.turn else result.value
    is_sure = result.nodes >= _LEAST_SIMULATIONS and result.move != PASS
    return value < _HOPELESS and is_sure and isinstance(state, Go) and _is_well_on(state)


def _is_well_on(state: Go) -> bool:
    return 4 * state.empty_count < 3 * state.size**2


def score_text(margin: float) -> str:
    return f"{'B' if margin > 0 else 'W'}+{abs(margin):g}" if margin else "0"
