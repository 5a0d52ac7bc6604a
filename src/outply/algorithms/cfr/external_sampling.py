"""Monte Carlo CFR, by external sampling (Lanctot, Waugh, Zinkevich and Bowling, 2009).

The players learn in turn, partners too. The learner tries all of its moves, until a walk is so
wide that it too must sample. Once the table is full, sets that it lacks are played at random.
Threads add to the same regrets with no lock. A sum that a race loses is one sample fewer.
"""

from outply.algorithms.cfr.record import Regrets, enter
from outply.algorithms.common import infosets, outcomes
from outply.algorithms.common.infosets import CHOICE_WORDS, FIRST, NONE, SUM, WEIGHT, fact
from outply.core.game import CHANCE, ENDLESS_PLIES
from outply.runtime import nodes, rng, scores
from outply.runtime.workspace import ROOT_MOVE, real

_WIDEST = 1000.0
_EXPLORING = 0.5
_HEAVIEST = 1e100


def sample(work: Regrets) -> None:
    """The kernel. Later rounds weigh more, as in linear CFR."""
    nodes.begin(work)
    while work.rounds < work.limit:
        for learner in range(work.seats if work.has_partners else 2):
            work.player = learner
            _walk(work, 0, 0, ROOT_MOVE, 0, 0, _WIDEST, work.rounds + 1.0)
        work.rounds += 1


def play_games(work: Regrets) -> None:
    """The kernel that finds the mean result of the average strategy, in `limit` games."""
    nodes.begin(work)
    work.mean_result = 0.0
    for _ in range(work.limit):
        ply = 0
        while ply < ENDLESS_PLIES and not work.states[ply].is_over():
            state, first = work.states[ply], ply + 1
            count = nodes.list_moves(work, state, ply, first, True)
            if state.turn == CHANCE:
                move = outcomes.throw(work, ply, first, count, rng.roll(work))
            else:
                index = infosets.find(work, state, nodes.mover(work, state), False)
                index = index if index != NONE and infosets.has_choices(work, index) else NONE
                _share_out(work, index, first, count, WEIGHT)
                place = _draw(work, first, count, 0.0)
                move = (
                    first + place if index == NONE else infosets.slot_of(work, index, place, first)
                )
            infosets.step(work, ply, move)
            ply += 1
        if ply < ENDLESS_PLIES:
            work.mean_result += _result(work, ply, 0) / work.limit


def _result(work: Regrets, slot: int, side: int) -> float:
    return scores.counted(work, nodes.result(work, work.states[slot], side)[0])


def _walk(
    work: Regrets, slot: int, ply: int, first: int, own: int, other: int, room: float, weight: float
) -> float:
    """What a state is worth to the learner. `own` and `other` are the players' last choices."""
    state = work.states[slot]
    if state.is_over():
        side = work.min_seats >> work.player & 1 if work.has_partners else work.player
        return _result(work, slot, side)
    if ply >= ENDLESS_PLIES:
        return 0.0
    count, turn = nodes.list_moves(work, state, ply, first, True), int(state.turn)
    if turn == CHANCE:
        move = outcomes.throw(work, slot, first, count, rng.roll(work))
        _step(work, slot, ply, first, move)
        return _walk(work, move, ply + 1, first + count, own, other, room, weight)
    is_learner = (state.seat if work.has_partners else turn) == work.player  # type: ignore[attr-defined]
    index = enter(work, slot, ply, first, count, own if is_learner else other)
    _share_out(work, index, first, count, SUM)
    tries_all = is_learner and index != NONE and room >= count
    mixing = _EXPLORING if is_learner else 0.0
    start = 0 if tries_all else _draw(work, first, count, mixing)
    mean = 0.0
    for place in range(start, count if tries_all else start + 1):
        move, choice, work.ply = first + place, NONE, ply
        if index != NONE:
            move = infosets.slot_of(work, index, place, first)
            choice = fact(work, index, FIRST) + place
        _step(work, slot, ply, first, move)
        share = outcomes.floor(work, first + place, 0)
        chance = 1.0 if tries_all else mixing / count + (1 - mixing) * share
        if is_learner:
            later = min(weight / chance, _HEAVIEST)
            value = _walk(work, move, ply + 1, first + count, choice, other, room / count, later)
        else:
            value = _walk(work, move, ply + 1, first + count, own, choice, room, weight)
        mean += share / chance * value
        if is_learner and index != NONE:
            infosets.add(work.choices, choice * CHOICE_WORDS + SUM, weight * value / chance)
    for place in range(count if index != NONE else 0):
        at = (fact(work, index, FIRST) + place) * CHOICE_WORDS
        if is_learner:
            infosets.add(work.choices, at + SUM, -weight * mean)
        else:
            infosets.add(work.choices, at + WEIGHT, weight * outcomes.floor(work, first + place, 0))
    return mean


def _step(work: Regrets, slot: int, ply: int, first: int, move: int) -> None:
    work.places[ply] = move - first
    nodes.make_child(work, slot, move, move, ply)


def _share_out(work: Regrets, index: int, first: int, count: int, word: int) -> None:
    """By the regrets or by the weights. A probability goes where chance would keep a floor."""
    total = 0.0
    for place in range(count):
        at = 0 if index == NONE else (fact(work, index, FIRST) + place) * CHOICE_WORDS
        regret = max(real(work.choices, at + word), 0.0)
        outcomes.set_floor(work, first + place, 0, regret)
        total += regret
    for slot in range(first, first + count):
        share = outcomes.floor(work, slot, 0) / total if total > 0 else 1 / count
        outcomes.set_floor(work, slot, 0, share)


def _draw(work: Regrets, first: int, count: int, mixing: float) -> int:
    left, chosen = rng.fraction(rng.roll(work)), 0
    for place in range(count):
        chance = mixing / count + (1 - mixing) * outcomes.floor(work, first + place, 0)
        if left >= 0 and chance > 0:
            left, chosen = left - chance, place
    return chosen
