"""`check` finds each kind of mistake, with moves that show it, and passes sound games."""

import json
import math
import random
import time

import pytest
from conftest import ROOT
from inputs import DOZEN

import outply
from outply.checking import sample_positions, stages
from outply.games import BUILT_IN
from outply.runtime import threads

PLAYED = []


class Sound(outply.Game):
    """Take from either end of a row of coins."""

    coins: list[int] = [4, 9, 1, 7, 3, 8, 2, 6, 5, 9]
    left: int = 0
    right: int = 9
    scores: list[int] = [0, 0]

    def moves(self):
        return [0, 1] if self.left < self.right else [0]

    def play(self, move):
        self.scores[self.turn] += self.coins[self.right if move else self.left]
        self.left, self.right = self.left + 1 - move, self.right - move
        self.turn = 1 - self.turn

    def is_over(self):
        return self.left > self.right

    def utility(self):
        return self.scores[0] - self.scores[1]

    def evaluate(self):
        return self.scores[0] - self.scores[1]


def broken(**methods):
    return type("Broken", (Sound,), methods)


def then(action):
    def play(self, move):
        Sound.play(self, move)
        action(self)

    return play


def setter(name, value):
    return lambda self: setattr(self, name, value(self))


def for_the_mover(self):
    return self.scores[self.turn] - self.scores[1 - self.turn]


def count_up(self, move):
    self.right += 3 + 2 * move
    self.turn = 1 - self.turn


def shallow_copy(self):
    twin = object.__new__(type(self))
    vars(twin).update(vars(self))
    return twin


FAULTS = {
    "no moves": (
        broken(moves=lambda s: [] if s.left == 3 else [0, 1]),
        "no-moves",
        3,
        "offer a pass",
    ),
    "bad turn": (broken(play=then(setter("turn", lambda s: s.left + 1))), "turn", 1, "turn is 2"),
    "exception": (broken(evaluate=lambda s: 1 / (s.left - 2)), "exception", 2, "ZeroDivisionError"),
    "index": (broken(play=then(lambda s: s.coins[s.left + 6])), "exception", 4, "on the board"),
    "None for moves": (broken(moves=lambda s: None), "exception", 0, "Return the list"),
    "NaN estimate": (broken(evaluate=lambda s: math.nan if s.right == 8 else 0), "nan", 1, "nan"),
    "no utility": (broken(utility=lambda s: None), "nan", 10, "0 for a draw"),
    "duplicate": (broken(moves=lambda s: [0, s.left != 2]), "duplicate", 2, "twice"),
    "moves mutates": (
        broken(moves=lambda s: s.coins.sort() or [0]),
        "mutation",
        0,
        "changes 'coins'",
    ),
    "evaluate mutates": (
        broken(evaluate=lambda s: s.coins.pop()),
        "mutation",
        0,
        "evaluate() changes",
    ),
    "random play": (broken(play=then(lambda s: random.random())), "random", 1, "CHANCE"),
    "random order": (
        broken(moves=lambda s: random.sample(range(2), 2)),
        "random",
        None,
        "two answers",
    ),
    "global": (
        broken(play=then(lambda s: PLAYED.append(1)), evaluate=lambda s: len(PLAYED)),
        "outside",
        None,
        "'PLAYED'",
    ),
    "shallow copy": (broken(copy=shallow_copy), "shared", 1, "copy()"),
    "never ends": (broken(play=lambda s, move: None), "endless", 1, "did not end"),
    "missing rule": (broken(utility=outply.Game.utility), "contract", None, "utility()"),
    "merging key": (
        broken(table_key=lambda s: s.right - s.left),
        "hook",
        None,
        "table_key() is the same",
    ),
    "merging key, no estimate": (
        broken(table_key=lambda s: (s.left, s.right), evaluate=outply.Game.evaluate),
        "hook",
        None,
        "their values differ",
    ),
    "false bound": (broken(value_bounds=lambda s: (-3, 3)), "hook", None, "the position is worth"),
    "false candidates": (broken(candidate_moves=lambda s: [0]), "hook", None, "every best move"),
    "false distance": (broken(soonest_win=lambda s, player: 4), "hook", None, "wins in"),
    "false length": (broken(max_plies_left=lambda s: 5), "hook", 0, "can last 10 more"),
    "overshoots": (
        broken(play=count_up, is_over=lambda s: s.right == 30),
        "endless",
        None,
        "did not end",
    ),
    "prints its board": (
        broken(__str__=lambda s: print(s.coins)),
        "notation",
        0,
        "instead of printing",
    ),
    "one name": (broken(move_name=lambda s, move: "take"), "notation", 0, "its own name"),
    "misreads": (
        broken(parse_move=lambda s, text: int(text) - 1),
        "notation",
        0,
        "reads '0' as -1",
    ),
    "float priority": (broken(move_priority=lambda s, move: 0.5), "hook", 0, "Return an int"),
}


