"""Backgammon, against GNU Backgammon and published figures."""

import functools
import os
import random

import pytest
from conftest import oracle

import outply
from outply.games.backgammon import bearoff, ids, plays

POSITIONS = int(os.environ.get("OUTPLY_BACKGAMMON_POSITIONS", 4000))


def position_id(own, other):
    """From each side's {point: checkers}."""
    sides = [
        functools.reduce(lambda held, pile: plays.added(held, *pile), side.items(), (0, 0))
        for side in (own, other)
    ]
    return ids.write(*sides)


def board(own, other, roll=""):
    return outply.load("backgammon", f"{position_id(own, other)} {roll}")


def counts(state, side):
    return [plays.count(state.checkers(side), point) for point in range(1, 26)]


def random_sides(rng):
    """Crowded or sparse; on the bar, in the open or bearing off."""
    sides = [{}, {}]
    for side, other in (sides, sides[::-1]):
        top = rng.choice([3, 6, 6, 7, 12, 25, 25, 25])
        points = [x for x in range(1, top + 1) if 25 - x not in other] or [25]
        points = rng.sample(points, min(len(points), rng.randint(1, 9))) + [25] * (
            rng.random() < 0.15
        )
        for point in rng.choices(points, k=rng.choice([1, 2, 3, 8, 15, 15, 15])):
            side[point] = side.get(point, 0) + 1
    return sides


def test_legal_plays_are_gnu_backgammons():
    gnubg, rng, kinds = oracle("gnubg_nn"), random.Random(0), set()
    for _ in range(POSITIONS):
        own, other = random_sides(rng)
        dice = rng.randint(1, 6), rng.randint(1, 6)
        state = outply.load("backgammon")
        state.roller, state.roll = 0, 0
        for side, piles in enumerate((own, other)):
            held = functools.reduce(lambda x, pile: plays.added(x, *pile), piles.items(), (0, 0))
            state.place(side, plays.added(held, 0, 15 - sum(piles.values())))
        theirs = gnubg.moves([counts(state, 1), counts(state, 0)], *dice)
        theirs = sorted(list(map(list, gnubg.board_from_position_key(key))) for key in theirs)
        state.play(10 * dice[0] + dice[1])
        ours = []
        for move in state.moves():
            later = state.copy()
            later.play(move)
            ours += [[counts(later, 1), counts(later, 0)]] if move else []
        assert sorted(ours) == theirs, state.position()
        kinds.add(((move.bit_length() + 7) // 8, 25 in own, max(own) <= 6))
    assert len(kinds) == 15


def test_every_play_reads_back_in_any_order():
    rng = random.Random(1)
    for _ in range(150):
        state = board(*random_sides(rng), f"{rng.randint(1, 6)}{rng.randint(1, 6)}")
        for move in state.moves()[:20]:
            words = state.move_name(move).split()
            assert state.parse_move(" ".join(rng.sample(words, len(words))).upper()) == move


def test_compiled_rules_count_as_the_interpreters_do():
    rng = random.Random(2)
    for _ in range(15):
        state = board(*random_sides(rng))
        assert outply.perft(state, 2) == outply.perft(state, 2, interpret=True)


def test_published_ids(data):
    for line in (data / "backgammon" / "position-ids.tsv").read_text().splitlines()[1:]:
        name, *sides = line.split("\t")
        own, other = (dict(map(int, pile.split(":")) for pile in x.split()) for x in sides)
        state = outply.load("backgammon", name)
        assert state.position() == position_id(own, other) == name
        assert counts(state, 0) == [own.get(point, 0) for point in range(1, 26)]


def test_the_opening_roll_and_the_id_after_a_play():
    start = outply.load("backgammon")
    assert len(start.moves()) == 30
    state = start.after(start.parse_move("13"))
    assert (state.turn, state.position()) == (1, "4HPwATDgc/ABMA 31")
    later = state.after(state.parse_move("6/5 8/5"))
    assert (later.position(), later.roller, len(later.moves())) == ("sGfwATDgc/ABMA", 0, 21)
    assert sum(map(later.odds, later.moves())) == 36


@pytest.mark.parametrize(
    ("own", "other", "roll", "text", "name"),
    [
        ({25: 1, 13: 2}, {3: 1}, "32", "13/11, Bar/22", "bar/22* 13/11"),
        ({13: 4}, {1: 2}, "22", "13/11 13/11 11/9 11/9", "13/9(2)"),
        ({24: 1}, {7: 1}, "65", "24/13", "24/13"),
        ({24: 1}, {7: 1}, "65", "24/18 18/13", "24/18*/13"),
        ({6: 1, 3: 2}, {1: 2}, "63", "3/0 6/off", "6/off 3/off"),
        ({25: 1}, {6: 2}, "66", "pass", "pass"),
    ],
)
def test_notation(own, other, roll, text, name):
    state = board(own, other, roll)
    assert state.move_name(state.parse_move(text)) == name


@pytest.mark.parametrize(
    ("own", "other", "roll", "text", "rule"),
    [
        ({25: 1, 13: 2}, {1: 2}, "32", "13/10 13/11", "bar must enter"),
        ({13: 2}, {15: 2}, "32", "13/10 13/11", "point 10 is blocked"),
        ({13: 2}, {1: 2}, "32", "13/10", "both dice"),
        ({13: 1}, {20: 2}, "62", "13/11", "the larger"),
        ({13: 1, 3: 1}, {1: 2}, "32", "3/off 13/11", "must be home"),
        ({6: 1, 3: 1}, {1: 2}, "51", "3/off 6/5", "none stands higher"),
        ({13: 2}, {1: 2}, "32", "12/9 13/11", "no checker"),
        ({13: 2}, {1: 2}, "32", "13/7", "no way to play"),
        ({13: 2}, {1: 2}, "33", "13/10(2)", "4 steps"),
        ({24: 1}, {7: 1, 6: 1}, "65", "24/13", "could mean"),
        ({13: 2}, {1: 2}, "32", "13 to 8", "Cannot read"),
    ],
)
def test_an_illegal_play_says_which_rule(own, other, roll, text, rule):
    with pytest.raises(outply.IllegalMoveError, match=rule):
        board(own, other, roll).parse_move(text)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("4HPwATDgc/AB", "14 characters"),
        ("4HPwATDgc_ABMA", "no '_'"),
        ("4HPwATDgc/ABMA 71", "a roll"),
        (position_id({6: 9, 5: 7}, {1: 1}), "16 checkers"),
        (position_id({6: 1}, {19: 1}), "Both sides have checkers"),
    ],
)
def test_a_bad_id_says_which_rule(text, rule):
    with pytest.raises(outply.PositionError, match=rule):
        outply.load("backgammon", text)


