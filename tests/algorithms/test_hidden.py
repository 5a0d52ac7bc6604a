"""Games of hidden information: published figures, OpenSpiel's best response, and no peeking."""

import collections
import json
import random

import pytest
from conftest import ROOT, oracle

import outply
from outply import CHANCE

TRICKS = ROOT / "examples" / "tricks.py"
PUBLISHED = {
    "kuhn": (-1 / 18, 12, (4, 24, 30), 0.9166666666666666),
    "leduc": (-0.085606424078, 936, (157, 3780, 5520), 4.747222222222222),
}


def every_state(state):
    yield state
    for move in () if state.is_over() else state.moves():
        yield from every_state(state.after(move))


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_figures(name, interpret):
    value, sets, counts, nash_conv = PUBLISHED[name]
    result = outply.solve(
        outply.load(name), interpret=interpret, tolerance=1e-3 if interpret else 2e-5
    )
    assert (result.exact, result.move, result.compiled) == (True, None, not interpret)
    assert result.value == pytest.approx(value, abs=2e-3 if interpret else 5e-6)
    assert len(result.strategy) == sets and result.exploitability < 1e-3
    assert 2 * result.strategy.history[0][1] == pytest.approx(nash_conv)
    kinds = collections.Counter(
        2 if each.is_over() else each.turn != CHANCE for each in every_state(outply.load(name))
    )
    assert (kinds[0], kinds[1], kinds[2]) == counts


PEERS = [
    ("kuhn", {}, "kuhn_poker"),
    ("leduc", {}, "leduc_poker"),
    ("liars_dice", {"sides": 3}, "liars_dice(dice_sides=3)"),
    ("liars_dice", {"dice": 2, "sides": 2}, "liars_dice(numdice=2,dice_sides=2)"),
]


def their_exploitability(start, name, strategy):
    """Both games list their moves in one order, so they can be walked side by side."""
    pyspiel, policy = oracle("pyspiel"), {}
    game = pyspiel.load_game(name)
    waiting = [(start, game.new_initial_state())]
    while waiting:
        ours, theirs = waiting.pop()
        if theirs.is_terminal():
            assert ours.is_over() and ours.utility() == theirs.returns()[0]
            continue
        if ours.turn != CHANCE:
            shares = zip(theirs.legal_actions(), strategy.policy(ours).values(), strict=True)
            policy[theirs.information_state_string()] = list(shares)
        pairs = zip(ours.moves(), theirs.legal_actions(), strict=True)
        waiting += ((ours.after(move), theirs.child(action)) for move, action in pairs)
    return pyspiel.exploitability(game, policy)


@pytest.mark.parametrize(("name", "parameters", "peer"), PEERS)
def test_openspiels_best_response_confirms_the_exploitability(name, parameters, peer):
    start = outply.load(name, **parameters)
    for result in (outply.solve(start), outply.solve(start, nodes=3)):
        assert their_exploitability(start, peer, result.strategy) == pytest.approx(
            result.exploitability, abs=1e-9
        )
    assert not result.exact


def test_sampled_cfr_converges_where_the_tree_does_not_fit():
    start = outply.load("leduc")
    result = outply.solve(start, memory_mb=0.3, nodes=100_000)
    assert (result.exact, result.exploitability) == (False, None)
    assert their_exploitability(start, "leduc_poker", result.strategy) < 0.08
    assert result.value == pytest.approx(PUBLISHED["leduc"][0], abs=0.2)
    crowded = outply.search(
        start.after("Js").after("Ks"), algorithm="cfr", memory_mb=0.01, nodes=500
    )
    assert sum(crowded.policy.values()) == pytest.approx(1)


class Coin(outply.Game):
    """Guess a hidden coin for 1 or -1, or take a half."""

    turn: int = CHANCE
    coin: int = -1
    guess: int = -1

    def moves(self):
        return [0, 1] if self.turn == CHANCE else [0, 1, 2]

    def play(self, move):
        if self.turn == CHANCE:
            self.coin, self.turn = move, 0
        else:
            self.guess = move

    def is_over(self):
        return self.guess >= 0

    def utility(self):
        return 0.5 if self.guess == 2 else 1.0 if self.guess == self.coin else -1.0

    def view(self, player):
        return self.guess


@pytest.mark.parametrize("algorithm", ["auto", "cfr", "ismcts"])
def test_it_does_not_peek_at_the_coin(algorithm, interpret):
    for state in (Coin().after(0), Coin(turn=0, coin=1)):
        result = outply.search(state, algorithm=algorithm, nodes=500, seed=1, interpret=interpret)
        assert (result.move, result.value) == (2, pytest.approx(0.5, abs=0.01))


class Shifty(Coin):
    def moves(self):
        return [0, 1] if self.turn == CHANCE else [0, 1, 2][self.coin :]


