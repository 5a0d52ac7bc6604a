"""`primitives.digest`: any value that compiles, folded word by word into two."""

from typing import Any

from numba.core import cgutils, types
from numba.core.typing import signature as make_signature

from outply.native.compiler.numba_based import routines
from outply.native.compiler.numba_based.mixed import PRESENT
from outply.native.compiler.numba_based.types import MIXED, Callee, is_boxable, is_integer
from outply.native.primitives import float_to_bits, mix

_CODE = types.UniTuple(types.int64, 2)


class _Fold(Callee):
    name = "digest"

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return make_signature(_CODE, _CODE, arguments[1])

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        (code, value), typ = values, signature.args[1]
        if isinstance(typ, types.BaseAnonymousTuple):
            for part, kind in zip(cgutils.unpack_tuple(builder, value, len(typ)), typ, strict=True):
                code = self.emit(context, builder, self.signature((_CODE, kind), {}), [code, part])
            return code
        function: Any
        if is_boxable(typ):
            value = context.cast(builder, value, typ, types.int64 if is_integer(typ) else MIXED)
            function, typ = _fold_word, types.int64
        elif isinstance(typ, types.Float):
            function = _fold_float
        else:
            function = _fold_optional if isinstance(typ, types.Optional) else _fold_items
        return routines.call(context, builder, function, (code, _CODE), (value, typ))


FOLD = _Fold()


def digest(value: Any) -> Any:
    return FOLD((0x243F6A8885A308D3, 0x13198A2E03707344), value)


def _fold_word(code: Any, value: Any) -> Any:
    return mix(mix(code[0] ^ value) ^ code[1]), mix(mix(code[1] ^ ~value) ^ value >> 7 ^ 1)


def _fold_float(code: Any, value: Any) -> Any:
    return _fold_word(code, float_to_bits(value + 0.0))


def _fold_optional(code: Any, value: Any) -> Any:
    if value is None:
        return _fold_word(code, 0)
    return FOLD(_fold_word(code, 1), PRESENT(value))


def _fold_items(code: Any, items: Any) -> Any:
    code = _fold_word(code, len(items))
    for item in items:
        code = FOLD(code, item)
    return code
