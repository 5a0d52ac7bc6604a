"""Landlord's rules, against those of the classic game."""

import pickle
import random

import pytest
from landlord_landings import landings

import outply
from outply.engine import narration
from outply.games.landlord import rules
from outply.games.landlord.estates import BANK
from outply.games.landlord.squares import GROUPS
from outply.runtime import chance


class Audited(rules.Rules):
    def play(self, move):
        super().play(move)
        houses = sum([level % 5 for level in self.buildings])
        assert sum(self.cash) == 1500 * self.players
        assert self.houses >= 0 and self.houses + houses == 32
        assert self.hotels >= 0 and self.hotels + self.buildings.count(5) == 12
        for group in GROUPS:
            levels = [self.buildings[square] for square in group]
            assert max(levels) - min(levels) <= 1
            for square in group:
                owner = self.owners[square]
                assert owner < 0 or not self.bankrupt[owner]
                is_sound = owner == self.owners[group[0]] and not self.mortgaged[square]
                assert is_sound or not max(levels)
        for player in range(self.players):
            assert self.cash[player] == 0 or not self.bankrupt[player]
            assert self.raisable(player) >= 0


@pytest.mark.parametrize("players", [2, 3, 4])
def test_money_and_houses_are_conserved_over_10_000_games(players):
    found = outply.search(Audited(players, 80), algorithm="mcts", nodes=3400)
    assert found.compiled and found.nodes == 3400


def test_throws_end_where_project_euler_84_says():
    seen = landings(60_000, stays_in_jail=False)
    shares = [count / 600 for count in (seen["jail"] + seen["10"], seen["24"], seen["0"])]
    assert shares == pytest.approx([6.24, 3.18, 3.09], abs=0.3) and not seen["30"]


def played(*names, players=2, owned=(), **fields):
    state = outply.load("landlord", players=players)
    for player, squares in enumerate(owned):
        for square in squares:
            state.owners[square] = player
    for name, value in fields.items():
        old = getattr(state, name)
        is_sparse = isinstance(value, dict)
        setattr(state, name, [value.get(*x) for x in enumerate(old)] if is_sparse else value)
    for name in names:
        state = state.after(state.parse_move(name))
    return state


def names(state):
    return [state.move_name(move) for move in state.moves()]


@pytest.mark.parametrize(
    ("squares", "buildings", "start", "rent"),
    [
        ([3], {}, 0, 4),
        ([1, 3], {}, 0, 8),
        ([1, 3], {1: 5, 3: 5}, 0, 450),
        ([5, 15, 35], {}, 2, 100),
        ([12], {}, 9, 12),
        ([12, 28], {}, 9, 30),
    ],
)
def test_rent(squares, buildings, start, rent):
    state = played("roll", "3", owned=[[], squares], buildings=buildings, places={0: start})
    assert state.cash[:2] == [1500 - rent, 1500 + rent]


def test_doubles_and_jail():
    state = played(*["roll", "double 5"] * 3, cash={0: 100})
    assert (state.places[0], state.turn, state.cash[0]) == (10, 1, 100)
    jailed = {"places": {0: 10}, "cash": {0: 100}}
    assert played("roll", "double 5", tries={0: 3}, **jailed).turn == 1
    assert played("roll", "10", tries={0: 2}, **jailed).places[0] == 10
    last = played("roll", "10", tries={0: 1}, **jailed)
    assert (last.places[0], last.cash[0]) == (20, 50)


def test_a_declined_square_is_auctioned():
    state = played("roll", "3", "auction", "bid 20", "pass", "bid 120", "pass", players=3)
    assert (state.owners[3], state.cash[:3], state.turn) == (0, [1380, 1500, 1500], 1)


def test_building_is_even_and_houses_run_short():
    assert names(played("build Cinder Lane", owned=[[1, 3]])) == ["roll", "build Tanner's Yard"]
    assert names(played(owned=[[1, 3]], houses=0)) == ["roll"]
    owing = {"owned": [[1, 3]], "buildings": {1: 5, 3: 5}, "cash": {0: -1}, "hotels": 10}
    state = played("sell on Cinder Lane", houses=3, **owing)
    assert (state.buildings[1] + state.buildings[3], state.houses, state.cash[0]) == (3, 0, 174)


def test_debts_mortgages_and_bankruptcy():
    owing = played("roll", "4", owned=[[39]], cash={0: 50})
    assert names(owing) == ["mortgage Aurora Quay"]
    assert played("redeem Aurora Quay", owned=[[39]], mortgaged={39: True}).cash[0] == 1280
    broke = {"cash": {0: 1}, "mortgaged": {39: True}, "players": 3}
    to_rival = played("roll", "3", owned=[[39], [3]], **broke)
    assert to_rival.bankrupt[0] and (to_rival.owners[39], to_rival.cash[1]) == (1, 1481)
    to_bank = played("roll", "4", "pass", "pass", owned=[[39]], **broke)
    assert (to_bank.owners[39], to_bank.mortgaged[39], to_bank.turn) == (BANK, False, 1)


def test_a_trade_and_the_richest():
    state = played("offer Aurora Quay for Cinder Lane", "accept", owned=[[1, 39], [3, 37]])
    assert [state.owners[x] for x in (1, 3, 37, 39)] == [0, 0, 1, 1]
    state.rounds_left = 0
    assert state.is_over() and state.utility() == [-1, 1]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_game_is_told_stored_and_searched_with_its_own_network(players):
    state, chooser = outply.load("landlord", players=players, rounds=12), random.Random(players)
    while not state.is_over():
        move, before = chance.random_move(state, chooser), state
        assert state.parse_move(state.move_name(move)) == move
        assert "{" not in narration.tell(state, move, 0).text
        state = state.after(move)
    assert outply.load("landlord", before.position(), players=players) == before
    assert pickle.loads(pickle.dumps(before)) == before
    rare = {"bankrupt": {2: True}, "refusals": {0: 1}}  # The network must still fit the rules.
    rich = played("roll", "3", players=players, cash={0: 4000, 2: 0}, **rare)
    found = outply.search(rich, nodes=20, interpret=players > 2)
    assert found.algorithm == "rollouts" and found.value[0] == max(found.value) > 0
