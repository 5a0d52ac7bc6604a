"""Every error and warning that outply raises, and helpers for their wording."""

import difflib
import linecache
import sysconfig
import traceback
from collections.abc import Iterable
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_NOT_RULES = ("<frozen", str(_PACKAGE), *(sysconfig.get_path(p) for p in ("stdlib", "purelib")))


class OutplyError(Exception):
    """The base of every error that outply raises."""


class LoadError(OutplyError):
    """A game could not be found or imported."""


class TreeError(LoadError, ValueError):
    """Text or lists do not describe a tree."""


class TableError(LoadError):
    """An endgame table is damaged, or belongs to other rules."""


class OptionError(OutplyError, ValueError):
    """An option or a game's parameter is unknown or out of range."""


class PositionError(OutplyError, ValueError):
    """Text does not describe a position of the game."""


class IllegalMoveError(OutplyError, ValueError):
    """A move cannot be read, or cannot be played in the position."""


class RulesError(OutplyError):
    """A game's own code raised an exception or broke the contract."""


class UnsuitableGameError(OutplyError):
    """The algorithm does not suit this kind of game."""


class LimitError(OutplyError):
    """A game is deeper or wider than the stated limits."""


class TrainingError(OutplyError):
    """Training cannot go on."""


class ClusterError(OutplyError):
    """A cluster cannot be reached, or cannot do the work."""


class InterpretedWarning(UserWarning):
    """A game could not be compiled, so it runs in the interpreter."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence offering the nearest known name, with a leading space; or nothing."""
    by_lower_case = {option.lower(): option for option in known}
    nearest = difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.6)
    return f" Did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""


def joined(words: Iterable[str], conjunction: str) -> str:
    """As in `a, b or c`."""
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def excerpt(text: str, length: int = 60) -> str:
    """Users' text quoted for a message, cut short if it is long."""
    return repr(text) if len(text) <= length else repr(text[:length]) + "..."


def printable(text: str) -> str:
    """Users' text with its control characters spelled out, so that nothing obeys them."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def source_line(filename: str, line: int) -> str:
    """A place in users' code as Python's tracebacks show it, with the line when it can be read."""
    linecache.checkcache(filename)
    text = linecache.getline(filename, line).strip()
    return f'  File "{filename}", line {line}' + (f"\n    {text}" if text else "")


def describe_exception(error: BaseException) -> str:
    """An exception from a game's code, with the last line of that code which it passed through."""
    frames = [
        (frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return f"{type(error).__name__}: {error.msg}\n{source_line(error.filename, error.lineno)}"
    return f"{type(error).__name__}: {error}\n{rules_line(frames)}".rstrip()


def rules_line(frames: list[tuple[str, int]]) -> str:
    """The last of these places that is in a game's code, as `source_line` shows it; or nothing."""
    places = [place for place in frames if not place[0].startswith(_NOT_RULES)]
    places = places or [place for place in frames if not place[0].startswith(str(_PACKAGE))]
    return source_line(*places[-1]) if places else ""
