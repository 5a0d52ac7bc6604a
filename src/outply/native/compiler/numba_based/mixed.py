"""Mixed words: an int or a symbol. Every cast into one is exact, and every cast out is checked."""

from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import lower_constant
from numba.core.typing import signature as make_signature
from numba.extending import lower_cast

from outply.native import symbols
from outply.native.compiler.numba_based import constants
from outply.native.compiler.numba_based.build import Untypable, active
from outply.native.compiler.numba_based.types import MIXED, Callee, Intrinsic, Mixed, word
from outply.native.refusal import Refusal

NONE = word(symbols.NONE_WORD)


@lower_cast(types.Integer, Mixed)
@lower_cast(types.Boolean, Mixed)
def _box(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    number = context.cast(builder, value, source, types.int64)
    if isinstance(source, types.Boolean):
        return builder.shl(number, word(1))
    pair = builder.sadd_with_overflow(number, number)
    why = "an int of more than 62 bits stands beside None, a string or an enum", "Use -1 for none."
    active().trap_if(context, builder, builder.extract_value(pair, 1), *why)
    return builder.extract_value(pair, 0)


@lower_cast(types.NoneType, Mixed)
def _box_none(*_: Any) -> Any:
    return NONE


@lower_cast(types.Optional, Mixed)
def _box_optional(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    optional = context.make_helper(builder, source, value)
    result = cgutils.alloca_once_value(builder, NONE)
    with builder.if_then(cgutils.as_bool_bit(builder, optional.valid)):
        builder.store(context.cast(builder, optional.data, source.type, MIXED), result)
    return builder.load(result)


@lower_cast(Mixed, types.Number)
def _unbox(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    active().trap_if(
        context,
        builder,
        builder.trunc(value, cgutils.bool_t),
        "it adds, repeats or orders strings, or uses one or None as a number",
        "Compiled strings are fixed labels. Use a list of them, or numbers.",
    )
    return context.cast(builder, builder.ashr(value, word(1)), types.int64, target)


@lower_cast(Mixed, types.Optional)
def _to_optional(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    if target.type == MIXED:
        return context.make_optional_value(builder, MIXED, value)
    is_other = builder.icmp_signed("!=", value, NONE)
    why = "a number or a string stands in place of a tuple", "Only None can do that."
    active().trap_if(context, builder, is_other, *why)
    return context.make_optional_none(builder, target.type)


@lower_constant(Mixed)
def _default_argument(context: Any, builder: Any, typ: Any, value: Any) -> Any:
    return word(active().alphabet.word(value))


def _comparison(symbol: str) -> Intrinsic:
    def compare(context: Any, builder: Any, one: Any, other: Any) -> Any:
        return builder.icmp_signed(symbol, one, other)

    return Intrinsic(compare, types.boolean, takes=(MIXED, MIXED))


def _truth(context: Any, builder: Any, value: Any) -> Any:
    falsy = (word(0), NONE, word(active().alphabet.word("")))
    tests = [builder.icmp_signed("!=", value, each) for each in falsy]
    return builder.and_(builder.and_(tests[0], tests[1]), tests[2])


SAME, DIFFERENT = _comparison("=="), _comparison("!=")
TRUTH = Intrinsic(_truth, types.boolean, takes=(MIXED,))


class Tabulated(Callee):
    """A pure function of a symbol, worked out beforehand for the whole alphabet."""

    def __init__(self, name: str, function: Any) -> None:
        self.name = name
        self._function = function

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if len(arguments) != 1 or keywords:
            raise Untypable(f"it passes arguments to a string's {self.name}()")
        return make_signature(self._tables()[0].type.item_type, MIXED)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        from outply.native.compiler.numba_based.views import read_item

        results, defined = self._tables()
        is_symbol = builder.trunc(values[0], cgutils.bool_t)
        place = builder.ashr(builder.add(values[0], word(1)), word(1))
        place = builder.select(is_symbol, place, word(0))  # None, for which nothing is defined.
        has_result = read_item(
            context, builder, defined.type, defined.emit(context, builder), place
        )
        why = f"{self.name} makes a string that the rules never write out", "Look it up in a dict."
        active().trap_if(context, builder, builder.not_(has_result), *why)
        return read_item(context, builder, results.type, results.emit(context, builder), place)

    def _tables(self) -> tuple[constants.Constant, constants.Constant]:
        build = active()
        if self not in build.specialisations:
            found = [self._result(symbol) for symbol in build.alphabet.symbols]
            filler = next((result for result in found if result), None)
            if filler is None:
                raise Untypable(f"nothing that the rules hold has a usable {self.name!r}")
            try:
                results = constants.constant(self.name, [(each or filler)[0] for each in found])
            except Refusal as refusal:
                raise Untypable(refusal.reason, refusal.remedy) from None
            build.specialisations[self] = (
                results,
                constants.constant(self.name, list(map(bool, found))),
            )
        return build.specialisations[self]  # type: ignore[no-any-return]

    def _result(self, symbol: Any) -> tuple[Any, ...]:
        """The result alone in a tuple, or nothing."""
        try:
            result = self._function(symbol)
        except (TypeError, AttributeError):
            return ()
        alphabet = active().alphabet
        made = (each for each in symbols.found_in(result) if type(each) is str)
        return (result,) if symbol is not None and all(each in alphabet for each in made) else ()


class _Present(Callee):
    """An optional value that is known to be there."""

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        (typ,) = arguments
        typ = typ.type if isinstance(typ, types.Optional) else typ
        return make_signature(typ, typ)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        context.nrt.incref(builder, signature.return_type, values[0])
        return values[0]


PRESENT = _Present()
LETTERS = Tabulated("spelling", lambda text: [*str.__iter__(text)])
