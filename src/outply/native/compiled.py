"""The compiled backend: it runs a program as machine code."""

import ctypes
import itertools
import sys
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from outply.core import fields
from outply.core.game import Game, defines
from outply.core.mutation_guard import Guard
from outply.core.weights import weights_of
from outply.native import slots, weight_words
from outply.native.compiler.lib.intrinsics import (
    IN_ARENA,
    IN_MOVE,
    IN_STATE,
    OUT_OF_MEMORY,
    SEARCHING,
)
from outply.native.compiler.typing import description, widths
from outply.native.compiler.typing.image import Image, Misfit, Reader
from outply.native.compiler.typing.types import INT
from outply.native.machine_code import MOST_LAYOUTS, Code, CodeSource, samples
from outply.native.primitives import Halt, Moves, States, Words
from outply.native.program import Kernel, Keys, Program
from outply.native.reachability import RulesAnalysis
from outply.native.record import RecordT, address_of, native_class, new_words
from outply.native.refusal import SIMPLIFY, Outgrown, Place, Refusal, Trap
from outply.nn.network import network_of

T = TypeVar("T")

MAX_SLOT_WORDS = 1 << 17
_serials = itertools.count(1)
_AMPLE = 100 << 20, 1 << 62
_BRIEF = 128 << 10, 1 << 24
"""The bytes of stack, and the turns of `while` loops, that the rules may take in one kernel."""


def is_cached(program: Program, state: Game, rules: RulesAnalysis) -> bool:
    """Whether a backend could be had without compiling."""
    try:
        CompiledBackend(program, state, rules, may_compile=False)
    except (Refusal, LookupError) as error:
        return isinstance(error, Refusal)
    return True


