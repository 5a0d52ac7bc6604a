"""The end of a game of Go: seki, nakade and the count, on positions from the textbooks."""

import random

import pytest
from inputs import go

import outply
from outply.engine import adjudication

CORNER = "XXXXXXXXX XXXX.X.X. XXXXXXXXX OOOOOOOOO .O.O.O.O. OOOOOOOOO"
HALVES = "OOOOOXXXX O.O.OX.X. " * 2 + "OOOOOXXXX"
# The rows, from the top. Living stones are X and O, dead ones x and o, and those in seki B and W.
# Neutral points are *, and the eyes of a seki are b and w.
POSITIONS = {
    "three in a row of five": f"*BBB*WXXX WWWWWWXXX XXXXXXXXX {CORNER}",
    "four in a row of six": f"*BBBB*WXX WWWWWWWXX XXXXXXXXX {CORNER}",
    "three against four": f"OOOB*WXXX OOOB*WXXX OOOBWWXXX OOOOXXXXX {HALVES}",
    "one eye each": f"bB*WwWXXX BBBWWWXXX OOOXXXXXX OOOOOXXXX {HALVES}",
    "an eye of two points each": f"bbB*WwwWX BBBBWWWWX OOOOXXXXX OOOOOXXXX {HALVES}",
    "an eye against none": f".X.ooXXXX XXXooXXXX OOOXXXXXX OOOOOXXXX {HALVES}",
    "two in a row of four": f".XX.oXXXX oooooXXXX XXXXXXXXX {CORNER}",
    "three that make a square": f"XX.oXXXXX X.ooXXXXX ooooXXXXX {CORNER}",
    "three in a bulky five": f"ooXX.oXXX ooX.ooXXX ooooooXXX {CORNER}",
    "four that make a bulky five": f"oXXoooXXX o.XX.oXXX ooooooXXX {CORNER}",
    "bent four in the corner": f"XX.oXXXXX XoooXXXXX .oXXXXXXX ooXXXXXXX {CORNER[10:]}",
}


def marks_of(name):
    rows = POSITIONS[name].split()
    return {f"{x}{9 - y}": rows[y][at] for y in range(9) for at, x in enumerate("ABCDEFGHJ")}


def marked(marks, kinds):
    return {name for name, mark in marks.items() if mark in kinds}


def board(marks, **parameters):
    black, white = (",".join(sorted(marked(marks, kinds))) for kinds in ("XxB", "OoW"))
    return go(f"B={black} W={white}", **parameters)


def count(marks, rules):
    """Black's lead, from the marks. A plain empty point goes to the nearest living stones."""
    lead = 0
    for name, mark in marks.items():
        if mark == ".":
            living = marked(marks, "XO")
            mark = marks[min(living, key=lambda stone: distance(name, stone))].replace("X", "+")
        by_area = {"+": 1, "X": 1, "B": 1, "b": 1, "o": 1, "O": -1, "W": -1, "w": -1, "x": -1}
        by_territory = {"+": 1, "o": 2, "x": -2, "O": -(marks[name] == ".")}
        lead += (by_territory if rules == "japanese" else by_area).get(mark, 0)
    return lead


def distance(one, other):
    across = "ABCDEFGHJ".index(one[0]) - "ABCDEFGHJ".index(other[0])
    return abs(across) + abs(int(one[1]) - int(other[1]))


@pytest.mark.parametrize("rules", ["chinese", "japanese"])
@pytest.mark.parametrize("name", POSITIONS)
def test_seki_is_told_from_nakade_and_counted(name, rules):
    marks = marks_of(name)
    state = board(marks, komi=0, rules=rules)
    judgement = adjudication.adjudicator(state).count
    for status, kinds in (("dead", "xo"), ("seki", "BW")):
        found = {state.move_name(stone) for chain in judgement.chains[status] for stone in chain}
        assert found == marked(marks, kinds)
    assert judgement.margin == count(marks, rules)


@pytest.mark.parametrize("name", ["three in a row of five", "three against four", "one eye each"])
@pytest.mark.parametrize("turn", "BW")
def test_the_engine_keeps_a_seki_that_wins_by_half_a_point(name, turn):
    marks, sign = marks_of(name), 1 if turn == "B" else -1
    state = board(marks, komi=count(marks, "chinese") - sign / 2)
    state.set_up(f"turn={turn}")
    result = outply.search(state, nodes=1000)
    assert sign * result.value > 0.5 and marks.get(state.move_name(result.move)) != "*"
    assert adjudication.fitting_moves(state, clean_up=False) == [state.parse_move("pass")]


def test_playouts_give_up_a_dead_shape_to_kill():
    rng, kills = random.Random(0), 0
    for _ in range(20):
        state = board(marks_of("three in a bulky five"))
        while not state.is_over():
            state.play(state.playout_move(rng.getrandbits(48)))
        kills += "O" not in "".join(state.diagram().splitlines()[:3])
    assert kills >= 14


def test_the_search_counts_territory_under_japanese_rules():
    """Black leads by far in stones, but has three points of territory to White's five."""
    marks = marks_of("three in a row of five")
    values = [
        outply.search(board(marks, komi=6.5, rules=rules), nodes=500).value
        for rules in ("chinese", "japanese")
    ]
    assert values[0] > 0.5 and values[1] < -0.5


@pytest.mark.parametrize(
    ("name", "rules"),
    [("kisei-1976", "japanese"), ("kisei-1976", "chinese"), ("handicap4-passes", "japanese")],
)
def test_real_games_get_their_recorded_result(data, name, rules):
    """The Kisei game stops before the neutral points are filled. The other names its rules."""
    state = go((data / "go" / f"19x19-{name}.sgf").read_text(), rules=rules)
    assert adjudication.adjudicator(state).margin() == -6.5
