"""Breadth-first search as a step of a call. It passes on if the positions do not fit."""

import contextlib
from typing import Any

from outply.algorithms.breadth_first import search
from outply.algorithms.breadth_first.search import NONE, Frontier
from outply.algorithms.common.answer import Answer
from outply.algorithms.common.call import Call, Driver, Finding
from outply.core.game import REQUIRED_METHODS, Game
from outply.native.program import Backend, Program
from outply.native.record import new_words
from outply.runtime import rule_errors, workspace
from outply.runtime.budget import Budget, Exhausted, share_of
from outply.runtime.runner import Halted, Runner
from outply.runtime.table_memory import table_words

PROGRAM = Program(
    (search.search,),
    Frontier,
    (*REQUIRED_METHODS, "table_key", "value_bounds"),
    (("is_multiplayer", True),),
    numbers_moves=True,
)
_SHARE_BEFORE_SEARCH = 0.5
_BUCKETS_PER_NODE = 1.5
_MOST_NODES = 1 << 30


def run(call: Call) -> Finding | None:
    return _Driver(call, 1).run_program(PROGRAM)


def look_ahead(call: Call) -> Finding | None:
    return _Driver(call, _SHARE_BEFORE_SEARCH).run_program(PROGRAM)


class _Runner(Runner[Frontier]):
    def __init__(
        self, backend: Backend, budget: Budget, state: Game, barred: list[bool], room: float
    ) -> None:
        super().__init__(backend, budget, state)
        self._room, self._keys = int(room) // 2, backend.new_keys(state, int(room) // 4)
        work = self.work = self.new_record()
        work.players, work.payoffs, work.barred = 1, new_words(1), new_words(len(barred))
        for place, is_barred in enumerate(barred):
            work.barred[place] = is_barred
        work.move_room, work.moves = 64, backend.new_moves(64)
        work.ring_size = max(self._room // backend.slot_bytes, 2)
        work.states = backend.new_states(search.RING + work.ring_size)
        self._begin()

    def _begin(self) -> None:
        work, words = self.work, self._keys.size
        room = self._room * self._backend.table_share / (8 * (words + 1 + _BUCKETS_PER_NODE))
        work.capacity = min(int(room) + 2, _MOST_NODES)
        work.bucket_count = int(_BUCKETS_PER_NODE * work.capacity) + 1
        work.codec, work.key_words, work.ending = self._keys, words, NONE
        work.keys, work.origins = table_words((work.capacity + 1) * words), new_words(work.capacity)
        work.buckets, work.states[search.RING] = table_words(work.bucket_count), self._state
        work.size, work.node = 1, 0

    def _grow(self, work: Frontier) -> bool:
        if work.status == workspace.NEEDS_SLOTS:
            work.move_room = self._more_moves(work, work.move_room)
        elif work.status == workspace.NEEDS_WIDER_KEYS:
            self._keys.widen(work.states, search.CHILD)
            self._begin()
        return work.status in (workspace.NEEDS_SLOTS, workspace.NEEDS_WIDER_KEYS)

    def way_to(self, node: int, place: int) -> list[Any]:
        places = [place] * (place != NONE)
        while node:
            node, place = divmod(self.work.origins[node], 1 << 32)
            places.append(place)
        return rule_errors.follow(self._state, reversed(places))[1]

    def locate(self, work: Frontier) -> tuple[Game, list[Any]]:
        return self._state, self.way_to(work.node, work.place)


class _Driver(Driver[Finding | None]):
    def __init__(self, call: Call, share: float) -> None:
        super().__init__(call)
        self._share = share

    def _run_on(self, backend: Backend) -> Finding | None:
        call, budget, state = self._call, self._budget, self._state
        budget.forgive_compiling()
        with rule_errors.blamed(state):
            legal, guess = rule_errors.legal_moves(state), rule_errors.estimate(state, (), state)
        barred = [call.only is not None and move not in call.only for move in legal]
        first, call.cache.table = (legal[barred.index(False)],), None
        with budget.part(self._share, self._share):
            runner = _Runner(backend, budget, state, barred, self._settings.memory_mb * 2**20)
            work = runner.work
            work.node_limit = share_of(budget.nodes, 0, 1)

            def so_far(is_done: bool = False) -> Finding:
                answer = Answer((0.0, 0.0), first, 0, is_done, (0.0,) if is_done else guess)
                if (ending := work.ending) != NONE:
                    way = tuple(runner.way_to(*divmod(ending, 1 << 32)))
                    answer = Answer((0.0, 0.0), way, len(way), is_done, (work.best,), len(way))
                nodes = call.earlier_nodes + work.nodes
                return Finding([answer], nodes, "breadth_first", backend.compiled)

            def run() -> bool:
                with contextlib.suppress(Exhausted, Halted):
                    budget.release_kernels()
                    return runner.call(search.search, work)
                return False

            call.so_far = so_far
            found = so_far(bool(call.supervise(run)))
        if found.best.exact or budget.is_spent:
            return found
        call.assured = found if found.best.length else None
        call.pass_on(found)
        return None
