"""Adjudication in Go: dead stones, the final count, and when to pass or resign."""

import functools

from outply.core import hooks
from outply.games.go import Go
from outply.games.go.chains import BLACK, EDGE, EMPTY, WHITE
from outply.games.go.rules import PASS
from outply.games.go.status import Status
from outply.games.spec import Adjudicator, Playouts

_PLAYOUTS, _FEW_PLAYOUTS, _INTERPRETED_PLAYOUTS = 600, 100, 4
_READING, _QUICK_READING = 4000, 150
_SETTLED = 0.75
"""The share of playouts in which a point must go to its owner."""
_HOPELESS, _LEAST_SIMULATIONS = -0.92, 300


class GoAdjudicator(Adjudicator):
    caveat = "if every stone counts as alive"
    method = "counted after removing dead stones"

    def __init__(self, state: Go, playouts: Playouts, *, interpret: bool) -> None:
        self.state, self.playouts, self.interpret = state, playouts, interpret

    def _count(self, playouts: int, reading: int) -> "Count":
        start, boards = self.state.unclaimed(), list[list[int]]()
        start.playouts = "shapes"
        each = _INTERPRETED_PLAYOUTS if self.interpret else playouts // 2
        for start.turn in (0, 1):
            boards += self.playouts(start, "cells", each)
        return Count(self.state, boards, reading)

    @functools.cached_property
    def count(self) -> "Count":
        return self._count(_PLAYOUTS, _READING)

    def is_required(self) -> bool:
        return self.state.counts_territory()

    def margin(self) -> float:
        return self.count.margin

    def groups(self, status: str) -> list[list[str]]:
        name = hooks.move_name.of(self.state)
        return [list(map(name, chain)) for chain in self.count.chains[status]]

    def territory(self, player: int) -> list[str]:
        return list(
            map(hooks.move_name.of(self.state), self.count.territory((BLACK, WHITE)[player]))
        )

    def remark(self) -> str:
        return f"Dead stones: {' '.join(map(' '.join, self.groups('dead'))) or 'none'}."

    def fitting_moves(self, *, clean_up: bool) -> list[int] | None:
        """A pass once it has won, and none that would end in a loss."""
        state = self.state
        if not state.passes and (clean_up or not self._is_well_on()):
            return None
        count = self._count(_FEW_PLAYOUTS, _QUICK_READING)
        margin = -count.margin if state.turn else count.margin
        # Where territory counts, to play on after a pass may cost a point a move.
        can_end = state.counts_territory() and state.passes and self._is_well_on()
        if margin > 0 and not clean_up and (can_end or count.is_settled):
            return [PASS]
        if margin < 0 and state.passes and not count.is_settled:
            return [move for move in state.moves() if move != PASS] or None
        return None

    def should_resign(self, move: int, value: float, nodes: int) -> bool:
        is_sure = nodes >= _LEAST_SIMULATIONS and move != PASS
        if not (value < _HOPELESS and is_sure and self._is_well_on()):
            return False
        # The search may misread a seki, and it pays with territory for each dead stone it takes.
        count = self._count(_FEW_PLAYOUTS, _QUICK_READING)
        is_behind = (-count.margin if self.state.turn else count.margin) < 0
        return is_behind or not (self.state.counts_territory() or count.chains["seki"])

    def _is_well_on(self) -> bool:
        return 4 * self.state.empty_count < 3 * self.state.size**2


class Count:
    """The count of a game of Go as it stands, from who gets each point in playouts."""

    def __init__(self, state: Go, boards: list[list[int]], reading: int) -> None:
        import numpy as np  # `outply gtp` must answer before NumPy has loaded.

        self._state, cells = state, np.array(boards)
        stones = np.where(cells == EDGE, EMPTY, cells)
        beside = (np.roll(stones, step, axis=1) for step in state.neighbours(0))
        owners = np.where(cells == EMPTY, functools.reduce(np.bitwise_or, beside), cells)
        self._shares = {x: (owners == x).mean(axis=0).tolist() for x in (BLACK, WHITE, EDGE)}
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

    def territory(self, colour: int) -> list[int]:
        state = self._cleared(self._state)
        owners, lost = state.owners(), self._status.seki_eyes * state.counts_territory()
        return [x for x in self._points(~lost) if state.cells[x] == EMPTY and owners[x] == colour]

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
