"""Calls of any value: a function, a closure, a method, a class or a hook."""

import contextlib
import enum
import functools
import inspect
from collections.abc import Sequence
from types import FunctionType
from typing import Any, NoReturn

from outply.core.game import Game
from outply.core.hooks import Hook
from outply.core.reachability.introspection import MISSING, wrapped_by
from outply.core.reachability.purity import is_foreign, is_ours, module_of
from outply.native.compiler.codegen import attributes, functions, iteration, memory, operators
from outply.native.compiler.codegen.attributes import Raised, class_of, lookup
from outply.native.compiler.codegen.builder import Value, known, packed
from outply.native.compiler.codegen.frame import Blocked, Frame, Keywords
from outply.native.compiler.codegen.functions import Callee
from outply.native.compiler.codegen.intrinsics import HANDLERS
from outply.native.compiler.codegen.unit import Routine
from outply.native.compiler.lib import caching, contexts, kernel, syntax
from outply.native.compiler.lib.intrinsics import FUNCTIONS, ByValue, is_library
from outply.native.compiler.typing.types import UNKNOWN, Const, Struct, Union, reachable
from outply.native.compiler.typing.values import BoundMethod, has_only_attributes

_CONTEXT_MANAGER = contextlib.contextmanager(iter).__code__
_REMEDIES = {
    "logging": "Remove it, or log only on a path that a search never takes.",
    "input": "The rules must not ask for a move. Have play() take it as its argument.",
    "id": "Compare the objects with `is`, or give each a number of its own.",
    "time": "The rules must not read the clock. Remove that line.",
    "re": "Use the methods of strings, such as .find(), .count() and .split().",
    "scipy": "Write it with loops, or with the NumPy that the page on compiling lists.",
    "print": "Remove it, or print only on a path that a search never takes.",
    "random": "The rules must not choose at random. Make the choice a move of CHANCE.",
    "numpy": "Rewrite it with the NumPy that the page on compiling lists, or with loops.",
}


