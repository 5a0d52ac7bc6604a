"""Matches: pairing, ratings, records, forfeits and resuming."""

import json
import math
import random
import shutil
import subprocess
import sys
import time

import pytest
from conftest import ROOT, oracle, program

import outply
from outply.arena import standings
from outply.formats.record import Outcome

SAMPLES = ROOT / "tests" / "samples"
FAKE_ENGINE = """
    import pathlib, sys, time
    import outply

    fault, marker = sys.argv[1], pathlib.Path(__file__).with_suffix(".failed")
    for line in sys.stdin:
        words = line.split()
        if words[0] == "uci":
            print("option name Style type string\\nuciok", flush=True)
        elif words[0] == "isready":
            print("readyok", flush=True)
        elif words[0] == "position":
            state = outply.load("chess", position=" ".join(words[2:8]))
            for word in words[9:]:
                state.play(state.parse_move(word))
        elif words[0] == "go" and not marker.exists():
            marker.touch()
            if fault == "crash":
                sys.exit(1)
            time.sleep(600) if fault == "hang" else print("bestmove a1a1", flush=True)
        elif words[0] == "go":
            print("info string hello\\nbestmove", state.uci(state.moves()[0]), flush=True)
"""


def games_in(path):
    return sorted(
        map(json.loads, path.read_text().splitlines()[1:]), key=lambda game: game["number"]
    )


def test_openings_are_paired_and_the_score_is_the_records(tmp_path):
    path, start = tmp_path / "games.jsonl", outply.load("connect4", width=5)
    found = outply.match(start, "depth=4", "random", games=12, output=path)
    games, points = games_in(path), 0
    for game in games:
        state = start
        for name in game["moves"]:
            state = state.after(state.parse_move(name))
        assert state.is_over() and state.utility() == game["utility"]
        points += (1 + game["utility"] * (1 if game["players"][0] == "depth=4" else -1)) / 2
    assert found.score == points / 12 > 0.8
    for one, other in zip(games[::2], games[1::2], strict=True):
        assert one["moves"][:4] == other["moves"][:4] and one["players"] == other["players"][::-1]
    assert len({tuple(game["moves"][:4]) for game in games}) > 3
    assert len(list(outply.analyze(path, depth=1))) == 12


def tallied(leads, sprt=None, **options):
    """From the first player's lead in each game."""
    tally = standings.Tally(("a", "b"), sprt, **options)
    for number, lead in enumerate(leads, 1):
        tally.add(number, Outcome(lead if number % 2 else -lead, "normal"))
        yield tally.standings()


def test_elo_and_its_error():
    found = list(tallied([1, 1, 1, -1] * 500))[-1]
    assert (found.wins, found.losses, found.elo) == (1500, 500, pytest.approx(190.85, abs=0.01))
    error = 1.96 * 0.25 / math.sqrt(1000)
    expected = [-400 * math.log10(1 / (0.75 + each) - 1) for each in (-error, error)]
    assert found.elo_range == pytest.approx(expected, abs=0.1)
    assert list(tallied([1, 1]))[-1].elo_range[0] < 0


@pytest.mark.parametrize(("chance", "verdict"), [(0.5, False), (0.64, True)])
def test_sprt_errs_about_once_in_twenty(chance, verdict):
    chooser, right = random.Random(0), 0
    for _ in range(200):
        leads = iter(lambda: 1 if chooser.random() < chance else -1, None)
        right += verdict_of(tallied(leads, (0, 100))) == verdict
    assert right >= 180


def verdict_of(course):
    return next(each.stronger for each in course if each.stronger is not None)


def test_sprt_is_not_fooled_by_many_small_wins():
    """Nine wins of 1 for each loss of 20 lose 1.1 a game."""
    chooser = random.Random(0)
    leads = iter(lambda: 1 if chooser.random() < 0.9 else -20, None)
    assert not any(verdict_of(tallied(leads, (0, 20), margins=20)) for _ in range(40))


