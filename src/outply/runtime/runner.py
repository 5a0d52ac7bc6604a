"""Runs a kernel on one or more threads, and retries with larger buffers when one overflows."""

import contextlib
import functools
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from outply.core.game import Game, is_multiplayer
from outply.errors import LimitError
from outply.native.compiled import CompiledBackend
from outply.native.primitives import Halt
from outply.native.program import Backend, Kernel
from outply.runtime import rule_errors, threads, workspace
from outply.runtime.budget import Budget, Exhausted
from outply.runtime.workspace import MAX_MOVES, Record

R = TypeVar("R", bound=Record)


class TooDeep(LimitError):
    """A line is longer than allowed."""


class Halted(Exception):
    """A kernel has stopped with a status that only its own algorithm knows."""

    def __init__(self, status: int) -> None:
        self.status = status


class Runner(Generic[R]):
    """Makes a program's records, calls its kernels, and turns their faults into errors.

    A kernel never allocates. It stops with a status, and a subclass says which of its buffers then
    grow, and how to read the line that the kernel was on.
    """

    def __init__(self, backend: Backend, budget: Budget, state: Game) -> None:
        self._backend, self.budget, self._state = backend, budget, state
        self.methods = backend.program.methods
        """Those that are called again in Python, to find what compiled rules raised."""

    def new_record(self) -> R:
        work: R = self._backend.new_record(self._backend.program.record)
        work.stop, work.deadline = self.budget.flag, self.budget.deadline
        return work

    def call(self, kernel: Kernel, *team: R, is_led: bool = False) -> bool:
        """Run a kernel to its end, on a thread for each record. False if a limit stopped it.

        If it `is_led`, only the first thread need end.
        """
        return self.call_team(kernel, team, is_led=is_led)

    def call_team(self, kernel: Kernel, team: Sequence[R], *, is_led: bool = False) -> bool:
        while any((errors := self._attempt(kernel, team, is_led=is_led))[: 1 if is_led else None]):
            if not self._recover(team, errors):
                return False
            with contextlib.suppress(Exhausted):
                self.budget.release_kernels()
        return True

    def _attempt(
        self, kernel: Kernel, team: Sequence[R], *, is_led: bool = False
    ) -> list[BaseException | None]:
        """What each thread raised. One that fails recalls the rest, as does a leader that ends."""
        if len(team) == 1:
            return [self._backend.call(kernel, team[0])]

        def call(work: R) -> BaseException | None:
            error = self._backend.call(kernel, work)
            has_failed = error is not None and work.status != workspace.INTERRUPTED
            if has_failed or (is_led and work is team[0]):
                self.budget.recall_kernels()
            return error

        helpers = [threads.submit(functools.partial(call, work)) for work in team[1:]]
        errors = [call(team[0]), *(helper.result() for helper in helpers)]
        for error in errors:  # Only one is raised, and the others would keep the tables.
            threads.let_go(error)
        return errors

    def _recover(self, team: Sequence[R], errors: list[BaseException | None]) -> bool:
        """Give a kernel what it lacked, or raise. False if the kernels were only interrupted."""
        for work, error in zip(team, errors, strict=True):
            status = work.status if isinstance(error, Halt) else workspace.RUNNING
            if error is None or status == workspace.INTERRUPTED:
                continue
            if status != workspace.RUNNING and self._grow(work):
                return True
            if status >= workspace.FIRST_OWN_STATUS:
                raise Halted(status)
            raise self._fault(work, status, error)
        return False

    def _fault(self, work: R, status: int, error: BaseException) -> BaseException:
        origin, route = self.locate(work)
        if status != workspace.RUNNING:
            return rule_errors.breach(status, origin, route)
        # Compiled code cannot say what it raised, and a TypeError may be ours, about what a rule
        # returned. Either way Python finds the real fault.
        if isinstance(error, Halt | TypeError) or is_multiplayer(origin):
            self._replay(work, origin, route)
        return self._unexplained(error, origin, route)

    def _unexplained(self, error: BaseException, origin: Game, route: list[Any]) -> BaseException:
        if isinstance(self._backend, CompiledBackend):
            return self._backend.divergence()
        return rule_errors.raised(error, origin, route)

    def _grow(self, work: R) -> bool:
        """Enlarge the buffer that a record's status asks for. False if it asks for none."""
        return False

    def _more_moves(self, work: R, room: int) -> int:
        """Enlarge a buffer that holds one position's moves. Returns its new size."""
        if room >= MAX_MOVES:
            raise rule_errors.too_many_moves(self._state)
        room = min(8 * room, MAX_MOVES)
        work.moves = self._backend.new_moves(room)
        return room

    def locate(self, work: R) -> tuple[Game, list[Any]]:
        """A position, and the moves from it to where a kernel stopped."""
        steps = [(move, 0) for move in self._line(work)]
        return self._state, rule_errors.with_forced_moves(self._state, steps)

    def _line(self, work: R) -> list[Any]:
        """Those moves, as the kernel holds them."""
        raise NotImplementedError

    def _replay(self, work: R, origin: Game, route: list[Any]) -> None:
        rule_errors.replay(origin, route, self.methods)
