"""Python's side of `lib.kernel`: the arrays of states and moves, the key codec and the context."""

import array
import ctypes
import itertools
import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Any, cast

from outply.core import fields
from outply.core.game import Game
from outply.core.history import History
from outply.native.compiler.lib.accumulators import ACCUMULATOR_WORDS
from outply.native.compiler.lib.caching import CACHE_WORDS
from outply.native.compiler.lib.copying import MEMO_WORDS
from outply.native.compiler.lib.intrinsics import SCRATCH_WORDS, Context
from outply.native.compiler.lib.kernel import CODEC_WORDS, HEADER_WORDS
from outply.native.compiler.typing.image import Image, Misfit, Reader, relocated
from outply.native.compiler.typing.types import UNBOUND, Marker, Object, Type
from outply.native.compiler.typing.values import attributes_of, has_only_attributes, wrapped
from outply.native.primitives import States, Words
from outply.native.record import address_of, native_class, new_words

ARENA_WORDS = 8 << 20
_LIST_BITS, _NUMBER_BITS = 2, 16
_local = threading.local()


def context() -> Any:
    """This thread's."""
    if not hasattr(_local, "context"):
        made: Any = native_class(Context)()
        size = ACCUMULATOR_WORDS + ARENA_WORDS + MEMO_WORDS + SCRATCH_WORDS + CACHE_WORDS
        made.memory = new_words(size, is_sparse=True)
        made.accumulators = address_of(made.memory)
        made.arena = made.accumulators + 8 * ACCUMULATOR_WORDS
        made.memo = made.arena_end = made.arena + 8 * ARENA_WORDS
        made.cache = made.scratch_end = made.memo + 8 * (MEMO_WORDS + SCRATCH_WORDS)
        _local.context = made
    return _local.context


def agrees(compiled: Any, own: Any, met: frozenset[int] = frozenset()) -> bool:
    """Whether a value that was read back is Python's own, leaving aside what cannot be read."""
    if isinstance(compiled, Marker) or id(own) in met:
        return True
    if type(compiled) is not type(own):
        return False
    met |= {id(own)}
    if isinstance(own, History):
        compiled, own = compiled.tolist(), own.tolist()
    elif isinstance(own, dict):
        compiled, own = list(compiled.items()), list(own.items())
    elif has_only_attributes(type(own)):
        compiled, own = (sorted(attributes_of(each).items()) for each in (compiled, own))
    if isinstance(own, list | tuple):
        return len(compiled) == len(own) and all(map(agrees, compiled, own, itertools.repeat(met)))
    if fields.is_array(own) or isinstance(own, float):
        return repr(fields.as_literal(compiled)) == repr(fields.as_literal(own))  # It may be NaN.
    return bool(fields.freeze(wrapped(compiled)) == fields.freeze(wrapped(own)))


def as_words(numbers: Sequence[int]) -> memoryview:
    return memoryview(array.array("q", numbers or [0]))


class SlotArray:
    """`pack` gives a slot's words, for an address. `unpack` reads the slot at one."""

    def __init__(
        self,
        count: int,
        stride: int,
        pack: Callable[[Any, int], list[int]],
        unpack: Callable[[int], Any],
    ) -> None:
        self.words = new_words(HEADER_WORDS + count * stride)
        self.words[0] = self._stride = stride
        self._pack, self._unpack, self._start = pack, unpack, address_of(self.words)
        self._given: dict[int, list[int]] = {}
        """An `Address` among these words keeps its memory alive."""

    def address(self, index: int) -> int:
        return self._start + 8 * (HEADER_WORDS + index * self._stride)

    def __getitem__(self, index: int) -> Any:
        return self._unpack(self.address(index))

    def __setitem__(self, index: int, value: Any) -> None:
        words, at = self._pack(value, self.address(index)), HEADER_WORDS + index * self._stride
        self.words[at : at + len(words)] = as_words(words)[: len(words)]
        self._given[index] = words


class IntArray(SlotArray):
    """For moves that are ints of one word, nearly all of which need no converting."""

    def __getitem__(self, index: int) -> Any:
        word = self.words[HEADER_WORDS + index]
        return word if word >= 0 else super().__getitem__(index)

    def __setitem__(self, index: int, value: Any) -> None:
        if type(value) is int and 0 <= value < 1 << 63:
            self.words[HEADER_WORDS + index] = value
        else:
            super().__setitem__(index, value)


