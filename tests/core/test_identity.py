"""Nothing that was stored for some rules or files answers for others."""

import functools
import json
import os
import random
import re
import shutil
import threading
import types
import warnings

import numpy as np
import oracles
import pytest
from conftest import ROOT, oracle

import outply

SAMPLES = ROOT / "tests" / "samples"
GAME = """
import collections, dataclasses, enum, functools, json, operator, os, pathlib, types
import numpy as np
import outply
HERE = pathlib.Path(__file__).parent
{before}
class Take(outply.Game):
    always_interpret = True
    stones: int = 9
    def moves(self):
        return [count for count in (1, 2) if count <= self.stones]
    def play(self, count):
        self.stones, self.turn = self.stones - count, 1 - self.turn
    def is_over(self):
        return self.stones == 0
    def utility(self):
        return ({prize}) * (1 if self.turn else -1)
    def evaluate(self):
        return 0
    {member}
"""
# Each hides the prize, N, somewhere else: before the class, in `utility`, and in a member.
PLACES = {
    "method": ("class R:\n def prize(self): return N\nr = R()", "r.prize()", ""),
    "base": ("class B:\n def prize(s): return N\nclass R(B): pass\nr = R()", "r.prize()", ""),
    "class method": ("class R:\n P = N\n @classmethod\n def prize(c): return c.P", "R.prize()", ""),
    "special": ("class R:\n def __getitem__(self, at): return N\nr = R()", "r[0]", ""),
    "callable": ("class R:\n def __call__(self): return N\nr = R()", "r()", ""),
    "constructor": ("class R:\n def __init__(self): self.p = N", "R().p", ""),
    "slots": ("class R:\n __slots__ = ('p',)\nr = R()\nr.p = N", "r.p", ""),
    "namespace": ("config = types.SimpleNamespace(p=N)", "config.p", ""),
    "dataclass": ("@dataclasses.dataclass\nclass C:\n p: int = N", "C().p", ""),
    "enum": ("class E(enum.Enum):\n P = N", "E.P.value", ""),
    "factory": ("table = collections.defaultdict(lambda: N)", "table.default_factory()", ""),
    "cached": ("@functools.cache\ndef prize(): return N", "prize()", ""),
    "wrapped": ("@functools.wraps(abs)\ndef prize(): return N", "prize()", ""),
    "partial": ("prize = functools.partial(operator.add, N)", "prize(0)", ""),
    "dispatch": ("@functools.singledispatch\ndef prize(x): return N", "prize(0)", ""),
    "vectorized": ("prize = np.vectorize(lambda x: N)", "int(prize(0))", ""),
    "closure": ("prize = (lambda n: lambda: n)(N)", "prize()", ""),
    "default": ("def prize(rule=lambda: N): return rule()", "prize()", ""),
    "attribute": ("def prize(): return prize.p\nprize.p = N", "prize()", ""),
    "in a dict": ("RULES = {'a': [lambda: N]}", "RULES['a'][0]()", ""),
    "bound": ("prize = {0: N}.get", "prize(0)", ""),
    "getattr": ("", "getattr(self, 'pri' + 'ze')()", "def prize(self): return N"),
    "getter": ("get = operator.attrgetter('prize')", "get(self)", "prize = N"),
    "own special": ("", "self[0]", "def __getitem__(self, at): return N"),
    "text": ("", "int(f'{self}')", "def __str__(self): return 'N'"),
    "property": ("", "self.prize", "prize = property(lambda self: N)"),
    "parameter": ("", "self.rule()", "def __init__(self, rule=lambda: N): self.rule = rule"),
    "held": ("class R:\n def prize(self): return N", "self.r[0].prize()", "r: list = [R()]"),
    "scalar": (
        "P = [np.array([255], 'u1').view('i1' if N < 0 else 'u1')[0], N]",
        "P[1] if P[0] > 0 else -1",
        "",
    ),
    "globals": ("P = N", "globals()['P']", ""),
    "eval": ("P = N", "eval('P')", ""),
    "neighbour": ("", "prizes.prize()", ""),
    "read once": ("P = json.loads((HERE / 'prize.txt').read_text())", "P", ""),
    "path": ("", "int((HERE / 'prize.txt').read_text())", ""),
    "array file": ("NAME = str(HERE / 'prize.txt')", "int(np.loadtxt(NAME))", ""),
    "environment": ("", "int(os.environ['PRIZE'])", ""),
}


