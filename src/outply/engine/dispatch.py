"""Which method answers a call, and which takes over if that one cannot finish."""

import contextlib
import dataclasses
import math
import weakref
from typing import Any

from outply.algorithms.alphabeta.driver import Forwards, Glance
from outply.algorithms.alphabeta.portfolio import search_program
from outply.algorithms.common.answer import Answer
from outply.algorithms.common.call import Call, Kept, Method, chosen_moves
from outply.algorithms.expectiminimax.driver import Averaging, Iterating
from outply.algorithms.mcts import search as mcts
from outply.algorithms.mcts.driver import Simulating
from outply.algorithms.retrograde.analysis import TooLarge
from outply.core.errors import OptionError, UnsuitableGameError
from outply.core.game import (
    CHANCE,
    SIMULATION_HOOKS,
    Game,
    defines,
    has_network,
    has_secrets,
    is_selective,
)
from outply.engine import imperfect_information
from outply.engine.result import Result
from outply.interop.adapter import title_of
from outply.native.program import Backend, Program
from outply.native.reachability import Survey
from outply.nn.network import network_of
from outply.runtime import chance, rule_errors, threads, validation, workspace
from outply.runtime.budget import Budget, Exhausted
from outply.runtime.jobs import BaseJob
from outply.runtime.options import Settings
from outply.tablebases import driver

_FOR_SECRETS = ("auto", "cfr", "ismcts")
_GLANCE_SHARE, _TABLE_SHARE = 0.2, 0.25
_NODES_PER_SIMULATION = 30
"""What is left of a limit on simulations buys the solver so many nodes for each."""


