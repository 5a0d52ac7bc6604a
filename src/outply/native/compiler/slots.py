"""Python's side of `lib.kernel`: the arrays of states and moves, the key codec and the context."""

import array
import ctypes
import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from outply.core import fields
from outply.core.game import Game
from outply.native.compiler.lib import copying, kernel
from outply.native.compiler.lib.intrinsics import Context
from outply.native.compiler.lib.kernel import HEADER_WORDS
from outply.native.compiler.typing.image import Image, Misfit, Reader, relocated
from outply.native.compiler.typing.types import OPAQUE, UNBOUND, Object, Type
from outply.native.primitives import States, Words
from outply.native.record import address_of, native_class, new_words

ARENA_WORDS = 8 << 20
_local = threading.local()


def context() -> Any:
    """This thread's."""
    if not hasattr(_local, "context"):
        made: Any = native_class(Context)()
        made.memory = new_words(ARENA_WORDS + copying.MEMO_WORDS)
        made.arena = address_of(made.memory)
        made.memo = made.arena_end = made.arena + 8 * ARENA_WORDS
        _local.context = made
    return _local.context


def agrees(compiled: Any, own: Any) -> bool:
    """Whether a value that was read back is Python's own, leaving aside what cannot be read."""
    if compiled is OPAQUE.value:
        return True
    if type(compiled) is not type(own):
        return False
    if isinstance(own, list | tuple):
        return len(compiled) == len(own) and all(map(agrees, compiled, own))
    return bool(fields.freeze(compiled) == fields.freeze(own))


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
        self._pack, self._unpack = pack, unpack

    def address(self, index: int) -> int:
        return address_of(self.words) + 8 * (HEADER_WORDS + index * self._stride)

    def __getitem__(self, index: int) -> Any:
        return self._unpack(self.address(index))

    def __setitem__(self, index: int, value: Any) -> None:
        words, at = self._pack(value, self.address(index)), HEADER_WORDS + index * self._stride
        self.words[at : at + len(words)] = as_words(words)[: len(words)]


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
        image, own = Image(tags, is_unsigned=state.unsigned_ints), fields_of(state)
        self.settings = {x: own.get(x, UNBOUND.value) for x in held.fields if x not in changing}
        words = {x: image.words_of(value, held.fields[x]) for x, value in self.settings.items()}
        self._shared = new_words(len(image.words) + 1)
        self._shared[:-1] = as_words(image.located(address_of(self._shared)))[: len(image.words)]
        self._settled = {x: relocated(words[x], address_of(self._shared)) for x in words}
        self.image(state)

    def image(self, state: Game) -> Image:
        """The state's own words, and then all that it points to."""
        image, own = Image(self._tags, is_unsigned=state.unsigned_ints), self._fields_of(state)
        if not own.keys() <= self._offsets.keys():
            raise Misfit
        image.reserve(state, self._type)
        for name, at in self._offsets.items():
            words = self._settled.get(name)
            if words is None:
                words = image.words_of(own.get(name, UNBOUND.value), self._type.fields[name])
            image.words[at : at + len(words)] = words
        return image

    def read(self, slot: int, name: str) -> Any:
        at = slot + 8 * (kernel.SLOT_HEADER_WORDS + self._offsets[name])
        return Reader(self._tags).read(at, self._type.fields[name])


def move_image(move: Any, held: Type, tags: dict[Hashable, int]) -> Image:
    image = Image(tags)
    image.words = [0] * len(held.words)
    image.words[: len(held.words)] = image.words_of(move, held)
    return image


class ByteKeys:
    """The codec of `lib.kernel`. A key that is too long stops the search, which widens them all."""

    def __init__(self, size: int) -> None:
        self.words = new_words(2)
        self.size = self.words[0] = size

    def write(self, state: Game, keys: Words, at: int) -> bool:
        raise NotImplementedError("only compiled code writes these keys")

    def widen(self, states: States, slot: int) -> None:
        self.size = self.words[0] = max(self.words[1] + self.words[1] // 4, self.size + 1)


ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)
"""Takes a context and a record, and returns a status."""
