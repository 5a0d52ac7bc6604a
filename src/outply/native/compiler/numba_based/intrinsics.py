"""What compiled code calls in place of the primitives and of some built-in functions."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import signature as make_signature

from outply.core import hooks, learned, weights
from outply.core.game import defines
from outply.native import packed_keys, primitives
from outply.native.compiler.numba_based import (
    digests,
    forward,
    histories,
    memory,
    routines,
    sequences,
    sinks,
    views,
    weighing,
)
from outply.native.compiler.numba_based.build import Untypable, active
from outply.native.compiler.numba_based.containers import Held, View, type_of_shape
from outply.native.compiler.numba_based.hook_calls import HookCall
from outply.native.compiler.numba_based.mixed import Tabulated
from outply.native.compiler.numba_based.routines import Routine, routine
from outply.native.compiler.numba_based.types import (
    MIXED,
    WORD,
    WORD_ARRAY,
    Callee,
    Intrinsic,
    is_integer,
    word,
)
from outply.native.compiler.numba_based.walking import Reversed
from outply.native.reachability import unwrap
from outply.native.refusal import Refusal

Emitter = Callable[..., Any]
_TWINS: dict[Any, Callee] = {hook: HookCall(hook) for hook in hooks.TABLE.values()}


def replacement(function: Any) -> Callee | None:
    return next((twin for known, twin in _TWINS.items() if known is function), None)


def _twin_of(primitive: Any, returns: Any) -> Callable[[Emitter], Emitter]:
    def register(emitter: Emitter) -> Emitter:
        _TWINS[primitive] = Intrinsic(emitter, returns)
        return emitter

    return register


@_twin_of(primitives.copy_state, lambda *_: active().state_type)
def _copy_state(context: Any, builder: Any, states: Any, source: Any, target: Any) -> Any:
    size = active().layout.state_words
    source, target = (
        memory.offset(builder, states, builder.mul(slot, word(size))) for slot in (source, target)
    )
    memory.copy_state(builder, target, source, active().layout.copied_words)
    histories.link(builder, target, source)
    return target


@_twin_of(primitives.same_state, types.boolean)
def _same_state(context: Any, builder: Any, states: Any, one: Any, other: Any) -> Any:
    layout = active().layout
    starts = (builder.mul(slot, word(layout.state_words)) for slot in (one, other))
    numbers = ((each, types.int64) for each in (*starts, word(layout.own_words)))
    return routines.call(context, builder, _are_equal, (states, WORD_ARRAY), *numbers)


def _are_equal(words: Any, one: int, other: int, count: int) -> bool:
    place = 0
    while place < count and words[one + place] == words[other + place]:
        place += 1
    return place == count


_twin_of(primitives.has_long_past, types.boolean)(histories.is_half_full)


@_twin_of(primitives.list_moves, types.int64)
def _list_moves(context: Any, builder: Any, *values: Any) -> Any:
    return sinks.write_moves(context, builder, "moves", list(values))


@_twin_of(primitives.list_candidates, types.int64)
def _list_candidates(context: Any, builder: Any, *values: Any) -> Any:
    method = "candidate_moves" if defines(type(active().state), "candidate_moves") else "moves"
    return sinks.write_moves(context, builder, method, list(values))


@_twin_of(primitives.list_tactics, types.int64)
def _list_tactics(context: Any, builder: Any, *values: Any) -> Any:
    if not defines(type(active().state), "tactical_moves"):
        return word(0)
    return sinks.write_moves(context, builder, "tactical_moves", list(values))


_twin_of(weights.sum_features, weighing.SUMS)(weighing.sum_features)
_twin_of(primitives.write_inputs, types.int64)(forward.write_inputs)
_twin_of(primitives.run_layer, types.int64)(forward.run_layer)
_twin_of(primitives.output_of, types.int64)(forward.output_of)
_TWINS[learned.value_of] = routine(forward.value_of)


@_twin_of(primitives.write_key, types.boolean)
def _write_key(context: Any, builder: Any, codec: Any, state: Any, keys: Any, at: Any) -> Any:
    build = active()
    if not defines(type(build.state), "table_key"):
        arguments = (WORD_ARRAY, WORD_ARRAY, types.int64, WORD_ARRAY, types.int64)
        values = [codec, state, word(build.layout.own_words), keys, at]
        return routine(packed_keys.pack).specialise(arguments).call(context, builder, values)
    hook, kinds = _key_hook()
    key = hook.call(context, builder, [state])
    is_tuple = isinstance(hook.return_type(), types.BaseAnonymousTuple)
    parts = cgutils.unpack_tuple(builder, key, len(kinds)) if is_tuple else [key]
    for index, (part, kind) in enumerate(zip(parts, kinds, strict=True)):
        address = memory.offset(builder, keys, builder.add(at, word(index)))
        builder.store(context.cast(builder, part, kind, types.int64), address)
    return cgutils.true_bit


@_twin_of(primitives.key_size, types.int64)
def _key_size(context: Any, builder: Any, words: Any) -> Any:
    return word(len(_key_hook()[1])) if defines(type(active().state), "table_key") else words


def _key_hook() -> tuple[Any, list[Any]]:
    """The game's `table_key`, and the type of each word that it gives."""
    build = active()
    function = routine(unwrap(hooks.table_key.member(type(build.state))))
    hook = function.specialise((build.state_type,))
    typ = hook.return_type()
    kinds = list(typ) if isinstance(typ, types.BaseAnonymousTuple) else [typ]
    if not kinds or not all(map(is_integer, kinds)):
        raise Refusal("table_key gives neither an int nor a tuple of ints", place=function.place)
    build.hook_key_words = len(kinds)
    return hook, kinds


