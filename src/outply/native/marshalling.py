"""Marshalling of values to and from the words that their shapes describe."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from outply.native import history_words, symbols
from outply.native.primitives import float_to_bits
from outply.native.refusal import Refusal
from outply.native.shapes import Shape
from outply.native.symbols import Alphabet

Symbols = Callable[[], Alphabet]
"""A game of numbers alone never needs its alphabet to be worked out."""


def write(value: Any, shape: Shape, words: list[int], at: int, alphabet: Symbols) -> None:
    """Lay a value out from `words[at]`, among zeros. Ragged lists are appended to `words`."""
    if shape.kind in ("int", "bool"):
        words[at] = int(value)
    elif shape.kind == "float":
        if not isinstance(value, float) and abs(int(value)) > 1 << 53:
            raise Refusal("an int beyond 2**53 stands beside floats", "Make it a float.")
        words[at] = float_to_bits(float(value))
    elif shape.kind == "mixed":
        words[at] = alphabet().word(value)
    elif shape.kind == "history":
        words[at] = history_words.digest_of(value)
    elif shape.kind == "array":
        data = np.ascontiguousarray(value, shape.dtype).tobytes().ljust(shape.words * 8, b"\0")
        words[at : at + shape.words] = np.frombuffer(data, np.int64).tolist()
    elif shape.kind == "optional":
        if value is not None and type(symbols.plain(value)) is not tuple:
            raise Refusal(f"{value!r:.40} stands in place of a tuple", "Only None can do that.")
        if value is not None:
            words[at] = 1
            write(value, shape.item, words, at + 1, alphabet)
    elif shape.kind == "tuple":
        for part, part_shape in zip(items_of(value), shape.parts, strict=True):
            write(part, part_shape, words, at, alphabet)
            at += part_shape.words
    else:
        items, stride = items_of(value), shape.item.words
        if len(items) > (shape.capacity or shape.length or len(items)):
            raise Refusal("a list is longer than the rules were seen to make it")
        if shape.capacity:
            words[at], at = len(items), at + 1
        elif shape.length is None:
            words[at : at + 2] = len(words) - at, len(items)
            at = len(words)
            words.extend([0] * (len(items) * stride))
        for index, item in enumerate(items):
            write(item, shape.item, words, at + index * stride, alphabet)


def items_of(value: Any) -> Any:
    if type(value) is dict:
        return value.values()
    is_collection = isinstance(value, list | tuple | range | set | frozenset)
    return value if is_collection else symbols.plain(value)


def to_words(value: Any, shape: Shape, alphabet: Symbols) -> list[int]:
    words = [0] * shape.words
    write(value, shape, words, 0, alphabet)
    return words


def read(words: Iterator[int], shape: Shape, alphabet: Symbols) -> Any:
    """A move in its plain form, or a flat list of whole numbers."""
    if shape.kind == "tuple":
        return tuple(read(words, part, alphabet) for part in shape.parts)
    if shape.kind == "list":
        length = next(words) if shape.capacity else shape.length or 0
        return list(itertools.islice(words, length))
    word = next(words)
    if shape.kind == "optional":
        value = read(words, shape.item, alphabet)
        return value if word else None
    return alphabet().value(word) if shape.kind == "mixed" else word
