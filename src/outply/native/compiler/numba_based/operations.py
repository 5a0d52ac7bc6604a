"""Operators and built-ins on the values that Numba does not know, or knows wrongly.

`find` is asked once to type an operation and once to lower it.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from numba.core import cgutils, ir, types
from numba.core.registry import cpu_target
from numba.core.typing import signature as make_signature

from outply.native.compiler.numba_based import held, lookups, mixed, routines, sequences
from outply.native.compiler.numba_based.build import Untypable, active
from outply.native.compiler.numba_based.containers import Held, Table, View
from outply.native.compiler.numba_based.routines import routine
from outply.native.compiler.numba_based.types import (
    MIXED,
    Callee,
    Intrinsic,
    is_boxable,
    is_integer,
    plain,
)

Found = tuple[Callee, tuple[Any, ...]] | None
"""What to call, and the types that the operands are to be cast to."""

_TUPLE = types.BaseAnonymousTuple
_SEQUENCE = View | Held | types.List | _TUPLE
_NEVER = Intrinsic(lambda *_: cgutils.false_bit, types.boolean)
_ALWAYS = Intrinsic(lambda *_: cgutils.true_bit, types.boolean)


def find(operation: Any, operands: tuple[Any, ...]) -> Found:
    rule = _RULES.get(operation) if operands else None
    return rule and rule(operation, *operands)


def operands_of(statement: Any, typeof: Callable[[str], Any]) -> tuple[Any, list[Any]]:
    """The operation in a statement or an expression, and its variables."""
    if isinstance(statement, ir.SetItem | ir.StaticSetItem):
        index = statement.index_var if isinstance(statement, ir.StaticSetItem) else statement.index
        return operator.setitem, [statement.target, index, statement.value]
    if isinstance(statement, ir.DelItem):
        return operator.delitem, [statement.target, statement.index]
    op = statement.op if isinstance(statement, ir.Expr) else None
    if op in ("binop", "inplace_binop"):
        return statement.fn, [statement.lhs, statement.rhs]
    if op in ("unary", "getiter"):
        return statement.fn if op == "unary" else op, [statement.value]
    if op == "getitem" or (op == "static_getitem" and statement.index_var is not None):
        return operator.getitem, [
            statement.value,
            statement.index if op == "getitem" else statement.index_var,
        ]
    if op == "call" and not statement.kws and not statement.vararg:
        return getattr(typeof(statement.func.name), "typing_key", None), list(statement.args)
    return None, []


def present(typ: Any) -> Any:
    """Where None would raise, an optional value is taken to be there."""
    return plain(typ.type if isinstance(typ, types.Optional) else typ)


def _via(function: Any, *operands: Any) -> Found:
    return routine(function), tuple(map(_uniform, operands))


def _uniform(typ: Any) -> Any:
    """A tuple of unlike items as one that can be looped over, if there is such a type."""
    if isinstance(typ := plain(typ), types.Tuple) and len(typ):
        item = cpu_target.typing_context.unify_types(*typ)
        if item is not None and not isinstance(item, types.Float):
            return types.UniTuple(
                MIXED if is_boxable(item) and not is_integer(item) else item, len(typ)
            )
    return typ


def _flavour(typ: Any) -> str:
    if isinstance(typ, View):
        return typ.shape.flavour
    return (
        typ.flavour if isinstance(typ, Held) else "list" if isinstance(typ, types.List) else "tuple"
    )


def _is_number(typ: Any) -> bool:
    return isinstance(typ, types.Number | types.Boolean)


def _is_numeric(typ: Any) -> bool:
    """Whether Numba's own operations are right for it."""
    if isinstance(typ, _TUPLE):
        return all(map(_is_numeric, typ))
    return _is_number(typ) or isinstance(typ, types.Array)


def _equality(operation: Any, one: Any, other: Any) -> Found:
    operands = one, other = plain(one), plain(other)
    wants_equal = operation is operator.eq
    if (
        _is_numeric(one)
        and _is_numeric(other)
        and isinstance(one, _TUPLE) == isinstance(other, _TUPLE)
    ):
        return None
    if is_boxable(one) and is_boxable(other):
        return mixed.SAME if wants_equal else mixed.DIFFERENT, operands
    if not wants_equal:
        return (routine(sequences.differ), operands) if _equality(operator.eq, one, other) else None
    if isinstance(one, types.Optional) or isinstance(other, types.Optional):
        return routine(sequences.optional_equal), operands
    if isinstance(one, _SEQUENCE) and isinstance(other, _SEQUENCE):
        flavours = {_flavour(one), _flavour(other)}
        if "other" in flavours:
            raise Untypable("it compares a set, a range, or what may be a list or a tuple")
        if isinstance(one, _TUPLE) and isinstance(other, _TUPLE):
            return _PARTS_EQUAL if len(one) == len(other) else _NEVER, operands
        if len(flavours) == 1 and types.Tuple(()) in operands:
            return routine(sequences.equally_long), operands
        return _via(sequences.equal, *operands) if len(flavours) == 1 else (_NEVER, operands)
    is_scalar = [is_boxable(each) or isinstance(each, types.Float) for each in operands]
    if any(is_scalar) and any(isinstance(each, _SEQUENCE) for each in operands):
        return _NEVER, operands
    return (_NEVER, operands) if all(is_scalar) and types.none in operands else None


