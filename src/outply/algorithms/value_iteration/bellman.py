"""Interval iteration: Bellman backups raise both sides' floors in one group until they meet.

Where the players can go round for ever, a floor would only hold itself up. `_deflate` ends that,
after Kelmendi, Krämer, Křetínský and Weininger (2018). Endless play is worth 0.
"""

import math

from outply.algorithms.value_iteration import record as at
from outply.algorithms.value_iteration.record import NODE_WORDS, OUT, StateGraph, floor_of, of_node
from outply.core.game import CHANCE
from outply.runtime import workspace
from outply.runtime.workspace import halt, keep_time, real, set_real

_SLACK = 1e-13
"""How much wider than those that it leads to a group's ranges may stay; less for small values."""
_TIE = 1e-11
_SWEEPS_TO_DEFLATE = 8
_NEVER = 1 << 60


def _floor(graph: StateGraph, node: int, side: int) -> float:
    return real(graph.nodes, node * NODE_WORDS + side)


def settle(graph: StateGraph, first: int) -> None:
    """The group is the nodes from `first` up."""
    for_max = for_min = inherited = 0.0
    is_cyclic = has_infinity = False
    for link in range(of_node(graph, first, at.FIRST), graph.link_count):
        if at.target_of(graph, link) != OUT:
            is_cyclic = True
        elif math.isinf(floor_of(graph, link, 0)):
            has_infinity = True
        else:
            one, other = floor_of(graph, link, 0), floor_of(graph, link, 1)
            for_max, for_min = min(for_max, one), min(for_min, other)
            inherited = max(inherited, -one - other)
    for node in range(first, graph.node_count):
        set_real(graph.nodes, node * NODE_WORDS, for_max if is_cyclic else -math.inf)
        set_real(graph.nodes, node * NODE_WORDS + 1, for_min if is_cyclic else -math.inf)
    if has_infinity:
        _spread_infinity(graph, first)
    enough, sweeps, before = inherited + _SLACK * min(-min(for_max, for_min), 1.0), 0, math.inf
    while True:
        widest, has_risen = _sweep(graph, first)
        if widest <= enough or not is_cyclic:
            return
        keep_time(graph)
        sweeps += 1
        if not has_risen or sweeps % _SWEEPS_TO_DEFLATE == 0:
            if not has_risen or widest > before / 2:
                has_risen |= _deflate(graph, first, 0) | _deflate(graph, first, 1)
            if not has_risen:
                return
            before = widest


def _spread_infinity(graph: StateGraph, first: int) -> None:
    """Settle the positions from which a side can force some chance of an infinite win."""
    is_spreading = True
    while is_spreading:
        keep_time(graph)
        is_spreading = False
        for node in range(graph.node_count - 1, first - 1, -1):
            one, other = _backed_up(graph, node)
            if math.isnan(one):
                halt(graph, workspace.NO_MEAN)
            if math.isinf(one) and one != _floor(graph, node, 0):
                set_real(graph.nodes, node * NODE_WORDS, one)
                set_real(graph.nodes, node * NODE_WORDS + 1, other)
                is_spreading = True


def _sweep(graph: StateGraph, first: int) -> tuple[float, bool]:
    """The widest range that is left, and whether any has narrowed."""
    widest, has_risen = 0.0, False
    for node in range(graph.node_count - 1, first - 1, -1):
        one, other = _backed_up(graph, node)
        has_risen |= _raise_floor(graph, node, 0, one) | _raise_floor(graph, node, 1, other)
        if math.isfinite(one):
            widest = max(widest, -_floor(graph, node, 0) - _floor(graph, node, 1))
    return widest, has_risen


def _raise_floor(graph: StateGraph, node: int, side: int, value: float) -> bool:
    old = _floor(graph, node, side)
    set_real(graph.nodes, node * NODE_WORDS + side, max(old, value))
    return value > old


