"""The analysis of all that can be reached from a position. The game needs no hook."""

import collections
from collections.abc import Iterator
from typing import Any

from outply.algorithms.retrograde import expansion
from outply.algorithms.retrograde import graph as g
from outply.algorithms.retrograde.analysis import BYTES_PER_LINK, BYTES_PER_NODE, Analysis, TooLarge
from outply.core import hooks
from outply.core.game import Game
from outply.native.program import Backend, Keys
from outply.native.record import new_words
from outply.runtime import rule_errors
from outply.runtime.budget import Budget
from outply.runtime.runner import Halted
from outply.runtime.scores import Score

_BUCKETS_PER_NODE = 1.5
_USUAL_LINKS = 6


class ReachableAnalysis(Analysis):
    def __init__(self, backend: Backend, state: Game, budget: Budget, memory_bytes: int) -> None:
        super().__init__(backend, state, budget)
        self._memory_bytes = memory_bytes

    def solve(self) -> None:
        """Raises TooLarge."""
        keys = self._backend.new_keys(self._state, self._memory_bytes)
        while not self._enumerate(keys):
            keys.widen(self.graph.states, g.CHILD)
        graph = self.graph
        if self._node_bytes * graph.size + BYTES_PER_LINK * graph.link_count > self._memory_bytes:
            raise self._too_large()
        self._settle()

    def _enumerate(self, keys: Keys) -> bool:
        """False if the keys must be wider."""
        graph = self.graph
        words = keys.size + 1 + _BUCKETS_PER_NODE
        self._node_bytes = self._backend.slot_bytes + BYTES_PER_NODE + int(8 * words)
        room = self._memory_bytes // (self._node_bytes + BYTES_PER_LINK * _USUAL_LINKS)
        graph.capacity = capacity = max(1, min(room, g.MAX_NODES))
        graph.states = self._backend.new_states(g.FIRST_NODE + capacity)
        graph.codec, graph.key_words = keys, keys.size
        graph.keys, graph.origins = new_words((capacity + 1) * keys.size), new_words(capacity)
        graph.bucket_count = int(_BUCKETS_PER_NODE * capacity) + 1
        graph.buckets = new_words(graph.bucket_count)
        graph.size = graph.node = graph.positions = graph.link_count = graph.seed_count = 0
        self._make_room(capacity)
        try:
            self._node_of(self._state)
            self._expand(g.COUNT)
        except Halted as halted:
            if halted.status == g.FULL:
                raise self._too_large() from None
            return False
        return True

    def _too_large(self) -> TooLarge:
        return TooLarge(
            f"{type(self._state).__name__} reaches {self.graph.size:,} positions or more from "
            f"here, which need more than {self._memory_bytes >> 20:,} MiB. Raise memory_mb, start "
            "from a later position, or give the game an index."
        )

    def _node_of(self, state: Game) -> int:
        self.graph.states[g.CHILD] = state
        self._call(expansion.find)
        return self.graph.node

    def score(self, state: Game) -> Score | None:
        """For the player to move, once it is solved."""
        self.graph.capacity, self.budget = self.graph.size, Budget(None, None)
        try:
            return self.score_of(self.graph.marks[self._node_of(state)] >> 32)
        except Halted:
            return None

    def keep_only_scores(self) -> None:
        """Free what `score` needs and `states` does not."""
        self.graph.states = self._backend.new_states(1)
        self.graph.keys = self.graph.buckets = new_words(1)

    def states(self) -> Iterator[Game]:
        """Each node's state, in order. Only those whose children are yet to come are kept."""
        waiting, parent = collections.deque([self._state]), 0
        moves = list(self._state.moves())
        yield self._state
        for node in range(1, self.graph.size):
            origin, place = divmod(self.graph.origins[node], 1 << 32)
            if origin > parent:
                for _ in range(origin - parent):
                    waiting.popleft()
                parent, moves = origin, list(waiting[0].moves())
            waiting.append(hooks.copy(waiting[0]))
            waiting[-1].play(moves[place])
            yield waiting[-1]

    def locate(self, graph: g.Graph) -> tuple[Game, list[Any]]:
        node, places = graph.node, []
        while node:
            node, place = divmod(self.graph.origins[node], 1 << 32)
            places.append(place)
        return self._state, rule_errors.follow(self._state, reversed(places))[1]
