"""Whether a game has chance, and its dice as they are thrown outside the kernels."""

import math
import random
from collections.abc import Sequence
from typing import Any, SupportsFloat

from outply.core import hooks
from outply.core.game import CHANCE, REQUIRED_METHODS, Game, defines
from outply.core.known_rules import KnownRules, known_rules
from outply.core.reachability.bytecode import summary_of
from outply.native.reachability import RulesAnalysis
from outply.runtime import rule_errors, workspace


def has_chance(state: Game, known: KnownRules | None = None) -> bool:
    """Rules that only ever write -1 for it are missed here. A search then raises `MetChance`."""
    game, told = type(state), getattr(state, "_has_chance", None)
    if state.turn == CHANCE or told is not None:  # One class adapts games of both kinds.
        return bool(state.turn == CHANCE or told)
    rules = known or known_rules(state := hooks.copy(state))

    def is_mentioned() -> bool:
        reached = rules.watch(RulesAnalysis(state, REQUIRED_METHODS)).functions
        return any("CHANCE" in summary_of(each.__code__).names for each in reached)

    return rules.remember("chance", lambda: defines(game, "odds") or is_mentioned())


def weights(state: Game, moves: list[Any], root: Game, route: Sequence[Any]) -> list[Any]:
    """The odds of a state that `route` reaches, held to the same rules as a kernel holds them."""
    found = [hooks.odds(state, move) for move in moves]
    is_valid = all(isinstance(each, SupportsFloat) and 0 <= each < math.inf for each in found)
    if not is_valid or not 0 < sum(found) < math.inf:
        raise rule_errors.breach(workspace.BAD_ODDS, root, route)
    return found


def random_move(
    state: Game, chooser: random.Random, root: Game | None = None, route: Sequence[Any] = ()
) -> Any:
    """By the odds if chance is to move. That takes just one number, so games can share dice."""
    root = state if root is None else root
    moves = rule_errors.legal_moves(state, root, route)
    if not rule_errors.has_mover(state):
        raise rule_errors.breach(workspace.BAD_TURN, root, route)
    if state.turn != CHANCE:
        return chooser.choice(moves)
    return chooser.choices(moves, list(map(float, weights(state, moves, root, route))))[0]
