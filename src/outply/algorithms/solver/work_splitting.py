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
_LEMMAS_PER_JOB = 4000
"""About how many a worker gets from all the others together."""
_BEST_FIRST = 0.75
"""How often the next move to be tried succeeds, in a position where some move does."""
_LIKELY = 0.6


class CutTest(NamedTuple):
    route: tuple[Any, ...]
    """From the root. The last is the move to test."""
    cut: Score
    nodes: float
    threads: int
    lemma_nodes: int
    logs: list[Log]


class Bound(NamedTuple):
    score: Score | None
    """For the side that makes the move: a floor above the cut, or a ceiling below it."""
    nodes: int
    logs: list[Log]


class TestQueue(Protocol):
    running: dict[Any, Any]

    def start(self, label: Any, piece: CutTest, worker: str | None = None) -> None: ...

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
    unheard: list[Log]
    last_route: tuple[Any, ...] = ()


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
        self._route: tuple[Any, ...] = ()
        self.nodes = 0

    def set_root(
        self, state: Game, origin: Game | None = None, route: tuple[Any, ...] = ()
    ) -> None:
        self._route = route

    def bound(self, move: Any, cut: Score, until: float) -> Score | None:
        top = self._move((*self._route, move))
        top.gather(cut)
        while not top.settles(cut):
            if self._budget.is_spent or self.nodes >= self._budget.nodes:
                raise Exhausted
            if until - self.nodes < _FEWEST_NODES:
                return None
            self._hand_out(top, cut, min(until, self._budget.nodes) - self.nodes)
            for label, found in self._queue.ended():
                self._take(*label, found)
                top.gather(cut)
        return top.floor if top.floor > cut else top.ceiling

    def _move(self, route: tuple[Any, ...]) -> _Move:
        return self._tops.setdefault(fields.freeze(route), _Move(route))

    def _hand_out(self, top: _Move, cut: Score, allowed: float) -> None:
        threads, running = self._find_workers(), self._queue.running
        self._workers = {x: self._workers.get(x) or _Worker(self._journal.logs[:]) for x in threads}
        idle = threads.keys() - {label[0] for label in running}
        busy = {label[1:3] for label in running}
        tests = [x for x in top.open_tests(cut, 1, 0.5) if x[1:] not in busy] if idle else []
        for address in sorted(idle)[: len(tests)]:
            worker = self._workers[address]
            need, move, its_cut = test = max(tests, key=lambda x: _merit(x[0], x[1], worker))
            tests.remove(test)
            whole = max(
                self._job_nodes * threads[address], self.nodes // _JOBS_PER_WORKER // len(threads)
            )
            others = sorted(
                [*(label[4] for label in running), *(x[0] for x in tests)], reverse=True
            )
            is_sure = min([need, *(others + [0] * len(threads))[: len(threads) - 1]]) >= _LIKELY
            most = whole if is_sure else whole * _SHORT_SHARE
            most = most if len(move.route) < _DEEPEST_SPLIT else math.inf
            lemma_nodes = int(whole * max(len(threads) - 1, 1) / _LEMMAS_PER_JOB) + 1
            job = CutTest(
                move.route,
                its_cut,
                min(most, allowed),
                threads[address],
                lemma_nodes,
                worker.unheard,
            )
            self._queue.start((address, move, its_cut, most <= allowed, need), job, address)
            worker.unheard, worker.last_route = [], move.route

    def _take(
        self, address: str, move: _Move, cut: Score, may_split: bool, need: float, found: Bound
    ) -> None:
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
        """Of replies that lead to one position, such as mirror images, it takes the first."""
        side = rule_errors.reached(self._root, move.route[:-1]).turn
        state, firsts = rule_errors.reached(self._root, move.route), dict[Any, Any]()
        with rule_errors.blamed(self._root, move.route):
            replies = rule_errors.legal_moves(state, self._root, move.route, candidates_only=True)
            replies.sort(key=hooks.move_priority.of(state), reverse=True)
            for place, reply in enumerate(replies):
                later = rule_errors.reached(state, [reply])
                has_key = hooks.table_key.is_defined(type(later)) and not later.is_over()
                key = (later.turn, fields.key_of(hooks.table_key(later))) if has_key else place
                firsts.setdefault(key, reply)
        move.keeps_turn = state.turn == side
        move.replies = [self._move((*move.route, reply)) for reply in firsts.values()]


def _merit(need: float, move: _Move, worker: _Worker) -> float:
    """A worker's table is warm for the jobs near its last."""
    same = sum(itertools.takewhile(bool, map(operator.is_, move.route, worker.last_route)))
    return need * (1 + 0.02 * same)
