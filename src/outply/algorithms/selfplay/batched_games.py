"""Several games of MCTS self-play at once, each in a lane with a tree of its own.

Every lane goes on until it needs a value. The network then takes all their leaves as one batch,
layer by layer, so that each layer's weights are fetched once.
"""

from outply.algorithms.mcts import backup, playout, puct, selection, simulation, tree
from outply.algorithms.mcts.simulation import BACKED_UP
from outply.algorithms.mcts.tree import START, WORKING, Simulator
from outply.algorithms.selfplay import game_log, gumbel
from outply.core import hooks
from outply.core.game import CHANCE, Game
from outply.native import primitives
from outply.native.primitives import TERM_WORDS, Words
from outply.runtime import rng, workspace
from outply.runtime.workspace import halt

_SLOT, _USED, _DONE, _RANDOM_PLIES, _DEPTH, _TERMS, _TURN, _SIDE, _PATH = range(9)
LANE_WORDS = _PATH + 2
"""And one more for each simulation, since the path may grow as long."""
_OVER = -1
_LAMBDA = 0.85


class Lanes(Simulator, game_log.Log):
    lanes: Words
    lane_count: int
    lane_words: int
    lane_nodes: int
    budget: int
    """Simulations for each move."""
    most_random_plies: int


def play_games(work: Lanes) -> None:
    """The kernel. A lane's states lie after the working slots, `lane_count` apart."""
    work.status, work.option_count = workspace.RUNNING, 0
    for lane in range(work.lane_count):
        at = lane * work.lane_words
        work.lanes[at + _SLOT] = work.slot_count + lane
        work.lanes[at + _RANDOM_PLIES] = rng.below(rng.roll(work), work.most_random_plies + 1)
        work.lengths[lane] = 0
        primitives.copy_state(work.states, START, work.slot_count + lane)
        work.lanes[at + _USED] = work.lane_nodes
        _clear_tree(work, lane)
    while _gather_leaves(work):
        workspace.keep_time(work)
        for layer in range(work.layer_count):
            for lane in range(work.lane_count):
                _run_layer(work, lane, layer)
        for lane in range(work.lane_count):
            _take_outputs(work, lane)


def _gather_leaves(work: Lanes) -> bool:
    """Whether any game goes on."""
    is_playing = False
    for lane in range(work.lane_count):
        at, depth, work.game = lane * work.lane_words, BACKED_UP, lane
        while depth == BACKED_UP and work.lanes[at + _SLOT] != _OVER:
            depth = _step(work, lane)
        if depth != BACKED_UP:
            leaf, is_playing = work.states[work.slot], True
            work.lanes[at + _TERMS] = primitives.write_inputs(leaf, work.terms, lane * TERM_WORDS)
            work.lanes[at + _DEPTH], work.lanes[at + _TURN] = depth, int(leaf.turn)
            work.lanes[at + _SIDE] = int(hooks.network_side(leaf))
            for ply in range(depth + 1):
                work.lanes[at + _PATH + ply] = work.path[ply]
    return is_playing


def _run_layer(work: Lanes, lane: int, layer: int) -> None:
    at = lane * work.lane_words
    if work.lanes[at + _SLOT] != _OVER:
        work.lanes[at + _TERMS] = primitives.run_layer(
            work.states[START], layer, work.terms, lane * TERM_WORDS, work.lanes[at + _TERMS]
        )


def _take_outputs(work: Lanes, lane: int) -> None:
    at = lane * work.lane_words
    if work.lanes[at + _SLOT] != _OVER:
        depth, count = work.lanes[at + _DEPTH], work.lanes[at + _TERMS]
        for ply in range(depth + 1):
            work.path[ply] = work.lanes[at + _PATH + ply]
        turn, side = work.lanes[at + _TURN], work.lanes[at + _SIDE]
        value = puct.take_outputs(work, depth, lane * TERM_WORDS, count, turn, side)
        backup.back_up(work, depth, value)


def _step(work: Lanes, lane: int) -> int:
    """Make a move, or start a simulation. Returns what `descend` does."""
    at, root = lane * work.lane_words, lane * work.lane_nodes
    work.ply, work.slot = 0, WORKING
    state = primitives.copy_state(work.states, work.lanes[at + _SLOT], WORKING)
    side, link, done = playout.mover(work, state), tree.link(work, root), work.lanes[at + _DONE]
    node, depth = root, 0
    if tree.count_of(link):
        if side == CHANCE or done >= (work.budget if tree.count_of(link) > 1 else 1):
            _move(work, lane, side, link)
            return BACKED_UP
        if not done:
            gumbel.draw(work, link)
        node, depth = gumbel.choose(work, link, side, done, work.budget), 1
        work.path[0], work.sides[0], work.route[0] = root, side, work.tree_moves[node]
        state, work.lanes[at + _DONE] = playout.advance(work, state, side), done + 1
    work.next_node, work.last_node = root + work.lanes[at + _USED], root + work.lane_nodes
    depth = simulation.descend(work, state, node, depth)
    work.lanes[at + _USED] = min(work.next_node - root, work.lane_nodes)
    if not tree.count_of(tree.link(work, root)):
        halt(work, workspace.NEEDS_SLOTS)
    return depth


def _move(work: Lanes, lane: int, side: int, link: int) -> None:
    at, first, count = lane * work.lane_words, tree.first_of(link), tree.count_of(link)
    if side == CHANCE:
        chosen, slot = selection.sample(work, link), game_log.note(work, lane, 0.0, 1.0)
    else:
        chosen, trust = gumbel.choose(work, link, side, work.budget, work.budget), _LAMBDA
        if work.lengths[lane] < work.lanes[at + _RANDOM_PLIES]:
            chosen, trust = first + rng.below(rng.roll(work), count), 0.0
        slot = game_log.note(work, lane, gumbel.improve(work, link, side), trust)
        for child in range(
            first, first + count if work.option_count + count < work.option_room else 0
        ):
            option = game_log.add_option(work, slot, tree.real(work, child, tree.WEIGHT))
            work.options[option] = work.tree_moves[child]
    work.played[slot] = work.tree_moves[chosen]
    state = _own_state(work, at)
    state.play(work.played[slot])
    _clear_tree(work, lane)
    if state.is_over() or work.lengths[lane] == work.longest:
        game_log.finish(work, lane, playout.score(work, state) if state.is_over() else 0.0)
        work.lanes[at + _SLOT] = _OVER


def _own_state(work: Lanes, at: int) -> Game:
    slot = work.lanes[at + _SLOT]
    if primitives.has_long_past(work.states[slot]):
        work.lanes[at + _SLOT] = slot + work.lane_count
        primitives.copy_state(work.states, slot, slot + work.lane_count)
    return work.states[work.lanes[at + _SLOT]]


def _clear_tree(work: Lanes, lane: int) -> None:
    at, first = lane * work.lane_words, lane * work.lane_nodes * work.stride
    for word in range(first, first + work.lanes[at + _USED] * work.stride):
        work.nodes[word] = 0
    work.lanes[at + _USED], work.lanes[at + _DONE] = 1, 0
