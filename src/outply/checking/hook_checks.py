"""Checks of the speed hooks against plain minimax, at the ends of the playouts."""

import math
import statistics
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from outply.checking import position_checks
from outply.checking.report import Finding, Route, bad_method, names_of
from outply.checking.sample_positions import Explorer, Playout
from outply.core import fields, hooks
from outply.core.bounded_wins import latest_win
from outply.core.game import CHANCE, Game, defines, is_multiplayer
from outply.runtime import chance, scores
from outply.runtime.scores import Score

HOOKS = tuple(name for name in hooks.names(hooks.Group.SPEED) if name != "move_priority")
"""Those that make a claim. An order of moves cannot be false."""
_POSITIONS = 20_000
_DEEPEST = 60


class _Solution(NamedTuple):
    score: Score
    """From MAX's side."""
    longest: int


class _TooLarge(Exception):
    pass


def find(explorer: Explorer) -> Iterator[Finding]:
    has_total = is_multiplayer(explorer.start) and getattr(explorer.start, "max_total") < math.inf  # noqa: B009
    if not (has_total or any(defines(type(explorer.start), hook) for hook in HOOKS)):
        return
    with explorer.stage() as tick:
        checker = _HookChecker(explorer.start, tick)
        checker.check(explorer.playouts)
    yield from checker.findings.values()


