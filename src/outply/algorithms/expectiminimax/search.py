"""Expectiminimax: alpha-beta where a player moves, and Ballard's Star1 and Star2 where chance does.

Values are from MAX's side, and fail soft as in `pvs`. Depth counts the players' moves. Each
state lies in the slot of the move that made it.
"""

import math

from outply.algorithms.common import (
    move_ordering,
    outcomes,
    principal_variation,
    repetition,
    root_search,
)
from outply.algorithms.common.search_record import Search
from outply.core import hooks
from outply.core.game import CHANCE
from outply.native import primitives
from outply.runtime import nodes, scores, workspace
from outply.runtime import transposition_table as table
from outply.runtime.scores import Score
from outply.runtime.workspace import ROOT_MOVE, halt

_NEAR_UNITS, _WIDE_DEPTH = 0.1, 8
"""A narrow search that gets so deep is near the end of the game, and then leaves nothing out."""


class ChanceSearch(Search, outcomes.Outcomes):
    star1: int
    star2: int
    narrow_unit: float
    """The game's `evaluation_unit`, or 0 to try every move."""

    @staticmethod
    def starts_wide() -> bool:
        return True


def deepen(work: ChanceSearch) -> None:
    """The kernel."""
    root_search.deepen(work, _search_depth)


def _search_depth(work: ChanceSearch) -> bool:
    return root_search.search_in_turn(work, _score_root_move)


def _score_root_move(
    work: ChanceSearch, move: int, alpha: Score, beta: Score, principal: bool
) -> Score:
    """For its mover; or, where the root has no moves, the root itself for MAX."""
    low = alpha[1] if alpha[0] == 0 else -math.inf
    high = beta[1] if beta[0] == 0 else math.inf
    free = ROOT_MOVE + work.root_count
    if work.root_count:
        return 0.0, _move(work, 0, 0, move, free, work.depth, low, high, principal)
    return 0.0, _position(work, 0, 0, free, work.depth, low, high, False)


def _sign(side: int) -> float:
    return -1.0 if side == 1 else 1.0


def _apart(low: float, high: float) -> float:
    """Rounding must not close a window, or a bound would pass for its opposite."""
    return max(high, scores.just_above((0.0, low))[1]) if low > -math.inf else high


def _finite_or(edge: float, widest: float) -> float:
    """Beside an infinite outcome a window's edge says nothing, and may be NaN."""
    return edge if math.isfinite(edge) else widest


def _move(
    work: ChanceSearch,
    parent: int,
    ply: int,
    slot: int,
    free: int,
    depth: int,
    low: float,
    high: float,
    principal: bool,
) -> float:
    """A player's move. Here the window and the value are from that player's side."""
    sign = _sign(int(work.states[parent].turn))
    child = nodes.make_child(work, parent, slot, slot, ply)
    if principal:
        work.line_lengths[ply + 1] = 0
    if child.is_over():
        return sign * nodes.result(work, child, 0)[0]
    if depth == 1:
        return sign * nodes.estimate(work, child, 0)[1]
    alpha, beta = (low, high) if sign > 0 else (-high, -low)
    return sign * _position(work, slot, ply + 1, free, depth - 1, alpha, beta, principal)


