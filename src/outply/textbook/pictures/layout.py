"""Tree layout: where nodes stand, and which are folded away. Each subtree has its own column."""

import heapq
from collections.abc import Callable

from outply.textbook import nodes
from outply.textbook.nodes import Node
from outply.textbook.record import Record


class Layout:
    """What a picture shows of a search. A blank one has the whole tree, and none of the search."""

    def __init__(self, record: Record, most_leaves: int | None, *, blank: bool = False) -> None:
        self.record, self.blank = record, blank
        self.on_line = set() if blank else {node.id for node in record.line}
        self.steps = {} if blank else record.last_steps
        self.cut_off = {top for step in self.steps.values() for top in step.pruned}
        """The nodes at the top of the pruned branches."""
        self.opened = {node.id for node in record.nodes if node.children}
        """The nodes whose children are drawn."""
        if not blank and most_leaves and record.root.leaves > most_leaves:
            self.opened = self._opened_within(most_leaves)
        self.nodes = list(nodes.walk(record.root, self.opened))
        shown = {node.id for node in self.nodes}
        self.twins = [pair for pair in record.twins.items() if shown.issuperset(pair)]

    def is_pruned(self, node: Node) -> bool:
        return not self.blank and node.id not in self.steps

    def is_folded(self, node: Node) -> bool:
        return bool(node.children) and node.id not in self.opened

    def _opened_within(self, most_leaves: int) -> set[int]:
        """The best line is opened first, and what was pruned never."""
        opened: set[int] = set()
        waiting, shown = [(False, 0, 0)], 1
        while waiting:
            node = self.record.nodes[heapq.heappop(waiting)[2]]
            if opened and shown + len(node.children) - 1 > most_leaves:
                continue
            opened.add(node.id)
            shown += len(node.children) - 1
            for child in node.children:
                if child.children and child.id in self.steps:
                    heapq.heappush(waiting, (child.id not in self.on_line, child.depth, child.id))
        return opened

    def place(
        self, width_of: Callable[[Node], float], family_gap: float
    ) -> tuple[dict[int, float], float]:
        """Each visible node's centre, and the whole width."""
        extents: dict[int, float] = {}
        inner: dict[int, float] = {}
        for node in reversed(self.nodes):
            below = node.children if node.id in self.opened else []
            inner[node.id] = sum(extents[child.id] for child in below)
            has_own_gap = below and not any(child.id in self.opened for child in below)
            extents[node.id] = max(width_of(node), inner[node.id] + family_gap * bool(has_own_gap))
        lefts = {self.record.root.id: 0.0}
        for node in self.nodes:
            left = lefts[node.id] + (extents[node.id] - inner[node.id]) / 2
            for child in node.children if node.id in self.opened else ():
                lefts[child.id], left = left, left + extents[child.id]
        centres: dict[int, float] = {}
        for node in reversed(self.nodes):
            left, half = lefts[node.id], width_of(node) / 2
            right = left + extents[node.id]
            middle = (left + right) / 2
            if node.id in self.opened:
                middle = (centres[node.children[0].id] + centres[node.children[-1].id]) / 2
            centres[node.id] = min(max(middle, left + half), right - half)
        return centres, extents[self.record.root.id]
