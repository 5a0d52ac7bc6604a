"""Attributes: fields, and the members of classes, found as Python finds them."""

import enum
import functools
import types
from collections.abc import Callable, Iterable
from typing import Any

from outply.core.fields import is_part_of_rules
from outply.core.reachability.introspection import MISSING
from outply.core.reachability.purity import is_foreign
from outply.native.compiler.codegen import memory
from outply.native.compiler.codegen.builder import Value, known, packed
from outply.native.compiler.codegen.frame import Blocked, Frame, Thunk
from outply.native.compiler.codegen.unit import Generator, Routine
from outply.native.compiler.lib.intrinsics import CLASSES, FUNCTIONS, ByValue, Text, is_library
from outply.native.compiler.typing.types import (
    NO_POINTER,
    POINTER,
    UNBOUND,
    UNKNOWN,
    Const,
    Object,
    Opaque,
    Scalar,
    Struct,
    Type,
    Union,
    members,
)
from outply.native.compiler.typing.values import BoundMethod, part_names

PLAIN_VALUES = "Use numbers, strings, tuples, lists, dicts, sets, arrays or classes of your own."
_REMEDIES = {
    "NumPy": "Use a list of lists, or an array of ints.",
    "Logger": "Remove it, or log only on a path that a search never takes.",
    "Random": "The rules must not choose at random. Make the choice a move of CHANCE.",
    "Pattern": "Use the methods of strings, such as .find(), .count() and .split().",
    "a subclass": "Use a plain class that holds the list or the dict in a field.",
    "another library": "Write what it does in plain Python.",
}
_NEUTRAL = ("abc", "enum", "typing")
"""The modules whose base classes give an instance nothing that compiled code needs."""


class Super(ByValue):
    cls: Any
    receiver: Any


class Raised(ByValue):
    """An exception, of which only its class is kept."""

    status: int


def is_raised(frame: Frame, error: Value, fits: Callable[[type], bool]) -> Value:
    """Whether an exception's class is one that fits."""
    status, flag = frame.int_word(error.parts[0]), "false"
    for cls, number in frame.unit.exceptions.items():
        if fits(cls):
            flag = frame.emit(f"or i1 {flag}, {frame.emit(f'icmp eq i64 {status}, {number}')}")
    return frame.boolean(f"or i1 {flag}, false")


def is_exception(given: Type) -> bool:
    return any(getattr(each, "cls", None) is Raised for each in members(given))


def class_of(given: Type) -> Any:
    """As `type` gives it."""
    if isinstance(given, Const):
        return type(given.value)
    assert isinstance(given, Scalar | Struct | Object)
    if isinstance(given.cls, Routine | Generator):
        return types.FunctionType if isinstance(given.cls, Routine) else types.GeneratorType
    if given.cls is Text:
        return str
    return getattr(given.cls, "python_type", given.cls) if is_library(given.cls) else given.cls


def require_usable(frame: Frame, value: Value) -> None:
    if isinstance(value.type, Opaque):
        what = value.type.value.name
        if value.type is UNKNOWN:
            raise Blocked
        frame.block(
            f"uses {what}", next((_REMEDIES[x] for x in _REMEDIES if x in what), PLAIN_VALUES)
        )
    if is_exception(value.type):
        frame.block("looks into an exception", "Catch it by its class alone.")


def _bases(given: Type) -> Iterable[type]:
    own = getattr(given, "cls", Text)
    cls: type = own if own is not Text and is_library(own) else class_of(given)
    return cls.__mro__


def lookup(bases: Iterable[type], name: str) -> Any:
    for base in bases:
        if base in CLASSES:
            member = lookup(CLASSES[base].__mro__, name)
        elif base in (object, types.NoneType, ByValue) or base.__module__ in _NEUTRAL:
            continue
        else:
            member = vars(base).get(name, MISSING)
        # A named tuple's own methods are not Python that compiles, so `tuple`'s model has them.
        is_generated = type(member) is types.FunctionType and issubclass(base, tuple)
        if member is not MISSING and not (is_generated and is_foreign(member)):
            return member
    return MISSING


