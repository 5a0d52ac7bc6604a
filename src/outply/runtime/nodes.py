"""The kernels' only way to the rules. It counts nodes, keeps to limits and checks the contract."""

import math

from outply.core import hooks
from outply.core.game import Game
from outply.native import primitives
from outply.runtime import scores, workspace
from outply.runtime.scores import HUGE_ESTIMATE, Score
from outply.runtime.workspace import Record, Workspace, halt

_MOST_FORCED = 16
"""Forced moves can go round in a circle, which only a node notices."""


def begin(work: Workspace) -> None:
    work.status = workspace.RUNNING
    work.stack_floor = primitives.stack_address() - work.stack_bytes


def make_child(work: Workspace, parent: int, move: int, slot: int, ply: int) -> Game:
    """Play the move in slot `move` from the state in slot `parent`, which is `ply` deep."""
    if (
        work.nodes >= work.node_limit
        or primitives.load_shared(work.stop, 0)
        or primitives.past(work.deadline)
    ):
        halt(work, workspace.INTERRUPTED)
    work.nodes += 1
    work.path[ply] = move
    work.forced[move] = 0
    work.ply = ply + 1
    chosen = work.moves[move]
    child = primitives.copy_state(work.states, parent, slot)
    child.play(chosen)
    return child


def make_null_child(work: Workspace, ply: int) -> bool:
    """Pass, from the state at this ply into the next slot, if the game thinks that a fair test."""
    work.path[ply] = workspace.NULL_SLOT
    work.ply = ply + 1
    return bool(hooks.play_null(primitives.copy_state(work.states, ply, ply + 1)))


def play_if_forced(work: Workspace, state: Game, slot: int, free: int) -> bool:
    """If the child just made has a single candidate move, play that too."""
    if work.forced[slot] == _MOST_FORCED or work.nodes >= work.node_limit:
        return False
    if primitives.list_candidates(state, work.moves, free, free + 1) != 1:
        return False
    work.nodes += 1
    work.forced[slot] += 1
    state.play(work.moves[free])
    return True


def list_moves(work: Workspace, state: Game, ply: int, first: int, every: bool) -> int:
    """Put every move, or only the candidates, in the slots from `first`. Returns their number."""
    _descend(work, ply)
    if every:
        count = primitives.list_moves(state, work.moves, first, work.slot_count)
    else:
        count = primitives.list_candidates(state, work.moves, first, work.slot_count)
    if count == 0:
        halt(work, workspace.NO_MOVES)
    return _fitted(work, first, count)


def list_any_moves(work: Workspace, state: Game, ply: int, first: int) -> int:
    """`list_moves`, where there may be none."""
    _descend(work, ply)
    return _fitted(work, first, primitives.list_moves(state, work.moves, first, work.slot_count))


def list_tactics(work: Workspace, state: Game, ply: int, first: int) -> int:
    """`list_moves`, for the tactical moves. There may be none."""
    _descend(work, ply)
    return _fitted(work, first, primitives.list_tactics(state, work.moves, first, work.slot_count))


def make_room(work: Workspace, ply: int, count: int = 1) -> None:
    """For some more moves and states, where each ply has the slot of its number."""
    _descend(work, ply)
    _fitted(work, ply + 1, count)


def _descend(work: Workspace, ply: int) -> None:
    work.ply = ply
    if ply >= work.ply_limit or primitives.stack_address() < work.stack_floor:
        halt(work, workspace.NEEDS_PLIES)


def _fitted(work: Workspace, first: int, count: int) -> int:
    """A pass takes a ply without taking a slot, so plies are kept within the slots too."""
    if max(first + count, work.ply + 2) >= work.slot_count or count > workspace.MAX_MOVES:
        work.wanted_slots = count
        halt(work, workspace.NEEDS_SLOTS)
    return count


def mover(work: Record, state: Game) -> int:
    turn = state.turn
    if turn != 0 and turn != 1:
        halt(work, workspace.BAD_TURN)
    return int(turn)


def result(work: Record, state: Game, side: int) -> Score:
    """A finished game's score for `side`."""
    utility = scores.utility_of(state)
    if math.isnan(utility):
        halt(work, workspace.BAD_UTILITY)
    return (-utility if side else utility, 0.0)


def estimate(work: Workspace, state: Game, side: int) -> Score:
    primitives.note_ply(state, work.ply)
    value = float(hooks.evaluate(state))
    if math.isnan(value):
        halt(work, workspace.BAD_ESTIMATE)
    value = max(-HUGE_ESTIMATE, min(value, HUGE_ESTIMATE))
    work.guesses += 1
    return (0.0, -value if side else value)
