"""The built-in games: one conformance suite for all, then published figures for each."""

import collections
import functools
import itertools
import operator
import pickle
import random

import oracles
import pytest

import outply
from outply.core.game import has_secrets, is_selective
from outply.games import BUILT_IN, spec_of
from outply.runtime.chance import has_chance


def playout(state, seed):
    rng = random.Random(seed)
    while not state.is_over():
        yield state
        state = state.after(rng.choice(list(state.moves())))
    yield state


def affordable_depth(state):
    """For an oracle in Python."""
    return next((depth - 1 for depth in (2, 3) if outply.perft(state, depth) >= 1000), 3)


def spread(name, seed):
    states = list(playout(outply.load(name), seed))[:-1]
    return states[:: max(len(states) // 10, 1)]


@pytest.mark.parametrize("name", BUILT_IN)
class TestEveryGame:
    def test_text_and_pickles_round_trip(self, name):
        games = (playout(outply.load(name), seed) for seed in range(10))
        for state in itertools.islice(itertools.chain(*games), 150):
            text = spec_of(state).conventions.position(state)
            assert outply.load(name, position=text) == state
            assert pickle.loads(pickle.dumps(state)) == state
            assert hash(state.copy()) == hash(state)
            assert eval(repr(state), {"outply": outply, type(state).__name__: type(state)}) == state
            for move in [] if state.is_over() else list(state.moves())[:40]:
                assert state.parse_move(state.move_name(move)) == move

    def test_perft_is_pythons(self, name):
        for state in spread(name, 1):
            depth = affordable_depth(state)
            assert outply.perft(state, depth) == oracles.perft(state, depth)

    def test_search_to_a_depth_is_minimax(self, name):
        start = outply.load(name)
        if is_selective(type(start)) or has_chance(start) or has_secrets(start):
            pytest.skip("its search is not minimax")
        for state in spread(name, 2):
            depth = affordable_depth(state)
            result, outcomes = (
                outply.search(state, depth=depth),
                oracles.move_outcomes(state, depth),
            )
            assert result.compiled
            assert outcomes[result.move] == (min if state.turn else max)(outcomes.values())
            assert (result.value, result.plies) == oracles.value_and_plies(outcomes[result.move])


def test_tictactoe_is_a_draw(interpret):
    result = outply.solve(outply.load("tictactoe"), interpret=interpret)
    assert (result.value, result.exact, result.plies, len(result.line)) == (0, True, None, 9)


@pytest.mark.parametrize(("position", "move"), [("XX.OO....", 2), ("XO..O...X", 7)])
def test_tictactoe_wins_and_blocks(position, move):
    state = outply.load("tictactoe", position=position)
    assert outply.solve(state).move == outply.search(state).move == move


def test_tictactoe_has_the_published_number_of_nodes():
    assert sum(outply.perft(outply.load("tictactoe"), depth) for depth in range(11)) == 549946


@pytest.mark.parametrize(
    ("position", "lines"), [("....X....", 4), (".O..X....", 2), ("O...X....", 1)]
)
def test_tictactoe_counts_open_lines(position, lines):
    assert outply.load("tictactoe", position=position).evaluate() == lines


def test_nim_follows_boutons_theorem():
    engine = outply.Engine()
    for heaps in itertools.combinations_with_replacement(range(1, 7), 3):
        result = engine.solve(outply.load("nim", heaps=heaps))
        assert result.value == (1 if functools.reduce(operator.xor, heaps) else -1)
    assert outply.solve(outply.load("nim")).move == (0, 2)


# John Tromp's table of values: 0 is a draw, -1 a win for the second player.
@pytest.mark.parametrize(("width", "height"), list(itertools.product((4, 5, 6), repeat=2)))
def test_connect4_values_up_to_6x6(width, height):
    result = outply.solve(outply.load("connect4", width=width, height=height))
    assert result.exact
    assert result.value == (-1 if (width, height) in ((6, 4), (6, 6)) else 0)
    if (width, height) == (6, 4):
        assert result.plies == len(result.line) == 24


def test_connect4_has_the_published_number_of_positions():
    layer, sizes = {outply.load("connect4")}, []
    for _ in range(6):
        layer = {state.after(move) for state in layer for move in state.moves()}
        sizes.append(len(layer))
    assert sizes == [7, 49, 238, 1120, 4263, 16422]  # OEIS A212693


def four_in_a_row(state):
    """Read from the picture, so that it owes nothing to the bitboards."""
    rows = [row.split() for row in str(state).splitlines()[:-1]]
    cells = collections.defaultdict(lambda: ".")
    cells.update({(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)})
    return any(
        all(cells[x + step * dx, y + step * dy] == mark for step in range(4))
        for (x, y), mark in list(cells.items())
        for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))
        if mark != "."
    )