class SearchJob(BaseJob):
    def __init__(self, state: Game, settings: Settings, kept: Kept | None, *, exact: bool) -> None:
        super().__init__(state, Budget(settings.seconds, settings.nodes), settings.interpret)
        self._settings, self._exact = settings, exact
        self.call = Call(self._state, settings, self._budget, kept or Kept())

    def so_far(self) -> Result | None:
        return self.call.so_far()

    def run(self) -> Result:
        result = None
        try:
            result = self._answer()
        except BaseException as error:
            self.call.kept = Kept()  # Its threads may still be writing to the table.
            threads.let_go(error)
            raise
        finally:
            # The methods refer to the call, so their memory would wait for the garbage collector.
            self.call.so_far = lambda: result
        return result

    def _answer(self) -> Result:
        self._screen()
        call, state, algorithm = self.call, self._state, self._settings.algorithm
        if algorithm not in _FOR_SECRETS:
            validation.require_perfect_information(state, algorithm)
        is_mixed = algorithm in _FOR_SECRETS[1:] or self._settings.strategy is not None
        if is_mixed and not has_secrets(state):
            raise UnsuitableGameError(
                f"{title_of(state)} defines no view(), so it hides nothing and needs no mixed "
                "strategy. Leave the algorithm to auto."
            )
        with rule_errors.blamed(state):
            if state.is_over():
                return self._finished_game()
            if state.turn not in (0, 1, CHANCE):
                raise rule_errors.breach(workspace.BAD_TURN, state, ())
            only = call.only = chosen_moves(state, self._settings.moves)
        if self._settings.cluster is not None:
            return self._on_cluster()
        if has_secrets(state):
            return imperfect_information.answer(call, exact=self._exact)
        if algorithm != "expectiminimax" and not chance.has_chance(state):
            try:
                return self._without_chance()
            except rule_errors.MetChance:
                if algorithm not in ("auto", "mcts"):
                    raise
            call.only, call.settings = only, self._settings
            self._budget.nodes = self._settings.nodes or math.inf
            self._budget.begin_preparing()
        return self._with_chance()

    def _on_cluster(self) -> Result:
        from outply.cluster import distributed_solve

        state, settings = self._state, self._settings
        is_usual = settings.algorithm in ("auto", "alphabeta") and settings.depth is None
        if has_secrets(state) or chance.has_chance(state) or not is_usual:
            raise UnsuitableGameError(
                "A cluster shares one solve only by alphabeta, with no depth, in a game without "
                "chance or hidden information. It can share a batch of any positions."
            )
        return driver.from_tables(self.call) or distributed_solve.solve(self.call)

    def _with_chance(self) -> Result:
        call, settings, algorithm = self.call, self._settings, self._settings.algorithm
        call.has_chance = True
        if algorithm in ("alphabeta", "retrograde"):
            raise UnsuitableGameError(
                rule_errors.refusal_of_chance(title_of(self._state), algorithm)
            )
        if self._exact and algorithm != "mcts" and settings.depth is None:
            seen = Averaging(call, share=_GLANCE_SHARE, is_brief=True).run()
            return seen if seen.exact or self._budget.is_spent else Iterating(call, seen).run()
        is_blind = not defines(type(self._state), "evaluate") or _is_guided(type(self._state))
        if algorithm == "expectiminimax" or (
            algorithm == "auto" and (settings.has_own_depth or not is_blind)
        ):
            return Averaging(call).run()
        limit = self._simulation_limit()
        if algorithm == "auto" and not _has_simulation_hooks(type(self._state)):
            seen = Averaging(call, share=_GLANCE_SHARE).run()
            if seen.exact or self._budget.stopped:
                return seen
            call.go_on_from(seen)
            limit -= 0 if settings.level else seen.nodes
        return Simulating(call, limit, 1 - _TABLE_SHARE).run()

    def _without_chance(self) -> Result:
        call, state, algorithm = self.call, self._state, self._settings.algorithm
        if algorithm == "mcts":
            return self._simulate(may_glance=False)
        if result := driver.from_tables(call):
            return result
        if algorithm == "retrograde":
            return self._work_backwards()
        if algorithm == "auto" and not self._exact and is_simulated(type(state), self._settings):
            return self._simulate(may_glance=not _has_simulation_hooks(type(state)))
        return self._work_forwards()

    def _work_backwards(self) -> Result:
        self._budget.forgive_compiling()
        try:
            if result := driver.work_backwards(self.call):
                return result
        except Exhausted:
            self._budget.nodes = 1  # The forward search has a legal move at once.
        return Forwards(self.call, exact=self._exact).run()

    def _work_forwards(self) -> Result:
        call, settings = self.call, self._settings
        is_free = settings.algorithm == "auto" and (settings.depth, settings.nodes) == (None, None)
        may_turn = self._exact and is_free and driver.obstacle(call) is None
        method = Forwards(call, exact=self._exact, may_give_way=may_turn)
        so_far = method.run()
        if not method.gave_way:
            return so_far
        call.kept.table, call.interpret = None, not so_far.compiled
        call.go_on_from(so_far)
        try:
            with contextlib.suppress(TooLarge):
                if result := driver.work_backwards(call):
                    return result
        except Exhausted:
            return dataclasses.replace(so_far, seconds=self._budget.elapsed)
        call.budget.begin_preparing()
        return Forwards(call, exact=True).run()

    def _simulate(self, *, may_glance: bool) -> Result:
        """Exact search has a glance first, and the last word on the distance of a proved win."""
        call, settings, budget = self.call, self._settings, self._budget
        limit, only = self._simulation_limit(), call.only
        _Loading(call).run()
        if may_glance:
            glance = Glance(call, _GLANCE_SHARE, _TABLE_SHARE)
            seen = glance.run()
            if seen.exact or budget.stopped or (seen.plies is not None and settings.level):
                return seen
            call.go_on_from(seen)
            if seen.plies is not None:
                budget.nodes -= seen.nodes
                later = Forwards(call, exact=False, memory_share=_TABLE_SHARE).run()
                return later if later.plies is not None or later.exact else seen
            limit -= 0 if settings.level else seen.nodes
            call.only = glance.survivors if glance.survivors and settings.lines == 1 else only
        method = Simulating(call, limit, 1 - _TABLE_SHARE)
        found = method.run()
        if not method.is_proved or budget.is_spent or settings.lines > 1:
            return found
        if found.exact and call.only is only:
            return found
        call.only, budget.nodes = only, _NODES_PER_SIMULATION * (settings.simulations - found.nodes)
        call.go_on_from(found)
        call.settings = dataclasses.replace(settings, depth=None, progress=None, clock=None)
        proved = Forwards(call, exact=True, memory_share=_TABLE_SHARE).run()
        if not proved.exact:
            return dataclasses.replace(found, seconds=budget.elapsed)
        return dataclasses.replace(proved, algorithm="mcts", nodes=found.nodes, policy=found.policy)

    def _simulation_limit(self) -> float:
        settings = self._settings
        if self._exact or settings.has_own_depth:
            raise OptionError("mcts is for search, with a limit in seconds or nodes, not a depth.")
        if settings.clock is not None:
            self._budget.seconds = min(self._budget.seconds, settings.clock.share)
        return settings.simulations

    def _finished_game(self) -> Result:
        value = rule_errors.utility(self._state, (), self._state)
        answer = Answer((-value if self._state.turn == 1 else value, 0.0), (), 0, exact=True)
        algorithm = self._settings.algorithm
        if has_secrets(self._state) or chance.has_chance(self._state):
            answer = Answer((0.0, answer.score[0]), (), 0, exact=True)
            usual = "cfr" if has_secrets(self._state) else "expectiminimax"
            algorithm = usual if algorithm == "auto" else algorithm
        algorithm = "alphabeta" if algorithm == "auto" else algorithm
        return self.call.result([answer], 0, algorithm, compiled=False)


def is_simulated(game: type[Game], settings: Settings) -> bool:
    is_blind = not (defines(game, "evaluate") or is_selective(game))
    return (is_blind or _is_guided(game)) and not settings.has_own_depth


def _is_guided(game: type[Game]) -> bool:
    return has_network(game) and network_of(game).has_policy


def _has_simulation_hooks(game: type[Game]) -> bool:
    return any(defines(game, hook) for hook in SIMULATION_HOOKS)


def programs_for(game: type[Game]) -> list[Program]:
    """Those that `search` runs with no options."""
    simulating = [mcts.program_for(game)] if is_simulated(game, Settings()) else []
    return [search_program(game), *simulating]


class _Loading(Method[None]):
    """Compiles the solver now, or else that would come in the middle of somebody's game."""

    _done: weakref.WeakKeyDictionary[type, set[Any]] = weakref.WeakKeyDictionary()

    def run(self) -> None:
        state = self._state
        finals = tuple(repr(vars(state).get(name)) for name in sorted(state._final_fields))
        if not self._interpret and finals not in self._done.setdefault(type(state), set()):
            self._run_program(search_program(type(state)))
            self._done[type(state)].add(finals)

    def _run_on(self, program: Program, backend: Backend, survey: Survey) -> None:
        pass
