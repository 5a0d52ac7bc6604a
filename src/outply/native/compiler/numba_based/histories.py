"""The type of a `History` field, whose value is its state's address. See `history_words`."""

from typing import Any

from numba.core import cgutils, types
from numba.core.typing import signature as make_signature

from outply.native import history_words
from outply.native.compiler.numba_based import aliasing, memory, routines
from outply.native.compiler.numba_based.build import Untypable, active
from outply.native.compiler.numba_based.types import (
    WORD,
    WORD_ARRAY,
    Attribute,
    Callee,
    Method,
    Pointer,
    is_integer,
    pointer_type,
    word,
)


@pointer_type
class HistoryType(Pointer):
    def __init__(self, field: str) -> None:
        self.field = field
        super().__init__(f"history {field!r}")

    @property
    def key(self) -> Any:
        return self.field

    def attribute(self, name: str) -> Attribute:
        if name not in _OPERATIONS:
            raise Untypable(f"it uses .{name} on a History", "Use .add, .count and .clear.")
        return Method(_OPERATIONS[name], self)


class _Operation(Callee):
    def __init__(self, function: Any, keys: int, returns: Any) -> None:
        self.name = function.__name__
        self._function, self._keys, self._returns = function, keys, returns

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        history, *keys = arguments
        if keywords or len(keys) != self._keys or not all(map(is_integer, keys)):
            raise Untypable("it gives a History something other than one int", "Give it an int.")
        return make_signature(self._returns, history, *[types.int64] * len(keys))

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        layout, field = active().layout, signature.args[0].field
        places = word(layout.slots[field].offset), word(layout.segments[field])
        numbers = ((each, types.int64) for each in (*places, *values[1:]))
        result = routines.call(context, builder, self._function, (values[0], WORD_ARRAY), *numbers)
        if self._function is history_words.add:
            why = f"one move adds more than {history_words.ROOM // 2} keys to {field!r}"
            active().trap_if(context, builder, builder.not_(result), why, "Add one for each move.")
        return context.get_dummy_value() if self._returns == types.none else result

    def rebinds(self, signature: Any) -> set[tuple[str, int]]:
        return {aliasing.WRITE} if self._returns == types.none else set()


_OPERATIONS = {
    "add": _Operation(history_words.add, 1, types.none),
    "count": _Operation(history_words.count, 1, types.int64),
    "clear": _Operation(history_words.clear, 0, types.none),
}


def link(builder: Any, copy: Any, original: Any) -> None:
    """Give a fresh copy of a state empty segments, which lead to those of the original."""
    distance = builder.sub(*(builder.ptrtoint(each, WORD) for each in (original, copy)))
    for segment in active().layout.segments.values():
        at = memory.offset(builder, copy, segment)
        builder.store(
            builder.ashr(distance, word(3)), memory.offset(builder, at, history_words.EARLIER)
        )
        builder.store(word(0), memory.offset(builder, at, history_words.LENGTH))


def is_half_full(context: Any, builder: Any, state: Any) -> Any:
    found = cgutils.false_bit
    for segment in active().layout.segments.values():
        length = builder.load(memory.offset(builder, state, segment + history_words.LENGTH))
        found = builder.or_(found, builder.icmp_signed(">", length, word(history_words.ROOM // 2)))
    return found
