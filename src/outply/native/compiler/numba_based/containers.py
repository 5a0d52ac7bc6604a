"""The Numba types of the lists, tuples and dicts that lie in a state or among the constants."""

from dataclasses import replace
from typing import Any

from numba.core import types
from numba.core.datamodel import models
from numba.core.typeconv import Conversion
from numba.extending import register_model

from outply.native.compiler.numba_based.types import (
    MIXED,
    NUMBER_TYPES,
    WORD_ARRAY,
    Attribute,
    Attributed,
    is_boxable,
    plain,
)
from outply.native.shapes import Shape


class View(Attributed, types.IterableType):
    """A list that lies in a state or among the constants.

    `origins` are the fields that it may be part of. A constant's origin is its name in brackets.
    One that can grow keeps its length just before its items, and its value holds its capacity.
    """

    mutable = True  # Or Numba would take `is` to mean `==`.

    def __init__(self, shape: Shape, origins: frozenset[str]) -> None:
        self.shape = shape = replace(shape, numpy_scalars=frozenset())
        self.origins = origins
        marks = "".join(f"<{origin}|{shape.rank}>" for origin in sorted(origins))
        super().__init__(f"{shape}{marks}")

    @property
    def key(self) -> Any:
        """Numba keeps one type for each key, and a reloaded file's enums have the old names."""
        return self.name, self.shape

    @property
    def item_type(self) -> Any:
        return type_of_shape(self.shape.item, self.origins)

    @property
    def iterator_type(self) -> "ViewIterator":
        return ViewIterator(self)

    def unify(self, context: Any, other: Any) -> Any:
        mine = self.shape
        is_alike = isinstance(other, View) and other.shape.item == mine.item
        if not is_alike or bool(other.shape.capacity) != bool(mine.capacity):
            return None if mine.item.rank else self.held.unify(context, other)
        length = mine.length if mine.length == other.shape.length else None
        flavour = mine.flavour if mine.flavour == other.shape.flavour else "other"
        capacity = max(mine.capacity, other.shape.capacity)
        return View(
            replace(mine, length=length, flavour=flavour, capacity=capacity),
            self.origins | other.origins,
        )

    @property
    def held(self) -> "Held":
        return Held(self.item_type, self.shape.flavour, self.shape.item, self.origins)

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.safe if self.unify(context, other) == other else None

    def attribute(self, name: str) -> Attribute | None:
        from outply.native.compiler.numba_based.views import method_of

        return method_of(self, name)


class Held(Attributed, types.IterableType):
    """A sequence that can only be read. With an `item_shape` it may be a view. See `held`."""

    def __init__(
        self,
        item: Any,
        flavour: str,
        item_shape: Shape | None = None,
        origins: frozenset[str] = frozenset(),
    ) -> None:
        self.item_type, self.flavour, self.item_shape, self.origins = (
            item,
            flavour,
            item_shape,
            origins,
        )
        self.list_type = types.List(item)
        marks = "".join(f"<{origin}|1>" for origin in sorted(origins))
        super().__init__(
            f"held {flavour}({item}){'' if item_shape is None else f' or view{marks}'}"
        )

    @property
    def key(self) -> Any:
        return self.name, self.item_type

    @property
    def iterator_type(self) -> Any:
        from outply.native.compiler.numba_based.walking import Walk

        return Walk(self)

    def unify(self, context: Any, other: Any) -> Any:
        if isinstance(other, types.List):
            other = Held(other.dtype, "list")
        elif isinstance(other := plain(other), types.UniTuple):
            # Beside a tuple of known length, it is taken to have that length. The cast checks.
            is_alike = self.flavour == "tuple" and other.dtype == self.item_type
            return other if is_alike and is_boxable(other.dtype) else None
        elif isinstance(other, View) and not other.shape.item.rank:
            other = other.held
        if not isinstance(other, Held) or other.item_type != self.item_type:
            return None
        flavour = self.flavour if self.flavour == other.flavour else "other"
        return Held(
            self.item_type,
            flavour,
            self.item_shape or other.item_shape,
            self.origins | other.origins,
        )

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if self.unify(context, other) == self else None

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.safe if self.unify(context, other) == other else None

    def attribute(self, name: str) -> Attribute | None:
        from outply.native.compiler.numba_based.views import method_of

        return method_of(self, name)


class Table(Attributed, types.IterableType):
    """A dict whose keys never change, or its `items()`. Its value is a view of its values."""

    mutable = True

    def __init__(self, shape: Shape, origins: frozenset[str], *, gives_pairs: bool = False) -> None:
        self.shape, self.origins, self.gives_pairs = shape, origins, gives_pairs
        super().__init__(f"{'items of ' * gives_pairs}{View(shape, origins)}")

    @property
    def key(self) -> Any:
        return self.name, self.shape

    def values(self, flavour: str) -> View:
        return View(Shape("list", self.shape.parts, self.shape.length, flavour), self.origins)

    @property
    def reader(self) -> Any:
        from outply.native.compiler.numba_based import lookups

        return lookups.pair_at if self.gives_pairs else lookups.key_at

    @property
    def iterator_type(self) -> Any:
        from outply.native.compiler.numba_based.walking import Walk

        return Walk(self, self.reader)

    def attribute(self, name: str) -> Attribute | None:
        from outply.native.compiler.numba_based.views import method_of

        return method_of(self, name)


class ViewIterator(types.SimpleIteratorType):
    def __init__(self, view: View) -> None:
        self.view = view
        super().__init__(f"iterator({view})", view.item_type)

    @property
    def key(self) -> Any:
        return self.view


def type_of_shape(shape: Shape, origins: frozenset[str]) -> Any:
    if shape.kind == "list":
        return View(shape, origins)
    if shape.kind == "dict":
        return Table(shape, origins)
    if shape.kind == "optional":
        return types.Optional(type_of_shape(shape.item, origins))
    if shape.kind == "tuple":
        return types.BaseTuple.from_types([type_of_shape(part, origins) for part in shape.parts])
    return MIXED if shape.kind == "mixed" else NUMBER_TYPES[shape.kind]


@register_model(View)
@register_model(Table)
def _view_model(manager: Any, typ: Any) -> Any:
    return models.StructModel(manager, typ, [("start", WORD_ARRAY), ("length", types.int64)])


@register_model(ViewIterator)
def _iterator_model(manager: Any, typ: ViewIterator) -> Any:
    members = [("view", typ.view), ("index", types.EphemeralPointer(types.int64))]
    return models.StructModel(manager, typ, members)
