"""The general backend: machine code for rules that use objects, dicts, sets and strings."""

import ctypes
import itertools
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple, cast

from outply.core import fields, random_play
from outply.core.game import Game, defines
from outply.core.lru import LruCache
from outply.core.reachability.walk import Reach
from outply.native import cache, object_loader
from outply.native.compiler import slots
from outply.native.compiler.lib import catalogue, kernel
from outply.native.compiler.lib.intrinsics import OUT_OF_MEMORY
from outply.native.compiler.typing import description
from outply.native.compiler.typing.image import Misfit, Reader
from outply.native.compiler.typing.values import attributes_of, is_symbol
from outply.native.layout import fields_seen_to_change
from outply.native.primitives import Halt, Moves, States
from outply.native.program import Kernel, Keys, Program
from outply.native.reachability import RulesAnalysis
from outply.native.record import RecordT, native_class
from outply.native.refusal import Outgrown, Refusal

MAX_SLOT_WORDS = 1 << 17
_SAMPLED_PLIES = 60
_MOST_LAYOUTS = 16
"""Of one game's states that differ in type, such as one with an empty list and one without."""

_EXACT_LAYOUTS = 6
"""So many have the lengths of lists compiled in, where play leaves those alone."""


class _Code(NamedTuple):
    facts: dict[str, Any]
    linker: Any
    sizes: dict[int, int]
    """The words that a state and a move may point to. They grow when a search finds them short."""


_loaded = LruCache[str, _Code](64)
catalogue.load()


