"""Types, and the words that hold a value of each. No type is None, which stands for no value."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from outply.native.compiler.lib.intrinsics import Address, Text
from outply.native.compiler.typing import widths

MAX_NESTING = 10
"""Of tuples in tuples. A type that grows beyond it is taken to grow for ever."""

ITEM, COUNT = "item", "$count"
"""A `Buffer`'s fields: its items, and how many those buffers have that came from Python."""


class Type:
    kind: Hashable
    """A union has one member of each kind at most."""
    words: tuple[str, ...] = ()
    """The LLVM type of each."""
    nesting = 0

    def key(self) -> Hashable:
        """Equal for equal types."""
        return self.kind


class Scalar(Type):
    def __init__(self, cls: Any, *words: str) -> None:
        self.kind, self.cls, self.words = cls, cls, words

    def key(self) -> Hashable:
        return self


INT, BOOL, FLOAT = Scalar(int, "i64"), Scalar(bool, "i64"), Scalar(float, "double")
POINTER = Scalar(memoryview, "ptr")
"""The address of some ints."""
NO_POINTER = Scalar(memoryview)
"""One that is always null."""
ADDRESS = Scalar(Address, "i64")
INTS = {64: INT} | {bits: Scalar(int, *["i64"] * (bits // 64)) for bits in (128, 256, 512, 1024)}
"""By width. The lowest word comes first."""


class Struct(Type):
    """Parts that are held by value: a tuple, a closure, or one of the library's `ByValue`."""

    def __init__(self, cls: Any, items: Iterable[Type]) -> None:
        self.cls, self.items = cls, tuple(items)
        self.static: int = getattr(cls, "static_parts", 0) if isinstance(cls, type) else 0
        self.kind = cls, len(self.items), *(each.key() for each in self.items[: self.static])
        self.words = tuple(word for each in self.items for word in each.words)
        self.nesting = 1 + max((each.nesting for each in self.items), default=0)

    def key(self) -> Hashable:
        return self.cls, *[each.key() for each in self.items]


STR, SHORT_STR = Struct(Text, (INT, POINTER)), Struct(Text, (INT, NO_POINTER))
LITERALS: dict[type, Type] = {int: INT, bool: BOOL, float: FLOAT, str: STR}


def is_short(text: str) -> bool:
    return len(text) < 8 and max(text, default="") <= "\xff"


class Const(Type):
    """One value, which takes no words: a literal, None, a function, a class, an enum's member."""

    def __init__(self, value: Any) -> None:
        self.value, self.general = value, LITERALS.get(type(value))
        if self.general is STR and is_short(value):
            self.general = SHORT_STR
        elif self.general is INT:
            self.general = INTS[widths.of_int(value)]
        self.kind = self.general.kind if self.general else id(value)

    def key(self) -> Hashable:
        return (self.kind, repr(self.value)) if self.general else self.kind


class Marker:
    def __init__(self, name: str) -> None:
        self.name = name


class Opaque(Const):
    """Of a value that compiled code cannot use, though it may hold it."""

    def __init__(self, what: str) -> None:
        super().__init__(Marker(what))
        self.kind = Opaque


UNBOUND = Const(Marker("unbound"))
"""Of a variable or an attribute that has no value. Its tag is 0, so a zeroed object has none."""
NONE = Const(None)
UNKNOWN = Opaque("unknown")
"""In a survey, of the result of what does not compile."""


class Object(Type):
    """A pointer to one of the objects that may meet in a variable. They share their fields' types.

    Where two such sets meet they are unified, as in Steensgaard's points-to analysis.
    """

    words = ("ptr",)

    def __init__(self, cls: Any, number: int, *, is_open: bool) -> None:
        self.kind, self.cls, self.number = cls, cls, number
        self.is_open = is_open
        """Whether an instance may lack an attribute, as one of a user's class may."""
        self.fields: dict[str, Type] = {}
        self.facts: set[str] = set()
        """The attributes that code sets, and "$constant" if some instances are constants."""
        self.readers: dict[str, dict[Any, None]] = {}
        """By field, what must be inferred again when it changes."""
        self.merged_into: Object | None = None
        self.embeds: set[str] = set()
        """The fields whose objects lie within it, in place of a pointer. See `flattening`."""

    @property
    def root(self) -> "Object":
        found = self
        while found.merged_into is not None:
            found = found.merged_into
        return found

    def key(self) -> Hashable:
        return self.root

    def offsets(self) -> tuple[dict[str, int], int]:
        """Where each field starts, and the size, in words."""
        found, size = {}, 0
        for name in self.root.fields:
            found[name], size = size, size + self.size_of(name)
        return found, size

    def size_of(self, name: str) -> int:
        """Of a field, or of one of a buffer's items."""
        field = self.root.fields.get(name)
        if name not in self.root.embeds or not isinstance(field, Object):
            return len(field.words) if field else 0
        count = field.root.fields.get(COUNT)
        return max(1, field.offsets()[1] * (count.value if isinstance(count, Const) else 1))


class Union(Type):
    """A tag, then the numbers of whichever member it is, then that member's pointers."""

    kind = "union"

    def __init__(self, members: Iterable[Type]) -> None:
        self.members = {each.kind: each for each in members}
        counts = [(len(x.words), x.words.count("ptr")) for x in self.members.values()]
        self.numbers = max(size - pointers for size, pointers in counts)
        self.words = ("i64",) * (1 + self.numbers) + ("ptr",) * max(x for _, x in counts)
        self.nesting = max(each.nesting for each in self.members.values())

    def key(self) -> Hashable:
        return frozenset([each.key() for each in self.members.values()])

    def places(self, member: Type) -> list[int]:
        """Of a member's words among its own."""
        numbers, pointers = iter(range(1, len(self.words))), iter(range(1 + self.numbers, 1 << 30))
        return [next(pointers if word == "ptr" else numbers) for word in member.words]


def bits_of(number: Type) -> int:
    """The width of an int or a bool."""
    return 64 * len(widened(number).words)


def members(given: Type) -> list[Type]:
    return list(given.members.values()) if isinstance(given, Union) else [given]


def widened(given: Type) -> Type:
    """With each literal replaced by its kind of value."""
    if isinstance(given, Const):
        return given.general or given
    if isinstance(given, Struct):
        items = (*given.items[: given.static], *map(widened, given.items[given.static :]))
        return given if items == given.items else Struct(given.cls, items)
    if isinstance(given, Union):
        general = list(map(widened, members(given)))
        return given if general == members(given) else Union(general)
    return given


def objects_in(given: Type) -> Iterator[Object]:
    if isinstance(given, Object):
        yield given.root
    elif "ptr" in given.words and isinstance(given, Struct | Union):
        for each in given.items if isinstance(given, Struct) else given.members.values():
            yield from objects_in(each)


def reachable(given: Iterable[Type]) -> set[Object]:
    """All that values of these types may point to, by any number of steps."""
    found, waiting = set[Object](), list(given)
    while waiting:
        for each in objects_in(waiting.pop()):
            if each not in found:
                found.add(each)
                waiting += each.fields.values()
    return found
