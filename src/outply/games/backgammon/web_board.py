"""Backgammon's clickable board, on which a play is made a step at a time.

Its cells are the points as the viewer counts them. So are its numbers in a game against the engine.
Elsewhere they are those of the side that has rolled last, as in the names of its plays.
"""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

from outply.core import hooks
from outply.games.backgammon import drawing, notation, plays
from outply.games.backgammon.plays import BAR, OFF, Checkers
from outply.games.backgammon.rules import Rules
from outply.render.board import Board, Selection

_STEP, _SHOWN, _EDGE = 36, 5, 22
_HIGH = 2 * _EDGE + 11.5 * _STEP
_COLOURS = "black", "white"


class _Stage(NamedTuple):
    own: Checkers
    hits: frozenset[int]
    dice: tuple[int, ...]


def _dice_of(roll: int) -> tuple[int, ...]:
    high, low = divmod(roll, 10)
    return (high, low) * (1 + (high == low))


class BackgammonBoard(Board[Rules]):
    is_round = has_steps = True
    _stage: _Stage | None = None
    """How far the clicks have got."""

    def _id(self, side: int, point: int) -> str:
        if point in (BAR, OFF):
            return f"{'bar' if point else 'off'}{side}"
        return str(point if side == self.side else BAR - point)

    def cells_of(self, move: int) -> list[str]:
        steps = notation.steps_of(move)
        return [self._id(self.state.roller, point) for step in steps for point in step]

    def follow(self, moves: list[Any], clicks: list[str]) -> Selection:
        """Any order of steps will do, as long as a legal play can come of it."""
        if not moves:
            return Selection([], [], [], [], [])
        state = self.state
        start = _Stage(state.checkers(state.roller), frozenset(), _dice_of(state.roll))
        other = state.checkers(1 - state.roller)
        self._blocked, self._blots = plays.facing(other, 2), plays.facing(other, 1)
        ends = {functools.reduce(self._moved, notation.steps_of(x), start)[:2]: x for x in moves}

        @functools.cache
        def onwards(stage: _Stage) -> list[tuple[str, str, _Stage]]:
            steps = self._steps(stage)
            return [each for each in steps if each[2][:2] in ends or onwards(each[2])]

        def reached(stages: list[_Stage], source: str, target: str) -> list[_Stage]:
            """By one die; or by several, if the way makes no difference."""
            steps = [step[1:] for stage in stages for step in onwards(stage) if step[0] == source]
            if direct := [stage for end, stage in steps if end == target]:
                return direct
            further = [each for end, stage in steps for each in reached([stage], end, target)]
            return further if len({each.hits for each in further}) == 1 else []

        stages, picked, chosen = [start], list[str](), list[str]()
        for click in clicks:
            steps = [step for stage in stages for step in onwards(stage)]
            if chosen and (later := reached(stages, chosen[0], click)):
                stages, picked, chosen = later, [*picked, *chosen, click], []
            else:
                chosen = [click] if any(step[0] == click for step in steps) else []
        self._stage = stages[0]
        steps = [step for stage in stages for step in onwards(stage)]
        starts = sorted({source for source, _, _ in steps})
        targets = sorted({target for source, target, _ in steps if [source] == chosen}) or starts
        made = [ends[stages[0][:2]]] if picked and stages[0][:2] in ends else []
        return Selection(picked + chosen, chosen, starts, targets, made)

    def _moved(self, stage: _Stage, step: tuple[int, int]) -> _Stage:
        hits = stage.hits | {step[1]} if self._blots >> step[1] & 1 else stage.hits
        return _Stage(plays.moved(stage.own, *step), hits, stage.dice)

    def _steps(self, stage: _Stage) -> Iterator[tuple[str, str, _Stage]]:
        held, side = plays.holding(stage.own, 1), self.state.roller
        for die in sorted(set(stage.dice)):
            sources, at = plays.sources(held, self._blocked, die), stage.dice.index(die)
            for source in (point for point in range(BAR + 1) if sources >> point & 1):
                target, dice = max(source - die, OFF), stage.dice[:at] + stage.dice[at + 1 :]
                later = self._moved(stage, (source, target))._replace(dice=dice)
                yield self._id(side, source), self._id(side, target), later

    def draw(self) -> tuple[float, float]:
        state = hooks.copy(self.state)
        if self._stage is not None:
            other = state.checkers(1 - state.roller)
            for point in self._stage.hits:
                other = plays.moved(other, BAR - point, BAR)
            state.place(state.roller, self._stage.own)
            state.place(1 - state.roller, other)
        self.box("wood", 0, 0, 14.4 * _STEP, _HIGH, 8)
        for column in (6.1, 13.2):
            self.box("tray", column * _STEP, _EDGE, _STEP, _HIGH - 2 * _EDGE, 3)
        for point in range(1, BAR):
            self._draw_point(state, point)
        for side in (0, 1):
            is_own = side == self.side
            bar, off = (plays.count(state.checkers(side), each) for each in (BAR, OFF))
            self._draw_pile(self._id(side, BAR), "the bar", 6.6 * _STEP, is_own, side, bar)
            self._draw_pile(self._id(side, OFF), "off", 13.7 * _STEP, not is_own, side, off)
            name = f"{self.name_of(side)}, {_COLOURS[side]}"
            pips = f"{name}: {drawing.pips(state, side)} pips"
            self.text("on-white", pips, 3.1 * _STEP, _HIGH / 2 + (9 if is_own else -9))
        self._draw_dice()
        return 14.4 * _STEP, _HIGH

    def _draw_point(self, state: Rules, point: int) -> None:
        is_top = point > 12
        column = point - 13 if is_top else 12 - point
        x, way = (column + 0.6 + (column > 5)) * _STEP, 1 if is_top else -1
        edge, reach = _EDGE if is_top else _HIGH - _EDGE, way * _SHOWN * _STEP
        outline = f"M{x - _STEP / 2} {edge}l{_STEP / 2} {reach} {_STEP / 2} {-reach}z"
        self.path("odd" if point % 2 else "even", outline)
        counter = (
            self.side if state.roll < 0 or self.is_playing else state.roller ^ (not state.roll)
        )
        self.text(
            "on-white", point if counter == self.side else BAR - point, x, edge - way * 11, 12
        )
        own = plays.count(state.checkers(self.side), point)
        count = own or plays.count(state.checkers(1 - self.side), BAR - point)
        self._draw_pile(str(point), f"point {point}", x, is_top, self.side ^ (not own), count)

    def _draw_pile(self, id: str, name: str, x: float, is_top: bool, side: int, count: int) -> None:
        colour, edge = _COLOURS[side], _EDGE if is_top else _HIGH - _EDGE
        downs = [edge + (row + 0.5) * (_STEP if is_top else -_STEP) for row in range(_SHOWN)]
        for y in downs[:count]:
            self.disc(colour, x, y, _STEP * 0.47)
        if count > _SHOWN:
            self.text(f"on-{colour} bold", count, x, downs[-1], 15)
        area = x - _STEP / 2, 0 if is_top else _HIGH / 2, _STEP, _HIGH / 2
        label = f"{name}, {count} {colour}" if count else name
        self.cell(id, label, x, downs[max(min(count, _SHOWN) - 1, 0)], _STEP, area=area)

    def _draw_dice(self) -> None:
        if self.state.roll > 0:
            dice = _dice_of(self.state.roll)
            left = list(dice if self._stage is None else self._stage.dice)
            for place, face in reversed(list(enumerate(dice))):
                x = 10.1 * _STEP + (place - (len(dice) - 1) / 2) * 42
                self.die(face, x, _HIGH / 2, 36, "" if face in left else "spent")
                if face in left:
                    left.remove(face)
