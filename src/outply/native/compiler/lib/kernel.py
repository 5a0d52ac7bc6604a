"""What kernels stand on: the arrays of states and moves, and the primitives that use them.

Each slot of an array holds one value and all that it points to. The rules make their new objects in
the arena. If they leave one in the state, the whole state is copied into its slot's other half.
"""

from typing import Any

from outply.core import hooks
from outply.core.game import defines
from outply.native import primitives
from outply.native.compiler.lib import copying, keys
from outply.native.compiler.lib.copying import MEMO_WORDS, clone, forget, memo_entry
from outply.native.compiler.lib.intrinsics import (
    COPYING,
    IN_ARENA,
    IN_MOVE,
    IN_STATE,
    SEARCHING,
    ByValue,
    Pointer,
    address,
    context,
    fence,
    fold,
    has_pointers,
    is_noted,
    layout,
    mapped,
    mark_line,
    models,
    new_like,
    note,
    object_at,
    shared,
    size_of,
    unchecked,
    visit_unpacked,
)

HEADER_WORDS = 8
"""Of an array. The first is the size of a slot."""
SLOT_HEADER_WORDS = 2
"""They follow a state that points to other objects: the size of each half, and which is in use."""
CODEC_WORDS = 3
_MOVE_ARENA_BYTES = 1 << 20


@shared
@unchecked
def enter(kernel: Any, record: Any) -> None:
    own = context()
    own.top, own.end, own.is_dirty, own.filling = own.arena, own.arena_end, 0, IN_ARENA
    own.scratch, own.hashing, own.offered = own.memo + MEMO_WORDS, 0, 0
    own.stack_floor = primitives.stack_address() - own.stack_bytes
    kernel(record)


@shared
def learn_moves(_: Any) -> None:
    """Never run. It gives moves their type, whichever of the rules the kernels call."""
    primitives.list_moves(Slot(context().top), Moves(context().top), 0, 1)


def release(mark: Pointer) -> None:
    """Free the arena from there on. LLVM drops this where it sees that nothing was made."""
    if address(context().top) != address(mark):
        fence()
        context().top = mark


def _fill(first: Pointer, end: Pointer, filling: int, how: int = copying.VERBATIM) -> Pointer:
    """Make new objects in a slot, until `_resume` is given the result."""
    own = context()
    top, own.top, own.end, own.filling = own.top, first, end, filling
    own.copying = how
    forget()
    fence()
    return top


def _resume(top: Pointer) -> None:
    own = context()
    own.top, own.end, own.filling = top, own.arena_end, IN_ARENA
    fence()


class Slot(ByValue):
    """A state, as a kernel sees it."""

    words: Pointer

    @property
    def game(self) -> Any:
        return object_at(self.words, "state")

    def __getattr__(self, name: str) -> Any:
        return getattr(self.game, name)

    def play(self, move: Any) -> None:
        mark = self.begin()
        self.game.play(move)
        self.settled(mark, None)

    def is_over(self) -> bool:
        return self.settled(self.begin(), bool(self.game.is_over()))

    def utility(self) -> Any:
        return self.settled(self.begin(), self.game.utility())

    def begin(self) -> Pointer:
        """Before each call of the rules. Returns the mark for `settled`."""
        if layout("tail"):
            context().slot = self.words
        return context().top

    def settled(self, mark: Pointer, result: Any) -> Any:
        """After each call of the rules. `mark` is where the arena's top was before it."""
        if layout("is_scattered") and context().is_dirty:
            _copy_scattered(self, self, 1 - self.words[layout("state") + 1], copying.VERBATIM)
        mark_line(SEARCHING)
        if not has_pointers(result):
            release(mark)
        return result


def _copy_scattered(source: Slot, target: Slot, half: int, how: int) -> None:
    _copy_game(source.game, source.words[layout("state")], target, half, how)


@shared
@unchecked
def _copy_game(game: Any, size: int, target: Slot, half: int, how: int) -> None:
    mark_line(COPYING)
    header = target.words + layout("state")
    first = header + (SLOT_HEADER_WORDS + half * size)
    header[0], header[1] = size, half
    top = _fill(first, first + size, IN_STATE, how)
    twin = new_like(game, target.words)
    memo_entry(game)[0] = address(twin)
    mapped(twin, clone)
    context().is_dirty = 0
    mark_line(SEARCHING)
    _resume(top)


def call_hook(hook: Any, state: Slot, *arguments: Any) -> Any:
    return state.settled(state.begin(), hook(state.game, *arguments))


class States(ByValue):
    words: Pointer

    @unchecked
    def __getitem__(self, index: int) -> Slot:
        stride = self.words[0] if layout("is_scattered") else layout("state")
        return Slot(self.words + (HEADER_WORDS + index * stride))

    def __setitem__(self, index: int, game: Any) -> None:
        _put_state(game, self, index, copying.VERBATIM)


@shared
@unchecked
def _put_state(game: Any, states: States, index: int, how: int) -> None:
    """From anywhere else than a slot."""
    target = states[index]
    if layout("is_scattered"):
        size = (states.words[0] - layout("state") - SLOT_HEADER_WORDS) // 2
        _copy_game(game, size, target, 0, how)
    else:
        new_like(game, target.words)
    if layout("tail"):
        target.words[layout("state") - layout("tail")] = 0


class Holder:
    """Of a move, or of a `table_key`."""

    value: Any


