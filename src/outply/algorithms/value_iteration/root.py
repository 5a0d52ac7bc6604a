"""The root of value iteration, which gives the kernel its memory and reads the answer."""

import contextlib
import math
import random
from typing import Any

from outply.algorithms.common.answer import Answer
from outply.algorithms.value_iteration import bellman, tarjan
from outply.algorithms.value_iteration import record as at
from outply.algorithms.value_iteration.record import StateGraph
from outply.core import hooks
from outply.core.game import CHANCE, REQUIRED_METHODS, Game
from outply.errors import LimitError
from outply.native.program import Backend, Program
from outply.native.record import new_words
from outply.runtime import rule_errors, workspace
from outply.runtime.budget import Budget, share_of
from outply.runtime.options import Settings
from outply.runtime.runner import Runner
from outply.runtime.table_memory import table_words
from outply.runtime.workspace import real

PROGRAM = Program((tarjan.walk,), StateGraph, (*REQUIRED_METHODS, "odds", "table_key"))
TOLERANCE = 1e-9
"""An exact value is within this of the truth, times the largest move's value if that is more."""
_TABLE_SHARE = 0.65
_FIRST_BYTES = 1 << 20
_ENTRIES_PER_CHUNK = 4096


class _StartAgain(Exception):
    """With more memory, wider keys or fewer threads."""


class ValueIteration(Runner[StateGraph]):
    def __init__(self, backend: Backend, state: Game, budget: Budget, settings: Settings) -> None:
        super().__init__(backend, budget, state)
        self._settings, self._team = settings, [self.new_record()]
        self._thread_count = settings.thread_count(compiled=backend.compiled)
        self._most_bytes = int(settings.memory_mb * 2**20)
        self._bytes = min(self._most_bytes, _FIRST_BYTES)

    @property
    def positions(self) -> int:
        return sum(graph.positions for graph in self._team)

    def solve(self, only: list[Any] | None) -> Answer | None:
        """None if a limit ran out. Most games fit in a little memory, which is far sooner had."""
        self._keys = self._backend.new_keys(self._state, 2 * self._most_bytes)
        while True:
            self.budget.release_kernels()
            self._allocate(self._thread_count if self._bytes == self._most_bytes else 1)
            with contextlib.suppress(_StartAgain):
                is_done = self.call(tarjan.walk, *self._team, is_led=True)
                return self._answer(only) if is_done else None

    def _allocate(self, count: int) -> None:
        """The stack's arrays share one budget, and pages cost nothing until they are touched."""
        backend, keys, room = self._backend, self._keys, self._bytes
        team = self._team = [self.new_record() for _ in range(count)]
        entry_bytes = 8 * (at.KEY + keys.size) + (0 if backend.compiled else backend.slot_bytes)
        entries = min(int(room * _TABLE_SHARE) // entry_bytes + 2, (1 << 31) - 1)
        table, reserved = table_words(entries * (at.KEY + keys.size)), new_words(1)
        for thread, graph in enumerate(team):
            graph.thread, graph.position_limit = thread, share_of(self.budget.nodes, thread, count)
            graph.codec, graph.key_words, graph.key = keys, keys.size, new_words(keys.size)
            graph.table, graph.entry_count, graph.reserved = table, entries, reserved
            graph.chunk = 1 + entries // (_ENTRIES_PER_CHUNK * count)
            share = 1 if count == 1 else 0.5 / (count - 1) if thread else 0.5
            self._give_stack(graph, int(room * (1 - _TABLE_SHARE) * share))

    def _give_stack(self, graph: StateGraph, stack: int) -> None:
        backend, graph.stack_bytes = self._backend, stack
        graph.state_bytes = backend.slot_bytes + 8
        graph.link_bytes = 8 * at.LINK_WORDS + backend.move_bytes
        depths, graph.link_room = stack // graph.state_bytes + 2, stack // graph.link_bytes + 1
        graph.states, graph.path = backend.new_states(depths), new_words(depths)
        graph.nodes = table_words(stack // 8 + at.NODE_WORDS)
        graph.head_mask = (1 << (stack // 1024).bit_length()) - 1
        graph.heads = table_words(graph.head_mask + 1)
        graph.links = table_words(graph.link_room * at.LINK_WORDS)
        graph.moves = backend.new_moves(graph.link_room)
        graph.states[0] = self._state

    def _grow(self, graph: StateGraph) -> bool:
        if graph.status == workspace.NEEDS_WIDER_KEYS:
            self._keys.widen(graph.states, graph.depth)
        elif graph.status != at.FULL:
            return False
        elif self._bytes < self._most_bytes:
            self._bytes = self._most_bytes
        elif len(self._team) > 1 and 10 * graph.reserved[0] <= 9 * graph.entry_count:
            self._thread_count = 1  # Alone, it has twice the stack.
        else:
            raise LimitError(
                f"{type(self._state).__name__} is too large to solve from here: it reaches more "
                f"than {graph.positions:,} positions, which fill {self._settings.memory_mb:g} "
                "MiB. Use search (`outply best`), start from a later position, or raise memory_mb."
            )
        raise _StartAgain

    def _line(self, graph: StateGraph) -> list[Any]:
        return [graph.moves[at.last_link(graph, graph.path[ply])] for ply in range(graph.depth)]

    def _replay(self, graph: StateGraph, origin: Game, route: list[Any]) -> None:
        rule_errors.replay(origin, route, (*PROGRAM.methods, "evaluate"))

    def _answer(self, only: list[Any] | None) -> Answer:
        graph, state = self._team[0], self._state
        with rule_errors.blamed(state):
            moves = rule_errors.legal_moves(state)
        side = int(state.turn == 1)
        low, high = real(graph.nodes, side), -real(graph.nodes, 1 - side)
        floors = (abs(at.floor_of(graph, link, side)) for link in range(len(moves)))
        scale = max([1, *filter(math.isfinite, floors)])
        line: tuple[Any, ...] = ()
        if state.turn != CHANCE:
            link = self._choice(moves, only)
            line = (moves[link],)
            low, high = at.floor_of(graph, link, side), -at.floor_of(graph, link, 1 - side)
        value = 0.0 if low <= 0 <= high else low if low == high else low / 2 + high / 2
        return Answer((0.0, value), line, len(line), exact=high <= low + TOLERANCE * scale)

    def _choice(self, moves: list[Any], only: list[Any] | None) -> int:
        """Of equal moves, a winner takes one that ends the game, or else one that gets on."""
        graph, state, side = self._team[0], self._state, self._state.turn
        links = [link for link, move in enumerate(moves) if only is None or move in only]
        if self._settings.seed is not None or self._settings.variety:
            random.Random(self._settings.seed).shuffle(links)
        best = max(at.floor_of(graph, link, side) for link in links)
        links = [link for link in links if bellman.is_as_good(graph, link, side, best)]

        def delay(link: int) -> tuple[bool, int]:
            later = hooks.copy(state)
            later.play(moves[link])
            return not later.is_over(), bellman.steps_after(graph, link)

        return min(links, key=delay) if best > 0 else links[0]
