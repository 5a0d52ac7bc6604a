"""Tournaments, and agents in processes of their own."""

import csv
import json
import math
import sys
import time

import psutil
import pytest
from conftest import ROOT

import outply
from outply.arena import ratings

FIRST = "def move(state):\n    return state.moves()[0]\n"
CLASS = {
    "first": FIRST,
    "chancy": "import random\ndef move(state):\n    return random.choice(state.moves())",
    "counter": "n = 0\ndef move(state):\n    global n\n    n += 1\n"
    "    return state.moves()[n % len(state.moves())]",
    "=helped": "from helper import last as move",
    "crashes": "def move(state):\n    return 1 / 0",
    "loops": "def move(state):\n    while True: pass",
    "stuck": "import itertools\ndef move(state):\n    return max(itertools.cycle([1]))",
    "eats": "def move(state):\n    kept = []\n    while True: kept.append(b'x' * 10**7)",
    "helper": "def last(state):\n    return state.moves()[-1]",
    "broken": "def move(:",
}


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_an_agent_compiles_off_the_clock_and_forgets_its_practice(write):
    source = (
        "import outply\nseen = []\ndef move(state):\n    assert state not in seen\n"
        "    seen.append(state)\n    return outply.search(state, depth=1).move"
    )
    table = outply.match(
        outply.load("tictactoe"), str(write("engine.py", source)), "random", games=2
    )
    assert "forfeit" not in str(table)


def test_a_class_finishes_and_a_kill_changes_nothing(cli, write, tmp_path):
    for name, text in CLASS.items():
        write(f"class/{name}.py", text)
    # Only the eater needs time, to be sure of which limit it meets first.
    slow = ["class/eats.py,seconds=20,memory_mb=120"]
    quick = [f"class/{name}.py,seconds=0.05" for name in ("loops", "stuck")]
    sound = [
        f"class/{x}.py" for x in ("first", "chancy", "counter", "=helped", "crashes", "broken")
    ]
    command = ["tournament", "tictactoe", *slow, *quick, *sound, "--json", "-o"]
    path = tmp_path / "games.jsonl"
    running = psutil.Popen([sys.executable, "-m", "outply", *command, path], cwd=tmp_path)
    while running.poll() is None and (not path.exists() or path.read_text().count("\n") < 20):
        time.sleep(0.01)
    agents = running.children()
    running.kill()
    running.wait()
    assert agents and path.read_text().count("\n") < 57
    resumed = json.loads(cli(*command, path, "--table", "table.csv").stdout)
    assert resumed == json.loads(cli(*command, "whole.jsonl").stdout)
    assert all(map(is_gone, agents))

    rows = {row["name"]: row for row in resumed["players"]}
    assert resumed["games"] == 56 and "SyntaxError" in resumed["absent"]["broken"]
    for name, words in [
        ("crashes", "ZeroDivisionError"),
        ("loops", "no move in 0.05 s"),
        ("stuck", "no move in 0.05 s"),
        ("eats", "more than 120 MiB"),
    ]:
        assert words in rows[name]["first_forfeit"] and rows[name]["rank"] > 4
    assert not any(rows[name]["forfeits"] for name in ("first", "chancy", "counter", "=helped"))
    points = dict.fromkeys(rows, 0)
    for game in map(json.loads, path.read_text().splitlines()[1:]):
        for name, sign in zip(game["players"], (1, -1), strict=True):
            points[name] += (1 + sign * game["utility"]) / 2
    assert points == {name: row["points"] for name, row in rows.items()}
    assert all(row["points"] == sum(filter(None, row["against"])) for row in rows.values())
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {"'=helped", "broken"} <= {row["name"] for row in csv.DictReader(file)}


def test_a_folder_is_its_agents_and_more_games_extend_a_tournament(write, tmp_path):
    for name in ("first", "=helped", "helper"):
        write(f"class/{name}.py", CLASS[name])
    write("class/dee/project/player.py", CLASS["chancy"])
    players = outply.load("nim"), tmp_path / "class", "random"
    path, seen = tmp_path / "games.jsonl", []
    outply.tournament(*players, output=path)
    table = outply.tournament(
        *players, games=4, output=path, progress=lambda x: seen.append(x.games)
    )
    assert table.names == ["=helped", "dee", "first", "random"] and seen == list(range(12, 25))
    assert table.rows == outply.tournament(*players, games=4).rows
    write("class/helper.py", CLASS["helper"].replace("-1", "0"))
    with pytest.raises(outply.OptionError, match="other"):
        outply.tournament(*players, output=path)


