"""One call of `search` or `solve`: ask the tables, search forwards, and if need be backwards."""

import contextlib
import dataclasses
import functools
import math
import random
import sys
from collections.abc import Callable
from typing import Any

from outply.algorithms import portfolio
from outply.algorithms.deepening import Answer
from outply.algorithms.retrograde.analysis import BYTES_PER_NODE, TooLarge, is_indexed
from outply.algorithms.retrograde.reachable import looks_back
from outply.algorithms.selective import portfolio as selective
from outply.errors import (
    IllegalMoveError,
    OptionError,
    OutplyError,
    UnsuitableGameError,
)
from outply.game import Game, is_selective
from outply.jobs import Job, search_program
from outply.native.program import Backend, Program
from outply.native.survey import Survey
from outply.native.utility_range import utility_range
from outply.options import Settings
from outply.result import Result
from outply.runtime import faults, screening, shelf, threads, workspace
from outply.runtime.budget import Budget, Exhausted
from outply.runtime.crew import Crew, TooDeep
from outply.runtime.memory import Memory
from outply.tables import answers, library
from outply.tables.catalogue import Catalogue
from outply.tables.solving import Effort, ReachableJob, SlicesJob

PATIENCE_NODES = {True: 500_000, False: 20_000}
"""How long `solve` goes forwards, compiled or not, before it tries backwards."""


class _TurnBack(Exception):
    def __init__(self, so_far: Result) -> None:
        self.so_far = so_far


