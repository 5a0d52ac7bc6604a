"""Guesses at a full pack with no hook, and PIMC on games that have no hooks for it."""

import collections
import contextlib
import functools
import itertools
import math
import random

import pytest
from conftest import ROOT

import outply
from outply.algorithms.common.call import Cache, Call
from outply.algorithms.determinization.driver import with_guesses
from outply.core.known_rules import known_rules
from outply.runtime.budget import Budget
from outply.runtime.options import Settings

Hearts = type(outply.load(ROOT / "examples" / "hearts.py"))
SEED = 4


class Placed(Hearts):
    """A player names a place in its sorted hand, and not a card."""

    def moves(self):
        hand = sorted(self.hands[self.turn])
        return [x if self.pack else hand.index(x) for x in super().moves()]

    def play(self, move):
        super().play(move if self.pack else sorted(self.hands[self.turn])[move])


class Assigned(Hearts):
    """Chance names the holder of each card in turn."""

    def moves(self):
        return [x for x in range(4) if len(self.hands[x]) < 13] if self.pack else super().moves()

    def odds(self, seat):
        return 13 - len(self.hands[seat])

    def play(self, move):
        if not self.pack:
            return super().play(move)
        self.hands[move].append(self.pack.pop(0))
        if not self.pack:
            self.turn = [0 in hand for hand in self.hands].index(True)
        return None


class Addressed(Hearts):
    """A move of chance names the seat as well as the card."""

    def moves(self):
        return [(len(self.pack) % 4, x) for x in self.pack] or super().moves()

    def play(self, move):
        super().play(move[1] if isinstance(move, tuple) else move)


