"""Endgame tables and retrograde analysis, as methods of a call."""

import functools
import math
import random
from pathlib import Path

from outply.algorithms.common.call import Call
from outply.algorithms.retrograde.analysis import BYTES_PER_NODE, TooLarge, is_indexed
from outply.core import hooks
from outply.core.errors import OutplyError, UnsuitableGameError
from outply.core.game import is_selective, looks_back
from outply.engine.result import Result
from outply.runtime import rule_errors
from outply.runtime.budget import Exhausted
from outply.tablebases import best_play, identity, library, lookup
from outply.tablebases.catalogue import Catalogue
from outply.tablebases.retrograde_jobs import Effort, ReachableJob, SlicesJob

_CHECKING_SHARE = 0.25


def from_tables(call: Call) -> Result | None:
    """A depth without selective hooks promises plain minimax, so it reads no table."""
    settings, is_plain = call.settings, not is_selective(type(call.state))
    choice = not (is_plain and settings.depth) and settings.tables
    if choice is False or (choice is True and not lookup.may_have_any(call.state)):
        return None
    rules, budget = identity.rules_of(call.state), call.budget
    # A check that must be made again at every call takes its time from the search.
    allowed = math.inf if rules.code.unknown is None else budget.seconds * _CHECKING_SHARE

    def watch(text: str) -> None:
        if budget.stopped or budget.elapsed > allowed:
            raise Exhausted

    folder = None if choice is True else Path(choice).expanduser()
    effort = Effort.checked(settings.threads, settings.memory_mb, call.interpret, watch)
    try:
        tables = lookup.open_tables(call.state, rules, folder, effort, skips_damaged=True)
    except Exhausted:
        return None
    finally:
        budget.forgive_compiling() if rules.code.unknown is None else budget.begin_preparing()
    call.tablebase = (tables if folder is None else tables.required()).tablebase
    return _read_off(call, tables.score, compiled=not call.interpret)


def _read_off(call: Call, oracle: best_play.Oracle, *, compiled: bool) -> Result | None:
    state, settings = call.state, call.settings
    with rule_errors.blamed(state):
        moves = list(call.only or rule_errors.legal_moves(state))
        if settings.seed is not None or settings.variety:
            random.Random(settings.seed).shuffle(moves)
        found = best_play.best(state, moves, oracle, settings.lines, call.budget.seconds / 4)
    return call.result(found, 0, "retrograde", compiled=compiled) if found else None


def obstacle(call: Call) -> OutplyError | None:
    state, name = call.state, type(call.state).__name__
    if not is_indexed(type(state)):
        problem = f"{name} keeps a History, so retrograde analysis needs endgame_index()."
        return UnsuitableGameError(problem) if looks_back(state) else None
    with rule_errors.blamed(state):
        number = int(hooks.endgame_index(state)[0])
    if number < 0 or number in call.tablebase:
        return UnsuitableGameError(
            f"This position of {name} is in no slice that is yet to be built."
        )
    entry = Catalogue(state)[number]
    if entry.size * BYTES_PER_NODE > call.settings.memory_mb * 2**20:
        return TooLarge(f"Slice {entry.name} needs more than memory_mb. Raise it, or build tables.")
    return None


def work_backwards(call: Call) -> Result | None:
    """None if a rule that looks back leaves doubt. The tables then guide the search."""
    state, settings = call.state, call.settings
    if library.score_on(call.tablebase, state) is not None:
        return None
    if problem := obstacle(call):
        raise problem
    effort = Effort.checked(settings.threads, settings.memory_mb, call.interpret, call.report)
    job: ReachableJob | SlicesJob
    if is_indexed(type(state)):
        job = SlicesJob(state, call.budget, effort, call.tablebase, [hooks.endgame_index(state)[0]])
        call.tablebase = job.run()
        oracle: best_play.Oracle = functools.partial(library.score_on, call.tablebase)
    else:
        job = ReachableJob(state, call.budget, effort)
        oracle = job.run().score
    call.earlier_nodes += job.positions
    call.budget.begin_preparing()
    return _read_off(call, oracle, compiled=job.compiled)
