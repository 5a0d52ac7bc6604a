"""Memory: allocation in the arena or on the stack, and the loads and stores of fields."""

from collections.abc import Hashable
from typing import Any

from outply.core.game import defines
from outply.native.compiler.codegen.builder import Value, known
from outply.native.compiler.codegen.frame import Frame
from outply.native.compiler.codegen.unit import CONSTANT, FIRST_ALIAS_TAG
from outply.native.compiler.lib.intrinsics import OUT_OF_MEMORY, Buffer
from outply.native.compiler.typing.lattice import ANY_FIELD
from outply.native.compiler.typing.types import (
    FLOAT,
    INT,
    ITEM,
    Const,
    Object,
    Type,
    Union,
    objects_in,
    reachable,
    widened,
)

FIXED = "$fixed"
"""A fact of an object whose layout Python has settled: a record or the context."""
CONSTANT_BYTES = "$CONSTANT_BYTES"
"""Stands for the size of the constants, until all of them are known."""


def context(frame: Frame) -> Value:
    return Value(frame.unit.named["context"], ["%context"])


def mark_line(frame: Frame, number: int) -> Value:
    if frame.unit.is_profiled:
        (at,) = _addresses(frame, context(frame), "line", "0", INT)
        frame.builder.do(f"store volatile i64 {number}, ptr {at}")
    return known(None)


def burn_fuel(frame: Frame) -> None:
    """At each turn of a loop that might never end."""
    (at,) = _addresses(frame, context(frame), "fuel", "0", INT)
    tag = alias_tag(frame, (frame.unit.named["context"].root, "fuel"))
    left = frame.emit(f"sub i64 {frame.emit(f'load i64, ptr {at}{tag}')}, 1")
    frame.builder.do(f"store i64 {left}, ptr {at}{tag}")
    frame.trap_if(frame.emit(f"icmp eq i64 {left}, 0"), "seems to loop for ever")


def site_type(frame: Frame, cls: Any) -> Object:
    """The type of the objects that are made at this place."""
    key, made = (frame.at, cls), frame.instance.made
    found: Object = made.get(key) or made.setdefault(key, frame.lattice.new_object(cls))
    return found.root


def allocate(frame: Frame, count: str, words_each: int) -> str:
    if frame.builder.is_dry:
        return "_"
    top, end = (load(frame, context(frame), name).words[0] for name in ("top", "end"))
    room = frame.emit(f"sub i64 {_number(frame, end)}, {_number(frame, top)}")
    most = frame.emit(f"udiv i64 {room}, {8 * max(words_each, 1)}")
    frame.trap_if(frame.emit(f"icmp ugt i64 {count}, {most}"), OUT_OF_MEMORY)
    after = frame.emit(f"getelementptr [{max(words_each, 1)} x i64], ptr {top}, i64 {count}")
    store(frame, context(frame), "top", Value(frame.unit.named["context"].fields["top"], [after]))
    return top


def new_object(frame: Frame, made: Object) -> Value:
    if frame.builder.is_dry:
        return Value(made, ["_"])
    size = made.offsets()[1]
    if _stays_local(frame, made.root):
        pointer = frame.emit(f"alloca [{max(size, 1)} x i64]", frame.builder.prologue)
    else:
        pointer = allocate(frame, "1", size)
    if made.is_open:
        frame.builder.do(f"store [{size} x i64] zeroinitializer, ptr {pointer}")
    return Value(made, [pointer])


def _stays_local(frame: Frame, made: Object) -> bool:
    """Escape analysis, by types: none that outlives the call, or is in use now, can point to it."""
    held: list[Type] = []
    while True:
        held += [each.type for each in (*frame.locals.values(), *frame.stack)]
        if frame.parent is None:
            break
        frame = frame.parent
    held += filter(None, (*frame.instance.parameters.values(), frame.instance.result))
    return made not in frame.unit.lasting and made not in reachable(held)


def item_words(holder: Type) -> int:
    assert isinstance(holder, Object)
    return holder.size_of(ITEM)


def item_address(frame: Frame, buffer: Value, index: str) -> str:
    size = item_words(buffer.type)
    return frame.emit(f"getelementptr [{size} x i64], ptr {buffer.words[0]}, i64 {index}")


def field_names(frame: Frame, holder: Object, of_state: set[str]) -> list[str]:
    """A state's are only those that are given."""
    frame.lattice.read(holder, ANY_FIELD, frame.task)
    state = frame.unit.named.get("state")
    is_state = state is not None and holder.root is state.root
    return [name for name in holder.root.fields if not is_state or name in of_state]


def load(frame: Frame, holder: Value, name: str, index: str = "0") -> Value:
    assert isinstance(holder.type, Object)
    held = frame.lattice.read(holder.type, name, frame.task)
    if held is None:
        frame.trap("reads a value that nothing has written")
    if frame.builder.is_dry or not held.words:
        return Value(held, ["_"] * len(held.words))
    if name in holder.type.root.embeds:
        return Value(held, _addresses(frame, holder, name, index, held))
    tag = alias_tag(frame, (holder.type.root, name))
    pairs = zip(held.words, _addresses(frame, holder, name, index, held), strict=True)
    return Value(held, [frame.emit(f"load {word}, ptr {at}{tag}") for word, at in pairs])