class GeneralBackend:
    """Raises Refusal if the game does not compile."""

    compiled = True
    table_share = 1.0

    def __init__(self, program: Program, state: Game, rules: RulesAnalysis) -> None:
        self.program, self.rules, self._state = program, rules, state
        self._reach = reach = Reach()
        reach.add_methods(state, (*program.methods, "copy", "runtime_checks", "unsigned_ints"))
        reach.add_code_in(vars(state).values())
        reach.close()
        if reach.unknown:
            raise Refusal(f"it uses {reach.unknown}", "Keep the rules to plain Python and NumPy.")
        if reach.uses_network or reach.uses_weights:
            raise Refusal("it has learned weights and such rules", "Keep the fields to numbers.")
        symbols = (*reach.namespaces, *reach.functions, *filter(is_symbol, reach.data))
        self._names = description.Names(symbols)
        self.name, self._code = self._find_code()
        self._sizes = self._code.sizes
        if not self._sizes:
            self._sizes |= self._sampled_sizes()
        self._half, self._move_room = self._sizes[kernel.IN_STATE], self._sizes[kernel.IN_MOVE]
        self._figures: dict[str, int] = self._code.facts["layout"]
        self._header = [self._half, 0] * self._figures["is_scattered"]
        self._state_stride = self._layout.size + len(self._header) + 2 * self._half
        self.has_fixed_lists = not self._figures["is_scattered"]
        self.move_bytes = 8 * max(1, len(self._move.words) + self._move_room)
        self.slot_bytes = 8 * self._state_stride + self.move_bytes
        self._entries = {
            each: slots.ENTRY(self._code.linker.get_function_address(each.__name__))
            for each in program.kernels
        }
        self._failures: list[tuple[int, int]] = []
        settings = None
        if defines(type(state), "table_key"):
            settings = rules.settings(fields_seen_to_change(state), is_compiled=False)
        self.identity: Hashable = self.name, fields.key_of(self._layout.settings), settings

    def _fields_of(self, state: Game) -> dict[str, Any]:
        """Those that the rules may read."""
        is_read = self._reach.reflects
        own = attributes_of(state).items()
        return {x: value for x, value in own if is_read or x == "turn" or x in self._reach.names}

    def _find_code(self) -> tuple[str, _Code]:
        kernels = [f"{each.__module__}.{each.__name__}" for each in self.program.kernels]
        for number in range(_MOST_LAYOUTS):
            name = cache.fingerprint(
                "general", self._reach.digest, kernels, self.program.traits, number
            )
            code = _loaded.get(name) or _keep(name, cache.read(name))
            is_new = code is None
            code = code or self._compile(name, is_exact=number < _EXACT_LAYOUTS)
            try:
                self._adopt(code)
            except Misfit:
                if is_new:
                    break
            else:
                return name, code
        raise Refusal("its fields hold values that cannot be laid out", "Keep them to plain data.")

    def _compile(self, name: str, *, is_exact: bool) -> _Code:
        from outply.native.compiler import driver  # Only a miss in the cache needs it.

        with cache.compiling:
            if (code := _loaded.get(name)) is None:  # Another thread may have compiled the same.
                state = self._state
                entry = driver.compile_program(
                    self.program, state, self._fields_of(state), self._names, is_exact=is_exact
                )
                cache.write(name, entry)
                code = _keep(name, entry)
        return cast(_Code, code)

    def _adopt(self, code: _Code) -> None:
        (held, holder, *_), self._tags = description.restore(code.facts["types"], self._names)
        self._layout = slots.StateLayout(
            held, self._tags, code.facts["changing"], self._state, self._fields_of
        )
        self._traps: list[Any] = code.facts["traps"]
        if "value" not in holder.fields:
            raise self._refusal(None)
        self._move = holder.fields["value"]

    def _sampled_sizes(self) -> dict[int, int]:
        states, moves = [0], [0]
        is_flat = (
            self._code.facts["layout"]["flat_move"]
            and not self._code.facts["layout"]["is_scattered"]
        )
        for state, legal in () if is_flat else self._samples():
            try:
                states.append(len(self._layout.image(state).words) - self._layout.size)
                moves += (len(slots.move_image(x, self._move, self._tags).words) for x in legal[:8])
            except Misfit:  # Compiled code would have stopped before it came so far.
                break
        most_for_move = max(0, max(moves) - len(self._move.words))
        return {kernel.IN_STATE: 2 * max(states), kernel.IN_MOVE: 2 * most_for_move}

    def _samples(self) -> Iterator[tuple[Game, list[Any]]]:
        return itertools.chain([(self._state, [])], random_play.sample(self._state, _SAMPLED_PLIES))

    def new_record(self, record: type[RecordT]) -> RecordT:
        return cast(RecordT, native_class(cast(Hashable, record))())

    def new_states(self, count: int) -> States:
        def pack(state: Game, address: int) -> list[int]:
            words = self._fitted(lambda: self._layout.image(state, self._header), "a position")
            if len(words.words) > self._state_stride - self._half:
                raise self._enlarged(kernel.IN_STATE)
            return words.located(address)  # type: ignore[no-any-return]

        return slots.SlotArray(count, self._state_stride, pack, lambda address: address)

    def new_moves(self, count: int) -> Moves:
        def pack(move: Any, address: int) -> list[int]:
            image = self._fitted(lambda: slots.move_image(move, self._move, self._tags), "a move")
            if 8 * len(image.words) > self.move_bytes:
                raise self._enlarged(kernel.IN_MOVE)
            return image.located(address)  # type: ignore[no-any-return]

        def unpack(address: int) -> Any:
            return self._fitted(lambda: Reader(self._tags).read(address, self._move), "a move")

        return slots.SlotArray(count, self.move_bytes // 8, pack, unpack)

    def _fitted(self, convert: Any, what: str) -> Any:
        try:
            return convert()
        except Misfit:
            raise self._refusal(None, f"it has {what} that compiled code cannot hold") from None

    def new_keys(self, state: Game, budget_bytes: int) -> Keys:
        sizes = [self._layout.size_of(name) for name in self._code.facts["packed"]]
        if defines(type(state), "table_key"):
            return slots.KeyPlan([], [], self._figures["flat_key"] or 1)
        words = self._fitted(lambda: self._layout.image(state), "a position").words
        return slots.KeyPlan(sizes, words, self._figures["has_unpacked"])

    def call(self, kernel: Kernel, record: Any) -> BaseException | None:
        context = slots.context()
        status = self._entries[kernel](ctypes.addressof(context), ctypes.addressof(record))
        if status not in (0, self._code.facts["halt"]):
            self._failures.append((status, context.filling))
        return Halt() if status else None

    def read_field(self, states: States, slot: int, name: str) -> Any:
        return self._layout.read(cast(slots.SlotArray, states).address(slot), name)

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
        status, filling = self._failures[0] if self._failures else (1, kernel.IN_ARENA)
        if status > 0:
            return Refusal("the compiled rules raised an exception where Python does not")
        if filling != kernel.IN_ARENA and self._traps[-1 - status][0] == OUT_OF_MEMORY:
            return self._enlarged(filling)
        return self._refusal(self._traps[-1 - status])

    def _enlarged(self, filling: int) -> Refusal | Outgrown:
        size = self._half if filling == kernel.IN_STATE else self._move_room
        if size >= MAX_SLOT_WORDS:
            what = "state" if filling == kernel.IN_STATE else "move"
            return Refusal(f"a {what} grows beyond {MAX_SLOT_WORDS >> 17} MiB", "Make it smaller.")
        self._sizes[filling] = min(2 * size + 16, MAX_SLOT_WORDS)
        return Outgrown()

    def _refusal(self, trap: Any, reason: str = "moves() never gives a move") -> Refusal:
        """For the trap that sprang, or else the first that must; and with all the other such."""
        blockers = [each for each in self._traps if each[3] and each[2]]
        first = trap or next(iter(blockers or self._traps[:0]), (reason, "", None))
        others = {(*x[2],): x[0] for x in blockers if first[2] is None or [*x[2]] != [*first[2]]}
        return Refusal(
            f"it {first[0]}" if len(first) > 3 else first[0],
            first[1] or "Write that line another way.",
            first[2] and (first[2][0], first[2][1]),
            [(f"It also {why}.", (file, line)) for (file, line), why in sorted(others.items())],
        )


def _keep(name: str, entry: cache.Entry | None) -> _Code | None:
    if entry is None:
        return None
    return _loaded.setdefault(name, _Code(entry.facts, object_loader.link(entry.code), {}))
