"""Identity: whether a stored thing was made by these very rules, players, options and files."""

import hashlib
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from outply.core import fields, hooks, sources
from outply.core.game import REQUIRED_METHODS, Game
from outply.core.reachability.bytecode import summary_of
from outply.core.reachability.purity import is_ours
from outply.core.reachability.walk import Reach
from outply.errors import OptionError

_CONSTANTS = ("evaluation_unit", "rules_version", "runtime_checks", "unsigned_ints")
_LONGEST_NAMING = 100
"""A longer list is data, and is not searched for the names of files."""
_continuations: dict[str, str] = {}


class Code(NamedTuple):
    """The code behind some of a game's methods, whatever the position."""

    digest: str
    given: str
    """A digest of the functions and constants among the fields, or nothing if there are none."""
    parts: frozenset[str]
    """They cover the classes of the objects in the fields too, which play may take away."""
    unknown: str | None
    """The first thing that could not be followed."""
    fields: frozenset[str]
    """Those that it may read."""
    assigned: frozenset[str]

    def is_among(self, parts: Any) -> bool:
        """Whether it is sure to be the code whose `parts` were stored."""
        stored = [each for each in parts if type(each) is str] if type(parts) is list else ()
        return self.unknown is None and self.parts.issubset(stored)


def code_of(state: Game, methods: Iterable[str]) -> Code:
    own = dict(Game._fields(state))
    reach = Reach(lasting=True)
    reach.add_methods(state, (*methods, "copy"))
    reach.close()
    before = set(reach.parts)
    for name in sorted(own.keys() - reach.assigned):
        is_read = name in reach.names or reach.reflects
        if is_read and (callable(own[name]) or isinstance(own[name], fields.Constant)):
            reach.add(name, own[name])
    given = "".join(sorted(reach.parts - before))
    reach.close()
    digest, read = reach.digest, set[str]()
    while unread := {x for x in own.keys() - read if x in reach.names or reach.reflects}:
        read |= unread
        reach.add_code_in(own[name] for name in sorted(unread))
        reach.close()
    parts, assigned = frozenset(reach.parts), frozenset(reach.assigned)
    return Code(digest, given, parts, reach.unknown, frozenset({*read, "turn"}), assigned)


class Identity(NamedTuple):
    """Of a job that can be resumed."""

    digest: str
    unknown: str | None
    is_evident: bool
    """Whether a record without a digest tells enough: its game is built in, or is all in files."""

    def require(self, stored: Any, path: Path, check: Callable[[], bool] | None = None) -> None:
        """Refuse to carry on from a file, unless its digest is this one.

        A file that has no digest must be evident, or else pass a `check` against the rules.
        """
        if stored is None:
            if check() if check else self.is_evident:
                return
            problem = "does not show that it was begun with this game and this code"
        elif stored != self.digest:
            problem = "was begun with other rules, position, parameters, code, files or options"
        elif self.unknown is not None:
            problem = (
                f"may have been begun with other code, since outply cannot follow {self.unknown}. "
                "To vouch for a game's class or for a function, give it a `rules_version` from "
                "the start"
            )
        else:
            return
        raise OptionError(f"{path} {problem}. It is left as it is. Name a new file.")

    def begin(self, path: Path) -> None:
        """Say at the start of a file that it will not resume, while that can still be mended."""
        if self.unknown is not None:
            warnings.warn(
                f"{path} cannot be resumed later, since outply cannot follow {self.unknown}. To "
                "vouch for a game's class or for a function, give it a `rules_version` first.",
                stacklevel=2,
            )

    def carry_on_as(self, later: "Identity") -> None:
        """What the job did to its own data, such as filling a cache, leaves it the same job."""
        _continuations[later.digest] = self.digest


def identity_of(state: Game, *others: Any) -> Identity:
    """It covers the rules, the position, any players or options, and the files that they name."""
    reach = Reach(lasting=True)
    used = (name for name in hooks.TABLE if name not in hooks.names(hooks.Group.STORY))
    reach.add_methods(state, (*REQUIRED_METHODS, *used, *_CONSTANTS))
    reach.add("the fields", vars(state))
    reach.close()
    unknown = reach.unknown if state.rules_version is None else None
    first_datum, first_function = len(reach.data), len(reach.functions)
    for place, other in enumerate(others):
        reach.unknown = None
        reach.add(str(place), other)
        reach.close()
        unknown = unknown or (None if hasattr(other, "rules_version") else reach.unknown)
    functions = (each for each in reach.functions[first_function:] if not is_ours(each))
    literals = (x for each in functions for x in summary_of(each.__code__).literals)
    names = {name for each in (*reach.data[first_datum:], *literals) for name in _texts_in(each)}
    reach.add("the files", sorted(digest_of_file(Path(x)) for x in names if os.path.isfile(x)))  # noqa: PTH113
    game = sources.written_class(type(state))
    is_evident = game.__module__.startswith("outply.games.")
    if sources.is_self_contained(game):
        (setup := Reach(lasting=True)).add_methods(state, ["__init__"])
        setup.close()
        is_evident = state.rules_version is not None or setup.unknown is None
    return Identity(_continuations.get(reach.digest, reach.digest), unknown, is_evident)


def _texts_in(value: Any, nesting: int = 3) -> Iterator[str]:
    if isinstance(value, str):
        yield os.path.expanduser(value)  # noqa: PTH111 - it never raises
    elif isinstance(value, list | tuple | dict) and nesting and len(value) <= _LONGEST_NAMING:
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(item, nesting - 1)


def data_digest(value: Any) -> str:
    reach = Reach(lasting=True)
    reach.add("", value)
    return reach.digest


def digest_of_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        return str(error.strerror)
