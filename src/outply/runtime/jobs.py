"""A job is one call into the kernels: check the game, compile it, run, and fall back."""

import abc
import contextlib
import os
import sys
import warnings
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Generic, TypeVar

from outply.core import hooks
from outply.core.game import Game, title_of
from outply.core.known_rules import known_rules
from outply.errors import InterpretedWarning
from outply.native import carried
from outply.native.compiled import CompiledBackend, is_cached
from outply.native.interpreted import InterpretedBackend
from outply.native.program import Backend, Program
from outply.native.reachability import RulesAnalysis, analyse_rules
from outply.native.refusal import Outgrown, Refusal
from outply.runtime import constant_guard, rule_errors, threads, validation
from outply.runtime.budget import Budget, Exhausted

T = TypeVar("T")

_warned = weakref.WeakKeyDictionary[type, set[str]]()
"""The titles of each class's games, since one adapter serves many."""


class BaseJob:
    """Work on a copy of a state, which any thread can stop."""

    def __init__(self, state: Game, budget: Budget, interpret: bool) -> None:
        if not isinstance(state, Game):
            validation.require_rules(state)
        with rule_errors.blamed(state):
            self._state = hooks.copy(state)
        self._known, self._budget = known_rules(self._state), budget
        self._known.remember("has rules", lambda: validation.require_rules(state))
        self._interpret = interpret or state.always_interpret

    def stop(self) -> None:
        self._budget.stop()

    def _screen(self) -> None:
        """The rules first run here, on a thread of their own in case they loop for ever."""

        def poll(future: Future[bool]) -> None:
            allowed = 0 if self._budget.stopped else self._budget.seconds
            if threads.is_stuck(self._budget.elapsed - allowed):
                raise rule_errors.stuck(self._state, threads.abandon(future))

        passed = self._known.remember("screened", set[Any])
        if (case := validation.case_of(self._state)) not in passed:
            if threads.run(lambda: validation.screen(self._state, self._known), poll):
                passed.add(case)


class Job(BaseJob, abc.ABC, Generic[T]):
    def run_program(self, program: Program | Callable[[type[Game]], Program]) -> T:
        """A function that makes the program for a class is called only once for these rules."""
        program = program if isinstance(program, Program) else self._known.of_class(program)
        try:
            with constant_guard.Watch(self._state, self._known) as watch:
                return self._run_or_fall_back(program, watch)
        except BaseException as error:
            threads.let_go(error)
            raise

    def _run_or_fall_back(self, program: Program, watch: constant_guard.Watch) -> T:
        state, known = self._state, self._known
        rules, spares = known.remember(
            (program, carried.destination and object(), *vars(state)),  # No spare may serve.
            lambda: (known.watch(analyse_rules(state, program.methods)), list[CompiledBackend]()),
        )
        rules.adopt_fields(state)
        while not self._interpret:
            try:
                if (backend := _spare_for(state, spares) or self._compile(program, rules)) is None:
                    break
                found = self._run_on(backend)
                if not self._budget.stopped:  # Else a kernel that is stuck may still be using it.
                    spares.append(backend)
                return found
            except Outgrown:
                self._budget.begin_preparing()
            except Refusal as refusal:
                watch.require_unchanged()  # That is an error, and no cause for a warning.
                _warn(self._state, refusal, rules)
                break
        return self._run_on(InterpretedBackend(program, self._state, rules))

    def _compile(self, program: Program, rules: RulesAnalysis) -> CompiledBackend | None:
        """None if the job was stopped first. LLVM does not hear Ctrl-C, so it gets a thread."""

        def poll(future: Future[CompiledBackend]) -> None:
            if self._budget.stopped:
                raise Exhausted

        with contextlib.suppress(Exhausted):
            return threads.run(lambda: CompiledBackend(program, self._state, rules), poll)
        return None

    @abc.abstractmethod
    def _run_on(self, backend: Backend) -> T: ...


def _spare_for(state: Game, spares: list[CompiledBackend]) -> CompiledBackend | None:
    """A backend that an earlier job has left. One that does not fit is dropped."""
    try:
        backend = spares.pop()
    except IndexError:
        return None
    return backend if backend.serve(state) else None


def is_compiled(state: Game, program: Program) -> bool:
    """Whether it would start without compiling."""
    state = hooks.copy(state)
    return is_cached(program, state, analyse_rules(state, program.methods))


def _warn(state: Game, refusal: Refusal, rules: RulesAnalysis) -> None:
    titles, title = _warned.setdefault(type(state), set()), title_of(state)
    if title in titles:
        return
    titles.add(title)
    code = rules.functions[0].__code__
    cause = refusal.describe((code.co_filename, code.co_firstlineno))
    # Point at the caller, whichever of our functions it called.
    level, frame, package = 1, sys._getframe(), str(Path(__file__).parent.parent) + os.sep
    while frame.f_back is not None and frame.f_code.co_filename.startswith(package):
        level, frame = level + 1, frame.f_back
    warnings.warn(
        f"{title} runs in the interpreter, many times slower, because {cause}",
        InterpretedWarning,
        stacklevel=level,
    )
