"""The steps of max^n, and written trees whose leaves are payoff tuples."""

import functools
from dataclasses import replace

from outply.errors import OptionError, TreeError, excerpt
from outply.formats.tree_text import odds
from outply.formats.tree_text.graph import Graph
from outply.formats.tree_text.payoffs import is_payoff, payoffs_of
from outply.textbook import values
from outply.textbook.convention import Convention
from outply.textbook.nodes import Node, clipped
from outply.textbook.reasons import Reasons
from outply.textbook.record import Record, Subject
from outply.textbook.recorder import Kind, Step
from outply.textbook.values import Value, show


def tree_of(graph: Graph, top: int) -> Node:
    """Each list of numbers is a leaf. The players move in turn, one level each."""
    first = next((x for x in graph.vertices if is_payoff(graph, x)), None)

    @functools.cache
    def make(at: int, mover: int, depth: int) -> Node:
        vertex = graph.vertices[at]
        node = Node(True, name=clipped(vertex.name) * vertex.has_own_name, mover=mover)
        if first is None or not vertex.children:
            raise TreeError(
                f"The leaf {show(vertex.value or 0)} is one number, and maxn needs a payoff for "
                "each player, as in [[(1, 2, 6), (4, 2, 3)], [(6, 1, 2), (7, 4, 1)]]."
            )
        if is_payoff(graph, vertex):
            node.value = payoffs_of(graph, vertex)
            if len(node.value) != len(first.children):
                one, other = (excerpt(show(payoffs_of(graph, x))) for x in (first, vertex))
                raise TreeError(f"The leaves {one} and {other} differ in their number of players.")
            return node
        later = mover if vertex.shares else (mover + 1) % len(first.children)
        node.shares = list(vertex.shares) or None
        node.children = [make(child, later, depth + 1) for child in vertex.children]
        node.moves = list(enumerate(map(clipped, vertex.labels)))
        return node

    return make(top, 0, 0)


class MaxnRecord(Record):
    def __init__(self, subject: Subject, rules: Convention) -> None:
        if replace(rules, right_to_left=False) != Convention("maxn"):
            raise OptionError("maxn takes depth and right_to_left, and no other option.")
        self.subject, self.rules, self.nodes = subject, rules, subject.nodes
        self.words, self.root = Reasons(False, is_game=bool(subject.game)), subject.nodes[0]
        self.steps, self.asides, self.leaves_read = [], {}, []
        self.has_windows, self._chosen = False, dict[Node, Node]()
        self._is_named = bool(subject.game) and subject.players[0] != "Player 1"
        self.value, self.line = self._search(self.root), [self.root]
        while self.line[-1] in self._chosen:
            self.line.append(self._chosen[self.line[-1]])

    def _search(self, node: Node) -> Value:
        if not node.children:
            self.leaves_read.append(node.first_leaf)
            what = "estimates" if node.is_estimate else "payoffs"
            return self._add("read", node, node.value, f"Read the {what} {show(node.value)}.")
        if node.shares:
            self._add("enter", node, None, f"At {node.name}, chance moves.")
            columns = zip(*map(self._search, node.children), strict=True)
            means = tuple(odds.average(node.shares, list(x)) for x in columns)
            reason = f"{node.name} is worth each player's weighted sum, {show(means)}."
            return self._add("return", node, means, reason)
        own, best = node.mover or 0, None
        who = f"{node.note} ({self.subject.players[own]})" if self._is_named else node.note
        self._add("enter", node, None, f"At {node.name}, {who} goes by payoff number {own + 1}.")
        for child in self.rules.in_order(node.children):
            found = self._search(child)
            reason = f"At {node.name}, {show(found)} is worth {show(found[own])} to {node.note}"
            if best is None or found[own] > best[own]:
                reason += (
                    ", and is the first" if best is None else f", which beats {show(best[own])}"
                )
                best, self._chosen[node] = found, child
            elif found[own] == best[own]:
                reason += f", which is a tie, so the earlier {show(best)} stays"
            else:
                reason += f", which is less than {show(best[own])}"
            self._add("update", node, best, f"{reason}.")
        return self._add("return", node, best, f"{node.name} passes up {show(best)}.")

    def _add(self, kind: Kind, node: Node, value: Value, reason: str) -> Value:
        bound: values.Bound | None = "exact" if kind in ("read", "return") else None
        self.steps.append(Step(kind, node.id, node.name, None, None, value, bound, reason))
        return value

    def value_label(self, step: Step) -> str:
        return "" if step.value is None else show(step.value)

    @property
    def heading(self) -> str:
        return f"{self.rules}, {self.root.note or self.root.player} at the root"

    @property
    def counters(self) -> list[str]:
        choice = f", {'move' if self.subject.game else 'by'} {self.move_name}"
        root = f"Root: {show(self.value)}{choice * bool(self.move_name)}"
        return [f"Leaves read: {len(self.leaves_read):,}", root]

    @functools.cached_property
    def remarks(self) -> list[str]:
        order = f"{self.subject.game}, with payoffs for {', '.join(self.subject.players)}."
        rule = "Each player takes the child with the most for itself, and of equal ones the first."
        return [order, rule] if self.subject.game else [rule]
