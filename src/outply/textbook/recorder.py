"""The observer that records a search as steps, with the bounds proved for each node."""

import math
from typing import Any, Literal, NamedTuple

from outply.textbook.convention import Convention
from outply.textbook.nodes import Node
from outply.textbook.observer import Observer
from outply.textbook.reasons import Reasons, Visit
from outply.textbook.values import Bound, Value

Kind = Literal["enter", "read", "update", "cut", "return", "select", "expand", "playout", "backup"]


class Step(NamedTuple):
    """One step of a search. Its numbers are from MAX's side, even if its reason is negamax's."""

    kind: Kind
    node: int
    """The node's id."""
    name: str
    alpha: Value
    beta: Value
    value: Value
    """The node's value so far."""
    bound: Bound | None
    """How the true value stands to `value`, if the leaves read so far tell."""
    reason: str
    cut: Literal["alpha", "beta"] | None = None
    """Set if the test for a cut held, even with no child left to prune."""
    pruned: tuple[int, ...] = ()
    deep: bool = False
    """Whether the cut needed a bound from above the node's parent."""
    visits: int | None = None
    """In Monte Carlo tree search, where `value` is the mean."""
    bonus: float | None = None
    """What UCB adds to the mean."""


class Recorder(Observer):
    def __init__(self, rules: Convention, words: Reasons) -> None:
        self.steps: list[Step] = []
        self.best_child: dict[Node, Node] = {}
        self._rules, self._words = rules, words
        self._path: list[Visit] = []
        self._returned: Visit

    def read(self, leaf: Node, alpha: Value = None, beta: Value = None) -> None:
        visit = self._returned = Visit(leaf, leaf.value, alpha, beta, leaf.value, leaf.value)
        self._add("read", visit, self._words.read(visit))

    def enter(self, node: Node, value: Value, alpha: Value = None, beta: Value = None) -> None:
        worst = -math.inf if node.is_max else math.inf
        visit = Visit(node, value, alpha, beta, worst, worst, len(node.children))
        if self._path:
            visit.alpha_from, visit.beta_from = self._path[-1].alpha_from, self._path[-1].beta_from
        self._path.append(visit)
        self._add("enter", visit, self._words.enter(visit))

    def update(self, value: Value, alpha: Value = None, beta: Value = None) -> None:
        visit, child = self._path[-1], self._returned
        improved, narrowed = value != visit.value, (alpha, beta) != (visit.alpha, visit.beta)
        visit.take(child)
        if improved or (visit.best is None and value == child.value and child.bound == "exact"):
            visit.best = child.node
        self.best_child[visit.node] = visit.best or self.best_child.get(visit.node, child.node)
        visit.value, visit.alpha, visit.beta = value, alpha, beta
        if narrowed and visit.node.is_max:
            visit.alpha_from = visit.node, child.node
        elif narrowed:
            visit.beta_from = visit.node, child.node
        self._add("update", visit, self._words.update(visit, child, narrowed=narrowed))

    def weigh(self, total: Value) -> None:
        visit, child = self._path[-1], self._returned
        visit.unseen -= 1
        visit.value = visit.low = visit.high = total
        visit.seen.append(child)
        self._add("update", visit, self._words.weigh(visit, child))

    def cut(self, value: Value) -> Value:
        visit = self._returned = self._path.pop()
        node = visit.node
        pruned = list(self._rules.in_order(node.children))[len(node.children) - visit.unseen :]
        deep = bool(pruned) and self._is_deep(visit)
        reason = self._words.cut(visit, pruned, value, deep=deep)
        visit.value = value
        cut, ids = "beta" if node.is_max else "alpha", tuple(child.id for child in pruned)
        self._add("cut" if pruned else "return", visit, reason, cut=cut, pruned=ids, deep=deep)
        return value

    def _is_deep(self, visit: Visit) -> bool:
        """Whether the opponent's nearest node could not have made the cut by itself."""
        is_max = visit.node.is_max
        source = visit.beta_from if is_max else visit.alpha_from
        nearest = next((each for each in self._path[::-1] if each.node.is_max != is_max), None)
        if source is None or nearest is None or source[0] is nearest.node:
            return False
        if is_max:
            return not self._rules.cuts(visit.value, nearest.high)
        return not self._rules.cuts(nearest.low, visit.value)

    def leave(self, value: Value) -> Value:
        visit = self._returned = self._path.pop()
        if visit.node.shares is not None:
            self._add("return", visit, self._words.sum_up(visit))
        else:
            self._add("return", visit, self._words.leave(visit, self.best_child[visit.node]))
        return value

    def _add(self, kind: Kind, visit: Visit, reason: str, **of_cut: Any) -> None:
        node, bound = visit.node, None if kind == "enter" else visit.bound
        numbers = visit.alpha, visit.beta, visit.value
        self.steps.append(Step(kind, node.id, node.name, *numbers, bound, reason, **of_cut))
