"""The root of a search to a cut-off, as kernel code: one depth after another, move by move.

All that it has done lies in `root`, so it goes on where it was after any stop. That holds a header,
an entry for each move in the order of the search, and then the entries of the answers. The moves
that lead at this depth come first. An entry names the row of `lines` that has its line.
"""

from collections.abc import Callable
from typing import Any

from outply.algorithms.common import move_ordering, repetition
from outply.algorithms.common.search_record import Search
from outply.runtime import nodes, scores
from outply.runtime import transposition_table as table
from outply.runtime.scores import Score, above
from outply.runtime.workspace import MAX_LINE, ROOT_MOVE, real, set_real

DEPTH, ACTIVE, SEARCHED, LEADERS, GUESSING, GUESSED, ANSWERS, ANSWER_DEPTH, HEADER_WORDS = range(9)
"""DEPTH is the last that was finished. Only the first ACTIVE moves are searched."""
PLACE, UTILITY, TIEBREAK, ROW, LENGTH, ENTRY_WORDS = range(6)

ScoreMove = Callable[[Any, int, Score, Score, bool], Score]
"""Takes the record, the slot of a move, a window, and whether the line is wanted."""


def entry(index: int) -> int:
    return HEADER_WORDS + index * ENTRY_WORDS


def deepen(work: Search, search_depth: Callable[[Any], bool]) -> None:
    """As far as `last_depth`. It pauses for Python once there is news, or `pause_nodes` are gone.

    `search_depth` fills the leaders' entries, or returns False to pause in the middle of that.
    """
    nodes.begin(work)
    repetition.forget_line(work)
    root = work.root
    while True:
        work.depth = root[DEPTH] + 1
        if not search_depth(work):
            return
        _publish(work)
        root[DEPTH], root[GUESSED] = work.depth, root[GUESSING]
        root[SEARCHED] = root[LEADERS] = root[GUESSING] = 0
        is_in_sight = not root[GUESSED] or real(root, entry(0) + UTILITY) != 0
        is_due = work.depth >= work.last_depth or work.nodes >= work.pause_nodes
        if is_in_sight or is_due or work.thread:
            return


def search_in_turn(work: Search, score_move: ScoreMove) -> bool:
    """Principal-variation search. The order depends on scores alone, so backends agree on it."""
    root = work.root
    if not (root[DEPTH] or root[SEARCHED]):
        _order_by_priority(work)
    while root[SEARCHED] < root[ACTIVE]:
        index, work.guesses = root[SEARCHED], 0
        leads = _try(work, index, score_move)
        root[GUESSING] |= int(work.guesses > 0)
        root[SEARCHED] += 1
        # What beats the last depth's choice is used at once, but another move may escape a loss.
        is_news = leads and (index or not root[ANSWERS]) and root[LEADERS] >= work.line_count
        if is_news and real(root, entry(work.line_count - 1) + UTILITY) >= 0:
            _publish(work)
            if index and work.nodes >= work.pause_nodes and not work.thread:
                return False
    return True


def _order_by_priority(work: Search) -> None:
    end = ROOT_MOVE + work.root_count
    move_ordering.list_all(work, ROOT_MOVE, work.root_count)
    move_ordering.rank(work, 0, 0, ROOT_MOVE, end, table.NO_MOVE, False)
    for index in range(work.root_count):
        work.root[entry(index) + PLACE] = move_ordering.pick(work, ROOT_MOVE + index, end)


def _score_of(work: Search, index: int) -> Score:
    return real(work.root, entry(index) + UTILITY), real(work.root, entry(index) + TIEBREAK)


def _try(work: Search, index: int, score_move: ScoreMove) -> bool:
    """Whether the move has joined the leaders. A null window shows fastest that it has not."""
    root, alpha = work.root, scores.WORST
    place, is_full = root[entry(index) + PLACE], root[LEADERS] == work.width
    if is_full:
        alpha = _score_of(work, work.width - 1)
        if work.breaks_ties and place < root[entry(work.width - 1) + PLACE]:
            alpha = scores.flip(scores.just_above(scores.flip(alpha)))
    principal = not is_full
    while True:
        beta = scores.BEST if principal else scores.just_above(alpha)
        score = score_move(work, ROOT_MOVE + place, alpha, beta, principal)
        if not above(score, alpha):
            return False
        if principal:
            _promote(work, index, score)
            return True
        principal = True


def _promote(work: Search, index: int, score: Score) -> None:
    """It takes the row of the leader that drops out, if one does."""
    root, place = work.root, work.root[entry(index) + PLACE]
    kept = min(root[LEADERS], work.width - 1)
    row = kept if kept == root[LEADERS] else root[entry(kept) + ROW]
    while index and (index > kept or above(score, _score_of(work, index - 1))):
        _copy_entry(work, index - 1, index)
        index -= 1
    root[entry(index) + PLACE], root[LEADERS] = place, kept + 1
    set_real(root, entry(index) + UTILITY, score[0])
    set_real(root, entry(index) + TIEBREAK, score[1])
    keep_line(work, index, row, 1)


def keep_line(work: Search, index: int, row: int, start: int) -> None:
    """Give an entry the line after its move. That begins at a ply, or at 1 along the root's."""
    ply, skipped = start, 1 - start
    length = work.line_lengths[ply] - skipped if work.root_count and not work.thread else 0
    work.root[entry(index) + ROW], work.root[entry(index) + LENGTH] = row, length
    for at in range(length):
        work.lines[row * MAX_LINE + at] = work.line[ply * MAX_LINE + skipped + at]


def _publish(work: Search) -> None:
    root, first = work.root, max(work.root_count, 1)
    for index in range(work.line_count):
        _copy_entry(work, index, first + index)
        old, new = root[entry(index) + ROW], work.width + index
        root[entry(first + index) + ROW] = new
        for at in range(0 if work.thread else root[entry(index) + LENGTH]):
            work.lines[new * MAX_LINE + at] = work.lines[old * MAX_LINE + at]
    root[ANSWERS], root[ANSWER_DEPTH] = root[ANSWERS] + 1, work.depth


def _copy_entry(work: Search, source: int, target: int) -> None:
    for word in range(ENTRY_WORDS):
        work.root[entry(target) + word] = work.root[entry(source) + word]
