"""The one-sided bear-off table: how many rolls each home board needs, when played for the fewest.

It is worked out on import, from the boards with the fewest pips up.
"""

import functools
import itertools
import math

import numpy as np
from numpy.typing import NDArray

from outply.games.backgammon import plays
from outply.games.backgammon.plays import CHECKERS, HOME, Checkers

SIZE = math.comb(CHECKERS + HOME, HOME)
_CHOOSE = [[math.comb(n, k) for n in range(CHECKERS + HOME + 1)] for k in range(HOME + 1)]
_ROLLS = list(itertools.combinations_with_replacement(range(HOME), 2))
_ODDS = np.array([(1 if one == other else 2) / 36 for one, other in _ROLLS])

Indexes = NDArray[np.int64]


def index_of(checkers: Checkers) -> int:
    """By the combinatorial number system. Only the home board counts, and an empty one is 0."""
    index = total = 0
    for point in range(1, HOME + 1):
        total += plays.count(checkers, point)
        index += _CHOOSE[point][total + point - 1]
    return index


def _indexes_of(boards: Indexes) -> Indexes:
    places = boards.cumsum(axis=1) + np.arange(HOME)
    found: Indexes = np.array(_CHOOSE)[np.arange(1, HOME + 1), places].sum(axis=1)
    return found


def _all_boards() -> Indexes:
    cuts = itertools.chain.from_iterable(itertools.combinations(range(CHECKERS + HOME), HOME))
    boards = np.diff(np.fromiter(cuts, np.int64).reshape(SIZE, HOME), prepend=-1) - 1
    return boards[np.argsort(_indexes_of(boards))]


def _steps(boards: Indexes) -> Indexes:
    """For each die, board and point, the board after that step. SIZE stands for an illegal one."""
    found = np.full((HOME, SIZE, HOME), SIZE)
    found[:, 0] = 0
    for source in range(HOME):
        rows = np.flatnonzero(boards[:, source])
        is_highest = ~boards[rows, source + 1 :].any(axis=1)
        for die in range(source + 1):
            later = boards[rows]
            later[:, source] -= 1
            if die < source:
                later[:, source - die - 1] += 1
            found[die, rows, source] = _indexes_of(later)
        found[source + 1 :, rows[is_highest], source] = found[source, rows[is_highest], source]
    return found


def _solve() -> tuple[NDArray[np.float64], NDArray[np.float64], Indexes]:
    """Each board's mean number of rolls, their variance, and its best board after each roll."""
    boards = _all_boards()
    steps, pips = _steps(boards), boards @ np.arange(1, HOME + 1)
    means, squares = np.zeros(SIZE + 1), np.zeros(SIZE + 1)
    means[SIZE] = math.inf
    best = np.zeros((4, HOME, SIZE + 1), np.int64)  # After one to four steps of one die.
    best[:, :, SIZE] = SIZE
    chosen = np.zeros((SIZE, len(_ROLLS)), np.int64)
    for total in range(1, HOME * CHECKERS + 1):
        rows = np.flatnonzero(pips == total)
        nexts, places = steps[:, rows], np.arange(len(rows))

        def least(options: Indexes, places: Indexes = places) -> Indexes:
            return np.asarray(options[places, means[options].argmin(axis=1)])

        for die in range(HOME):
            best[0, die, rows] = least(nexts[die])
            for made in range(1, 4):
                best[made, die, rows] = least(best[made - 1, die, nexts[die]])
        for roll, (one, other) in enumerate(_ROLLS):
            orders = best[0, one, nexts[other]], best[0, other, nexts[one]]
            chosen[rows, roll] = best[3, one, rows] if one == other else least(np.hstack(orders))
        means[rows] = 1 + means[chosen[rows]] @ _ODDS
        squares[rows] = 2 * means[rows] - 1 + squares[chosen[rows]] @ _ODDS
    return means[:SIZE], np.maximum(squares - means**2, 0)[:SIZE], chosen.astype(np.int32)


MEANS, VARIANCES, _CHOSEN = _solve()


@functools.cache
def chances(index: int) -> tuple[float, ...]:
    """The probability that a board needs just 0 rolls, just 1, and so on."""
    if not index:
        return (1.0,)
    after = zip(_ODDS.tolist(), map(chances, _CHOSEN[index].tolist()), strict=True)
    scaled = ([odds * chance for chance in later] for odds, later in after)
    return 0.0, *map(math.fsum, itertools.zip_longest(*scaled, fillvalue=0.0))
