"""The stages of `check`, in order. A later one runs only on rules that the earlier found sound."""

import contextlib
import dataclasses
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from outply.checking import differential, forecast, heuristics, hook_checks, notation, view_checks
from outply.checking.report import Finding, FindingError, Forecast, Report, place_of
from outply.checking.sample_positions import Explorer
from outply.checking.work_limits import BudgetExceeded, ticking
from outply.core import fields, hooks
from outply.core.errors import (
    InterpretedWarning,
    LimitError,
    RulesError,
    describe_exception,
    rules_line,
)
from outply.core.game import CHANCE, REQUIRED_METHODS, Game, has_secrets, title_of
from outply.core.reachability.bytecode import instructions, nested_code
from outply.interop.adapter import Foreign
from outply.native.reachability import Survey
from outply.runtime import threads, validation

Progress = Callable[[str], None]

_STAGE_SECONDS = 6.0


def examine(start: Game, playouts: int, seed: int, interpret: bool, progress: Progress) -> Report:
    explorer = Explorer(start, seed)
    faults: list[Finding] = []
    suspected: list[Finding] = []
    outlook = None
    if not isinstance(start, Game):
        validation.require_rules(start)
    task = threads.Task(lambda: _test_rules(explorer, playouts, faults, suspected))
    _watch(task, explorer, faults, progress)
    if not faults and explorer.playouts[0].moves:
        outlook = _forecast(explorer, faults, seed, interpret or start.always_interpret, progress)
    glossary = start.glossary if isinstance(start, Foreign) else ""
    counts = len(explorer.playouts), explorer.positions
    return Report(title_of(start), *counts, tuple(faults), tuple(suspected), outlook, glossary)


def _watch(
    task: threads.Task[None], explorer: Explorer, faults: list[Finding], progress: Progress
) -> None:
    beat, since = -1, time.perf_counter()
    try:
        while not task.done.wait(0.05):
            progress(f"playing: {explorer.positions:,} positions")
            if explorer.beat != beat:
                beat, since = explorer.beat, time.perf_counter()
            elif time.perf_counter() - since > threads.STUCK_SECONDS:
                route = (*explorer.route, *explorer.trying)
                place = rules_line(
                    [(frame.filename, frame.lineno or 0) for frame in task.abandon()]
                )
                problem = f"A rule did not return within {threads.STUCK_SECONDS:g} s."
                flaw = FindingError("endless", problem, "Check the loop's condition.", place)
                faults.append(flaw.after(explorer.start, route))
                return
    except BaseException:
        task.abandon()
        raise
    task.result()


def _test_rules(
    explorer: Explorer, playouts: int, faults: list[Finding], suspected: list[Finding]
) -> None:
    start = explorer.start

    def stage() -> Callable[[], None]:
        return ticking(_STAGE_SECONDS, explorer.tick)

    try:
        validation.require_rules(start)
        hooks.copy(start)
        outside = _outside(start)
        explorer.explore(playouts)
        explorer.shrink()
        faults += explorer.faults.values()
        if not faults:
            faults += notation.find(start, explorer.playouts, stage())
        changed = [name for name, value in _outside(start).items() if value != outside.get(name)]
        if changed:
            (faults if faults else suspected).insert(0, _about_outside(start, changed[0]))
        if not faults:
            validation.screen(start)
            certain, likely = heuristics.endlessness(
                start, explorer.playouts, explorer.tick, saw_an_end=explorer.saw_an_end
            )
            faults += certain
            suspected += [*likely, *heuristics.find(start, explorer.playouts)]
        if not faults:
            explorer.route = []
            faults += hook_checks.find(start, explorer.playouts, stage())
            faults += (
                view_checks.find(start, explorer.routes, stage()) if has_secrets(start) else ()
            )
        if not faults and has_secrets(start):
            with contextlib.suppress(BudgetExceeded):
                suspected += view_checks.find_warnings(start, explorer.routes, stage())
    except RulesError as error:
        problem, _, remedy = str(error).partition(". ")
        faults.append(Finding("contract", problem.rstrip(".") + ".", remedy or "Correct that."))
    except Exception as error:
        faults.append(
            Finding(
                "exception", f"The rules raise {describe_exception(error)}", "Correct that line."
            )
        )


def _outside(start: Game) -> dict[str, Any]:
    """The data that the rules can reach, other than the fields."""
    survey = Survey(start, (*REQUIRED_METHODS, "evaluate", *hook_checks.HOOKS))
    found = {name: getattr(type(start), name, None) for name in survey.names - vars(start).keys()}
    for function in survey.functions:
        found |= {name: function.__globals__.get(name) for name in _globals_read(function)}
        found[f"a default argument of {function.__name__}"] = function.__defaults__
    plain = (int, float, str, list, tuple, dict, set)
    return {
        name: fields.freeze(value)
        for name, value in found.items()
        if isinstance(value, plain) or fields.is_array(value)
    }


def _globals_read(function: Any) -> Iterator[str]:
    steps = (step for code in nested_code(function.__code__) for step in instructions(code))
    return (step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "STORE_GLOBAL"))


def _about_outside(start: Game, name: str) -> Finding:
    label = name if " " in name else repr(name)
    return Finding(
        "outside",
        f"The rules change {label}, which is not a field, so all states share it.",
        "Make it a field: give it an annotation in the class, or set it in __init__. "
        "A mere counter or cache is harmless, but keeps the game from compiling.",
        place_of(start, "play"),
    )


def _forecast(
    explorer: Explorer, faults: list[Finding], seed: int, interpret: bool, progress: Progress
) -> Forecast | None:
    start, playouts = explorer.start, explorer.playouts
    verdict = differential.Verdict()
    if not interpret:
        progress("compiling, to compare with the interpreter")
        task = threads.Task(lambda: differential.compare(start, playouts))
        while not task.done.wait(threads.POLL_SECONDS):  # LLVM does not hear Ctrl-C.
            pass
        verdict = task.result()
    if verdict.fault:
        faults.append(verdict.fault)
        return None
    outlook = forecast.estimate_size(
        playouts, compiled=not interpret and not verdict.refusal, why_interpreted=verdict.refusal
    )
    has_chance = any(CHANCE in playout.turns for playout in playouts)
    if has_chance or has_secrets(start):
        return outlook
    progress("trying to solve")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InterpretedWarning)
        try:
            outlook = forecast.time_solving(start, outlook, seed)
        except RulesError as error:
            faults.append(
                Finding("exception", f"A search found this: {error}", "Correct that line.")
            )
            return None
        except LimitError:
            pass
    for warning in (each for each in caught if each.category is InterpretedWarning):
        why = str(warning.message).partition("because ")[2]
        outlook = dataclasses.replace(outlook, compiled=False, why_interpreted=why)
    return outlook
