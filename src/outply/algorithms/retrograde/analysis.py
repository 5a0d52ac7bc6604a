"""One thread's retrograde analysis. It runs the kernels in portions, so that it can be stopped."""

import contextlib
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outply.algorithms.retrograde import expansion, propagation
from outply.algorithms.retrograde import graph as g
from outply.algorithms.retrograde.graph import Graph
from outply.core import hooks
from outply.core.game import REQUIRED_METHODS, Game, defines
from outply.errors import LimitError, OutplyError, RulesError
from outply.native.program import Backend, Kernel, Program
from outply.native.record import new_words
from outply.runtime import rule_errors, tablebase_probe, workspace
from outply.runtime.budget import Budget, Exhausted
from outply.runtime.runner import Halted, Runner
from outply.runtime.scores import DRAW, Score

BYTES_PER_NODE, BYTES_PER_LINK = 20, 4
INDEX_HOOKS = ("endgame_index", "set_endgame")
CHUNK = 1 << 20
_CALL_SECONDS = 0.02


def is_indexed(game: type[Game]) -> bool:
    return defines(game, "endgame_index")


def program_for(game: type[Game]) -> Program:
    kernels = (expansion.expand, expansion.find, propagation.propagate)
    methods = (*REQUIRED_METHODS, *INDEX_HOOKS, "table_key")
    return Program(kernels, Graph, methods, (("is_indexed", is_indexed(game)),))


class TooLarge(LimitError):
    """The graph does not fit in the memory budget, or in the limits of `graph`."""


