"""Games as people end them. Only Go needs it: its dead stones, and when to pass or resign."""

import functools

import numpy as np

from outply.algorithms.mcts.driver import Endings
from outply.core import hooks
from outply.core.game import Game
from outply.engine import descriptions
from outply.engine.result import Result
from outply.games.checkers import Checkers
from outply.games.chess import Chess
from outply.games.go import Go
from outply.games.go.chains import BLACK, EDGE, EMPTY, WHITE
from outply.games.go.rules import PASS
from outply.games.go.status import Status
from outply.interop.efg.game import even_utility

_PLAYOUTS, _FEW_PLAYOUTS, _INTERPRETED_PLAYOUTS = 600, 100, 4
_READING, _QUICK_READING = 4000, 150
_SETTLED = 0.75
"""The share of playouts in which a point must go to its owner."""
_HOPELESS, _LEAST_SIMULATIONS = -0.92, 300


class Judgement:
    """The count of a game of Go as it stands, from who gets each point in playouts."""

    def __init__(self, state: Go, *, quick: bool = False, interpret: bool = False) -> None:
        self._state = state
        playouts, reading = (_FEW_PLAYOUTS, _QUICK_READING) if quick else (_PLAYOUTS, _READING)
        count = _INTERPRETED_PLAYOUTS if interpret else playouts // 2
        start = state.unclaimed()
        start.playouts, boards = "shapes", []
        for start.turn in (0, 1):
            boards += Endings(start, "cells", count, interpret=interpret).run()
        cells = np.array(boards)
        stones = np.where(cells == EDGE, EMPTY, cells)
        beside = (np.roll(stones, step, axis=1) for step in state.neighbours(0))
        owners = np.where(cells == EMPTY, functools.reduce(np.bitwise_or, beside), cells)
        self._shares = {
            each: (owners == each).mean(axis=0).tolist() for each in (BLACK, WHITE, EDGE)
        }
        self._status = Status(state, self._shares, reading)

    def _points(self, bits: int) -> list[int]:
        return [point for point in self._state.points() if bits >> point & 1]

    @functools.cached_property
    def chains(self) -> dict[str, list[list[int]]]:
        """Those that are alive, dead and in seki."""
        status = self._status
        found: dict[str, list[list[int]]] = {"alive": [], "dead": [], "seki": []}
        for chain in sorted(status.chains, key=lambda chain: chain & -chain):
            kind = "dead" if chain & status.dead else "seki" if chain & status.seki else "alive"
            found[kind].append(self._points(chain))
        return found

    def _cleared(self, state: Go) -> Go:
        state = hooks.copy(state)
        for point in self._points(self._status.dead):
            if state.cells[point] == self._state.cells[point]:
                state.take(point)
        return state

    def _finished(self) -> Go:
        """With the neutral points filled in turn, and the connections made that this forces.

        A record often stops before that. By area, two passes have given those points up.
        """
        state, status = hooks.copy(self._state), self._status
        if state.is_over() and not state.counts_territory():
            return state
        dame = [x for x in self._points(status.dame) if x not in self.shared_liberties]
        living = self._points(sum(status.chains) & ~status.dead & ~status.seki)
        state.passes = 0
        while dame and not state.is_over():
            state.play(move := state.closing_move(dame, living))
            living += [move] * (move != PASS)
        return state

    @functools.cached_property
    def margin(self) -> float:
        """Black's, with the dead stones taken off."""
        status, margin = self._status, self._cleared(self._finished()).utility()
        if self._state.counts_territory():  # An eye in seki gives neither territory nor prisoners.
            for sign, colour in ((1, BLACK), (-1, WHITE)):
                eyes = status.seki_eyes & status.territories[colour]
                margin -= sign * (eyes.bit_count() + (eyes & status.dead).bit_count())
        return margin

    @functools.cached_property
    def shared_liberties(self) -> set[int]:
        """The neutral points that touch no stones but those in seki."""
        state, seki = self._state, self._status.seki
        near = {
            point: [seki >> each & 1 for each in state.neighbours(point) if state.heads[each]]
            for point in self._points(self._status.territories[EDGE])
        }
        return {point for point, in_seki in near.items() if in_seki and all(in_seki)}

    @property
    def is_settled(self) -> bool:
        """Whether each point already belongs to whoever would get it."""
        owners, status = self._cleared(self._state).owners(), self._status
        return all(
            owners[point] and self._shares[owners[point]][point] > _SETTLED
            for point in self._points(~(status.seki | status.seki_eyes))
            if point not in self.shared_liberties
        )


def takes_judgement(state: Game) -> bool:
    return isinstance(state, Go)


def outcome(state: Game) -> str:
    """How a finished game ended, without a full stop."""
    if not isinstance(state, Go):
        utility = state.utility()
        is_plain = abs(utility) in (0, 1) or even_utility(state)
        stake = "" if is_plain else f" by {abs(utility):g}"
        reason = f": {state.ending()}" if isinstance(state, Chess | Checkers) else ""
        return descriptions.ending(state, utility) + stake + reason
    judgement = Judgement(state)
    dead = " ".join(
        hooks.move_name(state, point) for chain in judgement.chains["dead"] for point in chain
    )
    margin = f" by {abs(judgement.margin):g}" if judgement.margin else ""
    return f"Dead stones: {dead or 'none'}. {descriptions.ending(state, judgement.margin)}{margin}"


def fitting_moves(state: Game, *, clean_up: bool, interpret: bool = False) -> list[int] | None:
    """The moves to search, if not all: a pass once it has won, and none that would end in a loss.

    To `clean_up` is to play on until the dead stones are captured.
    """
    if not isinstance(state, Go) or (not state.passes and (clean_up or not _is_well_on(state))):
        return None
    judgement = Judgement(state, quick=True, interpret=interpret)
    margin = -judgement.margin if state.turn else judgement.margin
    # Where territory counts, to play on after a pass may cost a point a move.
    can_end = state.counts_territory() and state.passes and _is_well_on(state)
    if margin > 0 and not clean_up and (can_end or judgement.is_settled):
        return [PASS]
    if margin < 0 and state.passes and not judgement.is_settled:
        return [move for move in state.moves() if move != PASS] or None
    return None


def should_resign(state: Game, result: Result) -> bool:
    value = -result.value if state.turn else result.value
    is_sure = result.nodes >= _LEAST_SIMULATIONS and result.move != PASS
    if not (value < _HOPELESS and is_sure and isinstance(state, Go) and _is_well_on(state)):
        return False
    # The search may misread a seki, and it pays with territory for each dead stone that it takes.
    judgement = Judgement(state, quick=True, interpret=not result.compiled)
    is_behind = (-judgement.margin if state.turn else judgement.margin) < 0
    return is_behind or not (state.counts_territory() or judgement.chains["seki"])


def _is_well_on(state: Go) -> bool:
    return 4 * state.empty_count < 3 * state.size**2


def score_text(margin: float) -> str:
    return f"{'B' if margin > 0 else 'W'}+{abs(margin):g}" if margin else "0"
