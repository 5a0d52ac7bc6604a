"""The options that commands share, and the state that they describe."""

import contextlib
import functools
import inspect
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

import typer

import outply
from outply.algorithms.registry import ALGORITHMS
from outply.core import fields, hooks
from outply.engine import loading
from outply.engine.loading import SavedTrace, require_state
from outply.engine.options import Options
from outply.errors import (
    IllegalMoveError,
    OptionError,
    OutplyError,
    RulesError,
    describe_exception,
    excerpt,
)
from outply.nn import storage, weight_files
from outply.runtime.options import OPTIONS, Option, Settings, tables_named

F = TypeVar("F")
_LONG_WORK = re.compile(
    rb'"format": "outply (match|weights|analysis|solved positions)"|\[OutplyMatch "|\]OM\[1 '
)
_KEYWORD = inspect.Parameter.KEYWORD_ONLY

GameName = Annotated[
    str, typer.Argument(metavar="GAME", help="A built-in name, my_game.py or my_game.py:Class.")
]
Position = Annotated[str | None, typer.Option(help="Where to start, in the game's notation.")]
Moves = Annotated[str | None, typer.Option(help="Moves to play first, with spaces between.")]
Parameters = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A parameter of the game. May be repeated."),
]
Depth = Annotated[int | None, typer.Option(help=OPTIONS["depth"].help)]
Nodes = Annotated[int | None, typer.Option(help=OPTIONS["nodes"].help)]
Interpret = Annotated[bool, typer.Option("--interpret", help=OPTIONS["interpret"].help)]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
ShowPlan = Annotated[
    bool, typer.Option("--plan", help="Say which algorithm would run, and why, and stop.")
]
EveryMove = Annotated[bool, typer.Option("--all", help="Give the value of every move.")]
GamesAtOnce = Annotated[
    int | None, typer.Option(help="Games at once; by default, one for each core.")
]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help=OPTIONS["cluster"].help)]
WeightsFile = Annotated[
    str | None, typer.Option(metavar="FILE", help="Play with weights that train has written.")
]
GamesSeed = Annotated[int, typer.Option(help="The same seed gives the same games.")]


def output(text: str, metavar: str = "FILE", *, resumes: bool = False) -> Any:
    check = None if resumes else require_replaceable
    return typer.Option("--output", "-o", metavar=metavar, help=text, callback=check)


def require_replaceable(given: Any) -> Any:
    """One slip of the hand must not cost hours of games or training."""
    for name in given if isinstance(given, list | tuple) else [given] if given else []:
        with contextlib.suppress(OSError):
            if (path := Path(name).expanduser()).is_file():
                with path.open("rb") as file:
                    start = file.read(4096)
                if _LONG_WORK.search(start) or storage.is_network(path):
                    raise OptionError(f"{name} holds games or training of outply's. Name another.")
    return given


@contextlib.contextmanager
def running(state: outply.Game) -> Iterator[None]:
    """Drawing a board or naming a move runs the game's code too, and that may raise."""
    try:
        yield
    except (OutplyError, BrokenPipeError):
        raise
    except Exception as error:
        raise RulesError(f"{type(state).__name__} raised {describe_exception(error)}") from error


def search_options(context: typer.Context) -> Options:
    options = {name: context.params.get(name) for name, each in OPTIONS.items() if each.help}
    return cast(Options, options | {"tables": tables_named(options["tables"])})