class Shuffled(Coin):
    def moves(self):
        return [0, 1] if self.turn == CHANCE else [0, 1, 2] if self.coin else [2, 0, 1]


class Forgetful(Coin):
    """It sees the coin, waits, and has forgotten."""

    has_waited: bool = False

    def moves(self):
        return [3] if self.turn == 0 and not self.has_waited else super().moves()

    def play(self, move):
        if move == 3:
            self.has_waited = True
        else:
            super().play(move)

    def view(self, player):
        return "waited" if self.has_waited else self.coin


def test_one_view_with_different_moves_is_an_error_that_shows_both_states():
    with pytest.raises(outply.RulesError, match=r"(?s)coin=0.*moves 0 1 2.*coin=1.*moves 1 2"):
        outply.solve(Shifty(), interpret=True)
    assert [fault.kind for fault in outply.check(Shifty(), interpret=True).faults] == ["view"]
    assert outply.solve(Shuffled().after(1), interpret=True).move == 2


def test_imperfect_recall_is_refused_with_its_nodes_but_can_be_searched():
    with pytest.raises(
        outply.UnsuitableGameError, match=r"(?s)perfect recall.*after 0 3.*after 1 3"
    ):
        outply.solve(Forgetful(), interpret=True)
    assert [fault.kind for fault in outply.check(Forgetful(), interpret=True).faults] == ["recall"]
    assert outply.search(Forgetful().after(0), nodes=50, interpret=True).algorithm == "ismcts"


class Peeking(Coin):
    def resample(self, player, roll):
        pass

    def view(self, player):
        return self.coin if player else self.guess


def test_check_finds_a_resample_that_peeks():
    (fault,) = outply.check(Peeking(), interpret=True).faults
    assert "cannot see" in fault.problem


@pytest.mark.parametrize("algorithm", ["alphabeta", "expectiminimax", "mcts", "retrograde"])
def test_the_perfect_information_algorithms_refuse(algorithm):
    with pytest.raises(outply.UnsuitableGameError, match=f"hidden information, and {algorithm}"):
        outply.search(outply.load("kuhn"), algorithm=algorithm)


TWINS = [
    ("kuhn", {}, "Q J check bet", "Q K check bet"),
    ("leduc", {}, "Js Qh bet call Ks check", "Kh Qh bet call Ks check"),
    ("liars_dice", {}, "3 1 1x2 1x4", "3 6 1x2 1x4"),
    ("liars_dice", {"dice": 3}, "1 2 2 3 4 5 2x2 3x1", "2 2 1 6 6 6 2x2 3x1"),
    (
        "battleship",
        {"width": 5, "height": 4, "ships": [3, 2]},
        "A1-C1 A2-B2 A1-A3 E1-E2 A1 E4",
        "A1-C1 A2-B2 A1-C1 B4-C4 A1 E4",
    ),
    ("matrix", {}, "1", "3"),
    (TRICKS, {}, "JS QS KS AS JH QH JD QD JH QH QS", "JD QS JH KH JS QH KS KD JH QH QS"),
]


@pytest.mark.parametrize(("game", "parameters", "one", "other"), TWINS)
@pytest.mark.parametrize("algorithm", ["auto", "ismcts"])
def test_what_the_mover_cannot_see_never_changes_an_answer(game, parameters, one, other, algorithm):
    states = [outply.load(game, **parameters)] * 2
    for names in zip(one.split(), other.split(), strict=True):
        states = [x.after(x.parse_move(name)) for x, name in zip(states, names, strict=True)]
    assert states[0] != states[1] and len({each.view(each.turn) for each in states}) == 1
    for seed in range(3):
        found = (outply.search(each, algorithm=algorithm, nodes=400, seed=seed) for each in states)
        first, second = ((x.move, x.value, x.policy, x.nodes) for x in found)
        assert first == second


@pytest.mark.parametrize("game", ["kuhn", "leduc", "liars_dice", "battleship", "matrix", TRICKS])
def test_check_finds_nothing_wrong(game):
    assert not outply.check(outply.load(game), playouts=2, interpret=True).faults


def test_guesses_without_a_hook_are_as_likely_as_the_deals():
    """With the queen and against a random player, a call wins 2 or loses 2 equally often."""
    state = outply.load("kuhn", "Q K check bet")
    result = outply.search(state, algorithm="ismcts", nodes=20_000, seed=0)
    assert (result.move, result.value) == ("call", pytest.approx(0, abs=0.15))


def test_battleships_guesses_are_uniform_over_the_fleets_that_fit():
    start = outply.load("battleship", "A1-C1 A2-B2", width=4, height=3, ships=[3, 2])
    shots = [11, 23, 3, 22]

    def played(state):
        for shot in shots:
            state = state.after(shot)
        return state

    placed = [x.after(move) for x in map(start.after, start.moves()) for move in x.moves()]
    state = next(x for x in map(played, placed) if x.hits[0] == 1)
    fitting = {tuple(x.berths) for x in map(played, placed) if x.view(0) == state.view(0)}
    rng, seen = random.Random(0), collections.Counter()
    for _ in range(150 * len(fitting)):
        state.resample(0, rng.getrandbits(48))
        seen[tuple(state.berths)] += 1
    assert seen.keys() == fitting and 100 < min(seen.values()) <= max(seen.values()) < 200