@pytest.fixture
def edited(write, monkeypatch, tmp_path):
    """The game with this prize in that place."""
    monkeypatch.setenv("OUTPLY_TABLES_DIR", str(tmp_path / "tables"))

    def edit(place, prize):
        before, used, member = (re.sub(r"\bN\b", str(prize), each) for each in PLACES[place])
        write("prize.txt", str(prize))
        monkeypatch.setenv("PRIZE", str(prize))
        # As a notebook would, so that no digest of the file's text can help.
        module = types.ModuleType("notebook")
        module.__file__ = str(tmp_path / "take.py")
        module.prizes = types.ModuleType("prizes")
        exec(f"def prize(): return {prize}", vars(module.prizes))
        exec(GAME.format(before=before, prize=used, member=member), vars(module))
        return module.Take

    return edit


@pytest.mark.parametrize("place", PLACES)
def test_no_edit_of_the_rules_gets_a_stored_answer(place, edited, tmp_path):
    chooser, engine = random.Random(place), outply.Engine()
    record, first = tmp_path / "match.jsonl", None
    for prize in (chooser.choice([2, 3]), -1, chooser.choice([4, 5])):
        game = edited(place, prize)
        state = game()
        state.stones = chooser.choice([8, 9])
        expected = oracles.minimax(state)[0]
        assert abs(expected) == abs(prize)
        assert engine.solve(state, tables=False).value == outply.solve(state).value == expected
        outply.Tables(state).build(threads=1)
        found = outply.solve(state)
        assert (found.value, found.algorithm) == (expected, "retrograde")
        if first is None:
            first = outply.match(game(), "random", "random", games=2, threads=1, output=record)
            kept = record.read_bytes()
        else:
            with pytest.raises(outply.OptionError, match="left as it is"):
                outply.match(game(), "random", "random", games=2, threads=1, output=record)
            assert record.read_bytes() == kept


def changeable(prize):
    class Take(outply.Game):
        always_interpret = True
        stones: int = 10

        def moves(self):
            return [count for count in (1, 2) if count <= self.stones]

        def play(self, count):
            self.stones, self.turn = self.stones - count, 1 - self.turn

        def is_over(self):
            return self.stones == 0

        def utility(self):
            return prize() * (1 if self.turn else -1)

        def table_key(self):
            return self.stones

    return Take()


def test_an_engine_notices_changes_that_leave_the_class_alone(tmp_path, monkeypatch):
    class Referee:
        def prize(self):
            return 2

    config, referee, path = types.SimpleNamespace(prize=2), Referee(), tmp_path / "prize"
    path.write_text("2")
    monkeypatch.setenv("PRIZE", "2")
    for prize, change in [
        (lambda: config.prize, lambda: setattr(config, "prize", 3)),
        (lambda: referee.prize(), lambda: setattr(Referee, "prize", lambda self: 3)),
        (lambda: int(path.read_text()), lambda: path.write_text("3")),
        (lambda: int(os.environ["PRIZE"]), lambda: monkeypatch.setenv("PRIZE", "3")),
    ]:
        engine, state = outply.Engine(), changeable(prize)
        assert engine.solve(state).value == 2
        change()
        assert engine.solve(state).value == 3


def test_an_engine_keeps_its_table_while_nothing_changes():
    config = types.SimpleNamespace(prize=2)
    engine, state = outply.Engine(), changeable(lambda: config.prize)
    state.stones = 60
    assert engine.solve(state).nodes > engine.solve(state).nodes


@pytest.mark.filterwarnings("ignore::outply.InterpretedWarning")
def test_an_engine_notices_a_change_to_an_adapted_game():
    state = outply.load(f"{ROOT / 'tests' / 'foreign' / 'aima_style.py'}:Countdown")
    engine, game = outply.Engine(), state.rules.game
    before, usual = engine.solve(state).value, game.utility
    game.utility = lambda position, player: 7 * usual(position, player)
    assert engine.solve(state).value == 7 * before != 0


