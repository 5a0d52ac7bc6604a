"""Trees whose leaves are payoff tuples, which are first read as one more level."""

import functools
from typing import Any

from outply.errors import TreeError
from outply.formats.tree_text import numerals
from outply.formats.tree_text.graph import Graph, Vertex


def is_payoff(graph: Graph, vertex: Vertex) -> bool:
    below = [graph.vertices[child] for child in vertex.children]
    return bool(below) and not (vertex.shares or any(x.children or x.name for x in below))


def payoffs_of(graph: Graph, vertex: Vertex) -> tuple[Any, ...]:
    return tuple(graph.vertices[child].value for child in vertex.children)


@functools.lru_cache(maxsize=1)
def require_unambiguous(graph: Graph) -> None:
    """Tuples of one length, at the ends of lists, may be payoffs or one more level."""
    inner = [vertex for vertex in graph.vertices if vertex.children]
    ends = [x for x in inner if any(not graph.vertices[child].children for child in x.children)]
    are_tuples = all(x.is_tuple and is_payoff(graph, x) for x in ends)
    if are_tuples and not all(x.is_tuple for x in inner):
        if len({len(x.children) for x in ends}) == 1 and len(first := ends[0].children) > 1:
            shown = ", ".join(map(numerals.show, payoffs_of(graph, ends[0])[:8]))
            raise TreeError(
                f"This tree is ambiguous: ({shown}) may be a payoff for each of {len(first)} "
                "players, or one more level of leaves. For payoffs, use explain with the algorithm "
                "maxn. For leaves, write square brackets, or name the algorithm alphabeta."
            )