SIZES = [
    (7, 6),
    (8, 7),
    (9, 6),
    (5, 5),
    (7, 5),
    (4, 15),
    (12, 4),
    (16, 3),
    (32, 1),
    (1, 63),
    (2, 2),
]


@pytest.mark.parametrize(("width", "height"), SIZES)
def test_connect4_rules_at_any_size(width, height):
    for seed in range(10):
        for state in playout(outply.load("connect4", width=width, height=height), seed):
            assert (state.is_over() and state.utility() != 0) == four_in_a_row(state)
        assert outply.load("connect4", state.position(), width=width, height=height) == state


def late_positions(width, height, empty_cells, count):
    """Reached without overlooking a win, so that play lasts."""
    for seed in range(count):
        rng, state = random.Random(seed), outply.load("connect4", width=width, height=height)
        while state.max_plies_left() > empty_cells and not state.is_over():
            state = state.after(rng.choice(list(state.candidate_moves())))
        if not state.is_over():
            yield state


@pytest.mark.parametrize(("width", "height"), [(7, 6), (8, 7), (5, 5), (7, 5), (4, 15), (12, 4)])
def test_connect4_hooks_tell_the_truth(width, height):
    @functools.cache
    def truth(state):
        if state.is_over():
            return state.utility(), 0
        outcomes = {
            move: oracles.one_ply_earlier(truth(state.after(move))) for move in state.moves()
        }
        utility, rest = best = (min if state.turn else max)(outcomes.values())
        low, high = state.value_bounds()
        assert low <= utility <= high
        assert best in [outcomes[move] for move in state.candidate_moves()]
        assert not utility or state.soonest_win(int(utility < 0)) <= abs(rest)
        assert not utility or state.latest_win(int(utility < 0)) >= abs(rest)
        assert by_key.setdefault(state.table_key(), best) == best
        return best

    by_key = {}
    states = list(late_positions(width, height, 11, 600))[:12]
    assert states
    for state in states:
        result = outply.solve(state, interpret=(width, height) not in ((7, 6), (8, 7), (4, 15)))
        assert (result.value, result.plies) == oracles.value_and_plies(truth(state))


@pytest.mark.parametrize(
    ("name", "count"),
    [("L3_R1", 200), ("L2_R1", 200), ("L2_R2", 100), ("L1_R1", 100), ("L1_R2", 20), ("L1_R3", 3)],
)
@pytest.mark.parametrize("threads", [1, 2])
def test_connect4_scores_of_pons(data, name, count, threads):
    for line in (data / "connect4" / f"Test_{name}").read_text().splitlines()[:count]:
        position, score = line.split()
        state = outply.load("connect4", position=position)
        result = outply.solve(state, threads=threads)
        winners_stones = (len(position) + (result.plies or 0) + 1) // 2
        assert result.exact
        assert result.value * (1 - 2 * state.turn) * (22 - winners_stones) == int(score)


def test_connect4_keeps_the_order_of_its_position_text():
    state = outply.load("connect4", position="4453")
    assert state.after(1).position() == "44531"
    assert state == outply.load("connect4", position="5 3, 4 4")
    state.play(7)
    assert state.position() == "44537"


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("tictactoe", {"position": "XX.OZ...."}, "Character 5 .* is 'Z'"),
        ("tictactoe", {"position": "XO."}, "3 cells"),
        ("tictactoe", {"position": "XXX......"}, "3 X and 0 O"),
        ("tictactoe", {"position": "XXXOO.O.."}, "after X had won"),
        ("nim", {"position": "3 -4 5"}, "Heap 1 is '-4'"),
        ("nim", {"position": ""}, "1 to 64 heap sizes"),
        ("nim", {"heaps": "345"}, "heaps must be a list"),
        ("connect4", {"position": "4483"}, "Move 3 .* is '8', but the columns are 1 to 7"),
        ("connect4", {"position": "4x"}, "Move 2 .* is 'x'"),
        ("connect4", {"position": "1111111"}, "Move 7 .* full"),
        ("connect4", {"position": "12121212"}, "Move 8 .* over"),
        ("connect4", {"position": "32164625 11"}, "Character 9 "),
        ("connect4", {"width": 9, "height": 7}, "72 bits"),
        ("connect4", {"width": 0}, "width must be"),
        ("connect4", {"widht": 5}, "Did you mean 'width'"),
        ("conect4", {}, "Did you mean 'connect4'"),
    ],
)
def test_bad_input_names_its_cause(name, options, words):
    with pytest.raises(outply.OutplyError, match=words):
        outply.load(name, **options)
