"""Self-play by a shallow search, and the input bits of the positions played.

A game never returns to Python between its moves. After any stop it goes on at the same ply.
"""

import math
from collections.abc import Callable
from typing import Any

from outply.algorithms.common import outcomes, root_search
from outply.algorithms.common.root_search import PLACE, TIEBREAK, entry
from outply.algorithms.common.search_record import Search
from outply.algorithms.expectiminimax import search as expectiminimax
from outply.algorithms.selective import aspiration, int_scores
from outply.algorithms.selective.record import Selective
from outply.core import hooks
from outply.core.game import CHANCE, Game
from outply.native import primitives
from outply.native.primitives import Moves, States, Words
from outply.runtime import nodes, rng
from outply.runtime.transposition_table import AGES
from outply.runtime.workspace import MAX_LINE, ROOT_MOVE, Record, fixed, per_slot, real, set_real

SEEN_UTILITY, ESTIMATE, KIND, NOTE_WORDS = range(4)
"""Of each ply. The two parts of the search's score are for MAX."""
IS_QUIET, IS_RANDOM, IS_THROW = 1, 2, 4
DECIDING_PLIES = 4
_RANDOM_SHARE = 0.004
"""Of the moves after the opening. Blunders show the network what it must not allow."""


class Replay(Record):
    played: Moves
    notes: Words
    length: int
    copies: States
    """The first is the start. Play goes on in a later one."""
    copy: int


class Writing(Replay):
    symmetry: int
    """Below 0, the game as it was played."""
    written_ply: int
    rows: Words
    row_words: int
    row_count: int


class ShallowGame(Search, Replay):
    root: Words = per_slot(2 * root_search.ENTRY_WORDS)
    lines: Moves = fixed(2 * MAX_LINE)
    rng_state: int
    random_plies: int
    longest: int
    move_nodes: int
    decisive: float
    """An estimate of this size decides the game, if it lasts some plies."""
    decided_plies: int
    result: float
    """For MAX, or NaN if the game was cut short or adjudicated."""


class SelectiveGame(Selective, ShallowGame):
    pass


class ChanceGame(expectiminimax.ChanceSearch, ShallowGame):
    pass


def play_selective(work: SelectiveGame) -> None:
    _play(work, _search_selectively, _throw_nothing)


def play_with_chance(work: ChanceGame) -> None:
    _play(work, _search_with_chance, _throw)


def _play(work: Any, search: Callable[..., Any], throw: Callable[..., int]) -> None:
    nodes.begin(work)
    if not work.length:
        work.copy, work.decided_plies = 1, 0
        primitives.copy_state(work.copies, 0, 1)
    while work.length < work.longest and work.decided_plies < DECIDING_PLIES:
        state, work.ply = primitives.copy_across(work.copies, work.copy, work.states, 0), 0
        if state.is_over():
            work.result = nodes.result(work, state, 0)[0]
            return
        count = work.root_count = nodes.list_moves(work, state, 0, ROOT_MOVE, True)
        roll, at = rng.roll_of(work.rng_state + 2 * work.length), NOTE_WORDS * work.length
        move, work.notes[at + KIND] = throw(work, count, roll), IS_THROW
        if not move:
            move = _choose(work, search, roll, at)
        work.played[work.length], work.ply = work.moves[move], 0
        work.length += 1
        _going_on(work).play(work.played[work.length - 1])
    work.result = math.nan


def _going_on(work: Replay) -> Game:
    if primitives.has_long_past(work.copies[work.copy]):
        work.copy += 1
        primitives.copy_state(work.copies, work.copy - 1, work.copy)
    return work.copies[work.copy]


def _choose(work: ShallowGame, search: Callable[..., Any], roll: int, at: int) -> int:
    state, count = work.states[0], work.root_count
    sign = -1.0 if nodes.mover(work, state) else 1.0
    utility, estimate = search(work)
    set_real(work.notes, at + SEEN_UTILITY, sign * utility)
    set_real(work.notes, at + ESTIMATE, sign * estimate)
    work.decided_plies = (work.decided_plies + 1) * (abs(estimate) > work.decisive)
    move, work.ply = ROOT_MOVE + work.root[entry(count) + PLACE], 0
    is_tactical = bool(hooks.in_danger(state)) or hooks.move_gain(state, work.moves[move]) > 0
    work.notes[at + KIND] = 0 if is_tactical else IS_QUIET
    other_roll = rng.roll_of(work.rng_state + 2 * work.length + 1)
    if work.length < work.random_plies or rng.fraction(other_roll) < _RANDOM_SHARE:
        work.notes[at + KIND] |= IS_RANDOM
        return ROOT_MOVE + rng.below(roll, count)
    return move


def _deepen(work: Any, deepen: Callable[[Any], None]) -> int:
    """Whole depths, until half of the nodes have gone. Returns the answer's entry."""
    root = work.root
    for at in range(entry(work.root_count + 1)):
        root[at] = 0
    root[root_search.ACTIVE], root[root_search.GUESSED] = work.root_count, 1
    work.line_lengths[0], work.age = 0, (work.age + 1) % AGES
    work.pause_nodes = work.nodes + (work.move_nodes + 1) // 2
    while root[root_search.GUESSED] and root[root_search.DEPTH] < work.last_depth:
        deepen(work)
        if work.nodes >= work.pause_nodes:
            break
    return entry(work.root_count)


def _search_selectively(work: SelectiveGame) -> tuple[float, float]:
    score = work.root[_deepen(work, aspiration.deepen) + TIEBREAK]
    if int_scores.is_decided(score):
        return int_scores.rough_utility(score), 0.0
    return 0.0, int_scores.value_of(score)


def _search_with_chance(work: ChanceGame) -> tuple[float, float]:
    """Its values are means of utilities."""
    return real(work.root, _deepen(work, expectiminimax.deepen) + TIEBREAK), 0.0


def _throw(work: ChanceGame, count: int, roll: int) -> int:
    is_due = work.states[0].turn == CHANCE
    return outcomes.throw(work, 0, ROOT_MOVE, count, roll) if is_due else 0


def _throw_nothing(work: ShallowGame, count: int, roll: int) -> int:
    return 0


def write_rows(work: Writing) -> None:
    """The kernel. A row is a position's inputs, and then 4 times its ply plus two flags.

    The flags are 2 if `network_side` is MIN, and 1 if that side is not to move. Left out are the
    positions that a search would not evaluate: those in an exchange, and those just after a throw.
    """
    work.copy, last_kind = 1, 0
    primitives.copy_state(work.copies, 0, 1)
    for ply in range(work.length):
        state, kind, work.written_ply = _going_on(work), work.notes[NOTE_WORDS * ply + KIND], ply
        if kind & (IS_QUIET | IS_THROW) and last_kind != IS_THROW:
            at, side = work.row_count * work.row_words, int(hooks.network_side(state))
            primitives.write_input_bits(state, work.rows, at)
            work.rows[at + work.row_words - 1] = 4 * ply + 2 * (side == 1) + (state.turn != side)
            work.row_count += 1
        work.moves[0], last_kind = work.played[ply], kind
        if work.symmetry >= 0:
            primitives.write_image(state, work.moves, 0, work.symmetry)
        state.play(work.moves[0])
