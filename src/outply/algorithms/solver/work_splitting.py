"""The solver's null-window tests, split into jobs for workers that have no table in common.

A job is one move, a cut and a limit on nodes. If that is too few, the move is split: the moves
after it are tested instead. An idle worker gets the job that is likeliest to be needed. With each
job come the lemmas that the others have proved since its last, so little is proved twice.
"""

import itertools
import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from outply.algorithms.common.answer import Answer
from outply.algorithms.solver.lemma_prover import Log
from outply.algorithms.solver.proof_journal import ProofJournal
from outply.core import fields, hooks
from outply.core.game import Game
from outply.runtime import rule_errors, scores
from outply.runtime.budget import Budget, Exhausted
from outply.runtime.scores import Score

_DEEPEST_SPLIT = 60
_FEWEST_NODES = 1000
"""A test that may take only fewer is not worth sending."""
_SHORT_SHARE = 1 / 8
"""Of a job's nodes, where it may be needless or other workers wait for it to be split."""
_JOBS_PER_WORKER = 300
"""Jobs grow with the work done, so that a solve of days has few."""
_LEMMAS_PER_JOB = 10_000
"""About how many a worker gets from all the others together."""
_BEST_FIRST = 0.75
"""How often the next move to be tried succeeds, in a position where some move does."""
_FIRST_HOPE, _LATER_HOPE = 0.6, 0.15
"""That the root's first move to be tested succeeds, and that any other does."""
_LIKELY = 0.6


class CutTest(NamedTuple):
    route: tuple[Any, ...]
    """From the root. The last is the move to test."""
    cut: Score
    nodes: float
    threads: int
    lemma_nodes: int
    logs: list[Log]
    wants_line: bool = False
    """Whether `cut` is the move's exact score, and the job is to find best play from there."""


class Bound(NamedTuple):
    score: Score | None
    """For the side that makes the move: a floor above the cut, or a ceiling below it."""
    nodes: int
    logs: list[Log]
    answer: Answer | None = None


class TestQueue(Protocol):
    running: dict[Any, Any]

    def start(self, label: Any, piece: CutTest, worker: str | None = None) -> None: ...

    def stop(self, label: Any, worker: str) -> None: ...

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

    def gather(self, cut: Score) -> None:
        """Take in what is known of the replies."""
        if not self.replies or self.settles(cut):
            return
        for reply in self.replies:
            reply.gather(self.for_reply(cut))
        low = max(reply.floor for reply in self.replies)
        high = max(reply.ceiling for reply in self.replies)
        if not self.keeps_turn:
            low, high = scores.flip(high), scores.flip(low)
        self.floor = max(self.floor, scores.earlier(low, 1))
        self.ceiling = min(self.ceiling, scores.earlier(high, 1))

    def open_tests(
        self, cut: Score, need: float, hope: float
    ) -> Iterator[tuple[float, "_Move", Score]]:
        """Each with the chance that it is needed. `hope` is the chance that this move succeeds."""
        if not self.replies:
            yield need, self, cut
            return
        below, any_hope = self.for_reply(cut), hope if self.keeps_turn else 1 - hope
        for reply in sorted(self.replies, key=lambda each: not each.settles(below)):
            own = any_hope * _BEST_FIRST
            if not reply.settles(below):
                yield from reply.open_tests(below, need, own)
                need *= 1 - own
            any_hope = (any_hope - own) / (1 - own)


@dataclass(eq=False)
class _Worker:
    threads: int
    unheard: list[Log]
    last_route: tuple[Any, ...] = ()


class _Label(NamedTuple):
    worker: str
    move: _Move
    cut: Score
    may_split: bool


