"""The selective search on games other than chess, and the options that came with it."""

import functools
import math
import random

import oracles
import pytest
from graphs import BRANCHES, NODES, Graph

import outply
from outply.algorithms.selective import int_scores
from outply.runtime.options import TECHNIQUES
from outply.runtime.transposition_table import UPPER

SOUND = ("principal_variation", "aspiration")


class Tactical(Graph):
    """Move 0 of some positions is tactical. The other hooks give mere noise."""

    tactics: list[int]

    def tactical_moves(self):
        return [0] if self.tactics[self.node] else []

    def in_danger(self):
        return self.node % 7 == 3

    def move_gain(self, move):
        return self.tactics[self.node] if move == 0 else 0

    def move_loss(self, move):
        return (self.node + move) % 3

    def play_null(self):
        return False


def random_game(seed):
    """Layers, so that no position is met at two depths."""
    chooser, width = random.Random(seed), 4
    children = []
    for node in range(NODES):
        below = range(width * (node // width + 1), min(width * (node // width + 2), NODES))
        count = (
            0 if not below or (node and chooser.random() < 0.12) else chooser.randint(1, BRANCHES)
        )
        children.append([*chooser.sample(below, count), *[-1] * (BRANCHES - count)])
    turns = [chooser.randrange(2) for _ in range(NODES)]
    return Tactical(
        children=children,
        turns=turns,
        turn=turns[0],
        utilities=[float(chooser.choice((-7, -1, 0, 0.5, 1, 3))) for _ in range(NODES)],
        estimates=[float(chooser.randint(-9, 9)) for _ in range(NODES)],
        tactics=[chooser.randrange(2) for _ in range(NODES)],
    )


def settled(state, depth):
    """Minimax, and past the cut-off the choice between the estimate and a tactical move."""
    if state.is_over():
        return state.utility(), 0
    is_free = depth <= 0 and not state.in_danger()
    moves = state.tactical_moves() if is_free else state.moves()
    outcomes = [
        oracles.one_ply_earlier(settled(oracles.child(state, move), depth - 1)) for move in moves
    ]
    return (min if state.turn else max)(outcomes + [(0, state.evaluate())] * is_free)


class Quiet(Tactical):
    move_gain, move_loss = outply.Game.move_gain, outply.Game.move_loss


def test_without_guesses_it_is_minimax(interpret):
    unsound = [name for name in TECHNIQUES if name not in SOUND]
    for seed in range(30):
        state, depth = Quiet(**vars(random_game(seed))), 1 + seed % 8
        result = outply.search(state, depth=depth, without=unsound, lines=4, interpret=interpret)
        outcomes = oracles.move_outcomes(state, depth)
        for each in (result, *result.alternatives) if len(outcomes) > 1 else ():
            assert (each.value, each.plies) == oracles.value_and_plies(outcomes[each.move]), seed
        assert outcomes[result.move] == (min if state.turn else max)(outcomes.values())


def test_quiescence_plays_tactics_out(interpret):
    others = [name for name in TECHNIQUES if name not in (*SOUND, "quiescence")]
    differed = 0
    for seed in range(40):
        state, depth = Quiet(**vars(random_game(seed))), 1 + seed % 4
        result = outply.search(state, depth=depth, without=others, lines=2, interpret=interpret)
        expected = oracles.value_and_plies(settled(state, depth))
        assert (result.value, result.plies) == expected, seed
        differed += expected != oracles.value_and_plies(oracles.minimax(state, depth))
    assert differed > 5


@pytest.mark.parametrize("threads", [1, 2])
def test_what_it_calls_proved_is_true(threads, eager_threads):
    wins = 0
    for seed in range(40):
        state = random_game(seed)
        truth, outcomes = oracles.minimax(state), oracles.move_outcomes(state)
        solved = outply.solve(state, threads=threads)
        assert solved.exact and (solved.value, solved.plies) == oracles.value_and_plies(truth)
        assert outcomes[solved.move] == truth
        for depth in (3, 7, 12):
            found = outply.search(state, depth=depth, threads=threads)
            if found.exact:
                assert (found.value, found.plies) == oracles.value_and_plies(truth)
            elif found.plies is not None:
                assert found.value * truth[0] > 0 and abs(truth[0]) >= abs(found.value)
            wins += found.plies is not None
    assert wins > 20


class Brittle(outply.Game):
    pile: int = 60
    passed: int = 0
    marks: list[int] = [0]

    def moves(self):
        return [1, 2, 3]

    def play(self, move):
        self.pile -= move + self.marks[self.passed]
        self.turn = 1 - self.turn

    def is_over(self):
        return self.pile <= 0

    def utility(self):
        return 1 if self.turn else -1

    def play_null(self):
        self.passed, self.turn = 1, 1 - self.turn
        return True


def test_a_fault_after_a_null_move_is_traced(interpret):
    with pytest.raises(outply.RulesError, match=r"(?s)IndexError.*\(null move\)"):
        outply.search(Brittle(), depth=12, interpret=interpret)


def test_several_lines_of_plain_minimax(interpret):
    state = outply.load("connect4", position="4453")
    outcomes = oracles.move_outcomes(state, 3)
    result = outply.search(state, depth=3, lines=3, interpret=interpret)
    found = [result, *result.alternatives]
    assert [(0, each.value) for each in found] == sorted(outcomes.values(), reverse=True)[:3]
    assert all(outcomes[each.move] == (0, each.value) for each in found)
    assert len({each.move for each in found}) == 3
    assert len(outply.search(state, depth=2, lines=99).alternatives) == 6


def test_a_clock_is_shared_among_the_moves():
    from outply.runtime.time_management import Clock

    for clock in (Clock(60), Clock(1, 5), Clock(0.3, 0, 1), Clock(10, 0.1, 40)):
        assert 0 < clock.aim <= clock.limit < clock.seconds
    assert Clock(60, 0, 2).aim > Clock(60).aim < Clock(60, 1).aim
    forced = outply.load("chess", position="7k/8/8/8/8/8/r7/K6r w")
    assert outply.search(forced, clock=(3600, 10)).depth == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"without": ["nul_move"]}, "Did you mean 'null_move'"),
        ({"clock": -1}, "seconds left"),
        ({"clock": (1, 0, 0)}, "moves to go"),
        ({"lines": 0}, "lines must be"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(outply.OptionError, match=words):
        outply.search(outply.load("tictactoe"), **options)


class IllegalTactics(Brittle):
    def tactical_moves(self):
        return [4]


class StuckNull(Brittle):
    def play_null(self):
        return True


class WordyGain(Brittle):
    def move_gain(self, move):
        return "much"


@pytest.mark.parametrize(
    ("game", "hook"),
    [(IllegalTactics, "tactical_moves"), (StuckNull, "play_null"), (WordyGain, "move_gain")],
)
def test_check_tests_the_selective_hooks(game, hook):
    (fault,) = outply.check(game(), interpret=True).faults
    assert fault.kind == "hook" and hook in str(fault)


SCALES = [(1e-9, 0), (1e12, 0), (1e-300, 0), (1e300, 0), (1, 1e15), (2**-52, 1)]


def rescaled(state, factor, offset):
    utilities = {-7: -math.inf, 3: math.inf, 0.5: 123456789012.25, -1: -1e-60}
    state.estimates = [factor * each + offset for each in state.estimates]
    state.utilities = [utilities.get(each, each) for each in state.utilities]
    return state


@pytest.mark.parametrize(("factor", "offset"), SCALES)
def test_estimates_keep_their_order_and_value_on_any_scale(interpret, factor, offset):
    others = [name for name in TECHNIQUES if name not in (*SOUND, "quiescence")]
    for seed in range(24):
        state, depth = rescaled(Quiet(**vars(random_game(seed))), factor, offset), 1 + seed % 8
        engine = outply.Engine(without=others, lines=2, memory_mb=1, interpret=interpret)
        best = settled(state, depth)
        result = engine.search(state, depth=depth)
        assert (result.value, result.plies) == oracles.value_and_plies(best), seed
        assert oracles.one_ply_earlier(settled(state.after(result.move), depth - 1)) == best


class Windfall(outply.Game):
    """After any first move, MIN may take one of two gains."""

    gains: list[float]
    plies: int = 0
    lead: float = 0.0

    def moves(self):
        return [0, 1]

    def tactical_moves(self):
        return [0, 1] if self.plies == 1 else []

    def move_gain(self, move):
        return self.gains[move] if self.plies == 1 else 0.0

    def play(self, move):
        self.lead -= self.move_gain(move)
        self.plies += 1
        self.turn = 1 - self.turn

    def is_over(self):
        return self.plies == 400

    def utility(self):
        return 0

    def evaluate(self):
        return self.lead


@pytest.mark.parametrize("scale", [1e-9, 1, 1e12, 1e300])
@pytest.mark.parametrize("depth", [1, 7])
def test_gains_count_on_any_scale(scale, depth):
    result = outply.search(Windfall(gains=[2 * scale, 3 * scale]), depth=depth, interpret=True)
    assert result.value == -3 * scale


class Heaps(outply.Game):
    """A move gains just what it says."""

    heaps: list[int] = []
    lead: int = 0

    def moves(self):
        return [0, -1]

    def tactical_moves(self):
        return [0, -1] if len(self.heaps) > 3 else []

    def play(self, end):
        self.lead += self.heaps.pop(end) * (1 - 2 * self.turn)
        self.turn = 1 - self.turn

    def is_over(self):
        return not self.heaps

    def utility(self):
        return 0

    def evaluate(self):
        return self.lead

    def move_gain(self, end):
        return self.heaps[end]


def test_quiescence_stores_no_bound_that_a_futile_move_would_beat(monkeypatch):
    def quiet_value(state):
        later = (-quiet_value(state.after(end)) for end in state.tactical_moves())
        return max([state.lead * (1 - 2 * state.turn), *later])

    def store(work, ply, depth, bound, score, tag):
        if depth == 0 and bound == UPPER:
            margins.append(int_scores.value_of(score) - quiet_value(work.states[ply]))

    margins, chooser = [], random.Random(0)
    monkeypatch.setattr("outply.algorithms.selective.transposition_table.store", store)
    for _ in range(30):
        outply.search(Heaps(heaps=chooser.choices(range(1, 30), k=9)), depth=1, interpret=True)
    assert len(margins) > 50 and min(margins) >= 0


def test_an_unsettled_or_falling_search_gets_more_of_the_clock():
    from outply.runtime.time_management import Clock

    aim_after = Clock(60).aim_after
    assert aim_after(0, 0) > aim_after(3, 0) > aim_after(9, 0) == aim_after(99, 0) > 0
    assert aim_after(3, 9e99) == aim_after(3, 1) > aim_after(3, 0.1) > aim_after(3, -9e99) > 0


class Misjudged(outply.Structured):
    """Each move costs MAX a tenth, which `evaluate` never sees coming."""

    plies: int = 0
    path: int = 0

    def moves(self):
        return [0, 1]

    def play(self, move):
        self.plies, self.path, self.turn = self.plies + 1, 2 * self.path + move, 1 - self.turn

    def is_over(self):
        return self.plies == 60

    def utility(self):
        return 0

    def evaluate(self):
        return -self.plies / 10

    def in_danger(self):
        return False

    def structures(self):
        return (0,)


def test_correction_history_learns_what_searches_find(interpret):
    search = functools.partial(outply.search, Misjudged(), depth=4, interpret=interpret)
    assert search(without=["correction_history"]).value == -0.4 > search().value


class Zeroed(Heaps):
    def rough_key(self):
        return len(self.heaps) + 8 * self.lead - 12

    def tactical_moves(self):
        return []


def test_a_hash_of_0_gets_its_own_estimate(interpret):
    state = Zeroed(heaps=[-1, 1, 1, 1, 2], lead=3, turn=1)
    assert outply.search(state, depth=1, interpret=interpret).value == 1
