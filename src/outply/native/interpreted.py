"""The interpreted backend: it runs a program as plain Python, on any game at all."""

import threading
from collections.abc import Hashable
from typing import Any, cast

from outply.core import fields, hooks
from outply.core.game import Game, defines
from outply.core.weights import weights_of
from outply.native.primitives import Halt, Moves, States, Words
from outply.native.program import Kernel, Keys, Program
from outply.native.reachability import RulesAnalysis, fields_seen_to_change
from outply.native.record import RecordT, members
from outply.nn.network import network_of

_DICT_ENTRY_BYTES = 160
_LEAST_BUDGET_BYTES = 16 << 20
"""Keys also tell when a position repeats, which must work with the smallest of tables."""


class NumberedKeys:
    """Numbers each distinct state. When memory runs out it forgets, but never reuses a number."""

    size = 1

    def __init__(self, state: Game, budget_bytes: int) -> None:
        self._has_hook = defines(type(state), "table_key")
        self._budget = self._room = max(budget_bytes, _LEAST_BUDGET_BYTES)
        self._numbers: dict[Hashable, int] = {}
        self._issued = 0
        self._lock = threading.Lock()

    def write(self, state: Game, keys: Words, at: int) -> bool:
        contents = fields.key_of(hooks.table_key(state) if self._has_hook else state.__dict__)
        number = self._numbers.get(contents)
        if number is None:
            with self._lock:
                self._room -= fields.size_of_key(contents) + _DICT_ENTRY_BYTES
                if self._room < 0:
                    self._numbers, self._room = {}, self._budget
                self._issued += 1
                number = self._numbers.setdefault(contents, self._issued)
        keys[at] = number
        return True

    def widen(self, states: States, slot: int) -> None:
        raise AssertionError("a number always fits")


class InterpretedBackend:
    compiled = has_fixed_lists = False
    table_share = 0.25
    move_bytes = 64

    def __init__(self, program: Program, state: Game, rules: RulesAnalysis) -> None:
        self.program, self.rules, self.spare_record = program, rules, None
        game: Any = type(state)
        self.slot_bytes = 4 * fields.size_of_key(fields.key_of(state.__dict__)) + 512
        settings = None
        if defines(type(state), "table_key"):
            settings = rules.settings(state, vars(state), fields_seen_to_change(state))
        weights = weights_of(state) if rules.uses_weights else None
        network = network_of(type(state)) if rules.uses_network else None
        # Compiled code copies states in its own way, but this runs the game's.
        whole = RulesAnalysis(state, (*program.methods, "copy")) if defines(game, "copy") else rules
        # Rules that cannot be followed may have changed since any other call.
        doubt = object() if whole.unknown and state.rules_version is None else None
        self.identity: Hashable = (game, whole.digest, doubt, settings, weights, network)

    def new_record(self, record: type[RecordT]) -> RecordT:
        instance = record()
        for name in members(record):
            setattr(instance, name, 0)
        vars(instance).update(self.program.traits)
        return instance

    def new_words(self, count: int) -> Words:
        return [0] * count

    def new_states(self, count: int) -> States:
        return cast(States, [None] * count)

    def new_moves(self, count: int) -> Moves:
        return [None] * count

    def new_keys(self, state: Game, budget_bytes: int) -> Keys:
        return NumberedKeys(state, budget_bytes)

    def read_field(self, states: States, slot: int, name: str) -> Any:
        return getattr(states[slot], name)

    def try_briefly(self, kernel: Kernel, record: Any) -> bool:
        return False  # Only another thread could end a call of the rules that hangs.

    def call(self, kernel: Kernel, record: Any) -> BaseException | None:
        try:
            kernel(record)
        except Halt:
            return Halt()  # A traceback would keep the caller's frame, and its tables, in a cycle.
        except BaseException as error:
            return error
        return None