class Analysis(Runner[Graph]):
    def __init__(self, backend: Backend, state: Game, budget: Budget) -> None:
        super().__init__(backend, budget, state)
        self.graph = graph = self.new_record()
        graph.move_room, graph.tablebase = 256, tablebase_probe.EMPTY
        graph.moves = backend.new_moves(graph.move_room)
        graph.levels = new_words(g.MAX_LEVELS)
        self._utilities: list[float] = []
        self._is_cancelled = False

    def cancel(self) -> None:
        self._is_cancelled = True

    @property
    def share_done(self) -> float:
        """Counting, linking and settling each count as a third."""
        graph = self.graph
        done = min(graph.node, graph.size) + graph.size * (graph.task == g.LINK) + graph.queue_start
        return done / max(graph.size, 1) / (1 if graph.task == g.CHECK else 3)

    def _make_room(self, nodes: int) -> None:
        self.graph.marks, self.graph.seeds = new_words(nodes + 1), new_words(nodes)

    def _expand(self, task: int, step: int = 1) -> None:
        graph = self.graph
        graph.task, graph.node, graph.step = task, 0, step
        for count in self._portions():
            if graph.node >= graph.size:
                return
            graph.end = graph.node + count * step
            self._call(expansion.expand)

    def _portions(self) -> Iterator[int]:
        """Amounts of work that each take a moment."""
        count = 16
        while True:
            started = time.perf_counter()
            yield count
            is_quick = time.perf_counter() - started < _CALL_SECONDS
            count = min(2 * count, CHUNK) if is_quick else max(count // 2, 1)

    def _settle(self) -> None:
        """Link the nodes that have been counted, and score them."""
        graph = self.graph
        if graph.link_count > g.MAX_LINKS:
            raise TooLarge(
                f"More than {g.MAX_LINKS:,} moves stay within one table. Slice it finer."
            )
        total = 0
        for part in chunks(
            np.asarray(graph.marks)[: graph.size + 1].view(np.uint32).reshape(-1, 2)
        ):
            if np.any(part[:, 0][part[:, 1] & g.VACANT != 0]):
                raise self._bad_index("a move leads to an index that set_endgame refuses or moves")
            part[:, 0] = np.cumsum(part[:, 0]) + total
            total = int(part[-1, 0])
        graph.links = new_words(graph.link_count // 2 + 1)
        self._expand(g.LINK)
        self._sort_seeds()
        graph.queue = new_words(graph.size // 2 + 1)
        for graph.step in self._portions():
            if graph.seeds_used == graph.seed_count and graph.queue_start == graph.queue_end:
                break
            self._call(propagation.propagate)
        graph.links = graph.seeds = graph.queue = new_words(1)

    def _sort_seeds(self) -> None:
        graph = self.graph
        utilities = np.asarray(graph.levels)[: graph.level_count].view(np.float64)
        self._utilities = sorted(utilities.tolist(), reverse=True)
        seeds, at = np.asarray(graph.seeds)[: graph.seed_count], 32 + g.LEVEL_AT
        ranks = np.argsort(np.argsort(-utilities))
        for part in chunks(seeds) if graph.level_count > 1 else ():
            part[:] = ranks[part >> at] << at | part & ((1 << at) - 1)
        seeds.sort()

    def outcomes(self) -> NDArray[np.uint32]:
        """The high half of each mark, made the same for all nodes with one score."""
        found = np.asarray(self.graph.marks)[: self.graph.size].view(np.uint32)[1::2]
        for part in chunks(found):
            part[:] = np.where(part & g.SETTLED, part, part & g.VACANT)
        return found

    def score_of(self, outcome: int) -> Score:
        if not outcome & g.SETTLED:
            return DRAW
        level, rest = divmod(outcome ^ g.SETTLED, 1 << g.LEVEL_AT)
        utility, plies = self._utilities[level], float(rest >> 1)
        return (utility, -plies) if rest & 1 else (-utility, plies)

    def _call(self, kernel: Kernel) -> None:
        """Raises Halted if the kernel needs something before the analysis can start again."""
        self.budget.release_kernels()
        if self._is_cancelled:
            raise Exhausted
        self.call(kernel, self.graph)

    def _grow(self, graph: Graph) -> bool:
        if graph.status == workspace.NEEDS_SLOTS:
            graph.move_room = self._more_moves(graph, graph.move_room)
        elif graph.status == workspace.NEEDS_WIDER_KEYS:
            raise Halted(graph.status)
        elif graph.status == g.TOO_VARIED:
            raise TooLarge(
                f"Retrograde analysis tells {g.MAX_LEVELS} sizes of utility apart, "
                f"and counts up to {g.MAX_PLIES:,} plies. {type(self._state).__name__} has more."
            )
        elif graph.status == g.BAD_INDEX:
            raise self._bad_index("it, or a position after it, has an index outside its slice")
        return graph.status == workspace.NEEDS_SLOTS

    def _fault(self, graph: Graph, status: int, error: BaseException) -> BaseException:
        """The kernel notes only the node, so Python tries each move from there."""
        origin, route = self.locate(graph)
        try:
            _replay(origin, route)
        except OutplyError as fault:
            raise type(fault)(f"{fault}\nThat position: {hooks.position(origin)}") from error
        return self._unexplained(error, origin, route)

    def _bad_index(self, problem: str) -> RulesError:
        name, graph = type(self._state).__name__, self.graph
        place = ""
        with contextlib.suppress(OutplyError):
            if graph.node < graph.size:
                place = f" at {hooks.position(self.locate(graph)[0])}"
        return RulesError(
            f"{name}.endgame_index and set_endgame disagree in slice {graph.number}{place}: "
            f"{problem}."
        )


def chunks(array: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """Views, so that NumPy's temporary arrays stay small."""
    return (array[at : at + CHUNK] for at in range(0, len(array), CHUNK))


def _replay(origin: Game, route: list[Any]) -> None:
    """Raise what the rules get wrong at the end of a route, or one move on."""
    state = rule_errors.reached(origin, route)
    with rule_errors.blamed(origin, route):
        moves = [] if state.is_over() else rule_errors.legal_moves(state, origin, route)
    for further in ([], *([move] for move in moves)):
        later = rule_errors.reached(origin, line := route + further)
        with rule_errors.blamed(origin, line):
            if later.is_over():
                rule_errors.utility(origin, line, later)
            elif later.turn not in (0, 1):
                raise rule_errors.breach(workspace.BAD_TURN, origin, line)
            hooks.endgame_index(later)
            hooks.table_key(later)
