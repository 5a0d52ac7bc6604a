"""The analysis of one slice of a game that has an index. Other slices are read from a tablebase."""

from typing import Any

import numpy as np

from outply.algorithms.retrograde import graph as g
from outply.algorithms.retrograde.analysis import BYTES_PER_LINK, BYTES_PER_NODE, Analysis
from outply.core import hooks
from outply.core.game import Game
from outply.native.program import Backend
from outply.native.record import new_words
from outply.runtime import rule_errors
from outply.runtime.budget import Budget
from outply.runtime.runner import Halted
from outply.runtime.tablebase_probe import MAX_SLICES, Tablebase

_SAMPLES = 2003


class SliceAnalysis(Analysis):
    """It serves for one call of one method."""

    def __init__(
        self,
        backend: Backend,
        state: Game,
        budget: Budget,
        tablebase: Tablebase,
        number: int,
        size: int,
    ) -> None:
        super().__init__(backend, state, budget)
        graph = self.graph
        graph.states = backend.new_states(g.FIRST_NODE)
        graph.states[g.TEMPLATE] = state
        graph.number, graph.size, graph.tablebase = number, size, tablebase
        graph.wanted = new_words(MAX_SLICES)

    @property
    def wanted(self) -> set[int]:
        """The slices that it was seen to lead to, and that the tablebase lacked."""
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
        except Halted:
            return False
        self._settle()
        return True

    def check(self) -> int | None:
        """The first index whose entry does not follow from its moves, or leads to no table."""
        try:
            self._expand(g.CHECK)
        except Halted:
            return self.graph.node
        return None

    def locate(self, graph: g.Graph) -> tuple[Game, list[Any]]:
        state = hooks.copy(self._state)
        with rule_errors.blamed(self._state):
            hooks.set_endgame(state, graph.number, graph.node)
        return state, []
