"""The Numba types of words, pointers, and the things that can be called."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from llvmlite import ir
from numba.core import types
from numba.core.datamodel import models
from numba.core.imputils import impl_ret_borrowed
from numba.core.typeconv import Conversion
from numba.core.typing import signature as make_signature
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_getattr_generic, register_model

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
    if isinstance(typ, types.Optional):
        return types.Optional(plain(typ.type))
    return types.unliteral(typ)


def is_integer(typ: Any) -> bool:
    return isinstance(typ, types.Integer | types.Boolean)


def is_boxable(typ: Any) -> bool:
    """Whether a mixed word can hold it."""
    if isinstance(typ, types.Optional):
        return is_boxable(typ.type)
    return is_integer(typ) or isinstance(typ, Mixed | types.NoneType)


class Attribute(Protocol):
    type: Any

    def load(self, context: Any, builder: Any, owner: Any) -> Any:
        """The attribute's value, as a new reference."""


@dataclass
class Computed:
    type: Any
    load: Callable[[Any, Any, Any], Any]


class Callee:
    """Something that compiled code calls: a Python function, or a few machine instructions."""

    name = "callee"

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        raise NotImplementedError

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        raise NotImplementedError

    def __call__(self, *arguments: Any) -> Any:
        raise NotImplementedError("only compiled code can call this")

    def rebinds(self, signature: Any) -> set[tuple[str, int]]:
        """The lists of the state that a call replaces whole, as (field, rank)."""
        return set()

    @property
    def _numba_type_(self) -> "CalleeType":
        return CalleeType(self)


class Intrinsic(Callee):
    """A few instructions. `returns` is a type, or a function that gives one."""

    def __init__(self, emitter: Callable[..., Any], returns: Any, takes: Any = None) -> None:
        self.name = emitter.__name__
        self._emitter = emitter
        self._returns = returns
        self._takes = takes

    def signature(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        returns = self._returns
        if not isinstance(returns, types.Type):
            returns = returns(*arguments)
        takes = self._takes or [types.int64 if is_integer(each) else each for each in arguments]
        return make_signature(returns, *takes)

    def emit(self, context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        result = self._emitter(context, builder, *values)
        return context.get_dummy_value() if result is None else result


class CalleeType(types.Callable):
    """With a `receiver` this is a bound method, whose value at run time is the receiver."""

    def __init__(self, callee: Callee, receiver: Any = None) -> None:
        self.callee = callee
        self.receiver = receiver
        super().__init__(f"function<{callee.name}{'' if receiver is None else f' of {receiver}'}>")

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

    def unify(self, context: Any, other: Any) -> "CalleeType | None":
        """Inference may come to know more about a receiver."""
        if not isinstance(other, CalleeType) or other.callee is not self.callee:
            return None
        receiver = context.unify_pairs(self.receiver, other.receiver)
        return None if receiver is None else CalleeType(self.callee, receiver)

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


class Mixed(types.Type):
    """A word that holds an int or a symbol. See `symbols`."""

    def unify(self, context: Any, other: Any) -> Any:
        if is_boxable(other):
            return self
        inner = other.type if isinstance(other, types.Optional) else other
        return types.Optional(inner) if isinstance(inner, types.BaseAnonymousTuple) else None

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if is_boxable(other) else None


MIXED = Mixed("symbol")
register_model(Mixed)(lambda manager, typ: models.PrimitiveModel(manager, typ, WORD))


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


def pointer_type(cls: type) -> type:
    """Class decorator: Numba looks a data model up by exact class."""
    register_model(cls)(lambda manager, typ: models.PrimitiveModel(manager, typ, WORDS))
    return cls


pointer_type(Array)


@register_model(CalleeType)
def _callee_model(manager: Any, typ: CalleeType) -> Any:
    return models.OpaqueModel(manager, typ) if typ.receiver is None else manager[typ.receiver]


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
