"""The root of MCTS, which runs the threads on one tree and reads its answer."""

import contextlib
import math
from collections.abc import Iterator
from typing import Any

from outply.algorithms.common.answer import Answer
from outply.algorithms.mcts import backup, playout, simulation, tree, tree_reuse
from outply.algorithms.mcts.tree import ROOT, Simulator
from outply.core import fields, hooks
from outply.core.game import (
    CHANCE,
    ENDLESS_PLIES,
    REQUIRED_METHODS,
    Game,
    defines,
    has_network,
    is_multiplayer,
    looks_back,
)
from outply.native.primitives import TERM_WORDS
from outply.native.program import Backend, Program
from outply.native.record import new_words
from outply.nn.network import network_of
from outply.nn.nnue import has_layers
from outply.runtime import payoffs, rng, rule_errors, workspace
from outply.runtime.budget import Budget, Exhausted, share_of
from outply.runtime.runner import Runner
from outply.runtime.scores import Score
from outply.runtime.table_memory import table_words

_KEPT_SHARE = 1.25
"""For a moment, the old tree and a quarter of a new one both take memory."""
_SLOT_BYTES = 32 << 20
_BUSY_VISITS_PER_THREAD = 64


def program_for(game: type[Game]) -> Program:
    is_many = is_multiplayer(game)
    is_guided = has_layers(game) and not is_many
    knows_utilities = is_guided and not network_of(game).has_policy
    traits = {
        "has_policy": defines(game, "playout_move"),
        "has_priors": defines(game, "move_prior") and not is_guided,
        "has_rave": defines(game, "rave_code") and not (is_guided or is_many),
        "has_odds": defines(game, "odds"),
        "has_score": defines(game, "playout_score") and not knows_utilities,
        "has_bounds": defines(game, "value_bounds"),
        "has_network": is_guided,
        "is_multiplayer": is_many,
        "has_learned_values": is_many and has_network(game),
    }
    is_wide = traits["has_priors"] or traits["has_rave"] or traits["has_odds"] or is_guided
    stride = tree.HOOKED_WORDS if is_wide else tree.PLAIN_WORDS
    playouts = hooks.names(hooks.Group.PLAYOUTS)
    guides = (hook for hook in playouts if hook != "playout_move" or traits["has_policy"])
    methods = (*REQUIRED_METHODS, *guides, "odds", "value_bounds", "network_side")
    methods += ("evaluate",) * has_layers(game)
    kernels = (simulation.simulate, tree_reuse.reuse_subtree, playout.play_once)
    return Program(kernels, Simulator, methods, (*traits.items(), ("stride", stride)))


def frozen(move: Any) -> Any:
    """Equal for a move and for its copy in the tree."""
    return fields.freeze(move)


def network_figures(game: type[Game]) -> tuple[int, float, float]:
    network = network_of(game)
    return len(network.layers), float(network.scale), float(network.playout_share)


