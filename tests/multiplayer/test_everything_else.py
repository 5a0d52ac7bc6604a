"""Checking, playing, matches, training, pictures and adapters, for any number of players."""

import collections
import json

import pytest
from conftest import ROOT
from random_games import Partners, RandomGame, SharedPot, Sticks, plain

import outply

PIGS = ROOT / "examples" / "three_pigs.py"
PAYOFFS = [[[(2, 3, 7), (5, 3, 4)], [(7, 2, 3), (8, 5, 2)]], [[(6, 2, 2), (1, 6, 3)], (8, 8, 2)]]


def test_check_passes_sound_rules_and_finds_each_fault():
    assert not outply.check(SharedPot(dice=True), playouts=20).faults
    for members, words in [
        ({"utility": lambda self: 1}, "each of the 3 players"),
        ({"teams": (0, 0, 1)}, "partners differ"),
        ({"max_total": 5}, "max_total is 5"),
        ({"play": lambda self, move: setattr(self, "turn", 3)}, "from 0 to 2"),
    ]:
        report = outply.check(type("Bad", (SharedPot,), members)(), playouts=20, interpret=True)
        assert report.faults and words in str(report)


def seats_in(path):
    return [json.loads(line)["players"] for line in path.read_text().splitlines()[1:]]


def test_a_match_rotates_the_seats_and_resumes(tmp_path):
    state, path = outply.load(PIGS, goal=15), tmp_path / "games.jsonl"
    players = "nodes=200,name=a", "random,name=b", "random,name=c"
    outply.match(state, *players, games=4, output=path, threads=1)
    standings = outply.match(state, *players, games=30, output=path, threads=1)
    assert standings == outply.match(state, *players, games=30) and standings.score > 0.5
    assert collections.Counter(map("".join, seats_in(path))) == {"abc": 10, "cab": 10, "bca": 10}
    games = [json.loads(line) for line in path.read_text().splitlines()[1:]]
    assert standings.wins == sum(x["utility"][x["players"].index("a")] == 1 for x in games)
    assert len(list(outply.analyze(path, state, nodes=5))) == 30


def test_a_tournament_is_even_handed_and_a_forfeit_costs_its_own_player(tmp_path, write):
    crasher, path = write("crasher.py", "def move(state): 1 / 0"), tmp_path / "games.jsonl"
    state = outply.load(PIGS, goal=60)
    table = outply.tournament(state, "random,name=a", "random,name=b", crasher, output=path)
    assert table.games == 18 and (table.rows[-1].name, table.rows[-1].forfeits) == ("crasher", 12)
    counts = collections.Counter(pair for seats in seats_in(path) for pair in enumerate(seats))
    assert set(counts.values()) == {6}
    outply.match(Partners(), "random,name=a", "random,name=b", games=2, output=path.with_stem("t"))
    assert sorted(map("".join, seats_in(path.with_stem("t")))) == ["abab", "baba"]


def test_a_move_that_throws_a_teams_win_away_is_a_blunder(tmp_path):
    state, path = Sticks(left=3), tmp_path / "games.jsonl"
    outply.match(state, lambda x: 1, lambda x: x.left, games=1, random_plies=0, output=path)
    (game,) = outply.analyze(path, state, depth=9, interpret=True)
    assert [move.mark for move in game.moves] == ["blunder", None] and "??" in str(game)


def test_a_depth_limits_the_top_level_too():
    assert outply.plan(Sticks(), depth=2, level=10).algorithm == "alphabeta"


def test_a_person_plays_any_seat(cli):
    done = cli("play", PIGS, "--set", "goal=2", "--side", "third", "--level", "1", stdin=b"quit\n")
    assert done.returncode == 0 and "You are Player 3" in done.stdout
    solved = cli("solve", ROOT / "examples" / "eight_puzzle.py")
    assert "The best result is 1, in 31 moves." in solved.stdout


def test_td_learns_a_value_for_each_player(tmp_path):
    pytest.importorskip("torch")
    state, path = outply.load(PIGS, goal=12), tmp_path / "pigs.safetensors"
    outply.train(state, path, games=6000, hidden=[32], threads=1)
    trained = outply.load(PIGS, goal=12, weights=path)
    for player in range(3):
        trained.scores = [10 * (player == each) for each in range(3)]
        trained.turn = trained.roller = player
        assert max(range(3), key=trained.evaluate().__getitem__) == player
    for options in ({"depth": 2}, {"nodes": 40}):
        one, other = (outply.search(trained, interpret=x, **options) for x in (False, True))
        assert (one.move, one.value, one.compiled) == (other.move, other.value, True)
    assert one.algorithm == "rollouts" and one.move == 0


@pytest.mark.parametrize("written", [PAYOFFS, str(PAYOFFS), json.dumps(PAYOFFS)])
def test_maxn_is_explained_on_payoff_tuples(written, tmp_path):
    trace = outply.explain(written, algorithm="maxn")
    assert (trace.value, trace.line) == ((8, 8, 2), (1, 1)) and "player 3" in trace.text()
    for suffix in ("svg", "html", "dot", "tex", "json"):
        trace.save(tmp_path / f"trace.{suffix}")
    assert outply.explain(tmp_path / "trace.json").text() == trace.text()


def test_payoffs_are_not_taken_for_a_level_in_silence():
    with pytest.raises(outply.TreeError, match=r"ambiguous: \(8, 8, 2\).*maxn"):
        outply.explain(PAYOFFS)
    with pytest.raises(outply.TreeError, match="ambiguous"):
        outply.solve(outply.Tree(PAYOFFS), algorithm="maxn")
    assert outply.explain([(3, 12), (2, 4)], algorithm="alphabeta").value == 3
    assert outply.explain(((3, 12), (2, 4))).value == 3
    for tree, words in (([(1, 2), (1, 2, 3)], "differ"), ([(1, 2), 3], "one number")):
        with pytest.raises(outply.TreeError, match=words):
            outply.explain(tree, algorithm="maxn")


def test_a_game_is_explained_by_maxn():
    state = RandomGame(seed=3, dice=True)
    assert outply.explain(state, depth=3).value == pytest.approx(plain(state, 3)[0])
    assert outply.why(state, depth=3, interpret=True).moves[0].value == plain(state, 3)[0]


def test_openspiel_games_of_three_and_of_simultaneous_moves():
    import pyspiel

    pig = outply.load("openspiel:pig", players=3, winscore=4, horizon=5)
    assert outply.solve(pig).value == pytest.approx(plain(pig)[0])
    poker = outply.load("openspiel:kuhn_poker", players=3).after(3).after(0).after(1)
    assert outply.search(poker.after(0).after(1).after(1), nodes=200).move == 1
    hands = outply.adapt(pyspiel.load_game("matrix_rps"))
    policy = outply.solve(hands.after(0)).policy
    assert list(policy.values()) == pytest.approx([1 / 3] * 3, abs=0.01)
    assert outply.search(outply.load("openspiel:matrix_pd"), nodes=300).move == 1