def _backed_up(graph: StateGraph, node: int) -> tuple[float, float]:
    turn, first = of_node(graph, node, at.TURN), of_node(graph, node, at.FIRST)
    if turn == CHANCE:
        one = other = total = 0.0
        for link in range(first, of_node(graph, node, at.END)):
            weight = at.weight_of(graph, link)
            one += weight * floor_of(graph, link, 0)
            other += weight * floor_of(graph, link, 1)
            total += weight
        return one / total, other / total
    own, theirs = -math.inf, math.inf
    for link in range(first, of_node(graph, node, at.END)):
        own = max(own, floor_of(graph, link, turn))
        theirs = min(theirs, floor_of(graph, link, 1 - turn))
    return (theirs, own) if turn else (own, theirs)


def _deflate(graph: StateGraph, first: int, side: int) -> bool:
    """A side gets the most, up to 0, that it can keep play from ever falling below.

    The opponent has the dice on its side here, but no position counts for less than its floor.
    """
    for node in range(first, graph.node_count):
        set_real(graph.nodes, node * NODE_WORDS + at.SPARE, 0.0)
    is_falling, has_risen = True, False
    while is_falling:
        keep_time(graph)
        is_falling = False
        for node in range(graph.node_count - 1, first - 1, -1):
            kept = max(_kept(graph, node, side), _floor(graph, node, side))
            if kept < real(graph.nodes, node * NODE_WORDS + at.SPARE):
                set_real(graph.nodes, node * NODE_WORDS + at.SPARE, kept)
                is_falling = True
    for node in range(first, graph.node_count):
        kept = real(graph.nodes, node * NODE_WORDS + at.SPARE)
        has_risen |= _raise_floor(graph, node, side, kept)
    return has_risen


def _kept(graph: StateGraph, node: int, side: int) -> float:
    is_own = of_node(graph, node, at.TURN) == side
    best = -math.inf if is_own else math.inf
    for link in range(of_node(graph, node, at.FIRST), of_node(graph, node, at.END)):
        if at.weight_of(graph, link) == 0:
            continue
        target, value = at.target_of(graph, link), floor_of(graph, link, side)
        if target != OUT:
            value = real(graph.nodes, target * NODE_WORDS + at.SPARE)
        best = max(best, value) if is_own else min(best, value)
    return best


def measure_progress(graph: StateGraph) -> None:
    """Note in SPARE how soon best play may leave the root's group.

    A move that only waits is worth as much as one that wins, but the winner must get on.
    """
    for node in range(graph.node_count):
        graph.nodes[node * NODE_WORDS + at.SPARE] = _NEVER
    is_falling = True
    while is_falling:
        keep_time(graph)
        is_falling = False
        for node in range(graph.node_count - 1, -1, -1):
            steps = _steps_out(graph, node)
            if steps < of_node(graph, node, at.SPARE):
                graph.nodes[node * NODE_WORDS + at.SPARE], is_falling = steps, True


def _steps_out(graph: StateGraph, node: int) -> int:
    turn = of_node(graph, node, at.TURN)
    is_loser = turn != CHANCE and _floor(graph, node, 1 - turn) > 0
    if _floor(graph, node, 0) <= 0 and _floor(graph, node, 1) <= 0:
        return 0
    least, most = _NEVER, 0
    for link in range(of_node(graph, node, at.FIRST), of_node(graph, node, at.END)):
        if turn != CHANCE:
            is_played = is_as_good(graph, link, turn, _floor(graph, node, turn))
        else:  # Only an infinite outcome brings an infinite value nearer.
            is_played = math.isinf(floor_of(graph, link, 0)) == math.isinf(_floor(graph, node, 0))
        if is_played and at.weight_of(graph, link) > 0:
            steps = steps_after(graph, link)
            least, most = min(least, steps), max(most, steps)
    return 1 + (most if is_loser else least)


def steps_after(graph: StateGraph, link: int) -> int:
    target = at.target_of(graph, link)
    return 0 if target == OUT else of_node(graph, target, at.SPARE)


def is_as_good(graph: StateGraph, link: int, side: int, value: float) -> bool:
    """Whether a move may be worth that much to a side, as far as its range can tell."""
    return -floor_of(graph, link, 1 - side) >= value * (1 - math.copysign(_TIE, value))
