"""Determinization: guesses at the state that fit the mover's view.

Without the game's hook, they are found by playing from the first state through the views that the
mover has had. Most such tries fail, so those that succeed are kept in a pool. The state at each
ply lies in the slot of that number.
"""

from outply.algorithms.common import infosets, outcomes
from outply.algorithms.common.infosets import step
from outply.algorithms.ismcts.record import Ismcts
from outply.core import hooks
from outply.core.game import CHANCE
from outply.native import primitives
from outply.runtime import nodes, rng, workspace
from outply.runtime.workspace import halt, real

AS_IT_IS, BY_HOOK, BY_WAYPOINTS, AT_RANDOM = range(4)
MOST_GUESSES, GUESS_WORDS = 4096, 2
"""Of each guess, where its moves end in the pool, and the sum of the weights so far."""
LONGEST = 1000
_HEAD_START = 20_000
"""Nodes to fill the pool with at once, or the first few guesses would count for too much."""
NOT_FOUND = infosets.FORGETS + 1


def note_waypoint(work: Ismcts) -> None:
    """The kernel that notes the view of `player` at the root."""
    nodes.begin(work)
    work.ply = 0
    one, other = primitives.digest(hooks.view(work.states[0], work.player))
    work.waypoints[2 * work.waypoint_count] = one
    work.waypoints[2 * work.waypoint_count + 1] = other


def guess(work: Ismcts) -> int:
    """Returns the ply of the state. The search for new ones gets half of the nodes."""
    if work.method == AS_IT_IS:
        return 0
    if work.method == BY_HOOK:
        work.path[0], work.ply = workspace.NULL_SLOT, 1
        hooks.resample(primitives.copy_state(work.states, 0, 1), work.player, rng.roll(work))
        return 1
    has_room = _has_room(work)
    head_start = min(work.patience // 100, _HEAD_START)
    while not work.guess_count or (has_room and 2 * work.guess_nodes < work.nodes + head_start):
        before = work.nodes
        if _try(work):
            has_room = _has_room(work)
        work.guess_nodes += work.nodes - before + 1
        if not work.guess_count and work.guess_nodes > work.patience:
            halt(work, NOT_FOUND)
    return _replay(work, _pick(work))


def _has_room(work: Ismcts) -> bool:
    return work.guess_count < MOST_GUESSES and _end(work, work.guess_count) < work.pool_room


def _end(work: Ismcts, count: int) -> int:
    return work.guesses_kept[(count - 1) * GUESS_WORDS] if count else 0


def _mass(work: Ismcts, count: int) -> float:
    return real(work.guesses_kept, (count - 1) * GUESS_WORDS + 1) if count else 0.0


def _pick(work: Ismcts) -> int:
    wanted = rng.fraction(rng.roll(work)) * _mass(work, work.guess_count)
    low, high = 0, work.guess_count - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if _mass(work, middle + 1) <= wanted else (low, middle)
    return low


def _replay(work: Ismcts, number: int) -> int:
    start, end = _end(work, number), _end(work, number + 1)
    for ply in range(end - start):
        nodes.make_room(work, ply)
        work.moves[ply + 1] = work.pool[start + ply]
        step(work, ply, ply + 1)
    return end - start


def _is_at(work: Ismcts, code: tuple[int, int], waypoint: int) -> bool:
    return code[0] == work.waypoints[2 * waypoint] and code[1] == work.waypoints[2 * waypoint + 1]


def _try(work: Ismcts) -> bool:
    """One game. A guess weighs as much as chance's moves are likely to fit."""
    last, reached, weight = work.waypoint_count - 1, 0, 1.0
    for ply in range(LONGEST):
        state = work.states[ply]
        if state.is_over():
            return False
        if state.turn == work.player and (reached == last or work.method == AT_RANDOM):
            if _is_at(work, primitives.digest(hooks.view(state, work.player)), last):
                _keep(work, ply, weight)
                return True
        first = ply + 2  # The slot before it is for trying each move.
        count, total = nodes.list_moves(work, state, ply, first, True), 0.0
        if state.turn == CHANCE:
            total = outcomes.weigh(work, ply, first, count)
        allowed, chosen, arrives = 0.0, 0, False
        for slot in range(first, first + count):
            share, goes_on = outcomes.weight(work, slot) / total if total else 1.0, False
            if share > 0 and work.method == BY_WAYPOINTS:
                code = primitives.digest(hooks.view(step(work, ply, slot), work.player))
                goes_on = reached < last and _is_at(work, code, reached + 1)
                share = share if goes_on or _is_at(work, code, reached) else 0.0
            allowed += share
            if share > 0 and rng.fraction(rng.roll(work)) * allowed < share:
                chosen, arrives = slot, goes_on
        if not chosen:
            return False
        step(work, ply, chosen)
        reached, weight = reached + arrives, weight * allowed if total else weight
    return False


def _keep(work: Ismcts, plies: int, weight: float) -> None:
    start, at = _end(work, work.guess_count), work.guess_count * GUESS_WORDS
    for ply in range(plies):
        work.pool[start + ply] = work.moves[ply + 1]
    work.guesses_kept[at] = start + plies
    work.guesses_kept[at + 1] = primitives.float_to_bits(_mass(work, work.guess_count) + weight)
    work.guess_count += 1
