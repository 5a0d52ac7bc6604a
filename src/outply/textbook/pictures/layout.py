"""Tree layout: where nodes stand, and which are folded away. Each subtree has its own column."""

import heapq
from collections.abc import Callable, Container, Iterator

from outply.textbook.nodes import Node
from outply.textbook.record import Record


def unfolded(record: Record, most_leaves: int | None) -> set[int]:
    """The nodes whose children are drawn: the best line first, and what was pruned last."""
    if most_leaves is None or record.root.leaves <= most_leaves:
        return {node.id for node in record.nodes if node.children}
    on_line = {node.id for node in record.line}
    opened: set[int] = set()
    waiting, shown = [(False, 0, 0)], 1
    while waiting:
        node = record.nodes[heapq.heappop(waiting)[2]]
        if opened and shown + len(node.children) - 1 > most_leaves:
            continue
        opened.add(node.id)
        shown += len(node.children) - 1
        for child in node.children:
            if child.children and child.id in record.last_steps:
                heapq.heappush(waiting, (child.id not in on_line, child.depth, child.id))
    return opened


def visible(root: Node, opened: Container[int]) -> Iterator[Node]:
    """Parents first, from left to right."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        if node.id in opened:
            waiting += reversed(node.children)


def place(
    root: Node, opened: Container[int], width_of: Callable[[Node], float], family_gap: float
) -> tuple[dict[int, float], float]:
    """Each visible node's centre, and the whole width."""
    order = list(visible(root, opened))
    extents: dict[int, float] = {}
    inner: dict[int, float] = {}
    for node in reversed(order):
        below = node.children if node.id in opened else []
        inner[node.id] = sum(extents[child.id] for child in below)
        has_own_gap = below and not any(child.id in opened for child in below)
        extents[node.id] = max(width_of(node), inner[node.id] + family_gap * bool(has_own_gap))
    lefts = {root.id: 0.0}
    for node in order:
        left = lefts[node.id] + (extents[node.id] - inner[node.id]) / 2
        for child in node.children if node.id in opened else ():
            lefts[child.id], left = left, left + extents[child.id]
    centres: dict[int, float] = {}
    for node in reversed(order):
        left, right, half = lefts[node.id], lefts[node.id] + extents[node.id], width_of(node) / 2
        middle = (left + right) / 2
        if node.id in opened:
            middle = (centres[node.children[0].id] + centres[node.children[-1].id]) / 2
        centres[node.id] = min(max(middle, left + half), right - half)
    return centres, extents[root.id]