def reached(game, hands, cards):
    """None if a card is not legal."""
    if game is Assigned:
        deal = [next(x for x in range(4) if card in hands[x]) for card in range(52)]
    else:
        deal = [hands[-number % 4][number // 4] for number in range(52)]
    deal = [(-number % 4, x) for number, x in enumerate(deal)] if game is Addressed else deal
    state = functools.reduce(game.after, deal, game())
    for card in cards:
        if card not in Hearts.moves(state):
            return None
        state = state.after(sorted(state.hands[state.turn]).index(card) if game is Placed else card)
    return state


def random_hand(seed, plies):
    rng = random.Random(seed)
    pack = rng.sample(range(52), 52)
    state = reached(Hearts, hands := [pack[seat::4] for seat in range(4)], [])
    for _ in range(plies):
        state = state.after(rng.choice(state.moves()))
    return hands, state


def guesses(state, count):
    call = Call(state, known_rules(state), Settings(), Budget(None, None), Cache(), exact=False)
    with contextlib.closing(call):
        return with_guesses(call, random.Random(0), lambda x: list(itertools.islice(x, count)))


def deals_that_fit(hands, state):
    """By trying every way to share out the cards that the mover cannot see."""
    others = [seat for seat in range(4) if seat != state.turn]
    cards = [card for seat in others for card in state.hands[seat]]
    for holders in sorted({*itertools.permutations(x for x in others for _ in state.hands[x])}):
        dealt = [[x for x in hand if x not in cards] for hand in hands]
        for card, seat in zip(cards, holders, strict=True):
            dealt[seat].append(card)
        twin = Hearts(hands=dealt, pack=[], turn=[0 in hand for hand in dealt].index(True))
        with contextlib.suppress(outply.IllegalMoveError):
            yield dealt, functools.reduce(Hearts.after, state.played, twin)


def holdings(state):
    return tuple(tuple(sorted(hand)) for hand in state.hands)


@pytest.mark.parametrize("game", [Hearts, Placed, Assigned, Addressed])
def test_late_guesses_are_the_deals_that_fit_and_no_others(game):
    """Where a card is the same move when dealt and when played, the chain soon forgets."""
    count = 500 if game is Hearts else 200
    hands, state = random_hand(SEED, 44)
    fitting = {holdings(end) for _, end in deals_that_fit(hands, state)}
    assert 6 <= len(fitting) < 90  # Voids rule some out.
    seen = collections.Counter(map(holdings, guesses(reached(game, hands, state.played), count)))
    assert seen.keys() <= fitting and len(seen) > 8
    if game is Hearts:
        expected = count / len(fitting)
        chi_square = sum((seen[each] - expected) ** 2 / expected for each in fitting)
        assert chi_square < 2.2 * len(fitting)


def test_a_void_makes_the_other_suits_likelier():
    """West has no club, and so has a larger share of the other cards, as counting gives it."""
    clubs, rest = list(range(13)), list(range(13, 52))
    hands = [clubs[:4] + rest[:9], clubs[4:8] + rest[9:18], clubs[8:] + rest[18:26], rest[26:]]
    hands[2][-1], hands[3][0] = hands[3][0], hands[2][-1]
    state = reached(Hearts, hands, [0, 4, 8, hands[3][0]]) or reached(Hearts, hands, [0, 4, 8, 40])
    found = guesses(state, 300)
    assert state.turn == 2 and not any(card < 13 for x in found for card in x.hands[3])
    unseen = [card for card in rest if card not in (*hands[2], *state.played)]
    for part in (unseen[:10], unseen[10:20], unseen[20:]):
        share = sum(card in x.hands[3] for x in found for card in part) / len(part) / len(found)
        assert math.isclose(share, 12 / len(unseen), abs_tol=0.03)


@pytest.mark.parametrize("algorithm", ["auto", "pimc"])
def test_two_deals_with_one_view_give_one_answer(algorithm):
    hands, state = random_hand(SEED, 44)
    twin = next(x for x, end in deals_that_fit(hands, state) if holdings(end) != holdings(state))
    twin = reached(Hearts, [hand[::-1] for hand in twin], state.played)
    found = (outply.search(x, algorithm=algorithm, nodes=30, seed=1) for x in (state, twin))
    one, other = ((x.move, x.value, x.policy, x.algorithm) for x in found)
    assert one == other and one[3] == algorithm.replace("auto", "ismcts")


class Passing(Hearts):
    """First each gives a card to the next, which only the two of them see."""

    given: list[int] = []

    def moves(self):
        return (
            self.hands[self.turn][:] if not self.pack and len(self.given) < 4 else super().moves()
        )

    def play(self, card):
        if self.pack or len(self.given) == 4:
            super().play(card)
            self.turn = 0 if not self.pack and not self.given else self.turn
            return
        self.hands[self.turn].remove(card)
        self.given.append(card)
        self.turn += 1
        if self.turn == 4:
            for seat in range(4):
                self.hands[seat].append(self.given[seat - 1])
            self.turn = [0 in hand for hand in self.hands].index(True)

    def view(self, player):
        received = self.given[player - 1] if len(self.given) == 4 else -1
        return super().view(player), tuple(self.given[player : player + 1]), received


def test_guesses_keep_what_was_passed():
    rng, state = random.Random(5), Passing()
    for _ in range(52 + 4 + 21):
        state = state.after(rng.choice(state.moves()))
    found, mover = guesses(state, 60), state.turn
    assert {each.view(mover) for each in found} == {state.view(mover)}
    assert state.given[mover] not in state.played
    assert all(state.given[mover] in each.hands[(mover + 1) % 4] for each in found)
    assert len(set(map(holdings, found))) > 50


def test_pimc_weighs_guesses_by_their_odds():
    """With the queen, a call wins 2 from the jack and loses 2 to the king. A fold loses 1."""
    result = outply.search(
        outply.load("kuhn", "Q K check bet"), algorithm="pimc", nodes=300, seed=0, lines=2
    )
    assert (result.algorithm, result.move, result.alternatives[0].value) == ("pimc", "call", -1)
    assert result.value == pytest.approx(0, abs=0.5)
