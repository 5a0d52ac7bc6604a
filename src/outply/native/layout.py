"""The memory layout of a compiled state."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from outply.core import fields, random_play
from outply.core.game import Game
from outply.core.history import History
from outply.native import capacities, history_words, marshalling, shapes
from outply.native.capacities import Capacities
from outply.native.reachability import RulesAnalysis
from outply.native.refusal import PLAIN_DATA, Refusal
from outply.native.shapes import Shape

_FEW_PLIES, _SAMPLE_PLIES = 4, 300


@dataclass
class Usage:
    """What the rules do with their fields. Play shows most of it, and the compiler the rest."""

    written: list[str]
    """Lists and arrays that the rules change. The others are kept once, not in every state."""
    capacities: Capacities
    move: Shape | None


@dataclass(frozen=True)
class Slot:
    shape: Shape
    offset: int
    shared: bool
    """Whether the offset counts from the shared block instead of from the state."""


def field_values(state: Game) -> dict[str, Any]:
    """The fields as compiled code holds them."""
    return shapes.signed(vars(state)) if state.unsigned_ints else vars(state)


def field_shapes(state: Game, rules: RulesAnalysis) -> dict[str, Shape]:
    """The shape of each field that the rules read and that is not compiled in as a constant."""
    found = {}
    lists_seen: set[int] = set()
    for name, value in field_values(state).items():
        if name != "turn" and (name not in rules.names or name in state._final_fields):
            continue
        try:
            if isinstance(value, set | range | frozenset):
                raise Refusal(f"holds a {type(value).__name__}", PLAIN_DATA)
            found[name] = shapes.shape_of(value)
            if found[name].kind == "tuple" and found[name].words > shapes.MAX_TUPLE_LENGTH:
                found[name] = shapes.as_list(found[name])
            for inner in _lists_in(value):
                if id(inner) in lists_seen:
                    raise Refusal(
                        "holds one list in two places, so a change to either shows in both",
                        "Make each list apart: [[0] * 3 for _ in range(3)], not [[0] * 3] * 3.",
                    )
                lists_seen.add(id(inner))
        except Refusal as refusal:
            defined = rules.where_defined(name)
            where = f", set on line {defined[1]}," if defined else ""
            place = rules.where_used(name) or defined
            reason = f"field {name!r}{where} {refusal.reason}"
            raise Refusal(reason, refusal.remedy, place) from None
    return found


def _lists_in(value: Any) -> Iterator[Any]:
    if isinstance(value, list | dict | History):
        yield value
    if isinstance(value, list | dict | tuple):
        items = marshalling.items_of(value)
        if not {list, dict, tuple}.isdisjoint(map(type, items)):
            for item in items:
                yield from _lists_in(item)


def fields_seen_to_change(state: Game) -> list[str]:
    """The fields that a few moves change. There may be more."""
    later = state
    for later, _ in random_play.sample(state, _FEW_PLIES):  # noqa: B007
        pass
    before, after = vars(state), vars(later)
    return [x for x in before if fields.key_of(before[x]) != fields.key_of(after.get(x))]


def first_guess(
    state: Game, rules: RulesAnalysis, found: dict[str, Shape], known: Capacities
) -> Usage:
    """What random play shows. The compiler corrects whatever it misses."""
    seen: dict[str, dict[Any, Any]] = {name: {} for name in found}
    moves: set[Shape] = set()
    for later, legal in random_play.sample(state, _SAMPLE_PLIES):
        held = field_values(later)
        for name, values in seen.items():
            value = held.get(name)
            longest = max(capacities.MAX_CAPACITY, found[name].length or 0)
            if isinstance(value, list | tuple) and len(value) > longest:
                raise capacities.too_long(name, rules.where_used(name))
            key = fields.key_of(value)
            if key not in values:
                values[key] = fields.clone(value, {})
        with contextlib.suppress(Refusal):
            moves.update(map(shapes.shape_of, legal[:2] + legal[-2:]))
    usage = Usage([name for name, values in seen.items() if len(values) > 1], dict(known), None)
    for name in usage.written:
        room = capacities.observed(name, list(seen[name].values()))
        # A field that is None at times must get the same layout whatever it holds now.
        varies = len({_kind_of(value) for value in seen[name].values()}) > 1
        if room and name not in known and (varies or room.fitted(found[name]) != found[name]):
            usage.capacities[name] = room
    with contextlib.suppress(Refusal):
        move = functools.reduce(shapes.common, moves, shapes.EMPTY)
        usage.move = as_move(move) if moves else None
    return usage


def _kind_of(value: Any) -> Shape | None:
    with contextlib.suppress(Refusal):
        return shapes.shape_of(value)
    return None


def as_move(shape: Shape) -> Shape:
    if shape.rank or shape.holds("float") or shape.kind == "array":
        raise Refusal(
            "the moves differ in shape, or hold floats or lists",
            "Use ints, fixed strings, or tuples of one length. None may stand for a pass.",
        )
    parts = tuple(map(as_move, shape.parts))
    return shapes.INT if shape.kind == "bool" else Shape(shape.kind, parts)


class Layout:
    """A state is its changing fields, then whichever of these it needs: the address of a block that
    holds its other fields, those of its weights, its network and its encoding, and a segment for
    each history.
    """

    def __init__(self, found: dict[str, Shape], written: list[str], rules: RulesAnalysis) -> None:
        self.alphabet = rules.alphabet
        self.slots: dict[str, Slot] = {}
        self.own_words = self.shared_words = 0
        for name, shape in found.items():
            shared = shape.kind in ("list", "dict", "array") and name not in written
            self.slots[name] = Slot(shape, self.shared_words if shared else self.own_words, shared)
            if shared:
                self.shared_words += max(shape.words, 1)
            else:
                self.own_words += shape.words
        self.weights_at = self.own_words + (self.shared_words > 0)
        self.network_at = self.weights_at + rules.uses_weights
        self.state_words = self.copied_words = self.network_at + 2 * rules.uses_network
        self.segments: dict[str, int] = {}
        for name in (name for name, shape in found.items() if shape.kind == "history"):
            self.segments[name] = self.state_words
            self.state_words += history_words.SEGMENT_WORDS

    def pack(self, state: Game, *, shared: bool = False) -> list[int]:
        """The words of a state's own fields, or else those of the shared block."""
        block = [0] * (self.shared_words if shared else self.own_words)
        values = field_values(state)
        for name, slot in self.slots.items():
            if slot.shared == shared:
                marshalling.write(values[name], slot.shape, block, slot.offset, self.alphabet)
        return block
