"""Reachability: all the code and data that some values lead to, and a digest of it.

Attributes are followed by name. Each class or module that is met gives those of its members whose
names any of the code mentions. The walk may take in too much, never less: what it cannot follow,
it names in `unknown`.
"""

import builtins
import enum
import functools
import hashlib
import marshal
import os
import pathlib
import types
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from types import FunctionType, ModuleType
from typing import Any

from outply.core import fields, hooks, learned, sources, weights
from outply.core.int_table import IntTable
from outply.core.reachability import introspection, purity
from outply.core.reachability.bytecode import Summary, digest_of, summary_of
from outply.core.reachability.field_code import Role, code_in
from outply.core.reachability.introspection import MISSING, lookup
from outply.core.reachability.purity import is_foreign, is_ours

MAX_FUNCTIONS = 5000

_ATOMS = fields.ATOMS | {complex}
_SLOTS = types.GetSetDescriptorType, types.MemberDescriptorType
CONSTRUCTORS = ("__init__", "__new__", "__post_init__")
WRITERS = ("__str__", "__repr__", "__format__")
_FILE_METHODS = frozenset(dir(pathlib.Path)) - frozenset(dir(pathlib.PurePath))


@dataclass
class _Owner:
    """A class or a module that has been met."""

    namespace: Any
    digest: str = ""
    is_exposed: bool = False
    """Whether code holds the class itself, and so may call it."""
    taken: set[str] = field(default_factory=set)

    @functools.cached_property
    def special_methods(self) -> list[str]:
        is_class = isinstance(self.namespace, type)
        return list(introspection.special_methods(self.namespace)) if is_class else []


