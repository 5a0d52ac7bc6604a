"""The analyzer: it searches each position of a game or a test suite, and marks the mistakes."""

import dataclasses
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from outply import games
from outply.analysis import findings
from outply.analysis.findings import GameAnalysis, Mark, MoveAnalysis, PositionAnalysis, Value
from outply.core import hooks, multiplayer
from outply.core.game import Game, has_secrets, is_multiplayer
from outply.engine import descriptions
from outply.engine.engine import Engine
from outply.formats import journal
from outply.formats.epd import Problem
from outply.formats.record import NULL_MOVE, Record, Replay
from outply.interop.records.replay import side_tags

_VALUE: Any = int | float | list
_MEMBERS = {"place": str, "value": _VALUE, "plies": int | None, "exact": bool, "line": list}
FORMAT = journal.Format("outply analysis", 1, "place", _MEMBERS, "--resume")
_DROPS: tuple[tuple[float, Mark], ...] = ((0.3, "blunder"), (0.2, "mistake"), (0.1, "inaccuracy"))
"""How far a move must lower its player's standing, on the scale from -1 to 1."""
_UNITS_TO_WIN = 5.0


class _Evaluation(NamedTuple):
    value: Value
    line: tuple[str, ...]
    payoffs: tuple[float, ...] = ()
    """In a `MultiplayerGame`, where the value is the first player's lead."""

    def for_player(self, player: int, unit: float | None) -> "_Evaluation":
        """With no unit, only a proved lead or lag means anything."""
        lead, exact = multiplayer.lead_of(self.payoffs, player), self.value.exact
        value = Value(lead, None, exact) if unit else findings.Payoff(lead, None, exact, 0)
        return self._replace(value=value)

    def merit(self, player: int) -> tuple[float, ...]:
        if self.payoffs:
            return (self.payoffs[player],)
        value = -self.value.value if player else self.value.value
        return (0, value) if self.value.plies is None else (value, 0)

    def payoff_of(self, player: int) -> Value:
        return findings.Payoff(self.payoffs[player], None, self.value.exact, 0)


class Analyzer:
    def __init__(
        self, engine: Engine, kept: journal.Journal | None, progress: Callable[[str], None]
    ) -> None:
        self._engine, self._kept, self._progress = engine, kept, progress

    def game(self, number: int, record: Record, played: Replay) -> GameAnalysis:
        """From the end backwards, so that each search knows what came of the move that was made."""
        self._engine.clear()
        states, evaluations = played.states, list[_Evaluation]()
        conventions = games.spec_of(states[0]).conventions
        for ply in reversed(range(len(states))):
            self._progress(f"game {number}: {len(evaluations)} of {len(states)} positions")
            state = conventions.reopened(states[ply], is_played_on=ply < len(played.moves))
            evaluations.append(self._ask(f"{number} {ply}", state))
        evaluations.reverse()
        moves = tuple(
            self._judge(number, ply, played, *evaluations[ply : ply + 2])
            for ply in range(len(played.moves))
        )
        values = [evaluation.value for evaluation in evaluations]
        widest = max((abs(each.value) for each in values if each.plies is None), default=0)
        unit = unit_of(states[0]) or widest / _UNITS_TO_WIN
        course = tuple(round(standing(value, unit), 4) for value in values)
        tags = dict(zip(side_tags(states[0]), record.players, strict=False)) | record.tags
        return GameAnalysis(
            number, tags, record.result, *evaluations[0][:2], moves, course, record, played
        )

    def _judge(
        self, number: int, ply: int, played: Replay, before: _Evaluation, later: _Evaluation
    ) -> MoveAnalysis:
        """With secrets, the next player knows other things, so the mover's view decides alone."""
        state, move, name = played.states[ply], played.moves[ply], played.names[ply]
        if not (has_secrets(state) and before.line):
            return _judged(state, ply, name, before, later)
        self._progress(f"game {number}: weighing move {ply + 1} of {len(played.moves)}")
        best, place = hooks.parse_move(state, before.line[0]), f"{number} {ply}"
        if move not in state.moves():
            return dataclasses.replace(_judged(state, ply, name, before, later), mark=None)
        if move == best:
            later = before
        else:
            is_proved = before.value.exact
            before = self._ask(f"{place} best", state, moves=[best], seed=0)
            later = self._ask(f"{place} played", state, moves=[move], seed=0)
            before = max(before, later, key=lambda each: each.merit(state.turn))
            before = before._replace(value=dataclasses.replace(before.value, exact=is_proved))
        found = _judged(state, ply, hooks.move_name(state, move), before, later)
        return dataclasses.replace(found, name=name)

    def problem(self, number: int, problem: Problem) -> PositionAnalysis:
        self._progress(f"line {number}")
        self._engine.clear()
        state, mate = problem.state, problem.mate
        value, line, _ = self._ask(str(number), state, exact=mate is not None)
        name_of = hooks.move_name.of(state)
        best, avoid = list(map(name_of, problem.best)), list(map(name_of, problem.avoid))
        tests = {}
        if best:
            tests[" or ".join(best)] = bool(line) and line[0] in best
        if avoid:
            tests[f"not {' or '.join(avoid)}"] = bool(line) and line[0] not in avoid
        if mate is not None:
            wins = (value.value > 0) != bool(state.turn)
            is_as_soon = value.plies is not None and (value.plies + 1) // 2 <= abs(mate)
            tests[f"a proof of mate in {mate}"] = value.exact and is_as_soon and wins == (mate > 0)
        name, position = problem.name or f"line {number}", hooks.position(state)
        move, solved = line[0] if line else None, all(tests.values()) if tests else None
        return PositionAnalysis(number, name, position, ", ".join(tests), move, value, solved)

    def _ask(self, place: str, state: Game, *, exact: bool = False, **options: Any) -> _Evaluation:
        kept: dict[str, Any] | None = self._kept.get(place) if self._kept else None
        if kept is None:
            result = (self._engine.solve if exact else self._engine.search)(state, **options)
            plies = 0 if state.is_over() and result.value else result.plies
            kept = dataclasses.asdict(Value(result.value, plies, result.exact))
            kept |= {"place": place, "line": descriptions.line_names(state, result)}
            if self._kept is not None:
                self._kept.add(kept)
        if is_multiplayer(state):
            value = Value(0, None, kept["exact"])
            found = _Evaluation(value, tuple(kept["line"]), tuple(kept["value"]))
            return found.for_player(0, unit_of(state))
        value = findings.value_in(state, kept["value"], kept["plies"], kept["exact"])
        return _Evaluation(value, tuple(kept["line"]))