class Wager(outply.Game):
    """MAX alone chooses: 1 for sure, or a die that pays 2 but costs 30 on a six."""

    bet: str = ""
    face: int = 0

    def moves(self):
        return range(1, 7) if self.bet else ["sure", "die"]

    def play(self, move):
        if self.bet:
            self.face, self.turn = move, 0
        else:
            self.bet, self.turn = move, outply.CHANCE

    def is_over(self):
        return self.face > 0

    def utility(self):
        return 0 if self.bet == "sure" else -30 if self.face == 6 else 2


def test_a_player_who_wins_often_and_loses_on_the_mean_is_the_weaker():
    players = Wager(), lambda state: "die", lambda state: "sure"
    found = outply.match(*players, games=300, threads=1)
    assert found.wins > 3 * found.losses and found.mean < 0 and found.elo < 0
    assert outply.match(*players, games=5000, sprt=(0, 100), threads=1).stronger is False


def test_margins_count_without_chance_too_and_a_forfeit_costs_the_largest():
    found = list(tallied([1, 1, 1, -9], margins=0))[-1]
    assert (found.score, found.mean) == (0.75, -1.5)
    assert found.elo == pytest.approx(400 * math.log10(3 / 9))
    tally = standings.Tally(("a", "b"), None, margins=0, has_stakes=True)
    tally.add(1, Outcome(-1, "abandoned"))
    tally.add(2, Outcome(-5, "normal"))
    assert (tally.standings().mean, tally.standings().elo) == (0, 0)


def test_a_constant_sum_game_is_won_by_the_larger_share(write):
    text = (
        'EFG 2 R "" { "A" "B" }\np "" 1 1 "" { "l" "r" } 0\nt "" 1 "" { 1, 9 }\nt "" 2 "" { 7, 3 }'
    )
    state = outply.load(write("coins.efg", text))
    found = outply.match(state, lambda state: 1, lambda state: 0, games=4, random_plies=0)
    assert (found.wins, found.losses) == (4, 0)


class Trek(outply.Game):
    """It ends after `goal` steps forwards, and waiting gets nowhere."""

    always_interpret = True
    goal: int = 1500
    steps: int = 0

    def moves(self):
        return [1, 0]

    def play(self, step):
        self.steps, self.turn = self.steps + step, 1 - self.turn

    def is_over(self):
        return self.steps == self.goal

    def utility(self):
        return 1


def test_only_a_game_that_circles_is_cut_and_it_is_counted():
    def play(step, **options):
        players = Trek(), lambda state: step, lambda state: step
        return outply.match(*players, games=2, threads=1, random_plies=0, **options)

    assert (play(1).draws, play(0).cut, play(1, max_plies=40).cut) == (0, 2, 2)
    assert "2 of the draws were cut short" in str(play(0, max_plies=4))


def test_sprt_stops_a_match():
    found = outply.match(outply.load("connect4"), "depth=4", "random", games=500, sprt=(0, 100))
    assert found.stronger and found.games < 60


def test_a_function_forfeits_and_the_match_goes_on():
    faults = iter([lambda: 1 / 0, lambda: 99, lambda: time.sleep(1.5)])

    def erratic(state):
        return next(faults, lambda: state.moves()[0])()

    found = outply.match(
        outply.load("tictactoe"), erratic, "random", games=6, threads=1, patience=0.5
    )
    assert (found.games, found.forfeits) == (6, (3, 0))


@pytest.mark.parametrize(
    ("fault", "termination"),
    [("crash", "abandoned"), ("hang", "time forfeit"), ("illegal", "rules infraction")],
)
def test_a_program_forfeits_and_the_match_goes_on(write, tmp_path, fault, termination):
    player, path = (
        f'uci:"{sys.executable}" "{write("fake.py", FAKE_ENGINE)}" {fault}',
        tmp_path / "m.jsonl",
    )
    options = {"games": 3, "clock": 3, "max_plies": 12, "threads": 1, "output": path}
    found = outply.match(outply.load("chess"), "random", player, **options)
    assert found.forfeits == (0, 1)
    assert [game["termination"] for game in games_in(path)] == [termination, *["adjudication"] * 2]


