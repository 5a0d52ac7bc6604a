"""Brings the particle filter up to the present turn, and keeps it for the next."""

import contextlib
from typing import Any

from outply.algorithms.common.call import Call
from outply.algorithms.determinization import particle_filter
from outply.algorithms.determinization.particle_filter import BEFORE, MOST, ROOM
from outply.core import hooks, views
from outply.core.game import looks_back
from outply.native.program import Backend
from outply.native.record import new_words
from outply.runtime.budget import Exhausted
from outply.runtime.tree_runner import TreeRunner

_MOST_TURNS = 12
"""With nothing kept, it goes so far back."""
_TIME_SHARE, _TRIES_PER_SECOND = 0.5, 10_000
_TRIES = {True: (200, MOST), False: (100, 100)}
"""The least and the most for each turn, compiled or not."""
_KEPT = "particles", "masses", "lineages", "particle_count", "half", "fresh_share", "births"


def catch_up(runner: TreeRunner[Any], backend: Backend, call: Call) -> None:
    """It leaves no guesses if time runs out first, or if the way here is not known."""
    state, past = call.state, vars(call.state)[views.PAST]
    if (
        past.start is None
        or looks_back(state)
        or backend.slot_bytes * ROOM > call.settings.memory_mb * 2**20
    ):
        return
    turns = [ply for ply, mover in enumerate(past.movers) if mover == state.turn][-_MOST_TURNS:]
    key = backend.identity, backend.compiled, backend.slot_bytes, state.turn
    moves, kept = call.cache.take("particles", key) or ((), None)
    if kept and len(moves) in (*turns, len(past.moves)) and past.moves[: len(moves)] == moves:
        done, turns = len(moves), [ply for ply in turns if ply >= len(moves)]
    else:
        done, kept = 0, {x: new_words(2 * MOST) for x in ("masses", "lineages")}
        kept["particles"] = backend.new_states(ROOM)
        start = hooks.copy(state)  # With its weights.
        vars(start).update(hooks.copy(past.start)._fields())
        kept["particles"][BEFORE] = start
    played = backend.new_moves(len(past.moves) - done + 1)
    for place, move in enumerate(past.moves[done:]):
        played[place] = move
    least, most = _TRIES[backend.compiled]
    tries = min(max(call.budget.seconds * _TRIES_PER_SECOND / max(len(turns), 1), least), most)
    work = runner.leader
    for name, value in kept.items():
        setattr(work, name, value)
    work.played, work.played_count, work.tries = played, len(past.moves) - done, int(tries)
    work.first_followed = (turns[0] if turns else len(past.moves)) - done
    work.waypoints = new_words(2 * work.played_count + 2)
    with contextlib.suppress(Exhausted), call.budget.part(_TIME_SHARE, 1):
        runner.run_alone(particle_filter.advance)
    kept = {name: getattr(work, name) for name in _KEPT}
    if work.played_at < work.played_count:
        work.particle_count = 0
    elif work.particle_count:
        call.cache.put("particles", key, (past.moves, kept))
        runner.configure(**kept)
