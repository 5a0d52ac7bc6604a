"""The layout of a state: which fields its copies share, and which lie within it.

A field that play never changes is shared. One whose numbers change, but whose objects stay the
same, is embedded in the state, as an array is in a C struct. Any other is scattered: a copy must
follow its pointers. A state with no scattered field is copied as one block.
"""

from outply.native.compiler.codegen.unit import CONSTANT, Unit
from outply.native.compiler.lib.intrinsics import TAIL_WORDS, Buffer, Text
from outply.native.compiler.lib.lists import List
from outply.native.compiler.typing.lattice import ANY_FIELD
from outply.native.compiler.typing.types import (
    ADDRESS,
    COUNT,
    Const,
    Object,
    Struct,
    Type,
    reachable,
)
from outply.native.compiler.typing.values import ALIASED


def classify_fields(unit: Unit) -> bool:
    """Whether more are now found to change, or to be scattered."""
    if "state" not in unit.named:
        return False
    state, count = unit.named["state"].root, len(unit.changing) + len(unit.scattered)
    held = {name: reachable([field]) for name, field in state.fields.items()}
    for name, field in state.fields.items():
        others = set[Object]().union(*(held[x] for x in unit.changing if x != name and x in held))
        is_written = any(x[0] != "$" for each in held[name] for x in each.facts)
        if name in state.facts or is_written or held[name] & others:
            unit.changing.add(name)
        if name in unit.changing and "ptr" in field.words:
            is_apart = not any(held[name] & held[x] for x in unit.scattered)
            if name in state.facts or not (is_apart and _is_rigid(field, {state})):
                unit.scattered.add(name)
    if has_grown := len(unit.changing) + len(unit.scattered) > count:
        unit.lattice.notify(state, ANY_FIELD)
    return has_grown


def _is_rigid(given: Type, enclosing: set[Object]) -> bool:
    """Whether it is a tree of objects of known sizes, in which no pointer ever changes."""
    if not isinstance(given, Object) or (own := given.root) in enclosing:
        return False
    if own.facts & {CONSTANT, ALIASED} or not _has_one_size(own):
        return False
    return all(
        name not in own.facts and _is_rigid(field, enclosing | {own})
        for name, field in own.fields.items()
        if "ptr" in field.words
    )


def _is_row(table: Object, name: str) -> bool:
    """Whether a part of a constant can lie within it, so that `table[a][b]` is one load."""
    part = table.fields[name]
    if table.cls not in (Buffer, List) or name in table.facts or not isinstance(part, Object):
        return False
    is_alone = ALIASED not in part.root.facts and table not in reachable([part])
    return part.cls in (Buffer, List) and is_alone and _has_one_size(part.root)


def _has_one_size(own: Object) -> bool:
    count = own.fields.get(COUNT) if own.cls is Buffer else Const(1)
    return isinstance(count, Const) and count.value >= 0


def lay_out(unit: Unit) -> None:
    """Settle the figures that the library reads with `layout`."""
    move, key = (unit.named[name].root.fields.get("value") for name in ("move", "key"))
    unit.layout = {
        "flat_move": max(1, len(move.words)) if move and "ptr" not in move.words else 0,
        "move": max(1, len(move.words)) if move else 1,
        "flat_key": len(key.words) if key and "ptr" not in key.words and _is_ints(key) else 0,
    }
    for each in reachable([*unit.constants.types(), *unit.named.values()]):
        each.embeds = set()
    if "state" not in unit.named:
        return
    state = unit.named["state"].root
    fields = {name: state.fields[name] for name in state.fields if name in unit.changing}
    tables = reachable([*unit.constants.types(), *state.fields.values()])
    for each in tables - reachable([*fields.values(), unit.named["move"]]) - {state}:
        each.embeds = {name for name in each.fields if _is_row(each, name)}
    state.embeds = {x for x, field in fields.items() if "ptr" in field.words} - unit.scattered
    unit.embedded = reachable(fields[name] for name in state.embeds)
    for each in unit.embedded:
        each.embeds = {name for name, field in each.fields.items() if "ptr" in field.words}
    unit.in_state = {state} | reachable(fields[name] for name in unit.scattered)
    # The fields that hold nothing but ints come first, so that a key can pack them in one sweep.
    unit.packed = {x for x in fields.keys() - unit.scattered if _is_ints(fields[x])}
    state.fields = dict(sorted(state.fields.items(), key=lambda pair: pair[0] not in unit.packed))
    unit.in_moves = reachable([unit.named["move"]])
    has_tail = any(ADDRESS in each.fields.values() for each in reachable(fields.values()))
    unit.layout |= {
        "state": max(1, state.offsets()[1]) + TAIL_WORDS * has_tail,
        "tail": TAIL_WORDS * has_tail,
        "hides_stores": 0,
        "is_scattered": int(bool(unit.scattered)),
        "packed": sum(map(state.size_of, unit.packed)),
        "has_unpacked": int(fields.keys() != unit.packed),
    }


def _is_ints(given: Type) -> bool:
    """Of what is held by value or embedded."""
    if isinstance(given, Struct):
        return given.cls is not Text and all(map(_is_ints, given.items))
    if isinstance(given, Object):
        return all(map(_is_ints, given.root.fields.values()))
    return given.kind in (int, bool) or isinstance(given, Const)
