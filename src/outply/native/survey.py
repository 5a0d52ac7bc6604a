"""Finds all the code and constants that a game's rules can reach, and fingerprints them."""

import dis
import enum
import functools
import hashlib
import inspect
import marshal
import re
import sys
from collections.abc import Hashable, Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from outply import fields, weights
from outply.game import Game
from outply.native import symbols
from outply.native.refusal import Place
from outply.native.shapes import MAX_NESTING
from outply.native.symbols import Alphabet
from outply.networks import network

MISSING = object()


def lookup(owner: ModuleType | type, name: str) -> Any:
    """An attribute as it was written, without running any descriptor; or MISSING."""
    for place in owner.__mro__ if isinstance(owner, type) else (owner,):
        if name in place.__dict__:
            return place.__dict__[name]
    return MISSING


def unwrap(value: Any) -> Any:
    """The plain function inside a static method, a property or a Numba-decorated helper."""
    if isinstance(value, staticmethod | classmethod):
        return value.__func__
    if isinstance(value, property):
        return value.fget
    if type(value).__module__.startswith("numba."):
        return getattr(value, "py_func", value)
    return value


def is_foreign(value: Any) -> bool:
    """Whether a module, class or function belongs to Python or NumPy, so that its name suffices."""
    module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    package = (module or "").partition(".")[0]
    return package == "numpy" or (package in sys.stdlib_module_names and package != "__main__")


def nested_code(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the comprehensions and functions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


@functools.lru_cache(maxsize=4096)
def instructions(code: CodeType) -> tuple[dis.Instruction, ...]:
    return tuple(dis.get_instructions(code))


def survey_of(state: Game, methods: Iterable[str]) -> "Survey":
    """Also makes a field of each unannotated attribute that the rules assign to."""
    survey, own = Survey(state, methods), vars(state)
    defaults = {
        name: lookup(type(state), name)
        for name in sorted(survey.assigned - {*state._declared_fields})
    }
    adopted = {name: value for name, value in defaults.items() if _is_immutable(value)}
    is_new = not adopted.keys() <= own.keys()
    for name, value in adopted.items():
        own[name] = own.pop(name, value)
    return Survey(state, methods) if is_new else survey


def _is_immutable(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_is_immutable, value))
    return symbols.is_symbol(value) or type(value) in (int, bool, float)