def _judged(
    state: Game, ply: int, name: str, before: _Evaluation, later: _Evaluation
) -> MoveAnalysis:
    unit, sign, shown = unit_of(state), -1 if state.turn else 1, (before.value, later.value)
    if is_multiplayer(state):
        mover, sign = max(state.turn, 0), 1
        shown = before.payoff_of(mover), later.payoff_of(mover)
        before, later = before.for_player(mover, unit), later.for_player(mover, unit)
    after = later.value
    drop = sign * (standing(before.value, unit) - standing(after, unit))
    differs = bool(before.line) and name not in (before.line[0], NULL_MOVE)
    mark = next((mark for least, mark in _DROPS if differs and drop >= least), None)
    if isinstance(after, findings.Points):
        lost = sign * (before.value.value - after.value) * (before.value.exact and after.exact)
        mark = "blunder" if lost > 1 else "mistake" if lost > 0 else None
    if mark and not unit and not after.exact and after.plies is None:
        mark = "inaccuracy"  # It passed up a win that was in sight, and may yet win.
    looks_worse = sign * _rank(before.value, after) > 0 and str(before.value) != str(after)
    better = before.line if differs and (mark or looks_worse) else ()
    label = games.spec_of(state).conventions.label(state, ply)
    return MoveAnalysis(label, name, state.turn, shown[1], mark, better, shown[0])


def _rank(before: Value, after: Value) -> int:
    """1 if the position was worth more to MAX before the move than after it, and -1 if less."""

    def key(value: Value, plies_on: int) -> tuple[float, float]:
        if value.plies is None:
            return 0, value.value
        return value.value, -math.copysign(value.plies + plies_on, value.value)

    return (key(before, 0) > key(after, 1)) - (key(before, 0) < key(after, 1))


def unit_of(state: Game) -> float | None:
    """Only a game that has stated its unit says what its estimates mean."""
    own = (vars(kind) for kind in type(state).__mro__ if kind is not Game)
    return state.evaluation_unit if any("evaluation_unit" in each for each in own) else None


def standing(value: Value, unit: float | None) -> float:
    if isinstance(value, findings.Points):
        return math.tanh((value.value - value.even) / _UNITS_TO_WIN)
    if isinstance(value, findings.Payoff):
        return value.exact * ((value.value > value.even) - (value.value < value.even))
    if value.plies is not None:
        return math.copysign(1, value.value)
    return math.tanh(value.value / unit / _UNITS_TO_WIN) if unit and math.isfinite(unit) else 0
