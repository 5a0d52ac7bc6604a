"""Monte Carlo tree search, as the book has it: select, expand, play out, back up."""

import random
from dataclasses import dataclass, field
from typing import Any

from outply.game import Game
from outply.runtime import faults, screening, workspace
from outply.textbook import graph, nodes, values
from outply.textbook.nodes import Node
from outply.textbook.ucb import ENDLESS_PLIES, Simulation, Tally, ucb_terms

_MOVES_KEPT = 12


@dataclass(eq=False)
class _Branch(Tally):
    state: Any = None
    route: tuple[Any, ...] = ()
    node: Node = field(default_factory=lambda: Node(True))
    untried: list[Any] = field(default_factory=list)
    children: list["_Branch"] = field(default_factory=list)


class Search:
    def __init__(self, state: Game, exploration: float, seed: int) -> None:
        screening.screen(state)
        screening.require_perfect_information(state, "mcts")
        self._start, self._exploration, self._dice = state, exploration, random.Random(seed)
        with faults.blamed(state):
            self._root = self._branch(state.copy(), ())

    def run(self, count: int) -> tuple[list[Node], tuple[Simulation, ...]]:
        """The tree that so many simulations grow, unfolded; and each of them."""
        found = [self._simulate() for _ in range(count)]
        unfolded = nodes.unfold(self._root.node)
        ids, waiting = dict[_Branch, int](), [self._root]
        while waiting:
            ids[waiting[-1]] = len(ids)
            waiting += reversed(waiting.pop().children)
        return unfolded, tuple(simulation._replace(tip=ids[tip]) for tip, simulation in found)

    def _simulate(self) -> tuple[_Branch, Simulation]:
        path = [self._root]
        while path[-1].children and not path[-1].untried:
            path.append(self._select(path[-1]))
        if path[-1].untried and len(path) <= graph.MAX_DEPTH:
            path.append(self._expand(path[-1]))
        simulation = self._play_out(path[-1])
        for branch in path:
            branch.add(simulation.result)
        return path[-1], simulation

    def _select(self, parent: _Branch) -> _Branch:
        def ucb(child: _Branch) -> float:
            return sum(ucb_terms(parent, child, self._exploration, parent.node.is_max))

        return max(parent.children, key=ucb)

    def _expand(self, parent: _Branch) -> _Branch:
        move = parent.untried.pop(0)
        route = (*parent.route, move)
        with faults.blamed(self._start, route):
            state = parent.state.copy()
            label = nodes.clipped(str(state.move_name(move)))
            state.play(move)
            child = self._branch(state, route)
        parent.children.append(child)
        parent.node.children.append(child.node)
        parent.node.moves.append((move, label))
        return child

    def _play_out(self, branch: _Branch) -> Simulation:
        route, names = list(branch.route), list[str]()
        with faults.blamed(self._start, route):
            state = branch.state.copy()
            while not state.is_over() and len(names) < ENDLESS_PLIES:
                move = self._dice.choice(self._moves(state, route))
                names.append(
                    nodes.clipped(str(state.move_name(move))) if len(names) < _MOVES_KEPT else ""
                )
                route.append(move)
                state.play(move)
            result = faults.utility(self._start, route, state) if state.is_over() else 0.0
        return Simulation(0, tuple(names[:_MOVES_KEPT]), len(names), values.tidy(result))

    def _branch(self, state: Game, route: tuple[Any, ...]) -> _Branch:
        node = Node(state.turn != 1, board=nodes.tidy_board(state.diagram()))
        if state.is_over():
            node.value = values.tidy(faults.utility(self._start, route, state))
            return _Branch(state=state, route=route, node=node)
        return _Branch(state=state, route=route, node=node, untried=self._moves(state, route))

    def _moves(self, state: Game, route: Any) -> list[Any]:
        if state.turn not in (0, 1):
            raise faults.breach(workspace.BAD_TURN, self._start, route)
        return list(faults.legal_moves(state, self._start, route))
