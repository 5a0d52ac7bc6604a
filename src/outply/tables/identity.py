"""Digests of rules and of positions that stay the same from one release to the next."""

import enum
import hashlib
import inspect
import itertools
from collections.abc import Iterable
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from outply import fields
from outply.algorithms.retrograde.analysis import INDEX_HOOKS, is_indexed
from outply.game import REQUIRED_METHODS, Game, defines
from outply.history import History
from outply.interop.apart import title_of
from outply.native import survey
from outply.native.survey import Survey
from outply.runtime import faults
from outply.tables.catalogue import Catalogue

KEY_BYTES = 16
_SAMPLED_SLICES, _TRIES = 3, 200


class Rules(NamedTuple):
    title: str
    digest: str


class _LastingSurvey(Survey):
    """It leaves out where code lies, its docstrings, and all of the contract's own code."""

    def _add_contents(self, value: Any, names: tuple[str, ...]) -> None:
        if getattr(value, "__module__", None) not in (Game.__module__, History.__module__):
            super()._add_contents(value, names)

    def _note_code(self, function: FunctionType) -> None:
        for code in survey.nested_code(function.__code__):
            self._note(code.co_varnames[: code.co_argcount], _steps(code))


def _steps(code: CodeType) -> list[tuple[str, str]]:
    """A jump goes by the place of its target among the steps that do something."""
    steps = [
        each for each in survey.instructions(code) if each.opname not in ("NOP", "EXTENDED_ARG")
    ]
    return [
        (
            step.opname,
            str(sum(other.offset < step.argval for other in steps))
            if "JUMP" in step.opname or step.opname in ("FOR_ITER", "SEND")
            else "code"
            if isinstance(step.argval, CodeType)
            else type(step.argval).__name__ + _spelled(fields.freeze(step.argval)),
        )
        for step in steps
    ]


def code_digest(state: Game, methods: Iterable[str]) -> str:
    return _LastingSurvey(state, methods).digest


def _survey(state: Game) -> Survey:
    key = INDEX_HOOKS if is_indexed(type(state)) else ("table_key",)
    return _LastingSurvey(state, (*REQUIRED_METHODS, *key))


def rules_of(state: Game) -> Rules:
    """A subclass that leaves the rules alone shares the tables of a class with `rules_version`."""
    game, found = type(state), _survey(state)
    title, digest = title_of(state), found.digest
    owner = next(base for base in game.__mro__ if "rules_version" in vars(base))
    if game.rules_version is not None:
        twin: Game = object.__new__(owner)
        vars(twin).update(vars(state))
        if owner is game or _survey(twin).digest == digest:
            title, digest = owner.__name__, f"version {game.rules_version!r}"
    settings = _settings(state, found) if is_indexed(game) else {}
    return Rules(title, hashlib.sha256(ascii((title, digest, settings)).encode()).hexdigest())


def _settings(state: Game, found: Survey) -> dict[str, str]:
    """The fields that the rules read and never set, unless they have their defaults."""
    game = type(state)
    defaults = {
        name: each.default for name, each in inspect.signature(game.__init__).parameters.items()
    }
    names = sorted((found.names - found.assigned - {"turn"}) & vars(state).keys())
    spelled = {
        name: _spelled(fields.freeze(vars(state)[name]))
        for name in names
        if not isinstance(vars(state)[name], History)
    }
    for sample in (
        _samples(state) if any(map(_is_changeable, map(vars(state).get, spelled))) else ()
    ):
        for name, text in list(spelled.items()):
            if _spelled(fields.freeze(vars(sample)[name])) != text:
                del spelled[name]
    default = {name: getattr(game, name, defaults.get(name)) for name in spelled}
    return {
        name: text
        for name, text in spelled.items()
        if text != _spelled(fields.freeze(default[name]))
    }


def _is_changeable(value: Any) -> bool:
    return not isinstance(value, int | float | str | tuple | None)


def _samples(state: Game) -> Iterable[Game]:
    """Positions of the tables, which show what `set_endgame` changes in place."""
    for entry in itertools.islice(Catalogue(state), _SAMPLED_SLICES):
        indexes = range(0, entry.size, entry.size // _TRIES | 1)
        for order in (indexes, reversed(indexes)):
            for index in order:
                sample = state.copy()
                with faults.blamed(state):
                    if sample.set_endgame(entry.number, index):
                        yield sample
                        break


def key_fields(state: Game) -> list[str]:
    """Those that the rules mention."""
    return sorted((_survey(state).names | {"turn"}) & vars(state).keys())


def key_of(state: Game, names: Iterable[str]) -> bytes:
    """With a `table_key`, `names` are the fields that it may have left out."""
    hook = state.table_key() if defines(type(state), "table_key") else None
    held = (state.turn, hook, *map(vars(state).get, names))
    return hashlib.blake2b(_spelled(fields.freeze(held)).encode(), digest_size=KEY_BYTES).digest()


def _spelled(frozen: Any) -> str:
    if isinstance(frozen, tuple):
        return f"({','.join(map(_spelled, frozen))})"
    if isinstance(frozen, frozenset):
        return f"{{{','.join(sorted(map(_spelled, frozen)))}}}"
    if isinstance(frozen, enum.Enum):
        return frozen.name
    if isinstance(frozen, int) or (isinstance(frozen, float) and frozen.is_integer()):
        return str(int(frozen))
    return getattr(frozen, "__qualname__", "?") if callable(frozen) else ascii(frozen)
