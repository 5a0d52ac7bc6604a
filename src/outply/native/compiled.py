"""The compiled backend: it runs a program as machine code, from the cache or the compiler."""

import array
import itertools
import re
from collections.abc import Callable, Hashable, Iterable
from typing import Any, cast

from outply.core.game import Game, defines
from outply.core.lru import LruCache
from outply.core.weights import weights_of
from outply.native import cache, capacities, history_words, marshalling, network_words, shapes
from outply.native.layout import Layout, field_shapes, field_values, first_guess
from outply.native.object_loader import Module
from outply.native.packed_keys import PackedKeys
from outply.native.primitives import Halt, Moves, States
from outply.native.program import Compiled, Kernel, Keys, Program
from outply.native.reachability import RulesAnalysis
from outply.native.record import RecordT, address_of, native_class, new_words
from outply.native.refusal import Outgrown, Place, Refusal
from outply.native.shapes import Shape
from outply.nn.network import network_of

_Loaded = tuple[dict[str, Any], Module | None]
_loaded = LruCache[str, _Loaded](64)
_refused: dict[tuple[str, ...], tuple[dict[str, Any], None]] = {}


class _StateArray:
    def __init__(self, count: int, layout: Layout, blocks: list[memoryview]) -> None:
        self.words = new_words(count * layout.state_words)
        self._layout = layout
        self._blocks = blocks
        self._pasts: dict[int, memoryview] = {}

    def __getitem__(self, index: int) -> Game:
        raise NotImplementedError("only compiled code reads these states")

    def __setitem__(self, index: int, state: Game) -> None:
        layout = self._layout
        start = index * layout.state_words
        block = [*layout.pack(state), *map(address_of, self._blocks)]
        for offset, word in enumerate(block, start):
            self.words[offset] = word
        for name, segment in layout.segments.items():
            keys, at = field_values(state)[name].tolist(), start + segment
            past = self._pasts[at] = _as_words("q", [0, len(keys), *keys])
            distance = (address_of(past) - address_of(self.words)) // 8 - at
            self.words[at + history_words.EARLIER] = distance
            self.words[at + history_words.LENGTH] = 0


def _as_words(kind: str, numbers: Iterable[Any]) -> memoryview:
    try:
        return memoryview(array.array(kind, numbers)).cast("B").cast("q")
    except (OverflowError, TypeError):
        raise Refusal("a History holds other than ints of 63 bits", shapes.SMALLER_INTS) from None


def _weight_words(state: Game) -> memoryview:
    """As `compiler.weighing` reads them."""
    pairs = weights_of(state).pairs
    block = _as_words("d", itertools.chain([0], *pairs))
    block[0] = len(pairs)
    return block


class _MoveArray:
    def __init__(self, count: int, shape: Shape, alphabet: marshalling.Symbols) -> None:
        self._shape = shape
        self._alphabet = alphabet
        self.words = new_words(count * shape.words)

    def __getitem__(self, index: int) -> Any:
        words = self.words[index * self._shape.words :]
        return marshalling.read(iter(words), self._shape, self._alphabet)

    def __setitem__(self, index: int, move: Any) -> None:
        try:
            fits = shapes.common(self._shape, shapes.shape_of(move)) == self._shape
        except Refusal as refusal:
            raise Refusal(f"a move {refusal.reason}", refusal.remedy) from None
        if not fits:
            raise Refusal("the moves differ in shape", "Give them all one shape.")
        block = marshalling.to_words(move, self._shape, self._alphabet)
        for offset, word in enumerate(block, index * len(block)):
            self.words[offset] = word


class CompiledBackend:
    """Raises Refusal if the game does not compile."""

    compiled = True
    table_share = 1.0

    def __init__(self, program: Program, state: Game, rules: RulesAnalysis) -> None:
        self._loader = _CodeLoader(program, state, rules)
        self.program, self.rules = program, rules
        self.name, fitted, self._facts, self._module = self._loader.load()
        self._layout = Layout(fitted, self._facts["written"], rules)
        self._move = Shape.from_data(self._facts["move"])
        self._blocks = []
        if self._layout.shared_words:
            self._blocks.append(_as_words("q", self._layout.pack(state, shared=True)))
        if rules.uses_weights:
            self._blocks.append(_weight_words(state))
        data: list[Hashable] = [*map(bytes, self._blocks)]
        if rules.uses_network:
            data.append(network := network_of(type(state)))
            encoding = network_words.encoding_block(network.encoding, self._layout, self._move)
            self._blocks += network_words.network_block(network), encoding
        self.slot_bytes = 8 * (self._layout.state_words + self._move.words)
        self.move_bytes = 8 * self._move.words
        self.has_fixed_lists = not any(capacities.capacity_of(x).capacity for x in fitted.values())
        settings = None
        if defines(type(state), "table_key"):
            settings = rules.settings(self._facts["written"], is_compiled=True)
        self.identity: Hashable = (self.name, *data, settings)

    def new_record(self, record: type[RecordT]) -> RecordT:
        return cast(RecordT, native_class(cast(Hashable, record))())

    def new_states(self, count: int) -> States:
        return _StateArray(count, self._layout, self._blocks)

    def new_moves(self, count: int) -> Moves:
        return _MoveArray(count, self._move, self._layout.alphabet)

    def new_keys(self, state: Game, budget_bytes: int) -> Keys:
        return PackedKeys(self._layout, state, self._facts["hook_key_words"])

    def call(self, kernel: Kernel, record: Any) -> BaseException | None:
        return None if self._module.call(kernel.__name__, record) else Halt()

    def read_field(self, states: States, slot: int, name: str) -> Any:
        field = self._layout.slots[name]
        if field.shared:
            held = self._blocks[0][field.offset :]
        else:
            held = cast(_StateArray, states).words[slot * self._layout.state_words + field.offset :]
        return marshalling.read(iter(held), field.shape, self._layout.alphabet)

    def differing_fields(self, states: States, slot: int, state: Game) -> list[str]:
        """The fields in which a compiled state is not this Python one."""
        held = cast(_StateArray, states).words[slot * self._layout.state_words :]
        own = ((name, each) for name, each in self._layout.slots.items() if not each.shared)
        return [
            name
            for name, each in own
            if held[each.offset : each.offset + each.shape.words].tolist()
            != marshalling.to_words(field_values(state)[name], each.shape, self._layout.alphabet)
        ]

    def divergence(self) -> Refusal | Outgrown:
        """Why compiled code raised where Python does not."""
        trap, self._module.trap.value = self._module.trap.value, 0
        if not trap:
            return Refusal(
                "the compiled rules raised an exception where Python does not",
                "Keep each field and variable to one kind of value.",
            )
        reason, remedy, place, overfilled = self._facts["traps"][trap - 1]
        try:
            for name in overfilled:
                self._loader.enlarge(name, self._layout.slots[name].shape)
        except Refusal as refusal:
            return Refusal(refusal.reason, refusal.remedy, cast(Place, tuple(place)))
        return Outgrown() if overfilled else Refusal(reason, remedy, cast(Place, tuple(place)))


