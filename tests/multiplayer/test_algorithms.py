"""The searches of a MultiplayerGame, against plain recursion."""

import pytest
from conftest import ROOT
from random_games import Partners, RandomGame, SharedPot, Sticks, plain

import outply

both = pytest.mark.parametrize("interpret", [False, True], ids=["compiled", "interpreted"])


@both
@pytest.mark.parametrize("game", [RandomGame, SharedPot])
def test_maxn_and_paranoid_equal_plain_recursion(game, interpret):
    engine = outply.Engine(interpret=interpret)
    for seed in range(60):
        state = game(players=3 + seed % 2, seed=seed, dice=seed % 3 == 0)
        state = state.after(0) if seed % 5 == 0 and state.after(0).turn >= 0 else state
        for algorithm, seat in (("maxn", None), ("paranoid", state.turn)):
            solved = engine.solve(state, algorithm=algorithm)
            assert solved.exact and solved.compiled != interpret
            assert (solved.value, solved.move) == plain(state, paranoid=seat)
            cut = engine.search(state, algorithm=algorithm, depth=1 + seed % 4)
            assert (cut.value, cut.move) == plain(state, 1 + seed % 4, seat)
        timed = engine.search(state, seconds=30)
        assert timed.exact and (timed.value, timed.move) == plain(state)


def test_bounds_prune_and_a_tiny_table_changes_nothing():
    class Unbounded(SharedPot):
        value_bounds = outply.Game.value_bounds

    nodes = {SharedPot: 0, Unbounded: 0}
    for seed in range(20):
        for game in nodes:
            found = outply.solve(game(seed=seed), interpret=True, memory_mb=0.0002)
            assert found.value == plain(game(seed=seed))[0]
            nodes[game] += found.nodes
    assert nodes[SharedPot] < nodes[Unbounded]


def test_every_line_has_its_own_value():
    state = RandomGame(seed=4)
    best = outply.search(state, depth=3, lines=9, interpret=True)
    found = {each.move: each.value for each in (best, *best.alternatives)}
    assert found == {move: plain(state.after(move), 2)[0] for move in state.moves()}


@both
def test_two_teams_are_searched_as_two_sides(interpret):
    for seed in range(12):
        state = Partners(seed=seed, dice=seed % 2 == 1).after(0)
        found = outply.solve(state, interpret=interpret)
        assert found.exact and found.value == pytest.approx(plain(state)[0])
        assert found.algorithm == "expectiminimax" and found.compiled != interpret


@pytest.mark.parametrize("algorithm", ["auto", "alphabeta", "retrograde", "maxn", "paranoid"])
def test_a_team_wins_at_nim(algorithm):
    found = outply.solve(Sticks().after(1), algorithm=algorithm, interpret=algorithm != "auto")
    assert (found.value, found.move, found.exact) == ((0, 1, 0, 1), 1, True)
    assert outply.search(Sticks(), algorithm="mcts", nodes=3000, interpret=True).move == 2


def test_what_two_teams_share_may_depend_on_the_position():
    class Staked(Sticks):
        stake: int = 1

        def utility(self):
            return [self.stake * each for each in super().utility()]

    for stake in (1, 4):
        found = outply.solve(Staked(stake=stake), algorithm="alphabeta", interpret=True)
        assert found.value == (stake, 0, stake, 0)


def test_teams_that_turn_out_not_to_be_opposed_are_left_to_maxn():
    class Truce(Sticks):
        ones: int = 0
        left: int = 12

        def play(self, move):
            self.ones += move == 1
            super().play(move)

        def utility(self):
            return (5, 5, 5, 5) if self.ones == 12 else super().utility()

    state = Truce(left=3, ones=9)
    assert outply.solve(state, interpret=True).value == plain(state)[0] == (5, 5, 5, 5)
    with pytest.raises(outply.UnsuitableGameError, match=r"not opposed.*maxn"):
        outply.solve(state, algorithm="alphabeta", interpret=True)


@both
@pytest.mark.parametrize("threads", [1, 4])
def test_mcts_comes_to_each_players_own_best(interpret, threads):
    class Gift(outply.MultiplayerGame):
        """The second player is selfish and not hostile, so trusting it pays."""

        players = 3
        made: int = 1

        def moves(self):
            return [0, 1]

        def play(self, move):
            self.made, self.turn = 2 * self.made + move, self.turn + 1

        def is_over(self):
            return self.made in (2, 6, 7)

        def utility(self):
            return {2: (1, 0, 0), 6: (0, 0, 3), 7: (2, 3, 0)}[self.made]

    found = outply.search(
        Gift(), algorithm="mcts", nodes=4000, threads=threads, interpret=interpret
    )
    assert found.move == 1 and found.value == pytest.approx((2, 3, 0), abs=0.3)
    assert outply.solve(Gift(), algorithm="paranoid", interpret=True).move == 0


