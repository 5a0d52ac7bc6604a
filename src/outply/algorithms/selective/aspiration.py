"""The root of the selective search, as kernel code: each line in turn, in an aspiration window.

An entry of the root holds its score as one int, in place of the tiebreak.
"""

from outply.algorithms.common import root_search
from outply.algorithms.common.root_search import GUESSING, LEADERS, TIEBREAK, UTILITY, entry
from outply.algorithms.selective import int_scores, search, techniques
from outply.algorithms.selective.record import HISTORY_WORDS, Selective
from outply.runtime.workspace import set_real

_FIRST_MARGIN, _LAST_MARGIN = 18, 5000
_LEAST_ASPIRING_DEPTH = 6


def deepen(work: Selective) -> None:
    """The kernel. Threads divide the work best if they order moves alike."""
    for at in range(HISTORY_WORDS if work.thread else 0):
        work.histories[at] = work.leaders_histories[at]
    root_search.deepen(work, _search_depth)


def _search_depth(work: Selective) -> bool:
    root = work.root
    while root[LEADERS] < work.line_count:
        own = entry(root[LEADERS])
        score = _find_line(work, root[own + TIEBREAK])
        set_real(root, own + UTILITY, float(int_scores.is_decided(score)))
        root_search.keep_line(work, root[LEADERS], root[LEADERS], 0)
        work.line_lengths[0] = 0
        root[LEADERS] += 1
    root[GUESSING] = int(work.depth < search.MAX_DEPTH)
    return True


def _find_line(work: Selective, guess: int) -> int:
    aspires = techniques.uses(work, techniques.ASPIRATION) and work.depth >= _LEAST_ASPIRING_DEPTH
    margin = _FIRST_MARGIN if aspires else _LAST_MARGIN
    floor, ceiling = _edge(work, guess, -margin), _edge(work, guess, margin)
    while True:
        score = search.search_root(work, floor, ceiling)
        if floor < score < ceiling:
            return score
        margin *= 2
        if score <= floor:
            floor = _edge(work, score, -margin)
        else:
            ceiling = _edge(work, score, margin)


def _edge(work: Selective, score: int, margin: int) -> int:
    """Of a window, so many points from a score. It lies beyond the score on any scale."""
    step = 1 if margin > 0 else -1
    if int_scores.is_decided(score) or abs(margin) >= _LAST_MARGIN:
        return step * int_scores.INFINITE
    return int_scores.plus(work, score, float(margin)) + step
