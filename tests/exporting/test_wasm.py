"""Exports to WebAssembly, in Node and in a browser. `export-exactness` tries many more games."""

import dataclasses
import enum
import functools
import re
import subprocess

import exports
import pytest
from conftest import PATIENCE_MS, ROOT, program
from exports import in_node

import outply
from outply import exporting

OPTIONS = "seconds, depth, nodes, level, seed"
LIMITS = [{"nodes": 3000, "seed": 1}, {"level": 3, "seed": 2}]


class Suit(enum.Enum):
    RED = 1


@dataclasses.dataclass(frozen=True)
class Take:
    count: int
    suit: Suit = Suit.RED


class Awkward(outply.Game):
    """Its fields try the writing of JSON, its state grows, and one rare line is a fault."""

    player_names = ("<img src=x onerror=alert(1)>", '"$about"</script>')
    left: int = 29
    taken: list[int] = []
    wide: int = 1
    floats: tuple = (0.1, -2.5e-300, 1e300, 5e-324, float("inf"), 3.0)
    others: tuple = (None, True, -(2**60), 'é"\\\n😀', {3: [1]}, {(1, 2): "x"})

    def moves(self):
        return [Take(count) for count in (1, 2, 5)]

    def play(self, move):
        self.taken += [move.count] * 300
        self.left -= move.count
        self.wide = self.wide * 1000003 % 2**80
        if self.left == 4 and self.taken == [2] * 3600 + [1] * 300:
            raise ValueError
        self.turn = 1 - self.turn

    def is_over(self):
        return self.left <= 0

    def utility(self):
        return 1 if self.turn else -1

    def evaluate(self):
        return 0

    def grid(self):
        return [["<b>", self.left]]

    def __str__(self):
        return f"{self.floats[0]}"  # It does not compile.


@pytest.fixture(autouse=True)
def node():
    program("node")


@pytest.mark.parametrize(
    ("game", "depth"),
    [("backgammon", 2), ("examples/hearts.py", 0), ("examples/three_pigs.py", 3)],
)
def test_games_and_searches_agree_with_python(game, depth, tmp_path):
    state = outply.load(ROOT / game if "/" in game else game)
    outply.export(state, tmp_path)
    limits = LIMITS + [{"depth": depth}] * bool(depth)
    positions, searches = exports.compare(state, tmp_path, limits, games=1, plies=110, every=30)
    assert positions > 10 and searches >= len(limits)


def test_the_selective_search_agrees_where_it_sees_the_end(tmp_path):
    state = outply.load("checkers", "W:WK10,K14,K15:BK4")
    outply.export(state, tmp_path)
    limits = [{"nodes": 20_000}, {"depth": 9}]
    assert exports.compare(state, tmp_path, limits, plies=20, every=3)[1] > 4
    assert in_node(tmp_path, "return (await load()).search({ nodes: 1e6 }).exact")


def test_the_page_plays(browser, tmp_path, cli):
    game = ROOT / "examples" / "plain_connect4.py"
    assert "The search is mcts" in cli("export", game, "--to", "wasm", "-o", tmp_path).stdout
    assert exports.compare(outply.load(game), tmp_path, [*LIMITS, {"depth": 6}], every=4)[1] > 10
    page = (tmp_path / "index.html").read_bytes()
    assert exporting._write(tmp_path, {"index.html": page}) == [tmp_path / "index.html"]
    (tmp_path / "index.html").write_bytes(page + b"<!-- An edit. -->")
    assert exporting._write(tmp_path, {"index.html": page}) == [tmp_path / "play.html"]
    guide = (ROOT / "docs" / "guides" / "exporting.md").read_text("utf-8")
    (tmp_path / "example.mjs").write_text(re.search(r"```js\n(.*?)```", guide, re.S)[1])
    assert b"X" in subprocess.check_output(["node", tmp_path / "example.mjs"])
    with exports.hosted(tmp_path) as address:
        page, trouble = browser.new_page(), []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(address)
        while "Your move" in (status := _settled(page)):
            page.locator("#moves button").first.click()
        assert status == "The engine has won."
        page.click("#undo")
        assert _settled(page) == "Your move." and not trouble
        page.close()