def call(frame: Frame, callee: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
    given = callee.type
    if isinstance(given, Union):
        return frame.split(callee, lambda each: call(frame, each, arguments, keywords))
    is_in_doubt = any(each.type is UNKNOWN for each in (*arguments, *keywords.values()))
    if is_in_doubt and isinstance(given, Const) and _is_provided(given.value):
        raise Blocked
    if isinstance(given, Struct) and given.cls is BoundMethod:
        function, receiver = callee.parts
        # Classes of the library share methods that need to know which class they have.
        if isinstance(receiver.type, Union) and is_library(getattr(function.type, "value", None)):
            return frame.split(receiver, lambda x: call(frame, function, [x, *arguments], keywords))
        return call(frame, function, [receiver, *arguments], keywords)
    if (found := _callee_of(frame, callee)) is not None:
        if found.is_memoized and frame.routine.code is not caching.uncached.__code__:
            return _call_cached(frame, callee, arguments, keywords)
        return functions.call(frame, found, arguments, keywords)
    attributes.require_usable(frame, callee)
    if not isinstance(given, Const):
        method = attributes.special(frame, callee, "__call__") or frame.throw(TypeError)
        return call(frame, method, arguments, keywords)
    target = given.value
    if not callable(target):
        frame.throw(TypeError)
    if handler := HANDLERS.get(target):
        try:
            _signature(handler).bind(frame, *arguments, **keywords)
        except TypeError:
            _unknown(frame, target)
        return handler(frame, *arguments, **keywords)
    if getattr(target, "__code__", None) is _CONTEXT_MANAGER:
        functions.callee_of(frame, target.__wrapped__).routine.manages_context = True
        generator = call(frame, frame.constant(target.__wrapped__), arguments, keywords)
        return packed(contexts.Managed, [generator])
    if isinstance(target, Hook):
        return _call_hook(frame, target, arguments)
    if not isinstance(target, type):
        _unknown(frame, target)
    return _construct(frame, target, arguments, keywords)


_signature = functools.cache(inspect.signature)


def _is_provided(function: Any) -> bool:
    return is_library(function) or function in HANDLERS or function in FUNCTIONS


def _call_cached(
    frame: Frame, callee: Value, arguments: Sequence[Value], keywords: Keywords
) -> Value:
    held = reachable(each.type for each in (*arguments, *keywords.values()))
    if any(each.is_open and each.cls.__eq__ is object.__eq__ for each in held):
        frame.block("caches a function of an object", "Cache a function of plain values.")
    if keywords:
        frame.block("calls a cached function with keywords", "Pass the arguments in order.")
    return frame.library(caching.call, callee, packed(tuple, arguments))


def _unknown(frame: Frame, target: Any) -> NoReturn:
    module, name = module_of(target), getattr(target, "__name__", type(target).__name__)
    package = module.partition(".")[0].lstrip("_")
    remedy = _REMEDIES.get(name) or _REMEDIES.get(package) or "Write it out in plain Python."
    frame.block(f"calls {name if package == 'builtins' else f'{package}.{name}'}()", remedy)


def _callee_of(frame: Frame, callee: Value) -> Callee | None:
    """If it is written in Python, or modelled."""
    given = callee.type
    if isinstance(given, Struct) and isinstance(given.cls, Routine):
        cells, defaults, named = callee.parts
        assert isinstance(named.type, Struct)
        keywords = dict(zip(named.type.cls.names, named.parts, strict=True))
        return Callee(given.cls, cells.parts, defaults.parts, keywords)
    if not isinstance(given, Const) or not callable(given.value) or given.value in HANDLERS:
        return None
    function = frame.unit.stand_ins.get(given.value) or FUNCTIONS.get(given.value, given.value)
    is_memoized = type(function) is functools._lru_cache_wrapper
    if type(function) is not FunctionType and not isinstance(function, type):
        function = (wrapped_by(function) or [None])[0]
    if type(function) is not FunctionType or id(function) in frame.unit.skipped:
        return None
    # Those that `functools.total_ordering` adds are plain enough.
    if is_foreign(function) and not (
        module_of(function) == "functools" and "_from_" in function.__code__.co_name
    ):
        return None
    return functions.callee_of(frame, function)._replace(is_memoized=is_memoized)


def call_starred(frame: Frame, callee: Value, arguments: Value, keywords: Keywords) -> Value:
    if isinstance(arguments.type, Union):
        return frame.split(arguments, lambda each: call_starred(frame, callee, each, keywords))
    if operators.is_tuple(arguments.type):
        return call(frame, callee, arguments.parts, keywords)
    if isinstance(callee.type, Union):
        return frame.split(callee, lambda each: call_starred(frame, each, arguments, keywords))
    function, first = callee, list[Value]()
    if isinstance(callee.type, Struct) and callee.type.cls is BoundMethod:
        function, *first = callee.parts
    found = _callee_of(frame, function)
    if found is None and isinstance(callee.type, Const) and isinstance(callee.type.value, type):
        count = (
            len(_signature(callee.type.value).parameters)
            if not is_foreign(callee.type.value)
            else None
        )
    elif found is None:
        count = None
    elif not found.routine.code.co_flags & inspect.CO_VARARGS:
        count = found.routine.code.co_argcount - len(first)
    elif found.routine.code.co_argcount == len(first):
        rest = frame.library(syntax.to_tuple, arguments)
        return functions.call(frame, found, first, keywords, rest)
    else:
        count = None
    if count is None:
        frame.block("calls a function with `*` before a list", "Pass the arguments one by one.")
    count -= len(keywords)
    listed = frame.library(syntax.exactly, arguments, known(count))
    return call(frame, callee, iteration.unpack(frame, listed, count).parts, keywords)


def _call_hook(frame: Frame, hook: Hook[Any], arguments: Sequence[Value]) -> Value:
    state, *rest = arguments
    if getattr(state.type, "cls", None) is kernel.Slot:
        return frame.library(kernel.call_hook, known(hook), state, *rest)
    game = class_of(state.type)
    return call(frame, attributes.bind(frame, hook.member(game), state, game), rest, {})


def _construct(frame: Frame, cls: type, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if issubclass(cls, BaseException):
        return raised(frame, cls)
    if issubclass(cls, ByValue):
        return packed(cls, arguments)
    if issubclass(cls, enum.Enum) and len(arguments) == 1:
        return frame.library(syntax.member_with_value, known(cls), arguments[0])
    maker = lookup(cls.__mro__, "__new__")
    if module_of(getattr(maker, "__func__", maker)).startswith("namedtuple_"):
        return _named_tuple(frame, cls, arguments, keywords)
    is_plain = maker is MISSING or maker is vars(Game)["__new__"]
    if not (is_library(cls) or (is_plain and has_only_attributes(cls))):
        _unknown(frame, cls)
    if "__call__" in vars(type(cls)) and type(cls) is not type:
        _unknown(frame, type(cls))
    # The arguments are in use, and may hold an earlier object from this very place.
    outer, frame.stack = frame.stack, [*frame.stack, *arguments, *keywords.values()]
    made, frame.stack = memory.new_object(frame, memory.site_type(frame, cls)), outer
    if issubclass(cls, Game):
        _start_fields(frame, cls, made, keywords)
    if (setup := lookup(cls.__mro__, "__init__")) is not MISSING and not (
        is_ours(setup) and issubclass(cls, Game)
    ):
        call(frame, known(setup), [made, *arguments], keywords)
    return made


def _start_fields(frame: Frame, cls: type[Game], made: Value, keywords: Keywords) -> None:
    """What `Game.__new__` does, and `Game.__init__` if the class has none of its own."""
    given = keywords if lookup(cls.__mro__, "__init__") is Game.__init__ else {}
    for name in cls._declared_fields:
        if name in given or hasattr(cls, name):
            first = given.get(name) or frame.constant(getattr(cls, name))
            memory.store(frame, made, name, frame.library(FUNCTIONS[Game.copy], first))


def _named_tuple(frame: Frame, cls: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    try:
        bound = _signature(cls).bind(*arguments, **keywords)
    except TypeError:
        frame.throw(TypeError)
    bound.apply_defaults()
    given = bound.arguments.values()
    return packed(
        cls, [each if isinstance(each, Value) else frame.constant(each) for each in given]
    )


def raised(frame: Frame, cls: type) -> Value:
    if cls in (TypeError, AttributeError) and frame.routine.is_library:
        frame.throw(cls)
    return packed(Raised, [known(frame.unit.exception(cls))])