class Moves(ByValue):
    words: Pointer

    @unchecked
    def _slot(self, index: int) -> Pointer:
        return self.words + (HEADER_WORDS + index * (layout("flat_move") or self.words[0]))

    @unchecked
    def __getitem__(self, index: int) -> Any:
        """A copy, which lasts until many more have been read."""
        move = object_at(self._slot(index), "move").value
        if not has_pointers(move):
            return move
        if address(context().top) - address(context().arena) > _MOVE_ARENA_BYTES:
            release(context().arena)
        return copying.copied(move, copying.VERBATIM)

    def __setitem__(self, index: int, move: Any) -> None:
        slot = self._slot(index)
        holder = object_at(slot, "move")
        if has_pointers(move):
            top = _fill(slot + size_of(holder), slot + self.words[0], IN_MOVE)
            move = clone(move)
            _resume(top)
        holder.value = move


@models(primitives.copy_state)
def _copy_state(states: States, source: int, target: int) -> Slot:
    if (layout("is_scattered") or layout("tail")) and source == target:
        return states[target]
    return _copy_across(states, source, states, target)


@models(primitives.copy_across)
def _copy_across(sources: States, source: int, targets: States, target: int) -> Slot:
    if not layout("is_scattered"):
        new_like(sources[source].game, targets[target].words)
    else:
        shares = fold(defines, type(sources[source].game), "copy")
        how = copying.VERBATIM if shares else copying.AS_A_STATE
        _copy_scattered(sources[source], targets[target], 0, how)
    if layout("tail"):
        targets[target].words[layout("state") - layout("tail")] = 0
    return targets[target]


@models(primitives.list_moves)
@shared
def _list_moves(state: Slot, moves: Moves, first: int, end: int) -> Any:
    return _listed(lambda game: game.moves(), state, moves, first, end)


@models(primitives.list_candidates)
@shared
def _list_candidates(state: Slot, moves: Moves, first: int, end: int) -> Any:
    if not fold(defines, type(state.game), "candidate_moves"):
        return primitives.list_moves(state, moves, first, end)
    return _listed(hooks.candidate_moves, state, moves, first, end)


@models(primitives.list_tactics)
@shared
def _list_tactics(state: Slot, moves: Moves, first: int, end: int) -> Any:
    return _listed(hooks.tactical_moves, state, moves, first, end)


@unchecked
def _listed(rule: Any, state: Slot, moves: Moves, first: int, end: int) -> Any:
    """The slots are offered as a list's room, unless a state or a generator could keep it."""
    own, mark, gives_others = context(), state.begin(), Holder()
    is_offered = not (layout("is_scattered") or is_noted(gives_others))
    if is_offered:
        own.offer, own.offered = moves._slot(first), end - first
        fence()
    found = rule(state.game)
    if is_offered:
        own.offered = 0
        fence()
    if not isinstance(found, list):
        note(gives_others)
        return state.settled(mark, primitives._write_moves(found, moves, first, end))
    note(found)
    is_in_place = address(found.items) == address(moves._slot(first))
    for at in range(0 if is_in_place or found.length > end - first else found.length):
        moves[first + at] = found.items[at]
    return state.settled(mark, min(found.length, end + 1 - first))


@models(primitives.write_playout_move)
def _write_playout_move(state: Slot, roll: int, moves: Moves, slot: int) -> None:
    if fold(defines, type(state.game), "playout_move"):
        mark = state.begin()
        moves[slot] = hooks.playout_move(state.game, roll)
        state.settled(mark, None)


@models(primitives.key_size)
def _key_size(words: int) -> int:
    return layout("flat_key") or words


@models(primitives.write_key)
@unchecked
def _write_key(codec: Pointer, state: Slot, words: Pointer, at: int) -> bool:
    """See `slots.KeyPlan` for the codec."""
    mark = state.begin()
    if not fold(defines, type(state.game), "table_key"):
        fits = not layout("packed") or _pack(codec + CODEC_WORDS, state.words, words + at)
        if layout("has_unpacked"):
            keys.begin()
            visit_unpacked(state.game, keys.write)
            fits &= _copy_key(codec, words + at)
        return fits
    key = hooks.table_key(state.game)
    if layout("flat_key"):
        object_at(words + at, "key").value = key
        fence()
        return state.settled(mark, True)
    keys.begin()
    keys.write(key)
    return state.settled(mark, _copy_key(codec, words + at))


@unchecked
def _pack(plan: Pointer, source: Pointer, target: Pointer) -> bool:
    """A plan has a bias, a shift and a mask for each word, and then the end of each key word."""
    count = layout("packed")
    spilled = start = at = 0
    while start < count:
        word, end = 0, plan[3 * count + at]
        for index in range(start, end):
            value = source[index] + plan[index]
            word |= value << (plan[count + index] & 63)
            spilled |= value & plan[2 * count + index]
        target[at] = word
        start, at = end, at + 1
    return spilled == 0


@shared
@unchecked
def _copy_key(codec: Pointer, target: Pointer) -> bool:
    written, count = keys.end()
    target, room = target + codec[0], codec[1]
    for index in range(room):
        target[index] = written[index] if index < count else 0
    if count > room:
        codec[2] = count
    return count <= room


def key_of(value: Any, write: Any) -> tuple[Pointer, int]:
    keys.begin()
    write(value)
    return keys.end()


@models(primitives.same_state)
def _same_state(states: States, one: int, other: int) -> bool:
    first, count = key_of(states[one].game, keys.write)
    context().top = first + count
    second, other_count = key_of(states[other].game, keys.write)
    is_same = count == other_count and all(first[at] == second[at] for at in range(count))
    context().top = first
    return is_same