@pytest.mark.parametrize(("game", "kind", "plies", "words"), FAULTS.values(), ids=FAULTS)
def test_each_fault_is_found_with_the_shortest_moves(game, kind, plies, words):
    report = outply.check(game(), interpret=True)
    assert not report and report.outlook is None
    found = [fault for fault in report.faults if fault.kind == kind and words in str(fault)]
    assert found, report
    assert plies is None or len(found[0].moves) == plies


def test_a_board_without_an_annotation_is_a_fault():
    class Shared(Sound):
        taken = [0] * 10

        def play(self, move):
            self.taken[self.left] = 1
            Sound.play(self, move)

        def moves(self):
            return [0] if self.taken[self.left] else [0, 1]

    assert (
        "'taken', which is not a field" in outply.check(Shared(), interpret=True).faults[0].problem
    )


def test_a_fault_far_from_the_start_is_shrunk():
    class Wander(outply.Game):
        at: int = 0
        plies: int = 0

        def moves(self):
            return [0, 1, 2, 3, 4, 5]

        def play(self, move):
            self.at += move == 5
            self.plies += 1
            self.turn = 1 - self.turn

        def is_over(self):
            return self.plies == 60

        def utility(self):
            return 0

        def evaluate(self):
            return 0 / (self.at - 7)

    assert outply.check(Wander(), interpret=True).faults[0].moves == (5,) * 7


def test_a_rule_that_loops_for_ever(monkeypatch):
    def play(self, move):
        while self.left == 0 and move == 0:
            pass
        Sound.play(self, move)

    monkeypatch.setattr(threads, "STUCK_SECONDS", 0.5)
    (fault,) = outply.check(broken(play=play)()).faults
    assert (fault.kind, fault.moves) == ("endless", (0,)) and "test_check.py" in fault.place
    with pytest.raises(outply.RulesError, match="loop for ever"):
        outply.search(broken(play=play)(), seconds=0.01)


@pytest.mark.parametrize("call", [outply.check, lambda x, **y: outply.search(x, seconds=0.01, **y)])
def test_a_table_that_is_slow_to_build_is_no_endless_loop(monkeypatch, tmp_path, call):
    class Priced(Sound):
        prices: outply.IntTable = outply.IntTable.cached(
            str(tmp_path), lambda: time.sleep(1) or [1]
        )

        def moves(self):
            return Sound.moves(self) * self.prices[0]

    monkeypatch.setattr(threads, "STUCK_SECONDS", 0.5)
    assert not getattr(call(Priced(), interpret=True), "faults", ())


def tictactoe(**methods):
    return type("Broken", (type(outply.load("tictactoe")),), methods)


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (broken(evaluate=for_the_mover), "evaluate() changes its sign"),
        (broken(utility=for_the_mover), "utility() changes its sign"),
        (broken(evaluate=lambda s: s.scores[1] - s.scores[0]), "about to lose"),
        (tictactoe(utility=lambda s: -(s.has_line(1) or s.has_line(-1))), "whoever moves last"),
        (broken(play=then(setter("turn", lambda s: 0))), "Only one player"),
        (broken(is_over=lambda s: True), "before the first move"),
        (broken(utility=lambda s: 0), "games are drawn"),
        (broken(move_priorty=lambda s, move: 0), "never calls move_priorty"),
        (tictactoe(evaluate=lambda s: s.lines_free_of(1) - s.lines_free_of(-1)), "about to lose"),
    ],
)
def test_suspicions_are_warnings(game, words):
    report = outply.check(game(), interpret=True)
    assert report and any(words in each.problem for each in report.warnings), report


@pytest.mark.parametrize("checks", [True, False])
def test_an_overflow_is_a_fault_only_without_checks(checks):
    class Hashing(Sound):
        runtime_checks = checks
        code: int = 3

        def play(self, move):
            self.code = (self.code * (1000 ** (self.left + 1)) + move) % 1_000_000_007
            Sound.play(self, move)

    report = outply.check(Hashing())
    if checks:
        assert report and report.outlook.compiled
    else:
        (fault,) = report.faults
        assert fault.kind == "compiled" and "differ in" in fault.problem
        assert 3 <= len(fault.moves) <= 6


EXAMPLES = [str(path) for path in sorted((ROOT / "examples").glob("*.py"))]