def _position(
    work: ChanceSearch,
    slot: int,
    ply: int,
    free: int,
    depth: int,
    alpha: float,
    beta: float,
    principal: bool,
) -> float:
    """An unfinished position. The table keeps those of chance as a kind of their own."""
    is_chance = work.states[slot].turn == CHANCE
    kind = table.ESTIMATED if is_chance else table.MINIMAX
    work.ply = ply
    table.identify(work, slot)
    if is_chance and repetition.goes_round(work, slot, ply):
        depth -= 1
        if not depth:
            return nodes.estimate(work, work.states[slot], 0)[1]
    if is_chance and work.plain_minimax:  # Its depths would keep taking one another's entry.
        work.hashes[slot] = primitives.mix(work.hashes[slot] ^ depth)
    entry, known = table.probe(work, slot, kind)
    if _fits(work, entry, depth) and (is_chance or not principal):
        is_exact = entry & table.EXACT == table.EXACT
        if is_exact or table.settles(entry, known, (0.0, alpha), (0.0, beta)):
            work.guesses += entry & table.GUESSED
            return known[1]

    nodes_before, guesses_before, place = work.nodes, work.guesses, table.move_of(entry)
    if is_chance:
        value = _average(work, slot, ply, free, depth, alpha, beta)
    else:
        sign = _sign(nodes.mover(work, work.states[slot]))
        low, high = (alpha, beta) if sign > 0 else (-beta, -alpha)
        count, tries = _list_ranked(work, slot, ply, free, depth, place)
        best, chosen = _choose(work, slot, ply, free, count, tries, depth, low, high, principal)
        value, place = sign * best, chosen if best > low or depth == 1 else place
    facts = (table.LOWER if value > alpha else 0) | (table.UPPER if value < beta else 0)
    facts |= table.details(place, depth, work.nodes - nodes_before)
    facts |= table.GUESSED if work.guesses > guesses_before else 0
    table.store(work, slot, kind, facts, (0.0, value))
    return value


def _fits(work: ChanceSearch, entry: int, depth: int) -> bool:
    """An entry that needed no estimate holds at every greater depth."""
    stored = table.depth_of(entry)
    if stored > depth:
        return not work.plain_minimax
    return entry != 0 and (stored == depth or not entry & table.GUESSED)


def _list_ranked(
    work: ChanceSearch, slot: int, ply: int, first: int, depth: int, known: int
) -> tuple[int, int]:
    """How many moves there are, and how many of them are to be tried."""
    count = nodes.list_moves(work, work.states[slot], ply, first, work.plain_minimax != 0)
    if work.has_network and work.narrow_unit > 0 and 1 < depth < _WIDE_DEPTH and count > 1:
        return count, _rank_promising(work, slot, ply, first, count, depth)
    _rank(work, slot, ply, first, count, depth, known)
    return count, count


def _rank_promising(
    work: ChanceSearch, slot: int, ply: int, first: int, count: int, depth: int
) -> int:
    """By how each looks at once. The more depth is left, the more of them are worth it."""
    best, guesses, near = -math.inf, work.guesses, 0
    for move in range(first, first + count):
        value = _move(work, slot, ply, move, first + count, 1, -math.inf, math.inf, False)
        outcomes.set_floor(work, move, 0, value)
        best = max(best, value)
    for place in range(count):
        value = outcomes.floor(work, first + place, 0)
        lag = (best - value) / work.narrow_unit if value < best else 0.0
        work.ranks[first + place] = move_ordering.ranked_by_lag(place, lag)
        near += lag <= _NEAR_UNITS * (depth - 1) ** 2
    tries = max(min(near, depth - 1), 1)
    work.guesses = guesses + (tries < count)
    return tries


def _rank(
    work: ChanceSearch, slot: int, ply: int, first: int, count: int, depth: int, known: int
) -> None:
    """Without a move from the table, the one that looks best at once goes first."""
    if depth > 1:
        if known == table.NO_MOVE and count > 1:
            guesses = work.guesses
            known = _choose(work, slot, ply, first, count, count, 1, -math.inf, math.inf, False)[1]
            work.guesses = guesses
        move_ordering.list_all(work, first, count)
        move_ordering.rank(work, slot, ply, first, first + count, known, False)


def _choose(
    work: ChanceSearch,
    slot: int,
    ply: int,
    first: int,
    count: int,
    tries: int,
    depth: int,
    low: float,
    high: float,
    principal: bool,
) -> tuple[float, int]:
    """The best of the first few moves for the player to move, and its place."""
    best, best_place, end = -math.inf, 0, first + count
    for tried in range(tries):
        place = move_ordering.pick(work, first + tried, end) if depth > 1 else tried
        value = _move(work, slot, ply, first + place, end, depth, max(low, best), high, principal)
        if value > best:
            best, best_place = value, place
            if value >= high:
                break
            if principal and value > low:
                principal_variation.extend(work, ply, first + place)
    return best, best_place