class _HookChecker:
    def __init__(self, start: Game, tick: Callable[[], None]) -> None:
        self.findings: dict[str, Finding] = {}
        self._start = start
        self._tick = tick
        self._has_chance = chance.has_chance(start)
        self._solutions: dict[Any, _Solution | None] = {}
        self._by_key: dict[tuple[str, Any], tuple[Any, Route]] = {}

    def check(self, playouts: list[Playout]) -> None:
        if is_multiplayer(self._start):
            self._check_payoffs(playouts)
            return
        has_chance = any(CHANCE in playout.turns for playout in playouts)
        for playout in playouts:
            for ply, state in playout.unfinished:
                self._check_unsolved(state, tuple(playout.moves[:ply]), len(playout.moves) - ply)
                if has_chance:
                    self._estimate_within_bounds(state, tuple(playout.moves[:ply]))
        # Each round backs up one ply in every game, so that the budget is spread over all of them.
        open_games = [playout for playout in playouts if playout.has_ended]
        for back in range(1, _DEEPEST):
            for playout in [each for each in open_games if len(each.moves) >= back]:
                route = tuple(playout.moves[:-back])
                try:
                    self._solve(self._reach(playout, len(route)), route, back + _DEEPEST)
                except _TooLarge:
                    open_games.remove(playout)

    def _check_payoffs(self, playouts: list[Playout]) -> None:
        """With more sides than two, the bounds must hold for any play, and for the estimates."""
        most_in_all = getattr(self._start, "max_total", math.inf)
        for playout in playouts:
            for ply, state in playout.unfinished:
                route, (least, most) = tuple(playout.moves[:ply]), hooks.value_bounds(state)
                self._check_unsolved(state, route, len(playout.moves) - ply)
                seen = [ply] * defines(type(state), "evaluate") + [-1] * playout.has_ended
                for values in (playout.snapshots[at].values for at in seen):
                    if (
                        min(values) < least
                        or max(values) > most
                        or sum(values) > most_in_all + 1e-9
                    ):
                        problem = f"is ({least}, {most}) and max_total is {most_in_all}"
                        remedy = "Let them hold for every player's results and estimates."
                        self._note(
                            "value_bounds", f"{problem}, but {values} follows", remedy, route
                        )

    def _reach(self, playout: Playout, ply: int) -> Game:
        """A state that was not kept is played again from the last that was."""
        kept = max((each for each in playout.states if each <= ply), default=0)
        state = hooks.copy(playout.states.get(kept, self._start))
        for move in playout.moves[kept:ply]:
            self._tick()
            state.play(move)
        return state

    def _check_unsolved(self, state: Game, route: Route, plies_left: int) -> None:
        self._tick()
        if (claimed := hooks.max_plies_left(state)) < plies_left:
            problem = f"is {claimed}, but the game can last {plies_left} more plies"
            self._note("max_plies_left", problem, "Count the longest game, passes included.", route)
        self._compare_keys(state, route, "estimates", hooks.evaluate(state))

    def _estimate_within_bounds(self, state: Game, route: Route) -> None:
        self._tick()
        (least, most), estimate = hooks.value_bounds(state), hooks.evaluate(state)
        if not least <= estimate <= most:
            problem = f"is ({least}, {most}), but evaluate() gives {estimate:g}"
            remedy = "With chance, estimates are averaged with results, so keep them in the bounds."
            self._note("value_bounds", problem, remedy, route)

    def _solve(self, state: Game, route: Route, plies: int) -> _Solution:
        self._tick()
        if state.is_over():
            return _Solution((float(state.utility()), 0), 0)
        key = position_checks.frozen(state)
        if key not in self._solutions:
            if len(self._solutions) > _POSITIONS or not plies:
                raise _TooLarge
            self._solutions[key] = None
            moves, solutions = position_checks.possible(state, list(state.moves())), []
            for move in moves:
                child = hooks.copy(state)
                child.play(move)
                solutions.append(self._solve(child, (*route, move), plies - 1))
            outcomes = [scores.earlier(each.score, int(not self._has_chance)) for each in solutions]
            best = (min if state.turn else max)(outcomes)
            if state.turn == CHANCE:
                odds = [float(hooks.odds(state, move)) for move in moves]
                best = statistics.fmean([value for value, _ in outcomes], odds), 0
            longest = 1 + max(each.longest for each in solutions)
            self._solutions[key] = _Solution(best, longest)
            best_moves = [move for move, each in zip(moves, outcomes, strict=True) if each == best]
            self._check_claims(state, route, best, best_moves)
            self._check_unsolved(state, route, longest)
        solution = self._solutions[key]
        if solution is None:  # A cycle, or a position that was given up on.
            raise _TooLarge
        return solution

    def _check_claims(self, state: Game, route: Route, best: Score, best_moves: list[Any]) -> None:
        value, plies = best[0], int(abs(best[1]))
        least, most = hooks.value_bounds(state)
        if not least <= value <= most and not any(math.isclose(value, x) for x in (least, most)):
            problem = f"is ({least}, {most}), but the position is worth {value:g}"
            remedy = "Widen the bounds. They are from MAX's side."
            self._note("value_bounds", problem, remedy, route)
        if plies and (soonest := hooks.soonest_win(state, int(value < 0))) > plies:
            problem = f"is {soonest}, but {hooks.player_names(state)[value < 0]} wins in {plies}"
            self._note("soonest_win", problem, "Never return more than the truth.", route)
        promised = least if value > 0 else most
        if plies and promised == value and (latest := latest_win(state, int(value < 0))) < plies:
            if defines(type(state), "latest_win"):
                problem = f"is {latest}, but the win takes {plies} plies"
                self._note("latest_win", problem, "Never return less than the truth.", route)
        if state.turn != CHANCE and not any(x in best_moves for x in hooks.candidate_moves(state)):
            problem = f"leaves out every best move, such as {hooks.move_name(state, best_moves[0])}"
            self._note("candidate_moves", problem, "Keep a fastest win, or a slowest loss.", route)
        worth = f"{value:g} in {plies} plies" if plies else f"{value:g}"
        self._compare_keys(state, route, "values", worth)

    def _compare_keys(self, state: Game, route: Route, what: str, answer: Any) -> None:
        if defines(type(self._start), "table_key"):
            key = what, (state.turn, fields.freeze(hooks.table_key(state)))
            other, other_route = self._by_key.setdefault(key, (answer, route))
            if other != answer:
                names = " ".join(names_of(self._start, other_route))
                where = f"the position after {names}" if names else "the start"
                problem = f"is the same here as for {where}, but their {what} differ"
                problem += f": {answer} and {other}"
                self._note("table_key", problem, "Put all that matters in the key.", route)

    def _note(self, hook: str, problem: str, remedy: str, route: Route) -> None:
        if hook not in self.findings or len(route) < len(self.findings[hook].moves or ()):
            flaw = bad_method(self._start, hook, problem, remedy)
            self.findings[hook] = flaw.after(self._start, route)
