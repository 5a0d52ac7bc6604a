"""Checks of the hooks of partition search against plain minimax, at the ends of the playouts.

What the hooks claim of one position must hold for every other that agrees in the parts they name.
"""

import collections
import contextlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from outply.checking import position_checks
from outply.checking.report import Finding, FindingError, Route, bad_method, names_of
from outply.checking.sample_positions import Explorer, Playout
from outply.core import hooks
from outply.core.game import CHANCE, Game, is_multiplayer
from outply.core.partitioned import EVERY_PART
from outply.native.primitives import extract_bits

_POSITIONS, _DEEPEST = 8000, 60
_TOO_FEW = "Name every part that the result rests on, and put all else that counts in outline()."


class _Node(NamedTuple):
    state: Game
    route: Route
    value: int
    children: "list[tuple[Any, _Node]]"
    reasons: dict[int, int]
    """For each target, the parts that mattered."""


class _Seen(NamedTuple):
    """A position, as the table tells it from others of its outline."""

    one: int
    other: int
    to_come: int


class _TooLarge(Exception):
    pass


def find(explorer: Explorer) -> Iterator[Finding]:
    start, playouts = explorer.start, [each for each in explorer.playouts if each.has_ended]
    if not hooks.uses(type(start), hooks.Group.PARTITION) or is_multiplayer(start):
        return
    with explorer.stage() as tick:
        checker = _Checker(start, tick)
        try:
            checker.check(playouts)
        except FindingError as flaw:
            yield flaw.after(start, checker.route)


class _Checker:
    def __init__(self, start: Game, tick: Callable[[], None]) -> None:
        self._start, self._tick, self.route = start, tick, Route()
        self._nodes: dict[Any, _Node] = {}
        self._outlines = collections.defaultdict[Any, dict[_Seen, Route]](dict)
        self._claims = collections.defaultdict[Any, dict[tuple[_Seen, int, bool], Any]](dict)

    def check(self, playouts: list[Playout]) -> None:
        lines = [(each.moves, self._states(each)) for each in playouts]
        with contextlib.suppress(_TooLarge):
            for back in range(1, _DEEPEST):
                for moves, states in (each for each in lines if len(each[0]) >= back):
                    self._solve(states[-1 - back], tuple(moves[:-back]), 2 * _DEEPEST)

    def _states(self, playout: Playout) -> list[Game]:
        states = [self._start]
        for move in playout.moves:
            self._tick()
            states.append(hooks.copy(states[-1]))
            states[-1].play(move)
        return states

    def _solve(self, state: Game, route: Route, plies: int) -> _Node:
        self._tick()
        if (key := position_checks.frozen(state)) in self._nodes:
            return self._nodes[key]
        is_dealing = state.turn == CHANCE and not state.is_over()
        if len(self._nodes) > _POSITIONS or not plies or is_dealing:
            raise _TooLarge
        children = []
        for move in () if state.is_over() else list(state.moves()):
            (child := hooks.copy(state)).play(move)
            children.append((move, self._solve(child, (*route, move), plies - 1)))
        values = [child.value for _, child in children] or [state.utility()]
        value, self.route = (min if state.turn else max)(values), route
        if value % 1:
            raise bad_method(
                state, "utility", f"gives {value}", "Partition search needs whole numbers."
            )
        node = self._nodes[key] = _Node(state, route, int(value), children, {})
        if children:
            self._note(node)
            for target in (node.value, node.value + 1):
                self._reason(node, target)
        return node

    def _ask(self, node: _Node, hook: str, *arguments: Any) -> Any:
        self.route = node.route
        return position_checks.call(node.state, hook, *arguments)

    def _place(self, node: _Node, utility: int) -> tuple[Any, int, _Seen] | None:
        """Its outline, its parts in play and its details, if the table takes it."""
        if (outline := self._ask(node, "outline")) < 0:
            return None
        in_play, one, other = self._ask(node, "details")
        for hook, bits in (("outline", outline), ("details", in_play)):
            if not 0 <= bits <= EVERY_PART:
                raise bad_method(node.state, hook, f"gives {bits}", "Keep it within 62 bits.")
        details = (extract_bits(each, in_play) for each in (one, other))
        seen = _Seen(next(details), next(details), utility - self._ask(node, "banked"))
        return (node.state.turn, outline), in_play, seen

    def _note(self, node: _Node) -> None:
        if (place := self._place(node, node.value)) and place[2] not in self._outlines[place[0]]:
            self._outlines[place[0]][place[2]] = node.route
            for claim, source in self._claims[place[0]].items():
                self._compare(claim, source, place[2], node.route)

    def _reason(self, node: _Node, target: int) -> int:
        """The parts that the search would name."""
        self._tick()
        if not node.children:
            return EVERY_PART
        if target not in node.reasons:
            is_reached, hook = node.value >= target, "quick_test"
            verdict, mattered = self._ask(node, hook, target)
            if verdict and (verdict > 0) != is_reached:
                problem = (
                    f"gives {verdict} for a target of {target}, but best play gives {node.value}"
                )
                raise bad_method(node.state, hook, problem, "Answer 0 unless it is certain.")
            if not verdict:
                hook, mattered = "back_up", self._by_search(node, target)
            node.reasons[target] = mattered
            if place := self._place(node, target):
                outline, in_play, seen = place
                claim = seen, extract_bits(mattered, in_play), is_reached
                if claim not in self._claims[outline]:
                    self._claims[outline][claim] = source = node, hook
                    for other, route in self._outlines[outline].items():
                        self._compare(claim, source, other, route)
        return node.reasons[target]

    def _by_search(self, node: _Node, target: int) -> int:
        candidates, is_max = list(hooks.candidate_moves(node.state)), not node.state.turn
        options = [
            (x, y, (y.value >= target) == is_max) for x, y in node.children if x in candidates
        ]
        all_mattered, covered = 0, list[Any]()
        for move, child, is_cut in options:
            if move in covered:
                continue
            mattered: int = self._ask(node, "back_up", move, self._reason(child, target), is_cut)
            if is_cut:
                return mattered
            all_mattered |= mattered
            for other, _, succeeds in (each for each in options if each[0] != move):
                if self._ask(node, "stands_for", move, other, mattered):
                    if succeeds:
                        failing, better = map(hooks.move_name.of(node.state), (move, other))
                        problem = f"lets {failing} stand for {better}, which does better"
                        raise bad_method(node.state, "stands_for", problem, _TOO_FEW)
                    covered.append(other)
        return all_mattered

    def _compare(
        self, claim: tuple[_Seen, int, bool], source: tuple[_Node, str], other: _Seen, route: Route
    ) -> None:
        (seen, mask, is_reached), (node, hook) = claim, source
        differences = seen.one ^ other.one | seen.other ^ other.other
        if not differences & mask and (other.to_come >= seen.to_come) != is_reached:
            names, self.route = " ".join(names_of(self._start, route)), node.route
            problem = f"lets this position stand for the one after {names}, which has another value"
            raise bad_method(node.state, hook if differences else "outline", problem, _TOO_FEW)
