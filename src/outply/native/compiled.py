"""Runs a program as machine code, from the cache or fresh from the compiler."""

import re
import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any, cast

from outply.game import Game, defines
from outply.native import cache, machine
from outply.native.layout import Layout, Usage, field_shapes
from outply.native.packed_keys import PackedKeys
from outply.native.primitives import Halt, Moves, States
from outply.native.program import Kernel, Keys, Program
from outply.native.record import RecordT, address_of, native_class, new_words
from outply.native.refusal import Place, Refusal
from outply.native.shapes import INT64_RANGE
from outply.native.survey import Survey

_MODULES_KEPT = 64
_loaded: OrderedDict[str, tuple[dict[str, Any], machine.Module | None]] = OrderedDict()
_refused: dict[tuple[str, ...], tuple[dict[str, Any], None]] = {}
_lock = threading.Lock()


class _StateArray:
    def __init__(self, count: int, layout: Layout, shared: memoryview) -> None:
        self.words = new_words(count * layout.state_words)
        self._layout = layout
        self._shared = shared

    def __getitem__(self, index: int) -> Game:
        raise NotImplementedError("only compiled code reads these states")

    def __setitem__(self, index: int, state: Game) -> None:
        layout = self._layout
        words = layout.own_part(state)
        if layout.shared_words:
            words.append(address_of(self._shared))
        for offset, word in enumerate(words, index * layout.state_words):
            self.words[offset] = word


class _MoveArray:
    """`parts` is the length of the tuples, or 0 where moves are ints."""

    def __init__(self, count: int, parts: int) -> None:
        self._parts = parts
        self.words = new_words(count * max(parts, 1))

    def __getitem__(self, index: int) -> Any:
        if not self._parts:
            return self.words[index]
        return tuple(self.words[index * self._parts : (index + 1) * self._parts])

    def __setitem__(self, index: int, move: Any) -> None:
        parts = move if self._parts else (move,)
        if any(int(part) not in INT64_RANGE for part in parts):
            raise Refusal("a move has more than 63 bits", "Use a tuple of smaller ints.")
        for offset, part in enumerate(parts, index * len(parts)):
            self.words[offset] = int(part)


class CompiledBackend:
    """Raises Refusal if the game does not compile."""

    compiled = True
    table_share = 1.0

    def __init__(self, program: Program, state: Game, survey: Survey) -> None:
        found = field_shapes(state, survey)
        kernels = [f"{kernel.__module__}.{kernel.__name__}" for kernel in program.kernels]
        described = [(name, str(shape)) for name, shape in found.items()]
        self.name = cache.fingerprint(survey.digest, described, kernels, program.traits)
        # Rules that were refused once are not tried again for each new length of a growing list.
        rules = (survey.digest, *kernels, *(re.sub(r"\d+", "", shape) for _, shape in described))
        self._facts, module = _refused.get(rules) or _load(self.name, program, state, survey)
        if module is None:
            _refused[rules] = self._facts, None
            reason, remedy, place = self._facts["refusal"]
            raise Refusal(reason, remedy, place and tuple(place))
        self._module = module
        usage = Usage(**self._facts["usage"])
        self._layout = Layout(found, usage)
        shared = self._layout.shared_part(state)
        self._shared = new_words(len(shared) + 1)
        for offset, word in enumerate(shared):
            self._shared[offset] = word
        self.slot_bytes = 8 * (self._layout.state_words + max(self._facts["move_parts"], 1))
        settings = survey.settings(usage.written) if defines(type(state), "table_key") else None
        self.identity: Hashable = (self.name, self._shared.tobytes(), settings)

    def new_record(self, record: type[RecordT]) -> RecordT:
        return cast(RecordT, native_class(cast(Hashable, record))())

    def new_states(self, count: int) -> States:
        return _StateArray(count, self._layout, self._shared)

    def new_moves(self, count: int) -> Moves:
        return _MoveArray(count, self._facts["move_parts"])

    def new_keys(self, state: Game, budget_bytes: int) -> Keys:
        return PackedKeys(self._layout, state, self._facts["hook_key_words"])

    def call(self, kernel: Kernel, record: Any) -> BaseException | None:
        return None if self._module.call(kernel.__name__, record) else Halt()

    def divergence(self) -> Refusal:
        """Why compiled code raised where Python does not."""
        trap, self._module.trap.value = self._module.trap.value, 0
        if not trap:
            return Refusal(
                "the compiled rules raised an exception where Python does not",
                "Keep each field and variable to one kind of value, and each list to one length.",
            )
        reason, remedy, place = self._facts["traps"][trap - 1]
        return Refusal(reason, remedy, cast(Place, tuple(place)))


def _load(
    name: str, program: Program, state: Game, survey: Survey
) -> tuple[dict[str, Any], machine.Module | None]:
    with _lock:
        if name in _loaded:
            _loaded.move_to_end(name)
            return _loaded[name]
    entry = cache.read(name)
    if entry is None:
        from outply.native.compiler import compile_program  # Imports Numba, which is slow.

        entry = compile_program(program, state, survey)
        cache.write(name, entry)
    facts = entry.facts
    module = None
    if "refusal" not in facts:
        module = machine.Module(entry.code, facts["entries"], facts["externals"])
    with _lock:
        _loaded[name] = facts, module
        if len(_loaded) > _MODULES_KEPT:
            _loaded.popitem(last=False)
    return facts, module
