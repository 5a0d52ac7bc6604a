"""Checkers: rules against published counts and pydraughts; FEN, moves and PDN."""

import json
import random
import re

import pytest
from conftest import oracle

import outply
from outply.formats import pgn
from outply.games.checkers.spec import CheckersPdn
from outply.interop.records.replay import replay

PERFT = [7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564, 85242128, 388623673]
"""OEIS A133046."""
THREE_ROUTES = "B:W6,7,8,14,15,16,22,23,24:BK2"


def checkers(position=None, moves="", **parameters):
    state = outply.load("checkers", position, **parameters)
    for name in moves.split():
        state = state.after(state.parse_move(name))
    return state


def names(state):
    return sorted(map(state.move_name, state.moves()))


def routes(state):
    return sorted([*map(int, re.findall(r"\d+", name))] for name in names(state))


def test_perft():
    assert [outply.perft(checkers(), depth) for depth in range(1, 13)] == PERFT


def test_legal_moves_are_those_of_pydraughts():
    draughts, chooser = oracle("draughts"), random.Random(0)
    for _ in range(12):
        state, board = checkers(), draughts.Board("english")
        while not state.is_over():
            theirs = {tuple(move.steps_move): move for move in board.legal_moves()}
            assert routes(state) == sorted(map(list, theirs)), state.position()
            route = chooser.choice(sorted(theirs))
            state = state.after(state.parse_move("-".join(map(str, route))))
            board.push(theirs[route])
        assert checkers(board.fen) == state


@pytest.mark.parametrize(
    ("position", "legal"),
    [
        ("B:W14,22:B9,1", ["9x18x25"]),  # Forced, and to its end.
        ("B:W26,27:B22", ["22x31"]),  # Crowning ends the move.
        ("B:W26,27:BK22", ["22x31x24"]),
        ("B:W10:B14", ["14-17", "14-18"]),  # A man takes only forwards.
        ("B:W6,7,14,15:BK2", ["2x11x18x9x2", "2x9x18x11x2"]),  # Two routes are two moves.
    ],
)
def test_captures(position, legal):
    assert names(checkers(position)) == legal


def test_a_man_is_crowned():
    assert checkers("B:W26,27:B22", "22x31").position() == "W:W27:BK31"


def test_endings():
    assert checkers("B:W14:B9", "9x18").ending() == "no pieces left"
    blocked = checkers("B:W32:B28")
    assert (blocked.ending(), blocked.utility()) == ("no move left", -1)
    shuffle = "1-5 32-28 5-1 28-32 "
    assert not checkers("B:WK32:BK1", shuffle + "1-5 32-28 5-1").is_over()
    repeated = checkers("B:WK32:BK1", shuffle * 2)
    assert (repeated.ending(), repeated.utility()) == ("threefold repetition", 0)


def test_forty_moves_each_without_progress_draw():
    late = "B:WK32:BK1,3:H79"
    assert checkers(late, "1-5").ending() == "the forty-move rule"
    assert checkers(late, "1-5").utility() == 0
    assert not checkers(late, "3-7 32-28").is_over()


def test_the_textbook_evaluation():
    assert checkers("B:WK32,21,22:BK1,K2", weights="textbook").evaluate() == 10 - 7


def test_the_evaluation_is_the_same_for_both_sides():
    chooser, state = random.Random(1), checkers()
    while not state.is_over():
        turn, white, black = state.position().split(":")
        white, black = (
            re.sub(r"\d+", lambda n: str(33 - int(n[0])), x[1:]) for x in (white, black)
        )
        turned = checkers(f"{'W' if turn == 'B' else 'B'}:W{black}:B{white}")
        assert turned.evaluate() == pytest.approx(-state.evaluate())
        state = state.after(chooser.choice(state.moves()))


def test_captures_are_searched_to_quiet():
    """15-18 offers a man, and then takes two."""
    state = checkers("B:W23,22,31,21:B15,14,9,10,6", weights="textbook")
    for move in state.moves():
        quiet = outply.search(state, depth=1, moves=[move]).value
        assert quiet == settled(state.after(move))
    assert any(settled(state.after(m)) != state.after(m).evaluate() for m in state.moves())


def settled(state):
    if "x" not in names(state)[0]:
        return state.evaluate()
    return (min if state.turn else max)(settled(state.after(move)) for move in state.moves())


