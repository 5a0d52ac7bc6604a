"""The backward pass, which settles the larger utility first and then the sooner end.

So the first win that a node hears of is its best. If every move loses, the last that it hears of is
its best. A node that is never settled can avoid losing for ever, and is drawn.
"""

from outply.algorithms.retrograde import graph as g
from outply.algorithms.retrograde.graph import Graph
from outply.native import primitives
from outply.runtime import workspace
from outply.runtime.workspace import halt

_ONE_PLY = 2


def propagate(graph: Graph) -> None:
    """The kernel: at most `step` steps. The sorted seeds are merged with the queue."""
    graph.status = workspace.RUNNING
    for _ in range(graph.step):
        node, outcome = -1, g.SETTLED
        if graph.queue_start < graph.queue_end:
            node = g.half(graph.queue, graph.queue_start)
            outcome = (graph.marks[node] >> 32 ^ g.SETTLED) + _ONE_PLY
        if graph.seeds_used < graph.seed_count and graph.seeds[graph.seeds_used] >> 32 < outcome:
            seed = graph.seeds[graph.seeds_used]
            graph.seeds_used += 1
            _tell(graph, seed & g.LOW_HALF, seed >> 32)
        elif node >= 0:
            graph.queue_start += 1
            _tell_parents(graph, node, outcome)
        else:
            return


def _tell_parents(graph: Graph, node: int, outcome: int) -> None:
    if outcome >> 1 & (1 << g.LEVEL_AT - 1) - 1 > g.MAX_PLIES:
        halt(graph, g.TOO_VARIED)
    first, end = graph.marks[node] & g.LOW_HALF, graph.marks[node + 1] & g.LOW_HALF
    for place in range(first, end):
        primitives.prefetch(graph.marks, g.half(graph.links, place) >> 1)
    for place in range(first, end):
        link = g.half(graph.links, place)
        _tell(graph, link >> 1, outcome ^ (~link & 1))


def _tell(graph: Graph, node: int, outcome: int) -> None:
    """One of the node's moves has this outcome."""
    mark = graph.marks[node]
    if mark >> 32 & g.SETTLED:
        return
    if not outcome & 1 and mark >> 32 & (g.LEADS_INSIDE - 1) > 1:
        graph.marks[node] = mark - (1 << 32)
        return
    graph.marks[node] = (g.SETTLED | outcome) << 32 | mark & g.LOW_HALF
    g.fill_half(graph.queue, graph.queue_end, node)
    graph.queue_end += 1
