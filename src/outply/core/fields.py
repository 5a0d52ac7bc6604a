"""Copying, comparing, writing and reading the values that a game's fields hold."""

import ast
import collections
import copy
import copyreg
import dataclasses
import enum
import gc
import marshal
import numbers
import operator
import sys
from collections.abc import Hashable
from typing import Any, Self

from outply.core.history import History
from outply.errors import PositionError, excerpt, suggestion

MAX_TEXT_LENGTH = 1_000_000
_WORDS = {"true": True, "false": False, "none": None}
ATOMS = frozenset({int, bool, float, str, bytes, type(None)})
_LISTS, _PLAIN = {list}, ATOMS | {list, tuple, dict}


class Constant:
    """A large, hashable value that never changes. Copies of a state share it."""

    def __deepcopy__(self, copies: dict[int, Any]) -> Self:
        return self


def is_part_of_rules(value: object) -> bool:
    """Whether it is a constant that the digest of the rules covers, even in a field."""
    return isinstance(value, Constant) and hasattr(value, "_made_of")


def is_array(value: object) -> bool:
    numpy = sys.modules.get("numpy")  # A game that holds an array has imported NumPy already.
    return numpy is not None and isinstance(value, numpy.ndarray)


def clone(value: Any, copies: dict[int, Any]) -> Any:
    """`copy.deepcopy`, but several times faster on nested lists. `copies` is its memo."""
    kind = type(value)
    if kind in ATOMS or (kind is tuple and ATOMS.issuperset(map(type, value))):
        return value
    if kind is set and id(value) not in copies and all(map(is_flat, value)):
        copies[id(value)] = set(iter(value))  # In the order that `deepcopy` gives.
    if kind is not list:
        return copy.deepcopy(value, copies)
    twin = copies.get(id(value))
    if twin is None:
        twin = copies[id(value)] = value[:]
        if not ATOMS.issuperset(map(type, value)):
            twin[:] = [clone(item, copies) for item in value]
    return twin


def sort_sets(copies: dict[int, Any]) -> None:
    """Equal sets among the copies then list their items in one order, however they got them."""
    for twin in copies.values():
        if type(twin) is set and len(twin) > 1:
            items = sorted(twin, key=hash)
            twin.clear()
            twin.update(items)


def is_flat(value: Any) -> bool:
    return type(value) in ATOMS or (type(value) is tuple and ATOMS.issuperset(map(type, value)))


def _is_only_itself(value: Any) -> bool:
    """A function is. An object with a `__call__` of its own may have fields that change."""
    is_function = callable(value) and not hasattr(type(value).__call__, "__code__")
    return is_function or isinstance(value, enum.Enum | type | Constant)


def _recipe_of(value: Any) -> Any:
    reduce = copyreg.dispatch_table.get(type(value))
    return reduce(value) if reduce else value.__reduce_ex__(4)


def freeze(value: Any, enclosing: tuple[int, ...] = ()) -> Any:
    """A hashable stand-in that is equal for equal values and for no others."""
    if type(value) in ATOMS or _is_only_itself(value):
        return value
    if id(value) in enclosing:
        return ("enclosing", enclosing.index(id(value)))
    enclosing += (id(value),)
    if isinstance(value, list | tuple):
        if ATOMS.issuperset(map(type, value)):
            return (type(value), *value)
        return (type(value), *[freeze(item, enclosing) for item in value])
    if isinstance(value, dict) and not isinstance(value, collections.OrderedDict):
        items = frozenset((key, freeze(item, enclosing)) for key, item in value.items())
        if type(value) is dict:
            return (dict, items)
        return (type(value), items, freeze(getattr(value, "__dict__", None), enclosing))
    if isinstance(value, set | frozenset):
        return (set, frozenset(value))
    if is_array(value):
        return ("array", value.shape, freeze(value.ravel().tolist()))
    # Whatever pickling would save is the whole of an object's state.
    recipe = _recipe_of(value)
    if isinstance(recipe, str):
        return recipe
    parts = [list(part) if hasattr(part, "__next__") else part for part in recipe[1:]]
    return (type(value), *[freeze(part, enclosing) for part in parts])


def key_of(value: Any) -> Hashable:
    """Equal only for values that rules cannot tell apart.

    Unlike `freeze`, it keeps the order of each dict and set, and which lists are one list.
    """
    if _is_tree(value):
        return marshal.dumps(value, 2)  # Version 2 does not depend on which objects are shared.
    key: Hashable = whole(value, {})
    return key


def size_of_key(key: Any) -> int:
    """In bytes, roughly."""
    if isinstance(key, tuple | frozenset):
        return sys.getsizeof(key) + sum(map(size_of_key, key))
    return sys.getsizeof(key) if isinstance(key, str | bytes | float) else 0


