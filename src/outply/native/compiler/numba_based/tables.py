"""Dicts whose keys never change: a view of the values, and a switch from a key to its place."""

import hashlib
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.core.typing import signature as make_signature
from numba.extending import lower_builtin

from outply.native import marshalling, shapes
from outply.native.compiler.numba_based import constants, memory
from outply.native.compiler.numba_based.build import Untypable, active
from outply.native.compiler.numba_based.containers import Table
from outply.native.compiler.numba_based.types import WORD, Callee, word
from outply.native.refusal import Refusal


@lower_builtin("getiter", Table)
def _iterate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return signature.return_type.start(context, builder, values[0])


class _Aspect(Callee):
    """The same words, as another type."""

    def __init__(self, name: str, retype: Any) -> None:
        self.name = name
        self._retype = retype

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return make_signature(self._retype(*arguments), *arguments)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        return values[0]


class _Keys(Callee):
    name = "keys"

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return make_signature(_keys(arguments[0]).type, *arguments)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        return _keys(signature.args[0]).emit(context, builder)


def _keys(table: Table) -> constants.Constant:
    return constants.constant("a dict's keys", list(table.shape.keys), flavour="other")


class _Place(Callee):
    """Where a key's value stands, or -1."""

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        table, key = arguments
        try:
            self._shape(table, key)
        except Refusal:
            raise Untypable("it looks up a key unlike those of the dict") from None
        return make_signature(types.int64, table, key)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        table, key = signature.args
        shape = self._shape(table, key)
        rows = [
            marshalling.to_words(each, shape, active().rules.alphabet) for each in table.shape.keys
        ]
        parts = memory.to_words(context, builder, shape, values[1], key)
        return builder.call(_finder(builder.module, rows), parts)

    def _shape(self, table: Table, key: Any) -> shapes.Shape:
        listed = shapes.shape_of(list(table.shape.keys)).item
        shape = shapes.common(listed, memory.shape_for(key, listed))
        if shape.rank or shape.holds("float"):
            raise Refusal("a key is unlike the others")
        return shape


def _finder(module: Any, rows: list[list[int]]) -> Any:
    """LLVM turns a dense switch into a look-up."""
    name = "find." + hashlib.sha256(str(rows).encode()).hexdigest()
    if name in module.globals:
        return module.globals[name]
    function = ir.Function(module, ir.FunctionType(WORD, [WORD] * len(rows[0])), name)
    function.linkage = "linkonce_odr"
    start, missing = function.append_basic_block(), function.append_basic_block()
    ir.IRBuilder(missing).ret(word(-1))

    def branch(block: Any, places: list[int], part: int) -> None:
        if part == len(rows[0]):
            ir.IRBuilder(block).ret(word(places[0]))
            return
        groups: dict[int, list[int]] = {}
        for place in places:
            groups.setdefault(rows[place][part], []).append(place)
        switch = ir.IRBuilder(block).switch(function.args[part], missing)
        for value, group in groups.items():
            case = function.append_basic_block()
            switch.add_case(word(value), case)
            branch(case, group, part + 1)

    branch(start, list(range(len(rows))), 0)
    return function


class _RequireKey(Callee):
    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return make_signature(types.none, types.int64)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        is_new = builder.icmp_signed("<", values[0], word(0))
        active().trap_if(
            context, builder, is_new, "a dict gains a key", "Give it all its keys from the start."
        )
        return context.get_dummy_value()


PLACE, KEYS, REQUIRE_KEY = _Place(), _Keys(), _RequireKey()
CELLS = _Aspect("cells", lambda table: table.values("list"))
VALUES = _Aspect("values", lambda table: table.values("other"))
ITEMS = _Aspect("items", lambda table: Table(table.shape, table.origins, gives_pairs=True))
