"""A member that has a hook's name but not its shape is the game's own, and changes no answer."""

import functools
import re

import pytest
from conftest import ROOT
from serving import Server

import outply
from outply.core import hooks
from outply.core.game import defines

NAMES = [*hooks.TABLE, "player_names"]
KINDS = {
    "field": ("    {0}: int = 1\n", "self.{0}"),
    "set": ("", "self.{0}"),
    "constant": ("    {0} = 1\n", "self.{0}"),
    "property": ("    @property\n    def {0}(self):\n        return 1\n", "self.{0}"),
    "method": ("    def {0}(self, a, b, c):\n        return a\n", "self.{0}(1, 0, 0)"),
}
COUNTDOWN = """
    feature_weights = {"left": 0.25, "thirds": -1}
    left: int = 7

    def moves(self):
        return [n for n in (1, 2) if n <= self.left]

    def play(self, move):
        self.left -= move * self.one()
        self.turn = 1 - self.turn

    def is_over(self):
        return self.left == 0

    def utility(self):
        return 1 if self.turn == 1 else -1

    def features(self):
        return self.left, self.left % 3
"""
DICE = """
    left: int = 5
    mover: int = 0

    def moves(self):
        return [1, 2]

    def play(self, move):
        self.left -= move * self.one()
        if self.turn == outply.CHANCE:
            self.turn = self.mover = 1 - self.mover
        else:
            self.turn = outply.CHANCE

    def is_over(self):
        return self.left <= 0

    def utility(self):
        return 1 - 2 * self.mover
"""
PENNIES = """
    total: int = 0
    plies: int = 0

    def moves(self):
        return [0, 1]

    def play(self, move):
        self.total += move * self.one()
        self.plies += 1
        self.turn = 1 - self.turn

    def is_over(self):
        return self.plies == 2

    def utility(self):
        return -1 if self.total == 1 else 1 + self.total

    def view(self, player):
        return player, self.plies
"""


def source(rules, kind="field", names=NAMES):
    """The rules, with a member for each name that they leave free. `one()` reads them all."""
    names = [name for name in names if f"def {name}(" not in rules]
    member, use = KINDS[kind]
    text = f"import outply\n\n\nclass Mine(outply.Game):{rules}\n    always_interpret = True\n"
    text += "".join(map(member.format, names))
    if kind == "set":
        text += "    def __init__(self):\n"
        text += "".join(f"        self.{name} = 1\n" for name in names)
    product = " * ".join(["1", *map(use.format, names)])
    return f"{text}    def one(self):\n        return {product}\n"


@pytest.fixture
def make(write):
    def load(rules, kind="field", names=NAMES):
        return outply.load(write(f"{kind}_{len(names)}.py", source(rules, kind, names)))

    return load


def brief(result):
    return result.move, result.value, result.exact, result.algorithm, result.policy


def played_out(state):
    standings = outply.match(state, "random", "random", games=4, seed=1)
    return str(standings).splitlines()[:2]


def checked(state):
    report = outply.check(state, playouts=5, interpret=True)
    return report.faults, [each.problem for each in report.warnings], report.positions


def without_secrets(state, folder):
    options = {"interpret": True, "threads": 1}
    tables = outply.Tables(state, folder)
    tables.build(interpret=True)
    return (
        brief(outply.solve(state, **options)),
        brief(outply.search(state, depth=3, **options)),
        brief(outply.search(state, algorithm="mcts", nodes=50, seed=1, **options)),
        outply.perft(state, 4, interpret=True),
        outply.explain(state, depth=2).value,
        outply.explain(state, algorithm="mcts").value,
        str(outply.why(state, depth=3)),
        outply.train(state, games=8, rounds=1, nodes=9, **options).feature_weights,
        tables.probe(state),
        checked(state),
        played_out(state),
    )


def with_chance(state, folder):
    options = {"interpret": True, "threads": 1}
    return (
        brief(outply.solve(state, **options)),
        brief(outply.search(state, depth=2, **options)),
        brief(outply.search(state, algorithm="mcts", nodes=50, seed=1, **options)),
        outply.explain(state, depth=2).value,
        outply.to_efg(state),
        checked(state),
        played_out(state),
    )


def with_secrets(state, folder):
    options = {"interpret": True, "threads": 1, "seed": 1, "nodes": 200}
    return (
        brief(outply.search(state, algorithm="cfr", **options)),
        brief(outply.search(state, algorithm="ismcts", **options)),
        outply.to_efg(state),
        checked(state),
        played_out(state),
    )


@pytest.mark.parametrize(
    ("rules", "answers"),
    [(COUNTDOWN, without_secrets), (DICE, with_chance), (PENNIES, with_secrets)],
    ids=["plain", "chance", "hidden"],
)
def test_every_call_answers_as_if_the_names_were_free(rules, answers, make, tmp_path):
    expected = answers(make(rules, names=[]), tmp_path / "plain")
    for kind in KINDS:
        assert answers(make(rules, kind), tmp_path / kind) == expected, kind