def _is_tree(value: Any) -> bool:
    """Whether marshal writes all that there is to know of it. It goes level by level, for speed."""
    level, met, count = [value], set[int](), 0
    while not (kinds := {*map(type, level)}) <= ATOMS:
        if kinds != _LISTS:
            level = [each for each in level if type(each) not in ATOMS]
            others = [] if kinds <= _PLAIN else [x for x in level if type(x) not in _PLAIN]
            if not all(
                is_array(x) and x.flags.c_contiguous and not x.dtype.hasobject for x in others
            ):
                return False
        changeable = (
            [each for each in level if type(each) is not tuple] if tuple in kinds else level
        )
        met.update(map(id, changeable))
        if len(met) < (count := count + len(changeable)):
            return False
        level = gc.get_referents(*level)
    return True


def whole(value: Any, met: dict[int, tuple[int, Any]]) -> Any:
    """`key_of`, as nested tuples. `met` numbers the objects that could be changed in place."""
    kind = type(value)
    if kind in ATOMS or _is_only_itself(value):
        return value
    if getattr(getattr(kind, "__dataclass_params__", None), "frozen", False):
        return (kind, *[whole(getattr(value, x.name), met) for x in dataclasses.fields(value)])
    if not isinstance(value, tuple | frozenset | numbers.Number):
        if id(value) in met:
            return ("again", met[id(value)][0])
        met[id(value)] = len(met), value
    if isinstance(value, list | tuple | set | frozenset | dict):
        items = [*value, *value.values()] if isinstance(value, dict) else [*value]
        items += [vars(value)] if getattr(value, "__dict__", None) else []
        are_atoms = ATOMS.issuperset(map(type, items))
        return (kind, *(items if are_atoms else [whole(item, met) for item in items]))
    if is_array(value):
        return ("array", value.shape, whole(value.ravel().tolist(), met))
    recipe = _recipe_of(value)
    if isinstance(recipe, str):
        return recipe
    parts = [list(part) if hasattr(part, "__next__") else part for part in recipe[1:]]
    return (kind, *[whole(part, met) for part in parts])


def as_literal(value: Any) -> Any:
    """The value with arrays, NumPy numbers and enums replaced by what Python can write down."""
    if isinstance(value, enum.Enum):
        return value.name
    if type(value) in (list, tuple):
        return type(value)(as_literal(item) for item in value)
    return value.tolist() if hasattr(value, "tolist") else value


def sketch(value: Any) -> str:
    """A value as briefly as it can be drawn: a list as a row, and a list of lists as a grid."""
    value = as_literal(value)
    if not isinstance(value, list | tuple):
        return "." if value is None or value == " " else str(value)
    is_grid = any(isinstance(item, list | tuple) for item in value)
    return ("\n" if is_grid else " ").join(map(sketch, value))


def read_value(text: str) -> Any:
    """A setting as people type it: a Python literal, a row such as 1,4,6, or else the text."""
    try:
        literal = ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return _WORDS.get(text.lower(), text)
    is_bare_row = isinstance(literal, tuple) and not text.startswith("(")
    return list(literal) if is_bare_row else literal


def read_fields(text: str, current: dict[str, Any]) -> dict[str, Any]:
    """Parse `name=value, name=value`. `current` tells which names and kinds of value exist."""
    if len(text) > MAX_TEXT_LENGTH:
        raise PositionError(f"A position may be {MAX_TEXT_LENGTH:,} characters long at most.")
    expected = f"Expected name=value, name=value for any of: {', '.join(current)}."
    try:
        call = ast.parse(f"f({text.strip()})", mode="eval").body
    except SyntaxError as error:
        column = min(max((error.offset or 0) - 2, 1), len(text))
        raise PositionError(
            f"Cannot read the position {excerpt(text)} at character {column}. {expected}"
        ) from None
    except (ValueError, RecursionError, MemoryError):
        call = None
    if not isinstance(call, ast.Call) or call.args or not isinstance(call.func, ast.Name):
        raise PositionError(f"Cannot read the position {excerpt(text)}. {expected}")
    values = {}
    for keyword in call.keywords:
        name = keyword.arg or "**"
        if name not in current:
            raise PositionError(
                f"There is no field {name!r}.{suggestion(name, current)} {expected}"
            )
        try:
            values[name] = _like(current[name], ast.literal_eval(keyword.value))
        except (ValueError, TypeError, KeyError, OverflowError):
            raise PositionError(
                f"Field {name!r} cannot hold {excerpt(ast.unparse(keyword.value))}. "
                f"It holds values such as {excerpt(repr(as_literal(current[name])))}."
            ) from None
    return values


def _like(model: Any, literal: Any) -> Any:
    """Undo `as_literal`, guided by the value that the field holds now."""
    if is_array(model):
        return sys.modules["numpy"].array(literal, dtype=model.dtype)
    if isinstance(model, History):
        return History(map(operator.index, literal))
    if isinstance(model, enum.Enum) and isinstance(literal, str):
        return type(model)[literal]
    if type(model) in (list, tuple):
        if not isinstance(literal, list | tuple):
            raise TypeError
        if len(model) == len(literal):
            return type(model)(map(_like, model, literal))
        return type(model)(_like(model[0], item) if model else item for item in literal)
    return literal