@pytest.mark.parametrize(
    "name", [*BUILT_IN, *EXAMPLES, *DOZEN], ids=lambda name: name.rpartition("/")[2]
)
def test_sound_games_pass_and_agree_with_their_compiled_selves(name, monkeypatch):
    # Forecasting takes seconds, and finds no faults.
    monkeypatch.setattr("outply.checking.forecast.time_solving", lambda _, outlook, seed: outlook)
    state = outply.load(name)
    interpret = name in DOZEN[3:] or state.always_interpret  # test_values compiles all of those.
    is_lopsided = name in DOZEN and "tricks" in name  # MAX seldom wins its one deal.
    playouts = 10 if name in BUILT_IN else 200 if is_lopsided else 40
    report = outply.check(state, playouts=playouts, interpret=interpret)
    assert not report.faults and not report.warnings, report
    assert interpret or report.outlook.compiled


def test_the_outlook():
    outlook = outply.check(outply.load("tictactoe")).outlook
    assert outlook.tree_digits.low <= math.log10(549946) <= outlook.tree_digits.high
    assert (outlook.plies.low, outlook.plies.high, outlook.value) == (5, 9, 0)
    guess = outply.check(outply.load("connect4"), playouts=10, interpret=True).outlook.solve_seconds
    assert 1 <= guess.low < guess.likely < guess.high


def test_the_command_exits_by_its_verdict(cli, write):
    rules = (ROOT / "examples" / "kalah.py").read_text()
    done = cli("check", write("bad.py", rules.replace("pit >= self.size", "pit > self.size")))
    assert (
        done.returncode == 1
        and "Moves that show it: " in done.stdout
        and "Traceback" not in done.stderr
    )
    done = cli("check", "nim", "--json", "--interpret")
    assert done.returncode == 0 and json.loads(done.stdout)["sound"] is True


class Heavy(Sound):
    """Each copy is counted, and is slow. A busy machine can only lower the count."""

    plies: int = 0

    def moves(self):
        return [0, 1]

    def play(self, move):
        self.plies, self.turn = self.plies + 1, 1 - self.turn

    def is_over(self):
        return self.plies == 600

    def max_plies_left(self):
        return 600 - self.plies

    def copy(self):
        COPIED[0] += 1
        time.sleep(0.002)
        return super().copy()


COPIED = [0]


@pytest.mark.parametrize(
    ("methods", "kinds"),
    [
        ({}, []),
        ({"utility": lambda self: math.nan}, ["nan"]),
        ({"moves": lambda self: [0, 1][: 2 * (self.plies != 450)]}, ["no-moves"]),
        ({"is_over": lambda self: False}, ["endless"]),
    ],
)
def test_states_that_are_slow_to_copy_are_copied_seldom(methods, kinds, monkeypatch):
    for name in ("PROBING_SECONDS", "PROBING_SECONDS_PER_POSITION", "REPLAYING_SECONDS"):
        monkeypatch.setattr(
            sample_positions, f"_{name}", getattr(sample_positions, f"_{name}") / 100
        )
    monkeypatch.setattr(sample_positions, "_SHRINKING_SECONDS", 0.01)
    monkeypatch.setattr(sample_positions, "_STAGE_SECONDS", 0.06)
    monkeypatch.setattr(stages, "_forecast", lambda *_: None)
    before = COPIED[0]
    report = outply.check(type("Slow", (Heavy,), methods)(), playouts=10)
    assert [fault.kind for fault in report.faults] == kinds
    assert COPIED[0] - before < 500 < report.positions


def test_a_method_that_is_nearly_a_hook_earns_a_warning_unless_the_game_calls_it():
    state = broken(view=lambda self: "drawn")()
    report = outply.check(state, playouts=5, interpret=True)
    (warning,) = (each for each in report.warnings if each.kind == "spelling")
    assert report and "view(self, player)" in warning.remedy
    state = broken(view=lambda self: "drawn", __str__=lambda self: self.view())()
    report = outply.check(state, playouts=5, interpret=True)
    assert "spelling" not in [each.kind for each in report.warnings]


def test_it_names_the_line_that_makes_a_game_slow():
    class Wasteful(outply.Game):
        stones: int = 30

        def moves(self):
            return [take for take in (1, 2, 3) if take <= self.stones]

        def play(self, move):
            order = sorted(each * 7919 % (self.stones + 500) for each in range(500))
            self.stones -= move + (order[0] < 0)
            self.turn = 1 - self.turn

        def is_over(self):
            return self.stones == 0

        def utility(self):
            return 1 if self.turn else -1

    report = outply.check(Wasteful(), playouts=5)
    assert "order = sorted(" in report.outlook.slow_lines[0].place
    assert "of the time goes on this line" in str(report)
