"""The stages of `check`, in order. A later one runs only on rules that the earlier found sound."""

import dataclasses
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from outply import errors
from outply.checking import (
    differential,
    forecast,
    heuristics,
    hook_checks,
    partition_checks,
    profiling,
    view_checks,
)
from outply.checking.report import Finding, FindingError, Forecast, Report, blame
from outply.checking.sample_positions import Explorer
from outply.core import fields, hooks
from outply.core.game import CHANCE, REQUIRED_METHODS, Game, has_secrets, title_of
from outply.core.reachability import purity
from outply.core.reachability.bytecode import instructions, nested_code
from outply.errors import InterpretedWarning, LimitError, RulesError
from outply.interop.adapter import Foreign
from outply.native.reachability import RulesAnalysis
from outply.runtime import threads, validation

Progress = Callable[[str], None]


def examine(start: Game, playouts: int, seed: int, interpret: bool, progress: Progress) -> Report:
    explorer = Explorer(start, seed)
    faults: list[Finding] = []
    suspected: list[Finding] = []
    outlook = None
    if not isinstance(start, Game):
        validation.require_rules(start)
    future = threads.submit(lambda: _test_rules(explorer, playouts, faults, suspected))
    if stuck := _watch(future, explorer, progress):
        faults.append(stuck)
    if not faults and explorer.playouts[0].moves:
        outlook = _forecast(explorer, faults, seed, interpret or start.always_interpret, progress)
    glossary = start.glossary if isinstance(start, Foreign) else ""
    counts = len(explorer.playouts), explorer.positions
    return Report(title_of(start), *counts, tuple(faults), tuple(suspected), outlook, glossary)


def _watch(future: Future[None], explorer: Explorer, progress: Progress) -> Finding | None:
    """Waits for the stages to end. A rule that never returns is a fault."""
    beat, since = -1, time.perf_counter()
    try:
        while not threads.wait(future, 0.05):
            progress(f"playing: {explorer.positions:,} positions")
            if explorer.beat != beat:
                beat, since = explorer.beat, time.perf_counter()
            elif threads.is_stuck(time.perf_counter() - since):
                route, stack = (*explorer.route, *explorer.trying), threads.abandon(future)
                place = errors.rules_line([(frame.filename, frame.lineno or 0) for frame in stack])
                problem = f"A rule did not return within {threads.STUCK_SECONDS:g} s."
                flaw = FindingError("endless", problem, "Check the loop's condition.", place)
                return flaw.after(explorer.start, route)
    except BaseException:
        threads.abandon(future)
        raise
    return future.result()


def _test_rules(
    explorer: Explorer, playouts: int, faults: list[Finding], suspected: list[Finding]
) -> None:
    start = explorer.start
    try:
        validation.require_rules(start)
        hooks.copy(start)
        outside = _outside(start)
        explorer.explore(playouts)
        explorer.shrink()
        faults += explorer.faults.values()
        if not faults:
            faults += explorer.check_notation()
        changed = [name for name, value in _outside(start).items() if value != outside.get(name)]
        if changed:
            (faults if faults else suspected).insert(0, _about_outside(start, changed[0]))
        if not faults:
            validation.screen(start)
            certain, likely = heuristics.endlessness(explorer)
            faults += certain
            suspected += [*likely, *heuristics.find(start, explorer.playouts)]
        if not faults:
            explorer.route = []
            faults += hook_checks.find(explorer)
            faults += () if faults else partition_checks.find(explorer)
            faults += view_checks.find(explorer) if has_secrets(start) else ()
        if not faults and has_secrets(start):
            with explorer.stage() as tick:
                suspected += view_checks.find_warnings(explorer, tick)
    except RulesError as error:
        problem, _, remedy = str(error).partition(". ")
        faults.append(Finding("contract", problem.rstrip(".") + ".", remedy or "Correct that."))
    except Exception as error:
        problem = f"The rules raise {errors.describe_exception(error)}"
        faults.append(Finding("exception", problem, "Correct that line."))


def _outside(start: Game) -> dict[str, Any]:
    """The data that the rules can reach, other than the fields."""
    rules = RulesAnalysis(start, (*REQUIRED_METHODS, "evaluate", *hook_checks.HOOKS))
    found = {name: getattr(type(start), name, None) for name in rules.names - vars(start).keys()}
    for function in rules.functions:
        steps = (step for code in nested_code(function.__code__) for step in instructions(code))
        names = (step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "STORE_GLOBAL"))
        found |= {name: function.__globals__.get(name) for name in names}
        found[f"a default argument of {function.__name__}"] = function.__defaults__
    plain = (int, float, str, list, tuple, dict, set)
    return {
        name: fields.freeze(value)
        for name, value in found.items()
        if isinstance(value, plain) or fields.is_array(value)
    }


def _about_outside(start: Game, name: str) -> Finding:
    label = name if " " in name else repr(name)
    problem = f"The rules change {label}, which is not a field, so all states share it."
    remedy = (
        "Make it a field: give it an annotation in the class, or set it in __init__. "
        "A mere counter or cache is harmless, but keeps the game from compiling."
    )
    return blame(start, "play", "outside", problem, remedy).finding


def _forecast(
    explorer: Explorer, faults: list[Finding], seed: int, interpret: bool, progress: Progress
) -> Forecast | None:
    start, playouts = explorer.start, explorer.playouts
    verdict = differential.Verdict()
    if not interpret:
        progress("compiling, to compare with the interpreter")
        # On another thread, since LLVM does not hear Ctrl-C.
        verdict = threads.run(lambda: differential.compare(start, playouts))
    if verdict.fault:
        faults.append(verdict.fault)
        return None
    compiled = not interpret and not verdict.refusal
    outlook = forecast.estimate_size(playouts, compiled, verdict.refusal)
    is_solvable = not (has_secrets(start) or any(CHANCE in each.turns for each in playouts))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InterpretedWarning)
        try:
            if is_solvable:
                progress("trying to solve")
                outlook = forecast.time_solving(start, outlook, seed)
            is_fast = (outlook.nodes_per_second or 0) > profiling.FAST_NODES_PER_SECOND
            is_built_in = purity.is_ours(type(start)) and not isinstance(start, Foreign)
            if outlook.compiled and not (is_fast or is_built_in):
                progress("profiling")
                outlook = dataclasses.replace(outlook, slow_lines=profiling.Profile(start).run())
        except RulesError as error:
            problem = f"A search found this: {error}"
            faults.append(Finding("exception", problem, "Correct that line."))
            return None
        except LimitError:
            pass
    for warning in (each for each in caught if each.category is InterpretedWarning):
        why = str(warning.message).partition("because ")[2]
        outlook = dataclasses.replace(outlook, compiled=False, why_interpreted=why)
    return outlook
