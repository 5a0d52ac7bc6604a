"""Rollouts in games of chance or secrets, guesses that learn, and training with secrets."""

import math
import pickle

import pytest

import outply
from outply import CHANCE

HIGH, LOW = 1, 0


@pytest.mark.parametrize(
    "members",
    [{"rollout_width": 2.5}, {"rollout_width": 0}, {"rollout_depth": -1}, {"temperature": -1}],
)
def test_a_bad_member_is_named(members):
    with pytest.raises(outply.RulesError, match=f"Odd.{next(iter(members))} must be a"):
        outply.search(type("Odd", (Tell,), members)().after(LOW), nodes=10, interpret=True)


class Tell(outply.Simulated):
    """MIN sees a card and speaks some times, and then MAX calls the card for 1 or -1."""

    temperature = 1.0
    turn: int = CHANCE
    rounds: int = 1
    card: int = -1
    said: int = 1
    spoken: int = 0
    call: int = -1

    def moves(self):
        return [2] if self.turn == 0 and self.spoken < self.rounds else [LOW, HIGH]

    def odds(self, card):
        return 3 if card == LOW else 1

    def play(self, move):
        if self.turn == CHANCE:
            self.card, self.turn = move, 0
        elif self.turn == 1:
            self.said, self.spoken, self.turn = (2 * self.said + move) % 99991, self.spoken + 1, 0
        elif move == 2:
            self.turn = 1
        else:
            self.call = move

    def is_over(self):
        return self.call >= 0

    def utility(self):
        return 1 if self.call == self.card else -1

    def evaluate(self):
        return 0

    def view(self, player):
        return self.turn, self.said, self.spoken, self.card if player else 0

    def move_merits(self):
        """It likes to say its card."""
        return [float(self.turn == 1 and move == self.card) for move in self.moves()]


class Resampled(Tell):
    def resample(self, player, roll):
        self.card = self.card if player else int(roll % 4 == 0)


def spoken(game, words, card=LOW):
    state = game(rounds=len(words)).after(card)
    for word in words:
        state = state.after(2).after(word)
    return state


def chance_of_high(search, state, **options):
    found = search(state, moves=[HIGH], nodes=6000, seed=1, algorithm="ismcts", **options)
    return (found.value + 1) / 2


@pytest.mark.parametrize("game", [Tell, Resampled])
@pytest.mark.parametrize("words", [[HIGH], [HIGH, HIGH], [HIGH, LOW, HIGH, HIGH], [LOW]])
def test_guesses_follow_bayes_rule(game, words):
    likely = 0.95 * math.e / (1 + math.e) + 0.05 / 2
    odds = (likely / (1 - likely)) ** (words.count(HIGH) - words.count(LOW)) / 3
    state = spoken(game, words)
    assert chance_of_high(outply.search, state) == pytest.approx(odds / (1 + odds), abs=0.05)
    unlearned = chance_of_high(outply.search, state, without=["inference"])
    assert unlearned == pytest.approx(0.25, abs=0.04)


@pytest.mark.parametrize("game", [Tell, Resampled])
def test_the_true_card_changes_nothing(game, interpret):
    states = (spoken(game, [HIGH] * 4, card) for card in (LOW, HIGH))
    one, other = (outply.search(x, nodes=200, seed=3, interpret=interpret) for x in states)
    assert (one.algorithm, one.move, one.value) == ("rollouts", HIGH, other.value)


def test_an_engine_keeps_its_guesses_from_move_to_move():
    """A search alone goes back 12 turns, and the last 12 words here cancel out."""
    words, engine = [HIGH] * 6 + [HIGH, LOW] * 6, outply.Engine()
    state = Resampled(rounds=len(words)).after(LOW)
    for word in words:
        engine.search(state, nodes=1, algorithm="ismcts")
        state = state.after(2).after(word)
    assert chance_of_high(engine.search, state) > 0.7 > 0.35 > chance_of_high(outply.search, state)


def test_a_state_that_was_changed_by_hand_gets_no_stale_guesses():
    state = spoken(Resampled, [HIGH] * 4)
    state.said = 5
    assert chance_of_high(outply.search, state) == pytest.approx(0.25, abs=0.04)


