"""The game of hidden armies: its rules, its set-ups and its secrets."""

import collections
import itertools
import random

import pytest

import outply

RANKS = "YSNELCJOGM"


def position(turn="r", army="classic", **pieces):
    """Both flags are in corners, unless they are given."""
    if "F" not in pieces.values():
        pieces["j1"] = "F"
    if "f" not in pieces.values():
        pieces["j10"] = "f"
    rows = ("".join(pieces.get(f"{x}{y}", ".") for x in "abcdefghij") for y in range(10, 0, -1))
    return outply.load("hidden_army", f"{'/'.join(rows)} {turn}", army=army)


def after(state, moves):
    for name in moves.split():
        state = state.after(state.parse_move(name))
    return state


def names(state):
    return set(map(state.move_name, state.moves()))


def test_every_fight():
    for attacker, defender in itertools.product(RANKS, RANKS + "B"):
        state = after(position(a4=attacker, a5=defender.lower(), e1="E", e10="e"), "a4-a5")
        if defender == "B":
            winner = attacker if attacker == "N" else "b"
        elif attacker + defender == "YM" or RANKS.index(attacker) > RANKS.index(defender):
            winner = attacker
        else:
            winner = "" if attacker == defender else defender.lower()
        marks = "'!" if winner.isupper() else "!"
        assert state.position().split("/")[5] == (f"{winner}{marks}9" if winner else "10")


def test_a_scout_runs_and_strikes_and_shows_itself():
    state = position(c2="S", c1="B", a2="e", e2="B", h8="s")
    assert names(state) == {"c2-c3", "c2-c4", "c2-b2", "c2-a2", "c2-d2"}
    assert "r2" in after(state, "c2-c4").view_text(1) and "r2" not in after(
        state, "c2-c3"
    ).view_text(1)


@pytest.mark.parametrize(
    ("pieces", "moves", "utility"),
    [
        ({"j9": "Y", "a9": "m"}, "j9-j10", 1),
        ({"a4": "M", "a5": "g"}, "a4-a5", 1),
        ({"a4": "G", "a5": "m"}, "a4-a5 a5-a6", -1),
        ({"a4": "M", "a5": "m"}, "a4-a5", 0),
        ({"a4": "M", "a10": "m", "a9": "b", "b10": "b"}, "a4-a5", 1),
    ],
)
def test_how_a_game_ends(pieces, moves, utility):
    state = after(position(**pieces), moves.split()[0])
    state = state if state.is_over() else after(state, moves.split()[1])
    assert state.is_over() and state.utility() == utility


def test_a_game_without_fights_is_drawn():
    state = outply.load("hidden_army", position(a1="M", a10="m").position(), max_quiet=4)
    assert not after(state, "a1-a2 a10-a9 a2-a3").is_over()
    assert after(state, "a1-a2 a10-a9 a2-a3 a9-a8").is_over() and state.utility() == 0


def test_the_two_squares_rule():
    state = after(position(a1="M", e1="S", a10="m"), "a1-a2 a10-b10 a2-a1 b10-c10 a1-a2 c10-d10")
    assert "a2-a1" not in names(state) and "a2-a3" in names(state)
    assert "a2-a1" in names(after(state, "e1-e2 d10-e10"))
    with pytest.raises(outply.IllegalMoveError, match="two-squares rule"):
        state.parse_move("a2-a1")
    # This scout has crossed between the 3rd row and the 4th three times.
    state = after(position(e1="S", a10="m"), "e1-e5 a10-a9 e5-e2 a9-a8 e2-e4 a8-a7")
    assert {x for x in names(state) if x.startswith("e4-e")} == {f"e4-e{y}" for y in range(5, 11)}