@_twin_of(primitives.move_hash, types.int64)
def _move_hash(context: Any, builder: Any, move: Any) -> Any:
    code = word(0)
    shape = active().move_shape
    for part in memory.to_words(context, builder, shape, move, type_of_shape(shape, frozenset())):
        code = builder.add(builder.mul(code, word(67)), part)
    return builder.and_(code, word(primitives.LOW_63_BITS))


@_twin_of(primitives.mix, types.int64)
def _mix(context: Any, builder: Any, value: Any) -> Any:
    folded = builder.xor(value, builder.lshr(value, word(32)))
    return builder.lshr(builder.mul(folded, word(primitives.GOLDEN_RATIO - (1 << 64))), word(1))


@_twin_of(primitives.float_to_bits, types.int64)
def _float_to_bits(context: Any, builder: Any, number: Any) -> Any:
    return builder.bitcast(number, WORD)


@_twin_of(primitives.bits_to_float, types.float64)
def _bits_to_float(context: Any, builder: Any, bits: Any) -> Any:
    return builder.bitcast(bits, ir.DoubleType())


@_twin_of(primitives.prefetch, types.none)
def _prefetch(context: Any, builder: Any, words: Any, index: Any) -> None:
    int32 = cgutils.int32_t
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    address = builder.bitcast(memory.offset(builder, words, index), cgutils.voidptr_t)
    for_reading, into_every_level, data = int32(0), int32(3), int32(1)
    builder.call(function, [address, for_reading, into_every_level, data])


@_twin_of(primitives.load_shared, types.int64)
def _load_shared(context: Any, builder: Any, words: Any, index: Any) -> Any:
    return builder.load_atomic(memory.offset(builder, words, index), "monotonic", 8)


@_twin_of(primitives.store_shared, types.none)
def _store_shared(context: Any, builder: Any, words: Any, index: Any, value: Any) -> None:
    builder.store_atomic(value, memory.offset(builder, words, index), "release", 8)


@_twin_of(primitives.swap_if, types.boolean)
def _swap_if(context: Any, builder: Any, words: Any, index: Any, expected: Any, value: Any) -> Any:
    outcome = builder.cmpxchg(memory.offset(builder, words, index), expected, value, "acquire")
    return builder.extract_value(outcome, 1)


@_twin_of(primitives.past, types.boolean)
def _past(context: Any, builder: Any, deadline: Any) -> Any:
    return cgutils.false_bit


@_twin_of(primitives.stack_address, types.int64)
def _stack_address(context: Any, builder: Any) -> Any:
    kind = ir.FunctionType(cgutils.voidptr_t, [])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.stacksave.p0")
    return builder.ptrtoint(builder.call(function, []), WORD)