class Signals(outply.MultiplayerGame):
    """The first player sees a coin and sends a word. The third, its partner, then calls it."""

    players, teams = 3, (0, 1, 0)
    turn: int = outply.CHANCE
    made: list[int] = []

    def moves(self):
        return [0, 1]

    def play(self, move):
        self.made.append(move)
        self.turn = len(self.made) - 1

    def is_over(self):
        return len(self.made) == 4

    def utility(self):
        won = int(self.made[3] == self.made[0]) + 2 * (self.made[1] == self.made[0])
        won -= 4 * self.made[2]
        return won, -won, won

    def view(self, player):
        return tuple(self.made[player > 0 :])


@both
def test_each_seat_keeps_its_own_view(interpret):
    def last(coin):
        return Signals().after(coin).after(1).after(0)

    one, other = (outply.search(last(x), nodes=300, seed=1, interpret=interpret) for x in (0, 1))
    assert one.algorithm == "ismcts" and (one.policy, one.value) == (other.policy, other.value)
    second = outply.search(Signals().after(0).after(0), nodes=500, interpret=interpret)
    assert second.move == 1 and second.value[1] > 0 > second.value[0]
    solved = outply.solve(Signals(), nodes=3000, interpret=interpret)
    assert solved.compiled != interpret
    assert solved.value == pytest.approx((-1, 1, -1), abs=0.1)
    assert solved.strategy.policy(last(0)) == solved.strategy.policy(last(1))
    assert solved.strategy.policy(last(0))[1] > 0.9


def test_the_hardest_eight_puzzle_takes_31_moves():
    """Reinefeld (1993) found the two positions that do."""
    state = outply.load(ROOT / "examples" / "eight_puzzle.py")
    found = outply.solve(state)
    assert (found.value, found.plies, found.exact, found.compiled) == ((1,), 31, True, True)
    for move in found.line:
        state = state.after(move)
    assert state.is_over()
    stuck = outply.solve(type(state)(tiles=[2, 1, 3, 4, 5, 6, 7, 8, 0]))
    assert (stuck.value, stuck.plies, stuck.exact) == ((0,), None, True)


@both
def test_a_lone_player_gets_its_best_result_by_the_shortest_way(interpret):
    def best(state):
        if state.is_over():
            return state.utility()[0], 0
        return max(
            (value, plies - 1) for value, plies in (best(state.after(x)) for x in state.moves())
        )

    class Maze(RandomGame):
        odds = outply.Game.odds

        def play(self, move):
            self.node, self.level = self.draw(10 + move) % 7, self.level + 1

    for seed in range(25):
        state = Maze(players=1, seed=seed)
        for options in ({}, {"algorithm": "maxn"}, {"memory_mb": 0.001}):
            found = outply.solve(state, interpret=interpret, **options)
            assert (found.value[0], -found.plies) == best(state) and found.exact
        state = RandomGame(players=1, seed=seed, dice=True)
        assert outply.solve(state, interpret=True).value == pytest.approx(plain(state)[0], abs=1e-6)


class Faulty(Sticks):
    teams = None
    fault: str = ""

    def play(self, move):
        super().play(move)
        self.turn += 4 * (self.fault == "turn" and self.left == 5)

    def utility(self):
        return (1, 0) if self.fault == "short" else super().utility()


@both
@pytest.mark.parametrize("algorithm", ["maxn", "mcts"])
@pytest.mark.parametrize(
    ("fault", "words"), [("short", "each of the 4 players"), ("turn", "must be from 0 to 3")]
)
def test_a_breach_of_the_contract_is_named(fault, words, algorithm, interpret):
    with pytest.raises(outply.RulesError, match=words):
        outply.search(Faulty(fault=fault), algorithm=algorithm, nodes=5000, interpret=interpret)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: outply.solve(Faulty(), algorithm="alphabeta"), "UnsuitableGame", "maxn, paranoid"),
        (lambda: outply.search(Signals(), algorithm="maxn"), "UnsuitableGame", "Use ismcts"),
        (lambda: outply.rollout(Faulty()), "UnsuitableGame", "needs two sides"),
        (lambda: outply.Tables(Faulty()), "UnsuitableGame", "Use solve"),
        (lambda: outply.solve(RandomGame(players=0)), "Rules", "from 1 to 32"),
        (lambda: outply.solve(Partners(players=3)), "Rules", "each of the 3 players"),
        (lambda: outply.train(Faulty(), method="alphazero"), "Option", "takes td"),
        (lambda: outply.load("monopoly"), "Load", "Did you mean 'landlord'"),
    ],
)
def test_bad_input(call, error, words):
    with pytest.raises(getattr(outply, f"{error}Error"), match=words):
        call()