def store(
    frame: Frame, holder: Value, name: str, value: Value, index: str = "0", *, widens: bool = True
) -> None:
    assert isinstance(holder.type, Object)
    if FIXED in holder.type.root.facts:
        value = _converted(frame, value, holder.type.root.fields[name])
    held = frame.lattice.write(holder.type, name, widened(value.type) if widens else value.type)
    owner = holder.type.root
    owner.facts.add(name)
    if frame.builder.is_dry:
        return
    _refuse_constant(frame, owner, holder.words[0])
    if not _is_plain_to_see(frame, owner, name):
        frame.unit.layout["hides_stores"] = 1
    words, tag = frame.coerce(value, held).words, alias_tag(frame, (owner, name))
    if isinstance(held, Union) and isinstance(value.type, Const) and not value.type.general:
        words = words[:1]
    if not words:
        return
    addresses = _addresses(frame, holder, name, index, held)
    for kind, word, at in zip(held.words, words, addresses, strict=False):
        frame.builder.do(f"store {kind} {word}, ptr {at}{tag}")
        if kind == "ptr" and word.startswith("%") and owner in frame.unit.in_state:
            _write_barrier(frame, holder.words[0], word)


def _is_plain_to_see(frame: Frame, owner: Object, name: str) -> bool:
    """Whether a store is none of `utility_range`'s concern, or is an assignment in the rules."""
    if name == ITEM and owner in frame.unit.embedded:
        caller = frame.parent
        return bool(
            caller and not caller.routine.is_library and caller.operation.name == "set_item"
        )
    is_state = "state" in frame.unit.named and owner is frame.unit.named["state"].root
    return not is_state or frame.operation.name == "set_attribute"


def note_change(frame: Frame, buffer: Value) -> None:
    """Before items are copied into a buffer."""
    assert isinstance(buffer.type, Object)
    owner = buffer.type.root
    owner.facts.add(ITEM)
    if frame.builder.is_dry:
        return
    _refuse_constant(frame, owner, buffer.words[0])
    if owner in frame.unit.in_state and "ptr" in owner.fields.get(ITEM, FLOAT).words:
        _write_barrier(frame, buffer.words[0], load(frame, context(frame), "arena").words[0])


def _refuse_constant(frame: Frame, owner: Object, pointer: str) -> None:
    if CONSTANT in owner.facts:
        is_constant = frame.flag(is_among_constants(frame, pointer))
        frame.trap_if(is_constant, "changes a constant", "Keep all that changes in fields.")


def is_among_constants(frame: Frame, pointer: str) -> Value:
    distance = frame.emit(f"sub i64 {_number(frame, pointer)}, {_number(frame, '@constants')}")
    return frame.boolean(f"icmp ult i64 {distance}, {CONSTANT_BYTES}")


def require_own_identity(frame: Frame, left: Value, right: Value) -> None:
    """Each slot has its own copy of an object, where in Python a move and a state may share one."""
    unit = frame.unit
    both = {x.root for each in (left, right) for x in objects_in(each.type)}
    if frame.builder.is_dry or "state" not in unit.named or not all(x.is_open for x in both):
        return
    shares = defines(unit.game, "copy") and any(CONSTANT in each.facts for each in both)
    if both & unit.in_moves or (shares and both & unit.in_state):
        frame.trap_if(
            frame.emit(f"icmp ne ptr {left.words[0]}, {right.words[0]}"),
            "tells objects apart by identity, and copies them with a move or a state",
            "Give their class an __eq__, or use strings or an enum.",
        )


def _write_barrier(frame: Frame, holder: str, pointer: str) -> None:
    """Note when a state comes to point at a temporary, which must then be moved into its slot."""
    shared = context(frame)
    frame.unit.scatterers.update(filter(None, [frame.place]))
    first, end = (load(frame, shared, name).words[0] for name in ("arena", "arena_end"))

    def is_temporary(word: str) -> str:
        above = frame.emit(f"icmp uge ptr {word}, {first}")
        return frame.emit(f"and i1 {above}, {frame.emit(f'icmp ule ptr {word}, {end}')}")

    escapes = frame.boolean(f"icmp ugt i1 {is_temporary(pointer)}, {is_temporary(holder)}")
    was = load(frame, shared, "is_dirty")
    now = frame.emit(f"or i64 {was.words[0]}, {escapes.words[0]}")
    store(frame, shared, "is_dirty", Value(was.type, [now]))


def _converted(frame: Frame, value: Value, wanted: Type) -> Value:
    if isinstance(value.type, Union):
        return frame.split(value, lambda each: _converted(frame, each, wanted))
    if value.type.kind == wanted.kind:
        return value
    if wanted is FLOAT:
        return Value(FLOAT, [frame.emit(f"sitofp i64 {frame.int_word(value)} to double")])
    if wanted.kind is not int:
        frame.throw(TypeError)
    return Value(wanted, [frame.int_word(value)])


def _addresses(frame: Frame, holder: Value, name: str, index: str, held: Type) -> list[str]:
    assert isinstance(holder.type, Object)
    if holder.type.cls is Buffer:
        base, first = item_address(frame, holder, index), 0
    else:
        base, first = holder.words[0], holder.type.offsets()[0][name]
    return [
        frame.emit(f"getelementptr inbounds i64, ptr {base}, i64 {at}") if at else base
        for at in range(first, first + len(held.words))
    ]


def alias_tag(frame: Frame, place: Hashable) -> str:
    """Tells LLVM that no other field shares this memory. It is reused only across a fence."""
    tags = frame.unit.alias_tags
    return f", !tbaa !{tags.setdefault(place, FIRST_ALIAS_TAG + 2 * len(tags))}"


def _number(frame: Frame, pointer: str) -> str:
    return frame.emit(f"ptrtoint ptr {pointer} to i64")
