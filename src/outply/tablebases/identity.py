"""Digests of rules and of positions that stay the same from one release to the next."""

import enum
import hashlib
import itertools
from collections.abc import Iterable
from typing import Any, NamedTuple

from outply.algorithms.retrograde.analysis import INDEX_HOOKS, is_indexed
from outply.core import fields, hooks
from outply.core.annotations import signature_of
from outply.core.game import REQUIRED_METHODS, Game, defines, title_of
from outply.core.history import History
from outply.core.identity import Code, code_of
from outply.runtime import rule_errors
from outply.tablebases.catalogue import Catalogue

KEY_BYTES = 16
_SAMPLED_SLICES, _TRIES = 3, 200


class Rules(NamedTuple):
    title: str
    digest: str
    """It is the same in every position of a game, and names the tables' folder."""
    code: Code


def _code(state: Game) -> Code:
    key = INDEX_HOOKS if is_indexed(type(state)) else ("table_key",)
    return code_of(state, (*REQUIRED_METHODS, *key))


def rules_of(state: Game) -> Rules:
    """A subclass that leaves the rules alone shares the tables of a class with `rules_version`."""
    game, code = type(state), _code(state)
    title, digest = title_of(state), code.digest
    owner = next(base for base in game.__mro__ if "rules_version" in vars(base))
    if game.rules_version is not None:
        twin: Game = object.__new__(owner)
        vars(twin).update(vars(state))
        if owner is game or _code(twin).digest == digest:
            title, digest = owner.__name__, f"version {game.rules_version!r}{code.given}"
            code = code._replace(parts=frozenset(), unknown=None)
    settings = _settings(state, code) if is_indexed(game) else {}
    return Rules(title, hashlib.sha256(ascii((title, digest, settings)).encode()).hexdigest(), code)


def _settings(state: Game, code: Code) -> dict[str, str]:
    """The fields that the rules read and never set, unless they have their defaults."""
    game = type(state)
    defaults = {name: each.default for name, each in signature_of(game.__init__).parameters.items()}
    names = sorted(code.fields - code.assigned - {"turn"})
    spelled = {
        name: _setting(vars(state)[name])
        for name in names
        if not isinstance(vars(state)[name], History)
    }
    for sample in (
        _samples(state) if any(map(_is_changeable, map(vars(state).get, spelled))) else ()
    ):
        for name, text in list(spelled.items()):
            if _setting(vars(sample)[name]) != text:
                del spelled[name]
    default = {name: getattr(game, name, defaults.get(name)) for name in spelled}
    return {name: text for name, text in spelled.items() if text != _setting(default[name])}


def _setting(value: Any) -> str:
    return _spelled(fields.whole(value, {}))


def _is_changeable(value: Any) -> bool:
    return not isinstance(value, int | float | str | tuple | None)


def _samples(state: Game) -> Iterable[Game]:
    """Positions of the tables, which show what `set_endgame` changes in place."""
    for entry in itertools.islice(Catalogue(state), _SAMPLED_SLICES):
        indexes = range(0, entry.size, entry.size // _TRIES | 1)
        for order in (indexes, reversed(indexes)):
            for index in order:
                sample = hooks.copy(state)
                with rule_errors.blamed(state):
                    if hooks.set_endgame(sample, entry.number, index):
                        yield sample
                        break


def key_of(state: Game, names: Iterable[str], *, is_whole: bool = True) -> bytes:
    """With a `table_key`, `names` are the fields that it may have left out.

    The keys of version 1 are not whole: they leave out the order of each dict.
    """
    hook = hooks.table_key(state) if defines(type(state), "table_key") else None
    held = (state.turn, hook, *map(vars(state).get, names))
    text = _spelled(fields.whole(held, {}) if is_whole else fields.freeze(held))
    return hashlib.blake2b(text.encode(), digest_size=KEY_BYTES).digest()


def _spelled(frozen: Any) -> str:
    if isinstance(frozen, tuple):
        if len(frozen) > 2 and frozen[0] in (set, frozenset):  # Its order differs by process.
            return _spelled((set, frozenset(frozen[1:])))
        return f"({','.join(map(_spelled, frozen))})"
    if isinstance(frozen, frozenset):
        return f"{{{','.join(sorted(map(_spelled, frozen)))}}}"
    if isinstance(frozen, enum.Enum):
        return frozen.name
    if isinstance(frozen, int) or (isinstance(frozen, float) and frozen.is_integer()):
        return str(int(frozen))
    # The digest of the rules tells which function or constant this is.
    is_named = callable(frozen) or isinstance(frozen, fields.Constant)
    return getattr(frozen, "__qualname__", "?") if is_named else ascii(frozen)
