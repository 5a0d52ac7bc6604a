"""Backpropagation of a simulation's result: means, RAVE's means, and MCTS-Solver's proofs."""

import math

from outply.algorithms.mcts import playout, tree
from outply.algorithms.mcts.tree import LINK, MEAN, PROOF, TALLIES, TALLY_WORDS, VISITS, Simulator
from outply.core.game import CHANCE, Game
from outply.native import primitives
from outply.runtime import nodes, payoffs, scores, workspace
from outply.runtime.workspace import halt

_LONGEST_TALLY = 256
NO_LOSS = 1 << 30
_NODE, _COUNT, _SUM = range(3)


def back_up(work: Simulator, depth: int, result: float) -> None:
    value = scores.counted(work, result)
    if work.is_multiplayer:
        payoffs.count_sample(work, work.path[1] - tree.first_of(tree.link(work, tree.ROOT)))
    else:
        work.lowest, work.highest = min(work.lowest, value), max(work.highest, value)
    for ply in range(depth + 1):
        node = work.path[ply]
        if work.is_multiplayer and ply:
            value = workspace.real(work.payoffs, max(work.sides[ply - 1], 0))
        if not work.busy_visits:
            work.nodes[node * work.stride + VISITS] += 1
            _average(work, node, 1, value, tree.whole(work, node, VISITS))
        elif ply < work.first_loss:
            _tally(work, node, value)
        else:
            _count(work, node, 1 - tree.VIRTUAL_LOSS, value)
    work.first_loss = NO_LOSS
    if work.has_rave:
        _update_rave(work, depth, value)


def add_virtual_loss(work: Simulator, node: int, depth: int) -> None:
    """Below the busy nodes, where one thread's choice would otherwise be that of all."""
    if work.first_loss < depth or tree.visits(work, node) < work.busy_visits:
        work.first_loss, work.last_loss = min(work.first_loss, depth), depth
        primitives.add_shared(work.nodes, node * work.stride + VISITS, tree.VIRTUAL_LOSS)


def undo_virtual_losses(work: Simulator) -> None:
    """Those of a simulation that was cut short."""
    for ply in range(work.first_loss, work.last_loss + 1):
        primitives.add_shared(work.nodes, work.path[ply] * work.stride + VISITS, -tree.VIRTUAL_LOSS)
    work.first_loss = NO_LOSS


def _count(work: Simulator, node: int, change: int, mean: float) -> None:
    before = primitives.add_shared(work.nodes, node * work.stride + VISITS, change)
    most = tree.VIRTUAL_LOSS - 1
    _average(work, node, change & most, mean, before + change & most)


def _average(work: Simulator, node: int, visits: int, mean: float, total: int) -> None:
    old, share = tree.real(work, node, MEAN), visits / float(total)
    # A proof's mean may be infinite, and another thread writes that before the link.
    if not tree.is_proved(tree.whole(work, node, LINK)) and abs(old) < math.inf:
        tree.set_real(work, node, MEAN, old + (mean * share - old * share))


def _tally(work: Simulator, node: int, value: float) -> None:
    """Threads would fight over the busiest nodes' memory, so each saves up its results for them."""
    at = node % TALLIES * TALLY_WORDS
    if work.tallies[at + _NODE] != node:
        _flush(work, at)
        work.tallies[at + _NODE] = node
    work.tallies[at + _COUNT] += 1
    total = primitives.bits_to_float(work.tallies[at + _SUM]) + value / _LONGEST_TALLY
    work.tallies[at + _SUM] = primitives.float_to_bits(total)
    if work.tallies[at + _COUNT] >= min(
        4 * tree.visits(work, node) // work.busy_visits, _LONGEST_TALLY
    ):
        _flush(work, at)


def _flush(work: Simulator, at: int) -> None:
    count = work.tallies[at + _COUNT]
    if count:
        mean = primitives.bits_to_float(work.tallies[at + _SUM]) / count * _LONGEST_TALLY
        _count(work, work.tallies[at + _NODE], count, mean)
        work.tallies[at + _COUNT] = work.tallies[at + _SUM] = 0


def flush_tallies(work: Simulator) -> None:
    for place in range(TALLIES if work.busy_visits else 0):
        _flush(work, place * TALLY_WORDS)


def _update_rave(work: Simulator, depth: int, value: float) -> None:
    """RAVE: a move also learns from each playout in which its side was the first to make it."""
    stamp = 2 * work.simulations + 2
    for ply in range(work.ply - 1, -1, -1):
        if work.codes[ply] >= 0:
            work.firsts[work.codes[ply] >> 1] = stamp + (work.codes[ply] & 1)
        if ply < depth and work.sides[ply] != CHANCE:
            link, wanted = tree.link(work, work.path[ply]), stamp + work.sides[ply]
            for child in range(tree.first_of(link), tree.first_of(link) + tree.count_of(link)):
                code = tree.whole(work, child, tree.CODE)
                if code >= 0 and work.firsts[code] == wanted:
                    work.nodes[child * work.stride + tree.RAVE_VISITS] += 1
                    total = tree.real(work, child, tree.RAVE_SUM) + value
                    tree.set_real(work, child, tree.RAVE_SUM, total)


def prove(work: Simulator, node: int, utility: float, mean: float, plies: int) -> None:
    tree.set_real(work, node, PROOF, utility)
    tree.set_real(work, node, MEAN, mean)
    link = tree.with_proof(tree.link(work, node), plies)
    primitives.store_shared(work.nodes, node * work.stride + LINK, link)


def prove_ending(work: Simulator, node: int, state: Game) -> None:
    prove(work, node, nodes.result(work, state, 0)[0], playout.score(work, state), 0)


def prove_path(work: Simulator, depth: int) -> None:
    """The node at this depth is proved, and so may be those above it."""
    for ply in range(depth - 1, -1, -1):
        work.ply = ply
        if not prove_by_children(work, work.path[ply], work.sides[ply]):
            return


def prove_by_children(work: Simulator, node: int, side: int) -> bool:
    return _prove_average(work, node) if side == CHANCE else _prove_choice(work, node, side)


def _prove_choice(work: Simulator, node: int, side: int) -> bool:
    """It takes a proof of every move, or of one that gets all that the mover can hope for."""
    link, sign = tree.link(work, node), -1.0 if side else 1.0
    best, chosen, is_open = scores.WORST, 0, False
    for child in range(tree.first_of(link), tree.first_of(link) + tree.count_of(link)):
        below = tree.link(work, child)
        if tree.is_proved(below):
            utility, plies = sign * tree.real(work, child, PROOF), tree.plies_of(below) + 1.0
            score = (utility, -math.copysign(plies, utility))
            if scores.above(score, best):
                best, chosen = score, child
        else:
            is_open = True
    if is_open and best[0] < max(sign * tree.real(work, node, PROOF), 0.0):
        return False
    prove(work, node, sign * best[0], tree.real(work, chosen, MEAN), int(abs(best[1])))
    return True


def _prove_average(work: Simulator, node: int) -> bool:
    link, utility, mean = tree.link(work, node), 0.0, 0.0
    for child in range(tree.first_of(link), tree.first_of(link) + tree.count_of(link)):
        share = tree.real(work, child, tree.WEIGHT) if work.has_odds else 1 / tree.count_of(link)
        if share > 0:
            if not tree.is_proved(tree.link(work, child)):
                return False
            utility += share * tree.real(work, child, PROOF)
            mean += share * tree.real(work, child, MEAN)
    if math.isnan(utility) or math.isnan(mean):
        halt(work, workspace.NO_MEAN)
    prove(work, node, utility, mean, 1)
    return True