class _PartsEqual(Callee):
    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        for pair in zip(*arguments, strict=True):
            routine(sequences.same).signature(pair, {})
        return make_signature(types.boolean, *arguments)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        result = cgutils.true_bit
        for place, kinds in enumerate(zip(*signature.args, strict=True)):
            parts = [builder.extract_value(value, place) for value in values]
            same = routines.call(context, builder, sequences.same, *zip(parts, kinds, strict=True))
            result = builder.and_(result, same)
        return result


_PARTS_EQUAL = _PartsEqual()


def _identity(operation: Any, one: Any, other: Any) -> Found:
    operands = one, other = plain(one), plain(other)
    kinds = {present(one), present(other)} - {types.none}
    if types.none not in operands and (
        any(isinstance(each, _TUPLE | Held) for each in kinds)
        or (types.boolean in kinds and len(kinds) > 1)
    ):
        raise Untypable("it uses `is` on a tuple, or on what may not be a bool", "Use ==.")
    bare = (kind for kind in active().rules.classes if issubclass(kind, int | str))
    if types.none not in operands and kinds != {types.boolean} and (kind := next(bare, None)):
        raise Untypable(
            f"it uses `is`, and {kind.__name__}'s members compile as bare values", "Use ==."
        )
    if all(map(is_boxable, operands)) and (MIXED in kinds or types.none not in operands):
        return mixed.SAME if operation is operator.is_ else mixed.DIFFERENT, operands
    return None


def _truth(operation: Any, typ: Any) -> Found:
    typ = plain(typ)
    if not (isinstance(typ, Held | Table | View | types.Optional) or typ in (MIXED, types.none)):
        return None
    if operation is operator.not_:
        return routine(sequences.is_false), (typ,)
    if typ == types.none:
        return _NEVER, (typ,)
    if isinstance(typ, types.Optional):
        return routine(sequences.optional_truth), (typ,)
    return (mixed.TRUTH if typ == MIXED else routine(sequences.has_items)), (typ,)


def _length(operation: Any, typ: Any) -> Found:
    typ = present(typ)
    if isinstance(typ, Held):
        return held.LENGTH, (typ,)
    if isinstance(typ, Table):
        return _via(lookups.entry_count, typ)
    return _via(lookups.letter_count, typ) if typ == MIXED else None


def _contains(operation: Any, items: Any, wanted: Any) -> Found:
    items, wanted = present(items), plain(wanted)
    if isinstance(items, Table) and not items.gives_pairs:
        return routine(lookups.has_key), (items, wanted)
    if items == MIXED:
        return _via(lookups.text_contains, items, wanted)
    if (isinstance(items, types.RangeType) and not is_integer(wanted)) or isinstance(
        items, _SEQUENCE
    ):
        if isinstance(items, _TUPLE) and types.float64 in items and all(map(_is_number, items)):
            return routine(sequences.contains), (types.UniTuple(types.float64, len(items)), wanted)
        if isinstance(items, _TUPLE) and (
            not len(items) or (_is_numeric(items) and is_integer(wanted))
        ):
            return None
        return routine(sequences.contains), (_uniform(items), wanted)
    return None


def _read(operation: Any, items: Any, index: Any) -> Found:
    is_optional, items = isinstance(items, types.Optional), present(items)
    if isinstance(items, Table) and not items.gives_pairs:
        return routine(lookups.entry), (items, plain(index))
    if isinstance(index, types.SliceType):
        if isinstance(items, View | Held | _TUPLE):
            is_list = _flavour(items) == "list"
            return _via(
                sequences.take_slice if is_list else sequences.take_tuple_slice, items, index
            )
        return None
    if items == MIXED:
        return _via(lookups.letter_at, items, index)
    if isinstance(items, Held):
        return held.ITEM, (items, index)
    if isinstance(items, _TUPLE) and isinstance(index, types.IntegerLiteral):
        is_inside = -len(items) <= index.literal_value < len(items)
        return (_Part(index.literal_value % len(items)), (items, index)) if is_inside else None
    if isinstance(items, _TUPLE) and (is_optional or _uniform(items) != items):
        return _via(sequences.item_at, items, index)
    return None