@pytest.mark.parametrize(("other", "stake"), [({6: 14}, 1), ({18: 15}, 2), ({19: 1, 1: 14}, 3)])
def test_gammons(other, stake):
    state = board({1: 1}, other, "21")
    assert state.after(state.parse_move("1/off")).utility() == stake


def test_the_bear_off_table_follows_from_the_rules():
    @functools.cache
    def rolls(name):
        start, total = outply.load("backgammon", name), 1
        for state, odds in ((start.after(roll), start.odds(roll)) for roll in start.moves()):
            afters = [counts(state.after(move), 0) for move in state.moves()]
            names = (position_id(dict(enumerate(x, 1)), {1: 1}) for x in afters)
            total += min(map(rolls, names)) * odds / 36 if all(map(any, afters)) else 0
        return total

    assert len(bearoff.MEANS) == 54264
    state = board({6: 1, 4: 2, 1: 1}, {1: 1})
    chances = state.rolls_to_bear_off(0)
    assert sum(count * chance for count, chance in enumerate(chances)) == pytest.approx(
        rolls(state.position())
    )
    assert board({6: 1}, {1: 1}).rolls_to_bear_off(0) == pytest.approx((0, 27 / 36, 9 / 36))


def test_the_bear_off_table_is_gnu_backgammons():
    gnubg, rng = oracle("gnubg_nn"), random.Random(3)
    for _ in range(200):
        points = rng.choices(range(1, 7), k=rng.randint(1, 15))
        home = [points.count(point) for point in range(1, 7)]
        theirs = gnubg.bearoff_probabilities(tuple(home))
        ours = board(dict(enumerate(home, 1)), {1: 1}).rolls_to_bear_off(0)
        means = [sum(n * p for n, p in enumerate(each)) for each in (ours, (0, *theirs))]
        assert means[0] == pytest.approx(means[1], abs=0.002)


def test_pruning_keeps_the_value():
    state = board({8: 2, 6: 3, 13: 1}, {20: 1, 6: 2, 4: 2}, "52")
    pruned, plain = (outply.search(state, depth=3, without=x) for x in ((), ["star1", "star2"]))
    assert pruned.value == pytest.approx(plain.value, abs=1e-12) and pruned.nodes < plain.nodes


def test_a_last_roll_is_solved_and_the_opening_is_refused():
    assert outply.solve(board({6: 1}, {1: 1})).value == pytest.approx(2 * 27 / 36 - 1)
    with pytest.raises(outply.LimitError, match="Use search"):
        outply.solve(outply.load("backgammon"))


def test_plays_are_quoted_on_the_command_line_and_listed_apart(cli):
    moves = "31 '8/5 6/5' 65"
    done = cli("play", "backgammon", "--moves", moves, "--interpret", stdin=b"moves\nresign\n")
    assert "Moves: 24/13 | " in done.stdout and "O resigns." in done.stdout, done.stderr
