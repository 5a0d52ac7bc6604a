"""The analysis of one slice of a game that has an index. Other slices are read from a shelf."""

from typing import Any

import numpy as np

from outply.algorithms.retrograde import graph as g
from outply.algorithms.retrograde.analysis import (
    BYTES_PER_LINK,
    BYTES_PER_NODE,
    Analysis,
    Interruption,
)
from outply.core import hooks
from outply.core.game import Game
from outply.native.program import Backend
from outply.native.record import new_words
from outply.runtime import rule_errors
from outply.runtime.budget import Budget
from outply.runtime.tablebase_probe import MAX_SLICES, Shelf

_SAMPLES = 2003


class SliceAnalysis(Analysis):
    """It serves for one call of one method."""

    def __init__(
        self, backend: Backend, state: Game, budget: Budget, shelf: Shelf, number: int, size: int
    ) -> None:
        super().__init__(backend, state, budget)
        graph = self.graph
        graph.states = backend.new_states(g.FIRST_NODE)
        graph.states[g.TEMPLATE] = state
        graph.number, graph.size, graph.shelf = number, size, shelf
        graph.wanted = new_words(MAX_SLICES)

    @property
    def wanted(self) -> set[int]:
        """The slices that it was seen to lead to, and that the shelf lacked."""
        return set(np.flatnonzero(np.asarray(self.graph.wanted)).tolist())

    def scout(self) -> int:
        """Look at a sample. Returns about how many bytes `solve` needs."""
        step = self.graph.size // _SAMPLES | 1
        self._expand(g.SCOUT, step)
        return BYTES_PER_NODE * self.graph.size + BYTES_PER_LINK * self.graph.link_count * step

    def solve(self) -> bool:
        """False if it must wait for a slice that is `wanted`."""
        self._make_room(self.graph.size)
        try:
            self._expand(g.COUNT)
        except Interruption:
            return False
        self._settle()
        return True

    def check(self) -> int | None:
        """The first index whose entry does not follow from its moves, or leads to no table."""
        try:
            self._expand(g.CHECK)
        except Interruption:
            return self.graph.node
        return None

    def origin_of(self, node: int) -> tuple[Game, list[Any]]:
        state = hooks.copy(self._state)
        with rule_errors.blamed(self._state):
            hooks.set_endgame(state, self.graph.number, node)
        return state, []