def bind(frame: Frame, member: Any, receiver: Value, cls: Any) -> Value:
    if isinstance(member, staticmethod):
        return frame.constant(member.__func__)
    if isinstance(member, classmethod):
        return packed(BoundMethod, [known(member.__func__), known(cls)])
    if isinstance(member, property):
        return frame.library(member.fget, receiver)
    if isinstance(member, functools.cached_property) and member.attrname:
        value = frame.library(member.func, receiver)
        assign(frame, receiver, member.attrname, value, is_raw=True)
        return value
    if not hasattr(type(member), "__get__") or isinstance(member, types.MethodType):
        return frame.constant(member)
    if not callable(member):
        frame.block(f"uses a {type(member).__name__}", "Use a plain field, method or property.")
    return packed(
        BoundMethod, [known(member), frame.plain(receiver) if is_library(member) else receiver]
    )


def special(frame: Frame, value: Value, name: str) -> Value | None:
    """A special method, bound to a value of one type."""
    require_usable(frame, value)
    if isinstance(value.type, Const) and isinstance(value.type.value, type):
        return None
    member = lookup(_bases(value.type), name)
    if member is MISSING or member is None:
        return None
    return bind(frame, member, value, class_of(value.type))


def get(frame: Frame, value: Value, name: str, missing: Thunk | None = None) -> Value:
    given = value.type
    if isinstance(given, Union):
        return frame.split(value, lambda each: get(frame, each, name, missing))
    if isinstance(given, Struct) and given.cls is Super:
        return _of_super(frame, value, name)
    require_usable(frame, value)
    if name == "__class__":
        return known(class_of(given))
    if (own := _own(frame, value, name)) is not None:
        return own
    member = lookup(_bases(given), name)

    def of_class() -> Value:
        if member is not MISSING and not isinstance(member, types.MemberDescriptorType):
            return bind(frame, member, value, class_of(given))
        if fallback := special(frame, value, "__getattr__"):
            return frame.call(fallback, known(name))
        is_open = isinstance(given, Object) and given.is_open
        if name == "__dict__" or (not is_open and _python_has(given, name)):
            remedy = "Do the same with a loop, or with methods that the page on compiling lists."
            frame.block(f"uses {class_of(given).__name__}.{name}", remedy)
        return missing() if missing else frame.throw(AttributeError)

    if not isinstance(given, Object) or isinstance(member, property):
        return of_class()
    if not given.is_open:
        is_expected = member is MISSING and missing is None
        is_visible = frame.routine.is_ours or memory.FIXED in given.root.facts
        is_field = is_visible and (is_expected or name in given.root.fields)
        return memory.load(frame, value, name) if is_field else of_class()
    if lookup(given.cls.__mro__, "__getattribute__") is not MISSING:
        frame.block("has a class with __getattribute__", "Use properties.")
    return unless_unbound(frame, memory.load(frame, value, name), of_class)


def _python_has(given: Type, name: str) -> bool:
    return hasattr(given.value if isinstance(given, Const) else class_of(given), name)


def unless_unbound(frame: Frame, value: Value, otherwise: Callable[[], Value]) -> Value:
    if value.type is UNBOUND:
        return otherwise()
    if not isinstance(value.type, Union) or UNBOUND.kind not in value.type.members:
        return value
    bound = value.type.members.keys() - {UNBOUND.kind}
    is_unbound = frame.is_among(value, frozenset([UNBOUND.kind]))
    return frame.choose(is_unbound, otherwise, lambda: frame.narrowed(value, bound))


