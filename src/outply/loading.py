"""`load`: from a built-in name or a user's file to a state."""

import inspect
import os
import re
from pathlib import Path
from typing import Any

from outply import games, sources
from outply.errors import (
    LoadError,
    OptionError,
    OutplyError,
    PositionError,
    describe_exception,
    excerpt,
    suggestion,
)
from outply.game import REQUIRED_METHODS, Game, defines


def load(game: str | os.PathLike[str], /, position: str | None = None, **parameters: Any) -> Game:
    """A state of a built-in game, or of the class in `my_game.py` or `my_game.py:Class`.

    `parameters` go to the class. `position` is text as the game's `position()` gives it.
    """
    if not isinstance(game, str | os.PathLike):
        raise OptionError(f"load() takes a game's name or a file's path, not {game!r}.")
    state = _construct(_find_class(os.fspath(game).strip()), parameters)
    if position is not None:
        if not isinstance(position, str):
            raise PositionError(f"A position is text, not {position!r}.")
        try:
            state.set_position(position)
        except OutplyError:
            raise
        except Exception as error:
            raise PositionError(
                f"Cannot read the position {excerpt(position)}: {describe_exception(error)}"
            ) from error
    return state


def _find_class(name: str) -> type[Game]:
    if name.lower() in games.BUILT_IN:
        return games.game_class(name.lower())
    # The class comes after the last colon; a Windows drive's colon has a path after it.
    named = re.fullmatch(r"(.+):(\w+)", name)
    file, class_name = named.groups() if named else (name, None)
    path = Path(file).expanduser()
    try:
        if path.is_file():
            return _class_in(path, class_name)
        if path.is_dir() and file:
            raise LoadError(f"{file} is a folder. Name the .py file that holds the game.")
        beside = [str(other) for other in path.parent.glob("*.py")]
    except (OSError, ValueError) as error:
        raise LoadError(f"Cannot open {excerpt(file)}: {error}") from None
    if path.suffix.lower() == ".py":
        raise LoadError(f"There is no file {excerpt(file, 200)}.{suggestion(file, beside)}")
    raise LoadError(
        f"There is no game {excerpt(name)}.{suggestion(name, [*games.BUILT_IN, *beside])} "
        f"Give the path of a .py file, or one of: {', '.join(games.BUILT_IN)}."
    )


def _class_in(path: Path, name: str | None) -> type[Game]:
    module = sources.import_file(path)
    classes = {
        label: value
        for label, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Game) and value is not Game
    }
    if name is not None:
        if name not in classes:
            raise LoadError(f"{path} has no game class {name!r}.{suggestion(name, classes)}")
        return classes[name]
    own = [value for value in classes.values() if value.__module__ == module.__name__]
    found = list(dict.fromkeys(own or classes.values()))
    complete = [game for game in found if all(defines(game, rule) for rule in REQUIRED_METHODS)]
    found = complete or found
    if not found:
        raise LoadError(f"{path} has no class that derives from outply.Game.")
    if len(found) > 1:
        options = ", ".join(f"{path}:{game.__name__}" for game in found)
        raise LoadError(f"{path} has several games. Choose one: {options}")
    return found[0]


def _construct(game: type[Game], parameters: dict[str, Any]) -> Game:
    if game.__init__ is not Game.__init__:
        accepted = list(inspect.signature(game.__init__).parameters.values())[1:]
        names = [parameter.name for parameter in accepted]
        takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted)
        for name in () if takes_any else parameters:
            if name not in names:
                raise OptionError(
                    f"{game.__name__} has no parameter {name!r}.{suggestion(name, names)} "
                    f"Its parameters are: {', '.join(names) or 'none'}."
                )
    try:
        return game(**parameters)
    except OutplyError:
        raise
    except Exception as error:
        raise LoadError(f"Cannot set up {game.__name__}: {describe_exception(error)}") from error