def test_stockfish_plays_and_python_chess_reads_the_record(tmp_path, write):
    stockfish, pgn = program("stockfish", "/usr/games/stockfish"), oracle("chess.pgn")
    book, path = write("book.pgn", "1. e4 c5 *\n\n1. d4 d5 *\n"), tmp_path / "m.pgn"
    options = {"games": 4, "depth": 3, "openings": book, "output": path}
    found = outply.match(outply.load("chess"), f"uci:{stockfish},hash=1", "random", **options)
    assert (found.wins, found.forfeits) == (4, (0, 0))
    with path.open() as file:
        games = list(iter(lambda: pgn.read_game(file), None))
    assert sorted(game.next().san() for game in games) == ["d4", "d4", "e4", "e4"]
    assert all(
        not game.errors and game.end().board().result() == game.headers["Result"] for game in games
    )
    with pytest.raises(outply.OptionError, match="Did you mean 'UCI_Elo'"):
        outply.match(outply.load("chess"), f"uci:{stockfish},UCI_Eloo=1500", "random")
    with pytest.raises(outply.OptionError, match=r"takes UCI_Elo from \d+ to \d+, not '9000'"):
        outply.match(outply.load("chess"), f"uci:{stockfish},UCI_Elo=9000", "random")


@pytest.mark.parametrize("name", ["games.jsonl", "games.pgn"])
def test_a_killed_match_resumes(tmp_path, cli, name):
    command = ["match", "chess", "depth=2", "random", "--games", "16", "--json", "-o"]
    path = tmp_path / name
    with subprocess.Popen(
        [sys.executable, "-m", "outply", *command, path], stderr=subprocess.DEVNULL
    ) as running:
        while running.poll() is None and (not path.exists() or path.stat().st_size < 2000):
            time.sleep(0.01)
        running.kill()
    path.write_bytes(path.read_bytes()[:-9])
    kept = path.read_bytes()[:1000]
    resumed, whole = (json.loads(cli(*command, each).stdout) for each in (name, f"whole-{name}"))
    assert resumed == whole and resumed["games"] == 16 and path.read_bytes().startswith(kept)
    assert sorted(path.read_text().splitlines()) == sorted(
        (tmp_path / f"whole-{name}").read_text().splitlines()
    )
    before, refused = path.read_bytes(), cli(*command, name, "--seed", 1)
    assert (
        refused.returncode == 2
        and "other options" in refused.stderr
        and path.read_bytes() == before
    )


@pytest.mark.parametrize("name", ["notes.pgn", "notes.jsonl"])
def test_a_file_of_something_else_is_left_alone(write, name):
    path = write(name, "1. e4 e5")
    with pytest.raises(outply.OptionError, match=name):
        outply.match(outply.load("chess"), "random", "random", output=path)
    assert path.read_text() == "1. e4 e5"


@pytest.mark.parametrize("name", ["match-1.jsonl", "match-1.pgn"])
def test_version_1_resumes_and_is_analysed(tmp_path, name):
    path, seen = shutil.copy(SAMPLES / name, tmp_path), []
    outply.match(
        outply.load("chess", weights="material"),
        "random",
        "depth=1",
        games=3,
        max_plies=10,
        output=path,
        progress=seen.append,
    )
    assert [each.games for each in seen] == [2, 3]
    assert [len(game.moves) for game in outply.analyze(path, depth=1)] == [10] * 3


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("nim randon engine", "Did you mean 'random'"),
        ("nim levl=3 engine", "Did you mean 'level'"),
        ("nim uci:stockfish engine", "plays chess"),
        ("chess uci:no-such-program engine", "no program"),
        ("nim engine engine --clock soon", "10+0.1"),
        ("nim engine engine --sprt 5", "lesser and a greater"),
        ("nim engine engine -o games.pgn", "PGN is for chess"),
        ("nim engine engine --random-plies 50", "Lower random_plies"),
        ("nim engine engine --openings absent.txt", "absent.txt"),
    ],
)
def test_bad_input(cli, arguments, words):
    done = cli("match", *arguments.split())
    assert done.returncode == 2 and words in done.stderr and "Traceback" not in done.stderr