def _own(frame: Frame, value: Value, name: str) -> Value | None:
    """A part of a struct, or an attribute of a constant."""
    given = value.type
    if isinstance(given, Struct) and isinstance(given.cls, type):
        is_visible = issubclass(given.cls, tuple) or frame.routine.is_library
        names = part_names(given.cls) if is_visible else ()
        if name not in names:
            return None
        part = value.parts[names.index(name)]
        return frame.coerce(part, POINTER) if part.type is NO_POINTER else part
    if not isinstance(given, Const):
        return None
    owner = given.value
    if type(owner) is str and frame.routine.is_library and name in part_names(Text):
        return frame.text_parts(value)[part_names(Text).index(name)]
    if isinstance(owner, enum.Enum):
        is_own = name in vars(owner) or (
            name in ("name", "value") and name not in vars(type(owner))
        )
        return frame.constant(getattr(owner, name)) if is_own else None
    if isinstance(owner, type) and (member := lookup(owner.__mro__, name)) is not MISSING:
        if isinstance(member, classmethod | staticmethod):
            return bind(frame, member, value, owner)
        return frame.constant(member if is_library(member) else getattr(owner, name))
    is_namespace = isinstance(owner, type | types.ModuleType) or callable(owner)
    is_namespace = is_namespace or is_part_of_rules(owner)
    if is_namespace and hasattr(owner, name) and not isinstance(owner, Routine):
        member = getattr(owner, name)
        # A new object each time would not be known again, unless the library models it.
        return frame.constant(next((x for x in FUNCTIONS if _is_same(x, member)), member))
    return None


def _is_same(one: Any, other: Any) -> bool:
    return type(one) is type(other) is types.BuiltinFunctionType and one == other


def _of_super(frame: Frame, value: Value, name: str) -> Value:
    cls, receiver = value.parts

    def of(receiver: Value) -> Value:
        given = receiver.type
        is_class = isinstance(given, Const) and isinstance(given.value, type)
        owner = frame.literal(receiver) if is_class else class_of(given)
        bases = owner.__mro__[owner.__mro__.index(frame.literal(cls)) + 1 :]
        member = lookup(bases, name)
        return bind(
            frame, getattr(object, name, None) if member is MISSING else member, receiver, owner
        )

    return frame.split(receiver, of)


def delete(frame: Frame, holder: Value, name: str) -> Value:
    is_plain = isinstance(holder.type, Object) and holder.type.is_open
    if not is_plain or any(
        lookup(_bases(holder.type), x) is not MISSING for x in (name, "__delattr__")
    ):
        frame.block("deletes an attribute that is no plain field", "Set it to None.")
    unless_unbound(frame, memory.load(frame, holder, name), lambda: frame.throw(AttributeError))
    memory.store(frame, holder, name, Value(UNBOUND))
    return known(None)


def assign(frame: Frame, holder: Value, name: str, value: Value, *, is_raw: bool = False) -> Value:
    """`is_raw` passes over the class's own `__setattr__`, as `object.__setattr__` does."""
    given = holder.type
    if isinstance(given, Union):
        return frame.split(holder, lambda each: assign(frame, each, name, value, is_raw=is_raw))
    require_usable(frame, holder)
    if isinstance(given, Const) and given.value is not None and not given.general:
        frame.block("changes a constant", "Keep all that changes in fields.")
    if not isinstance(given, Object) or not (given.is_open or frame.routine.is_ours):
        frame.throw(AttributeError)
    if name in ("__class__", "__dict__"):
        frame.block(f"assigns to {name}")
    member = lookup(_bases(given), name)
    if not is_raw and (setter := special(frame, holder, "__setattr__")):
        frame.call(setter, known(name), value)
    elif isinstance(member, property):
        frame.library(member.fset or frame.throw(AttributeError), holder, value)
    elif hasattr(type(member), "__set__") and not isinstance(member, types.MemberDescriptorType):
        frame.block(f"uses a {type(member).__name__}", "Use a plain field or a property.")
    else:
        memory.store(
            frame, holder, name, value, widens=name not in getattr(given.cls, "exact_fields", ())
        )
    return known(None)
