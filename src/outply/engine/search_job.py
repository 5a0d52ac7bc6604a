"""One call of `search` or `solve`: check the game, make a plan, and run its steps."""

import dataclasses
import functools
import importlib
import math
from collections.abc import Callable
from typing import Any

from outply.algorithms.common.answer import Answer
from outply.algorithms.common.call import Cache, Call, Finding, chosen_moves
from outply.algorithms.registry import ALGORITHMS, MANY
from outply.algorithms.registry import CHANCE as WITH_CHANCE
from outply.core import hooks, multiplayer, simulated
from outply.core.game import (
    CHANCE,
    Game,
    defines,
    has_network,
    has_secrets,
    is_multiplayer,
    title_of,
)
from outply.core.game_info import GameInfo
from outply.core.known_rules import KnownRules, known_rules
from outply.engine import sides
from outply.engine.dispatch import Plan, dispatch
from outply.engine.result import Result
from outply.engine.strategy import Strategy
from outply.formats.tree_text import payoffs
from outply.interop.tree import Tree
from outply.nn.network import network_of
from outply.runtime import chance, rule_errors, threads, workspace
from outply.runtime.budget import Budget
from outply.runtime.jobs import BaseJob, is_compiled
from outply.runtime.options import Settings

_OTHER_DRIVERS = {
    "tablebases.probe": "outply.tablebases.probing",
    "tablebases": "outply.tablebases.driver",
    "journal": "outply.algorithms.alphabeta.resumption",
    "cluster": "outply.cluster.distributed_solve",
    "strategy": "outply.engine.strategy_driver",
    "pimc": "outply.engine.pimc",
    "open": "outply.engine.open_driver",
}
"""Steps that need files, workers or other searches, and so lie above those."""
_MAY_MEAN_PAYOFFS = "auto", "maxn", "paranoid"
_MOST_SOLO_SECONDS, _SOLO_SHARE = 1.0, 0.02


def game_info(state: Game, known: KnownRules | None = None) -> GameInfo:
    known = known or known_rules(state := hooks.copy(state))
    with rule_errors.blamed(state):
        is_over, is_simulated = bool(state.is_over()), isinstance(state, simulated.Simulated)
        is_open = is_simulated and state.turn != CHANCE and not is_over and simulated.is_open(state)
    is_secret, has_evaluation, is_learned, has_policy, groups = known.of_class(_abilities)
    return GameInfo(
        title=title_of(state),
        is_over=is_over,
        has_chance=not is_secret and chance.has_chance(state, known),
        has_secrets=is_secret,
        has_evaluation=has_evaluation,
        has_policy=has_policy,
        hook_groups=groups,
        has_network=is_learned,
        is_simulated=is_simulated and has_evaluation,
        is_open=is_secret and bool(is_open),
        has_playout_score=is_simulated and defines(type(state), "playout_score"),
        players=hooks.player_count(state) if is_multiplayer(state) else None,
    )


def _abilities(game: type[Game]) -> tuple[bool, bool, bool, bool, frozenset[hooks.Group]]:
    return (
        defines(game, "view"),
        defines(game, "evaluate"),
        has_network(game),
        has_network(game) and network_of(game).has_policy,
        frozenset(group for group in hooks.Group if hooks.uses(game, group)),
    )


def is_ready(state: Game) -> bool:
    """Whether `search` would start without compiling, in a game with no chance and no secrets."""
    from outply.algorithms.alphabeta.portfolio import search_program
    from outply.algorithms.mcts.search import program_for

    if is_multiplayer(state):
        return False
    plan = dispatch(game_info(state), Settings(), exact=False)
    programs = [search_program, *[program_for] * (plan.algorithm == "mcts")]
    return all(is_compiled(state, program(type(state))) for program in programs)


@functools.cache
def step_named(name: str) -> Callable[[Call], Finding | None]:
    package, function = name.split(".")
    driver = _OTHER_DRIVERS.get(package, f"outply.algorithms.{package}.driver")
    driver = _OTHER_DRIVERS.get(name, driver)
    return getattr(importlib.import_module(driver), function)  # type: ignore[no-any-return]


def _plain(value: float) -> float:
    return int(value) if value.is_integer() and abs(value) <= 2**53 else value