def best_of(work: ChanceSearch, slot: int, ply: int, first: int, count: int) -> tuple[float, int]:
    """The best value for the mover among the moves listed from the slot `first`, and its place."""
    _rank(work, slot, ply, first, count, work.depth, table.NO_MOVE)
    return _choose(work, slot, ply, first, count, count, work.depth, -math.inf, math.inf, False)


def _average(
    work: ChanceSearch, parent: int, ply: int, first: int, depth: int, alpha: float, beta: float
) -> float:
    count = nodes.list_moves(work, work.states[parent], ply, first, True)
    total = outcomes.weigh(work, parent, first, count)
    for slot in range(first, first + count):
        if outcomes.weight(work, slot) > 0:
            _make_outcome(work, parent, ply, slot)
    start = work.thread * count // work.thread_count
    if work.has_bounds and work.star1 and work.star2 and depth > 1:
        _probe(work, ply, first, count, start, depth, 0, beta * total)
        _probe(work, ply, first, count, start, depth, 1, -alpha * total)

    # Star1: each outcome gets the window outside which the others could not matter.
    is_pruning = bool(work.star1)
    least = outcomes.add_up(work, first, count, start, 0)
    most = -outcomes.add_up(work, first, count, start, 1)
    done = 0.0
    for place in range(count):
        slot = outcomes.in_turn(first, count, start, place)
        if outcomes.is_open(work, slot):
            if is_pruning and least >= beta * total:
                return max(least / total, beta)
            if is_pruning and most <= alpha * total:
                return min(most / total, alpha)
            weight, low, high = outcomes.weight(work, slot), -math.inf, math.inf
            below, above = outcomes.rest(work, slot, 0), -outcomes.rest(work, slot, 1)
            if is_pruning:
                low = _finite_or((alpha * total - done - above) / weight, low)
                high = _apart(low, _finite_or((beta * total - done - below) / weight, high))
            work.path[ply] = slot
            value = _position(work, slot, ply + 1, first + count, depth, low, high, False)
            least, most = done + weight * value + below, done + weight * value + above
            if -math.inf < low and value <= low:
                return min(most / total, alpha)
            if high < math.inf and value >= high:
                return max(least / total, beta)
            outcomes.set_range(work, slot, value, value)
        done += outcomes.part(work, slot, 0)
    if math.isnan(done):
        work.ply = ply
        halt(work, workspace.NO_MEAN)
    return outcomes.add_up(work, first, count, 0, 0) / total


def _make_outcome(work: ChanceSearch, parent: int, ply: int, slot: int) -> None:
    child = nodes.make_child(work, parent, slot, slot, ply)
    if child.is_over():
        utility = nodes.result(work, child, 0)[0]
        outcomes.set_range(work, slot, utility, utility)
    elif work.has_bounds and work.star1:
        low, high = hooks.value_bounds(child)
        outcomes.set_range(work, slot, float(low), float(high))
    else:
        outcomes.set_range(work, slot, -math.inf, math.inf)


def _probe(
    work: ChanceSearch,
    ply: int,
    first: int,
    count: int,
    start: int,
    depth: int,
    side: int,
    goal: float,
) -> None:
    """Star2: where a side moves next, any one move gives it a floor. Their sum may make the cut."""
    if goal == math.inf or not math.isfinite(outcomes.add_up(work, first, count, start, side)):
        return
    done, free = 0.0, first + count
    for place in range(count):
        slot = outcomes.in_turn(first, count, start, place)
        if outcomes.is_open(work, slot) and work.states[slot].turn == side:
            floor = outcomes.floor(work, slot, side)
            enough = (goal - done - outcomes.rest(work, slot, side)) / outcomes.weight(work, slot)
            if floor >= enough:
                return
            work.path[ply], work.ply = slot, ply + 1
            table.identify(work, slot)
            known = table.move_of(table.probe(work, slot, table.MINIMAX)[0])
            moves = _list_ranked(work, slot, ply + 1, free, depth, known)[0]
            value = _choose(work, slot, ply + 1, free, moves, 1, depth, floor, enough, False)[0]
            outcomes.set_floor(work, slot, side, max(floor, value))
        done += outcomes.part(work, slot, side)
