"""Counts a small game's positions, tree nodes and complete games."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from outply.core import fields, hooks
from outply.core.game import Game
from outply.errors import LimitError

MAX_POSITIONS = 1_000_000
MAX_PLIES = 30_000


@dataclass(frozen=True)
class Count:
    """Where play can go round in a circle, the tree has no end, and its counts are infinite."""

    positions: int
    nodes: float
    games: float
    max_wins: float
    min_wins: float
    draws: float

    def __str__(self) -> str:
        if self.nodes == math.inf:
            return f"{self.positions:,} positions. Play can repeat, so the tree has no end."
        return (
            f"{self.positions:,} positions, {self.nodes:,} tree nodes and {self.games:,} complete "
            f"games: MAX wins {self.max_wins:,}, MIN wins {self.min_wins:,} and {self.draws:,} are "
            "drawn."
        )


_Totals = tuple[float, float, float, float]
"""Nodes, MAX's wins, MIN's wins and draws."""


def take(start: Game, report: Callable[[str], None], even: float) -> Count:
    from outply.runtime import rule_errors, validation

    validation.screen(start)
    totals: dict[Any, _Totals | None] = {}
    route: list[Any] = []
    path: list[tuple[Game, Any, Iterator[Any], list[_Totals]]] = []
    has_cycle = False

    def arrive(state: Game) -> _Totals | None:
        """The position's totals, or None if they must be worked out first."""
        nonlocal has_cycle
        key = fields.key_of(vars(state))
        if key in totals:
            has_cycle |= totals[key] is None
            return totals[key] or (0, 0, 0, 0)
        if len(totals) >= MAX_POSITIONS or len(path) > MAX_PLIES:
            raise LimitError(
                f"{type(start).__name__} has more than {MAX_POSITIONS:,} positions or "
                f"{MAX_PLIES:,} plies, which is too many to count. Use perft to count to a depth."
            )
        if len(totals) % 4096 == 0:
            report(f"{len(totals):,} positions")
        totals[key] = None
        if state.is_over():
            utility = rule_errors.utility(start, route, state)
            totals[key] = 1, int(utility > even), int(utility < even), int(utility == even)
        else:
            moves = rule_errors.legal_moves(state, start, route)
            path.append((state, key, iter(moves), [(1, 0, 0, 0)]))
        return totals[key]

    with rule_errors.blamed(start, route):
        found = arrive(hooks.copy(start))
        while path:
            state, key, moves, below = path[-1]
            if found is not None:
                below.append(found)
                route.pop()
            for move in moves:
                route.append(move)
                child = hooks.copy(state)
                child.play(move)
                found = arrive(child)
                break
            else:
                size, wins, losses, draws = map(sum, zip(*below, strict=True))
                found = totals[key] = size, wins, losses, draws
                path.pop()
    assert found is not None
    if has_cycle:
        return Count(len(totals), math.inf, *[math.inf] * 4)
    return Count(len(totals), found[0], sum(found[1:]), *found[1:])
