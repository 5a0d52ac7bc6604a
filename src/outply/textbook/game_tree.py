"""The top of a real game's tree, grown one level at a time so that it can stop at a size."""

import collections
import itertools
import sys
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from outply.core import fractions, hooks, views, weights
from outply.core.game import CHANCE, Game, has_network, is_multiplayer
from outply.core.multiplayer import even_utility
from outply.formats.tree_text import graph, numerals
from outply.runtime import chance, rule_errors, validation, workspace
from outply.textbook import nodes, values
from outply.textbook.nodes import Node, Term

_TERMS_SHOWN = 16


@dataclass(slots=True)
class _Position:
    state: Game
    node: Node
    route: tuple[Any, ...]
    moves_made: int
    """By the players."""
    paths: int = 0


class TreeBuilder:
    """Equal positions at one depth share a node."""

    def __init__(
        self, state: Game, horizon: float | None = None, tick: Callable[[], None] = lambda: None
    ) -> None:
        """With a `horizon` chance may move, and estimates stand after so many players' moves."""
        validation.screen(state)
        self._start = state
        self._tick, self._horizon = tick, horizon
        self._has_finishes = horizon is None and not even_utility(state)
        with rule_errors.blamed(state):
            first = self._position(hooks.copy(state), (), 0)
        first.paths = 1
        self._levels = [[first]]
        self.root = first.node
        self.size = 1
        """The number of nodes, were none shared."""
        self.positions = 1

    @property
    def depth(self) -> int:
        return len(self._levels) - 1

    @property
    def is_complete(self) -> bool:
        return all(position.node.value is not None for position in self._levels[-1])

    def grow(self, depth: int | None, max_size: int, max_positions: int) -> None:
        """Reach the depth or the end of the game, or else come as near as the sizes allow."""
        while self.depth < min(depth or graph.MAX_DEPTH, graph.MAX_DEPTH) and not self.is_complete:
            size, positions, open_positions = self.size, self.positions, []
            for position in self._levels[-1]:
                if position.node.value is None:
                    with rule_errors.blamed(self._start, position.route):
                        moves = rule_errors.legal_moves(position.state, self._start, position.route)
                    open_positions.append((position, moves))
                    size, positions = size + position.paths * len(moves), positions + len(moves)
                    if size > max_size or positions > max_positions:
                        return
            self._add_level(open_positions)
            self.size, self.positions = size, self.positions + len(self._levels[-1])

    def _add_level(self, parents: list[tuple[_Position, list[Any]]]) -> None:
        found: dict[Any, _Position] = {}
        for parent, moves in parents:
            self._tick()
            if parent.state.turn == CHANCE:
                with rule_errors.blamed(self._start, parent.route):
                    given = chance.weights(parent.state, moves, self._start, parent.route)
                shares = fractions.shares(given)
                moves = list(itertools.compress(moves, shares))
                parent.node.shares = [share for share in shares if share]
            for move in moves:
                route = (*parent.route, move)
                with rule_errors.blamed(self._start, route):
                    state = hooks.copy(parent.state)
                    label = nodes.clipped(str(hooks.move_name(state, move)))
                    state.play(move)
                    made = parent.moves_made + (parent.state.turn != CHANCE)
                    key = Game.table_key(state), made
                    if key not in found:
                        found[key] = self._position(state, route, made)
                    child = found[key]
                child.paths += parent.paths
                parent.node.children.append(child.node)
                parent.node.moves.append((move, label))
        self._levels.append(list(found.values()))

    def _position(self, state: Game, route: tuple[Any, ...], moves_made: int) -> _Position:
        position = _Position(state, node := Node(state.turn != 1), route, moves_made)
        if is_multiplayer(state):
            self._seat(position)
        elif state.is_over():
            utility = node.value = numerals.tidy(rule_errors.utility(self._start, route, state))
            if utility and self._has_finishes:
                node.value = values.Finish(utility, len(route))
        elif state.turn not in (0, 1) and (state.turn != CHANCE or self._horizon is None):
            raise rule_errors.breach(workspace.BAD_TURN, self._start, route)
        elif moves_made == self._horizon:
            self._guess(position)
        return position

    def _seat(self, position: _Position) -> None:
        state, node, route = position.state, position.node, position.route
        node.is_max, node.mover = True, 0 if state.is_over() else max(state.turn, 0)
        if state.is_over() or position.moves_made == self._horizon:
            read = rule_errors.utility if state.is_over() else rule_errors.estimate
            node.value = tuple(map(numerals.tidy, read(self._start, route, state)))
            node.is_estimate = not state.is_over()
        elif not rule_errors.has_mover(state):
            raise rule_errors.breach(workspace.BAD_TURN, self._start, route)

    def cut_back(self, depth: int) -> None:
        del self._levels[depth + 1 :]
        for position in self._levels[-1]:
            position.node.children, position.node.moves = [], []

    def estimate(self, *, every_level: bool = False) -> None:
        """Evaluate the unfinished positions at the cut-off, or all of them. Growth ends here."""
        for position in itertools.chain(*self._levels) if every_level else self._levels[-1]:
            self._tick()
            if position.node.value is None:
                self._guess(position)

    def _guess(self, position: _Position) -> None:
        with rule_errors.blamed(self._start, position.route):
            guess = rule_errors.estimate(self._start, position.route, position.state)
        most = sys.float_info.max  # Even an infinite estimate ranks below a win.
        position.node.value = numerals.tidy(max(-most, min(guess, most)))
        position.node.is_estimate = True

    def mix(self, policy: Callable[[Game], dict[Any, float]]) -> None:
        """Give every player's node its information set, and each move its probability."""
        names: dict[tuple[int, str], str] = {}
        for position in itertools.chain(*self._levels):
            state, node = position.state, position.node
            if node.children and state.turn != CHANCE:
                with rule_errors.blamed(self._start, position.route):
                    view = views.text_of(hooks.view(state, state.turn))
                    shares = policy(state).values()
                name = nodes.clipped(f"I{len(names) + 1}: {view}", 100)
                node.infoset = names.setdefault((state.turn, view), name)
                sums = [0, *(round(1000 * each) for each in itertools.accumulate(shares))]
                node.shares = [Fraction(b - a, 1000) for a, b in itertools.pairwise(sums)]

    def illustrated(self) -> list[Node]:
        """The unfolded tree, in which every node has its board, and every estimate its terms."""
        for position in itertools.chain(*self._levels):
            with rule_errors.blamed(self._start, position.route):
                position.node.board = nodes.tidy_board(hooks.diagram(position.state))
                position.node.is_estimate &= not position.node.children
                if position.node.is_estimate and position.node.mover is None:
                    position.node.terms = _terms(position.state, position.node.value)
        return nodes.unfold(self.root)


def _terms(state: Game, total: float) -> tuple[Term, ...]:
    validation.require_weights(state)
    if has_network(type(state)):
        return ()
    amounts: collections.Counter[int] = collections.Counter()
    for place, amount in weights.terms(state):
        amounts[place] += amount  # type: ignore[assignment]
    known, phase = weights.weights_of(state), hooks.phase(state)
    terms = []
    for place, (name, (early, late)) in enumerate(zip(known, known.pairs, strict=True)):
        if amounts[place] or len(known) <= _TERMS_SHOWN:
            weight, amount = early + (late - early) * phase, float(amounts[place])
            terms.append(Term(nodes.clipped(str(name)), *map(numerals.tidy, (weight, amount))))
    if len(terms) > _TERMS_SHOWN:
        terms = sorted(terms, key=lambda term: -abs(term.weight * term.amount))[:_TERMS_SHOWN]
    rest = total - sum(term.weight * term.amount for term in terms)
    if terms and abs(rest) > 1e-9 * max(1, abs(total)):
        terms.append(Term("the rest of evaluate()", 1, numerals.tidy(float(rest))))
    return tuple(terms)
