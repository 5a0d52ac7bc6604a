"""Static introspection of classes, functions and objects, which runs none of their code."""

import abc
import collections
import contextlib
import enum
import functools
import io
import marshal
import operator
import pickle
import sys
import types
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

from outply.core.reachability.purity import HEAP_TYPE, NATIVE_METHODS, is_foreign, module_of

MISSING = object()

_FOR_CLASS_BODIES = ("__annotate__", "__annotate_func__", "__init_subclass__", "__set_name__")
_STATELESS_BASES = ("abc", "typing", "collections.abc")
_BUILT_INS = (
    *(types.BuiltinFunctionType, types.MethodWrapperType, types.MethodDescriptorType),
    *(types.WrapperDescriptorType, types.ClassMethodDescriptorType),
)
_LARGE = 5000
_large_tables = collections.deque[tuple[type, tuple[Any, ...], bytes]](maxlen=4)


def lookup(owner: ModuleType | type, name: str) -> Any:
    """An attribute as it was written, without running any descriptor; or MISSING."""
    return vars(home_of(owner, name)).get(name, MISSING)


def home_of(owner: ModuleType | type, name: str) -> ModuleType | type:
    """The class from which an attribute is inherited."""
    for place in owner.__mro__ if isinstance(owner, type) else ():
        if name in place.__dict__:
            return place
    return owner


def own_names(owner: ModuleType | type) -> Iterator[tuple[str, Any]]:
    """Each member that does not come from Python's own classes."""
    for place in owner.__mro__ if isinstance(owner, type) else (owner,):
        yield from () if is_foreign(place) else list(vars(place).items())


def special_methods(kind: type) -> Iterator[str]:
    """Those that Python calls by itself, so that no code need mention them."""
    for name, value in own_names(kind):
        is_special = name[0] == name[-1] == "_" and name not in _FOR_CLASS_BODIES
        if is_special and isinstance(value, FunctionType | staticmethod | classmethod):
            yield name


def is_written_in_python(kind: type) -> bool:
    native = *NATIVE_METHODS, types.BuiltinFunctionType
    methods = (each for each in vars(kind).values() if isinstance(each, native))
    return bool(kind.__flags__ & HEAP_TYPE) and all(map(is_foreign, methods))


def is_built_in(value: Any) -> bool:
    """Whether it is a function that is not written in Python, such as `len` or a ufunc."""
    if isinstance(value, _BUILT_INS):
        return True
    if type(value) is FunctionType or not (callable(value) and is_foreign(type(value))):
        return False
    module = sys.modules.get(module_of(value))
    return is_foreign(value) and getattr(module, getattr(value, "__name__", ""), None) is value


def cells_of(function: FunctionType) -> Iterator[tuple[str, Any]]:
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            yield name, cell.cell_contents
        except ValueError:  # It has yet to be assigned.
            continue


def wrapped_by(value: Any) -> tuple[Any, ...] | None:
    """What a method, a property or a decorator's object is made of."""
    kind = type(value)
    if kind in (staticmethod, classmethod, abc.abstractstaticmethod, abc.abstractclassmethod):
        return (value.__func__,)
    if kind is types.MethodType:
        return value.__func__, value.__self__
    if kind in (property, abc.abstractproperty):
        return tuple(filter(None, (value.fget, value.fset, value.fdel)))
    if kind is functools.cached_property:
        return (value.func,)
    if kind in (functools.partial, functools.partialmethod):
        return value.func, value.args, value.keywords
    if kind is functools._lru_cache_wrapper:
        return (value.__wrapped__,)
    is_jitted = kind.__module__.startswith("numba.") and hasattr(value, "py_func")
    return (value.py_func,) if is_jitted else None


def contents_of(value: Any) -> list[Any] | None:
    """What an object holds, or None if that cannot be read. It is all that pickling would save."""
    kind = type(value)
    if kind in (dict, types.MappingProxyType):
        return [*value, *value.values()]
    if kind in (list, tuple, set, frozenset):
        return list(value)
    if isinstance(value, enum.Enum):
        return [{name: each for name, each in vars(value).items() if not name.startswith("__")}]
    if all(map(_keeps_attributes_only, kind.__mro__[:-1])):
        state = object.__getstate__(value)
        own, slots = state if isinstance(state, tuple) else (state, None)
        # What a cached property holds comes and goes.
        cached, held = functools.cached_property, (own or {}).items()
        return [{name: x for name, x in held if not isinstance(lookup(kind, name), cached)}, slots]
    try:
        recipe = value.__reduce_ex__(2)
    except Exception:
        return None
    if isinstance(recipe, str):
        return [recipe]
    parts = [list(each) if hasattr(each, "__next__") else each for each in recipe[2:]]
    arguments = [each for each in recipe[1] if each is not kind]
    return [*arguments, *parts, getattr(value, "__dict__", None)]


def _keeps_attributes_only(kind: type) -> bool:
    return kind.__module__ in _STATELESS_BASES if is_foreign(kind) else is_written_in_python(kind)


class _PlainPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        raise ValueError


def plain_bytes(value: Any) -> bytes | None:
    """Python's own data as bytes. A large table that still holds the same objects is not reread."""
    if type(value) not in (set, frozenset, dict, list, tuple) or len(value) < _LARGE:
        return _marshalled(value)
    items = (*value, *value.values()) if type(value) is dict else tuple(value)
    for kind, known, data in tuple(_large_tables):
        if kind is type(value) and len(known) == len(items):
            if all(map(operator.is_, known, items)):
                return data
    if (found := _marshalled(value)) is not None:
        with contextlib.suppress(TypeError):  # Plain data has a hash only if it cannot change.
            hash(items)
            _large_tables.append((type(value), items, found))
    return found


def _marshalled(value: Any) -> bytes | None:
    """marshal alone would take a NumPy number for a few bytes too."""
    try:
        _PlainPickler(io.BytesIO()).dump(value)
        return marshal.dumps(value, 2)
    except (ValueError, RecursionError):
        return None
