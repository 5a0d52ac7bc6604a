"""The attributes of symbols, records and plain sequences, which their types do not carry.

A record is a bare tuple and an IntEnum a bare int, so a name is looked up in every class that the
rules can reach, and must mean the same in all of them.
"""

import enum
import functools
import operator
from types import FunctionType
from typing import Any

from numba.core import cgutils, types
from numba.core.typing import signature as make_signature

from outply.core.annotations import signature_of
from outply.core.reachability.introspection import MISSING, lookup
from outply.native import symbols
from outply.native.compiler.numba_based import lookups, sequences
from outply.native.compiler.numba_based.build import Untypable, active, fail
from outply.native.compiler.numba_based.constants import constant
from outply.native.compiler.numba_based.mixed import Tabulated
from outply.native.compiler.numba_based.routines import default_type, routine
from outply.native.compiler.numba_based.types import (
    MIXED,
    Attribute,
    Callee,
    Computed,
    Method,
    is_integer,
    plain,
    word,
)
from outply.native.refusal import Refusal

_STRING_METHODS = (
    *("lower", "upper", "swapcase", "strip"),
    *("islower", "isupper", "isalpha", "isdigit", "isspace"),
)
_TABULATED = {name: Tabulated(name, operator.methodcaller(name)) for name in _STRING_METHODS}
_SEARCHES = {"count": sequences.count, "index": sequences.index, "remove": sequences.remove}
_TEXT_SEARCHES = {"index": lookups.text_index, "find": lookups.text_find}


def attribute(typ: Any, name: str) -> Attribute | None:
    typ = plain(typ)
    if typ == MIXED or is_integer(typ):
        return _of_symbol(typ, name)
    if isinstance(typ, types.BaseAnonymousTuple) and (found := _of_record(typ, name)):
        return found
    if name == "sort" and isinstance(typ, types.List) and typ.dtype == types.float64:
        return Method(routine(sequences.sort), typ)  # Ours notices a NaN.
    is_sequence = isinstance(typ, types.UniTuple | types.Tuple | types.List) and typ.is_precise()
    return Method(routine(_SEARCHES[name]), typ) if is_sequence and name in _SEARCHES else None


def _of_symbol(typ: Any, name: str) -> Attribute | None:
    enums = [kind for kind in active().rules.classes if issubclass(kind, enum.Enum)]
    enums = [kind for kind in enums if typ == MIXED or issubclass(kind, int)]
    if enums and name == "value":
        bare = [kind for kind in enums if issubclass(kind, int | str)]
        if bare == enums:
            return _of_members(enums, typ, Computed(typ, lambda context, builder, owner: owner))
        if bare:
            raise Untypable(
                "it reads .value where enums of several kinds are in use", "Use one kind."
            )
        return _result_of(_enum_attribute(name), typ)
    if found := _written(enums, typ, name):
        return _of_members([kind for kind in enums if hasattr(kind, name)], typ, found)
    if typ != MIXED:
        return None
    if name == "name" and enums:
        return _result_of(_enum_attribute(name), typ)
    if name in _TEXT_SEARCHES:
        return Method(routine(_TEXT_SEARCHES[name]), typ)
    if name not in _TABULATED:
        raise Untypable(f"it uses .{name} on a string, None or an enum", "Use a list or a dict.")
    return Method(_TABULATED[name], typ)


def _of_members(enums: list[Any], typ: Any, found: Attribute) -> Attribute:
    """An attribute that None, other strings and other numbers lack."""

    def load(context: Any, builder: Any, owner: Any) -> Any:
        if active().checked:
            held, is_other = context.cast(builder, owner, typ, MIXED), cgutils.true_bit
            for member in (active().alphabet.word(each) for kind in enums for each in kind):
                is_other = builder.and_(is_other, builder.icmp_signed("!=", held, word(member)))
            with cgutils.if_unlikely(builder, is_other):
                fail(context, builder)
        return found.load(context, builder, owner)

    return Computed(found.type, load)


@functools.cache
def _enum_attribute(name: str) -> Tabulated:
    return Tabulated(f".{name}", operator.attrgetter(name))


def _of_record(typ: Any, name: str) -> Attribute | None:
    classes = active().rules.classes
    every = {kind: names for kind in classes if (names := symbols.record_fields(kind))}
    fields = {
        kind: names
        for kind, names in every.items()
        if len(names) + (not issubclass(kind, tuple)) == len(typ)
    }
    places = {names.index(name) for names in fields.values() if name in names}
    if not places:
        return _written(list(fields), typ, name)
    if len(places) > 1 or any(
        name not in names and hasattr(kind, name) for kind, names in fields.items()
    ):
        raise _ambiguous(name)
    (place,) = places

    def load(context: Any, builder: Any, owner: Any) -> Any:
        part = builder.extract_value(owner, place)
        context.nrt.incref(builder, typ[place], part)
        return part

    return Computed(typ[place], load)


def _written(classes: list[type], typ: Any, name: str) -> Attribute | None:
    """A method, property or constant that the author of one of these classes wrote."""
    owners = [kind for kind in classes if name in dict(symbols.own_members(kind))]
    found = {id(value): value for value in (lookup(kind, name) for kind in owners)}
    if len(found) > 1:
        raise _ambiguous(name)
    value = next(iter(found.values()), MISSING)
    if isinstance(value, FunctionType):
        return Method(routine(value), typ)
    if isinstance(value, property) and isinstance(value.fget, FunctionType):
        return _result_of(routine(value.fget), typ)
    if value is MISSING:
        return None
    try:
        return constant(f"{owners[0].__name__}.{name}", value)
    except Refusal as refusal:
        raise Untypable(refusal.reason, refusal.remedy) from None


def _result_of(callee: Callee, typ: Any) -> Computed:
    call = callee.signature((typ,), {})
    return Computed(
        call.return_type,
        lambda context, builder, owner: callee.emit(context, builder, call, [owner]),
    )


def _ambiguous(name: str) -> Untypable:
    return Untypable(f"{name!r} means different things in two enums or records", "Rename one.")


class Construction(Callee):
    """A call of a record's class."""

    def __init__(self, kind: type) -> None:
        self.name = kind.__name__
        self._parameters = signature_of(kind)
        self._kind = kind
        self._fields = symbols.record_fields(kind)

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        parameters = self._parameters.parameters
        try:
            given = self._parameters.bind(*arguments, **keywords).arguments
        except TypeError:
            given = None
        if given is None or tuple(parameters) != self._fields:
            raise Untypable(f"the arguments do not fit {self.name}()", "Correct the call.")
        parts = [
            given[name] if name in given else default_type(self.name, each.default)
            for name, each in parameters.items()
        ]
        tag = [] if issubclass(self._kind, tuple) else [MIXED]
        return make_signature(types.BaseTuple.from_types(parts + tag), *parts).replace(
            pysig=self._parameters
        )

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        tag = [] if issubclass(self._kind, tuple) else [word(active().alphabet.word(self._kind))]
        record = context.make_tuple(builder, signature.return_type, values + tag)
        context.nrt.incref(builder, signature.return_type, record)
        return record
