"""The sink: a stand-in for a game's list of moves that writes straight into a kernel's array."""

from typing import Any

from numba.core import cgutils, types
from numba.core.typing import signature as make_signature
from numba.extending import lower_builtin, type_callable

from outply.core import hooks
from outply.native import shapes
from outply.native.compiler.numba_based import memory
from outply.native.compiler.numba_based.build import Revised, active
from outply.native.compiler.numba_based.routines import routine
from outply.native.compiler.numba_based.types import (
    WORD,
    WORDS,
    Attribute,
    Callee,
    Method,
    Pointer,
    pointer_type,
    tag,
    word,
)
from outply.native.layout import as_move
from outply.native.reachability import unwrap
from outply.native.refusal import Refusal
from outply.native.shapes import Shape

_COUNT, _ROOM, _START = range(3)


@pointer_type
class SinkType(Pointer):
    """Its first word counts what has been appended."""

    def __init__(self, name: str, append: Callee, clear: Callee) -> None:
        super().__init__(name)
        self._methods = {"append": append, "clear": clear}

    def attribute(self, name: str) -> Attribute:
        return Method(self._methods[name], self)


class _Append(Callee):
    """Returns whether there was room. If not it only counts, and the kernel asks for more."""

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return make_signature(types.boolean, *arguments)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        sink, move = values
        shape = _agree_on_shape(signature.args[1])
        count = tag(builder.load(sink), "sink")
        room = tag(builder.load(memory.offset(builder, sink, _ROOM)), "sink room")
        has_room = builder.icmp_signed("<", count, room)
        with builder.if_then(has_room):
            start = tag(builder.load(_start_of(builder, sink)), "sink room")
            address = memory.offset(builder, start, builder.mul(count, word(shape.words)))
            memory.store(context, builder, address, shape, move, signature.args[1], [], "moves")
        tag(builder.store(builder.add(count, word(1)), sink), "sink")
        return has_room


class Clear(Callee):
    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return make_signature(types.none, *arguments)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        builder.store(word(0), values[0])
        return context.get_dummy_value()


SINK = SinkType("moves", _Append(), Clear())


def _start_of(builder: Any, sink: Any) -> Any:
    return builder.bitcast(memory.offset(builder, sink, _START), WORDS.as_pointer())


def _agree_on_shape(typ: Any) -> Shape:
    usage = active().guesses.usage
    try:
        shape = shapes.common(usage.move or shapes.EMPTY, memory.shape_for(typ, usage.move))
    except Refusal:
        shape = Shape("array")  # Which `as_move` refuses.
    known, usage.move = usage.move, as_move(shape)
    if known not in (None, usage.move):
        raise Revised
    return usage.move


def lister(method: str) -> Any:
    """The game's `moves`, or a hook like it, specialised to write into a sink."""
    build = active()
    function = unwrap(hooks.member(type(build.state), method))
    return routine(function, into_sink=True).specialise((build.state_type, SINK))


def write_moves(context: Any, builder: Any, method: str, values: list[Any]) -> Any:
    state, moves, first, end = values
    sink = cgutils.alloca_once(builder, WORD, size=3)
    builder.store(word(0), memory.offset(builder, sink, _COUNT))
    builder.store(builder.sub(end, first), memory.offset(builder, sink, _ROOM))
    start = memory.offset(builder, moves, builder.mul(first, word(active().move_shape.words)))
    builder.store(start, _start_of(builder, sink))
    lister(method).call(context, builder, [state, sink])
    return builder.load(sink)


for _operation, _result in ((len, types.int64), (bool, types.boolean)):

    @type_callable(_operation)
    def _type_size(context: Any, result: Any = _result) -> Any:
        return lambda sink: result if isinstance(sink, SinkType) else None

    @lower_builtin(_operation, SinkType)
    def _size(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.cast(builder, builder.load(values[0]), types.int64, signature.return_type)
