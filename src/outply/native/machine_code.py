"""Finds a program's machine code in memory or in the cache, or else has it compiled."""

import threading
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from outply.core import cache, fields, random_play
from outply.core.game import Game, defines
from outply.core.lru import LruCache
from outply.errors import describe_exception
from outply.native import carried, object_loader
from outply.native.compiler.lib import catalogue
from outply.native.compiler.typing import description, widths
from outply.native.compiler.typing.values import is_symbol
from outply.native.fingerprint import fingerprint
from outply.native.program import Program
from outply.native.reachability import RulesAnalysis, fields_seen_to_change
from outply.native.refusal import Refusal

FieldsOf = Callable[[Game], dict[str, Any]]

MOST_LAYOUTS = 16
"""Of one game's states that differ in type, such as one with an empty list and one without."""
_EXACT_LAYOUTS = 6
"""So many have the lengths of lists compiled in, where play leaves those alone."""
_SAMPLED_PLIES, _LARGEST_SAMPLE = 12, 1 << 16


class Code(NamedTuple):
    facts: dict[str, Any]
    linker: Any
    sizes: dict[int, int]
    """The words that a state and a move may point to. They grow when a search finds them short."""
    wider_ints: dict[str, int]
    """The widths with which it must be compiled again, if a search has found its ints short."""


_loaded = LruCache[str, Code](64)
compiling = threading.Lock()
"""Held by the one thread that compiles."""


class CodeSource:
    """The code of one program for one game, in each layout of the game's states."""

    def __init__(self, program: Program, state: Game, rules: RulesAnalysis) -> None:
        catalogue.load()
        self._program, self.state, self._rules = program, state, rules
        symbols = (*rules.namespaces, *rules.functions, *filter(is_symbol, rules.data))
        self.names = description.Names(symbols)

    def fields_of(self, state: Game) -> dict[str, Any]:
        """Those that the rules may read."""
        rules, own = self._rules, vars(state).items()
        return {x: value for x, value in own if rules.reflects or x == "turn" or x in rules.names}

    def name(self, layout: int, *, is_portable: bool = False) -> str:
        program = self._program
        kernels = [f"{each.__module__}.{each.__name__}" for each in program.kernels]
        has_copy = defines(type(self.state), "copy")
        facts = kernels, program.traits, program.is_profiled, has_copy, layout
        is_portable |= carried.destination is not None
        digest = self._rules.portable_digest if is_portable else self._rules.digest
        return fingerprint(digest, facts, is_portable=is_portable)

    def recall(self, layout: int) -> Code | None:
        name = self.name(layout)
        if carried.destination and cache.path_of(name, carried.destination) not in carried.written:
            return None
        if (code := _loaded.get(name)) is not None:
            return code
        entry = cache.read(name, carried.destination)
        if entry is None and carried.folders:
            entry = carried.read(self.name(layout, is_portable=True))
        return entry and _loaded.setdefault(name, _linked(entry))

    def compile(self, layout: int, int_widths: dict[str, int] | None = None) -> Code:
        """With `int_widths`, it replaces the code that there is."""
        with compiling:
            code = self.recall(layout)  # Another thread may have compiled the same.
            if code is None or int_widths not in (None, code.facts.get("widths")):
                entry = self._entry(
                    layout, int_widths or sampled_widths(self.state, self.fields_of)
                )
                self._keep(name := self.name(layout), entry)
                _loaded.discard(name)
                code = _loaded.setdefault(name, _linked(entry))
        return code

    def _keep(self, name: str, entry: cache.Entry) -> None:
        if carried.destination is None:
            cache.write(name, entry)
        elif entry.code:
            carried.write(name, entry, {x.__code__.co_filename for x in self._rules.functions})

    def _entry(self, layout: int, int_widths: dict[str, int]) -> cache.Entry:
        from outply.native.compiler import driver  # Only a miss in the cache needs it.

        state, rules = self.state, self._rules
        unit = driver.new_unit(type(state), rules.skipped, int_widths)
        try:
            entry = driver.compile_program(
                unit, self._program, self.fields_of(state), state, layout < _EXACT_LAYOUTS
            )
        except Refusal as refusal:
            return cache.Entry({"refusal": [refusal.reason, refusal.remedy]}, b"")
        except Exception as error:
            reason = f"the compiler failed with {describe_exception(error).splitlines()[0]:.200}"
            return cache.Entry({"refusal": [reason, "Please report this, with the game."]}, b"")
        types = [unit.named["state"], unit.named["move"]]
        entry.facts["types"] = description.describe(types, unit.lattice, self.names)
        entry.facts["blockers"] = []
        if any(each.is_blocker for each in unit.traps):
            unit = driver.new_unit(type(state), rules.skipped, int_widths)
            entry.facts["blockers"] = driver.survey(
                unit, self._program, self.fields_of(state), state
            )
        entry.facts["seen_to_change"] = fields_seen_to_change(state)
        return entry


def samples(start: Game, fields_of: FieldsOf) -> Iterator[tuple[Game, list[Any]]]:
    """The states of some random games, each with a few of its moves."""
    yield start, []
    for state, moves in random_play.sample(start, _SAMPLED_PLIES):
        yield state, moves[:4] + moves[-4:]
        if fields.size_of_key(fields.key_of(fields_of(state))) > _LARGEST_SAMPLE:
            return


def sampled_widths(start: Game, fields_of: FieldsOf) -> dict[str, int]:
    if start.unsigned_ints or not start.runtime_checks:
        return {}
    seen = (fields.whole((fields_of(x), moves), {}) for x, moves in samples(start, fields_of))
    bits = max(map(widths.needed_by, seen))
    return {widths.SHIFTS: bits} if bits > widths.WORD else {}


def _linked(entry: cache.Entry) -> Code:
    return Code(entry.facts, entry.code and object_loader.link(entry.code), {}, {})