class Survey:
    """Everything reachable from some of a game's methods. It may take in too much, never less."""

    def __init__(self, state: Game, methods: Iterable[str]) -> None:
        self.game = type(state)
        self.functions: list[FunctionType] = []
        self.names: set[str] = set()
        """Every attribute and global name that the reachable code mentions."""
        self.met_objects = False
        """Whether it came upon classes or their instances, whose methods it does not follow."""
        self.uses_weights = False
        """Whether the rules weigh their features. The weights are data, not compiled in."""
        self.uses_network = False
        self.network_hooks: list[str] = []
        self._state = state
        self._hash = hashlib.sha256()
        self._seen: set[tuple[int, tuple[str, ...]]] = set()
        self._data: list[Any] = []
        self._tables: dict[int, int] = {}
        """The place in `_data` of each list, so that one which many functions use is read once."""
        self._alphabet: Alphabet | None = None
        self.classes: list[type] = []
        """The enums and records that it met."""
        self._add_attributes([*methods, "runtime_checks", "unsigned_ints"])
        self._held: list[Any] = []
        reached: set[str] = set()
        while reached != self.names:
            reached = set(self.names)
            self._add_overridden()
            self._held = list(
                symbols.found_in([value for name, value in vars(state).items() if name in reached])
            )
            self._add_classes(self._held)

    def expect(self, strings: Iterable[str]) -> None:
        """Count these among the symbols, as if the state held them."""
        self._held += strings
        self._alphabet = None

    def alphabet(self) -> Alphabet:
        """It depends on nothing but the digest and `unmentioned_symbols`."""
        if self._alphabet is None:
            literals = [_literals(function.__code__) for function in self.functions]
            self._alphabet = Alphabet(symbols.found_in([literals, self._data]), self._held)
        return self._alphabet

    @property
    def unmentioned_symbols(self) -> list[str]:
        """All are strings, since an enum's class brings its members."""
        return self.alphabet().unmentioned if self._held else []

    @property
    def assigned(self) -> set[str]:
        return {
            name for function in self.functions for name in _assigned_attributes(function.__code__)
        }

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    def settings(self, changed_in_place: Iterable[str]) -> Hashable:
        """The fields that play leaves alone. A `table_key` may well leave them out."""
        wanted = self.names - {"turn", *changed_in_place} - self.assigned
        return frozenset(
            (name, fields.freeze(value))
            for name, value in vars(self._state).items()
            if name in wanted
        )

    def where_used(self, attribute: str) -> Place | None:
        """The first line of the rules that mentions an attribute."""
        return min(_mentions(self.functions, attribute), default=None)

    def where_defined(self, field: str) -> Place | None:
        """The line that gives a field its starting value."""
        for base in self.game.__mro__:
            setup = vars(base).get("__init__")
            if isinstance(setup, FunctionType) and (places := list(_mentions([setup], field))):
                return min(places)
            if field in vars(base):
                try:
                    lines, first = inspect.getsourcelines(base)
                except (OSError, TypeError):
                    return None
                for offset, line in enumerate(lines):
                    if re.match(rf"\s*{re.escape(field)}\s*[:=]", line):
                        return inspect.getfile(base), first + offset
        return None

    def _note(self, *facts: object) -> None:
        self._hash.update(repr(facts).encode(errors="backslashreplace"))

    def _note_code(self, function: FunctionType) -> None:
        self._note(function.__code__.co_filename, _describe(function.__code__)[0])

    def _add_attributes(self, names: Iterable[str]) -> None:
        own = vars(self._state)
        for name in names:
            if name in self.names:
                continue
            self.names.add(name)
            if name not in own:
                self._add(name, lookup(self.game, name), ())
            elif name in self.game._final_fields:
                self._add(name, own[name], ())

    def _add_overridden(self) -> None:
        """`super()` reaches what a subclass hides."""
        done: set[str] = set()
        while "super" in self.names and (names := sorted(self.names - done)):
            done.update(names)
            for name in names:
                for base in self.game.__mro__:
                    if base is not Game and isinstance(vars(base).get(name), FunctionType):
                        self._add(name, vars(base)[name], ())

    def _add_classes(self, found: Iterable[Any]) -> None:
        for each in found:
            kind = each if isinstance(each, type) else type(each)
            if kind is not str and kind not in self.classes:
                self.met_objects = True
                self.classes.append(kind)
                self._data.append(kind)
                self._note(
                    kind.__qualname__, kind.__bases__[0].__name__, symbols.record_fields(kind)
                )
                if issubclass(kind, enum.Enum):
                    members = kind.__members__.items()
                    self._add_data([(name, member, member.value) for name, member in members], 0)
                else:
                    signature = inspect.signature(kind).parameters.values()
                    self._add_data([(each.kind.name, each.default) for each in signature], 0)
                for name, value in symbols.own_members(kind):
                    if not isinstance(value, kind):
                        self._add(name, value, ())

    def _add(self, name: str, value: Any, names: tuple[str, ...]) -> None:
        """Take in one value. `names` are the attributes that the code which uses it may read."""
        if value is MISSING:
            return
        self._note(name, type(value).__name__)
        self.met_objects |= isinstance(value, property) and value.fset is not None
        value = unwrap(value)
        if value is weights.sum_features:
            self.uses_weights = True
            self._add_attributes(["features"])
        elif value is network.value_of:
            self.uses_network, self.network_hooks = True, network.network_of(self.game).hooks
            self._note(self.network_hooks)
            self._add_attributes(["network_side", *self.network_hooks])
        elif symbols.is_value_class(value):
            self._note(value.__qualname__)
            self._add_classes([value])
        elif isinstance(value, FunctionType | ModuleType | type) or callable(value):
            self._note(getattr(value, "__qualname__", None) or getattr(value, "__name__", None))
            visit = (id(value), () if isinstance(value, FunctionType) else names)
            if is_foreign(value):
                self._note(getattr(value, "__module__", None))
            elif isinstance(value, FunctionType) and visit in self._seen:
                self._note(self.functions.index(value))
            elif visit not in self._seen:
                self._seen.add(visit)
                self._add_contents(value, names)
        elif isinstance(value, np.ndarray | np.generic) and value.dtype.kind != "O":
            self._note(value.dtype.str, value.shape)
            self._hash.update(value.tobytes())
        else:
            self._add_data(value, 0)

    def _add_data(self, value: Any, nesting: int) -> None:
        if not nesting:
            if id(value) in self._tables:
                self._note(self._tables[id(value)])
                return
            if isinstance(value, list | tuple):
                self._tables[id(value)] = len(self._data)
            self._data.append(value)
        try:
            self._hash.update(marshal.dumps(value, 2))
        except ValueError:
            self.met_objects |= not isinstance(value, range)
            # Whatever is known only by its type's name does not compile.
            is_atom = isinstance(value, range | enum.Enum | np.number | np.bool_)
            self._note(symbols.describe(value) if is_atom else type(value).__name__)
            if symbols.is_value_class(type(value)):
                self._add_classes([value])
            if nesting <= MAX_NESTING:
                parts = _parts_of(value)
                self._note(len(parts))
                for part in parts:
                    self._add_data(part, nesting + 1)

    def _add_contents(self, value: Any, names: tuple[str, ...]) -> None:
        if not isinstance(value, FunctionType):
            self.met_objects |= not isinstance(value, ModuleType)
            if isinstance(value, ModuleType | type):
                is_ours = value is sys.modules["outply"]
                for name in names:  # A list's `count` is not `outply.count`.
                    if not (is_ours and isinstance(lookup(value, name), FunctionType | ModuleType)):
                        self._add(name, lookup(value, name), names)
            return
        self.functions.append(value)
        code = value.__code__
        names = _describe(code)[1]
        self._note_code(value)
        self._add("defaults", (value.__defaults__, value.__kwdefaults__), ())
        for name, cell in zip(code.co_freevars, value.__closure__ or (), strict=True):
            try:
                self._add(name, cell.cell_contents, names)
            except ValueError:
                continue
        for name in names:
            self._add(name, value.__globals__.get(name, MISSING), names)
        self._add_attributes(names)


