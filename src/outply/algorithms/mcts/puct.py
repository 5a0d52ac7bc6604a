"""PUCT: in place of playouts, a network gives each new leaf a value and its moves their priors."""

import math

from outply.algorithms.mcts import backup, playout, selection, tree
from outply.algorithms.mcts.tree import MEAN, VISITS, WEIGHT, Simulator
from outply.core import hooks
from outply.core.game import CHANCE, Game
from outply.native import primitives
from outply.nn.network import FIRST_MOVE, VALUE
from outply.runtime import workspace
from outply.runtime.workspace import halt

_EXPLORATION = 1.5
"""PUCT's constant, where values run from -1 to 1."""
_FEW_MOVES = 12
_FIRST_PLAY_REDUCTION = 0.2
"""A move that has not been tried is taken to be this much worse than its position."""


def choose(work: Simulator, node: int, link: int, side: int) -> int:
    """The greatest mean for the mover, plus a bonus by the prior that fades with use."""
    sign, first = -1.0 if side else 1.0, tree.first_of(link)
    reach = _EXPLORATION * work.network_scale * math.sqrt(float(tree.visits(work, node)))
    untried = sign * tree.real(work, node, MEAN) - _FIRST_PLAY_REDUCTION * work.network_scale
    best, chosen = -math.inf, first
    for child in range(first, first + tree.count_of(link)):
        visits, worth = tree.whole(work, child, VISITS), sign * tree.real(work, child, MEAN)
        if not tree.is_proved(tree.whole(work, child, tree.LINK)):
            if visits >= tree.VIRTUAL_LOSS:
                worth, visits = selection.with_losses(work, child, worth, -work.network_scale, 0)
            bonus = reach * tree.real(work, child, WEIGHT)
            worth = worth + bonus / (visits + 1.0) if visits else untried + bonus
        if worth > best:
            best, chosen = worth, child
    return chosen


def prove_by_endings(work: Simulator, state: Game, depth: int) -> bool:
    """Whether moves that end the game decide a new node. A few cost far less than the network."""
    node, slot = work.path[depth], work.slot
    link, side = tree.link(work, node), playout.mover(work, state)
    if tree.count_of(link) > _FEW_MOVES or slot + 1 >= work.slot_count:
        return False
    has_endings = False
    for child in range(tree.first_of(link), tree.first_of(link) + tree.count_of(link)):
        work.route[depth], work.ply = work.tree_moves[child], depth + 1
        later = primitives.copy_state(work.states, slot, slot + 1)
        later.play(work.route[depth])
        if later.is_over():
            backup.prove_ending(work, child, later)
            has_endings = True
    work.ply = depth
    return has_endings and backup.prove_by_children(work, node, side)


def evaluate_leaf(work: Simulator, state: Game, depth: int) -> None:
    """The leaf at the end of the path, on its own."""
    count = primitives.write_inputs(state, work.terms, 0)
    for layer in range(work.layer_count):
        count = primitives.run_layer(state, layer, work.terms, 0, count)
    value = take_outputs(work, depth, 0, count, int(state.turn), int(hooks.network_side(state)))
    if depth and work.playout_share > 0:
        value += work.playout_share * (playout.play_out(work, state) - value)
    backup.back_up(work, depth, value)


def take_outputs(work: Simulator, depth: int, at: int, count: int, turn: int, side: int) -> float:
    """The value for MAX. The `count` outputs are the terms from `at`, from `side`'s side."""
    value = work.network_scale * math.tanh(_output(work, at, count, VALUE))
    if math.isnan(value):
        halt(work, workspace.BAD_ESTIMATE)
    if turn != CHANCE:
        _set_priors(work, tree.link(work, work.path[depth]), at, count)
    return -value if side == 1 else value


def _output(work: Simulator, at: int, count: int, place: int) -> float:
    return primitives.bits_to_float(work.terms[at + 2 * place + 1]) if place < count else 0.0


def _set_priors(work: Simulator, link: int, at: int, count: int) -> None:
    first, end = tree.first_of(link), tree.first_of(link) + tree.count_of(link)
    greatest, total = -math.inf, 0.0
    for child in range(first, end):
        place = FIRST_MOVE + tree.whole(work, child, tree.CODE)
        greatest = max(greatest, _output(work, at, count, place))
    for child in range(first, end):
        place = FIRST_MOVE + tree.whole(work, child, tree.CODE)
        weight = math.exp(work.sharpness * (_output(work, at, count, place) - greatest))
        tree.set_real(work, child, WEIGHT, weight)
        total += weight
    for child in range(first, end):
        tree.set_real(work, child, WEIGHT, tree.real(work, child, WEIGHT) / total)
