"""The attributes of a game's state and of a kernel's record."""

from types import FunctionType
from typing import Any

from numba.core import types
from numba.core.typing import signature as make_signature

from outply.core import hooks
from outply.core.game import Game
from outply.core.reachability.introspection import MISSING, lookup
from outply.errors import suggestion
from outply.native import primitives
from outply.native.compiler.numba_based import aliasing, memory, views
from outply.native.compiler.numba_based.build import Untypable, active
from outply.native.compiler.numba_based.constants import array_type, constant
from outply.native.compiler.numba_based.containers import type_of_shape
from outply.native.compiler.numba_based.histories import HistoryType
from outply.native.compiler.numba_based.routines import routine
from outply.native.compiler.numba_based.types import (
    WORD_ARRAY,
    WORDS,
    Array,
    Attribute,
    Callee,
    CalleeType,
    Computed,
    Method,
    Pointer,
    pointer_type,
    word,
)
from outply.native.reachability import unwrap
from outply.native.record import Trait, members
from outply.native.refusal import Refusal
from outply.native.shapes import Shape

_NOT_COMPILED = hooks.names(hooks.Group.PROVIDED)


@pointer_type
class StateType(Pointer):
    def attribute(self, name: str) -> Attribute:
        build = active()
        if name in build.layout.slots:
            return self._field(name)
        value = vars(build.state).get(name, MISSING)
        is_final_field = value is not MISSING
        if not is_final_field:
            value = lookup(type(build.state), name)
        if value is MISSING:
            raise Untypable(f"{name!r} has no starting value", _declare(name))
        if name in _NOT_COMPILED and value is getattr(Game, name):
            raise Untypable(f"it calls {name}(), which only the interpreter can run")
        function = unwrap(value)
        if not isinstance(function, FunctionType) or isinstance(value, classmethod):
            try:
                return constant(f"{'field' if is_final_field else 'constant'} {name!r}", value)
            except Refusal as refusal:
                raise Untypable(refusal.reason, refusal.remedy) from None
        callee = routine(function)
        if isinstance(value, staticmethod) or is_final_field:
            return Computed(CalleeType(callee), lambda context, *_: context.get_dummy_value())
        if isinstance(value, property):
            call = callee.signature((self,), {})
            if callee.rebinds(call):
                raise Untypable(f"property {name!r} changes the state", "Make it a method.")
            return Computed(
                call.return_type,
                lambda context, builder, state: callee.emit(context, builder, call, [state]),
            )
        return Method(callee, self)

    def _field(self, name: str) -> Computed:
        slot = active().layout.slots[name]
        if slot.shape.kind == "history":
            return Computed(HistoryType(name), lambda context, builder, state: state)
        origins = frozenset([name])
        is_array = slot.shape.kind == "array"
        if is_array:
            typ = array_type(slot.shape, readonly=slot.shared)
        else:
            typ = type_of_shape(slot.shape, origins)

        def load(context: Any, builder: Any, state: Any) -> Any:
            address = _address(builder, state, name)
            if is_array:
                return memory.make_array(context, builder, address, typ, slot.shape)
            return memory.load(context, builder, address, slot.shape, origins, "state")

        return Computed(typ, load)

    def assign(
        self, context: Any, builder: Any, state: Any, name: str, value: Any, typ: Any
    ) -> None:
        slot = active().layout.slots[name]
        if slot.shape.kind in ("array", "dict", "history"):
            raise Refusal(
                f"it replaces the {slot.shape.kind} {name!r}", "Change its items in place."
            )
        address = _address(builder, state, name)
        if slot.shape.kind == "list":
            views.replace_list(context, builder, address, slot.shape, frozenset([name]), value, typ)
        else:
            memory.store(context, builder, address, slot.shape, value, typ, [name], "state")


def _declare(name: str) -> str:
    remedy = f"Declare it with an annotation, as in `{name}: int = 0`, or set it in __init__."
    return remedy + suggestion(name, vars(active().state))


def _address(builder: Any, state: Any, name: str) -> Any:
    layout = active().layout
    slot = layout.slots[name]
    if slot.shared:
        state = builder.inttoptr(
            builder.load(memory.offset(builder, state, layout.own_words)), WORDS
        )
    return memory.offset(builder, state, slot.offset)