class SplittingProver:
    """A `Prover`. `workers` gives the threads of each, by its address."""

    def __init__(
        self,
        root: Game,
        queue: TestQueue,
        workers: Callable[[], dict[str, int]],
        budget: Budget,
        journal: ProofJournal,
        job_nodes: int,
    ) -> None:
        self._root, self._queue, self._find_workers = root, queue, workers
        self._budget, self._journal, self._job_nodes = budget, journal, job_nodes
        self._tops: dict[Any, _Move] = {}
        self._workers: dict[str, _Worker] = {}
        self._stopped: set[_Label] = set()
        """Jobs that have become needless, and have yet to end."""
        self._first_tested: dict[Score, _Move] = {}
        self.nodes = 0

    def set_root(
        self, state: Game, origin: Game | None = None, route: tuple[Any, ...] = ()
    ) -> None:
        assert not route, "a line is left to `answer`"

    def bound(self, moves: list[Any], cut: Score, until: float) -> Score | None:
        tops = [self._tops.setdefault(fields.freeze(move), _Move((move,))) for move in moves]
        while True:
            for top in tops:
                top.gather(cut)
            if tops[0].settles(cut):
                return tops[0].floor if tops[0].floor > cut else tops[0].ceiling
            if until - self.nodes < _FEWEST_NODES:
                return None
            tests, running = list(self._open_tests(tops, cut)), self._queue.running
            for label in running.keys() - self._stopped:
                if (label.move, label.cut) not in (each[1:] for each in tests):
                    self._stopped.add(label)
                    self._queue.stop(label, label.worker)
            busy = {(label.move, label.cut) for label in running}
            needs = sorted((need for need, *_ in tests), reverse=True)
            for address in self._idle_workers():
                if free := [each for each in tests if each[1:] not in busy]:
                    allowed = min(until, self._budget.nodes) - self.nodes
                    busy.add(self._hand_out(address, free, needs, allowed))
            for label, found in self._queue.ended():
                self._take(label, found)

    def answer(self, score: Score, move: Any) -> Answer:
        """With the whole line. Its tests are many and short, so one worker makes them all."""
        is_sent = False
        while True:
            if (idle := self._idle_workers()) and not is_sent:
                worker, is_sent = self._workers[idle[0]], True
                nodes = self._budget.nodes - self.nodes
                job = CutTest((move,), score, nodes, worker.threads, 1 << 62, worker.unheard, True)
                self._queue.start(_Label(idle[0], _Move(()), score, False), job, idle[0])
            for label, found in self._queue.ended():
                self._take(label, found)
                if found.answer is not None:
                    return found.answer

    def _idle_workers(self) -> list[str]:
        """Raises Exhausted."""
        if self._budget.is_spent or self.nodes >= self._budget.nodes:
            raise Exhausted
        self._workers = {
            address: self._workers.get(address) or _Worker(count, self._journal.logs[:])
            for address, count in self._find_workers().items()
        }
        return sorted(self._workers.keys() - {label.worker for label in self._queue.running})

    def _open_tests(self, tops: list[_Move], cut: Score) -> Iterator[tuple[float, _Move, Score]]:
        need, first = 1.0, self._first_tested.setdefault(cut, tops[0])
        for top in tops:
            if top.floor > cut:
                return
            if top.ceiling > cut:
                hope = _FIRST_HOPE if top is first else _LATER_HOPE
                yield from top.open_tests(cut, need, hope)
                need *= 1 - hope

    def _hand_out(
        self, address: str, tests: list[Any], needs: list[float], allowed: float
    ) -> tuple[_Move, Score]:
        """`needs` are those of all open tests, the greatest first."""
        count, worker = len(self._workers), self._workers[address]
        need, move, cut = max(tests, key=lambda x: _merit(x[0], x[1], worker))
        whole = max(self._job_nodes * worker.threads, self.nodes // _JOBS_PER_WORKER // count)
        has_work_for_all = len(needs) >= count and needs[count - 1] >= _LIKELY
        most = whole if has_work_for_all else whole * _SHORT_SHARE
        most = most if len(move.route) < _DEEPEST_SPLIT else math.inf
        least = whole * max(count - 1, 1) // _LEMMAS_PER_JOB + 1
        job = CutTest(move.route, cut, min(most, allowed), worker.threads, least, worker.unheard)
        may_split = most <= allowed and need >= _LIKELY
        self._queue.start(_Label(address, move, cut, may_split), job, address)
        worker.unheard, worker.last_route = [], move.route
        return move, cut

    def _take(self, label: _Label, found: Bound) -> None:
        address, move, cut, may_split = label
        may_split &= label not in self._stopped
        self._stopped.discard(label)
        self.nodes += found.nodes
        for log in found.logs:
            self._journal.add(log, self.nodes)
        for other in self._workers.keys() - {address}:
            self._workers[other].unheard += found.logs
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
            move.replies = [_Move((*move.route, each)) for each in worth_testing(state, replies)]
        move.keeps_turn = state.turn == side


def worth_testing(state: Game, moves: list[Any]) -> list[Any]:
    """By priority, and only the first of those that lead to one position, as mirror images do."""
    firsts: dict[Any, Any] = {}
    for place, move in enumerate(sorted(moves, key=hooks.move_priority.of(state), reverse=True)):
        (later := hooks.copy(state)).play(move)
        has_key = hooks.table_key.is_defined(type(later)) and not later.is_over()
        key = (later.turn, fields.key_of(hooks.table_key(later))) if has_key else place
        firsts.setdefault(key, move)
    return list(firsts.values())


def _merit(need: float, move: _Move, worker: _Worker) -> float:
    """A worker's table is warm for the jobs near its last."""
    same = sum(itertools.takewhile(bool, map(operator.is_, move.route, worker.last_route)))
    return need * (1 + 0.02 * same)