class SearchJob(Job[Result]):
    def __init__(
        self, state: Game, settings: Settings, memory: Memory | None, *, exact: bool
    ) -> None:
        super().__init__(state, Budget(settings.seconds, settings.nodes), settings.interpret)
        self.memory = memory
        self._settings = settings
        self._exact = exact
        self.so_far: Callable[[], Result | None] = lambda: None
        """The best answer yet. Any thread may call it."""
        self._shelf = shelf.EMPTY
        self._earlier_nodes = 0
        self._may_turn_back = False

    def run(self) -> Result:
        self._screen()
        state = self._state
        screening.require_perfect_information(state, "alphabeta")
        with faults.blamed(state):
            if state.is_over():
                return self._finished_game()
            if state.turn not in (0, 1):
                raise faults.breach(workspace.BAD_TURN, state, ())
            self._only = self._chosen_moves()
        return self._from_tables() or self._search()

    def _from_tables(self) -> Result | None:
        """A depth without selective hooks promises plain minimax, so it reads no table."""
        settings, is_plain = self._settings, not is_selective(type(self._state))
        tables = library.find(self._state, not (is_plain and settings.depth) and settings.tables)
        if tables is None:
            return None
        self._shelf = tables.shelf
        self._budget.forgive_compiling()
        return self._read_off(tables.score, compiled=not self._interpret)

    def _read_off(self, oracle: answers.Oracle, *, compiled: bool) -> Result | None:
        state, settings = self._state, self._settings
        with faults.blamed(state):
            moves = list(self._only or faults.legal_moves(state))
            if settings.seed is not None or settings.variety:
                random.Random(settings.seed).shuffle(moves)
            found = answers.best(state, moves, oracle, settings.lines, self._budget.seconds / 4)
        return self._results(found, 0, compiled=compiled, algorithm="retrograde") if found else None

    def _search(self) -> Result:
        settings, program = self._settings, search_program(type(self._state))
        if settings.algorithm == "retrograde":
            self._budget.forgive_compiling()
            try:
                if result := self._work_backwards():
                    return result
            except Exhausted:
                self._budget.nodes = 1  # The forward search has a legal move at once.
            return self._run_program(program)
        is_free = settings.algorithm == "auto" and (settings.depth, settings.nodes) == (None, None)
        self._may_turn_back = self._exact and is_free and self._obstacle_to_retrograde() is None
        try:
            return self._run_program(program)
        except _TurnBack as turn:
            self.memory, self._may_turn_back, so_far = None, False, turn.so_far
        self.so_far, self._earlier_nodes = lambda: so_far, so_far.nodes
        self._interpret = not so_far.compiled
        try:
            with contextlib.suppress(TooLarge):
                if result := self._work_backwards():
                    return result
        except Exhausted:
            return dataclasses.replace(so_far, seconds=self._budget.elapsed)
        return self._run_program(program)

    def _obstacle_to_retrograde(self) -> OutplyError | None:
        state, name = self._state, type(self._state).__name__
        if not is_indexed(type(state)):
            problem = f"{name} keeps a History, so retrograde analysis needs endgame_index()."
            return UnsuitableGameError(problem) if looks_back(state) else None
        with faults.blamed(state):
            number = int(state.endgame_index()[0])
        if number < 0 or number in self._shelf:
            return UnsuitableGameError(
                f"This position of {name} is in no slice that is yet to be built."
            )
        entry = Catalogue(state)[number]
        if entry.size * BYTES_PER_NODE > self._settings.memory_mb * 2**20:
            return TooLarge(
                f"Slice {entry.name} needs more than memory_mb. Raise it, or build tables."
            )
        return None

    def _work_backwards(self) -> Result | None:
        """None if a rule that looks back leaves doubt. The tables then guide the search."""
        state, settings = self._state, self._settings
        if library.score_on(self._shelf, state) is not None:
            return None
        if obstacle := self._obstacle_to_retrograde():
            raise obstacle
        effort = Effort.checked(settings.threads, settings.memory_mb, self._interpret, self._report)
        job: ReachableJob | SlicesJob
        if is_indexed(type(state)):
            job = SlicesJob(state, self._budget, effort, self._shelf, [state.endgame_index()[0]])
            self._shelf = job.run()
            oracle: answers.Oracle = functools.partial(library.score_on, self._shelf)
        else:
            job = ReachableJob(state, self._budget, effort)
            oracle = job.run().score
        self._earlier_nodes += job.positions
        return self._read_off(oracle, compiled=job.compiled)

    def _report(self, _: str = "") -> None:
        if self._settings.progress is not None and (result := self.so_far()) is not None:
            self._settings.progress(result)

    def _finished_game(self) -> Result:
        value = faults.utility(self._state, (), self._state)
        score = (-value if self._state.turn == 1 else value, 0.0)
        return self._result(Answer(score, (), 0, exact=True), 0, compiled=False)

    def _chosen_moves(self) -> list[Any] | None:
        if self._settings.moves is None:
            return None
        chosen, legal = list(self._settings.moves), faults.legal_moves(self._state)
        for move in chosen:
            if move not in legal:
                raise IllegalMoveError(f"{move!r}, given in `moves`, is not a legal move here.")
        if not chosen:
            raise OptionError("`moves` must hold at least one move.")
        return [move for move in legal if move in chosen]

    def _run_on(self, program: Program, backend: Backend, survey: Survey) -> Result:
        state, settings = self._state, self._settings
        identity = backend.identity, backend.compiled, settings.memory_mb
        if self.memory is None or self.memory.identity != identity:
            self.memory = None  # Free the old table before making another.
            self.memory = Memory(backend, state, settings.memory_mb)
        self.memory.begin_search()
        utilities = utility_range(state, survey, compiled=backend.has_fixed_lists)
        if not self._earlier_nodes:
            self._budget.forgive_compiling()
        if not backend.compiled and not self._exact:
            self._budget.nodes = min(self._budget.nodes, settings.interpreted_nodes)
        with Crew(
            program, backend, self._budget, self.memory, settings.threads, self._shelf
        ) as crew:
            kind = (
                selective.SelectivePortfolio if is_selective(type(state)) else portfolio.Portfolio
            )
            plan = kind(crew, state, utilities, settings, only=self._only)

            def result() -> Result:
                return self._results(plan.answers, crew.nodes, compiled=backend.compiled)

            def gives_way() -> bool:
                is_stuck = is_indexed(type(state)) or crew.has_met_a_cycle
                return (
                    self._may_turn_back
                    and is_stuck
                    and crew.nodes > PATIENCE_NODES[backend.compiled]
                )

            self.so_far = result
            task = threads.Task(
                functools.partial(plan.solve, gives_way) if self._exact else plan.search
            )
            if not threads.supervise(task, self._budget, self._report):
                self.memory = None  # The task may yet write to it.
                return result()
            try:
                task.result()
            except TooDeep:
                if not self._may_turn_back:
                    raise
            else:
                if plan.answer.exact or not gives_way() or self._budget.is_spent:
                    return result()
            raise _TurnBack(result())

    def _results(
        self, found: list[Answer], nodes: int, *, compiled: bool, algorithm: str = "alphabeta"
    ) -> Result:
        best, *rest = (
            dataclasses.replace(
                self._result(each, self._earlier_nodes + nodes, compiled=compiled),
                algorithm=algorithm,
            )
            for each in found
        )
        return dataclasses.replace(best, alternatives=tuple(rest))

    def _result(self, answer: Answer, nodes: int, *, compiled: bool) -> Result:
        utility, tiebreak = answer.score
        value = (utility or tiebreak) * (-1 if self._state.turn == 1 else 1)
        if abs(utility) == sys.float_info.max:
            value *= math.inf
        line = answer.line
        if compiled and not answer.exact:
            line = tuple(faults.own_moves(self._state, line))
        return Result(
            move=line[0] if line else None,
            value=int(value) if value.is_integer() and abs(value) <= 2**53 else value,
            exact=answer.exact,
            plies=int(abs(tiebreak)) if utility and math.isfinite(tiebreak) else None,
            line=line,
            depth=answer.depth,
            nodes=nodes,
            seconds=self._budget.elapsed,
            algorithm="alphabeta",
            compiled=compiled,
        )
