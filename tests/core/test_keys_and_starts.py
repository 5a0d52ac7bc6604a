"""A key holds all that the rules see, a constant stays constant, and a start is the given one."""

import collections
import enum
import inspect
import random
import re
import sys
import types

import oracles
import pytest

import outply
from outply.core import fields
from outply.core.reachability import purity
from outply.core.reachability.walk import Reach

Side = enum.Enum("Side", "X O")


class Claim(outply.Game):
    """With four cells claimed, the first that the board lists vanishes. The larger sum wins."""

    always_interpret = True
    worth: tuple = ()
    board: dict = {}
    done: bool = False

    def moves(self):
        return [cell for cell in range(5) if cell not in self.board]

    def play(self, cell):
        self.board[cell] = Side.O if self.turn else Side.X
        self.turn = 1 - self.turn
        if len(self.board) == 4:
            del self.board[next(iter(self.board))]
            self.done = True

    def is_over(self):
        return self.done

    def utility(self):
        return sum(self.worth[x] * (1 if side is Side.X else -1) for x, side in self.board.items())


@pytest.mark.parametrize("kind", [dict, collections.OrderedDict, collections.defaultdict])
def test_the_order_of_a_dict_is_part_of_a_state(kind, tmp_path):
    chooser = random.Random(0)
    for number in range(12):
        state = Claim(worth=tuple(chooser.randint(-9, 9) for _ in range(5)), board=kind())
        expected = oracles.minimax(state)[0]
        assert outply.solve(state).value == expected
        if number < 3:
            tables = outply.Tables(state, tmp_path / str(number)).build(threads=1)
            later = state.after(1).after(0).after(2), state.after(2).after(0).after(1)
            assert [tables.probe(x)[0] for x in later] == [oracles.minimax(x)[0] for x in later]


def test_keys_tell_apart_what_rules_can():
    row = [0]
    pairs = [
        ({"rows": [row, [0]], "chosen": row}, {"rows": [[0], row], "chosen": row}),
        ([row, row], [[0], [0]]),
        ({0, 8}, {8, 0}),  # They collide, so the first comes first.
        (types.SimpleNamespace(d={1: 0, 2: 0}), types.SimpleNamespace(d={2: 0, 1: 0})),
    ]
    for one, other in pairs:
        assert one == other and fields.key_of(one) != fields.key_of(other)
        assert fields.key_of(fields.clone(one, {})) == fields.key_of(fields.clone(one, {}))
    one, other = outply.Game(), outply.Game()
    one.held, other.held = [{"deep": {0, 8}}, re.compile("a")], [{"deep": {8, 0}}, re.compile("a")]
    assert fields.key_of(vars(one.copy())) == fields.key_of(vars(other.copy()))


COINS = """
import types, outply
{before}
class Coins(outply.Game):
    always_interpret = {interpret}
    coins: list[int] = [1, 9, 1, 3, 1, 2]
    lead: int = 0
    {member}
    def moves(self):
        return [0, -1]
    def play(self, end):
        {first}
        coin = self.coins.pop(end)
        self.lead += -coin if self.turn else coin
        self.turn = 1 - self.turn
        {change}
    def is_over(self):
        return not self.coins
    def utility(self):
        return self.lead + {read}
"""


def coins(before="", member="", first="", change="", read="0", interpret=True):
    exec(COINS.format(**locals()), found := {})
    return found["Coins"]()


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        (
            "sums",
            {"member": "sums = [0]", "change": "self.sums[0] += coin", "read": "self.sums[0]"},
        ),
        (
            "seen",
            {"member": "seen = {}", "change": "self.seen[coin, end] = 1", "read": "len(self.seen)"},
        ),
        ("last", {"member": "last = 0", "change": "Coins.last = coin", "read": "self.last"}),
        ("PILE", {"before": "PILE = []", "change": "PILE.append(coin)", "read": "len(PILE)"}),
        (
            "top",
            {"before": "top = 0", "first": "global top", "change": "top = coin", "read": "top"},
        ),
        (
            "box",
            {
                "before": "box = types.SimpleNamespace(n=0)",
                "change": "box.n += self.coins == [9]",
                "read": "box.n",
            },
        ),
    ],
)
def test_a_constant_that_play_changes_is_an_error_every_time(name, parts):
    state = coins(**parts)
    for use in (outply.solve, outply.solve, lambda each: outply.perft(each, 6)):
        with pytest.raises(outply.RulesError, match=f"play changes '{name}'"):
            use(state)


