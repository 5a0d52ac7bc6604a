"""UCT selection, with priors and RAVE: which child a simulation goes down to."""

import math

from outply.algorithms.mcts import tree
from outply.algorithms.mcts.tree import MEAN, RAVE_SUM, RAVE_VISITS, VISITS, WEIGHT, Simulator
from outply.native import primitives
from outply.runtime import rng

EXPLORATION = 1.0
"""UCB's constant, where results run from -1 to 1."""
_RAVE_EXPLORATION = 0.005
_RAVE_HALF_LIFE = 3000
"""After about so many visits, a move's own mean counts as much as RAVE's."""
_EVEN_VISITS = 10
"""With priors or RAVE, every move starts as if it had drawn this often."""
_BITS_OF_ONE, _LOG_PER_BIT = 1023 << 52, math.log(2) / (1 << 52)


def choose(work: Simulator, node: int, link: int, side: int) -> int:
    """The greatest mean for the mover, plus a bonus for few visits. A proof gets no bonus."""
    sign, scale = -1.0 if side else 1.0, work.highest / 2 - work.lowest / 2
    scale = scale if scale > 0 else 1.0
    constant = _RAVE_EXPLORATION if work.has_rave else EXPLORATION
    reach = constant * scale * math.sqrt(_rough_log(tree.visits(work, node) + 2))
    first, loss = tree.first_of(link), -work.highest if side else work.lowest
    best, chosen = -math.inf, first
    for child in range(first, first + tree.count_of(link)):
        visits, worth = tree.whole(work, child, VISITS), sign * tree.real(work, child, MEAN)
        if not tree.is_proved(tree.whole(work, child, tree.LINK)):
            if work.has_priors or work.has_rave:
                worth = _blended_mean(work, child, sign, scale)
                if visits >= tree.VIRTUAL_LOSS:
                    worth, visits = with_losses(work, child, worth, loss, _EVEN_VISITS)
                worth += reach / math.sqrt(visits + 1.0)
            elif visits:
                if visits >= tree.VIRTUAL_LOSS:
                    worth, visits = with_losses(work, child, worth, loss, 0)
                worth += reach * _rough_inverse_root(visits)
            else:
                return child
        chosen = child if worth > best else chosen
        best = max(best, worth)
    return chosen


def with_losses(
    work: Simulator, child: int, mean: float, loss: float, imagined: int
) -> tuple[float, int]:
    """A mean and its visits, as if the threads below had lost, so that others go elsewhere."""
    losses = max(tree.virtual_losses(work, child), 1)
    visits = tree.visits(work, child) + losses
    share = losses / (visits + imagined)
    return mean + (min(loss, mean) * share - mean * share), visits


def _rough_log(number: int) -> float:
    """A float's bits rise almost as its logarithm does."""
    return (primitives.float_to_bits(float(number)) - _BITS_OF_ONE) * _LOG_PER_BIT


def _rough_inverse_root(number: int) -> float:
    """Halving the bits halves the logarithm. One Newton step then brings it within 2%."""
    guess = primitives.bits_to_float(
        _BITS_OF_ONE + (_BITS_OF_ONE - primitives.float_to_bits(float(number)) >> 1)
    )
    return guess * (1.5 - 0.5 * number * guess * guess)


def _blended_mean(work: Simulator, child: int, sign: float, scale: float) -> float:
    """The mean, with the prior's imagined playouts, and leaning on RAVE while visits are few."""
    visits, prior = float(tree.visits(work, child)), tree.real(work, child, WEIGHT)
    imagined, middle = _EVEN_VISITS + abs(prior), work.highest / 2 + work.lowest / 2
    total = sign * (visits * tree.real(work, child, MEAN) + imagined * middle) + prior * scale
    count = visits + imagined
    if work.has_rave:
        fading = _RAVE_HALF_LIFE / (_RAVE_HALF_LIFE + float(tree.whole(work, child, RAVE_VISITS)))
        total += sign * fading * tree.real(work, child, RAVE_SUM)
        count += fading * tree.whole(work, child, RAVE_VISITS)
    return total / count


def sample(work: Simulator, link: int) -> int:
    """What chance does."""
    first, count, roll = tree.first_of(link), tree.count_of(link), rng.roll(work)
    if not work.has_odds:
        return first + rng.below(roll, count)
    left, chosen = rng.fraction(roll), first
    for child in range(first, first + count):
        if left >= 0 and tree.real(work, child, WEIGHT) > 0:
            left, chosen = left - tree.real(work, child, WEIGHT), child
    return chosen
