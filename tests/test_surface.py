"""All that release 0.1.0 made public still works, and a user's annotated game passes mypy.

The release's list is never edited. It is read through public calls alone, so that modules and
the classes that calls return may move or be renamed, and additions need no change here.
"""

import inspect
import re
import typing

import pytest
import typer
from conftest import ROOT

import outply
from outply.cli.app import application

RELEASED = (ROOT / "tests" / "samples" / "surface-0.1.0.txt").read_text("utf-8").splitlines()
BREAKS = {
    "match: max_plies=1000": "By default, a game is cut after 1,000 plies only if",
}
"""Each part of the list that no longer holds, with the words that list it in the changelog."""
POSITIONAL_ONLY = {"load": "game", "Tree.__init__": "tree"}
"""So they were in the release too, though its list does not record a `/`."""

ANNOTATED = """
    from collections.abc import Iterator

    import outply


    class Nim(outply.Game):
        heaps: list[int] = [3, 4, 5]
        seen: outply.History = outply.History()
        player_names = ("Ann", "Bob")
        feature_weights = {"stones": 0.5}

        def moves(self) -> Iterator[tuple[int, int]]:
            for heap, size in enumerate(self.heaps):
                yield from ((heap, taken) for taken in range(1, size + 1))

        def play(self, move: tuple[int, int]) -> None:
            self.heaps[move[0]] -= move[1]
            self.turn = 1 - self.turn

        def is_over(self) -> bool:
            return not any(self.heaps)

        def utility(self) -> int:
            return 1 if self.turn else -1

        def features(self) -> list[int]:
            return [sum(self.heaps)]

        def table_key(self) -> tuple[int, ...]:
            return tuple(self.heaps)

        def move_name(self, move: tuple[int, int]) -> str:
            return f"{move[1]} from {move[0]}"


    result: outply.Result = outply.Engine(level=3).search(Nim(), seconds=0.1)
    later: Nim = Nim(heaps=[1, 2]).after(result.move)
    share: float = outply.match(later, "random", {"depth": 2}, games=2).score
    outply.solve(later, second=1)
"""


class Stuck(outply.Game):
    def moves(self):
        return []

    def play(self, move):
        pass

    def is_over(self):
        return False

    def utility(self):
        return 0


def returned_objects(folder):
    """One of each class that a call returns though `outply` does not export it."""
    state, quick = outply.load("tictactoe", "XO..O...X"), {"depth": 1, "interpret": True}
    thinking, verdicts = outply.Engine(**quick).think(state), outply.why(state, **quick)
    thinking.result()
    report = outply.check(Stuck(), interpret=True)
    (folder / "game.pgn").write_text("1. e4 *")
    (folder / "suite.epd").write_text("7k/8/5K2/8/8/8/8/R7 w - - bm Kg6;\n8/8/8/8/8/8/8/8 w - -\n")
    (game,) = outply.analyze(folder / "game.pgn", **quick)
    position, unreadable = outply.analyze(folder / "suite.epd", **quick)
    return {
        "Thinking": thinking,
        "Report": report,
        "Finding": report.faults[0],
        "Rollout": outply.rollout(state, games=2, interpret=True)[0],
        "Verdicts": verdicts,
        "Verdict": verdicts.moves[0],
        "Count": outply.count(state),
        "Costs": outply.costs(state, depth=1),
        "Exercises": outply.exercises(),
        "GameAnalysis": game,
        "MoveAnalysis": game.moves[0],
        "PositionAnalysis": position,
        "Unreadable": unreadable,
        "Value": position.value,
    }


def lost_parameters(released, function):
    """The parameters for which a call that suits the released text would now go wrong."""
    old = inspect.signature(eval(f"lambda {released}: None")).parameters
    new = dict(inspect.signature(function).parameters)
    new.pop("self", None)
    by_place = [name for name, each in new.items() if each.kind <= each.POSITIONAL_OR_KEYWORD]
    for place, was in enumerate(old.values()):
        now = new.get(was.name)
        if was.kind is was.VAR_KEYWORD:
            is_kept = any(each.kind is was.kind for each in new.values())
        elif was.kind is was.POSITIONAL_OR_KEYWORD:
            is_kept = by_place[place : place + 1] == [was.name] and (
                now.kind is was.kind or POSITIONAL_ONLY.get(function.__qualname__) == was.name
            )
        else:
            is_kept = now is not None and now.kind in (was.kind, was.POSITIONAL_OR_KEYWORD)
        if not is_kept or (was.default is not was.empty and now.default != was.default):
            yield str(was)
    for name, now in new.items():
        is_variadic = now.kind in (now.VAR_POSITIONAL, now.VAR_KEYWORD)
        if name not in old and now.default is now.empty and not is_variadic:
            yield f"{name} is required"


