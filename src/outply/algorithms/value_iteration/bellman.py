"""Raises both sides' floors in one group until they meet: value iteration from both ends.

Where the players can go round for ever, a floor would only hold itself up. `_lift` ends that, after
Kelmendi, Krämer, Křetínský and Weininger (2018). Endless play is worth 0.
"""

import math

from outply.algorithms.value_iteration import record as at
from outply.algorithms.value_iteration.record import NODE_WORDS, OUT, Ledger, floor_of, of_node
from outply.core.game import CHANCE
from outply.native import primitives
from outply.runtime import workspace
from outply.runtime.workspace import halt

_SLACK = 1e-13
"""How much wider than those that it leads to a group's ranges may stay; less for small values."""
_TIE = 1e-11
_SWEEPS_TO_A_LIFT = 8
_NEVER = 1 << 60


def keep_time(ledger: Ledger) -> None:
    if primitives.load_shared(ledger.stop, 0) or primitives.past(ledger.deadline):
        halt(ledger, workspace.INTERRUPTED)


def _floor(ledger: Ledger, node: int, side: int) -> float:
    return at.real(ledger.nodes, node * NODE_WORDS + side)


def settle(ledger: Ledger, first: int) -> None:
    """The group is the nodes from `first` up."""
    for_max = for_min = inherited = 0.0
    is_cyclic = has_infinity = False
    for link in range(of_node(ledger, first, at.FIRST), ledger.link_count):
        if at.target_of(ledger, link) != OUT:
            is_cyclic = True
        elif math.isinf(floor_of(ledger, link, 0)):
            has_infinity = True
        else:
            one, other = floor_of(ledger, link, 0), floor_of(ledger, link, 1)
            for_max, for_min = min(for_max, one), min(for_min, other)
            inherited = max(inherited, -one - other)
    for node in range(first, ledger.node_count):
        at.set_real(ledger.nodes, node * NODE_WORDS, for_max if is_cyclic else -math.inf)
        at.set_real(ledger.nodes, node * NODE_WORDS + 1, for_min if is_cyclic else -math.inf)
    if has_infinity:
        _spread_infinity(ledger, first)
    enough, sweeps, before = inherited + _SLACK * min(-min(for_max, for_min), 1.0), 0, math.inf
    while True:
        widest, has_risen = _sweep(ledger, first)
        if widest <= enough or not is_cyclic:
            return
        keep_time(ledger)
        sweeps += 1
        if not has_risen or sweeps % _SWEEPS_TO_A_LIFT == 0:
            if not has_risen or widest > before / 2:
                has_risen |= _lift(ledger, first, 0) | _lift(ledger, first, 1)
            if not has_risen:
                return
            before = widest


def _spread_infinity(ledger: Ledger, first: int) -> None:
    """Settle the positions from which a side can force some chance of an infinite win."""
    is_spreading = True
    while is_spreading:
        keep_time(ledger)
        is_spreading = False
        for node in range(ledger.node_count - 1, first - 1, -1):
            one, other = _backed_up(ledger, node)
            if math.isnan(one):
                halt(ledger, workspace.NO_MEAN)
            if math.isinf(one) and one != _floor(ledger, node, 0):
                at.set_real(ledger.nodes, node * NODE_WORDS, one)
                at.set_real(ledger.nodes, node * NODE_WORDS + 1, other)
                is_spreading = True


def _sweep(ledger: Ledger, first: int) -> tuple[float, bool]:
    """The widest range that is left, and whether any has narrowed."""
    widest, has_risen = 0.0, False
    for node in range(ledger.node_count - 1, first - 1, -1):
        one, other = _backed_up(ledger, node)
        has_risen |= _raise_floor(ledger, node, 0, one) | _raise_floor(ledger, node, 1, other)
        if math.isfinite(one):
            widest = max(widest, -_floor(ledger, node, 0) - _floor(ledger, node, 1))
    return widest, has_risen


def _raise_floor(ledger: Ledger, node: int, side: int, value: float) -> bool:
    old = _floor(ledger, node, side)
    at.set_real(ledger.nodes, node * NODE_WORDS + side, max(old, value))
    return value > old


