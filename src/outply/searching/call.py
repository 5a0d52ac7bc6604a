"""What the methods of one call share: its position, limits and memory, and the answer so far."""

import dataclasses
import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from outply.algorithms.deepening import Answer
from outply.algorithms.mcts.search import SearchTree
from outply.game import Game
from outply.jobs import Job
from outply.options import Settings
from outply.result import Result
from outply.runtime import faults, shelf, threads
from outply.runtime.budget import Budget
from outply.runtime.memory import Memory

T = TypeVar("T")


@dataclass
class Kept:
    """What an engine keeps from one call to the next."""

    table: Memory | None = None
    tree: SearchTree | None = None

    def clear(self) -> None:
        self.tree = None
        if self.table is not None:
            self.table.clear()


class Call:
    def __init__(self, state: Game, settings: Settings, budget: Budget, kept: Kept) -> None:
        self.state, self.settings, self.budget, self.kept = state, settings, budget, kept
        self.interpret = settings.interpret or state.always_interpret
        self.only: list[object] | None = None
        """The moves to choose from, if not all."""
        self.shelf = shelf.EMPTY
        self.earlier_nodes = 0
        """Those of the methods that have ended."""
        self.so_far: Callable[[], Result | None] = lambda: None
        """The best answer yet. Any thread may call it."""

    def report(self, _: str = "") -> None:
        if self.settings.progress is not None and (result := self.so_far()) is not None:
            self.settings.progress(result)

    def supervise(self, task: threads.Task[T]) -> bool:
        """False if the task is stuck. It may yet write to the memory, which is then dropped."""
        has_ended = threads.supervise(task, self.budget, self.report)
        if not has_ended:
            self.kept = Kept()
        return has_ended

    def go_on_from(self, result: Result) -> None:
        self.so_far, self.earlier_nodes = lambda: result, result.nodes
        self.budget.begin_preparing()

    def result(self, found: list[Answer], nodes: int, algorithm: str, *, compiled: bool) -> Result:
        best, *rest = (self._result(each, nodes, algorithm, compiled) for each in found)
        return dataclasses.replace(best, alternatives=tuple(rest))

    def _result(self, answer: Answer, nodes: int, algorithm: str, compiled: bool) -> Result:
        utility, tiebreak = answer.score
        value = (utility or tiebreak) * (-1 if self.state.turn == 1 else 1)
        if abs(utility) == sys.float_info.max:
            value *= math.inf
        line = answer.line
        if compiled and not answer.exact:
            line = tuple(faults.own_moves(self.state, line))
        return Result(
            move=line[0] if line else None,
            value=int(value) if value.is_integer() and abs(value) <= 2**53 else value,
            exact=answer.exact,
            plies=int(abs(tiebreak)) if utility and math.isfinite(tiebreak) else None,
            line=line,
            depth=answer.depth,
            nodes=self.earlier_nodes + nodes,
            seconds=self.budget.elapsed,
            algorithm=algorithm,
            compiled=compiled,
        )


class Method(Job[T]):
    """A job that works for a call."""

    def __init__(self, call: Call) -> None:
        self._call, self._state, self._budget = call, call.state, call.budget
        self._settings, self._interpret = call.settings, call.interpret
