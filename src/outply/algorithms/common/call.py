"""What the methods of one call share: its position, limits and memory, and the answer so far."""

import dataclasses
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from outply.algorithms.cfr.equilibrium import Equilibrium
from outply.algorithms.common.answer import Answer
from outply.algorithms.mcts.search import SearchTree
from outply.core.errors import IllegalMoveError, OptionError
from outply.core.game import CHANCE, Game
from outply.engine.result import Result
from outply.engine.strategy import Strategy
from outply.native.program import Backend, Program
from outply.runtime import rule_errors, tablebase_probe, threads
from outply.runtime.budget import Budget
from outply.runtime.jobs import Job
from outply.runtime.options import Settings
from outply.runtime.table_memory import TableMemory

T = TypeVar("T")


@dataclass
class Kept:
    """What an engine keeps from one call to the next."""

    table: TableMemory | None = None
    is_narrow: bool = False
    tree: SearchTree | None = None
    equilibrium: tuple[Any, Equilibrium | None] | None = None
    """What it is for, and the thing itself; or None in its place, if the game does not suit it."""
    loaded: tuple[Any, Strategy] | None = None

    def clear(self) -> None:
        """An equilibrium that is done would only be found again."""
        found = self.equilibrium and self.equilibrium[1]
        if found and not found.is_done:
            self.equilibrium = None
        self.tree = None
        if self.table is not None:
            self.table.clear()


class Call:
    def __init__(self, state: Game, settings: Settings, budget: Budget, kept: Kept) -> None:
        self.state, self.settings, self.budget, self.kept = state, settings, budget, kept
        self.interpret = settings.interpret or state.always_interpret
        self.only: list[object] | None = None
        """The moves to choose from, if not all."""
        self.tablebase, self.has_chance = tablebase_probe.EMPTY, False
        self.earlier_nodes = 0
        """Those of the methods that have ended."""
        self.so_far: Callable[[], Result | None] = lambda: None
        """The best answer yet. Any thread may call it."""

    def report(self, _: str = "") -> None:
        if self.settings.progress is not None and (result := self.so_far()) is not None:
            self.settings.progress(result)

    def supervise(self, function: Callable[[], T]) -> T | None:
        """None if it is stuck. It may yet write to the memory, which is then dropped."""
        try:
            return threads.supervise(function, self.budget, self.report)
        except threads.Stuck:
            self.kept = Kept()
            return None

    def table_for(
        self, program: Program, backend: Backend, memory_mb: float, *, is_narrow: bool = False
    ) -> TableMemory:
        """The last call's, if it fits. What a narrow search has found is no use to a full one."""
        kept = self.kept
        if (
            kept.table is None
            or not kept.table.suits(program, backend, memory_mb)
            or kept.is_narrow > is_narrow
        ):
            kept.table = None  # Free the old table before making another.
            kept.table = TableMemory(program, backend, self.state, memory_mb)
        kept.is_narrow = is_narrow
        kept.table.begin_search()
        return kept.table

    def go_on_from(self, result: Result) -> None:
        self.so_far, self.earlier_nodes = lambda: result, result.nodes
        self.budget.begin_preparing()

    def result(self, found: list[Answer], nodes: int, algorithm: str, *, compiled: bool) -> Result:
        best, *rest = (self._result(each, nodes, algorithm, compiled) for each in found)
        return dataclasses.replace(best, alternatives=tuple(rest))

    def _result(self, answer: Answer, nodes: int, algorithm: str, compiled: bool) -> Result:
        utility, tiebreak = answer.score
        value = (utility or tiebreak) * (-1 if self.state.turn == 1 else 1)
        line = answer.line
        if compiled and not answer.exact:
            line = tuple(rule_errors.own_moves(self.state, line))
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


def chosen_moves(state: Game, wanted: Iterable[Any] | None) -> list[Any] | None:
    """The option `moves`, checked and in the game's own order."""
    if wanted is None:
        return None
    if state.turn == CHANCE:
        raise OptionError("Chance is to move, so there are no `moves` to choose from.")
    chosen, legal = list(wanted), rule_errors.legal_moves(state)
    for move in chosen:
        if move not in legal:
            raise IllegalMoveError(f"{move!r}, given in `moves`, is not a legal move here.")
    if not chosen:
        raise OptionError("`moves` must hold at least one move.")
    return [move for move in legal if move in chosen]
