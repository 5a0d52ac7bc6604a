"""Endgame tables and retrograde analysis, as steps of a call."""

import contextlib
import functools
import math
import os
import random
from pathlib import Path

from outply.algorithms.alphabeta.driver import AlphaBetaDriver
from outply.algorithms.alphabeta.portfolio import Portfolio
from outply.algorithms.common.call import Call, Finding
from outply.algorithms.retrograde.analysis import BYTES_PER_NODE, TooLarge, is_indexed
from outply.core import hooks
from outply.core.game import looks_back
from outply.errors import OutplyError, UnsuitableGameError
from outply.runtime import rule_errors
from outply.runtime.budget import Exhausted
from outply.tablebases import best_play, identity, library, lookup
from outply.tablebases.catalogue import Catalogue
from outply.tablebases.retrograde_jobs import BuildOptions, ReachableJob, SlicesJob

_CHECKING_SHARE = 0.25
PATIENCE_NODES = {True: 500_000, False: 20_000}
"""How long `solve` goes forwards, compiled or not, before it tries retrograde analysis."""


def read_tables(call: Call, choice: str | os.PathLike[str] | None) -> Finding | None:
    settings = call.settings
    rules, budget = identity.rules_of(call.state), call.budget
    # A check that must be made again at every call takes its time from the search.
    allowed = math.inf if rules.code.unknown is None else budget.seconds * _CHECKING_SHARE

    def watch(text: str) -> None:
        if budget.stopped or budget.elapsed > allowed:
            raise Exhausted

    folder = None if choice is None else Path(choice).expanduser()
    options = BuildOptions.checked(settings.threads, settings.memory_mb, call.interpret, watch)
    try:
        tables = lookup.open_tables(call.state, rules, folder, options, skips_damaged=True)
    except Exhausted:
        return None
    finally:
        budget.forgive_compiling() if rules.code.unknown is None else budget.begin_preparing()
    call.tablebase = (tables if folder is None else tables.required()).tablebase
    return _read_off(call, tables.score, compiled=not call.interpret)


def _read_off(call: Call, oracle: best_play.Oracle, *, compiled: bool) -> Finding | None:
    state, settings = call.state, call.settings
    with rule_errors.blamed(state):
        moves = list(call.only or rule_errors.legal_moves(state))
        if settings.seed is not None or settings.variety:
            random.Random(settings.seed).shuffle(moves)
        found = best_play.best(state, moves, oracle, settings.lines, call.budget.seconds / 4)
    return call.finding(found, 0, "retrograde", compiled=compiled) if found else None


def _obstacle(call: Call) -> OutplyError | None:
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


def build(call: Call) -> Finding | None:
    call.budget.forgive_compiling()
    try:
        return _work_backwards(call)
    except Exhausted:
        call.budget.nodes = 1  # The forward search has a legal move at once.
        return None


def build_if_stuck(call: Call) -> Finding | None:
    """Solve forwards, and turn to retrograde analysis if cycles hold that up."""

    def is_stuck(plan: Portfolio, nodes: int, compiled: bool) -> bool:
        has_cycles = is_indexed(type(call.state)) or plan.has_met_a_cycle
        return has_cycles and nodes > PATIENCE_NODES[compiled]

    if _obstacle(call) is not None:
        return None
    forwards = AlphaBetaDriver(call, exact=True, is_stuck=is_stuck)
    so_far = forwards.run()
    if not forwards.gave_way:
        return so_far
    del forwards
    call.cache.table, call.interpret = None, not so_far.compiled
    call.pass_on(so_far)
    try:
        with contextlib.suppress(TooLarge):
            return _work_backwards(call)
    except Exhausted:
        return so_far
    call.budget.begin_preparing()
    return None


def _work_backwards(call: Call) -> Finding | None:
    """None if a rule that looks back leaves doubt. The tables then guide the search."""
    state, settings = call.state, call.settings
    if library.score_on(call.tablebase, state) is not None:
        return None
    if problem := _obstacle(call):
        raise problem
    options = BuildOptions.checked(
        settings.threads, settings.memory_mb, call.interpret, call.report
    )
    job: ReachableJob | SlicesJob
    if is_indexed(type(state)):
        job = SlicesJob(
            state, call.budget, options, call.tablebase, [hooks.endgame_index(state)[0]]
        )
        call.tablebase = job.run()
        oracle: best_play.Oracle = functools.partial(library.score_on, call.tablebase)
    else:
        job = ReachableJob(state, call.budget, options)
        oracle = job.run().score
    call.earlier_nodes += job.positions
    call.budget.begin_preparing()
    return _read_off(call, oracle, compiled=job.compiled)
