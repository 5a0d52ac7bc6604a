"""A small game as the text of an .efg file."""

import itertools
import math
from fractions import Fraction
from typing import Any

from outply.core import fractions, hooks, views
from outply.core.game import CHANCE, Game, has_secrets, title_of
from outply.errors import LimitError, RulesError, UnsuitableGameError
from outply.interop.efg.game import EfgGame
from outply.interop.two_sided import two_sided
from outply.runtime import chance, rule_errors, tree_size, validation

MAX_NODES, MAX_PLIES = 500_000, 1000


def write(start: Game) -> str:
    validation.screen(start)
    start = two_sided(start, "a Gambit file from outply")
    players = " ".join(map(_quoted, hooks.player_names(start)))
    lines = [f"EFG 2 R {_quoted(title_of(start))} {{ {players} }}", '""', ""]
    sets: list[dict[Any, tuple[int, list[Any]]]] = [{}, {}, {}]
    outcomes: dict[Fraction, int] = {}
    waiting: list[tuple[Game, tuple[Any, ...]]] = [(start, ())]
    total = start.tree.total if isinstance(start, EfgGame) else 0
    is_vast = tree_size.seems_larger(start, MAX_NODES)
    for count in itertools.count():
        if not waiting:
            break
        state, route = waiting.pop()
        if is_vast or count == MAX_NODES or len(route) > MAX_PLIES:
            raise LimitError(
                f"{title_of(start)} has more than {MAX_NODES:,} nodes or {MAX_PLIES:,} plies, "
                "which is too many to export. Start from a later position, or make it smaller."
            )
        with rule_errors.blamed(start, route):
            state = hooks.copy(state)
            if route:
                state.play(route[-1])
            if state.is_over():
                if math.isinf(utility := rule_errors.utility(start, route, state)):
                    raise UnsuitableGameError(
                        f"An .efg file cannot hold the utility {utility}, which comes after "
                        f"{rule_errors.names_of(start, route) or 'no move'}."
                    )
                payoff = fractions.nearest(utility)
                number = outcomes.setdefault(payoff, len(outcomes) + 1)
                lines.append(f't "" {number} "" {{ {payoff}, {total - payoff} }}')
                continue
            moves = rule_errors.legal_moves(state, start, route)
            is_hidden = has_secrets(state) and state.turn != CHANCE
            view = views.text_of(hooks.view(state, state.turn)) if is_hidden else ""
            known = sets[state.turn]
            number, listed = known.setdefault(view if is_hidden else count, (len(known) + 1, moves))
            if len(listed) != len(moves) or any(move not in moves for move in listed):
                raise RulesError(f"{title_of(start)} has different moves for the view {view}.")
            actions = [_quoted(hooks.move_name(state, move)) for move in listed]
            if state.turn == CHANCE:
                shares = fractions.shares(chance.weights(state, moves, start, route))
                actions = [f"{name} {share}" for name, share in zip(actions, shares, strict=True)]
            kind = 'c ""' if state.turn == CHANCE else f'p "" {state.turn + 1}'
            lines.append(f"{kind} {number} {_quoted(view)} {{ {' '.join(actions)} }} 0")
        waiting += ((state, (*route, move)) for move in reversed(listed))
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
