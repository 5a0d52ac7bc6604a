"""Playouts, and single moves on the working state."""

import math

from outply.algorithms.mcts.tree import RAVE_CODES, START, WORKING, Simulator
from outply.core import hooks
from outply.core.game import CHANCE, Game
from outply.native import primitives
from outply.runtime import payoffs, rng, scores, workspace
from outply.runtime.workspace import halt


def begin(work: Simulator) -> Game:
    work.ply, work.slot = 0, WORKING
    if work.is_multiplayer:
        payoffs.clear(work, 0)
    return primitives.copy_state(work.states, START, WORKING)


def mover(work: Simulator, state: Game) -> int:
    turn = state.turn
    if work.is_multiplayer:
        return CHANCE if turn == CHANCE else payoffs.mover(work, state)
    if turn != 0 and turn != 1:
        if turn != CHANCE:
            halt(work, workspace.BAD_TURN)
        work.has_met_chance = 1
    return int(turn)


def list_moves(work: Simulator, state: Game) -> int:
    count = primitives.list_moves(state, work.moves, 0, work.move_room)
    if not 0 < count <= work.move_room:
        halt(work, workspace.NEEDS_SLOTS if count else workspace.NO_MOVES)
    return count


def odds(work: Simulator, state: Game, place: int) -> float:
    weight = float(hooks.odds(state, work.moves[place]))
    if not 0 <= weight < math.inf:
        halt(work, workspace.BAD_ODDS)
    return weight


def code_of(side: int, code: int) -> int:
    return -1 if code < 0 or side == CHANCE else code & RAVE_CODES - 1


def advance(work: Simulator, state: Game, side: int) -> Game:
    """Play the move that is next in `route`. Returns the working state, which may have moved."""
    ply = work.ply
    if work.has_rave:
        code = code_of(side, int(hooks.rave_code(state, work.route[ply])))
        work.codes[ply] = 2 * code + (side & 1)
    if primitives.has_long_past(state) and work.slot + 1 < work.slot_count:
        work.slot += 1
        state = primitives.copy_state(work.states, work.slot - 1, work.slot)
    work.ply = ply + 1
    state.play(work.route[ply])
    return state


def score(work: Simulator, state: Game) -> float:
    """What a finished game counts for. Beside a network's values, infinity is their limit."""
    if work.is_multiplayer:
        payoffs.playout_score(work, state)
        return 0.0
    value = float(hooks.playout_score(state)) if work.has_score else scores.utility_of(state)
    if math.isnan(value):
        halt(work, workspace.BAD_UTILITY)
    if work.has_network and math.isinf(value):
        return math.copysign(work.network_scale, value)
    return value


def play_out(work: Simulator, state: Game) -> float:
    """The result from an unfinished state. Play that seems endless is worth 0."""
    if work.has_learned_values:
        payoffs.estimate(work, state, 0)
        return 0.0
    while work.ply < work.max_plies:
        workspace.keep_time(work)
        side = mover(work, state)
        if work.has_policy and side != CHANCE:
            primitives.write_playout_move(state, rng.roll(work), work.route, work.ply)
        else:
            work.route[work.ply] = work.moves[_random_place(work, state, side)]
        state = advance(work, state, side)
        if state.is_over():
            return score(work, state)
    return 0.0


def _random_place(work: Simulator, state: Game, side: int) -> int:
    count = list_moves(work, state)
    if not work.has_odds or side != CHANCE:
        return rng.below(rng.roll(work), count)
    total = 0.0
    for place in range(count):
        total += odds(work, state, place)
    if total == 0:
        halt(work, workspace.BAD_ODDS)
    left, chosen = total * rng.fraction(rng.roll(work)), 0
    for place in range(count):
        weight = odds(work, state, place)
        if weight > 0 and left >= 0:
            left, chosen = left - weight, place
    return chosen


def play_once(work: Simulator) -> None:
    """The kernel for one playout from the start, with no tree. Its last state stays in `slot`."""
    work.status = workspace.RUNNING
    play_out(work, begin(work))