def _magnitude(builder: Any, number: Any) -> Any:
    if active().state.unsigned_ints:
        return number
    return builder.select(builder.icmp_signed("<", number, word(0)), builder.neg(number), number)


def _bit_count(context: Any, builder: Any, number: Any) -> Any:
    return builder.ctpop(_magnitude(builder, number))


def _bit_length(context: Any, builder: Any, number: Any) -> Any:
    return builder.sub(word(64), builder.ctlz(_magnitude(builder, number), cgutils.false_bit))


def _int_from_int(number: Any) -> Any:
    if not is_integer(number):
        raise Untypable("it counts the bits of something that is not an int")
    return types.int64


INT_METHODS = {
    "bit_count": Intrinsic(_bit_count, _int_from_int),
    "bit_length": Intrinsic(_bit_length, _int_from_int),
}


class _Float(Callee):
    """Numba's own `float` takes no bool."""

    name = "float"

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        kinds = [getattr(each, "type", each) for each in arguments]  # It may be optional.
        if len(kinds) != 1 or not (
            isinstance(kinds[0], types.Number | types.Boolean) or kinds[0] == MIXED
        ):
            raise Untypable("a value that must be a number is something else")
        is_large = kinds[0] == types.int64  # Here, unlike elsewhere, Python rounds it too.
        return make_signature(types.float64, types.int64 if is_large else types.float64)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        is_int = signature.args[0] == types.int64
        return builder.sitofp(values[0], ir.DoubleType()) if is_int else values[0]


_TWINS[float] = _Float()
_TWINS[sequences.resize] = views.Resize()
_TWINS[ord] = Tabulated("ord", ord)
_TWINS[reversed] = Reversed()


class Choice(Callee):
    """A built-in function, which one of several Python functions stands in for."""

    def __init__(self, name: str, choose: Callable[..., Any]) -> None:
        self.name = name
        self._choose = choose

    def routine(self, arguments: Any) -> Routine:
        function = self._choose(*arguments) if arguments else None
        if function is None:
            raise Untypable(f"it calls {self.name}() in a way that does not compile")
        return routine(function)

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return self.routine(arguments).signature(arguments, keywords)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        return self.routine(signature.args).emit(context, builder, signature, values)


def _write_playout_move(state: Any, roll: int, moves: Any, slot: int) -> None:
    moves[slot] = hooks.playout_move(state, roll)


def _write_nothing(state: Any, roll: int, moves: Any, slot: int) -> None:
    pass


_TWINS[primitives.write_playout_move] = Choice(
    "playout_move",
    lambda *_: (
        _write_playout_move if defines(type(active().state), "playout_move") else _write_nothing
    ),
)


def _keep_move(state: Any, moves: Any, slot: int, symmetry: int) -> None:
    pass


def _write_image(state: Any, moves: Any, slot: int, symmetry: int) -> None:
    moves[slot] = hooks.symmetries(state, moves[slot])[symmetry]


_TWINS[primitives.write_image] = Choice(
    "symmetries",
    lambda *_: _write_image if defines(type(active().state), "symmetries") else _keep_move,
)
_TWINS[primitives.digest] = Choice("view", lambda *_: digests.digest)


def _of_flat(function: Any) -> Callable[..., Any]:
    """Rows compare as lists in Python, which is more than these functions can do."""
    return lambda items, *_: None if isinstance(items, View) and items.shape.rank > 1 else function


for _builtin, _choose in (
    (list, lambda *_: sequences.to_list),
    (tuple, lambda *_: sequences.to_tuple),
    (sum, _of_flat(sequences.total)),
    (any, lambda *_: sequences.any_true),
    (all, lambda *_: sequences.all_true),
    (sorted, _of_flat(sequences.in_order)),
    (min, lambda *arguments: dict(enumerate(sequences.MINIMA, 1)).get(len(arguments))),
    (max, lambda *arguments: dict(enumerate(sequences.MAXIMA, 1)).get(len(arguments))),
):
    _TWINS[_builtin] = Choice(_builtin.__name__, _choose)

COUNTED_SET = Choice(
    "set",
    lambda items: (
        sequences.one_for_each_distinct
        if isinstance(items, View | Held | types.List | types.UniTuple)
        else sequences.distinct
    ),
)
