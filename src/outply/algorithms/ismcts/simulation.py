"""ISMCTS simulations. Each guess is tried with every first move that may yet be the best."""

import math

from outply.algorithms.common import infosets, outcomes
from outply.algorithms.common.infosets import CHOICE_WORDS, NONE, SUM, WEIGHT, fact
from outply.algorithms.determinization import guessing
from outply.algorithms.determinization.record import AS_IT_IS
from outply.algorithms.ismcts import playout_policy
from outply.algorithms.ismcts.record import Ismcts
from outply.core import hooks
from outply.core.game import CHANCE, ENDLESS_PLIES
from outply.native import primitives
from outply.runtime import nodes, payoffs, rng, scores
from outply.runtime.workspace import real

_PATIENCE = 2
"""The visits that a set gets before it has choices of its own."""
INFINITIES = infosets.CODE
"""Of a first move: how many more of its results were inf than -inf."""


def simulate(work: Ismcts) -> None:
    """The kernel. `tallies` has a choice's words for each first move."""
    guessing.begin(work)
    sign = _sign(work, work.player)
    while work.rounds < work.limit:
        ply, bar = guessing.guess(work), -math.inf
        work.found += 1
        reach = _reach(work, float(work.found))
        work.doubt = reach / 2
        leader = _surest(work, sign, work.doubt)
        if _visits(work.tallies, leader):
            bar = sign * _mean(work.tallies, leader)
        for place in range(work.first_count):
            if work.rounds < work.limit and _hope(work.tallies, place, sign, reach) >= bar:
                _try_first(work, ply, place)


def _sign(work: Ismcts, player: int) -> float:
    """With more players than two sides, a choice's mean is that of the one who makes it."""
    return -1.0 if player and not work.is_multiplayer else 1.0


def _surest(work: Ismcts, sign: float, doubt: float) -> int:
    """The first move with the best mean, less some doubt for few visits."""
    best, chosen = -math.inf, 0
    for place in range(work.first_count):
        worth = _hope(work.tallies, place, sign, -doubt)
        if _visits(work.tallies, place) and worth > best:
            best, chosen = worth, place
    return chosen


def _visits(choices: primitives.Words, choice: int) -> float:
    return real(choices, choice * CHOICE_WORDS + WEIGHT)


def _mean(choices: primitives.Words, choice: int) -> float:
    return real(choices, choice * CHOICE_WORDS + SUM) / max(_visits(choices, choice), 1.0)


def _reach(work: Ismcts, visits: float) -> float:
    scale = work.highest / 2 - work.lowest / 2
    return (scale if scale > 0 else 1.0) * math.sqrt(math.log(visits + 1))


def _hope(choices: primitives.Words, choice: int, sign: float, reach: float) -> float:
    visits = _visits(choices, choice)
    return sign * _mean(choices, choice) + reach / math.sqrt(visits) if visits else math.inf


def _count(choices: primitives.Words, choice: int, value: float) -> None:
    infosets.add(choices, choice * CHOICE_WORDS + WEIGHT, 1.0)
    infosets.add(choices, choice * CHOICE_WORDS + SUM, value)


def _try_first(work: Ismcts, ply: int, place: int) -> None:
    if work.method != AS_IT_IS:
        nodes.make_room(work, ply)
        work.moves[ply + 1] = work.firsts[place]
        infosets.step(work, ply, ply + 1)
        ply += 1
    result, made = _play_on(work, ply)
    value = scores.counted(work, result)
    if work.is_multiplayer:
        payoffs.count_sample(work, place)
        value = real(work.payoffs, work.player)
    if math.isinf(result):
        infosets.add(work.tallies, place * CHOICE_WORDS + INFINITIES, math.copysign(1.0, result))
    work.lowest, work.highest = min(work.lowest, value), max(work.highest, value)
    for step in range(made):
        own = real(work.payoffs, work.choosers[step]) if work.is_multiplayer else value
        _count(work.choices, work.chosen[step], own)
    _count(work.tallies, place, value)
    if not (work.has_estimates or work.has_policy):
        playout_policy.learn(work, value)
    work.rounds += 1


def _play_on(work: Ismcts, start: int) -> tuple[float, int]:
    """The result, and the number of choices that it has noted in `chosen`."""
    made, is_in_tree, work.trace_end = 0, True, 0
    if work.is_multiplayer:
        payoffs.clear(work, 0)
    for ply in range(start, start + ENDLESS_PLIES):
        state, first = work.states[ply], ply + 1
        if state.is_over():
            if work.is_multiplayer:
                payoffs.playout_score(work, state)
                return 0.0, made
            value = nodes.result(work, state, 0)[0]
            return float(hooks.playout_score(state)) if work.has_score else value, made
        slot = first
        if state.turn == CHANCE:
            count = nodes.list_moves(work, state, ply, first, True)
            slot = outcomes.throw(work, ply, first, count, rng.roll(work))
        else:
            choice, slot = _select(work, ply) if is_in_tree else (NONE, first)
            is_in_tree = choice != NONE
            if is_in_tree:
                work.chosen[made], work.choosers[made] = choice, int(state.turn)
                made += 1
            elif work.has_estimates and work.is_multiplayer:
                payoffs.estimate(work, state, 0)
                return 0.0, made
            elif work.has_estimates:
                return nodes.estimate(work, state, 0)[1], made
            else:
                _choose_for_playout(work, ply)
        infosets.step(work, ply, slot)
    return 0.0, made


def _choose_for_playout(work: Ismcts, ply: int) -> None:
    state, roll = work.states[ply], rng.roll(work)
    player = payoffs.mover(work, state)
    count = nodes.list_moves(work, state, ply, ply + 1, True)
    if work.has_policy:
        primitives.write_playout_move(state, roll, work.moves, ply + 1)
    else:
        work.moves[ply + 1] = work.moves[playout_policy.choose(work, ply, player, count, roll)]


def _select(work: Ismcts, ply: int) -> tuple[int, int]:
    """The choice with the greatest UCB, and its move's slot; or NONE for a set that is too new."""
    state, first = work.states[ply], ply + 1
    side = payoffs.mover(work, state)
    index = infosets.find(work, state, side, True)
    if index == NONE:
        return NONE, first
    work.sets[index * infosets.SET_WORDS + infosets.VISITS] += 1
    visits = fact(work, index, infosets.VISITS)
    if visits <= _PATIENCE:
        return NONE, first
    count = nodes.list_moves(work, state, ply, first, True)
    infosets.give_choices(work, index, first, count)
    if not infosets.has_choices(work, index):
        return NONE, first
    start, reach = fact(work, index, infosets.FIRST), _reach(work, float(visits))
    best, chosen, turn = -math.inf, 0, rng.below(rng.roll(work), count)
    for place in range(count):
        choice = outcomes.in_turn(start, count, turn, place)
        hope = _hope(work.choices, choice, _sign(work, side), reach)
        if hope > best:
            best, chosen = hope, choice
    return chosen, infosets.slot_of(work, index, chosen - start, first)
