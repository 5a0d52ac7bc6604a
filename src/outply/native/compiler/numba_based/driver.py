"""Compiles a whole program, starting again whenever a guess about the game proves wrong."""

import contextlib
import gc
from collections.abc import Iterator
from typing import Any

from numba.core import targetconfig
from numba.core.compiler import Flags
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from outply.core.game import Game
from outply.native import capacities
from outply.native.cache import Entry
from outply.native.compiler.numba_based import scalars, sinks
from outply.native.compiler.numba_based.build import Build, Guesses, Revised, Untypable, activate
from outply.native.compiler.numba_based.records import RecordType, StateType
from outply.native.compiler.numba_based.routines import routine
from outply.native.layout import Layout, Usage
from outply.native.program import Program
from outply.native.reachability import RulesAnalysis
from outply.native.refusal import Refusal
from outply.native.shapes import Shape

_MAX_ATTEMPTS = 100


def compile_program(
    program: Program, state: Game, rules: RulesAnalysis, found: dict[str, Shape], usage: Usage
) -> Entry:
    """Object code with the facts needed to run it, or the reason why there is none.

    `usage` is corrected in place.
    """
    flags = Flags()
    flags.nrt = True
    with global_compiler_lock, targetconfig.ConfigStack().enter(flags), _without_collecting():
        cpu_target.typing_context.refresh()
        cpu_target.target_context.refresh()
        rtsys.initialize(cpu_target.target_context)
        try:
            return _attempt_until_settled(program, state, rules, found, usage)
        except Refusal as refusal:
            code = rules.functions[0].__code__
            place = refusal.place or (code.co_filename, code.co_firstlineno)
            return Entry({"refusal": [refusal.reason, refusal.remedy, place]}, b"")


@contextlib.contextmanager
def _without_collecting() -> Iterator[None]:
    """The garbage collector would spend a fifth of the time on objects that are all still alive."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _attempt_until_settled(
    program: Program, state: Game, rules: RulesAnalysis, found: dict[str, Shape], usage: Usage
) -> Entry:
    guesses = Guesses(usage)
    for _ in range(_MAX_ATTEMPTS):
        layout = Layout(capacities.fit(found, vars(state), usage.capacities), usage.written, rules)
        build = Build(program, state, rules, layout, guesses, state_type=StateType("state"))
        try:
            with activate(build):
                return _attempt(build)
        except Revised:
            continue
        except (Untypable, Refusal) as error:
            # Numba does not say which read-only array was written to, so try without any.
            slots = build.layout.slots.items()
            shared = [name for name, slot in slots if slot.shared and slot.shape.kind == "array"]
            if not shared:
                raise (error.refusal if isinstance(error, Untypable) else error) from None
            usage.written += shared
    raise Refusal("a recursive function has no one return type", "Return one kind of value.")


def _attempt(build: Build) -> Entry:
    sinks.lister("moves").symbol()  # Settles what a move is, which the kernels need to know.
    if build.guesses.usage.move is None:
        raise Refusal("moves() never gives a move")
    record = RecordType(build.program.record, dict(build.program.traits))
    entries = {
        kernel.__name__: routine(kernel).specialise((record,)).symbol()
        for kernel in build.program.kernels
    }
    scalars.settle()
    code, externals = build.library.emit(list(entries.values()))
    facts: dict[str, Any] = {
        "entries": entries,
        "externals": externals,
        "written": build.guesses.usage.written,
        "move": build.move_shape.as_data(),
        "hook_key_words": build.hook_key_words,
        "traps": build.traps,
    }
    return Entry(facts, code)
