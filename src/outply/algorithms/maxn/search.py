"""Depth-first search with a payoff vector at each node, and means where chance moves.

In max^n each mover takes the child with the most for itself. In paranoid search one player does,
all others take the least for that one, and alpha-beta applies. Of equal moves the first wins.
The node at each ply leaves its vector in that row of `payoffs`. Depth counts the players' moves.
"""

import math

from outply.algorithms.common import outcomes, principal_variation, repetition
from outply.algorithms.maxn import vector_table
from outply.algorithms.maxn.record import EVERYONE, LENGTH, ROW, Maxn
from outply.algorithms.maxn.vector_table import NONE
from outply.core import hooks
from outply.core.game import CHANCE
from outply.runtime import nodes, payoffs, workspace
from outply.runtime import transposition_table as table
from outply.runtime.workspace import MAX_LINE, ROOT_MOVE, halt, real, set_real

_LONG = 1 << 30
"""The length of a line whose end is not in sight."""


def search(work: Maxn) -> None:
    """The kernel, for the root's move in the place `tried`, or for chance at the root."""
    nodes.begin(work)
    free = ROOT_MOVE + work.root_count
    if work.root_count:
        mover = payoffs.mover(work, work.states[0])
        slot = ROOT_MOVE + work.tried
        _move(work, 0, 0, slot, free, work.depth - 1, mover, work.best, math.inf, True)
    else:
        _position(work, 0, 0, free, work.depth, CHANCE, -math.inf, math.inf, False)


def best_of(work: Maxn, slot: int, ply: int, first: int, count: int) -> int:
    """The place of the best of a state's listed moves. Its vector is left in the ply's row."""
    mover, never = payoffs.mover(work, work.states[slot]), (math.nan, math.nan)
    return _choose_own(work, slot, ply, first, count, work.depth, mover, never, False)[1]


def _move(
    work: Maxn,
    parent: int,
    ply: int,
    slot: int,
    free: int,
    depth: int,
    mover: int,
    alpha: float,
    beta: float,
    principal: bool,
) -> None:
    """In max^n, `alpha` is the best that the `mover` has so far."""
    child = nodes.make_child(work, parent, slot, slot, ply)
    if principal:
        work.line_lengths[ply + 1] = 0
    if child.is_over():
        payoffs.result(work, child, (ply + 1) * ROW)
        work.payoffs[(ply + 1) * ROW + LENGTH] = 0
    else:
        _position(work, slot, ply + 1, free, depth, mover, alpha, beta, principal)


def _position(
    work: Maxn,
    slot: int,
    ply: int,
    free: int,
    depth: int,
    before: int,
    alpha: float,
    beta: float,
    principal: bool,
) -> None:
    state, work.ply = work.states[slot], ply
    is_chance = state.turn == CHANCE
    if is_chance and not work.has_chance:
        halt(work, workspace.BAD_TURN)
    mover = CHANCE if is_chance else payoffs.mover(work, state)
    if depth:
        table.identify(work, slot)
        depth -= is_chance and repetition.goes_round(work, slot, ply)
    if not depth:
        if work.has_estimates:
            payoffs.estimate(work, state, ply * ROW)
        else:
            payoffs.clear(work, ply * ROW)
        work.payoffs[ply * ROW + LENGTH] = _LONG
        work.guesses += 1
        return
    entry = vector_table.find(work, slot, mover)
    if entry != NONE and vector_table.recall(work, entry, ply, depth, alpha, beta):
        return
    nodes_before, guesses_before, bound, place = work.nodes, work.guesses, table.EXACT, 0
    count = nodes.list_moves(work, state, ply, free, True)
    if is_chance:
        _average(work, slot, ply, free, count, depth)
    elif work.seat == EVERYONE:
        enough = _enough(work, slot, mover, before, alpha)
        bound, place = _choose_own(work, slot, ply, free, count, depth, mover, enough, principal)
    else:
        if entry != NONE and not work.keeps_order:
            place = min(table.move_of(work.table[entry]), count - 1)
        place = _choose_for_seat(work, slot, ply, free, count, depth, place, alpha, beta, principal)
        value = real(work.payoffs, ply * ROW + work.seat)
        bound = (table.LOWER if value > alpha else 0) | (table.UPPER if value < beta else 0)
    if bound:
        facts = bound | table.details(place, depth, work.nodes - nodes_before)
        facts |= table.GUESSED if work.guesses > guesses_before else 0
        vector_table.store(work, slot, mover, ply, facts)