def test_it_is_no_reason_to_compile_or_warn():
    state = coins(
        member="sums = [0]", change="self.sums[0] += 1", read="self.sums[0]", interpret=False
    )
    with pytest.raises(outply.RulesError, match=r"`sums: list = \.\.\.`"):
        outply.solve(state)


@pytest.mark.parametrize(
    "parts",
    [
        {"before": "nodes = 0", "first": "global nodes", "change": "nodes += 1"},
        {"member": "calls = [0]", "change": "self.calls[0] += 1"},
        {"before": "LOG = []", "change": "LOG.append(coin)"},
        {"member": "squares = {}", "change": "self.lead += 0 * self.squares.setdefault(coin, 4)"},
    ],
)
def test_a_counter_a_log_and_a_cache_are_harmless(parts):
    assert outply.solve(coins(**parts)).value == oracles.minimax(coins())[0]


def test_the_globals_of_an_installed_library_are_left_alone(write, monkeypatch):
    folder = write("tickets.py", "issued = [0]\ndef take():\n    issued[0] += issued[0] + 1").parent
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(purity, "LIBRARY_FOLDERS", (str(folder),))
    state = coins(before="import tickets", change="tickets.take()")
    assert outply.perft(state, 3) == oracles.perft(coins(), 3)
    assert sys.modules.pop("tickets").issued[0] > 0


def test_the_walk_does_not_go_through_the_whole_of_a_library():
    reach = Reach()
    reach.add("a test runner", pytest.main)
    reach.close()
    assert reach.unknown and len(reach.functions) < 100


class Bluff(outply.Game):
    """MAX gets a high or a low card, and folds or bets. A call adds 1 to the stake."""

    always_interpret = True
    turn: int = outply.CHANCE
    stake: int = 1
    is_high: bool = False
    said: list[str] = []

    def moves(self):
        if self.turn == outply.CHANCE:
            return ["high", "low"]
        return ["fold", "call"] if self.said else ["fold", "bet"]

    def play(self, move):
        if self.turn == outply.CHANCE:
            self.is_high = move == "high"
        else:
            self.said.append(move)
        self.stake += move == "call"
        self.turn = len(self.said) % 2

    def is_over(self):
        return "fold" in self.said or "call" in self.said

    def utility(self):
        if "call" in self.said:
            return self.stake if self.is_high else -self.stake
        return -self.stake if self.said[0] == "fold" else self.stake

    def view(self, player):
        return self.is_high if player == 0 else None, tuple(self.said)


def set_up(text):
    state = Bluff()
    state.set_position(text)
    return state


@pytest.mark.parametrize(
    ("state", "stake"),
    [
        (Bluff(stake=10), 10),
        (Bluff(stake=2), 2),
        (Bluff(stake=10).after("low").after("bet"), 10),
        (Bluff(stake=10, turn=1, is_high=True, said=["bet"]), 10),
        (set_up("stake=10"), 10),
        (set_up("stake=10").after("high"), 10),
        (Bluff(turn=0, is_high=True), 1),
        (Bluff(turn=1, said=["bet"]), 1),
    ],
)
def test_cfr_solves_the_game_with_its_arguments_and_does_not_peek(state, stake):
    """A bluff risks 1 to win twice the stake s, so MAX bluffs 1 time in 2s + 1."""
    strategy = outply.solve(state, tolerance=1e-4).strategy
    assert strategy.at(0, (False, ()))["bet"] == pytest.approx(1 / (2 * stake + 1), abs=0.01)
    assert strategy.value == pytest.approx(stake / (2 * stake + 1), abs=0.001)


class Row(outply.Game):
    """Far too large to walk."""

    cells: tuple = (0,) * 30

    def moves(self):
        return [at for at, cell in enumerate(self.cells) if not cell]

    def play(self, at):
        self.cells = tuple(1 + self.turn if x == at else y for x, y in enumerate(self.cells))
        self.turn = 1 - self.turn

    def is_over(self):
        return all(self.cells)

    def utility(self):
        return 0


def test_a_large_board_that_play_replaces_keeps_its_length():
    exec(inspect.getsource(Row), typed := {"outply": outply})
    for game in (Row, typed["Row"]):
        game().set_position(f"cells={(1,) + (0,) * 29}")
        with pytest.raises(outply.PositionError, match="length of 29"):
            game().set_position(f"cells={(0,) * 29}")
