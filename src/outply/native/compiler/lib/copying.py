"""Deep copies, for `copy.deepcopy` and for the slots of states and moves.

An object of the library is first copied field for field, and then its `__clone__()` replaces what
those point to. A `ByValue`'s `__clone__()` returns the copy. Without one, each part is copied.
"""

import copy
from types import GeneratorType
from typing import Any

from outply.core import hooks
from outply.core.game import Game
from outply.native.compiler.lib.intrinsics import (
    Pointer,
    Text,
    address,
    allocate,
    buffer_like,
    context,
    copy_items,
    dispatch,
    has_pointers,
    is_among_constants,
    is_fixed,
    is_object,
    mapped,
    models,
    new_like,
    object_at,
    pointer_at,
    shared,
    special,
    trap,
    unchecked,
)

MEMO_ENTRIES = 1 << 17
MEMO_WORDS = 3 * MEMO_ENTRIES
"""Each entry is an object's address, the epoch in which it was met, and a note on it."""
VERBATIM, DEEPLY, AS_A_STATE = range(3)
"""What the context's `copying` says that Python does: nothing, `deepcopy`, or `Game.copy`."""


def forget() -> None:
    """Begin another walk over some objects."""
    context().epoch += 1
    context().memo_count = 0


@unchecked
def memo_entry(value: Any) -> Pointer:
    """A word for a note on an object, which is 0 when the walk first meets it."""
    own, wanted = context(), address(value)
    at = wanted >> 3
    while True:
        entry = own.memo + 3 * (at & MEMO_ENTRIES - 1)
        if entry[1] != own.epoch:
            own.memo_count += 1
            if own.memo_count > MEMO_ENTRIES // 2:
                trap("has a state of more than 65,536 objects", "Make the state smaller.")
            entry[0], entry[1], entry[2] = wanted, own.epoch, 0
            return entry + 2
        if entry[0] == wanted:
            return entry + 2
        at += 1


def clone(value: Any) -> Any:
    return dispatch(_clone_one, value) if has_pointers(value) else value


def _clone_one(value: Any) -> Any:
    if not has_pointers(value):
        return value
    if isinstance(value, str):
        is_lasting = value.code >= 0 or is_among_constants(value.letters)
        return value if is_lasting else _clone_text(value)
    if is_object(value):
        return _clone_object(value)
    if isinstance(value, tuple) and not is_fixed(value):
        return mapped(value, _clone_part, len(value))
    method = special(value, "__clone__")
    return mapped(value, clone) if method is None else method()


def _clone_part(part: Any, length: int) -> Any:
    return cloned_items(part, length, 0) if is_object(part) else part


@shared
def _clone_text(text: Any) -> Text:
    letters = allocate(-text.code)
    for at in range(-text.code):
        letters[at] = text.letters[at]
    return Text(text.code, letters)


@shared
def _clone_object(value: Any) -> Any:
    if isinstance(value, GeneratorType):
        trap("copies a generator, or keeps one in a state", "Make a list of it.")
    note = memo_entry(value)
    if note[0]:
        return object_at(pointer_at(note[0]), value)
    custom = special(value, "__deepcopy__")
    if custom is not None and context().copying != VERBATIM:
        trap("has a class with its own __deepcopy__", "Delete that method.")
    twin = new_like(value)
    note[0] = address(twin)
    method = special(twin, "__clone__")
    if method is None:
        return mapped(twin, clone)
    method()
    return twin


@shared
@unchecked
def cloned_items(items: Any, count: int, spare: int) -> Any:
    made = buffer_like(items, count + spare)
    if has_pointers(items):
        for at in range(count):
            made[at] = clone(items[at])
    else:
        copy_items(made, items, count)
    return made


def copied(value: Any, how: int) -> Any:
    forget()
    context().copying = how
    return clone(value)


@models(copy.deepcopy)
def _deepcopy(value: Any) -> Any:
    return copied(value, DEEPLY)


@models(Game.copy)
def _copy_state(value: Any) -> Any:
    return copied(value, AS_A_STATE)


@models(hooks.copy)
def _copy_by_hook(state: Any) -> Any:
    return hooks._copy(state)


@models(Game.after)
def _after(state: Any, move: Any) -> Any:
    found = [] if state.is_over() else [legal for legal in state.moves() if legal == move]
    if not found:
        trap("calls after() with a move that is not legal")
    later = hooks.copy(state)
    later.play(found[0])
    return later


@models(copy.copy)
def _copy(value: Any) -> Any:
    return dispatch(_shallow_copy, value)


def _shallow_copy(value: Any) -> Any:
    method = special(value, "__copy__")
    if method is not None:
        return method()
    if special(value, "__clone__") is not None or isinstance(value, GeneratorType):
        trap("calls copy.copy() on a value that it does not suit")
    return new_like(value) if is_object(value) else value
