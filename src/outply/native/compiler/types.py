"""The Numba types of states, views of their lists, and the things that can be called."""

from typing import Any, Protocol

from llvmlite import ir
from numba.core import types
from numba.core.datamodel import models
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_getattr_generic, register_model

from outply.native.shapes import Shape

WORD = ir.IntType(64)
WORDS = WORD.as_pointer()
NUMBER_TYPES = {"bool": types.boolean, "int": types.int64, "float": types.float64}


def word(value: int) -> Any:
    return ir.Constant(WORD, value)


def tag(access: Any, region: str | None) -> Any:
    """Tell LLVM that a load or store cannot touch what one tagged with another region does."""
    if region is not None:
        module = access.module
        kind = module.add_metadata([region, module.add_metadata(["outply"]), word(0)])
        access.set_metadata("tbaa", module.add_metadata([kind, kind, word(0)]))
    return access


def plain(typ: Any) -> Any:
    """A type without Numba's record of constant values, which would multiply specialisations."""
    if isinstance(typ, types.BaseAnonymousTuple):
        return types.BaseTuple.from_types([plain(part) for part in typ])
    return types.unliteral(typ)


def is_integer(typ: Any) -> bool:
    return isinstance(typ, types.Integer | types.Boolean)


class Attribute(Protocol):
    type: Any

    def load(self, context: Any, builder: Any, owner: Any) -> Any:
        """The attribute's value, as a new reference."""


class Callee:
    """Something that compiled code calls: a Python function, or a few machine instructions."""

    name = "callee"

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        raise NotImplementedError

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        raise NotImplementedError

    def rebinds(self, signature: Any) -> set[tuple[str, int]]:
        """The lists of the state that a call replaces whole, as (field, rank)."""
        return set()

    @property
    def _numba_type_(self) -> "CalleeType":
        return CalleeType(self)


class CalleeType(types.Callable):
    """With a `receiver` this is a bound method, whose value at run time is the receiver."""

    def __init__(self, callee: Callee, receiver: Any = None) -> None:
        self.callee = callee
        self.receiver = receiver
        super().__init__(f"function<{callee.name}{f' of {receiver}' if receiver else ''}>")

    @property
    def key(self) -> Any:
        return self.callee, self.receiver

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        arguments = tuple(plain(argument) for argument in arguments)
        keywords = {name: plain(value) for name, value in dict(keywords).items()}
        if self.receiver is None:
            return self.callee.signature(arguments, keywords)
        whole = self.callee.signature((self.receiver, *arguments), keywords)
        if whole.pysig is not None:
            return whole.as_method()
        return whole.replace(args=whole.args[1:], recvr=self.receiver)

    def get_call_signatures(self) -> Any:
        return (), True

    def get_impl_key(self, signature: Any) -> Any:
        return self.callee


class Method:
    """The attribute that binds a callee to its receiver."""

    def __init__(self, callee: Callee, receiver: Any) -> None:
        self.type = CalleeType(callee, receiver)

    def load(self, context: Any, builder: Any, owner: Any) -> Any:
        return impl_ret_borrowed(context, builder, self.type.receiver, owner)


class Attributed(types.Type):
    """A type that answers for its own attributes."""

    def attribute(self, name: str) -> Attribute | None:
        return None


class Pointer(Attributed):
    """A type whose value is the address of some words. Two such types are never equal."""

    @property
    def key(self) -> Any:
        return id(self)


class Array(Pointer):
    """A kernel's array. Its indexes are not checked."""

    def __init__(self, name: str, region: str | None = None) -> None:
        super().__init__(name)
        self.region = region

    def item_type(self) -> Any:
        return types.int64

    def read(self, context: Any, builder: Any, start: Any, index: Any) -> Any:
        return tag(builder.load(builder.gep(start, [index], inbounds=True)), self.region)

    def write(self, context: Any, builder: Any, start: Any, index: Any, value: Any) -> None:
        tag(builder.store(value, builder.gep(start, [index], inbounds=True)), self.region)


WORD_ARRAY = Array("any words")


class View(Attributed, types.IterableType):
    """A list that lies in a state or among the constants. It cannot grow or shrink.

    `origins` are the fields that it may be part of. A constant's origin is its name in brackets.
    """

    mutable = True  # Or Numba would take `is` to mean `==`.

    def __init__(self, shape: Shape, origins: frozenset[str]) -> None:
        self.shape = shape
        self.origins = origins
        marks = "".join(f"<{origin}|{shape.rank}>" for origin in sorted(origins))
        super().__init__(f"{shape}{marks}")

    @property
    def item_type(self) -> Any:
        return type_of_shape(self.shape.item, self.origins)

    @property
    def iterator_type(self) -> "ViewIterator":
        return ViewIterator(self)

    def unify(self, context: Any, other: Any) -> "View | None":
        if not isinstance(other, View) or other.shape.item != self.shape.item:
            return None
        length = self.shape.length if self.shape.length == other.shape.length else None
        was_list = self.shape.was_list and other.shape.was_list
        return View(Shape("list", self.shape.parts, length, was_list), self.origins | other.origins)

    def can_convert_to(self, context: Any, other: Any) -> Any:
        from numba.core.typeconv import Conversion

        return Conversion.safe if self.unify(context, other) == other else None

    def attribute(self, name: str) -> Attribute | None:
        from outply.native.compiler.views import method_of_view

        return method_of_view(self, name)


class ViewIterator(types.SimpleIteratorType):
    def __init__(self, view: View) -> None:
        self.view = view
        super().__init__(f"iterator({view})", view.item_type)


def type_of_shape(shape: Shape, origins: frozenset[str]) -> Any:
    if shape.kind == "list":
        return View(shape, origins)
    if shape.kind == "tuple":
        return types.BaseTuple.from_types([type_of_shape(part, origins) for part in shape.parts])
    return NUMBER_TYPES[shape.kind]


def pointer_type(cls: type) -> type:
    """Class decorator: Numba looks a data model up by exact class."""
    register_model(cls)(lambda manager, typ: models.PrimitiveModel(manager, typ, WORDS))
    return cls


pointer_type(Array)


@register_model(CalleeType)
def _callee_model(manager: Any, typ: CalleeType) -> Any:
    return manager[typ.receiver] if typ.receiver else models.OpaqueModel(manager, typ)


@register_model(View)
def _view_model(manager: Any, typ: View) -> Any:
    return models.StructModel(manager, typ, [("start", WORD_ARRAY), ("length", types.int64)])


@register_model(ViewIterator)
def _iterator_model(manager: Any, typ: ViewIterator) -> Any:
    members = [("view", typ.view), ("index", types.EphemeralPointer(types.int64))]
    return models.StructModel(manager, typ, members)


@infer_getattr
class _AttributeTyping(AttributeTemplate):
    key = Attributed

    def generic_resolve(self, typ: Attributed, name: str) -> Any:
        attribute = typ.attribute(name)
        return attribute and attribute.type


@lower_getattr_generic(Attributed)
def _load_attribute(context: Any, builder: Any, typ: Attributed, value: Any, name: str) -> Any:
    attribute = typ.attribute(name)
    assert attribute is not None
    return attribute.load(context, builder, value)