class _Part(Callee):
    def __init__(self, place: int) -> None:
        self._place = place

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return make_signature(arguments[0][self._place], *arguments)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        part = builder.extract_value(values[0], self._place)
        context.nrt.incref(builder, signature.return_type, part)
        return part


def _write(operation: Any, items: Any, index: Any, value: Any) -> Found:
    operands = present(items), plain(index), plain(value)
    if isinstance(items, Table):
        return routine(lookups.set_entry), operands
    if isinstance(items, Held):
        raise Untypable("it changes a tuple, or a list that may or may not be part of a field")
    if isinstance(items, View) and isinstance(index, types.SliceType):
        return _via(sequences.assign_slice, *operands)
    return None


def _delete(operation: Any, items: Any, index: Any) -> Found:
    is_slice = isinstance(index, types.SliceType)
    function = sequences.delete_slice if is_slice else sequences.delete
    return _via(function, items, index) if isinstance(items, View) else None


def _add(operation: Any, one: Any, other: Any) -> Found:
    one, other = present(one), present(other)
    if not isinstance(one, _SEQUENCE):
        return None
    if operation is operator.iadd and _flavour(one) != "tuple":
        return (
            None
            if one == other and isinstance(one, types.List)
            else _via(sequences.extended, one, other)
        )
    if not isinstance(other, _SEQUENCE) or (isinstance(one, _TUPLE) and isinstance(other, _TUPLE)):
        return None
    if _flavour(one) != _flavour(other) or _flavour(one) == "other":
        return None
    return _via(
        sequences.concatenate if _flavour(one) == "list" else sequences.join_tuples, one, other
    )


def _repeat(operation: Any, items: Any, times: Any) -> Found:
    items = present(items)
    if isinstance(items, types.List) and isinstance(times, types.Boolean):
        return _via(sequences.repeat, items, types.int64)
    if (
        not isinstance(items, View | Held | _TUPLE)
        or not is_integer(times)
        or _flavour(items) == "other"
    ):
        return None
    return _via(
        sequences.repeat if _flavour(items) == "list" else sequences.repeat_tuple, items, times
    )


def _raise_to(context: Any, builder: Any, base: Any, exponent: Any) -> Any:
    return builder.call(builder.module.declare_intrinsic("llvm.pow", [base.type]), [base, exponent])


_POWER = Intrinsic(_raise_to, types.float64, takes=(types.float64, types.float64))


def _power(operation: Any, *operands: Any) -> Found:
    """Numba would multiply again and again, and round each time."""
    kinds = tuple(map(present, operands))
    has_float = operation is math.pow or any(isinstance(each, types.Float) for each in kinds)
    is_scalar = all(is_boxable(each) or isinstance(each, types.Float) for each in kinds)
    return (_POWER, kinds) if has_float and is_scalar and len(kinds) == 2 else None


class _Iteration(Callee):
    """The iterator is made where it is used, since it keeps its place on the stack."""

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        items = (
            mixed.LETTERS.signature(arguments, {}).return_type
            if arguments[0] == MIXED
            else arguments[0]
        )
        return make_signature(items.iterator_type, *arguments)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        (typ,) = signature.args
        if typ == MIXED:
            spelling = mixed.LETTERS.signature((typ,), {})
            typ, values = (
                spelling.return_type,
                [mixed.LETTERS.emit(context, builder, spelling, values)],
            )
        return context.get_function("getiter", make_signature(signature.return_type, typ))(
            builder, values
        )


def _iterate(operation: Any, items: Any) -> Found:
    wanted = _uniform(present(items))
    is_loopable = wanted == MIXED or isinstance(wanted, types.IterableType)
    return (
        (_Iteration(), (wanted,))
        if is_loopable and (wanted == MIXED or wanted != plain(items))
        else None
    )


_RULES: dict[Any, Callable[..., Found]] = {
    **dict.fromkeys((operator.eq, operator.ne), _equality),
    **dict.fromkeys((operator.is_, operator.is_not), _identity),
    **dict.fromkeys((bool, operator.not_), _truth),
    **dict.fromkeys((operator.add, operator.iadd), _add),
    **dict.fromkeys((operator.pow, operator.ipow, math.pow), _power),
    operator.mul: _repeat,
    operator.contains: _contains,
    operator.getitem: _read,
    operator.setitem: _write,
    operator.delitem: _delete,
    len: _length,
    "getiter": _iterate,
}
