"""The lattice of types: joins, the unification of objects, and the worklist that they feed."""

from collections.abc import Hashable
from typing import Any

from outply.native.compiler.lib.intrinsics import is_library
from outply.native.compiler.typing.types import (
    UNBOUND,
    Const,
    Object,
    Scalar,
    Struct,
    Type,
    Union,
    members,
    widened,
)

ANY_FIELD, IDENTITY = "$any", "$identity"
"""In place of a field's name, for a reader of them all, and for one that a merge concerns."""

_TIDY = "outply.algorithms.", "outply.runtime.", "outply.native."
"""Their classes, which an export compiles, set each attribute before it is read."""


class Lattice:
    def __init__(self) -> None:
        self.pending: dict[Any, None] = {}
        """What must be inferred again, the oldest first."""
        self.version = 0
        """Goes up whenever a type that is on record changes."""
        self.tags: dict[Hashable, int] = {UNBOUND.kind: 0}
        self._count = 0

    def tag(self, member: Type) -> int:
        return self.tags.setdefault(member.kind, len(self.tags))

    def new_object(self, cls: Any) -> Object:
        self._count += 1
        is_open = isinstance(cls, type) and not (
            is_library(cls) or cls.__module__.startswith(_TIDY)
        )
        return Object(cls, self._count, is_open=is_open)

    def join(self, old: Type | None, new: Type) -> Type:
        """The least type that holds both. It is `old` itself if that already holds `new`."""
        if old is None or old is new:
            return new
        if isinstance(old, Union) or isinstance(new, Union) or old.kind != new.kind:
            known = {each.kind: each for each in members(old)}
            joined = known | {x.kind: self.join(known.get(x.kind), x) for x in members(new)}
            for each in joined.values():
                self.tag(each)
            return old if joined == known else Union(joined.values())
        if isinstance(old, Object) and isinstance(new, Object):
            self._unify(old.root, new.root)
        elif isinstance(old, Const):
            return old if old.key() == new.key() else self.join(widened(old), new)
        elif isinstance(new, Const):
            return self.join(old, widened(new))
        elif isinstance(old, Scalar) and len(new.words) > len(old.words):
            return new
        elif isinstance(old, Struct) and isinstance(new, Struct):
            items = tuple(map(self.join, old.items, new.items))
            return old if items == old.items else Struct(old.cls, items)
        return old

    def read(self, holder: Object, name: str, reader: Any) -> Type | None:
        holder = holder.root
        holder.readers.setdefault(name, {})[reader] = None
        return holder.fields.get(name, UNBOUND if holder.is_open else None)

    def write(self, holder: Object, name: str, given: Type) -> Type:
        """Make a field hold a type too. Returns the field's type."""
        while True:  # A join may merge the holder itself into another.
            holder = holder.root
            old = holder.fields.get(name)
            new = self.join(old or (UNBOUND if holder.is_open else None), given)
            if holder.merged_into is None and holder.fields.get(name) is old:
                break
        if new is not old:
            holder.fields[name] = new
            self.notify(holder, name, ANY_FIELD)
        return new

    def notify(self, holder: Object, *names: str) -> None:
        self.version += 1
        for name in names:
            self.pending |= holder.readers.get(name, {})

    def _unify(self, one: Object, other: Object) -> None:
        if one is other:
            return
        # The older lasts, so that a loop which makes a new object each time comes to rest.
        kept, gone = (one, other) if one.number < other.number else (other, one)
        gone.merged_into = kept
        kept.facts |= gone.facts
        self.notify(gone, *gone.readers)
        lacking = dict.fromkeys(kept.fields.keys() - gone.fields.keys() if kept.is_open else ())
        for name, field in [*gone.fields.items(), *((x, UNBOUND) for x in sorted(lacking))]:
            self.write(kept, name, field)