def test_machine_code_tells_numpy_types_and_wrapped_functions_apart():
    def fan(count, sizes):
        @functools.wraps(abs)
        def extra():
            return count

        class Fan(outply.Game):
            def moves(self):
                return range(extra() + (1 if sizes[0] > 0.5 else 2))

            def play(self, move):
                self.turn = 1 - self.turn

            def is_over(self):
                return False

            def utility(self):
                return 0

        return Fan()

    one = np.int64(1)
    games = fan(0, [one]), fan(0, [one.view(np.float64)]), fan(3, [one])
    with warnings.catch_warnings(action="ignore"):
        assert [outply.perft(game, 1) for game in games] == [1, 2, 4]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it needs a named pipe")
def test_piped_input_is_read_whole_and_known_by_its_content(tmp_path):
    def piped(text):
        pipe = tmp_path / f"pipe{len(list(tmp_path.iterdir()))}"
        os.mkfifo(pipe)
        threading.Thread(target=pipe.write_text, args=[text], daemon=True).start()
        return pipe

    line = "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#;".ljust(4000) + "\n"
    options = {"depth": 1, "interpret": True, "resume": tmp_path / "a.jsonl"}
    for _ in range(2):
        assert [x.solved for x in outply.analyze(piped(line * 5), **options)] == [True] * 5
    with pytest.raises(outply.OptionError, match="another game"):
        outply.analyze(piped(line.replace("R7", "1R6")), **options)
    players, options = (outply.load("nim"), "random", "random"), {"output": tmp_path / "m.jsonl"}
    outply.match(*players, games=2, openings=piped("1 2 3\n"), **options)
    with pytest.raises(outply.OptionError, match="another game"):
        outply.match(*players, games=2, openings=piped("1 2 4\n"), **options)


def test_a_batch_notices_a_file_that_the_rules_read(write, cli):
    write("take.py", GAME.format(before=PLACES["read once"][0], prize="P", member=""))
    command = "solve", "take.py", "--positions", write("p.txt", "stones=4"), "--resume", "r.jsonl"
    write("prize.txt", "2")
    assert cli(*command).returncode == cli(*command).returncode == 0
    write("prize.txt", "3")
    assert "left as it is" in cli(*command).stderr


@pytest.mark.parametrize(
    ("before", "member"),
    [
        (PLACES["read once"][0], ""),
        ("P = 2", "def __init__(self): self.stones = int((HERE / 'prize.txt').read_text())"),
        ("P = int(os.environ.get('PRIZE', 2))", ""),
    ],
)
def test_a_batch_without_an_identity_needs_rules_that_read_nothing(before, member, write, cli):
    write("prize.txt", "2")
    positions = write("p.txt", "stones=4")
    for code, resumes in (((before, member), False), (("P = 2", ""), True)):
        write("take.py", GAME.format(before=code[0], prize="P", member=code[1]))
        record = write("r.jsonl", "")
        command = "solve", "take.py", "--positions", positions, "--resume", record, "--interpret"
        cli(*command)
        record.write_text(re.sub(r', "identity": "\w+"', "", record.read_text()))
        assert ("left as it is" not in cli(*command).stderr) == resumes


def test_load_runs_a_file_again_when_its_data_changes(write):
    path = write("take.py", GAME.format(before=PLACES["read once"][0], prize="P", member=""))
    for prize in (2, 30):
        write("prize.txt", str(prize))
        assert abs(outply.solve(outply.load(path), interpret=True).value) == prize
    assert type(outply.load(path)) is type(outply.load(path))


def test_a_comment_stops_no_pgn_record_from_resuming(write, tmp_path):
    text = "import outply\nclass Mine(type(outply.load('chess'))):\n    always_interpret = True\n"
    record, options = tmp_path / "m.pgn", {"max_plies": 4, "threads": 1}
    for games, comment in ((2, ""), (4, "# A comment.\n")):
        state = outply.load(write("mine.py", comment + text))
        outply.match(state, "random", "random", games=games, output=record, **options)
    assert record.read_text().count("[Event") == 4


