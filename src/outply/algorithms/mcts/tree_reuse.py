"""Tree reuse: finds the new position in the last search's tree, and copies its subtree."""

from outply.algorithms.mcts import tree
from outply.algorithms.mcts.tree import LINK, ROOT, START, WORKING, Simulator
from outply.native import primitives
from outply.runtime import workspace

DEEPEST = 8
NOT_FOUND = -1


def reuse_subtree(work: Simulator) -> None:
    """The kernel. The old root is in the working slot, and `limit` counts the nodes to try."""
    work.status, work.found = workspace.RUNNING, NOT_FOUND
    for depth in range(DEEPEST):
        if work.found == NOT_FOUND:
            _find(work, ROOT, WORKING, depth)
    if work.found != NOT_FOUND:
        _copy_subtree(work)


def _find(work: Simulator, node: int, slot: int, depth: int) -> None:
    if not depth:
        if primitives.same_state(work.states, slot, START):
            work.found = node
        return
    link = work.old_nodes[node * work.stride + LINK]
    for child in range(tree.first_of(link), tree.first_of(link) + tree.count_of(link)):
        is_expanded = tree.count_of(work.old_nodes[child * work.stride + LINK]) > 0
        if is_expanded and work.found == NOT_FOUND and work.limit > 0:
            work.limit -= 1
            primitives.copy_state(work.states, slot, slot + 1).play(work.old_moves[child])
            _find(work, child, slot + 1, depth - 1)


def _copy_subtree(work: Simulator) -> None:
    """Breadth first. Past a quarter of the room, nodes become leaves again."""
    _copy(work, work.found, ROOT)
    node, used = ROOT, ROOT + 1
    while node < used:
        link = tree.link(work, node)
        count = tree.count_of(link)
        if count and node != ROOT and used + count > work.capacity >> 2:
            link = tree.moved(link, 0, 0)
        elif count:
            for place in range(count):
                _copy(work, tree.first_of(link) + place, used + place)
                work.tree_moves[used + place] = work.old_moves[tree.first_of(link) + place]
            link, used = tree.moved(link, used, count), used + count
        work.nodes[node * work.stride + LINK] = link
        node += 1
    work.used[0] = used


def _copy(work: Simulator, old: int, new: int) -> None:
    for word in range(work.stride):
        work.nodes[new * work.stride + word] = work.old_nodes[old * work.stride + word]
