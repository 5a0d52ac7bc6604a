"""The MCTS kernel, one simulation after another: select, expand, play out, back up."""

import math

from outply.algorithms.mcts import backup, playout, puct, selection, tree
from outply.algorithms.mcts.tree import LINK, MEAN, PROOF, ROOT, Simulator
from outply.core import hooks
from outply.core.game import CHANCE, Game
from outply.native import primitives
from outply.runtime import rng, workspace
from outply.runtime.workspace import halt

BACKED_UP = -1
_HOLD_BITS, _LONGEST_HOLD = 6, 31
_CHUNK_NODES = 2048
_EXPANSION_VISITS, _RAVE_EXPANSION_VISITS = 4, 6
"""The playouts that a leaf gets before it is expanded, while memory is plentiful."""


def simulate(work: Simulator) -> None:
    """The kernel. With a `limit` of 0 it only expands the root, and flushes its tallies."""
    work.status = workspace.RUNNING
    backup.undo_virtual_losses(work)
    if not tree.count_of(tree.link(work, ROOT)):
        work.path[0] = ROOT
        state = playout.begin(work)
        expand(work, state, ROOT)
        if work.has_network:
            puct.evaluate_leaf(work, state, 0)
    while work.simulations < work.limit and not tree.is_proved(tree.link(work, ROOT)):
        if primitives.load_shared(work.stop, 0) or primitives.past(work.deadline):
            break
        _simulate_once(work)
        work.simulations += 1
    backup.flush_tallies(work)


def _simulate_once(work: Simulator) -> None:
    depth = descend(work, playout.begin(work), ROOT, 0)
    if depth == BACKED_UP:
        return
    if work.has_network:
        puct.evaluate_leaf(work, work.states[work.slot], depth)
    else:
        backup.back_up(work, depth, playout.play_out(work, work.states[work.slot]))


def descend(work: Simulator, state: Game, node: int, depth: int) -> int:
    """The depth of a leaf that needs a value, whose state is the working one; or BACKED_UP."""
    is_retraced = True
    while True:
        work.path[depth] = node
        if work.busy_visits:
            backup.add_virtual_loss(work, node, depth)
        link = tree.link(work, node)
        if tree.is_proved(link):
            break
        if not tree.count_of(link):
            if state.is_over():
                if work.is_multiplayer:
                    backup.back_up(work, depth, playout.score(work, state))
                    return BACKED_UP
                backup.prove_ending(work, node, state)
                break
            if not (_should_expand(work, node) and expand(work, state, node)):
                return depth
            if work.has_network:
                if depth and puct.prove_by_endings(work, state, depth):
                    break
                return depth
            link = tree.link(work, node)
        if depth >= work.max_plies:
            backup.back_up(work, depth, 0.0)
            return BACKED_UP
        side = work.sides[depth] = playout.mover(work, state)
        last = work.path[depth + 1]
        if side == CHANCE:
            node = selection.sample(work, link)
        elif work.has_network:
            node = puct.choose(work, node, link, side)
        elif work.holds[depth] and not tree.is_proved(tree.link(work, last)):
            work.holds[depth], node = work.holds[depth] - 1, last
        else:
            # One more result hardly changes a move that has had many, so the choice holds a while.
            node = selection.choose(work, node, link, 0 if work.is_multiplayer else side)
            work.holds[depth] = min(tree.visits(work, node) >> _HOLD_BITS, _LONGEST_HOLD)
        is_retraced &= node == last
        work.holds[depth + 1] *= is_retraced
        work.route[depth] = work.tree_moves[node]
        state, depth = playout.advance(work, state, side), depth + 1
    backup.back_up(work, depth, tree.real(work, node, MEAN))
    backup.prove_path(work, depth)
    return BACKED_UP


def _should_expand(work: Simulator, node: int) -> bool:
    """As memory fills, what is left goes to the leaves that are visited most."""
    threshold = (
        1 if work.has_network else _RAVE_EXPANSION_VISITS if work.has_rave else _EXPANSION_VISITS
    )
    if work.next_node > work.capacity >> 2:
        threshold <<= 8 * work.next_node // work.capacity - 1
    threshold -= int(work.has_network)
    return tree.visits(work, node) >= threshold and work.next_node < work.capacity


def expand(work: Simulator, state: Game, node: int) -> bool:
    """False if memory is full, or another thread is doing it."""
    side, count = playout.mover(work, state), playout.list_moves(work, state)
    if not _reserve(work, count):
        return False
    first, turn, total = work.next_node, rng.below(rng.roll(work), count), 0.0
    for child in range(first, first + count):
        work.tree_moves[child] = work.moves[turn]  # In a random rotation, which breaks ties.
        if work.stride > tree.PLAIN_WORDS:
            total += _ask_hooks(work, state, child, side, turn)
        turn = turn + 1 if turn + 1 < count else 0
    if work.has_odds and side == CHANCE:
        if total == 0:
            halt(work, workspace.BAD_ODDS)
        for child in range(first, first + count):
            tree.set_real(work, child, tree.WEIGHT, tree.real(work, child, tree.WEIGHT) / total)
    hope = work.least_utility if side else work.most_utility
    if work.has_bounds:
        low, high = hooks.value_bounds(state)
        hope = max(hope, float(low)) if side else min(hope, float(high))
    if not primitives.swap_if(work.nodes, node * work.stride + LINK, 0, tree.BUSY):
        return False
    work.next_node += count
    tree.set_real(work, node, PROOF, hope)
    primitives.store_shared(work.nodes, node * work.stride + LINK, tree.link_to(first, count))
    return True


def _ask_hooks(work: Simulator, state: Game, child: int, side: int, place: int) -> float:
    """Ask the hooks about a move. Returns its weight."""
    weight = 0.0
    if side == CHANCE:
        weight = playout.odds(work, state, place)
    elif work.has_network:
        work.nodes[child * work.stride + tree.CODE] = primitives.output_of(state, work.moves, place)
        return weight
    elif work.has_priors:
        weight = float(hooks.move_prior(state, work.moves[place]))
        if not math.isfinite(weight):
            halt(work, workspace.BAD_PRIOR)
    tree.set_real(work, child, tree.WEIGHT, weight)
    code = playout.code_of(side, int(hooks.rave_code(state, work.moves[place])))
    work.nodes[child * work.stride + tree.CODE] = code
    return weight


def _reserve(work: Simulator, count: int) -> bool:
    """A thread takes nodes by the chunk, so that it seldom has to ask."""
    while work.next_node + count > work.last_node:
        used = primitives.load_shared(work.used, 0)
        if used + count > work.capacity:
            work.next_node = work.last_node = work.capacity
            return False
        end = min(used + count + min(_CHUNK_NODES, work.capacity >> 6), work.capacity)
        if primitives.swap_if(work.used, 0, used, end):
            work.next_node, work.last_node = used, end
    return True