def test_such_a_game_compiles(write):
    """Half of the names are fields and half are methods. Whoever faces a multiple of 3 loses."""
    rules = f"{COUNTDOWN}\n    @staticmethod\n    def move_priority(move):\n        return move\n"
    methods = [name for name in NAMES[::2] if f"def {name}(" not in rules]
    rules += "".join(map(KINDS["method"][0].format, methods))
    rules = rules.replace("* self.one()", "* self.one() * self.evaluate(1, 0, 0)")
    state = outply.load(
        write("mixed.py", source(rules).replace("interpret = True", "interpret = 0"))
    )
    result = outply.search(state, depth=8)
    assert (result.move, result.value, result.compiled) == (1, 1, True)
    assert outply.search(state, depth=1).value == 0.25 * 6


@pytest.mark.parametrize("name", NAMES)
def test_each_name_alone(name, make):
    rules = COUNTDOWN.replace("def features", "def unused")
    for kind in ("field", "method"):
        state = make(rules, kind, [name])
        assert name == "player_names" or not defines(type(state), name)
        assert outply.search(state, depth=8, interpret=True).move == 1


def test_it_is_played_in_the_terminal_and_served(write, cli):
    path = write("mine.py", source(COUNTDOWN))
    done = cli("play", path, "--interpret", "--level", "10", stdin=b"1\n1\n2\n1\n2\n1\n2\n")
    assert done.returncode == 0 and "MAX" in done.stdout, done.stderr
    with Server(path) as server:
        position = server.ask("position", game="mine", moves=["2"])
        assert [move["name"] for move in position["moves"]] == ["1", "2"]
        assert position["players"] == ["MAX", "MIN"] and "left=5" in position["position"]
        assert not position["hidden"] and position["board"] is None


def test_a_hook_counts_however_it_is_written_and_whenever_it_is_given(make):
    game = type(state := make(COUNTDOWN, names=[]))
    assert hooks.move_priority(state, 2) == 0

    def passing(function):
        return functools.wraps(function)(lambda *arguments: function(*arguments))

    for member in (
        lambda self, move: move,
        lambda self, move, scale=1: move * scale,
        staticmethod(lambda move: move),
        classmethod(lambda cls, move: move),
        passing(lambda self, move: move),
        functools.cache(lambda self, move: move),
        functools.partialmethod(lambda self, scale, move: move * scale, 1),
    ):
        game.move_priority = member
        assert defines(game, "move_priority") and hooks.move_priority(state, 2) == 2
        game.move_priority = passing(lambda self: 5)
        assert not defines(game, "move_priority") and hooks.move_priority(state, 2) == 0


def test_an_inherited_hook_stays_behind_a_name_that_is_taken():
    class Labelled(type(outply.load("tictactoe"))):
        evaluate = "fair"

    centre = Labelled().after(4)
    assert hooks.evaluate(centre) == 8 - 4  # The lines free of O, less those free of X.


def test_the_engine_never_calls_a_hook_by_its_name_alone():
    owner = r"((?<!initial_)state|start|child|later)"  # `initial_state` is a module.
    call = re.compile(rf"{owner}\.(?!view\(np)({'|'.join(hooks.TABLE)})\(")
    paths = (ROOT / "src" / "outply").rglob("*.py")
    found = [
        f"{path.name}: {line}"
        for path in paths
        if {"games", "interop", "hooks.py", "game.py"}.isdisjoint(path.relative_to(ROOT).parts)
        for line in path.read_text(encoding="utf-8").splitlines()
        if call.search(line)
    ]
    assert not found


@pytest.mark.parametrize(
    ("returned", "words"),
    [("Mine()", "a Mine, and not a new Misere"), ("None", "None"), ("self", "self")],
)
def test_a_copy_that_is_not_a_new_state_of_its_class_is_refused(returned, words, write, tmp_path):
    misere = f"\n\nclass Misere(Mine):\n    def copy(self):\n        return {returned}\n"
    state = outply.load(f"{write('misere.py', source(COUNTDOWN, names=[]) + misere)}:Misere")
    for call in (
        lambda: state.after(1),
        lambda: outply.search(state),
        lambda: outply.solve(state),
        lambda: outply.perft(state, 2),
        lambda: outply.explain(state, depth=1),
        lambda: outply.match(state, "random", "random", games=2),
        lambda: outply.train(state, games=2),
        lambda: outply.Tables(state, tmp_path).build(),
    ):
        with pytest.raises(outply.RulesError, match=rf"Misere.copy\(\) returns {words}"):
            call()
    (fault,) = outply.check(state).faults
    assert fault.kind == "contract" and "type(self)" in fault.remedy
    assert state.left == 7
