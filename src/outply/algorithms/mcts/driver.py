"""Monte Carlo tree search, as a step of a call; and playouts on their own."""

import dataclasses
import math
from typing import Any

from outply.algorithms.common.call import TABLE_SHARE, Call, Driver, Finding
from outply.algorithms.mcts import playout
from outply.algorithms.mcts.search import MonteCarloSearch, PlayoutRunner, SearchTree, program_for
from outply.core import fields
from outply.core.game import CHANCE, Game, is_multiplayer
from outply.native.program import Backend
from outply.native.utility_range import utility_range
from outply.runtime import rule_errors
from outply.runtime.budget import Budget
from outply.runtime.jobs import Job

_TRIES_TO_FIND = {True: 50_000, False: 200}
"""Moves to spend on finding the position in the last tree, compiled or not."""


def run(call: Call) -> Finding | None:
    """None if it has proved who wins, but perhaps not how soon."""
    driver = MctsDriver(call)
    found = driver.run_program(program_for)
    is_settled = found.best.exact and call.only is call.chosen
    if call.has_chance or not driver.is_proved or is_settled:
        return found
    if call.budget.is_spent or call.settings.lines > 1:
        return found
    call.pass_on(found)
    return None


class MctsDriver(Driver[Finding]):
    is_proved = False
    """Whether the winner is proved, in a game without chance."""

    def _run_on(self, backend: Backend) -> Finding:
        call, state, settings = self._call, self._state, self._settings
        utilities = -math.inf, math.inf
        if not is_multiplayer(state):
            utilities = utility_range(state, backend.rules, backend.has_fixed_lists)
        self._budget.forgive_compiling()
        old = call.cache.take("mcts", None)
        search_tree = SearchTree(backend, state, settings.memory_mb * (1 - TABLE_SHARE))
        runner = PlayoutRunner(backend, self._budget, state)
        seed = 0 if settings.seed is None and not settings.variety else settings.seed
        search = MonteCarloSearch(
            runner,
            search_tree,
            utilities,
            seed,
            call.thread_count(backend),
            has_chance=call.has_chance,
        )
        if old is not None and old.identity == search_tree.identity:
            search.reuse(old, _TRIES_TO_FIND[backend.compiled])
        del old
        search.expand_root(call.only)
        own = own_moves(state)

        def so_far() -> Finding:
            found = call.finding(
                search.answers(settings.lines),
                search.simulations,
                "mcts",
                compiled=backend.compiled,
            )
            policy = None if state.turn == CHANCE else policy_of(search, own)
            return dataclasses.replace(found, policy=policy)

        call.so_far = so_far
        limit = settings.simulations - (0 if settings.level else call.earlier_nodes)
        if tree := call.supervise(lambda: search.run(limit)):
            call.cache.put("mcts", None, tree)
        self.is_proved = search.is_proved and not search.has_met_chance
        return so_far()


def own_moves(state: Game) -> dict[Any, Any]:
    """The game's own moves, by what their copies in the tree freeze to."""
    with rule_errors.blamed(state):
        return {fields.freeze(move): _hashable(move) for move in state.moves()}


def policy_of(search: MonteCarloSearch, own: dict[Any, Any]) -> dict[Any, float]:
    visits = search.visits()
    total = sum(count for _, count in visits)
    shares = {
        own[fields.freeze(move)]: count / total if total else 1 / len(visits)
        for move, count in visits
    }
    return {move: shares[move] for move in own.values() if move in shares}


def _hashable(move: Any) -> Any:
    try:
        hash(move)
    except TypeError:
        return fields.freeze(move)
    return move


class Endings(Job[list[Any]]):
    """What one field holds at the end of each of some playouts."""

    def __init__(self, state: Game, field: str, count: int, *, interpret: bool) -> None:
        super().__init__(state, Budget(None, None), interpret)
        self._field, self._count = field, count

    def run(self) -> list[Any]:
        return self.run_program(program_for)

    def _run_on(self, backend: Backend) -> list[Any]:
        runner = PlayoutRunner(backend, self._budget, self._state)
        work, found = runner.new_simulator(0, 0), []
        for _ in range(self._count):
            runner.call(playout.play_once, work)
            found.append(backend.read_field(work.states, work.slot, self._field))
        return found
