"""Monte Carlo tree search, as the book has it: select, expand, play out, back up."""

import random
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from outply.core import fractions, hooks
from outply.core.game import CHANCE, ENDLESS_PLIES, Game
from outply.formats.tree_text import graph, numerals
from outply.runtime import chance, rule_errors, scores, validation
from outply.textbook import nodes
from outply.textbook.nodes import Node
from outply.textbook.ucb import Simulation, Tally, ucb_terms

_MOVES_KEPT = 12


@dataclass(eq=False)
class _Branch(Tally):
    state: Any = None
    route: tuple[Any, ...] = ()
    node: Node = field(default_factory=lambda: Node(True))
    moves: list[Any] = field(default_factory=list)
    shares: list[Fraction] = field(default_factory=list)
    children: dict[int, "_Branch"] = field(default_factory=dict)


class Search:
    def __init__(self, state: Game, exploration: float, seed: int) -> None:
        validation.screen(state)
        validation.require_perfect_information(state, "mcts")
        self._start, self._exploration, self._dice = state, exploration, random.Random(seed)
        self.largest = 0.0
        with rule_errors.blamed(state):
            self._root = self._branch(hooks.copy(state), ())

    def run(self, count: int) -> tuple[list[Node], tuple[Simulation, ...]]:
        """The tree that so many simulations grow, unfolded; and each of them."""
        found = [self._simulate() for _ in range(count)]
        ids = {node: number for number, node in enumerate(nodes.walk(self._root.node))}
        simulations = tuple(simulation._replace(tip=ids[tip.node]) for tip, simulation in found)
        return nodes.unfold(self._root.node), simulations

    def _simulate(self) -> tuple[_Branch, Simulation]:
        path = [self._root]
        while path[-1].moves and len(path) <= graph.MAX_DEPTH and (path[-1].visits or not path[1:]):
            parent = path[-1]
            place = self._select(parent)
            path.append(parent.children.get(place) or self._expand(parent, place))
        simulation = self._play_out(path[-1])
        for branch in path:
            branch.add(simulation.result)
        return path[-1], simulation

    def _select(self, parent: _Branch) -> int:
        """The place of a move: chance's, or else an untried one, or else the greatest UCB's."""
        places = range(len(parent.moves))
        if parent.shares:
            return self._dice.choices(places, list(map(float, parent.shares)))[0]
        if len(parent.children) < len(places):
            return len(parent.children)

        def ucb(place: int) -> float:
            child = parent.children[place]
            return sum(ucb_terms(parent, child, self._exploration, parent.node.is_max))

        return max(places, key=ucb)

    def _expand(self, parent: _Branch, place: int) -> _Branch:
        move = parent.moves[place]
        route = (*parent.route, move)
        with rule_errors.blamed(self._start, route):
            state = hooks.copy(parent.state)
            label = nodes.clipped(str(hooks.move_name(state, move)))
            state.play(move)
            child = self._branch(state, route)
        parent.children[place] = child
        if parent.node.shares is not None:
            parent.node.shares.append(parent.shares[place])
        parent.node.children.append(child.node)
        parent.node.moves.append((move, label))
        return child

    def _play_out(self, branch: _Branch) -> Simulation:
        route, names, plies = list(branch.route), list[str](), 0
        with rule_errors.blamed(self._start, route):
            state = hooks.copy(branch.state)
            while not state.is_over() and plies < ENDLESS_PLIES:
                move = chance.random_move(state, self._dice, self._start, route)
                if len(names) < _MOVES_KEPT:
                    names.append(nodes.clipped(str(hooks.move_name(state, move))))
                route.append(move)
                state.play(move)
                plies += 1
            result = rule_errors.utility(self._start, route, state) if state.is_over() else 0.0
        return Simulation(0, tuple(names), plies, numerals.tidy(scores.counted(self, result)))

    def _branch(self, state: Game, route: tuple[Any, ...]) -> _Branch:
        node = Node(state.turn != 1, board=nodes.tidy_board(hooks.diagram(state)))
        branch = _Branch(state=state, route=route, node=node)
        if state.is_over():
            node.value = numerals.tidy(rule_errors.utility(self._start, route, state))
            return branch
        branch.moves = rule_errors.legal_moves(state, self._start, route)
        if state.turn == CHANCE:
            weights = chance.weights(state, branch.moves, self._start, route)
            branch.shares = fractions.shares(weights)
            node.shares = []
        return branch
