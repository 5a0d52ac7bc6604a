"""Strategies: their files, the rules that they belong to, and views that they have not learned."""

import json
import pickle

import pytest
from conftest import ROOT
from test_hidden import Coin

import outply
from outply import CHANCE, Strategy


def test_strategies_are_looked_up_saved_and_played(tmp_path):
    start, path = outply.load("kuhn"), tmp_path / "kuhn.json"
    result = pickle.loads(pickle.dumps(outply.solve(start)))
    assert result.strategy.at(1, ("K", ("bet",))) == pytest.approx({"fold": 0, "call": 1}, abs=0.01)
    assert result.strategy.at(1, ("Q", ("bet",)))["call"] == pytest.approx(1 / 3, abs=0.02)
    assert "K, (bet)" in str(result.strategy) and "<path" in result.strategy.svg()
    result.strategy.save(path)
    assert Strategy.load(path, start).table == result.strategy.table
    assert outply.search(outply.load("kuhn", "J K bet"), strategy=path).move == "call"
    assert outply.match(start, f"strategy={path}", result.strategy, games=4).forfeits == (0, 0)


def test_a_strategy_of_version_1_opens():
    strategy = Strategy.load(ROOT / "tests" / "samples" / "strategy-1.json", outply.load("kuhn"))
    assert (len(strategy), round(strategy.value, 2)) == (12, -0.06)


def test_a_strategy_for_other_rules_or_a_damaged_one_is_refused(tmp_path):
    path = tmp_path / "strategy.json"
    outply.solve(outply.load("matrix")).strategy.save(path)
    for other in (
        outply.load("kuhn"),
        outply.load("matrix", payoffs=[[0, -1, 2], [1, 0, -1], [-1, 1, 0]]),
    ):
        with pytest.raises(outply.LoadError, match="other rules"):
            Strategy.load(path, other)
    path.write_text(path.read_text().replace('"1": 0.3', '"1": 0.9', 1))
    with pytest.raises(outply.LoadError, match="entry 1"):
        Strategy.load(path, outply.load("matrix"))


class Detour(outply.Game):
    """After one of many deals, MAX sees the card and should name it, modulo 8."""

    always_interpret = True
    cards: int = 200
    turn: int = CHANCE
    card: int = -1
    named: int = -1

    def moves(self):
        return range(self.cards if self.turn == CHANCE else 8)

    def odds(self, move):
        return 1e-7 if move == self.cards - 1 else 1

    def play(self, move):
        if self.turn == CHANCE:
            self.card, self.turn = move, 0
        else:
            self.named = move

    def is_over(self):
        return self.named >= 0

    def utility(self):
        return 1 if self.named == self.card % 8 else -1

    def view(self, player):
        return self.card

    def resample(self, player, roll):
        pass


def test_a_sampled_strategy_searches_where_it_has_learned_nothing(tmp_path):
    start, path, options = Detour(), tmp_path / "sampled.json", {"memory_mb": 0.02}
    strategy = outply.solve(start, nodes=12, **options).strategy
    strategy.save(path)
    assert strategy.exploitability is None
    # Some views were met only by the learner, so their entries are even.
    for card in [123, 199, *(int(view) for _, view in list(strategy.table)[:1])]:
        state, right = start.after(card), card % 8
        shares = strategy.table.get((0, str(card)), {})
        if len(set(shares.values())) > 1:
            continue
        assert strategy(state) == right and strategy.policy(state)[right] == 1
        for given in (strategy, path):
            result = outply.search(state, strategy=given, nodes=100)
            assert (result.move, result.value, result.algorithm) == (right, 1, "ismcts")
    for limit in ({"nodes": 40}, {"seconds": 0.5}):
        result = outply.solve(start.after(199), **limit, **options)
        assert (result.move, result.algorithm, result.exact) == (7, "ismcts", False)
        assert result.strategy is not None


def test_cfr_with_no_time_for_the_tree_searches():
    result = outply.search(Detour(cards=20_000).after(13), algorithm="cfr", seconds=0.5)
    assert result.move == 5


class Rare(Detour):
    """Only a card that is hardly ever dealt matters."""

    cards: int = 2

    def utility(self):
        return super().utility() if self.card == 1 else 0


def test_a_view_too_rare_to_show_in_the_exploitability_is_not_called_exact():
    result = outply.solve(Rare().after(1), interpret=True)
    assert not result.exact or result.policy[1] > 0.9


def test_an_engine_reads_a_strategy_again_when_its_file_or_the_rules_change(tmp_path, monkeypatch):
    path, state = tmp_path / "coin.json", Coin().after(0)
    outply.solve(Coin(), interpret=True).strategy.save(path)
    engine, data = outply.Engine(strategy=path), json.loads(path.read_text())
    for move in (0, 1, 0):
        data["entries"][0]["moves"] = {str(each): int(each == move) for each in range(3)}
        path.write_text(json.dumps(data))
        assert engine.search(state).move == move
    monkeypatch.setattr(Coin, "utility", lambda self: self.guess)
    with pytest.raises(outply.LoadError, match="other rules"):
        engine.search(state)


def test_an_engine_solves_again_when_the_rules_change(monkeypatch):
    engine, state = outply.Engine(interpret=True), Coin().after(0)
    assert engine.solve(state).policy[2] > 0.99
    monkeypatch.setattr(Coin, "utility", lambda self: -self.guess)
    assert engine.solve(state).policy[0] > 0.99