class SearchJob(BaseJob):
    def __init__(
        self, state: Game, settings: Settings, cache: Cache | None, *, exact: bool
    ) -> None:
        super().__init__(state, Budget(settings.seconds, settings.nodes), settings.interpret)
        self._settings, self._result = settings, list[Result]()
        if settings.threads is None:
            self._budget.solo_seconds = min(_MOST_SOLO_SECONDS, _SOLO_SHARE * self._budget.seconds)
        self.call = Call(
            self._state, self._known, settings, self._budget, cache or Cache(), exact=exact
        )

    def so_far(self) -> Result | None:
        """Any thread may call it."""
        found = self.call.so_far()
        return self._result_of(found) if found else next(iter(self._result), None)

    def run(self) -> Result:
        call = self.call
        call.report = self._report
        try:
            self._result.append(self._result_of(self._answer()))
        except BaseException as error:
            call.cache = Cache()  # Its threads may still be writing to the table.
            threads.let_go(error)
            raise
        finally:
            call.close()
        return self._result[0]

    def _report(self, _: str = "") -> None:
        if self._settings.progress is not None and (result := self.so_far()) is not None:
            self._settings.progress(result)

    def _answer(self) -> Finding:
        self._screen()
        if isinstance(self._state, Tree) and self._settings.algorithm in _MAY_MEAN_PAYOFFS:
            payoffs.require_unambiguous(self._state.graph)
        return self._answer_for_many() if is_multiplayer(self._state) else self._answer_here()

    def _answer_for_many(self) -> Finding:
        from outply.interop import two_sided

        call, state, settings = self.call, self._state, self._settings
        multiplayer.require_players(state)
        if not (rule_errors.has_mover(state) or state.is_over()):
            raise rule_errors.breach(workspace.BAD_TURN, state, ())
        if (form := sides.searched_form(state, settings, exact=call.exact)) is not state:
            call.turn_to(form)
            try:
                return self._answer_here()
            except two_sided.NotOpposed as error:
                if wanted_by := sides.needs_two_sides(settings):
                    raise two_sided.unopposed(state, wanted_by, *error.args) from None
                if has_secrets(state) and call.exact:
                    raise two_sided.unopposed(state, "solve", *error.args) from None
            call.turn_to(state)
        found, assured = self._answer_here(), call.assured
        if assured is None or found.best.exact:
            return found
        is_better = (found.best.values or ()) > (assured.best.values or ())
        return found if is_better else dataclasses.replace(assured, nodes=found.nodes)

    def _answer_here(self) -> Finding:
        call, state, settings = self.call, self.call.state, self._settings
        game = game_info(state, call.known)
        plan = dispatch(game, settings, exact=call.exact)
        if game.is_over and game.players:
            answer = Answer((0.0, 0.0), (), 0, True, rule_errors.utility(state, (), state), 0)
            return call.finding([answer], 0, plan.algorithm, compiled=False)
        if game.is_over:
            value = rule_errors.utility(state, (), state) * (-1 if state.turn == 1 else 1)
            score = (0.0, value) if game.has_chance or game.has_secrets else (value, 0.0)
            answer = Answer(score, (), 0, exact=True)
            return call.finding([answer], 0, plan.algorithm, compiled=False)
        if state.turn != 0 and not rule_errors.has_mover(state):
            raise rule_errors.breach(workspace.BAD_TURN, state, ())
        with rule_errors.blamed(state):
            call.chosen = chosen_moves(state, settings.moves)
        try:
            return self._follow(plan, game)
        except rule_errors.MetChance:
            asked = ALGORITHMS.get(settings.algorithm)
            if game.has_chance or (asked and {WITH_CHANCE, MANY}.isdisjoint(asked.suits)):
                raise
        game = game._replace(has_chance=True)
        call.settings, self._budget.nodes = settings, settings.nodes or math.inf
        self._budget.begin_preparing()
        return self._follow(dispatch(game, settings, exact=call.exact), game)

    def _follow(self, plan: Plan, game: GameInfo) -> Finding:
        call, clock = self.call, self._settings.clock
        call.has_chance, call.only = game.has_chance, call.chosen
        if clock is not None and not ALGORITHMS[plan.algorithm].deepens:
            # With no depths between which to judge its time, it takes the usual share.
            self._budget.seconds = min(self._budget.seconds, clock.share)
        for name in plan.steps:
            if name in ("ismcts.run", "pimc.run") and call.state is not self._state:
                call.turn_to(self._state)  # Guesses must fit the view of one player, not a team's.
            if found := step_named(name)(call):
                return found
        raise AssertionError("a plan's last step always answers")

    def _result_of(self, found: Finding) -> Result:
        searched: Any = self.call.state
        sign, seconds = -1 if searched.turn == 1 else 1, self._budget.elapsed

        def result(answer: Answer, **more: Any) -> Result:
            value, values = (answer.score[0] or answer.score[1]) * sign, answer.values
            if is_multiplayer(self._state) and not is_multiplayer(searched):
                values = values or searched.values(value)
            return Result(
                move=answer.line[0] if answer.line else None,
                value=tuple(map(_plain, values)) if values else _plain(value),
                exact=answer.exact,
                plies=answer.plies,
                line=answer.line,
                depth=answer.depth,
                nodes=found.nodes,
                seconds=seconds,
                algorithm=found.algorithm,
                compiled=found.compiled,
                **more,
            )

        return result(
            found.best,
            alternatives=tuple(map(result, found.answers[1:])),
            policy=found.policy,
            exploitability=found.exploitability,
            strategy=self.call.strategy and Strategy(*self.call.strategy),
        )