def test_a_view_that_no_play_reaches_is_refused():
    class Tossed(Forgetless):
        def first_state(self):
            return Tossed()

    with pytest.raises(outply.PositionError, match="No play"):
        outply.solve(Tossed(turn=0, coin=5), interpret=True)


class Forgetless(Coin):
    def view(self, player):
        return self.coin


def test_paired_games_have_one_deal(tmp_path):
    path = tmp_path / "games.jsonl"
    outply.match(outply.load("leduc"), "engine", "random", games=8, output=path)
    games = sorted(map(json.loads, path.read_text().splitlines()[1:]), key=lambda x: x["number"])
    deals = [tuple(game["moves"][:2]) for game in games]
    assert deals[::2] == deals[1::2] and len(set(deals)) > 1


def test_play_shows_only_the_persons_view(cli):
    stdin = b"hint\nwhy\nquit\n"
    shown = [
        cli("play", "leduc", "--position", f"Js {card} check bet", "--seed", 1, stdin=stdin).stdout
        for card in ("Qh", "Kh")
    ]
    assert shown[0] == shown[1] and "Your card: Js" in shown[0] and "secrets" in shown[0]


def test_explain_draws_the_sets_and_the_probabilities(tmp_path):
    trace = outply.explain("kuhn")
    assert trace.value == pytest.approx(-1 / 18, abs=0.002)
    assert "I12" in trace.text() and "call (0.33" in trace.text()
    assert trace.svg().count('stroke-dasharray="2 4"') == 12 + 1
    trace.save(tmp_path / "trace.json")
    assert outply.explain(tmp_path / "trace.json").svg() == trace.svg()


def test_openspiels_hidden_games():
    game = oracle("pyspiel").load_game("kuhn_poker")
    assert outply.solve(outply.adapt(game)).value == pytest.approx(-1 / 18, abs=2e-3)
    state = game.new_initial_state()
    for action in (0, 2, 1):
        state.apply_action(action)
    for algorithm in ("cfr", "ismcts"):
        assert outply.search(outply.adapt(state), algorithm=algorithm, nodes=300, seed=0).move == 1


class Told(outply.Game):
    """MIN sees a coin. MAX waits, and MIN then calls the coin."""

    turn: int = CHANCE
    said: list[int] = []

    def moves(self):
        return [0] if self.turn == 0 else [0, 1]

    def play(self, move):
        self.said.append(move)
        self.turn = 1 - len(self.said) % 2

    def is_over(self):
        return len(self.said) == 3

    def utility(self):
        return -1 if self.said[0] == self.said[2] else 1

    def view(self, player):
        return len(self.said), tuple(self.said[:player])


@pytest.mark.parametrize(
    ("methods", "words"),
    [
        ({"view": lambda x, player: tuple(x.said) if x.turn == 0 else "?"}, "has lost something"),
        ({"view": lambda x, player: None}, "gives None"),
        ({"view_text": lambda x, player: str(x.said)}, "view_text() differs"),
    ],
)
def test_check_finds_views_that_forget_or_tell_too_much(methods, words):
    report = outply.check(Told(), interpret=True)
    assert not report.faults and not report.warnings
    report = outply.check(type("Bad", (Told,), methods)(), interpret=True)
    assert words in "".join(each.problem for each in (*report.faults, *report.warnings))


def test_small_payoffs_are_solved_as_closely_as_large_ones():
    """In [[a, b], [c, d]] with no saddle, Row plays 1 with (d - c) / (a - b - c + d)."""
    result = outply.solve(outply.load("matrix", payoffs=[[3e-4, -1e-4], [-2e-4, 1e-4]]))
    assert result.exact and result.policy[1] == pytest.approx(3 / 7, abs=0.01)


def test_a_match_gives_the_mean_utility():
    """Two random players who take both sides in turn are level."""
    found = outply.match(outply.load("kuhn"), "random", "random", games=400)
    assert found.mean_range[0] < 0 < found.mean_range[1] < 0.4 and "Mean utility" in str(found)
    found = outply.match(Told(), lambda x: x.said[0] * x.turn, lambda x: (1 - x.said[0]) * x.turn)
    assert (found.mean, found.mean_range) == (1, (1, 1))
    assert outply.match(outply.load("nim"), "random", "random", games=2).mean is None


def test_a_vast_game_is_not_exported():
    with pytest.raises(outply.LimitError, match="too many to export"):
        outply.to_efg(outply.load("battleship"))
