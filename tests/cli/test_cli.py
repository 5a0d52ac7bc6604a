"""The command line, each time in a process of its own."""

import dataclasses
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT
from inputs import NIM

import outply

SAMPLES = ROOT / "tests" / "samples"
NOISY = """
    import outply
    print("importing")

    class Noisy(outply.Game):
        word: str = ""

        def moves(self):
            print("thinking")
            return ["[bold]a", "\\x1b[2Jb"]

        def play(self, move):
            self.word += move[-1]
            self.turn = 1 - self.turn

        def is_over(self):
            return len(self.word) == 2

        def utility(self):
            return 1 if self.word[0] == "a" else -1
"""


def test_games_are_listed(cli):
    names = [game["name"] for game in json.loads(cli("games", "--json").stdout)["games"]]
    assert " ".join(names) == (
        "tictactoe nim connect4 chess checkers go pig backgammon kuhn leduc liars_dice battleship "
        "matrix landlord double_dummy bridge crossword hidden_army"
    )
    assert "--set width=7" in cli("games").stdout


def test_solve_shows_the_board_and_says_it_in_words(cli):
    done = cli("solve", "tictactoe", "--position", "XO.......")
    assert done.returncode == 0
    assert done.stdout.startswith("X O .")
    assert "X wins in 3 moves (5 plies)." in done.stdout


@pytest.mark.parametrize("command", ["best", "solve"])
def test_json_holds_the_fields_of_a_result(cli, command):
    answer = json.loads(
        cli(command, "nim", "--set", "heaps=3,4,6", "--moves", "(2, 1)", "--json").stdout
    )
    assert set(answer) == {field.name for field in dataclasses.fields(outply.Result)} | {
        "move_name"
    }
    assert (answer["move"], answer["move_name"], answer["value"]) == ([0, 2], "0,2", -1)


@pytest.mark.parametrize("command", [["solve"], ["best", "--depth", "4"]])
def test_all_gives_every_moves_value(cli, command):
    answer = json.loads(
        cli(*command, "tictactoe", "--position", "XX.OO....", "--all", "--json").stdout
    )
    values = {each["move"]: (each["value"], each["plies"]) for each in answer["moves"]}
    assert values.pop(5)[1] is None
    assert values == {2: (1, 1), 6: (-1, 2), 7: (-1, 2), 8: (-1, 2)}
    assert answer["move"] == answer["moves"][0]["move"] == 2


def test_solve_says_when_it_ran_out(cli):
    assert "limit ran out" in cli("solve", "connect4", "--nodes", 1000).stdout


def test_perft_counts(cli):
    assert cli("perft", "tictactoe", 5).stdout.splitlines()[0] == "15120"
    assert json.loads(cli("perft", "connect4", "--depth", 7, "--json").stdout)["count"] == 7**7 - 7


def test_what_a_game_prints_or_names_cannot_spoil_the_output(cli, write):
    path = write("noisy.py", NOISY)
    done = cli("solve", path, "--json")
    assert json.loads(done.stdout)["move"] == "[bold]a"
    assert done.stderr.count("Warning: Noisy runs in the interpreter") == 1
    text = cli("solve", path, "--all").stdout
    assert "Best move: [bold]a" in text
    assert "\x1b" not in text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_many_positions_however_they_were_saved(cli, tmp_path, encoding):
    text = "# openings\r\n xx.oo.... \r\n\r\nXO..O...X".encode(encoding)
    (tmp_path / "positions.txt").write_bytes(text)
    for source in ("positions.txt", "-"):
        done = cli("solve", "tictactoe", "--positions", source, "--json", stdin=text)
        assert [each["move"] for each in json.loads(done.stdout)["results"]] == [2, 7]


def test_a_bad_line_is_named_and_the_rest_are_solved(cli):
    done = cli("solve", "connect4", "--positions", "-", stdin=b"112233\n48\n121212\n")
    assert done.returncode == 2
    assert "standard input, line 2: Move 2" in done.stderr
    assert [line[-1] for line in done.stdout.splitlines()] == ["4", "1"]


def test_a_line_on_which_the_rules_raise_does_not_end_the_run(cli, write):
    game = write("nim.py", NIM.replace("-= n", "-= [0, 1][n]"))
    lines = b"heaps=[0, 0, 2]\nheaps=[0, 0, 1]\n"
    done = cli("solve", game, "--position", "-", "--interpret", "--json", stdin=lines)
    bad, good = json.loads(done.stdout)["results"]
    assert ("IndexError" in bad["error"], good["value"], done.returncode) == (True, 1, 2)


def test_resume_reads_version_1_and_survives_a_torn_line(cli, tmp_path):
    journal = Path(shutil.copy(SAMPLES / "solved-positions-v1.jsonl", tmp_path))
    stored = json.loads(journal.read_text().splitlines()[1])
    journal.write_text(journal.read_text() + '{"position": "XO..O')
    arguments = "--positions", "-", "--resume", journal, "--json"
    done = cli("solve", "tictactoe", *arguments, stdin=b"XX.OO....\nXO..O...X\n")
    first, second = json.loads(done.stdout)["results"]
    assert (first["seconds"], second["move"]) == (stored["seconds"], 7)
    assert len([json.loads(line) for line in journal.read_text().splitlines()]) == 3
    assert "another game" in cli("solve", "nim", *arguments).stderr


def test_resume_leaves_a_foreign_file_alone(cli, write):
    notes = write("notes.txt", "my notes")
    done = cli("solve", "nim", "--positions", "-", "--resume", notes)
    assert (done.returncode, notes.read_text()) == (2, "my notes")


def test_play_runs_a_whole_game(cli):
    done = cli(
        "play",
        "tictactoe",
        "--side",
        "o",
        "--position",
        "X.......O",
        stdin=b"9\n?\n" + b"1\n3\n5\n7\n" * 2,
    )
    assert done.returncode == 0
    assert "'9' is not a legal move" in done.stdout
    assert done.stdout.endswith("X has won.\n")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("solve tictactoo", "Did you mean 'tictactoe'"),
        ("slove nim", "solve"),
        ("best nim --secnds 1", "--seconds"),
        ("best connect4 --set widht=5", "Did you mean 'width'"),
        ("best connect4 --set width", "NAME=VALUE"),
        ("best connect4 --moves 4,9", "'9' is not a legal move"),
        ("best connect4 --position 4z", "'z'"),
        ("best connect4 --threads 0", "threads must be"),
        ("solve nim --positions absent.txt", "Cannot read absent.txt"),
        ("solve nim --positions -", "no position in standard input"),
        ("perft nim", "Give one depth"),
        ("play nim --side third", "--side takes"),
    ],
)
def test_bad_input_exits_2_with_its_cause(cli, arguments, words):
    done = cli(*arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a signal sent to one process")
@pytest.mark.parametrize("cached", [True, False], ids=["searching", "compiling"])
def test_ctrl_c_prints_the_best_answer_so_far(tmp_path, monkeypatch, cached):
    if cached:
        outply.solve(outply.load("connect4", width=8, height=7), nodes=1)
    else:
        monkeypatch.setenv("OUTPLY_CACHE_DIR", str(tmp_path))
    # Connect four may have compiled before the first line of progress.
    game = "connect4 --set width=8 --set height=7" if cached else "chess"
    command = f"-m outply solve {game} --threads 2 --seconds 60 --json"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *command.split()], **pipes) as process:
        assert ("nodes" if cached else "compiling Chess") in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.communicate(timeout=30)[0])
    assert process.returncode == 130
    assert answer["move"] in (range(1, 9) if cached else outply.load("chess").moves())
    assert not answer["exact"]