class PlayoutRunner(Runner[Simulator]):
    """For kernels that play from one state."""

    def __init__(self, backend: Backend, budget: Budget, state: Game) -> None:
        super().__init__(backend, budget, state)
        with rule_errors.blamed(state):
            left = int(hooks.max_plies_left(state))
        self._max_plies = max(left, ENDLESS_PLIES) if left <= workspace.MAX_PLIES else ENDLESS_PLIES

    def new_simulator(self, seed: int | None, stream: int) -> Simulator:
        work, backend, plies = self.new_record(), self._backend, self._max_plies + 1
        work.rng_state, work.max_plies = rng.seeded(seed, stream), self._max_plies
        slots = min(plies, _SLOT_BYTES // backend.slot_bytes) if looks_back(self._state) else 0
        work.slot_count = slots + tree_reuse.DEEPEST + 2
        work.states = backend.new_states(work.slot_count)
        work.states[tree.START] = self._state
        work.move_room = 512
        work.moves, work.route = backend.new_moves(work.move_room), backend.new_moves(plies)
        work.path, work.sides = new_words(plies + 1), new_words(plies + 1)
        work.codes, work.holds = new_words(plies + 1), new_words(plies + 1)
        work.first_loss = backup.NO_LOSS
        if is_multiplayer(self._state):
            payoffs.prepare(work, self._state, len(rule_errors.legal_moves(self._state)))
        if has_layers(type(self._state)):
            work.layer_count, work.network_scale, share = network_figures(type(self._state))
            work.terms, work.playout_share, work.sharpness = new_words(TERM_WORDS), share, 1 - share
        return work

    def _grow(self, work: Simulator) -> bool:
        if work.status == workspace.NEEDS_SLOTS:
            work.move_room = self._more_moves(work, work.move_room)
        return work.status == workspace.NEEDS_SLOTS

    def _line(self, work: Simulator) -> list[Any]:
        return [work.route[ply] for ply in range(work.ply)]

    def _replay(self, work: Simulator, origin: Game, route: list[Any]) -> None:
        rule_errors.replay(origin, route, self.methods, rng.roll_of(work.rng_state))


class SearchTree:
    """What an engine keeps from one move to the next."""

    def __init__(self, backend: Backend, state: Game, memory_mb: float) -> None:
        self.identity = backend.identity, backend.compiled, memory_mb
        self.state, self.is_whole, self.has_chance = state, True, False
        self.results = math.inf, -math.inf, 0.0
        self.stride = stride = backend.new_record(Simulator).stride
        room = memory_mb * 2**20 * backend.table_share / _KEPT_SHARE
        with rule_errors.blamed(state):
            least = len(rule_errors.legal_moves(state)) + 1
        self.capacity = max(
            least, min(int(room) // (8 * stride + backend.move_bytes), tree.MAX_NODES)
        )
        self.nodes, self.used = table_words(self.capacity * stride), new_words(1)
        self.moves = backend.new_moves(self.capacity)
        self.used[0] = ROOT + 1


class MonteCarloSearch:
    """The search of one unfinished position. Other threads may read its answers at any time."""

    def __init__(
        self,
        runner: PlayoutRunner,
        search_tree: SearchTree,
        utilities: tuple[float, float],
        seed: int | None,
        thread_count: int,
        *,
        has_chance: bool,
    ) -> None:
        self._runner, self._tree, self._state = runner, search_tree, search_tree.state
        self._team = [runner.new_simulator(seed, thread) for thread in range(thread_count)]
        for work in self._team:
            work.nodes, work.tree_moves = search_tree.nodes, search_tree.moves
            work.used, work.capacity = search_tree.used, search_tree.capacity
            work.least_utility, work.most_utility = utilities
            work.busy_visits = _BUSY_VISITS_PER_THREAD * thread_count * (thread_count > 1)
            work.has_met_chance = has_chance
            work.tallies = new_words(tree.TALLIES * tree.TALLY_WORDS)
            work.firsts = new_words(tree.RAVE_CODES)
        self._leader, self._stride = self._team[0], search_tree.stride

    def reuse(self, old: SearchTree, most_tries: int) -> None:
        if old.is_whole or old.state != self._state:
            work = self._leader
            work.old_nodes, work.old_moves, work.limit = old.nodes, old.moves, most_tries
            work.states[tree.WORKING] = old.state
            self._runner.call(tree_reuse.reuse_subtree, work)
            work.old_nodes, work.old_moves = work.nodes, work.tree_moves
            if work.found != tree_reuse.NOT_FOUND:
                self._tree.results = old.results
                work.has_met_chance |= old.has_chance

    def expand_root(self, only: list[Any] | None) -> None:
        """Expand the root, and keep only some of its moves."""
        self._leader.limit = 0
        self._runner.call(simulation.simulate, self._leader)
        nodes, stride, link = self._tree.nodes, self._stride, self._word(ROOT, tree.LINK)
        wanted = None if only is None else list(map(frozen, only))
        if wanted is not None and len(wanted) < tree.count_of(link):
            moves, first = self._tree.moves, tree.first_of(link)
            kept = [each for each in self._children(ROOT) if frozen(moves[each]) in wanted]
            for new, old in enumerate(kept, first):
                for word in range(stride):
                    nodes[new * stride + word] = nodes[old * stride + word]
                moves[new] = moves[old]
            nodes[tree.LINK], self._tree.is_whole = tree.link_to(first, len(kept)), False
            if tree.is_proved(link):
                workspace.set_real(nodes, tree.PROOF, -math.inf if self._state.turn else math.inf)

    def run(self, limit: float) -> SearchTree:
        for thread, work in enumerate(self._team):
            work.limit = share_of(limit, thread, len(self._team))
            work.lowest, work.highest, work.largest = self._tree.results
        with contextlib.suppress(Exhausted):
            self._runner.budget.release_kernels()
        if not self._runner.call_team(simulation.simulate, self._team):
            for work in self._team:  # A thread that stopped in a playout still has its tallies.
                work.limit = 0
                self._runner.call(simulation.simulate, work)
        self._tree.has_chance = self.has_met_chance
        self._tree.results = (
            min(work.lowest for work in self._team),
            max(work.highest for work in self._team),
            max(work.largest for work in self._team),
        )
        return self._tree

    @property
    def simulations(self) -> int:
        return sum(work.simulations for work in self._team)

    @property
    def has_met_chance(self) -> bool:
        return any(work.has_met_chance for work in self._team)

    @property
    def is_proved(self) -> bool:
        return tree.is_proved(self._word(ROOT, tree.LINK))

    @property
    def mean(self) -> float:
        """The root's value, for MAX."""
        return self._real(ROOT, tree.PROOF if self.is_proved else tree.MEAN)

    def _word(self, node: int, word: int) -> int:
        found = self._tree.nodes[node * self._stride + word]
        return found % tree.VIRTUAL_LOSS if word == tree.VISITS else found

    def _real(self, node: int, word: int) -> float:
        return workspace.real(self._tree.nodes, node * self._stride + word)

    def _children(self, node: int) -> range:
        link = self._word(node, tree.LINK)
        return range(tree.first_of(link), tree.first_of(link) + tree.count_of(link))

    def visits(self) -> list[tuple[Any, int]]:
        children = self._children(ROOT)
        return [(self._tree.moves[child], self._word(child, tree.VISITS)) for child in children]

    def answers(self, count: int) -> list[Answer]:
        children = self._children(ROOT)
        if self._state.turn == CHANCE:
            values = payoffs.means(self._team, range(len(children)))
            return [Answer((0.0, self.mean), (), 0, self.is_proved, values)]
        found = []
        for child in self._ranked(ROOT, self._state.turn)[:count]:
            line, score = tuple(self._line(child)), self._score(child, self._state.turn)
            is_exact = self.is_proved and (
                self.has_met_chance or not score[0] or abs(score[1]) == 1
            )
            values = payoffs.means(self._team, [child - children.start])
            found.append(Answer(score, line, len(line), is_exact and count == 1, values))
        return found

    def _score(self, node: int, side: int) -> Score:
        link, sign = self._word(node, tree.LINK), -1 if side else 1
        if not tree.is_proved(link):
            return 0.0, sign * self._real(node, tree.MEAN) + 0.0
        utility = sign * self._real(node, tree.PROOF) + 0.0
        if self.has_met_chance or not utility:
            return 0.0, utility
        return utility, -math.copysign(tree.plies_of(link) + 1, utility)

    def _ranked(self, node: int, side: int) -> list[int]:
        """By their visits; but a proved move goes first if it is worth as much, and else last."""
        children, sign = self._children(node), -1 if side and not self._leader.players else 1

        def is_proved(node: int) -> bool:
            return tree.is_proved(self._word(node, tree.LINK))

        def merit(child: int) -> tuple[float, float]:
            if is_proved(child):
                return self._score(child, side)
            return float(self._word(child, tree.VISITS)), sign * self._real(child, tree.MEAN)

        most = max((merit(each) for each in children if not is_proved(each)), default=None)
        bar = -math.inf if most is None or is_proved(node) else most[1] if most[0] else 0.0

        def rank(child: int) -> tuple[int, tuple[float, float]]:
            # A proved loss is no better than a move that has only lost so far.
            mean = sign * self._real(child, tree.MEAN)
            is_good = mean > bar or mean == bar >= 0
            return 2 * is_good if is_proved(child) else 1, merit(child)

        return sorted(children, key=rank, reverse=True)

    def _line(self, node: int) -> Iterator[Any]:
        state = hooks.copy(self._state)
        for _ in range(workspace.MAX_LINE):
            with rule_errors.blamed(self._state):
                move = self._tree.moves[node]
                move = move if type(move) is int else rule_errors.own_move(state, move)
                state.play(move)
            yield move
            ranked = self._ranked(node, state.turn) if state.turn != CHANCE else []
            if not ranked or not self._word(node := ranked[0], tree.VISITS):
                return
