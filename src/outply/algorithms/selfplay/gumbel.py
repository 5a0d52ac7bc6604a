"""Gumbel search at the root, after Danihelka and others (2022).

A few moves are drawn from the prior without replacement, and the worse half drops out again and
again. That improves on the prior even with fewer simulations than there are moves.
"""

import math

from outply.algorithms.mcts import tree
from outply.algorithms.mcts.tree import MEAN, VISITS, WEIGHT, Simulator
from outply.runtime import rng

_DRAWN = tree.RAVE_SUM
"""A move's logit plus its Gumbel noise. A search with a network has no other use for that word."""
_MOST_DRAWN = 16
_BASE_VISITS, _WEIGHT_OF_VALUE = 50, 0.1
_TINY = 1e-30


def draw(work: Simulator, link: int) -> None:
    for child in range(tree.first_of(link), tree.first_of(link) + tree.count_of(link)):
        noise = -math.log(_TINY - math.log(rng.fraction(rng.roll(work)) + _TINY))
        tree.set_real(work, child, _DRAWN, math.log(tree.real(work, child, WEIGHT) + _TINY) + noise)


def choose(work: Simulator, link: int, side: int, done: int, budget: int) -> int:
    """The child to visit next or, once the budget is done, to play."""
    first, most = tree.first_of(link), _most_visits(work, link)
    drawn = min(tree.count_of(link), _MOST_DRAWN)
    wanted = most if done >= budget else _visits_due(drawn, done, budget)
    weight, best, chosen = _value_weight(work, side, most), -math.inf, first
    for child in range(first, first + tree.count_of(link)):
        if tree.whole(work, child, VISITS) == wanted:
            score = tree.real(work, child, _DRAWN) + weight * tree.real(work, child, MEAN)
            if score > best:
                best, chosen = score, child
    return chosen


def _visits_due(drawn: int, done: int, budget: int) -> int:
    """The visits that the moves still in the running have had, or the last of them."""
    phases, visits = max((drawn - 1).bit_length(), 1), 0
    while True:
        turns = max(budget // (phases * drawn), 1)
        if done < turns * drawn:
            return visits + done // drawn
        done, visits, drawn = done - turns * drawn, visits + turns, max(drawn // 2, min(drawn, 2))


def _most_visits(work: Simulator, link: int) -> int:
    most = 0
    for child in range(tree.first_of(link), tree.first_of(link) + tree.count_of(link)):
        most = max(most, tree.whole(work, child, VISITS))
    return most


def _value_weight(work: Simulator, side: int, most_visits: int) -> float:
    weight = (_BASE_VISITS + most_visits) * _WEIGHT_OF_VALUE / work.network_scale
    return -weight if side else weight


def improve(work: Simulator, link: int, side: int) -> float:
    """Make the priors the improved policy. Returns the value of the position under it, for MAX."""
    first, end = tree.first_of(link), tree.first_of(link) + tree.count_of(link)
    weight, tried, usual = _value_weight(work, side, _most_visits(work, link)), _TINY, 0.0
    for child in range(first, end):
        if tree.whole(work, child, VISITS):
            tried += tree.real(work, child, WEIGHT)
            usual += tree.real(work, child, WEIGHT) * tree.real(work, child, MEAN)
    greatest, total, value = -math.inf, 0.0, 0.0
    for child in range(first, end):
        if not tree.whole(work, child, VISITS):
            tree.set_real(work, child, MEAN, usual / tried)
        logit = math.log(tree.real(work, child, WEIGHT) + _TINY)
        logit += weight * tree.real(work, child, MEAN)
        tree.set_real(work, child, WEIGHT, logit)
        greatest = max(greatest, logit)
    for child in range(first, end):
        tree.set_real(work, child, WEIGHT, math.exp(tree.real(work, child, WEIGHT) - greatest))
        total += tree.real(work, child, WEIGHT)
    for child in range(first, end):
        tree.set_real(work, child, WEIGHT, tree.real(work, child, WEIGHT) / total)
        value += tree.real(work, child, WEIGHT) * tree.real(work, child, MEAN)
    return value