def _enough(work: Maxn, slot: int, mover: int, before: int, alpha: float) -> tuple[float, float]:
    """What ends a mover's search: the most that it can get, or what makes it a bad move to here.

    The second is Korf's shallow pruning. Anything deeper could change the answer.
    """
    if not work.has_bounds or work.players == 1:
        return math.nan, math.nan
    low, high = hooks.value_bounds(work.states[slot])
    if before in (mover, CHANCE):
        return float(high), math.nan
    rest = (work.players - 2) * float(low) if work.players > 2 else 0.0
    limit = work.max_total - alpha - rest
    return float(high), limit if limit < math.inf else math.nan


def _choose_own(
    work: Maxn,
    slot: int,
    ply: int,
    first: int,
    count: int,
    depth: int,
    mover: int,
    enough: tuple[float, float],
    principal: bool,
) -> tuple[int, int]:
    """Whether the vector is EXACT, or 0 after a shallow cut; and the best move's place."""
    best, chosen, own, below = -math.inf, 0, ply * ROW, (ply + 1) * ROW
    for place in range(count):
        move, end = first + place, first + count
        _move(work, slot, ply, move, end, depth - 1, mover, best, math.inf, principal)
        value = real(work.payoffs, below + mover)
        is_sooner = work.payoffs[below + LENGTH] + 1 < work.payoffs[own + LENGTH]
        if not place or value > best or (work.players == 1 and value == best and is_sooner):
            best, chosen = value, place
            _take(work, ply, move, principal)
            if best >= enough[0]:
                break
            if best >= enough[1]:
                return 0, chosen
    return table.EXACT, chosen


def _choose_for_seat(
    work: Maxn,
    slot: int,
    ply: int,
    first: int,
    count: int,
    depth: int,
    start: int,
    alpha: float,
    beta: float,
    principal: bool,
) -> int:
    """Alpha-beta, with the move in the place `start` first. Returns the best one's place."""
    is_max, best, chosen = work.allies >> int(work.states[slot].turn) & 1, 0.0, start
    for tried in range(count):
        place = start if not tried else tried - (tried <= start)
        move, end = first + place, first + count
        _move(work, slot, ply, move, end, depth - 1, CHANCE, alpha, beta, principal)
        value = real(work.payoffs, (ply + 1) * ROW + work.seat)
        if not tried or (value > best if is_max else value < best):
            best, chosen = value, place
            _take(work, ply, move, principal)
            alpha, beta = (max(alpha, best), beta) if is_max else (alpha, min(beta, best))
            if alpha >= beta:
                break
    return chosen


def _take(work: Maxn, ply: int, move: int, principal: bool) -> None:
    for player in range(work.players):
        work.payoffs[ply * ROW + player] = work.payoffs[(ply + 1) * ROW + player]
    work.payoffs[ply * ROW + LENGTH] = min(work.payoffs[(ply + 1) * ROW + LENGTH] + 1, _LONG)
    if principal and ply < MAX_LINE:
        principal_variation.extend(work, ply, move)


def _average(work: Maxn, parent: int, ply: int, first: int, count: int, depth: int) -> None:
    total, own, end = outcomes.weigh(work, parent, first, count), ply * ROW, first + count
    payoffs.clear(work, own)
    for slot in range(first, end):
        weight = outcomes.weight(work, slot)
        if weight > 0:
            _move(work, parent, ply, slot, end, depth, CHANCE, -math.inf, math.inf, False)
            for at in range(own, own + work.players):
                part = weight * real(work.payoffs, at + ROW)
                set_real(work.payoffs, at, real(work.payoffs, at) + part)
    work.ply, work.payoffs[own + LENGTH] = ply, _LONG
    for at in range(own, own + work.players):
        if math.isnan(real(work.payoffs, at)):
            halt(work, workspace.NO_MEAN)
        set_real(work.payoffs, at, real(work.payoffs, at) / total)
