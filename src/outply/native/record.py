"""Records: the annotated classes through which Python and a kernel share their variables."""

import contextlib
import ctypes
import functools
import inspect
import mmap
from typing import Annotated, Any, TypeVar

from outply.native.primitives import KeyCodec, Moves, States, Words

Trait = Annotated[int, "the same for every call, so compiled in"]

RecordT = TypeVar("RecordT")
ARRAYS = (Words, States, Moves, KeyCodec)
_CACHE_LINE_WORDS = 8
_LEAST_MAPPED_BYTES = 1 << 22
"""Less comes from the heap, whose pages are not faulted in again at each search."""


def members(record: type) -> dict[str, Any]:
    """Each member's annotation. All but traits take one word each, in this order."""
    return {k: v for base in record.__mro__[::-1] for k, v in inspect.get_annotations(base).items()}


def new_words(count: int, *, is_sparse: bool = False) -> memoryview:
    """Zeroed words that start on a cache line. Many cost nothing until they are touched.

    They come in huge pages, which are faster, unless their use `is_sparse`.
    """
    size = 8 * (count + 2 * _CACHE_LINE_WORDS)
    if size < _LEAST_MAPPED_BYTES:
        memory = memoryview(bytearray(size))
    else:
        memory = memoryview(pages := mmap.mmap(-1, size, access=mmap.ACCESS_COPY))
        with contextlib.suppress(AttributeError, OSError):  # Only Linux has huge pages.
            pages.madvise(mmap.MADV_NOHUGEPAGE if is_sparse else mmap.MADV_HUGEPAGE)
    skip = -address_of(memory) % (8 * _CACHE_LINE_WORDS)
    return memory[skip : skip + 8 * count].cast("q")


def clear(words: memoryview) -> None:
    ctypes.memset(address_of(words), 0, words.nbytes)


def duplicate(record: RecordT) -> RecordT:
    """Another record with the same numbers, and the very same arrays."""
    kind: Any = type(record)
    twin = kind.from_buffer_copy(record) if isinstance(record, ctypes.Structure) else kind()
    vars(twin).update(vars(record))
    return twin  # type: ignore[no-any-return]


def address_of(words: memoryview) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(words))


@functools.cache
def native_class(record: type) -> type[ctypes.Structure]:
    """The record as memory that compiled code can use, with the same attributes."""
    slots: list[tuple[str, Any]] = []
    namespace: dict[str, Any] = {"_fields_": slots}
    for name, annotation in members(record).items():
        if annotation in ARRAYS:
            slots.append((f"{name}_address", ctypes.c_int64))
            namespace[name] = _array_member(name)
        elif annotation is Trait:
            namespace[name] = 0
        else:
            slots.append((name, ctypes.c_double if annotation is float else ctypes.c_int64))
    # Keeps two threads' records off one cache line.
    slots.append(("padding", ctypes.c_int64 * (2 * _CACHE_LINE_WORDS)))
    return type(record.__name__, (ctypes.Structure,), namespace)


def _array_member(name: str) -> property:
    def read(self: Any) -> Any:
        return self.__dict__[name]

    def write(self: Any, array: Any) -> None:
        self.__dict__[name] = array
        setattr(self, f"{name}_address", address_of(getattr(array, "words", array)))

    return property(read, write)
