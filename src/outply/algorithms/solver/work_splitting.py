"""The solver's null-window tests, shared among workers that have no table in common.

A worker gets one move and a cut, and a limit on nodes. If that is too few, the move is split: the
moves after it are tested instead. The first of them goes ahead of its brothers, since it is likely
to make them needless. Idle workers take the brothers all the same.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from outply.core import hooks
from outply.core.game import Game
from outply.runtime import rule_errors, scores
from outply.runtime.budget import Budget, Exhausted
from outply.runtime.scores import Score

_DEEPEST_SPLIT = 24
_FEWEST_NODES = 1000
"""A test that may take only fewer is not worth sending."""


class CutTest(NamedTuple):
    route: tuple[Any, ...]
    """From the root. The last is the move to test."""
    cut: Score
    nodes: float


class Bound(NamedTuple):
    score: Score | None
    """For the side that makes the move: a floor above the cut, or a ceiling below it."""
    nodes: int


class TestQueue(Protocol):
    running: dict[Any, Any]

    def start(self, label: Any, piece: CutTest) -> None: ...

    def ended(self) -> Iterator[tuple[Any, Bound]]: ...


@dataclass(eq=False)
class _Move:
    route: tuple[Any, ...]
    floor: Score = scores.WORST
    ceiling: Score = scores.BEST
    replies: list["_Move"] = field(default_factory=list)
    keeps_turn: bool = False

    def settles(self, cut: Score) -> bool:
        return self.floor > cut or self.ceiling < cut

    def for_reply(self, score: Score) -> Score:
        return scores.earlier(score if self.keeps_turn else scores.flip(score), -1)

    def gather(self) -> None:
        """Take in what is known of the replies."""
        for reply in self.replies:
            reply.gather()
        if self.replies:
            low = max(reply.floor for reply in self.replies)
            high = max(reply.ceiling for reply in self.replies)
            if not self.keeps_turn:
                low, high = scores.flip(high), scores.flip(low)
            self.floor = max(self.floor, scores.earlier(low, 1))
            self.ceiling = min(self.ceiling, scores.earlier(high, 1))

    def open_tests(self, cut: Score, doubt: int) -> Iterator[tuple[int, "_Move", Score]]:
        """Each with how many earlier tests could yet make it needless."""
        if not self.replies:
            yield doubt, self, cut
            return
        below = self.for_reply(cut)
        has_failed = self.replies[0].settles(below)
        waiting = (reply for reply in self.replies if not reply.settles(below))
        for place, reply in enumerate(waiting):
            yield from reply.open_tests(below, doubt + (0 if has_failed else place))


class SplittingProver:
    """A `Prover`."""

    def __init__(
        self,
        root: Game,
        queue: TestQueue,
        slots: Callable[[], int],
        budget: Budget,
        piece_nodes: int,
    ) -> None:
        self._root, self._queue, self._slots = root, queue, slots
        self._budget, self._piece_nodes = budget, piece_nodes
        self._known: dict[str, _Move] = {}
        self._route: tuple[Any, ...] = ()
        self.nodes = 0

    def set_root(
        self, state: Game, origin: Game | None = None, route: tuple[Any, ...] = ()
    ) -> None:
        self._route = route

    def bound(self, move: Any, cut: Score, until: float) -> Score | None:
        top = self._move((*self._route, move))
        top.gather()
        while not top.settles(cut):
            if self._budget.is_spent or self.nodes >= self._budget.nodes:
                raise Exhausted
            if until - self.nodes < _FEWEST_NODES:
                return None
            self._hand_out(top, cut, min(until, self._budget.nodes) - self.nodes)
            for (tested, its_cut, may_split), found in self._queue.ended():
                self._take(tested, its_cut, may_split, found)
                top.gather()
        return top.floor if top.floor > cut else top.ceiling

    def _move(self, route: tuple[Any, ...]) -> _Move:
        return self._known.setdefault(repr(route), _Move(route))

    def _hand_out(self, top: _Move, cut: Score, allowed: float) -> None:
        running = self._queue.running
        if len(running) < max(self._slots(), 1):
            busy = {label[:2] for label in running}
            tests = sorted(top.open_tests(cut, 0), key=lambda test: test[0])
            free = [(move, its_cut) for _, move, its_cut in tests if (move, its_cut) not in busy]
            for move, its_cut in free[: max(self._slots(), 1) - len(running)]:
                most = self._piece_nodes if len(move.route) < _DEEPEST_SPLIT else math.inf
                test = CutTest(move.route, its_cut, min(most, allowed))
                self._queue.start((move, its_cut, most <= allowed), test)

    def _take(self, move: _Move, cut: Score, may_split: bool, found: Bound) -> None:
        self.nodes += found.nodes
        if found.score is not None and found.score > cut:
            move.floor = max(move.floor, found.score)
        elif found.score is not None:
            move.ceiling = min(move.ceiling, found.score)
        elif may_split and not move.replies:
            self._split(move)

    def _split(self, move: _Move) -> None:
        side = rule_errors.reached(self._root, move.route[:-1]).turn
        state = rule_errors.reached(self._root, move.route)
        with rule_errors.blamed(self._root, move.route):
            replies = rule_errors.legal_moves(state, self._root, move.route, candidates_only=True)
            replies.sort(key=hooks.move_priority.of(state), reverse=True)
        move.keeps_turn = state.turn == side
        move.replies = [self._move((*move.route, reply)) for reply in replies]