def test_the_chasing_rule():
    lap = "a1-a2 b2-b3 a2-b2 b3-a3 b2-b3 a3-a2 b3-a3 a2-b2"
    state = after(position(a1="M", b2="e", h1="S", h10="s"), lap)
    assert "a3-a2" not in names(state) and "a3-b3" in names(state)
    with pytest.raises(outply.IllegalMoveError, match="chasing rule"):
        state.parse_move("a3-a2")
    assert "a3-a2" in names(after(state, "h1-h2 h10-h9"))
    assert outply.load("hidden_army", state.position()) == state
    # To step straight back is left to the two-squares rule, which binds the chaser first.
    state = after(position(a1="M", b2="e"), "a1-a2 b2-b1 a2-a1 b1-b2 a1-a2 b2-b1")
    assert names(state) == {"a2-a3", "a2-b2"}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("b2-b3", "b2 has none of your pieces"),
        ("j1-j2", "a flag never moves"),
        ("c4-c5", "c5 is a lake"),
        ("c4-a4", "a marshal moves one square"),
        ("c4-d5", "along a row or a column"),
        ("e4-b4", "c4 is in the way"),
        ("e4-c4", "c4 is your own"),
        ("forward", "write two squares"),
    ],
)
def test_an_illegal_move_says_why(text, reason):
    with pytest.raises(outply.IllegalMoveError, match=reason):
        position(c4="M", e4="S", a9="m").parse_move(text)


@pytest.mark.parametrize(
    ("pieces", "reason"),
    [
        ({"a1": "M", "a2": "M"}, "Red has 2 of the rank marshal"),
        ({"c5": "M"}, "c5, which is a lake"),
        ({"a1": "B'"}, "a bomb that has moved"),
        ({"a3": "X"}, "Row 3 has 'X'"),
    ],
)
def test_a_bad_position_is_named(pieces, reason):
    with pytest.raises(outply.PositionError, match=reason):
        position(**pieces)


@pytest.mark.parametrize(("army", "count"), [("classic", 40), ("barrage", 8)])
def test_the_engines_set_ups_are_varied_and_sensible(army, count):
    rows, set_ups = collections.Counter(), set()
    for seed in range(30):
        state = outply.load("hidden_army", army=army)
        while state.turn == 0:
            state = state.after(outply.search(state, nodes=8, seed=seed).move)
        own = state.position().split()[0].split("/")[6:]
        assert sum(map(str.isupper, "".join(own))) == count
        set_ups.add("/".join(own))
        rows[next(row for row in range(4) if "F" in own[-1 - row])] += 1
    assert len(set_ups) == 30 and rows[0] > 20


def test_any_set_up_can_be_made_and_the_other_side_sees_none_of_it():
    start = outply.load("hidden_army", army="barrage")
    states = [after(start, "ready"), after(start, "draft ready")]
    swap = next(x for x in sorted(names(start)) if x.startswith("swap"))
    states.append(after(start.after(start.parse_move(swap)), "ready"))
    assert len({x.position() for x in states}) == 3
    assert len({(x.view(1), x.view_text(1)) for x in states}) == 1


@pytest.mark.parametrize("army", ["classic", "barrage"])
def test_two_games_with_one_view_give_one_answer(army):
    """Blue has swapped two pieces that then stay where they are."""
    rng, start = random.Random(1), after(outply.load("hidden_army", army=army), "ready")
    one, line = after(start, "ready"), []
    while len(line) < 30:
        one = one.after(move := rng.choice(list(one.moves())))
        line.append(move)
    for swap in sorted(x for x in names(start) if x.startswith("swap")):
        other = after(start.after(start.parse_move(swap)), "ready")
        for move in itertools.takewhile(lambda x: x in other.moves(), line):  # noqa: B023
            other = other.after(move)
        if other.view(0) == one.view(0):
            break
    assert other.view_text(0) == one.view_text(0) and other != one
    for algorithm in ("auto", "ismcts"):
        found = [outply.search(x, nodes=100, seed=2, algorithm=algorithm) for x in (one, other)]
        assert (found[0].move, found[0].value) == (found[1].move, found[1].value)
        assert found[0].compiled


def test_guesses_keep_what_is_known():
    state, rng = after(outply.load("hidden_army"), "ready ready"), random.Random(2)
    for _ in range(300):
        state = state.after(rng.choice(list(state.moves())))
    for _ in range(50):
        (guess := state.copy()).resample(0, rng.getrandbits(48))
        assert guess.view_text(0) == state.view_text(0) and guess != state
        assert outply.load("hidden_army", guess.position()).unshown == state.unshown


def test_with_no_secret_left_the_exact_search_takes_over():
    state = position(j8="S'!", a1="m'!", i10="b!")
    result = outply.search(state)
    assert (state.move_name(result.move), result.exact, result.plies) == ("j8-j10", True, 1)