def search_flags(*, only: Sequence[str] = (), without: Sequence[str] = ()) -> Callable[[F], F]:
    """Give a command the options of a search as flags. It reads them with `search_options`."""

    def flag(name: str, option: Option) -> inspect.Parameter:
        default = None if name == "tables" else getattr(Settings, name)
        choices = f" Choose from: {', '.join(ALGORITHMS)}." * (name == "algorithm")
        spelling = "--" + name.replace("_", "-")
        info = typer.Option(spelling, help=option.help + choices, metavar=option.metavar)
        kind = Annotated[option.kind | None, info]  # type: ignore[name-defined]
        return inspect.Parameter(name, _KEYWORD, default=default, annotation=kind)

    def decorate(command: Any) -> Any:
        own = inspect.signature(command).parameters
        names = [name for name in only or OPTIONS if OPTIONS[name].help and name not in without]
        flags = [flag(name, OPTIONS[name]) for name in names]

        @functools.wraps(command)
        def run(**given: Any) -> None:
            command(**{name: given[name] for name in own})

        run.__signature__ = inspect.Signature([*own.values(), *flags])  # type: ignore[attr-defined]
        return run

    return decorate


def load_state(
    game: str,
    position: str | None,
    moves: str | None,
    settings: Sequence[str] | None,
    weights: str | None = None,
) -> outply.Game:
    state = require_state(open_source(game, position, moves, settings))
    return state if weights is None else weight_files.with_weights(state, weights)


def parameters_of(settings: Sequence[str] | None, *, is_typed: bool = False) -> dict[str, Any]:
    parameters = dict(_parameter(text, is_typed=is_typed) for text in settings or ())
    if "position" in parameters:
        raise OptionError("Give the position with --position, not with --set.")
    return parameters


def open_source(
    game: str, position: str | None, moves: str | None, settings: Sequence[str] | None
) -> outply.Game | SavedTrace:
    is_typed = game.strip().lower().startswith(loading.OPENSPIEL)
    parameters = parameters_of(settings, is_typed=is_typed)
    with contextlib.redirect_stdout(sys.stderr):
        try:
            state = loading.open_source(game, position, parameters)
        except outply.PositionError as error:
            if not os.path.isfile(position or ""):  # noqa: PTH113
                raise
            raise outply.PositionError(
                f"{error} --position takes a file's text, not its name."
            ) from None
        return play_moves(require_state(state), moves)[0] if moves else state


def play_moves(state: outply.Game, moves: str | None) -> tuple[outply.Game, list[str]]:
    """The state after --moves, and their names."""
    names: list[str] = []
    # A bracketed move may have spaces inside, and a quoted one may too.
    for number, text in enumerate(re.findall(r"\([^()]*\)|'[^']*'|\"[^\"]*\"|\S+", moves or ""), 1):
        try:
            state = _play_word(state, text, names)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"Move {number} of --moves: {error}") from None
        except OutplyError:
            raise
        except Exception as error:
            raise RulesError(
                f"Move {number} of --moves raised {describe_exception(error)}"
            ) from error
    return state, names


def _play_word(state: outply.Game, word: str, played: list[str]) -> outply.Game:
    """Quotes only hold a name together, unless they are part of it."""
    if not (len(word) > 1 and word[0] == word[-1] and word[0] in "'\""):
        return _play_text(state, word.strip(","), played)
    try:
        return _play_text(state, word[1:-1], played)
    except IllegalMoveError:
        if word not in map(hooks.move_name.of(state), state.moves()):
            raise
        return _play_text(state, word, played)


def _play_text(state: outply.Game, text: str, played: list[str]) -> outply.Game:
    """One move; or several, where names cannot hold a comma and the text has them."""
    if not text:
        return state
    try:
        move = hooks.parse_move(state, text)
    except IllegalMoveError:
        names = [] if state.is_over() else [hooks.move_name(state, move) for move in state.moves()]
        if "," not in text or any("," in name for name in names):
            raise
    else:
        played.append(hooks.move_name(state, move))
        return hooks.after(state, move)
    for part in text.split(","):
        state = _play_text(state, part, played)
    return state


def _parameter(text: str, *, is_typed: bool) -> tuple[str, Any]:
    """A game that knows the types of its parameters gets the text, less any quotes."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals or not name.isidentifier():
        raise OptionError(f"--set takes NAME=VALUE, as in --set width=5, not {excerpt(text)}.")
    read = fields.read_value(value)
    return name, value if is_typed and not isinstance(read, str) else read