def test_too_few_merits_are_an_error(interpret):
    class Short(Resampled):
        def move_merits(self):
            return [0.0]

    with pytest.raises(outply.RulesError, match=r"move_merits\(\) must return a number for each"):
        outply.search(spoken(Short, []), nodes=10, interpret=interpret)


class Investment(outply.Game):
    """Each takes 2 now, or nothing now and later a die. `evaluate` sees only what is in hand."""

    lead: int = 0
    waiting: int = 0
    plies: int = 0

    def moves(self):
        return [1, 2, 3, 4, 5, 6] if self.turn == CHANCE else [0, 2]

    def play(self, move):
        mover = self.plies % 2 if self.turn != CHANCE else 1 - self.plies % 2
        self.lead += -move if mover else move
        self.plies += self.turn != CHANCE
        self.turn = CHANCE if self.turn != CHANCE and not move else self.plies % 2

    def is_over(self):
        return self.plies == 4 and self.turn != CHANCE

    def utility(self):
        return self.lead

    def evaluate(self):
        return self.lead


def test_rollouts_see_what_the_evaluation_misses(interpret):
    options = {"algorithm": "rollouts", "interpret": interpret}
    static = outply.search(Investment(), depth=1, **options)
    assert (static.move, static.value) == (2, 2)
    found = outply.search(Investment(), depth=2, nodes=1200, lines=2, **options)
    # Four fifths of the mean after the reply, and a fifth of the estimate.
    assert found.move == 0 and found.value == pytest.approx(0.8 * (3.5 - 2), abs=0.2)
    assert found.alternatives[0].value == pytest.approx(0.2 * 2)


def test_threads_share_the_same_rollouts(eager_threads):
    options = {"algorithm": "rollouts", "nodes": 3000, "seed": 1, "lines": 2}
    one, other = (outply.search(Investment(), threads=x, **options) for x in (1, 3))
    assert (one.move, one.value) == (other.move, other.value)


class Hoard(outply.Game):
    """Each may keep a coin, which is worth 3 at the end, or spend it for 1. A die adds noise."""

    feature_weights = {"lead": 1, "coins": 0, "the move": 0}
    turn: int = CHANCE
    lead: int = 0
    coins: int = 0
    plies: int = 0

    def moves(self):
        return [-2, 0, 2] if self.turn == CHANCE else [0, 1]

    def play(self, move):
        if self.turn == CHANCE:
            self.lead, self.turn = self.lead + move, self.plies % 2
            return
        sign = -1 if self.turn else 1
        self.lead, self.coins = self.lead + sign * move, self.coins + sign * (1 - move)
        self.plies, self.turn = self.plies + 1, CHANCE

    def is_over(self):
        return self.plies == 6

    def utility(self):
        return self.lead + 3 * self.coins

    def view(self, player):
        return self.plies, self.coins

    def features(self):
        return self.lead, self.coins, self.plies % 2

    def playout_move(self, roll):
        return int(outply.weight_of(self, 0) > outply.weight_of(self, 1)) ^ (roll % 4 == 0)


def test_training_with_secrets_finds_what_features_are_worth_in_points():
    weights = outply.train(Hoard(), games=3000, threads=1).feature_weights
    assert weights["lead"] == pytest.approx(1, abs=0.1)
    assert weights["coins"] == pytest.approx(3, abs=0.5)


SQUARES = outply.IntTable(x * x for x in range(50))


class Looked(outply.Game):
    at: int = 0

    def __init__(self, prizes):
        self.prizes = outply.IntTable(prizes)

    def moves(self):
        return range(1, len(self.prizes) + 1)

    def play(self, move):
        self.at = move

    def is_over(self):
        return self.at > 0

    def utility(self):
        return self.prizes[-self.at] - SQUARES[self.at] + sum(self.prizes) * 0


def test_a_table_of_ints_is_read_in_place_and_tells_games_apart():
    engine = outply.Engine()
    for prizes in ([50, 9, 5], [5, 9, 50], [5, 70, 6, 1]):
        state = pickle.loads(pickle.dumps(Looked(prizes)))
        result = engine.solve(state)
        assert result.compiled and state.copy().prizes is state.prizes
        assert result.value == max(x - n * n for n, x in enumerate(prizes[::-1], 1))
    with pytest.raises(outply.RulesError, match="IndexError"):
        outply.solve(Looked(range(60)))
