"""Reachability analysis for the compiler: the rules' functions, names, symbols and digest."""

import enum
import inspect
import re
from collections.abc import Hashable, Iterable, Iterator
from types import FunctionType
from typing import Any

from outply.core import fields
from outply.core.annotations import signature_of
from outply.core.game import Game
from outply.core.reachability.bytecode import instructions, nested_code, summary_of
from outply.core.reachability.introspection import lookup, special_methods
from outply.core.reachability.purity import is_ours
from outply.core.reachability.walk import CONSTRUCTORS, WRITERS, Reach
from outply.native import symbols
from outply.native.refusal import Place
from outply.native.symbols import Alphabet
from outply.nn.network import network_of


def unwrap(value: Any) -> Any:
    """The plain function inside a static method, a property or a Numba-decorated helper."""
    if isinstance(value, staticmethod | classmethod):
        return value.__func__
    if isinstance(value, property):
        return value.fget
    if type(value).__module__.startswith("numba."):
        return getattr(value, "py_func", value)
    return value


def analyse_rules(state: Game, methods: Iterable[str]) -> "RulesAnalysis":
    """Also makes a field of each unannotated attribute that the rules assign to."""
    rules, own = RulesAnalysis(state, methods), vars(state)
    undeclared = sorted(rules.assigned - {*state._declared_fields})
    defaults = {name: lookup(type(state), name) for name in undeclared}
    adopted = {name: value for name, value in defaults.items() if _is_immutable(value)}
    is_new = not adopted.keys() <= own.keys()
    for name, value in adopted.items():
        own[name] = own.pop(name, value)
    return RulesAnalysis(state, methods) if is_new else rules


def _is_immutable(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_is_immutable, value))
    return symbols.is_symbol(value) or type(value) in (int, bool, float)


class RulesAnalysis(Reach):
    """Everything that some of a game's methods reach by name."""

    def __init__(self, state: Game, methods: Iterable[str]) -> None:
        super().__init__(thorough=False)
        self.game, self.methods = type(state), tuple(methods)
        self.classes: list[type] = []
        """The enums and records that it met."""
        self._alphabet: Alphabet | None = None
        self._held: list[Any] = []
        self.add_methods(state, [*self.methods, "runtime_checks", "unsigned_ints"])
        done = None
        while done != (done := (len(self.names), len(self._owners))):
            self.close()
            mentioned = [value for name, value in vars(state).items() if name in self.names]
            self._held = list(symbols.found_in(mentioned))
            for each in self._held:
                self._class(each if isinstance(each, type) else type(each))
            for kind in self.namespaces:
                if isinstance(kind, type) and symbols.is_value_class(kind):
                    if kind not in self.classes:
                        self._add_value_class(kind)

    def _add_value_class(self, kind: type) -> None:
        """Compiled code looks a member's name up in all such classes, so it needs them whole."""
        self.classes.append(kind)
        self.data.append(kind)
        if issubclass(kind, enum.Enum):
            outline: Any = [(name, each, each.value) for name, each in kind.__members__.items()]
        else:
            parameters = signature_of(kind).parameters.values()
            outline = [(x.kind.name, [x.default] * (x.default is not x.empty)) for x in parameters]
        self.add(kind.__qualname__, (symbols.describe(kind), symbols.record_fields(kind), outline))
        for name, value in symbols.own_members(kind):
            if not isinstance(value, kind):
                self.add(f"{kind.__qualname__}.{name}", value)

    @property
    def network_hooks(self) -> list[str]:
        return network_of(self.game).hooks if self.uses_network else []

    def expect(self, strings: Iterable[str]) -> None:
        """Count these among the symbols, as if the state held them."""
        self._held += strings
        self._alphabet = None

    def alphabet(self) -> Alphabet:
        """It depends on nothing but the digest and `unmentioned_symbols`."""
        if self._alphabet is None:
            literals = [summary_of(function.__code__).literals for function in self.functions]
            self._alphabet = Alphabet(symbols.found_in([literals, self.data]), self._held)
        return self._alphabet

    @property
    def unmentioned_symbols(self) -> list[str]:
        """All are strings, since an enum's class brings its members."""
        return self.alphabet().unmentioned if self._held else []

    @property
    def is_whole(self) -> bool:
        """Whether nothing runs but `functions`, and they read no field that is not in `names`."""
        special = {x for x in special_methods(self.game) if not is_ours(lookup(self.game, x))}
        is_plain = special <= {*CONSTRUCTORS, *WRITERS, "__eq__", "__hash__"}
        return is_plain and not (self.unknown or self.reflects or self.met_objects)

    def settings(self, changed_in_place: Iterable[str], *, is_compiled: bool) -> Hashable:
        """The fields that play leaves alone. A `table_key` may well leave them out."""
        own = vars(self._state)
        read = self.names if is_compiled else own.keys()
        wanted = read - {"turn", *changed_in_place} - self.assigned
        return frozenset((name, fields.key_of(own[name])) for name in own.keys() & wanted)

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


def _mentions(functions: Iterable[FunctionType], attribute: str) -> Iterator[Place]:
    for function in functions:
        for code in nested_code(function.__code__):
            for step in instructions(code):
                line = step.positions.lineno if step.positions else None
                if step.argval == attribute and step.opname.endswith(("ATTR", "METHOD")) and line:
                    yield code.co_filename, line