class Reach:
    """Give it values and a state's methods, and then `close` it.

    A `lasting` digest leaves out outply's own code and where the user's lies, so that it holds in
    another release or folder. Unless it `covers_weights`, learning does not change it.
    """

    def __init__(self, *, lasting: bool = False, covers_weights: bool = True) -> None:
        self.functions: list[FunctionType] = []
        self.names: set[str] = set()
        """Every attribute and global name that the reachable code mentions."""
        self.assigned: set[str] = set()
        """The attributes that it sets or deletes."""
        self.rebound: set[str] = set()
        """The globals that it does."""
        self.data: list[Any] = []
        """Every global, constant, default and cell that it reads."""
        self.lookups: list[tuple[dict[str, Any], str]] = []
        """Each global that it looked for, with the namespace."""
        self.consulted: list[type] = []
        """The classes of which it took only a member."""
        self.parts: set[str] = set()
        """A digest for each value that was given, and for each member that was reached."""
        self.unknown: str | None = None
        """The first thing that could not be followed."""
        self.skipped: set[int] = set()
        """The ids of the values that the digest does not cover."""
        self.reflects = False
        """Whether the user's code reads or sets attributes by names that it works out."""
        self.met_objects = False
        """Whether it came upon a class or a module of the user's, other than the game's class."""
        self.uses_weights = self.uses_network = False
        self._lasting, self._covers_weights = lasting, covers_weights
        self._state: Any = None
        self._mentions: list[str] = []
        self._methods: list[str] = []
        """Asked of the game alone. Another class's `play` may well be a loop that reads input."""
        self._home_modules: set[str] = set()
        self._overridden: dict[str, None] = {}
        self._owners: dict[int, _Owner] = {}
        self._digests: dict[int, tuple[Any, str]] = {}
        self._reader: FunctionType | None = None
        """The function whose globals are being read."""
        self._in_outply = self._constructs = self._writes_text = self._met_paths = False

    @property
    def digest(self) -> str:
        files = {f"{x.__qualname__} in {x.__code__.co_filename}" for x in self.functions}
        return digest_of(sorted(self.parts if self._lasting else self.parts | files))

    @property
    def namespaces(self) -> list[type | ModuleType]:
        return [each.namespace for each in self._owners.values()]

    @property
    def values(self) -> list[Any]:
        """All that went into the digest."""
        return [*self.data, *(value for value, _ in self._digests.values())]

    def add(self, label: str, value: Any) -> None:
        try:
            self._note(label, self._read(value))
        except RecursionError:
            self._skip(value, f"the deeply nested {label}")

    def add_methods(self, state: Any, methods: Iterable[str]) -> None:
        """Of the state's fields, it takes in only those that are `Final`."""
        self._state = state
        self._home_modules |= {each.__module__ for each in type(state).__mro__}
        self._owners[id(type(state))] = _Owner(type(state), "the game")
        for name in methods:
            self._add_method(name)

    def add_code_in(self, values: Iterable[Any]) -> None:
        """The classes and functions that fields hold, but not the data that play may change."""
        for found, role in code_in(values):
            self._home_modules.add((type(found) if role is Role.HELD else found).__module__)
            if role is Role.HELD:
                self.add("a field", found)
            elif role is Role.UNREADABLE:
                self._give_up(f"a {found.__name__}")
            else:
                is_new = id(found) not in self._owners and not is_foreign(found)
                self._note("a field's class", self._class(found) * is_new)

    def close(self) -> None:
        """Take in the members of each owner, until they mention nothing new."""
        count = -1
        while count != (count := sum(len(each.taken) for each in self._owners.values())):
            for owner in list(self._owners.values()):
                self._take_members(owner)
        if self._met_paths and (used := self.names & _FILE_METHODS):
            self._give_up(f"Path.{min(used)}")

    def _note(self, label: str, digest: str) -> None:
        if digest:
            self.parts.add(digest_of((label, digest))[:16])

    def _give_up(self, what: str) -> str:
        if self.unknown is None and not self._in_outply:
            self.unknown = what + (f" in {self._reader.__qualname__}" if self._reader else "")
        return what

    def _skip(self, value: Any, what: str) -> str:
        self.skipped.add(id(value))
        return self._give_up(what)

    def _mention(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.names:
                self.names.add(name)
                self._mentions.append(name)

    def _add_method(self, name: str) -> None:
        """A hook may lie in a base class, hidden by a member of the game's own."""
        game = type(self._state)
        if (hook := hooks.TABLE.get(name)) is None:
            self._methods.append(name)
            self._take_members(self._owners[id(game)])
        # A hook that a later release adds must leave the stored digests of other games alone.
        elif issubclass(game, hook.base) or not self._lasting:
            outer, self._in_outply = self._in_outply, False
            self.add(f"the game.{name}", hook.member(game))
            self._in_outply = outer

    def _take_members(self, owner: _Owner) -> None:
        place = owner.namespace
        own = vars(self._state) if place is type(self._state) else {}
        for name in self._wanted(owner):
            if name in own and name in place._final_fields and f"own {name}" not in owner.taken:
                owner.taken.add(f"own {name}")
                self.add(f"field {name}", own[name])
            # A field hides its starting value, except from code that holds the class.
            is_hidden = name in own and not (owner.is_exposed or self._constructs)
            if name not in owner.taken and not is_hidden:
                owner.taken.add(name)
                self._take(owner, introspection.home_of(place, name), name, owner.digest)
        for name in list(self._overridden) if isinstance(place, type) else ():
            if f"super {name}" not in owner.taken:
                owner.taken.add(f"super {name}")
                for base in place.__mro__[1:]:
                    if _is_code(vars(base).get(name)):
                        self._take(owner, base, name, base.__qualname__)

    def _wanted(self, owner: _Owner) -> Iterator[str]:
        place = owner.namespace
        yield from self._methods if place is type(self._state) else ()
        yield from self._mentions  # It grows meanwhile.
        for name in owner.special_methods:
            if name in CONSTRUCTORS:
                yield from [name] * (owner.is_exposed or self._constructs or _is_helper(place))
            elif self._writes_text or name not in WRITERS or place is not type(self._state):
                yield name
        if self.reflects:
            for name, _ in introspection.own_names(place):
                is_theirs = not is_ours(introspection.home_of(place, name))
                yield from [name] * (is_theirs and not name.startswith(("__", "_abc_")))

    def _take(self, owner: _Owner, home: ModuleType | type, name: str, label: str) -> None:
        value = vars(home).get(name, MISSING)
        if value is MISSING or (isinstance(home, type) and is_foreign(home)):
            return
        is_provided = is_ours(home) and not (name == "__init__" and _is_helper(home))
        is_provided |= sources.WRITTEN_CLASS in vars(home)  # We made it, to attach weights.
        if name.startswith("__") and (is_provided or not _is_code(value)):
            return
        if _is_code(value) or not (self._lasting and is_ours(home)):
            owner.is_exposed |= isinstance(value, classmethod) and not is_ours(home)
            self.add(f"{label}.{name}", value)

    def _read(self, value: Any) -> str:
        self.data.append(value)
        return self._digest(value)

    def _digest(self, value: Any) -> str:
        """Empty for what a lasting digest leaves out."""
        if type(value) in _ATOMS:
            return marshal.dumps(value, 2).hex()
        if self.unknown and purity.is_installed(value) and not self._is_at_home(value):
            # Nothing can be vouched for now, and it may lead to all of Python.
            return self._skip(value, "a library")
        if isinstance(value, type | ModuleType):
            return self._class(value, is_exposed=True)
        if introspection.is_built_in(value):
            owner = getattr(value, "__self__", None)
            is_bound = not isinstance(owner, ModuleType | None)
            return f"{self._digest(owner)}.{value.__name__}" if is_bound else self._by_name(value)
        if id(value) not in self._digests:
            name = getattr(value, "__qualname__", "") if type(value) is FunctionType else ""
            self._digests[id(value)] = value, f"again {name or type(value).__name__}"
            facts = self._describe(value)
            self._digests[id(value)] = value, digest_of(facts) if facts else ""
        return self._digests[id(value)][1]

    def _is_at_home(self, value: Any) -> bool:
        """Whether it is NumPy's, or from the module of the game's class or of a field's."""
        return is_foreign(value) or purity.module_of(value) in self._home_modules

    def _describe(self, value: Any) -> Any:
        kind = type(value)
        if kind in (list, tuple, dict, set, frozenset):
            if (data := introspection.plain_bytes(value)) is not None:
                return hashlib.sha256(data).hexdigest()
            parts = list(map(self._digest, self._contents(value)))
            return kind.__name__, sorted(parts) if kind in (set, frozenset) else parts
        if kind is FunctionType:
            return self._function(value)
        if (wrapped := introspection.wrapped_by(value)) is not None:
            parts = list(map(self._read, wrapped))
            return (kind.__name__, parts) if any(parts) else None
        if kind is hooks.Hook:
            return self._add_method(value.name) if self._state is not None else None
        return self._object(value)

    def _object(self, value: Any) -> Any:
        kind = type(value)
        if purity.is_incidental(value) or kind in (object, *_SLOTS):
            return kind.__name__
        if isinstance(value, os.PathLike):
            self._met_paths |= not self._in_outply
            return self._read(os.fspath(value))
        if kind is IntTable:
            return kind.__name__, value.digest
        if is_ours(kind) and hasattr(kind, "_made_of"):
            return kind.__name__, list(map(self._read, value._made_of()))
        if kind.__module__ == "numpy" and hasattr(value, "tobytes") and not value.dtype.hasobject:
            data = hashlib.sha256(value.tobytes()).hexdigest()
            return kind.__name__, str(value.dtype), value.shape, data
        return self._class(kind), list(map(self._digest, self._contents(value)))

    def _contents(self, value: Any) -> list[Any]:
        contents = introspection.contents_of(value)
        return [self._give_up(f"a {type(value).__name__}")] if contents is None else contents

    def _by_name(self, value: Any) -> str:
        module, name = purity.module_of(value), value.__name__
        if not (is_foreign(value) and purity.is_pure(module, name)):
            is_built_in = module in ("builtins", "io", "_io")
            return self._give_up(name if is_built_in else f"{module}.{name}")
        self.reflects |= name in purity.REFLECTION and not self._in_outply
        return f"{module}.{getattr(value, '__qualname__', name)}"

    def _class(self, value: Any, *, is_exposed: bool = False) -> str:
        """Or a module. Its members are taken in later, by name."""
        if isinstance(value, type) and is_foreign(value):
            return self._by_name(value)
        if isinstance(value, type) and is_ours(value) and not purity.is_followed(value):
            return value.__qualname__
        if isinstance(value, ModuleType) and (is_ours(value) or is_foreign(value)):
            if not value.__name__.startswith("numpy"):  # Only some of its members are pure.
                is_pure = is_ours(value) or purity.is_pure(value.__name__, "")
                return value.__name__ if is_pure else self._skip(value, value.__name__)
        if id(value) not in self._owners:
            self.met_objects |= not is_ours(value)
            owner = self._owners[id(value)] = _Owner(value, "again")
            owner.digest = digest_of(self._outline(value))
        self._owners[id(value)].is_exposed |= is_exposed and not self._in_outply
        return self._owners[id(value)].digest

    def _outline(self, value: type | ModuleType) -> Any:
        if isinstance(value, ModuleType):
            if "__getattr__" in vars(value) and not is_foreign(value):
                self._skip(value, f"{value.__name__}.__getattr__")
            return value.__name__
        if is_ours(value):
            return value.__qualname__
        if not introspection.is_written_in_python(value):
            return self._give_up(f"{value.__module__}.{value.__qualname__}")
        ancestors = [self._class(each) for each in (*value.__bases__, type(value))]
        members = value.__members__.items() if issubclass(value, enum.Enum) else ()
        values = self._read([(name, each.value) for name, each in members])
        return value.__qualname__, ancestors, [x for x in vars(value) if x[0] != "_"], values

    def _function(self, function: FunctionType) -> Any:
        ours = is_ours(function)
        if ours and not purity.is_followed(function):
            return self._library_function(function)
        if is_foreign(function):
            is_wrapper = "<locals>" in function.__code__.co_qualname
            cells = introspection.cells_of(function) if is_wrapper else ()
            return self._by_name(function), [self._digest(each) for _, each in cells]
        if len(self.functions) >= MAX_FUNCTIONS:
            return self._skip(function, f"more than {MAX_FUNCTIONS:,} functions")
        self.functions.append(function)
        code, outer = summary_of(function.__code__), (self._reader, self._in_outply)
        self._reader, self._in_outply = function, ours
        try:
            self._note_habits(code)
            facts = code.digest, list(map(self._read, self._used_by(function, code)))
        finally:
            self._reader, self._in_outply = outer
        if self._lasting:
            return None if ours else facts
        return facts, code.lines

    def _library_function(self, function: FunctionType) -> str:
        """Weights are data to compiled code, so that new ones need no compiling."""
        game = type(self._state)
        if function in (weights.sum_features, weights.weight_of) and self._state is not None:
            self.uses_weights = True
            self._add_method("features")
            self._mention([weights.FIELD] * self._covers_weights)
        elif function in (learned.value_of, learned.values_of) and self._state is not None:
            self.uses_network, found = True, game._network()
            self.add("a network", found.fingerprint if self._covers_weights else found.outline)
            self._mention(() if self._covers_weights else found.field_names)
            for name in ("network_side", *found.hooks):
                self._add_method(name)
        elif function.__name__ == "load":
            self._give_up("outply.load")
        return function.__name__

    def _note_habits(self, code: Summary) -> None:
        self._mention(code.names)
        self.assigned |= code.assigned
        self.rebound |= code.rebound
        names, texts = set(code.names), [each for each in code.literals if isinstance(each, str)]
        if "super" in names:
            self._overridden |= dict.fromkeys(code.names)
        if self._in_outply:  # An adapter asks for the other library's methods by name.
            self._mention(texts if names & purity.REFLECTION else ())
            return
        for name in sorted(names & purity.INTROSPECTION):
            self._give_up(name)
        for name in sorted(code.imports):
            if name.startswith("numpy") or not purity.is_pure(name, ""):
                self._give_up(f"`import {name}`")
        is_reflective = any(name.startswith("__") for name in names & purity.REFLECTION)
        self.reflects |= is_reflective or "MATCH_CLASS" in code.opnames
        self._constructs |= bool(names & {"type", "__class__", "replace"})
        self._writes_text |= (
            bool(names & {"str", "repr", "ascii", "format"})
            or any(name.startswith("FORMAT_") for name in code.opnames)
            or any("%" in text for text in texts)
        )

    def _used_by(self, function: FunctionType, code: Summary) -> Iterator[Any]:
        yield from (function.__defaults__, function.__kwdefaults__, vars(function))
        for name, value in introspection.cells_of(function):
            if name != "__class__" or "super" not in code.names:
                yield value
        self.lookups += ((function.__globals__, name) for name in code.rebound)
        for name, *attributes in code.globals:
            value = function.__globals__.get(name, vars(builtins).get(name))
            self.lookups.append((function.__globals__, name))
            if name not in function.__globals__:
                self.lookups.append((vars(builtins), name))
            # `np.where` or `Board.SIZE` is just that member, and not all of its module or class.
            for attribute in attributes:
                if isinstance(value, ModuleType):
                    self.lookups.append((vars(value), attribute))
                elif isinstance(value, type):
                    self.consulted.append(value)
                if isinstance(value, ModuleType) and is_foreign(value):
                    value = getattr(value, attribute, None)
                elif isinstance(value, ModuleType | type) and not is_foreign(value):
                    member = lookup(value, attribute)
                    if member is MISSING or isinstance(member, classmethod):
                        break
                    value = member
                else:
                    break
            yield value


def _is_helper(owner: Any) -> bool:
    """Whether it is a class of which a built-in game's rules make objects."""
    is_built_in = isinstance(owner, type) and purity.module_of(owner).startswith("outply.games.")
    return is_built_in and not issubclass(owner, hooks.evaluate.base)


def _is_code(value: Any) -> bool:
    return callable(value) or introspection.wrapped_by(value) is not None