@pointer_type
class StateArray(Array):
    def item_type(self) -> Any:
        return active().state_type

    def read(self, context: Any, builder: Any, start: Any, index: Any) -> Any:
        return memory.offset(builder, start, builder.mul(index, word(active().layout.state_words)))


@pointer_type
class MoveArray(Array):
    def item_type(self) -> Any:
        return type_of_shape(active().move_shape, frozenset())

    def read(self, context: Any, builder: Any, start: Any, index: Any) -> Any:
        shape = active().move_shape
        address = memory.offset(builder, start, builder.mul(index, word(shape.words)))
        return memory.load(context, builder, address, shape, frozenset(), "moves")

    def write(self, context: Any, builder: Any, start: Any, index: Any, value: Any) -> None:
        shape = active().move_shape
        address = memory.offset(builder, start, builder.mul(index, word(shape.words)))
        memory.store(context, builder, address, shape, value, self.item_type(), [], "moves")


MOVES = MoveArray("moves")
_ARRAY_TYPES = {
    primitives.Words: Array("words", region="words"),
    primitives.KeyCodec: WORD_ARRAY,
    primitives.States: StateArray("states"),
    primitives.Moves: MOVES,
}


@pointer_type
class RecordType(Pointer):
    def __init__(self, record: type, traits: dict[str, int]) -> None:
        super().__init__(record.__name__)
        self._traits = traits
        self._annotations = members(record)
        self._order = [name for name, kind in self._annotations.items() if kind is not Trait]

    def attribute(self, name: str) -> Attribute:
        annotation = self._annotations[name]
        if annotation is Trait:
            return constant(name, self._traits[name])

        def load(context: Any, builder: Any, record: Any) -> Any:
            address = memory.offset(builder, record, self._order.index(name))
            if annotation not in _ARRAY_TYPES:
                return memory.load(
                    context, builder, address, self._shape(name), frozenset(), f"record.{name}"
                )
            array = builder.load(builder.bitcast(address, WORDS.as_pointer()))
            array.set_metadata("invariant.load", builder.module.add_metadata([]))
            return array

        typ = _ARRAY_TYPES.get(annotation) or type_of_shape(self._shape(name), frozenset())
        return Computed(typ, load)

    def assign(
        self, context: Any, builder: Any, owner: Any, name: str, value: Any, typ: Any
    ) -> None:
        address = memory.offset(builder, owner, self._order.index(name))
        memory.store(context, builder, address, self._shape(name), value, typ, [], f"record.{name}")

    def _shape(self, name: str) -> Shape:
        return Shape(self._annotations[name].__name__)


class Assignment(Callee):
    """`owner.name = value`. Numba's own would convert the value silently, a float to an int."""

    def __init__(self, name: str) -> None:
        self.name = name

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if not isinstance(arguments[0], StateType | RecordType):
            raise Untypable(f"it assigns to {self.name!r} of something other than the state")
        if isinstance(arguments[0], StateType) and self.name not in active().layout.slots:
            if self.name in vars(active().state):
                raise Untypable(f"it assigns to {self.name!r}, which is Final", "Remove Final.")
            raise Untypable(
                f"it assigns to {self.name!r}, which is not a field", _declare(self.name)
            )
        return make_signature(types.none, *arguments)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        owner, typ = signature.args
        owner.assign(context, builder, values[0], self.name, values[1], typ)
        return context.get_dummy_value()

    def rebinds(self, signature: Any) -> set[tuple[str, int]]:
        if not isinstance(signature.args[0], StateType):
            return set()
        rank = active().layout.slots[self.name].shape.rank
        return {
            (self.name, rank)
            if rank and not aliasing.is_list_view(signature.args[1])
            else aliasing.WRITE
        }


class Binding(Callee):
    """Gives a base class's method, bound to the state."""

    def __init__(self, function: FunctionType) -> None:
        self._method = routine(function)

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return make_signature(CalleeType(self._method, arguments[0]), *arguments)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        return values[0]
