"""The published answers that the benchmarks score in full, here within a budget of nodes.

Each game's own tests have its other published figures, such as its perft counts.
"""

import re

import outply

VERDICTS = {"1-0": 1, "1/2-1/2": 0, "0-1": -1}


def test_win_at_chess(data):
    found = list(outply.analyze(data / "chess" / "wac.epd", nodes=10_000, memory_mb=4))
    assert len(found) == 300 and sum(each.solved for each in found) >= 210


def test_mates_in_four_and_five_are_proved_at_their_length_or_not_at_all(data):
    text = (data / "chess" / "mate-in-1-to-5.epd").read_text()
    proved = 0
    for position, moves in re.findall(r"^(.*) bm #([45]);", text, re.M)[::25]:
        result = outply.solve(outply.load("chess", position), nodes=2_000_000)
        assert not result.exact or result.plies == 2 * int(moves) - 1, position
        proved += result.exact
    assert proved >= 8


def test_backgammons_clear_opening_plays(data):
    table = (data / "backgammon" / "opening-plays.tsv").read_text()
    plays = re.findall(r"^(\d\d)\t(.*)\tclear$", table, re.M)
    for roll, play in plays:
        state = outply.load("backgammon").after(int(roll))
        assert outply.search(state, depth=2).move == state.parse_move(play), roll
    assert len(plays) == 5


def test_checkers_problems_of_up_to_four_pieces_have_the_books_verdicts(data, tmp_path):
    tables, compared = outply.Tables(outply.load("checkers"), tmp_path).build(4), 0
    for name in ("beginner-problems", "gem-problems", "tricks-traps-shots"):
        for problem in (data / "checkers" / f"{name}.pdn").read_text("latin-1").split("[Event "):
            tags = dict(re.findall(r'\[(\w+) "(.*?)"\]', problem))
            if 0 < len(re.findall(r"\d+", tags.get("FEN", ""))) <= 4:
                value, _ = tables.probe(outply.load("checkers", tags["FEN"]))
                assert value == VERDICTS[tags["Result"]], tags
                compared += 1
    assert compared == 49
