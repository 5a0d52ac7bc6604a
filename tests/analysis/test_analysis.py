"""Reading PGN and EPD, and what `analyze` makes of them."""

import io
import json
import shutil
import xml.etree.ElementTree as ElementTree

import pytest
from conftest import ROOT, oracle

import outply
from outply.core import files
from outply.formats import pgn
from outply.games.chess.spec import ChessPgn
from outply.interop.records.replay import replay

SAMPLES = ROOT / "tests" / "samples"
SCHOLAR = """
    [White "Ré <b>&"]
    [Black "B \\"the\\" b"]
    [Result "1-0"]

    { Start. } 1. e4 e5 2. Bc4 $1 { Mine. } (2. Nf3 ; the usual
    Nc6 (2... d6)) 2... Nc6 3.Qh5 Nf6 4. Qxf7# 1-0
"""
MOVES = ["e4", "e5", "Bc4", "Nc6", "Qh5", "Nf6", "Qxf7#"]


def read(path):
    return [
        replay(record, outply.load("chess")).names
        for record in pgn.read(files.stream_lines(path), ChessPgn.dialect)
    ]


def test_every_public_file_gives_the_moves_that_python_chess_reads(data):
    library = oracle("chess.pgn")
    paths = [*(data / "chess" / "pgn").glob("*.pgn"), data / "chess" / "openings-8moves-1000.pgn"]
    for path in paths:
        with path.open(encoding="utf-8-sig") as file:
            games = list(iter(lambda: library.read_game(file), None))
        assert read(path) == [[node.san() for node in game.mainline()] for game in games], path
    assert len(paths) == 10


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_files_as_people_save_them(tmp_path, encoding, newline):
    path = tmp_path / "game.pgn"
    path.write_bytes((SCHOLAR * 2).replace("\n", newline).encode(encoding))
    assert read(path) == [MOVES] * 2
    assert next(pgn.read(files.stream_lines(path), ChessPgn.dialect)).tags["White"] == "Ré <b>&"


def test_a_blunder_is_marked_and_the_notes_are_kept(write):
    (game,) = outply.analyze(write("game.pgn", SCHOLAR), depth=6)
    assert [move.name for move in game.moves if move.mark == "blunder"] == ["Nf6"]
    assert game.moves[5].better[0] in ("g6", "Qe7", "Qf6") and game.moves[5].after.plies == 1
    library = oracle("chess.pgn")
    back = library.read_game(io.StringIO(game.annotated()))
    nodes = list(back.mainline())
    assert not back.errors and [node.san() for node in nodes] == MOVES
    assert nodes[5].nags == {4} and nodes[5].eval().white().mate() == 1
    assert nodes[5].parent.variations[1].san() == game.moves[5].better[0]
    assert nodes[2].nags >= {1} and "Mine." in game.annotated() and "Start." in game.annotated()
    assert nodes[1].variations[1].san() == "Nf3"
    picture = "".join(ElementTree.fromstring(game.svg()).itertext())
    assert "Ré <b>&" in picture and "3... Nf6??" in picture


@pytest.mark.parametrize(
    ("damaged", "words"),
    [
        ("1. e4 e5\n2. Ke3 *", "game 2, line 5, move 2: 'Ke3' is not a legal move"),
        ("1. e4 { open", "line 4: a { is never closed"),
        ("1. e4 (1. d4 *", "line 4: a ( is never closed"),
        ("1. e4 ) *", "line 4: a ) closes no variation"),
        ('[FEN "8/8/8/8/8/8/8/8"]\n*', "White has no king"),
        ('[Variant "Atomic"]\n1. e4 *', "not standard chess"),
        ("[White Nobody]\n1. e4 *", "line 4: '[White Nobody]' is not a tag"),
    ],
)
def test_one_bad_game_spoils_no_other(write, damaged, words):
    good = '[Event "good"]\n1. d4 *\n'
    first, bad, last = outply.analyze(
        write("games.pgn", f'{good}[Event "bad"]\n{damaged}\n{good}'), depth=1
    )
    assert words in bad.error and len(first.moves) == len(last.moves) == 1


def test_a_game_may_go_on_past_a_draw_that_nobody_claimed(write):
    (game,) = outply.analyze(write("long.pgn", "Nf3 Nf6 Ng1 Ng8 " * 3 + "e4"), depth=2)
    assert len(game.moves) == 13


def test_files_are_streamed():
    def endless():
        while True:
            yield "1. e4 " + "(" * 50_000 + ")" * 50_000 + " *"

    assert next(pgn.read(endless(), ChessPgn.dialect)).moves == ["e4"]


SUITE = """
    # A comment.
    6k1/5ppp/8/8/8/8/8/R3K3 w Q - bm Ra8#; id "back; rank";
    6k1/5ppp/8/8/8/8/8/R3K3 w Q - am Ra8#;
    7k/8/5K2/8/8/8/8/R7 w - - 0 1 bm #2;
    7k/8/5K2/8/8/8/8/R7 w - - dm 1;
    7k/8/5K2/8/8/8/8/R7 w - - bm Qh5;
    7k/8/5K2/8/8/8/8/R7 w - -
"""


def test_a_suite_is_scored(write, cli):
    done = cli("analyze", write("suite.txt", SUITE), "--nodes", 100_000, "--json")
    found = json.loads(done.stdout)
    assert [each.get("solved") for each in found["results"]] == [
        True,
        False,
        True,
        False,
        None,
        None,
    ]
    assert (found["solved"], found["asked"], found["results"][0]["name"]) == (2, 4, "back; rank")
    assert done.returncode == 2 and "line 6: 'Qh5'" in done.stderr


def test_the_command_writes_pgn_and_plots(write, cli, tmp_path):
    path = write("games.pgn", SCHOLAR * 2)
    done = cli("analyze", path, "--depth", 4, "-o", "out.pgn", "--plot", "course.svg")
    assert "Nf6??" in done.stdout and read(tmp_path / "out.pgn") == [MOVES] * 2
    assert sorted(each.name for each in tmp_path.glob("*.svg")) == ["course-2.svg", "course.svg"]
    assert "must all differ" in cli("analyze", path, "-o", path).stderr
    assert "holds no game" in cli("analyze", write("empty.pgn", ""), "-o", "out.pgn").stderr
    assert read(tmp_path / "out.pgn") == [MOVES] * 2


def test_an_analysis_resumes_from_version_1(write, tmp_path):
    """The sample's first value was changed by hand to one that no search would give."""
    kept = shutil.copy(SAMPLES / "analysis-1.jsonl", tmp_path)
    rules = outply.load("chess", weights="material")
    (game,) = outply.analyze(write("game.pgn", "1. e4 e5 *\n"), rules, depth=1, resume=kept)
    assert game.moves[-1].after.value == 77 and len(game.moves) == 2


def test_a_match_of_a_users_game(cli):
    rules, size = ROOT / "examples" / "kalah.py", ("--set", "size=3")
    cli("match", rules, "random", "random", *size, "--games", 4, "-o", "games.jsonl")
    assert "--game my_game.py" in cli("analyze", "games.jsonl").stderr
    assert "--set size=3" in cli("analyze", "games.jsonl", "--game", rules).stderr
    found = json.loads(cli("analyze", "games.jsonl", "--game", rules, *size, "--json").stdout)[
        "results"
    ]
    assert len(found) == 4 and any(
        move["mark"] == "blunder" for game in found for move in game["moves"]
    )