def lost_words(words):
    """What a command lacks of its released arguments, in their order, and of its flags."""
    command = typer.main.get_command(application())
    while words and words[0] in getattr(command, "commands", ()):
        command = command.commands[words.pop(0)]
    spellings = [each.opts + each.secondary_opts for each in command.params]
    arguments = [name for name, *_ in spellings if not name.startswith("-")]
    for place, name in enumerate(word for word in words if not word.startswith("-")):
        if arguments[place : place + 1] != [name]:
            yield name
    for word in words:
        if word.startswith("-") and not any({*word.split("/")} <= {*each} for each in spellings):
            yield word
    released = {name for word in words for name in word.split("/")}
    for each in command.params:
        if each.required and released.isdisjoint(each.opts):
            yield f"{each.name} is required"


@pytest.fixture(scope="module")
def losses(server, tmp_path_factory):
    """Gives the parts of one line of the list that no longer hold."""
    api = server.send("/openapi.json")[1]
    (options,) = typing.get_args(typing.get_type_hints(outply.search)["options"])
    names = {name: getattr(outply, name) for name in outply.__all__}
    names |= returned_objects(tmp_path_factory.mktemp("returned"))

    def lost_from_library(line):
        owner, member, inside = re.fullmatch(r"(\w+)(?:\.(\w+))?(?:\((.*)\))?", line).groups()
        found = names.get(owner)
        fields = getattr(found, "__dataclass_fields__", ())
        if found is None or (member and not hasattr(found, member) and member not in fields):
            return ["gone"]
        if inside is None:
            return []
        if inspect.isclass(found) and not member:
            return [] if issubclass(found, eval(inside, dict(names))) else [inside]
        return lost_parameters(inside, getattr(found, member) if member else found)

    def lost(line):
        match line.split():
            case ["outply", *words]:
                return lost_words(words)
            case ["GET" | "POST" as method, path]:
                return [] if method.lower() in api["paths"].get(path, ()) else ["gone"]
            case ["JSON", name, *fields]:
                schema = api["components"]["schemas"].get(name.rstrip(":"), {})
                return [each for each in fields if each not in schema.get("properties", ())]
            case ["search", "option", name]:
                return [] if name in options.__annotations__ else ["gone"]
            case ["load", *_]:
                name, inside = re.fullmatch(r"load (\w+)\((.*)\)", line).groups()
                return lost_parameters(inside, type(outply.load(name)).__init__)
            case [name, "=", value]:
                return [] if repr(names.get(name)) == value else [value]
        return lost_from_library(line)

    return lambda line: list(lost(line))


def test_all_that_was_released_holds_but_for_the_listed_breaks(losses):
    found = [f"{line.partition('(')[0]}: {part}" for line in RELEASED for part in losses(line)]
    assert found == list(BREAKS)
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")
    assert all(words in changelog for words in BREAKS.values())


@pytest.mark.parametrize(
    ("line", "lost"),
    [
        ("CHANCE = 2", ["2"]),
        ("ponder(state)", ["gone"]),
        ("Result.score", ["gone"]),
        ("Verdict.score", ["gone"]),
        ("LimitError(LoadError)", ["LoadError"]),
        ("perft(depth, state)", ["depth", "state"]),
        ("perft(state)", ["depth is required"]),
        ("perft(state, depth, interpret=False)", ["interpret=False"]),
        ("perft(state, depth, *, interpret=True, **more)", ["interpret=True", "**more"]),
        ("search option plies", ["gone"]),
        ("load pig(goal=50)", ["goal=50"]),
        ("outply export game --output/-x --as", ["--output/-x", "--as"]),
        ("outply match game other one", ["other", "one"]),
        ("outply export", ["game is required"]),
        ("outply ponder", ["ponder"]),
        ("GET /api/move", ["gone"]),
        ("JSON Reply: move_name score", ["score"]),
    ],
)
def test_each_kind_of_break_is_noticed(losses, line, lost):
    assert losses(line) == lost


def test_mypy_passes_an_annotated_game_and_catches_its_one_slip(write, python):
    done = python("-m", "mypy", "--strict", write("my_game.py", ANNOTATED))
    errors = [line for line in done.stdout.splitlines() if ": error:" in line]
    assert len(errors) == 1 and 'Unexpected keyword argument "second"' in errors[0], done.stdout