def _general(program: Program, state: Game, rules: RulesAnalysis) -> Compiled:
    from outply.native.compiler.backend import GeneralBackend  # Most games start without it.

    return GeneralBackend(program, state, rules)


Compiler = Callable[[Program, Game, RulesAnalysis], Compiled]
COMPILERS: list[Compiler] = [_general]
"""Each takes the games that those before it refuse."""


def is_cached(program: Program, state: Game, rules: RulesAnalysis) -> bool:
    """Whether a backend could be had without compiling."""
    return _recall(_CodeLoader(program, state, rules).named()[0]) is not None


class _CodeLoader:
    """Finds or makes the machine code for a state."""

    def __init__(self, program: Program, state: Game, rules: RulesAnalysis) -> None:
        self._program, self._state, self._rules = program, state, rules
        self._found = field_shapes(state, rules)
        self._family = cache.fingerprint("capacities", rules.digest, list(self._found))
        self._capacities, strings = capacities.recall(self._family)
        rules.expect(strings)

    def load(self) -> tuple[str, dict[str, Shape], dict[str, Any], Module]:
        name, fitted = self.named()
        # Rules that were refused once are not tried again for each new length of a growing list.
        kinds = (re.sub(r";.*", "", str(shape)) for shape in fitted.values())
        key = (self._family, *(kernel.__name__ for kernel in self._program.kernels), *kinds)
        facts, module = _refused.get(key) or _recall(name) or self._compile_once()
        if module is None:
            _refused[key] = facts, None
            reason, remedy, place = facts["refusal"]
            raise Refusal(reason, remedy, place and tuple(place))
        capacities.remember(self._family, self._capacities, self._rules.unmentioned_symbols)
        return *self.named(), facts, module

    def enlarge(self, name: str, shape: Shape) -> None:
        held, rank = vars(self._state)[name], shapes.as_list(shape).rank
        length = capacities.capacity_of(shape).capacity or capacities.longest(held, rank)
        wanted = min(4 * length + 8, max(capacities.MAX_CAPACITY, length + 1))
        self._capacities[name] = capacities.grown(name, shape, wanted)
        capacities.remember(self._family, self._capacities, self._rules.unmentioned_symbols)

    def named(self) -> tuple[str, dict[str, Shape]]:
        program, rules = self._program, self._rules
        fitted = capacities.fit(self._found, vars(self._state), self._capacities)
        kernels = [f"{kernel.__module__}.{kernel.__name__}" for kernel in program.kernels]
        described = [(name, str(shape)) for name, shape in fitted.items()]
        facts = rules.digest, described, kernels, program.traits, rules.unmentioned_symbols
        return cache.fingerprint(*facts), fitted

    def _compile_once(self) -> _Loaded:
        """Another thread may be compiling the same."""
        with cache.compiling:
            self._capacities = self._capacities or capacities.recall(self._family)[0]
            return _recall(self.named()[0]) or self._compile()

    def _compile(self) -> _Loaded:
        from outply.native.compiler.numba_based import (
            compile_program,  # Imports Numba, which is slow.
        )

        usage = first_guess(self._state, self._rules, self._found, self._capacities)
        entry = compile_program(self._program, self._state, self._rules, self._found, usage)
        if "refusal" not in entry.facts:
            self._capacities = usage.capacities
        name = self.named()[0]
        cache.write(name, entry)
        capacities.remember(self._family, self._capacities, self._rules.unmentioned_symbols)
        return _keep(name, entry)


def _recall(name: str) -> _Loaded | None:
    if found := _loaded.get(name):
        return found
    entry = cache.read(name)
    return None if entry is None else _keep(name, entry)


def _keep(name: str, entry: cache.Entry) -> _Loaded:
    facts, module = entry.facts, None
    if "refusal" not in facts:
        module = Module(entry.code, facts["entries"], facts["externals"])
    return _loaded.setdefault(name, (facts, module))
