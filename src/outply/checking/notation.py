"""Checks that a game can be shown, and its moves named and parsed, as `play` needs."""

from collections.abc import Callable, Iterator
from typing import Any

from outply.checking import position_checks
from outply.checking.report import Finding, FindingError, place_of
from outply.checking.sample_positions import Playout
from outply.checking.work_limits import BudgetExceeded
from outply.core import hooks
from outply.core.game import Game

_PLAYOUTS, _PLIES, _MOVES_READ = 4, 100, 3


def find(start: Game, playouts: list[Playout], tick: Callable[[], None]) -> Iterator[Finding]:
    for ply in range(_PLIES):
        for playout in (each for each in playouts[:_PLAYOUTS] if ply in each.states):
            try:
                tick()
                _probe(hooks.copy(playout.states[ply]), playout.snapshots[ply].moves)
            except BudgetExceeded:
                return
            except FindingError as flaw:
                yield flaw.after(start, playout.moves[:ply])
                return


def _probe(state: Game, moves: list[Any]) -> None:
    def wrong(method: str, problem: str, remedy: str) -> FindingError:
        return FindingError("notation", f"{method}() {problem}.", remedy, place_of(state, method))

    if not isinstance(drawn := position_checks.call(state, "__str__"), str):
        raise wrong("__str__", f"returns {drawn!r}", "Return the text, instead of printing it.")
    named: dict[str, Any] = {}
    for move in moves:
        if not isinstance(name := position_checks.call(state, "move_name", move), str):
            raise wrong("move_name", f"returns {name!r}, which is not text", "Wrap it in str().")
        if named.setdefault(name, move) is not move:
            problem = f"calls both {named[name]!r} and {move!r} {name!r}"
            raise wrong("move_name", problem, "Give each legal move its own name.")
    for name, move in list(named.items())[-_MOVES_READ:]:
        if (read := position_checks.call(state, "parse_move", name)) != move:
            problem = f"reads {name!r} as {read!r}, but that is the name of {move!r}"
            raise wrong(
                "parse_move",
                problem,
                "Write move_name() alone: the provided parse_move() follows it.",
            )