@pytest.mark.parametrize("name", ["match-1.pgn", "match-1.sgf", "match-1.jsonl", "weights-1.json"])
def test_an_output_does_not_replace_long_work(name, cli, write, tmp_path):
    kept = shutil.copy(SAMPLES / name, tmp_path / name)
    for command in (["analyze", write("mine.pgn", "1. e4 *")], ["solve", "kuhn"]):
        assert "Name another" in cli(*command, "-o", kept).stderr
    assert kept.read_bytes() == (SAMPLES / name).read_bytes()


def test_a_comment_stops_nothing_from_resuming(write, tmp_path):
    text, record = GAME.format(before="", prize="2", member=""), tmp_path / "m.jsonl"
    for games, comment in ((2, ""), (4, "# A comment.\n")):
        state = outply.load(write("take.py", comment + text))
        outply.match(state, "random", "random", games=games, threads=1, output=record)
    assert len(record.read_text().splitlines()) == 5


def test_work_that_cannot_resume_says_so_when_it_begins(edited, tmp_path):
    with pytest.warns(UserWarning, match="cannot be resumed"):
        outply.match(edited("path", 2)(), "random", "random", games=2, output=tmp_path / "m.jsonl")


def test_an_engine_notices_one_change_in_a_large_table():
    prizes = dict.fromkeys(range(6000), 1)
    rows = [[1] for _ in range(6000)]
    engine, state = outply.Engine(), changeable(lambda: prizes[7] + rows[7][0])
    for number in (2, 3):
        prizes[7] = number
        assert abs(engine.solve(state).value) == number + rows[7][0]
        rows[7][0] += 10
        assert abs(engine.solve(state).value) == number + rows[7][0]


def test_linear_training_does_not_carry_on_under_other_rules(tmp_path):
    def game(prize):
        class Weighed(type(changeable(lambda: prize))):
            feature_weights = {"stones": 1}

            def features(self):
                return [self.stones % 3]

        return Weighed()

    def interrupt(text):
        if text.startswith("round 2"):
            raise KeyboardInterrupt

    options = {"output": tmp_path / "w.json", "games": 4, "rounds": 2, "nodes": 9, "threads": 1}
    with pytest.raises(KeyboardInterrupt):
        outply.train(game(1), progress=interrupt, **options)
    with pytest.raises(outply.OptionError, match="left as it is"):
        outply.train(game(-1), **options)
    outply.train(game(1), **options)


def test_a_network_outlives_new_wording_but_not_new_rules(write, tmp_path):
    oracle("torch")
    source, path = (SAMPLES / "games.py").read_text(), tmp_path / "n.safetensors"
    options = {"method": "td", "games": 4, "hidden": [4], "threads": 1, "interpret": True}
    outply.train(outply.load(f"{write('a.py', source)}:Keyed"), path, **options)
    reworded = write("b.py", source.replace("count", "number"))
    for position in (None, "stones=3"):
        outply.search(outply.load(f"{reworded}:Keyed", position), weights=path, depth=1)
    other = f"{write('c.py', source.replace('LAST = 1', 'LAST = -1'))}:Keyed"
    with pytest.raises(outply.LoadError, match="trained for other rules"):
        outply.load(other, weights=path)
    outply.train(outply.load(other), tmp_path / "m.safetensors", weights=path, **options)
    outply.load(other, weights=tmp_path / "m.safetensors")


def test_a_large_strategy_is_tied_to_helpers_and_version_1_is_checked(write, tmp_path):
    source, old = (SAMPLES / "games.py").read_text(), SAMPLES / "strategy-1-large.json"
    same = outply.load(f"{write('a.py', source)}:Lottery")
    outply.Strategy.load(old, same).save(new := tmp_path / "new.json")
    assert outply.Strategy.load(new, same).value == json.loads(old.read_text())["value"]
    # No sample is likely to draw this one ticket.
    other = outply.load(f"{write('b.py', source.replace('- 90 *', '- 80 *'))}:Lottery")
    for path in (old, new):
        with pytest.raises(outply.LoadError, match="other rules"):
            outply.Strategy.load(path, other)
