"""Calls of functions that are written in Python: binding arguments, and finding an instance."""

import inspect
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from outply.native.compiler.codegen import memory
from outply.native.compiler.codegen.builder import Value, known, packed
from outply.native.compiler.codegen.frame import Frame, Keywords
from outply.native.compiler.codegen.unit import ENTRY, Generator, Instance, Routine
from outply.native.compiler.frontend.flow import flow_of
from outply.native.compiler.typing.lattice import IDENTITY
from outply.native.compiler.typing.types import UNBOUND, Const, Object, Type, objects_in, widened

SAVED = "saved"
"""The one field of a generator: where it goes on, with its variables and stack; or None."""
GENERATOR = "$generator"
_MAX_INLINED = 40


class Callee(NamedTuple):
    routine: Routine
    cells: Sequence[Value]
    defaults: Sequence[Any]
    """Each is a Value, or else a constant that is typed only if it is needed."""
    keyword_defaults: dict[str, Any]
    is_memoized: bool = False


@dataclass(frozen=True)
class KeywordArguments:
    """The class of the value that `**keywords` holds."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class ResumePoint:
    """The class of a generator's saved variables."""

    at: int


def callee_of(frame: Frame, function: Any) -> Callee:
    routine = frame.unit.routine(function.__code__, function.__globals__, function)
    cells = list(map(known, function.__closure__ or ()))
    return Callee(routine, cells, function.__defaults__ or (), function.__kwdefaults__ or {})


def call(
    frame: Frame,
    callee: Callee,
    arguments: Sequence[Value],
    keywords: Keywords,
    rest: Value | None = None,
) -> Value:
    """`rest` is a whole tuple for `*arguments`."""
    routine, code = callee.routine, callee.routine.code
    bound = _bound(frame, callee, arguments, keywords, rest)
    bound |= zip(code.co_freevars, callee.cells, strict=True)
    if code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
        frame.block("calls an async function")
    if code.co_flags & inspect.CO_GENERATOR:
        return _new_generator(frame, routine, bound)
    types = {name: widened(x.type) if routine.is_shared else x.type for name, x in bound.items()}
    instance = instance_for(frame, routine, types)
    return frame.enter(instance, list(bound.values()))


def _bound(
    frame: Frame, callee: Callee, arguments: Sequence[Value], keywords: Keywords, rest: Value | None
) -> dict[str, Value]:
    code, keywords = callee.routine.code, dict(keywords)
    count, named = code.co_argcount, code.co_argcount + code.co_kwonlyargcount
    bound = dict(zip(code.co_varnames[:count], arguments, strict=False))
    defaulted = code.co_varnames[count - len(callee.defaults) : count]
    defaults = dict(zip(defaulted, callee.defaults, strict=False)) | callee.keyword_defaults
    for at in range(len(bound), named):
        name = code.co_varnames[at]
        if name in keywords and at >= code.co_posonlyargcount:
            bound[name] = keywords.pop(name)
        elif name in defaults:
            value = defaults[name]
            bound[name] = value if isinstance(value, Value) else frame.constant(value)
        else:
            _mismatch(frame, callee)
    extra = iter(code.co_varnames[named:])
    if code.co_flags & inspect.CO_VARARGS:
        bound[next(extra)] = rest or packed(tuple, arguments[count:])
    elif len(arguments) > count:
        _mismatch(frame, callee)
    if code.co_flags & inspect.CO_VARKEYWORDS:
        bound[next(extra)] = packed(KeywordArguments(tuple(keywords)), list(keywords.values()))
    elif keywords:
        _mismatch(frame, callee)
    return bound


def _mismatch(frame: Frame, callee: Callee) -> None:
    if callee.routine.is_library:
        name = callee.routine.code.co_name.strip("_")
        frame.block(f"calls {name}() with arguments that do not compile", "Call it more simply.")
    frame.throw(TypeError)


def instance_for(frame: Frame, routine: Routine, types: dict[str, Type]) -> Instance:
    key: Hashable = (routine, *[each.key() for each in types.values()])
    is_shared = routine.is_shared or GENERATOR in types
    table = frame.unit.instances if is_shared else frame.instance.made
    key = key if is_shared else (frame.at, key)
    for each in types.values():
        for holder in objects_in(each):
            frame.lattice.read(holder, IDENTITY, frame.task)
    if key not in table:
        table[key] = _new_instance(frame, routine, types)
    found: Instance = table[key]
    return found


def _new_instance(frame: Frame, routine: Routine, types: dict[str, Type]) -> Instance:
    lattice = frame.lattice
    lattice.version += 1
    if not routine.is_library and (found := frame.instance.ancestor(routine)):
        # Recursion shares one instance, or each level might make new types for the next.
        found.parameters = {x: lattice.join(found.parameters[x], types[x]) for x in types}
    else:
        if _inlined_depth(frame.instance) > _MAX_INLINED:
            frame.block("nests its values too deeply")
        found = Instance(routine, types, frame.instance)
        found.origin = frame.place
    lattice.pending[found, ENTRY] = None
    return found


def _inlined_depth(instance: Instance | None) -> int:
    depth = 0
    while instance is not None and instance.routine.is_library:
        depth, instance = depth + 1, instance.creator
    return depth


def _new_generator(frame: Frame, routine: Routine, bound: dict[str, Value]) -> Value:
    running = None if routine.is_library else frame.instance.ancestor(routine)
    made = running.parameters[GENERATOR] if running else memory.site_type(frame, Generator(routine))
    assert isinstance(made, Object)
    # The arguments are in use, and may hold an earlier generator from this very place.
    outer, frame.stack = frame.stack, [*frame.stack, *bound.values()]
    generator, frame.stack = memory.new_object(frame, made), outer
    save(frame, generator, routine, 0, bound, [])
    return generator


def save(
    frame: Frame,
    generator: Value,
    routine: Routine,
    at: int,
    variables: dict[str, Value],
    stack: list[Value],
) -> None:
    live = [variables.get(name, Value(UNBOUND)) for name in flow_of(routine.code).live[at]]
    memory.store(frame, generator, SAVED, packed(ResumePoint(at), live + stack), widens=False)


def resume(frame: Frame, generator: Value) -> Value:
    """Its next value in a tuple of one, or None."""
    assert isinstance(generator.type, Object)
    instance = instance_for(frame, generator.type.cls.routine, {GENERATOR: generator.type})
    return frame.enter(instance, [generator])


def is_none(value: Value) -> bool:
    return isinstance(value.type, Const) and value.type.value is None