@pytest.mark.parametrize(
    "text", ["W:W31,27,19:B17,12,K5.", ' "w : b k5,12,17 : w 19,27,31" ', "W:W19,27,31:RK5,12,17"]
)
def test_fens_as_people_write_them(text):
    assert checkers(text).position() == "W:W19,27,31:BK5,12,17"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "Write who moves"),
        ("B:W21", "must list"),
        ("B:W21:B33", "no square from 1 to 32"),
        ("B:W21:B21", "Square 21 has two pieces"),
        ("B:W21:B30", "would have been crowned"),
        ("B:W20-32:B1", "White has 13 pieces"),
        ("B:W21:W22", "One list starts with W"),
    ],
)
def test_an_impossible_fen_says_why(text, reason):
    with pytest.raises(outply.PositionError, match=reason):
        checkers().set_position(text)


def test_an_ambiguous_capture_lists_the_candidates():
    state = checkers(THREE_ROUTES)
    with pytest.raises(outply.IllegalMoveError) as caught:
        state.parse_move("2x4")
    assert {"2x11x4", "2x9x18x11x4", "2x9x18x27x20x11x4"} < set(
        re.findall(r"[\dx]+", str(caught.value))
    )
    assert state.move_name(state.parse_move("2x9x27x4")) == "2x9x18x27x20x11x4"
    assert state.move_name(state.parse_move("2x11x4")) == "2x11x4"


def test_a_missed_capture_is_named():
    with pytest.raises(outply.IllegalMoveError, match=r"must be made.*9x18x25"):
        checkers("B:W14,22:B9,1").parse_move("1-5")


def test_public_games_replay_or_pydraughts_rejects_them_too(data):
    draughts, count, impossible = oracle("draughts"), 0, []
    paths = sorted((data / "checkers").glob("*.pdn"))
    for path in paths:
        for record in pgn.read(path.read_text("latin-1").splitlines(), CheckersPdn.dialect):
            count += 1
            try:
                replay(record, checkers())
            except outply.LoadError as error:
                if "would have been crowned" in str(error):  # pydraughts checks no position.
                    impossible.append(record.position)
                else:
                    assert f"'{rejected_by(draughts, record)}'" in str(error), path.name
    # By their Event tags, of which one game has two.
    assert count == sum(path.read_bytes().count(b"[Event ") for path in paths) - 1 > 1000
    assert impossible == ["W:W18,K15,1:BK30,K26,2."]


def rejected_by(draughts, record):
    board = draughts.Board("english", (record.position or "startpos").rstrip("."))
    for name in record.moves:
        ends = [f"{m.steps_move[0]}x{m.steps_move[-1]}" for m in board.legal_moves()]
        if ends.count(name) > 1:  # It would guess.
            return name
        try:
            board.push(draughts.Move(board, pdn_move=name))
        except (KeyError, ValueError, TypeError, IndexError):
            return name
    return None


def test_one_bad_game_is_reported_and_the_others_are_read(write):
    path = write(
        "games.pdn",
        f"""
        [Event "good"]
        1. 11-15 22-18 2. 15x22 25x18 1/2-1/2

        [Event "illegal"]
        1. 11-15 22-18
        2. 9-13 0-1

        [FEN "{THREE_ROUTES}"]
        1. 2x4 *

        [FEN "W:W14:B9,1"]
        1... 14 x 5 2-0
        """,
    )
    good, illegal, ambiguous, last = outply.analyze(path, depth=2)
    assert [move.name for move in good.moves] == ["11-15", "22-18", "15x22", "25x18"]
    assert re.search(r"line 6.*9-13", illegal.error)
    assert "2x9x18x11x4" in ambiguous.error
    assert (last.result, last.moves[0].name) == ("1-0", "14x5")


def test_a_match_writes_pdn_that_analyze_and_pydraughts_read(cli, tmp_path):
    command = ("match", "checkers", "depth=4", "random", "--games", 2, "-o", "games.pdn", "--json")
    assert json.loads(cli(*command).stdout)["wins"] == 2
    text = (tmp_path / "games.pdn").read_text()
    assert json.loads(cli(*command).stdout)["wins"] == 2
    assert (tmp_path / "games.pdn").read_text() == text
    assert cli("analyze", "games.pdn", "--depth", 2, "-o", "notes.pdn").returncode == 0
    games = list(outply.analyze(tmp_path / "notes.pdn", depth=1))
    assert {(game.tags["Black"], game.result) for game in games} == {
        ("depth=4", "1-0"),
        ("random", "0-1"),
    }
    oracle("draughts")
    theirs = oracle("draughts.PDN").PDNReader(pdn_text=text).games
    assert [len(game.moves) for game in theirs] == [len(game.moves) for game in games]