def test_ratings_follow_the_odds():
    """Odds of 3 to 1 are 190.8 Elo, and of 9 to 1 twice that."""
    shares = {(0, 1): 0.75, (1, 2): 0.75, (0, 2): 0.9}
    found = ratings.fit(3, [ratings.Meeting(*x, 10**6, y) for x, y in shares.items()])
    assert [rating for rating, _ in found] == pytest.approx([190.85, 0, -190.85], abs=0.1)
    # Each of two players is half of their difference from the mean.
    error = 1.96 * 400 / math.log(10) / math.sqrt(10_000 / 4) / 2
    assert ratings.fit(2, [ratings.Meeting(0, 1, 10_000, 0.5)])[0][1] == pytest.approx(error, 0.01)
    assert all(map(math.isfinite, ratings.fit(2, [ratings.Meeting(0, 1, 1000, 1)])[0]))


@pytest.mark.parametrize(
    ("body", "options", "reason"),
    [
        ("print('hello'); return 0", {}, "printed 'hello'"),
        ("raise SystemExit", {}, "SystemExit"),
        ("import os; os.write(1, b'{}'); os._exit(3)", {}, "ended its process"),
        ("return input()", {}, "EOFError"),
        ("return 'middle'", {}, "illegal move 'middle'"),
        ("import time; time.sleep(0.3); return 0", {"seconds": 0.1}, "no move in 0.1 s"),
        (
            "print(1); state.play(move := state.moves()[0]); return move",
            {"allow_printing": True},
            None,
        ),
    ],
)
def test_what_forfeits(write, capfd, body, options, reason):
    agent = write("agent.py", f"def move(state):\n    {body}")
    row = outply.tournament(outply.load("tictactoe"), agent, "random", **options).rows
    (own,) = (each for each in row if each.name == "agent")
    assert own.forfeits == 2 * bool(reason) and (reason or "None") in str(own.first_forfeit)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("game", ["kuhn", "liars_dice", ROOT / "examples" / "tricks.py"])
def test_an_agent_learns_no_secret(game):
    """What it is given is the same for two states that it cannot tell apart."""
    import pickle
    import random

    from outply.algorithms.determinization.driver import guess

    chooser, given, compared = random.Random(0), {}, 0
    for _ in range(12):
        state = outply.load(game)
        while state.turn == outply.CHANCE:
            own = len(vars(state)["_past"].moves) % 2 == 0
            state = state.after(state.moves()[0] if own else chooser.choice(state.moves()[1:]))
        guessed = guess(state, 5)
        assert guessed.view(0) == state.view(0) and guessed.moves() == state.moves()
        compared += state.view(0) in given
        assert given.setdefault(state.view(0), pickle.dumps(guessed)) == pickle.dumps(guessed)
    assert compared


def test_peeking_gains_nothing(write):
    cheat = """
        def move(state):
            ranks = ["JQK".index(card) for card in state.cards]
            return state.moves()[ranks[state.turn] > ranks[1 - state.turn]]
    """
    path, caller = write("cheat.py", cheat), lambda state: state.moves()[1]
    exec(path.read_text(), found := {})
    means = [
        outply.match(outply.load("kuhn"), x, caller, games=400).mean for x in (path, found["move"])
    ]
    # By sight it wins 2 or loses 1. With a queen a guess tells nothing, which costs 1/4.
    assert means[0] < 0.35 < means[1]


def test_a_function_stuck_in_a_built_in_forfeits(python):
    program = """if True:
        import itertools, outply
        def stuck(state):
            return max(itertools.cycle(state.moves()))
        print(outply.match(outply.load("tictactoe"), stuck, "random", games=2, clock=0.1).forfeits)
    """
    assert python("-c", program).stdout == "(2, 0)\n"


def test_a_function_still_shares_its_data_and_its_output(capsys):
    seen = []

    def noting(state):
        seen.append(state)
        return state.moves()[0]

    def talking(state):
        print("thinking")
        return state.moves()[0]

    found = outply.match(outply.load("tictactoe"), noting, talking, games=2)
    assert seen and "thinking" in capsys.readouterr().out and found.forfeits == (0, 0)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("tournament nim random", "from 2 to"),
        ("tournament nim random absent.py", "There is no file"),
        ("tournament nim random random --games 3", "must be even"),
        ("tournament nim random random --table t.pdf", ".csv"),
        ("tournament nim random class/a.py,depth=3", "An agent takes"),
        ("match nim class random", "Use tournament"),
        ("match nim class/a.py:choose random", "has no function choose"),
    ],
)
def test_bad_input(cli, write, arguments, words):
    write("class/a.py", FIRST), write("class/b.py", FIRST)
    done = cli(*arguments.split())
    assert done.returncode == 2 and words in done.stderr and "Traceback" not in done.stderr
