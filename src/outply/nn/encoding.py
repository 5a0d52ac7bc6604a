"""The default encoding of a game for a network: its fields as inputs, its moves as outputs.

Both are chosen from random play. Compiled code has a twin of the reading in `lib.networks`.
"""

import collections
import dataclasses
import enum
import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from outply.core import fields

Term = tuple[int, float]
"""An input's place, and its amount."""

MAX_NESTING = 4
_MOST_CHOICES = 48
_LARGEST_AMOUNT = 1 << 12
_HASH_LIKE_BITS = 20


@dataclass(frozen=True)
class Field:
    """Each of its cells has one input for each choice, one for its size, and one for each bit."""

    name: str
    lengths: tuple[int, ...]
    choices: tuple[Any, ...]
    scale: float
    bits: int

    @property
    def cell_inputs(self) -> int:
        return len(self.choices) + 1 + self.bits

    def paths(self) -> Iterator[tuple[int, ...]]:
        return itertools.product(*map(range, self.lengths))

    def terms(self, cell: Any, first: int) -> Iterator[Term]:
        if cell in self.choices:
            yield first + self.choices.index(cell), 1.0
        first += len(self.choices)
        if isinstance(cell, int | float) and self.scale and cell:
            yield first, cell * self.scale
        if isinstance(cell, int):
            yield from ((first + 1 + bit, 1.0) for bit in range(self.bits) if cell >> bit & 1)


@dataclass(frozen=True)
class Encoding:
    fields: tuple[Field, ...] = ()
    moves: tuple[Any, ...] = ()
    """Each has an output. All other moves share the output before the first."""

    @property
    def inputs(self) -> int:
        return sum(math.prod(field.lengths) * field.cell_inputs for field in self.fields)

    def cells(self) -> Iterator[tuple[Field, tuple[int, ...], int]]:
        """Each cell's field, its indexes and the place of its first input."""
        first = 0
        for field in self.fields:
            for path in field.paths():
                yield field, path, first
                first += field.cell_inputs

    def terms(self, state: Any) -> Iterator[Term]:
        found = {field.name: dict(cells_of(vars(state).get(field.name))) for field in self.fields}
        for field, path, first in self.cells():
            if path in found[field.name]:
                yield from field.terms(found[field.name][path], first)

    def output_of(self, move: Any) -> int:
        return self.outputs.get(literal(move), 0)

    @functools.cached_property
    def outputs(self) -> dict[Any, int]:
        return {move: place for place, move in enumerate(self.moves, 1)}


def literal(value: Any) -> Any:
    """A cell or a move as JSON can hold it, but with tuples."""
    if isinstance(value, enum.Enum):
        is_plain = isinstance(value, int | str)
        return value.value if is_plain else f"{literal(type(value))}.{value.name}"
    if isinstance(value, type):
        return f"<{value.__name__}>"
    if dataclasses.is_dataclass(value):
        parts = (getattr(value, each.name) for each in dataclasses.fields(value))
        return *map(literal, parts), literal(type(value))
    if isinstance(value, tuple | list):
        return tuple(map(literal, value))
    value = fields.as_literal(value)
    return value if isinstance(value, int | float | str | None) else literal(type(value))


def cells_of(value: Any, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Any]]:
    """The numbers and symbols in a field, each with its indexes."""
    value = value.tolist() if hasattr(value, "dtype") else value
    if isinstance(value, list | tuple | dict):
        if len(path) < MAX_NESTING:
            for index, item in enumerate(value.values() if isinstance(value, dict) else value):
                yield from cells_of(item, (*path, index))
    elif isinstance(value, int | float | str | enum.Enum | None):
        yield path, literal(value)


def field_of(name: str, values: Sequence[Any]) -> Field | None:
    """For a field's values, move after move. None if they tell nothing."""
    samples = [dict(cells_of(value)) for value in values]
    rank = max((len(path) for sample in samples for path in sample), default=0)
    samples = [{path: x for path, x in sample.items() if len(path) == rank} for sample in samples]
    if all(sample == samples[0] for sample in samples) or _is_hash(samples):
        return None
    paths = {path for sample in samples for path in sample}
    counts = collections.Counter(cell for sample in samples for cell in sample.values())
    numbers = [cell for cell in counts if isinstance(cell, int | float) and abs(cell) < math.inf]
    is_whole = all(isinstance(number, int) for number in numbers)
    has_choices = is_whole and len(counts) <= _MOST_CHOICES
    ranked = [cell for cell, _ in counts.most_common() if has_choices or isinstance(cell, str)]
    is_always_there = all(len(sample) == len(paths) for sample in samples)
    largest = max(map(abs, numbers), default=0)
    has_size = len(numbers) > 3 and (largest < _LARGEST_AMOUNT or not is_whole)
    return Field(
        name,
        tuple(max(indexes) + 1 for indexes in zip(*paths, strict=True)),
        # The commonest choice is told by the absence of the others, which saves most of the work.
        tuple(ranked[has_choices and is_always_there :][:_MOST_CHOICES]),
        1 / largest if has_size or (largest and not is_whole) else 0.0,
        min(int(largest).bit_length(), 64) if is_whole and not has_choices else 0,
    )


def _is_hash(samples: list[dict[tuple[int, ...], Any]]) -> bool:
    """Whether even the quietest moves change many of its bits."""
    if not all(type(sample.get(())) is int for sample in samples):
        return False
    pairs = itertools.pairwise(sample[()] for sample in samples)
    changes = sorted(filter(None, ((one ^ other).bit_count() for one, other in pairs)))
    return bool(changes[len(changes) // 10] >= _HASH_LIKE_BITS)


def commonest_moves(moves: Iterable[Any], most: int) -> tuple[Any, ...]:
    return tuple(move for move, _ in collections.Counter(map(literal, moves)).most_common(most))
