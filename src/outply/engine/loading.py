"""`load`: from a built-in name or a user's file to a state."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from outply import games, interop
from outply.core import files, hooks, sources
from outply.core.annotations import signature_of
from outply.core.game import REQUIRED_METHODS, Game, defines
from outply.core.multiplayer import MultiplayerGame
from outply.errors import (
    LoadError,
    OptionError,
    OutplyError,
    PositionError,
    UnsuitableGameError,
    describe_exception,
    excerpt,
    suggestion,
)
from outply.formats import efg
from outply.interop import openspiel
from outply.interop.efg import game as efg_game
from outply.interop.tree import Tree
from outply.nn import weight_files

T = TypeVar("T")

MAX_FILE_BYTES = 256 << 20
OPENSPIEL = "openspiel:"
TRACE_FORMAT = "outply trace"

# Only a .py file that defines a game is run. One that holds a tree is parsed.
_DEFINITION = re.compile(r"^[ \t]*+(?:class +\w+ *[(:]|def +initial_state\b)", re.MULTILINE)
_DATA = re.compile(r"^(?:[\w :]*+= *+)?[\[({]", re.MULTILINE)
_INLINE = re.compile(
    r"[\[\](){}]|^[-+\u2212]?(?:[.0-9\u221e]++|inf)(?:[\s,;/]|$)|(?::|=|->)\s*\S+\s"
)
_FILE_NAME = re.compile(r"\.(?:py|txt|json|tree|md|efg|nfg)(?::\w+)?$", re.IGNORECASE)
_TRACE = re.compile(f'"format"\\s*:\\s*"{TRACE_FORMAT}"')


class SavedTrace(NamedTuple):
    """The text of a stored trace, which is no game."""

    text: str
    origin: str
    """How errors name its file."""


def load(game: str | os.PathLike[str], /, position: str | None = None, **parameters: Any) -> Game:
    """A state of a built-in game, of the class in `my_game.py` or `my_game.py:Class`, or of a tree.

    `parameters` go to the class, but `weights` chooses other weights for its features.
    `position` is text as the game's `position()` gives it.
    """
    if not isinstance(game, str | os.PathLike):
        raise OptionError(f"load() takes a game's name or a file's path, not {game!r}.")
    return require_state(open_source(os.fspath(game), position, parameters))


def require_state(opened: Game | tuple[Any, ...]) -> Game:
    if not isinstance(opened, Game):
        raise LoadError("That is a saved trace, which only explain opens.")
    return opened


def open_source(source: str, position: str | None, parameters: dict[str, Any]) -> Game | SavedTrace:
    """A state, or a saved trace."""
    text, origin = _tree_text(source)
    if text is None:
        state = _start(source.strip(), parameters)
    elif _TRACE.search(text):
        if parameters or position is not None:
            raise OptionError("A saved trace keeps its tree, its position and its root.")
        return SavedTrace(text, origin)
    else:
        try:
            state = _written(text, source, parameters)
        except (LoadError, UnsuitableGameError) as error:
            raise type(error)(f"{origin}{error}") from None
    if position is not None:
        if not isinstance(position, str):
            raise PositionError(f"A position is text, not {position!r}.")
        try:
            hooks.set_position(state, position)
        except OutplyError:
            raise
        except Exception as error:
            raise PositionError(
                f"Cannot read the position {excerpt(position)}: {describe_exception(error)}"
            ) from error
    return state


def _written(text: str, source: str, parameters: dict[str, Any]) -> Game:
    if not (efg.is_gambit(text) or source.strip().lower().endswith((".efg", ".nfg"))):
        _require_known(Tree, parameters)
        return Tree(text, **parameters)
    if parameters:
        raise OptionError(f"A Gambit file has no parameter {min(parameters)!r}.")
    return efg_game.load(text)


def _tree_text(source: str) -> tuple[str | None, str]:
    """The text that a source is or names, unless it is a game; and how errors name its file."""
    name = source.strip()
    if name.lower() in games.BUILT_IN or name.lower().startswith(OPENSPIEL):
        return None, ""
    try:
        path = Path(name).expanduser()
        is_file = "\n" not in source and path.exists() and not path.is_dir()
    except (OSError, ValueError, RuntimeError):
        is_file = False
    if is_file:
        text = files.read_text(path, MAX_FILE_BYTES)
        may_be_rules = path.suffix.lower() == ".py"
        is_rules = may_be_rules and (_DEFINITION.search(text) or not _DATA.search(text))
        return (None, "") if is_rules else (text, f"{name}: ")
    is_text = "\n" in source or (_INLINE.search(name) and not _FILE_NAME.search(name))
    return source if is_text else None, ""


def _start(name: str, parameters: dict[str, Any]) -> Game:
    if name.lower() in games.BUILT_IN:
        return _construct(games.game_class(name.lower()), parameters)
    if name.lower().startswith(OPENSPIEL):
        return openspiel.load(name[len(OPENSPIEL) :], parameters)
    # The class comes after the last colon; a Windows drive's colon has a path after it.
    named = re.fullmatch(r"(.+):(\w+)", name)
    file, class_name = named.groups() if named else (name, None)
    path = Path(file).expanduser()
    try:
        if path.is_file():
            return _start_in(path, class_name, parameters)
        if path.is_dir() and file:
            raise LoadError(f"{file} is a folder. Name the .py file that holds the game.")
        beside = [str(other) for other in path.parent.glob(f"*{path.suffix or '.py'}")]
    except (OSError, ValueError) as error:
        raise LoadError(f"Cannot open {excerpt(file)}: {error}") from None
    if _FILE_NAME.search(file):
        raise LoadError(f"There is no file {excerpt(file, 200)}.{suggestion(file, beside)}")
    raise LoadError(
        f"There is no game {excerpt(name)}.{games.suggested(name, [*games.BUILT_IN, *beside])} "
        f"Give the path of a .py file, a tree, or one of: {', '.join(games.BUILT_IN)}."
    )


def _start_in(path: Path, name: str | None, parameters: dict[str, Any]) -> Game:
    module = sources.import_file(path)
    classes = {
        label: value
        for label, value in vars(module).items()
        if _is_game_class(value) or interop.is_foreign_class(value)
    }
    if name is not None and name not in classes:
        raise LoadError(f"{path} has no game class {name!r}.{suggestion(name, classes)}")
    distinct = list(dict.fromkeys(classes.values()))
    found = [classes[name]] if name else _likeliest(distinct, module.__name__)
    if len(found) > 1:
        options = ", ".join(f"{path}:{game.__name__}" for game in found)
        raise LoadError(f"{path} has several games. Choose one: {options}")
    if found:  # `adapt` gives a Game back as it is.
        usual = {} if _is_game_class(found[0]) else interop.easyai.usual_arguments(found[0])
        return interop.adapt(_construct(found[0], usual | parameters))
    if not interop.cs50.suits(module):
        raise LoadError(
            f"{path} has no class that derives from outply.Game, and no game in the style of "
            "easyAI, AIMA or CS50."
        )
    if parameters:
        raise OptionError(f"{path} is a module of functions, which has no parameters.")
    return interop.adapt(module)


def _is_game_class(value: Any) -> bool:
    return (
        isinstance(value, type) and issubclass(value, Game) and value not in (Game, MultiplayerGame)
    )


def _likeliest(classes: list[type[Any]], module: str) -> list[type[Any]]:
    """The file's own before those it imports, outply's before others, and finished before not."""
    tests: list[Callable[[Any], bool]] = [
        lambda game: game.__module__ == module,
        _is_game_class,
        lambda game: all(defines(game, rule) for rule in REQUIRED_METHODS),
        lambda game: _is_game_class(game) or not any(game in x.__mro__[1:] for x in classes),
    ]
    for test in tests:
        classes = list(filter(test, classes)) or classes
    return classes


def _require_known(game: type[Any], parameters: dict[str, Any]) -> None:
    if game.__init__ not in (Game.__init__, object.__init__):
        accepted = list(signature_of(game.__init__).parameters.values())[1:]
        names = [each.name for each in accepted if each.kind is not each.POSITIONAL_ONLY]
        takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted)
        for name in () if takes_any else parameters:
            if name not in names:
                raise OptionError(
                    f"{game.__name__} has no parameter {name!r}.{suggestion(name, names)} "
                    f"Its parameters are: {', '.join(names) or 'none'}."
                )


def _takes(game: type[Game], name: str) -> bool:
    return name in game._declared_fields or name in signature_of(game.__init__).parameters


def _construct(game: type[T], parameters: dict[str, Any]) -> T:
    if "weights" in parameters and issubclass(game, Game) and not _takes(game, "weights"):
        others = {name: value for name, value in parameters.items() if name != "weights"}
        return cast(T, weight_files.with_weights(_construct(game, others), parameters["weights"]))
    _require_known(game, parameters)
    try:
        return game(**parameters)
    except OutplyError:
        raise
    except Exception as error:
        raise LoadError(f"Cannot set up {game.__name__}: {describe_exception(error)}") from error
