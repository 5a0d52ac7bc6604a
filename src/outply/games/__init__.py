"""The registry of built-in games. Their rules use only what a user's game can use.

Each game is a package, which is imported only when it is asked for. It defines its class, and
its module `spec` holds `SPEC`: all that the layers above know about it.
"""

import importlib
from collections.abc import Iterable, Iterator

from outply.core.game import Game
from outply.errors import suggestion
from outply.games.spec import Adjudicator, Conventions, GameSpec, Gtp, RecordFormat, Review, Uci

__all__ = ["Adjudicator", "Conventions", "GameSpec", "Gtp", "RecordFormat", "Review", "Uci"]

BUILT_IN = {
    "tictactoe": "TicTacToe",
    "nim": "Nim",
    "connect4": "ConnectFour",
    "chess": "Chess",
    "checkers": "Checkers",
    "go": "Go",
    "pig": "Pig",
    "backgammon": "Backgammon",
    "kuhn": "Kuhn",
    "leduc": "Leduc",
    "liars_dice": "LiarsDice",
    "battleship": "Battleship",
    "matrix": "Matrix",
    "landlord": "Landlord",
    "double_dummy": "DoubleDummy",
    "bridge": "Bridge",
    "crossword": "Crossword",
    "hidden_army": "HiddenArmy",
}
"""Each game's name, which is also its package's, and its class."""

OTHER_NAMES = {"monopoly": "landlord", "scrabble": "crossword", "stratego": "hidden_army"}
"""What people may ask for, and the game that has those rules."""

DEFAULT_SPEC = GameSpec(Game, "a game")


def game_class(name: str) -> type[Game]:
    game: type[Game] = getattr(importlib.import_module(f"{__name__}.{name}"), BUILT_IN[name])
    return game


def suggested(name: str, known: Iterable[str]) -> str:
    return suggestion(OTHER_NAMES.get(name.strip().lower(), name), known)


def spec_named(name: str) -> GameSpec:
    spec: GameSpec = importlib.import_module(f"{__name__}.{name}.spec").SPEC
    return spec


def specs() -> Iterator[GameSpec]:
    return map(spec_named, BUILT_IN)


def spec_of(state: Game) -> GameSpec:
    """That of the built-in game from which its class derives, or else the default."""
    for base in type(state).__mro__:
        package, _, name = base.__module__.rpartition(".")
        if package == __name__ and BUILT_IN.get(name) == base.__name__:
            return spec_named(name)
    return DEFAULT_SPEC


def spec_using(standard: str) -> GameSpec:
    """That of the game whose record format or protocol has this name, such as PGN or UCI."""
    return next(
        spec
        for spec in specs()
        if any(part and part.name == standard for part in (spec.records, spec.uci, spec.gtp))
    )


def spec_for_suffix(suffix: str) -> GameSpec | None:
    """That of the game whose records have this suffix, such as .pgn."""
    name = suffix[1:].upper()
    return next((spec for spec in specs() if spec.records and spec.records.name == name), None)
