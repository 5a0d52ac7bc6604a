"""The registry of games, and the rule that only it knows them."""

import ast
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import outply
from outply import games

SOURCE = Path(outply.__file__).parent
COINCIDENCES = {
    ("arena/uci_player.py", "go"),  # A command of UCI.
    ("interop/openspiel.py", "nim"),  # OpenSpiel's own.
}


def names_in(path):
    """Its classes, imports and whole strings. Help text and messages may give examples."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        match node:
            case ast.Name(id=name) | ast.Attribute(attr=name) if name[0].isupper():
                yield name
            case ast.alias(name=name) | ast.Constant(value=str(name)):
                yield name.removeprefix("outply.games.").partition(".")[0]
            case ast.ImportFrom(module=str(name)):
                yield name.removeprefix("outply.games.").partition(".")[0]


def test_nothing_outside_games_names_a_game():
    known = {*games.BUILT_IN, *games.BUILT_IN.values()}
    found = {
        (path.relative_to(SOURCE).as_posix(), name)
        for path in SOURCE.rglob("*.py")
        if SOURCE / "games" not in path.parents
        for name in names_in(path)
        if name in known
    }
    assert found == COINCIDENCES


def test_every_package_is_registered():
    packages = {path.parent.name for path in (SOURCE / "games").glob("*/__init__.py")}
    assert packages == games.BUILT_IN.keys()


@pytest.mark.parametrize("name", games.BUILT_IN)
def test_a_game_and_its_subclasses_have_its_spec(name):
    spec, state = games.spec_named(name), outply.load(name)
    assert (spec.name, spec.game) == (name, type(state))
    assert games.spec_of(state) is games.spec_of(type("Mine", (spec.game,), {})()) is spec


def test_any_other_game_has_the_default_spec():
    namesake = type("Nim", (outply.Game,), {"__module__": "my.games.nim"})
    part_of_a_game = games.game_class("chess").__base__
    for game in (namesake, part_of_a_game):
        assert games.spec_of(object.__new__(game)) is games.DEFAULT_SPEC


def test_formats_and_protocols_find_their_games():
    found = [games.spec_using(name).name for name in ("PGN", "UCI", "PDN", "SGF", "GTP")]
    assert found == ["chess", "chess", "checkers", "go", "go"]
    assert games.spec_for_suffix(".Pdn").name == "checkers"
    assert games.spec_for_suffix(".jsonl") is None


def test_loading_a_game_imports_no_other_and_no_board():
    script = "import outply, sys; outply.load('checkers'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    own = {name.split(".")[2] for name in loaded if name.startswith("outply.games.")}
    assert own == {"checkers", "feature_names", "spec"} and "outply.render.board" not in loaded


@pytest.mark.parametrize(
    ("name", "position", "black", "white"),
    [
        ("checkers", "B:W21:B1,2", 2, 1),
        ("go", "E5 C3 D4 pass", 2, 1),
        ("backgammon", "4HPwATDgc/ABMA", 15, 15),
    ],
)
def test_a_picture_paints_the_pieces_without_a_style_sheet(name, position, black, white):
    discs = ElementTree.fromstring(outply.load(name, position).svg()).findall(".//{*}circle")
    fills = [disc.get("fill") for disc in discs if disc.get("stroke", "none") != "none"]
    assert (fills.count("#232934"), fills.count("#ffffff")) == (black, white)