class CompiledBackend:
    """Raises Refusal if the game does not compile."""

    compiled = True
    table_share = 1.0

    def __init__(
        self, program: Program, state: Game, rules: RulesAnalysis, *, may_compile: bool = True
    ) -> None:
        self.program, self.rules, self._state = program, rules, state
        self._source = CodeSource(program, state, rules)
        self._has_copy, self._has_key = (defines(type(state), x) for x in ("copy", "table_key"))
        if self._has_views(state):
            raise Refusal("two of its fields are views of one array", "Make one a property.")
        self._number, code = self._find_code(may_compile)
        self._facts, self._linker, self._sizes, self._wider_ints = code
        self._figures: dict[str, int] = self._facts["layout"]
        if not self._sizes:
            self._sizes |= self._sampled_sizes()
        self._half, self._move_room = self._sizes[IN_STATE], self._sizes[IN_MOVE]
        self._header = [0] * self._figures["tail"] + [self._half, 0] * self._figures["is_scattered"]
        self._state_stride = self._layout.size + len(self._header) + 2 * self._half
        is_unclear = self._figures["hides_stores"] or any(each.is_blocker for each in self.traps)
        self.has_fixed_lists = not (self._figures["is_scattered"] or is_unclear)
        self.move_bytes = 8 * max(1, len(self._move.words) + self._move_room)
        self.slot_bytes = 8 * self._state_stride + self.move_bytes
        address = self._linker.get_function_address
        self._entries = {each: slots.ENTRY(address(each.__name__)) for each in program.kernels}
        self._context: Any = None
        self.spare_record: Any = None
        weights = weights_of(state) if rules.uses_weights else None
        network = network_of(type(state)) if rules.uses_network else None
        self._learned = weight_words.of_weights(weights), weight_words.of_network(network)
        self._learned_at = tuple(map(address_of, self._learned))
        code_name = self._source.name(self._number), tuple(self._facts["widths"].items())
        self._origin = code_name, self._layout.settings_key, weights, network
        self._begin(state, self._layout.image(state, self._header))

    def _begin(self, state: Game, image: Image) -> None:
        self._state = self._source.state = state
        self._image, self._serial, self._failures = image, next(_serials), list[tuple[int, int]]()
        changing, seen = self._layout.changing, self._facts["seen_to_change"]
        settings = self._has_key and self.rules.settings(state, changing, seen)
        self.identity: Hashable = self._origin, settings

    def serve(self, state: Game) -> bool:
        """Turn to another state under the same rules. False if it needs a backend of its own."""
        try:
            if self._has_views(state) or not self._layout.has_settings_of(state):
                return False
            self._begin(state, self._layout.image(state, self._header))
        except Misfit:
            return False
        return True

    def _has_views(self, state: Game) -> bool:
        """Compiled copies would part them, where the game's own may keep them together."""
        if not (self._has_copy and "numpy" in sys.modules):
            return False
        own = self._source.fields_of(state).values()
        return Guard([x for x in own if not fields.is_part_of_rules(x)]).has_views()

    def _find_code(self, may_compile: bool) -> tuple[int, Code]:
        for number in range(MOST_LAYOUTS):
            known = self._source.recall(number)
            if known is None and not may_compile:
                raise LookupError
            code = known or self._source.compile(number)
            if code.wider_ints:
                code = self._source.compile(number, dict(code.wider_ints))
            try:
                self._adopt(code.facts)
            except Misfit:
                if known is None:
                    break
            else:
                return number, code
        raise Refusal("its fields hold values that cannot be laid out", "Keep them to plain data.")

    def _adopt(self, facts: dict[str, Any]) -> None:
        if "refusal" in facts:
            raise Refusal(*facts["refusal"])
        (held, holder, *_), self._tags = description.restore(facts["types"], self._source.names)
        self._layout = slots.StateLayout(
            held, self._tags, facts["changing"], self._state, self._source.fields_of
        )
        self.traps = [Trap.from_data(each) for each in facts["traps"]]
        self._blockers = [Trap.from_data(each) for each in facts["blockers"]]
        if "value" not in holder.fields:
            raise self._refusal(None, "moves() never gives a move")
        self._move = holder.fields["value"]

    def _sampled_sizes(self) -> dict[int, int]:
        def measure(state: Game, moves: list[Any]) -> tuple[int, int]:
            try:
                images = [self._move_image(move) for move in moves]
                own = len(self._layout.image(state).words) - self._layout.size
            except Misfit:  # Compiled code would have stopped before it came so far.
                return 0, 0
            return own, max((len(x.words) - len(self._move.words) for x in images), default=0)

        is_flat = self._figures["flat_move"] and not self._figures["is_scattered"]
        sampled = samples(self._state, self._source.fields_of)
        sizes = [(0, 0)] if is_flat else itertools.starmap(measure, sampled)
        states, moves = zip(*sizes, strict=True)
        return {IN_STATE: 2 * max(states), IN_MOVE: 2 * max(moves)}

    def _move_image(self, move: Any) -> Any:
        return slots.move_image(move, self._move, self._tags, self._state.unsigned_ints)

    def new_record(self, record: type[RecordT]) -> RecordT:
        vars(made := native_class(cast(Hashable, record))()).update(self.program.traits)
        return cast(RecordT, made)

    def new_words(self, count: int) -> Words:
        return new_words(count)

    def new_states(self, count: int) -> States:
        def pack(state: Game, address: int) -> list[int]:
            image = self._image
            if state is not self._state:
                image = self._fitted(lambda x: self._layout.image(x, self._header), state)
            if len(image.words) > self._state_stride - self._half:
                raise self._enlarged(IN_STATE)
            return image.located(address)

        return slots.SlotArray(count, self._state_stride, pack, lambda address: address)

    def new_moves(self, count: int) -> Moves:
        def pack(move: Any, address: int) -> list[int]:
            image = self._fitted(self._move_image, move)
            if 8 * len(image.words) > self.move_bytes:
                raise self._enlarged(IN_MOVE)
            return image.located(address)  # type: ignore[no-any-return]

        def unpack(address: int) -> Any:
            return self._fitted(lambda at: self._reader().read(at, self._move), address)

        is_plain = self._move is INT and self.move_bytes == 8
        kind = slots.IntArray if is_plain else slots.SlotArray
        return kind(count, self.move_bytes // 8, pack, unpack)

    def _reader(self) -> Reader:
        return Reader(self._tags, is_unsigned=self._state.unsigned_ints)

    def _fitted(self, convert: Callable[[Any], T], value: Any) -> T:
        try:
            return convert(value)
        except Misfit:
            bits = widths.needed_by(fields.whole(value, {}))
        if bits > self._facts["widths"].get(widths.SHIFTS, widths.WORD):
            raise self._widened(widths.SHIFTS, bits)
        what = "a position" if isinstance(value, Game) else "a move"
        raise self._refusal(None, f"it has {what} that compiled code cannot hold")

    def new_keys(self, state: Game, budget_bytes: int) -> Keys:
        if self._has_key:
            return slots.KeyPlan([], self._image.words, self._figures["flat_key"] or 1)
        sizes = [self._layout.size_of(name) for name in self._facts["packed"]]
        return slots.KeyPlan(sizes, self._image.words, self._figures["has_unpacked"])

    def try_briefly(self, kernel: Kernel, record: Any) -> bool:
        return not self._enter(kernel, record, _BRIEF)

    def call(self, kernel: Kernel, record: Any) -> BaseException | None:
        status = self._enter(kernel, record, _AMPLE)
        if status not in (0, self._facts["halt"]):
            self._failures.append((status, slots.context().filling))
        return Halt() if status else None

    def _enter(self, kernel: Kernel, record: Any, allowance: tuple[int, int]) -> int:
        self._context = context = slots.context()
        context.serial, context.line = self._serial, SEARCHING
        context.weights, context.network = self._learned_at
        context.stack_bytes, context.fuel = allowance
        return int(self._entries[kernel](ctypes.addressof(context), ctypes.addressof(record)))

    def running(self) -> Place | int:
        """In a profiled program, the line that runs just now; or `SEARCHING` or `COPYING`."""
        number = SEARCHING if self._context is None else self._context.line
        return tuple(self._facts["lines"][number]) if number >= 0 else number

    @property
    def scatterers(self) -> list[Place]:
        """The lines because of which a state is not copied as one block."""
        return list(map(tuple, self._facts["scatterers"]))

    def read_field(self, states: States, slot: int, name: str) -> Any:
        return self._layout.read(self._reader(), cast(slots.SlotArray, states).address(slot), name)

    def differing_fields(self, states: States, slot: int, state: Game) -> list[str]:
        """The fields in which a compiled state is not this Python one."""
        own = vars(state)
        return [
            name
            for name in self._layout.changing
            if name in own and not slots.agrees(self.read_field(states, slot, name), own[name])
        ]

    def divergence(self) -> Refusal | Outgrown:
        """Why compiled code stopped where Python does not."""
        status, filling = self._failures[0] if self._failures else (1, IN_ARENA)
        if status > 0:
            return Refusal("the compiled rules raised an exception where Python does not")
        trap = self.traps[-1 - status]
        if filling != IN_ARENA and trap.reason == OUT_OF_MEMORY:
            return self._enlarged(filling)
        if trap.site and trap.bits < widths.WIDEST:
            return self._widened(trap.site, 2 * trap.bits)
        return self._refusal(trap)

    def _widened(self, site: str, bits: int) -> Outgrown:
        """The next backend compiles, since that must not use up the time of this search."""
        known = self._facts["widths"]
        self._wider_ints |= known | {site: max([bits, *known.values()])}
        return Outgrown()

    def _enlarged(self, filling: int) -> Refusal | Outgrown:
        size = self._half if filling == IN_STATE else self._move_room
        if size >= MAX_SLOT_WORDS:
            what = "state" if filling == IN_STATE else "move"
            return Refusal(f"a {what} grows beyond {MAX_SLOT_WORDS >> 17} MiB", "Make it smaller.")
        self._sizes[filling] = min(2 * size + 16, MAX_SLOT_WORDS)
        return Outgrown()

    def _refusal(self, trap: Trap | None, reason: str = "") -> Refusal:
        """For the trap that sprang, or else the first that must; and with all the other such."""
        blockers = {x.place: x for x in (*self.traps, *self._blockers) if x.is_blocker and x.place}
        if (first := trap or next(iter(blockers.values()), None)) is None:
            return Refusal(reason, SIMPLIFY)
        others = [each for place, each in sorted(blockers.items()) if place != first.place]
        return Refusal(f"it {first.reason}", first.remedy or SIMPLIFY, first.place, others)
