"""Double dummy and partition search, against plain minimax, DDS and published tables."""

import itertools
import random
import re

import oracles
import pytest
from bridge_data import (
    STRAINS,
    dds_hands,
    random_position,
    values_by_dds,
    values_by_outply,
)
from conftest import oracle

import outply
from outply.games.double_dummy import DoubleDummy, scoring

SQUEEZE = "N:AJ.K.. KQ.A.. 2..2.A ..543. declarer=S leader=S"
"""North holds the threats, so it works against West, and fails against East."""


def test_each_card_has_the_value_of_plain_minimax(interpret):
    rng = random.Random(1)
    for strain in STRAINS * 2:
        state = random_position(rng, 3, strain)
        outcomes = oracles.move_outcomes(state)
        expected = {state.move_name(card): each[0] for card, each in outcomes.items()}
        assert values_by_outply(state, interpret=interpret) == expected


def test_each_card_has_the_value_that_dds_gives():
    oracle("endplay")
    rng, engine = random.Random(2), outply.Engine()
    for size, strain in itertools.product((*range(1, 12), 13), STRAINS):
        state = random_position(rng, size, strain)
        expected = values_by_dds(state)
        assert values_by_outply(state) == expected, state
        result = engine.solve(state)  # Its table has served other deals.
        assert (result.algorithm, result.exact, result.compiled) == ("partition", True, True)
        assert result.value == expected[state.move_name(result.move)]
        assert result.value == (min if state.turn else max)(expected.values())
        for card in result.line:
            state = state.after(card)
        assert state.is_over() and state.utility() == result.value


def test_a_table_that_fills_again_and_again_changes_no_value():
    rng = random.Random(3)
    for strain in STRAINS:
        state = random_position(rng, 8, strain)
        expected = outply.solve(state, algorithm="alphabeta", distance=False).value
        assert outply.solve(state, memory_mb=0.01).value == expected


def test_a_positional_squeeze_works_only_one_way():
    against_west = SQUEEZE.replace("KQ.A.. 2..2.A ..543.", "..543. 2..2.A KQ.A..")
    results = [outply.solve(outply.load("double_dummy", x)) for x in (SQUEEZE, against_west)]
    assert [each.value for each in results] == [2, 3]


def test_a_limit_leaves_a_legal_card_that_is_not_called_exact():
    state = outply.load("double_dummy")
    result = outply.solve(state, nodes=50)
    assert not result.exact and result.move in state.moves() and 0 <= result.value <= 13


def test_every_par_and_its_contracts_are_those_of_ddss_list(data):
    hands = list(dds_hands(data / "bridge" / "list100.txt"))
    assert len(hands) == 100
    for board, table, par, contracts in hands:
        dealer, sides = board.split('"')[1:4:2]
        tricks = [table[start : start + 4] for start in range(0, 20, 4)]
        found = scoring.par(tricks, "NESW".index(dealer), ("None", "NS", "EW", "All").index(sides))
        pattern = r"(\d[NSHDC])T?X?([-+]\d+)? by (\w+)"
        named = [re.fullmatch(pattern, each).expand(r"\1-\3\2") for each in found[1]]
        assert (found[0], sorted(named)) == (par, sorted(x.replace("*", "") for x in contracts))


def test_every_score_is_endplays():
    types = oracle("endplay.types")
    cases = itertools.product(range(1, 8), range(5), range(3), (False, True), range(14))
    for level, strain, doubles, is_vulnerable, tricks in cases:
        contract = types.Contract(f"{level}{STRAINS[strain]}N{'x' * doubles}")
        contract.result = tricks - 6 - level
        expected = contract.score(types.Vul.both if is_vulnerable else types.Vul.none)
        assert scoring.score(level, strain, doubles, is_vulnerable, tricks) == expected


@pytest.mark.parametrize(
    "text",
    [
        "w: ..543. aj.k.. kq.a.. 2..2.a  Declarer = south, leader=s  ♣A 3d",
        "N:AJ.K.-.- KQ.A.-.- 2.-.2.A -.-.543.- contract=1NT-S leader=S CAD3",
    ],
)
def test_a_position_reads_as_people_type_it(text):
    assert outply.load("double_dummy", text) == outply.load("double_dummy", f"{SQUEEZE} CA D3")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("N:A... A... K... Q...", "SA is dealt twice, to North and East"),
        ("N:AK... Q... J... T...", "North has 2, East has 1"),
        ("N:A... K... Q...", "four hands"),
        ("N:A.. K... Q... J...", "North's hand, .* four suits"),
        ("N:Ax... K2... Q3... J4...", "no rank"),
        (f"{SQUEEZE} S2 D3 HK", "Trick 1 .* HK is a revoke: North must follow to spades"),
        (f"{SQUEEZE} SA", "South is to play, and does not hold SA"),
        (f"{SQUEEZE} trump=H", "Did you mean 'trumps'"),
        (f"{SQUEEZE} trumps=Z", "trumps must be"),
    ],
)
def test_a_bad_position_is_named(text, message):
    with pytest.raises(outply.PositionError, match=message):
        outply.load("double_dummy", text)


class Rankless(DoubleDummy):
    def back_up(self, card, mattered, is_cut):
        return 0


class Boastful(DoubleDummy):
    def quick_test(self, target):
        return super().quick_test(target - 1)


class Careless(DoubleDummy):
    def stands_for(self, card, other, mattered):
        return card >> 4 == other >> 4


class Leaderless(DoubleDummy):
    def outline(self):
        return -1 if self.table else self.tricks_left()


@pytest.mark.parametrize(
    ("game", "hook"),
    [(Rankless, "back_up"), (Boastful, "quick_test"), (Careless, "stands_for"), (Leaderless, "")],
)
def test_check_finds_a_false_hook(game, hook):
    state = game()
    state.set_position("N:AQ.K2.. K4.A3.. 32.Q4.. J5.J5..")
    (fault,) = outply.check(state, playouts=20, interpret=True).faults
    assert fault.problem.startswith(hook) and fault.kind == "hook"


class Coins(outply.Partitioned):
    """Take a coin from either end. Its outline is all of it."""

    values = (3, 90, -14, 27, 500, 8, -61, 42, 7)
    low: int = 0
    high: int = 9
    lead: int = 0

    def moves(self):
        return ["left", "right"]

    def play(self, move):
        coin = self.values[self.low if move == "left" else self.high - 1]
        self.low, self.high = self.low + (move == "left"), self.high - (move == "right")
        self.lead, self.turn = self.lead + (-coin if self.turn else coin), 1 - self.turn

    def is_over(self):
        return self.low == self.high

    def utility(self):
        return self.lead

    def outline(self):
        return 16 * self.low + self.high

    def banked(self):
        return self.lead


def test_a_game_without_cards_may_use_the_hooks():
    for state in (Coins(), Coins().after("left"), Coins(low=4), Coins(low=2, turn=1)):
        result = outply.solve(state, interpret=True)
        assert (result.algorithm, result.value) == ("partition", oracles.minimax(state)[0])


@pytest.mark.parametrize(
    ("member", "message"),
    [
        ({"utility": lambda self: 0.5}, "whole number"),
        ({"outline": lambda self: 1 << 62}, "62 bits"),
    ],
)
def test_hooks_out_of_range_are_refused(member, message):
    with pytest.raises(outply.RulesError, match=message):
        outply.solve(type("Odd", (Coins,), member)(), interpret=True)