class StateLayout:
    """Raises Misfit if the state is not of the type that the code was compiled for."""

    def __init__(
        self,
        held: Object,
        tags: dict[Hashable, int],
        changing: Sequence[str],
        state: Game,
        fields_of: Callable[[Game], dict[str, Any]],
    ) -> None:
        self._type, self._tags, self._fields_of = held, tags, fields_of
        self._offsets, self.size = held.offsets()
        self.changing = [name for name in held.fields if name in changing]
        # The fields that never change are laid out once, and all states point to them.
        self._settings = [name for name in held.fields if name not in changing]
        image, words, self.settings_key = self._settings_of(state)
        self._shared, self._given = new_words(len(image.words) + 1), image.words
        self._shared[:-1] = as_words(image.located(address_of(self._shared)))[: len(image.words)]
        self._settled = {x: relocated(words[x], address_of(self._shared)) for x in words}
        self._rows: dict[str, int] = {}
        """The lengths of the lists of ints that lie among the state's words just as they are."""
        first, own = self.image(state).words, vars(state)
        for name in self.changing:
            row, at = _as_row(own.get(name), state), self._offsets[name]
            if row and name in held.embeds and row == first[at : at + held.size_of(name)]:
                self._rows[name] = len(row)

    def _settings_of(self, state: Game) -> tuple[Image, dict[str, list[int]], tuple[int, ...]]:
        image, own = Image(self._tags, is_unsigned=state.unsigned_ints), vars(state)
        kinds = self._type.fields
        words = {x: image.words_of(own.get(x, UNBOUND.value), kinds[x]) for x in self._settings}
        return image, words, tuple(itertools.chain(image.words, *words.values()))

    def has_settings_of(self, state: Game) -> bool:
        return not self._settings or self._settings_of(state)[2] == self.settings_key

    def size_of(self, name: str) -> int:
        return self._type.size_of(name)

    def image(self, state: Game, header: Sequence[int] = ()) -> Image:
        """The state's own words, a header, and then all that it points to."""
        image, own = Image(self._tags, is_unsigned=state.unsigned_ints), self._fields_of(state)
        if not own.keys() <= self._offsets.keys():
            raise Misfit
        image.reserve(state, self._type, self.size)
        image.words += header
        for name, at in self._offsets.items():
            words = self._settled.get(name)
            if words is None and name in self._rows:
                words = _as_row(own.get(name), state)
                if words is None or len(words) != self._rows[name]:
                    raise Misfit
                image.embed(own[name], self._type.fields[name])
            elif words is None:
                words = image.field_words(own.get(name, UNBOUND.value), self._type, name)
            image.words[at : at + len(words)] = words
        return image

    def read(self, reader: Reader, slot: int, name: str) -> Any:
        return reader.field(slot + 8 * self._offsets[name], self._type, name)


def _as_row(value: Any, state: Game) -> list[int] | None:
    """The words of a list of ints."""
    if type(value) is not list or {*map(type, value)} != {int}:
        return None
    if max(value) >> 63 > 0 and state.unsigned_ints:
        value = list(map(wrapped, value))
    return value if min(value) >= -(1 << 63) and max(value) < 1 << 63 else None


def move_image(move: Any, held: Type, tags: dict[Hashable, int], is_unsigned: bool) -> Image:
    image = Image(tags, is_unsigned=is_unsigned)
    image.words = [0] * len(held.words)
    image.words[: len(held.words)] = image.words_of(move, held)
    return image


class KeyPlan:
    """The codec of `lib.kernel`. A key is some fields of ints, packed, and then bytes for the rest.

    Each of those fields starts with a few bits for each of its words. A state that does not fit
    stops the search, which widens the key and carries on, so a key never stands for two states.
    The codec's words are the size of the packed part, that of the rest, and the size that the rest
    was last found to need. Then comes the plan for packing.
    """

    def __init__(self, sizes: list[int], state_words: Sequence[int], rest: int) -> None:
        self._sizes, self._count = sizes, sum(sizes)
        self._bits = [_LIST_BITS if size > 1 else _NUMBER_BITS for size in sizes]
        self.words = new_words(CODEC_WORDS + 4 * self._count)
        self.words[1] = rest
        self._fit(state_words)

    def write(self, state: Game, keys: Words, at: int) -> bool:
        raise NotImplementedError("only compiled code writes these keys")

    def widen(self, states: States, slot: int) -> None:
        if (needed := self.words[2]) > self.words[1]:
            self.words[1] = needed + needed // 4
        self._fit(first_words(states, slot, self._count))

    def _fit(self, state_words: Sequence[int]) -> None:
        plan, count = self.words, self._count
        first, used, words = 0, 64, 0
        for field, size in enumerate(self._sizes):
            end, bits = first + size, self._bits[field]
            for at in range(first, end):
                while bits < 64 and (state_words[at] + _bias(bits)) >> bits:
                    bits *= 2
            self._bits[field] = bits
            for at in range(CODEC_WORDS + first, CODEC_WORDS + end):
                if used + bits > 64:
                    words, used = words + 1, 0
                plan[at], plan[count + at] = _bias(bits), used
                plan[2 * count + at] = -1 << bits if bits < 64 else 0
                plan[CODEC_WORDS + 3 * count + words - 1] = at - CODEC_WORDS + 1
                used += bits
            first = end
        self.words[0] = words
        self.size = words + self.words[1]


def first_words(states: States, slot: int, count: int) -> Sequence[int]:
    return (ctypes.c_int64 * count).from_address(cast(SlotArray, states).address(slot))[:]


def _bias(bits: int) -> int:
    """A quarter of the range goes to negative numbers, so that two bits hold -1 to 2."""
    return 1 << (bits - 2) if bits < 64 else 0


ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)
"""Takes a context and a record, and returns a status."""
