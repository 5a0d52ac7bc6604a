"""Adjudication: a game's result as people judge it, and when an engine passes or resigns.

A game's spec does the judging. It is handed the playouts, since games import no algorithm.
"""

from typing import Any

from outply import games
from outply.algorithms.mcts.driver import Endings
from outply.core import multiplayer
from outply.core.game import Game, is_multiplayer
from outply.core.multiplayer import even_utility
from outply.engine import descriptions
from outply.engine.result import Result


def adjudicator(state: Game, *, interpret: bool = False) -> games.Adjudicator | None:
    """None if the rules alone end this game."""

    def playouts(start: Game, field: str, count: int) -> list[Any]:
        return Endings(start, field, count, interpret=interpret).run()

    kind = games.spec_of(state).adjudicator
    return None if kind is None else kind(state, playouts, interpret=interpret)


def outcome(state: Game, person: int | None = None, judge: games.Adjudicator | None = None) -> str:
    """How a finished game ended, without a full stop. See `descriptions.ending`."""
    if judge := judge or adjudicator(state):
        margin = judge.margin()
        stake = f" by {abs(margin):g}" if margin else ""
        return f"{judge.remark()} {descriptions.ending(state, margin, person)}{stake}"
    utility, reason = state.utility(), games.spec_of(state).conventions.ending(state)
    is_told = is_multiplayer(state) or abs(utility) in (0, 1) or even_utility(state)
    stake = "" if is_told else f" by {abs(utility):g}"
    return descriptions.ending(state, utility, person) + stake + (f": {reason}" if reason else "")


def fitting_moves(state: Game, *, clean_up: bool, interpret: bool = False) -> list[Any] | None:
    """The moves to search, if not all."""
    judge = adjudicator(state, interpret=interpret)
    return None if judge is None else judge.fitting_moves(clean_up=clean_up)


def should_resign(state: Game, result: Result) -> bool:
    judge = adjudicator(state, interpret=not result.compiled)
    value = multiplayer.lead_of(result.value, state.turn)
    return judge is not None and judge.should_resign(result.move, value, result.nodes)
