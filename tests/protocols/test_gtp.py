"""The Go Text Protocol, from both ends."""

import sys

import pytest
from inputs import KO, WALLS, go

import outply
from outply.protocols.gtp import Session
from outply.protocols.gtp_clock import Timer


@pytest.fixture
def ask():
    outply.search(go(), nodes=1)
    session = Session("1", {"nodes": 1500})
    session.answer("boardsize 9")
    yield lambda *lines: [session.answer(line) for line in lines][-1].strip()
    session.close()


def set_up(ask, position):
    for word in position.split():
        ask(*(f"play {word[0]} {name}" for name in word[2:].split(",")))


def test_the_command_answers_in_the_protocols_form(cli):
    lines = b"1 protocol_version\r\n\n# remark\n2 nonsense\nNAME # x\nboardsize 40\nquit\nname\n"
    answers = "=1 2\n\n?2 unknown command\n\n= outply\n\n? unacceptable size\n\n= \n\n"
    assert cli("gtp", stdin=lines).stdout == answers


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("play b", "? syntax error"),
        ("play green A1", "? syntax error"),
        ("play b T19", "? illegal move: off the board"),
        ("komi many", "? syntax error"),
        ("undo", "? cannot undo"),
        ("fixed_handicap 10", "? invalid number of stones"),
        ("set_free_handicap A1 A1", "? bad vertex list"),
        ("loadsgf nowhere.sgf", "? cannot load file"),
        ("known_command final_score", "= true"),
        ("fixed_handicap 2", "= C3 G7"),
    ],
)
def test_answers(ask, line, answer):
    assert ask(line).startswith(answer)
    assert ask("name") == "= outply"


def test_ko_undo_and_two_moves_of_one_colour(ask):
    ask(*(f"play {'bw'[ply % 2]} {name}" for ply, name in enumerate(KO.split())))
    assert ask("play w C2").startswith("? illegal move: it is ko")
    board = ask("showboard")
    assert ask("play b J9", "play b J8", "undo", "undo", "showboard") == board


def test_the_end_of_a_game(ask):
    set_up(ask, WALLS)
    assert ask("komi 0.5", "final_score") == "= B+8.5"
    assert set(ask("final_status_list dead")[2:].split()) == {"A9", "J5"}
    assert ask("play w pass", "reg_genmove b") == "= pass"
    assert ask("komi 30.5", "genmove b") in ("= resign", "= pass")


def test_the_rules_last_until_they_are_changed(ask, write):
    assert ask("kgs-rules tibetan").startswith("? rules must be")
    ask("play b A1", "kgs-rules japanese", "undo", "boardsize 9", "clear_board", "komi 0.5")
    set_up(ask, WALLS)
    assert ask("final_score") == f"= B+{(45 - 15 + 1) - (36 - 14 + 1) - 0.5}"
    assert "RU[Japanese]" in ask("printsgf")
    assert ask("play w pass", "reg_genmove b") == "= pass"
    for rules in ("AGA", "Chinese"):
        ask(f"loadsgf {write('game.sgf', f'(;SZ[9]RU[{rules}];B[ee])')}", "undo")
        assert f"RU[{rules}]" in ask("printsgf")


def test_it_does_not_pass_an_open_game_away(ask):
    assert ask("play b E5", "play w pass", "genmove b") != "= pass"
    assert ask("clear_board", "play b pass", "genmove w") != "= resign"


def test_loadsgf_stops_before_a_move(ask, write):
    path = write("a game.sgf", "(;SZ[9]KM[6.5];B[ee];W[cc];B[gg])")
    assert ask(f"loadsgf {path} 2") == "= white"
    assert go(ask("printsgf")[2:]).position() == "E5"
    assert ask(f"loadsgf {path}", "undo", "play b G3") == "="


@pytest.mark.parametrize("settings", [(0, 0, 60), (10, 5, 20), (3, 1, 0)])
def test_the_clock_never_runs_out(settings):
    timer = Timer(*settings)
    for move in range(150):
        seconds = timer.allowance(max(361 - 2 * move, 40))
        assert seconds < timer.seconds + (0 if timer.stones else timer.period_seconds)
        timer.charge(seconds)


@pytest.mark.parametrize(
    ("reply", "forfeits"), [("'= resign'", 0), ("'= Z99'", 2), ("'? no'", 2), ("exit()", 2)]
)
def test_an_outside_program_loses_by_resigning_or_by_a_fault(write, reply, forfeits):
    script = f"""
        import sys
        for line in sys.stdin:
            print({reply} if line.startswith("genmove") else "=", end="\\n\\n", flush=True)
    """
    peer = f"gtp:{sys.executable} {write('peer.py', script)}"
    standings = outply.match(go(), "random", peer, games=2)
    assert (standings.wins, standings.forfeits) == (2, (0, forfeits))