def _settled(page):
    return page.wait_for_selector("#status:text-matches('Your|won|draw')").inner_text()


def test_the_rest_of_the_interface(browser, tmp_path):
    """One export serves for all of it, since each takes seconds."""
    (tmp_path / "index.html").write_text("mine")
    made = outply.export(Awkward(), tmp_path)
    assert (tmp_path / "index.html").read_text() == "mine" and tmp_path / "play.html" in made.files
    script = """
        const game = await load(), errors = [], take = (count) => game.play({ suit: "RED", count });
        const fails = async (action) => {
          try { await action(); } catch (error) { errors.push([error.code, error.message]); }
        };
        await fails(() => game.undo());
        for (let ply = 0; ply < 12; ply++) take(2);
        for (const action of [
          () => take(3), () => take(1), () => game.search({ depth: 3 }), () => game.utility(),
          () => game.search({ level: 11 }), () => game.search({ dept: 1 }),
          () => load({ memoryMb: 0 }),
        ]) await fails(action);
        const kept = game.fields();
        game.undo(); take(1); take(1); take(1); take(1);
        return [errors, kept, game.fields(), game.text(), game.search({ depth: 9 }).value];
    """
    errors, kept, later, text, value = in_node(tmp_path, script)
    assert errors == [
        ["ILLEGAL_MOVE", "There is no move to undo."],
        ["ILLEGAL_MOVE", '{"count":3,"suit":"RED"} is not a legal move here.'],
        *[["RULES_FAULT", "The rules raised ValueError."]] * 2,
        ["BAD_ARGUMENT", "The game is not over, so it has no utility."],
        ["BAD_ARGUMENT", "A level is at most 10, a depth at most 1000, and no limit is negative."],
        [
            "BAD_ARGUMENT",
            f"There is no option dept. The options are: {OPTIONS}.",
        ],
        ["OUT_OF_MEMORY", "memoryMb must be above 0 and at most 1900, not 0."],
    ]
    state = functools.reduce(Awkward.after, 11 * [Take(2)], Awkward())
    assert kept == exports.as_json(state.after(Take(2)))
    for _ in range(4):
        state = state.after(Take(1))
    assert (later, text, value) == (exports.as_json(state), None, -1)

    with exports.hosted(tmp_path) as address:
        page = browser.new_page()
        page.goto(f"{address}play.html")
        page.wait_for_selector("#moves button")
        assert page.locator("#seat option").all_inner_texts() == list(Awkward.player_names)
        assert page.locator("#grid button").all_inner_texts() == ["<b>", "29"]
        assert not page.locator("img, b").count()
        page.close()


def test_a_game_that_does_not_compile_is_refused(write, cli, tmp_path):
    game = write(
        "loud.py",
        """
        import outply

        class Loud(outply.Game):
            def moves(self):
                print("moving")
                return [0]
            def play(self, move):
                self.turn = 1
            def is_over(self):
                return self.turn == 1
            def utility(self):
                return 0
        """,
    )
    done = cli("export", game, "--to", "wasm", "-o", tmp_path / "out")
    assert done.returncode == 2 and not (tmp_path / "out").exists()
    assert 'print("moving")' in done.stderr and "Remove it" in done.stderr


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({"to": "wasn"}, "Did you mean"),
        ({"to": "c", "target": "amiga"}, "Choose from: linux-x86_64"),
        ({"to": "c", "prefix": "my game"}, "a name in C"),
        ({"target": "ios-arm64"}, "for an export to c"),
        ({"algorithm": "cfr"}, "cannot be exported"),
    ],
)
def test_bad_options_are_named(options, wanted, tmp_path):
    with pytest.raises(outply.OptionError, match=wanted):
        outply.export(outply.load("tictactoe"), tmp_path, **options)
