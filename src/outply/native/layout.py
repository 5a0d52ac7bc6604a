"""Where each field of a state lies in memory."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from outply import fields
from outply.game import Game
from outply.native import shapes
from outply.native.refusal import NUMBERS_ONLY, Refusal
from outply.native.shapes import Shape
from outply.native.survey import Survey

_SAMPLE_PLIES = 4


@dataclass
class Usage:
    """What the rules do with their fields. The compiler finds it out and the cache keeps it."""

    written: list[str] = field(default_factory=list)
    """Lists and arrays that the rules change. The others are kept once, not in every state."""
    widened: dict[str, str] = field(default_factory=dict)
    """Fields that come to hold a wider kind of number than they start with."""


@dataclass(frozen=True)
class Slot:
    shape: Shape
    offset: int
    shared: bool
    """Whether the offset counts from the shared block instead of from the state."""


def field_shapes(state: Game, survey: Survey) -> dict[str, Shape]:
    """The shape of each field that the rules read and that is not compiled in as a constant."""
    found = {}
    lists_seen: set[int] = set()
    for name, value in vars(state).items():
        if name != "turn" and (name not in survey.names or name in state._final_fields):
            continue
        try:
            if isinstance(value, set | range | frozenset):
                raise Refusal(f"holds a {type(value).__name__}", NUMBERS_ONLY)
            found[name] = shapes.shape_of(value)
            for inner in _lists_in(value):
                if id(inner) in lists_seen:
                    raise Refusal(
                        "holds one list in two places, so a change to either shows in both",
                        "Make each list apart: [[0] * 3 for _ in range(3)], not [[0] * 3] * 3.",
                    )
                lists_seen.add(id(inner))
        except Refusal as refusal:
            defined = survey.where_defined(name)
            where = f", set on line {defined[1]}," if defined else ""
            place = survey.where_used(name) or defined
            raise Refusal(
                f"field {name!r}{where} {refusal.reason}", refusal.remedy, place
            ) from None
    return found


def _lists_in(value: Any) -> Iterator[list[Any]]:
    if isinstance(value, list):
        yield value
        if value and isinstance(value[0], list):
            for item in value:
                yield from _lists_in(item)


def _a_little_later(state: Game) -> dict[str, Any]:
    """The fields after a few moves."""
    later = state.copy()
    with contextlib.suppress(Exception):  # A search reports faults in the rules, with their moves.
        for _ in range(_SAMPLE_PLIES):
            if not later.is_over():
                later.play(next(iter(later.moves())))
    return vars(later)


def fields_seen_to_change(state: Game) -> list[str]:
    """The fields that a few moves change. There may be more."""
    now, later = vars(state), _a_little_later(state)
    return [name for name in now if fields.freeze(now[name]) != fields.freeze(later.get(name))]


def first_guess(state: Game, found: dict[str, Shape]) -> Usage:
    """What a few moves show. The compiler corrects whatever they miss."""
    changing = [name for name in fields_seen_to_change(state) if name in found]
    usage = Usage([name for name in changing if not found[name].is_ragged])
    for name, value in _a_little_later(state).items():
        with contextlib.suppress(Refusal):
            if name in found and shapes.shape_of(value) == found[name].widened("float"):
                usage.widened[name] = "float"
    return usage


class Layout:
    """A state is its changing fields, then the address of a block that holds the others."""

    def __init__(self, found: dict[str, Shape], usage: Usage) -> None:
        self.slots: dict[str, Slot] = {}
        self.own_words = self.shared_words = 0
        for name, shape in found.items():
            if name in usage.widened:
                shape = shape.widened(usage.widened[name])
            shared = shape.kind in ("list", "array") and name not in usage.written
            self.slots[name] = Slot(shape, self.shared_words if shared else self.own_words, shared)
            if shared:
                self.shared_words += max(shape.words, 1)
            else:
                self.own_words += shape.words
        self.state_words = self.own_words + (self.shared_words > 0)

    def own_part(self, state: Game) -> list[int]:
        return self._pack(state, [0] * self.own_words, shared=False)

    def shared_part(self, state: Game) -> list[int]:
        return self._pack(state, [0] * self.shared_words, shared=True)

    def _pack(self, state: Game, words: list[int], *, shared: bool) -> list[int]:
        values = vars(state)
        for name, slot in self.slots.items():
            if slot.shared == shared:
                shapes.write(values[name], slot.shape, words, slot.offset)
        return words