@functools.lru_cache(maxsize=4096)
def _describe(code: CodeType) -> tuple[str, tuple[str, ...]]:
    """A digest of some code, and the names that it mentions."""
    facts = [
        (
            part.co_code,
            [_constant(value) for value in part.co_consts],
            (part.co_names, part.co_varnames, part.co_freevars, part.co_cellvars),
            (part.co_argcount, part.co_kwonlyargcount, part.co_flags, part.co_exceptiontable),
            list(part.co_lines()),
        )
        for part in nested_code(code)
    ]
    names = dict.fromkeys(name for part in nested_code(code) for name in part.co_names)
    return hashlib.sha256(ascii(facts).encode()).hexdigest(), tuple(names)


@functools.lru_cache(maxsize=4096)
def _assigned_attributes(code: CodeType) -> frozenset[str]:
    steps = (step for part in nested_code(code) for step in instructions(part))
    return frozenset(step.argval for step in steps if step.opname == "STORE_ATTR")


@functools.lru_cache(maxsize=4096)
def _literals(code: CodeType) -> list[Any]:
    """The constants that some code loads, which leaves its docstring out."""
    steps = (step for part in nested_code(code) for step in instructions(part))
    return [
        step.argval for step in steps if step.opcode in dis.hasconst and step.opname != "KW_NAMES"
    ]


def _parts_of(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, set | frozenset):
        return sorted(value, key=ascii)
    if isinstance(value, list | tuple):
        return list(value)
    return [getattr(value, name, None) for name in symbols.record_fields(type(value)) or ()]


def _constant(value: Any) -> Any:
    if isinstance(value, frozenset):  # Its order changes from one process to the next.
        return sorted(map(ascii, value))
    if isinstance(value, int):  # Python refuses to write a very long int in decimal.
        return type(value).__name__, hex(value)
    return "code" if isinstance(value, CodeType) else ascii(value)


def _mentions(functions: Iterable[FunctionType], attribute: str) -> Iterator[Place]:
    for function in functions:
        for code in nested_code(function.__code__):
            for step in instructions(code):
                line = step.positions.lineno if step.positions else None
                if step.argval == attribute and step.opname.endswith(("ATTR", "METHOD")) and line:
                    yield code.co_filename, line