def _backed_up(ledger: Ledger, node: int) -> tuple[float, float]:
    turn, first = of_node(ledger, node, at.TURN), of_node(ledger, node, at.FIRST)
    if turn == CHANCE:
        one = other = total = 0.0
        for link in range(first, of_node(ledger, node, at.END)):
            weight = at.weight_of(ledger, link)
            one += weight * floor_of(ledger, link, 0)
            other += weight * floor_of(ledger, link, 1)
            total += weight
        return one / total, other / total
    own, theirs = -math.inf, math.inf
    for link in range(first, of_node(ledger, node, at.END)):
        own = max(own, floor_of(ledger, link, turn))
        theirs = min(theirs, floor_of(ledger, link, 1 - turn))
    return (theirs, own) if turn else (own, theirs)


def _lift(ledger: Ledger, first: int, side: int) -> bool:
    """A side gets the most, up to 0, that it can keep play from ever falling below.

    The opponent has the dice on its side here, but no position counts for less than its floor.
    """
    for node in range(first, ledger.node_count):
        at.set_real(ledger.nodes, node * NODE_WORDS + at.SPARE, 0.0)
    is_falling, has_risen = True, False
    while is_falling:
        keep_time(ledger)
        is_falling = False
        for node in range(ledger.node_count - 1, first - 1, -1):
            kept = max(_kept(ledger, node, side), _floor(ledger, node, side))
            if kept < at.real(ledger.nodes, node * NODE_WORDS + at.SPARE):
                at.set_real(ledger.nodes, node * NODE_WORDS + at.SPARE, kept)
                is_falling = True
    for node in range(first, ledger.node_count):
        kept = at.real(ledger.nodes, node * NODE_WORDS + at.SPARE)
        has_risen |= _raise_floor(ledger, node, side, kept)
    return has_risen


def _kept(ledger: Ledger, node: int, side: int) -> float:
    is_own = of_node(ledger, node, at.TURN) == side
    best = -math.inf if is_own else math.inf
    for link in range(of_node(ledger, node, at.FIRST), of_node(ledger, node, at.END)):
        if at.weight_of(ledger, link) == 0:
            continue
        target, value = at.target_of(ledger, link), floor_of(ledger, link, side)
        if target != OUT:
            value = at.real(ledger.nodes, target * NODE_WORDS + at.SPARE)
        best = max(best, value) if is_own else min(best, value)
    return best


def measure_progress(ledger: Ledger) -> None:
    """Note in SPARE how soon best play may leave the root's group.

    A move that only waits is worth as much as one that wins, but the winner must get on.
    """
    for node in range(ledger.node_count):
        ledger.nodes[node * NODE_WORDS + at.SPARE] = _NEVER
    is_falling = True
    while is_falling:
        keep_time(ledger)
        is_falling = False
        for node in range(ledger.node_count - 1, -1, -1):
            steps = _steps_out(ledger, node)
            if steps < of_node(ledger, node, at.SPARE):
                ledger.nodes[node * NODE_WORDS + at.SPARE], is_falling = steps, True


def _steps_out(ledger: Ledger, node: int) -> int:
    turn = of_node(ledger, node, at.TURN)
    is_loser = turn != CHANCE and _floor(ledger, node, 1 - turn) > 0
    if _floor(ledger, node, 0) <= 0 and _floor(ledger, node, 1) <= 0:
        return 0
    least, most = _NEVER, 0
    for link in range(of_node(ledger, node, at.FIRST), of_node(ledger, node, at.END)):
        if turn != CHANCE:
            is_played = is_as_good(ledger, link, turn, _floor(ledger, node, turn))
        else:  # Only an infinite outcome brings an infinite value nearer.
            is_played = math.isinf(floor_of(ledger, link, 0)) == math.isinf(_floor(ledger, node, 0))
        if is_played and at.weight_of(ledger, link) > 0:
            least, most = (
                min(least, steps_after(ledger, link)),
                max(most, steps_after(ledger, link)),
            )
    return 1 + (most if is_loser else least)


def steps_after(ledger: Ledger, link: int) -> int:
    target = at.target_of(ledger, link)
    return 0 if target == OUT else of_node(ledger, target, at.SPARE)


def is_as_good(ledger: Ledger, link: int, side: int, value: float) -> bool:
    """Whether a move may be worth that much to a side, as far as its range can tell."""
    return -floor_of(ledger, link, 1 - side) >= value * (1 - math.copysign(_TIE, value))
