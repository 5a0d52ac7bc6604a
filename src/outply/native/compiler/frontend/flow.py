"""A function's control-flow graph: its operations, where paths merge, and the live variables."""

import collections
import dis
import functools
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

from outply.core.reachability.bytecode import nested_code
from outply.native.compiler.frontend import bytecode

_ENDINGS = ("jump", "return", "raise", "unsupported")
_READS = ("load", "peek", "load_cell", "store_cell", "make_cell")
_SHUFFLES = ("attribute", "copy", "global", "peek", "store", "swap", "tuple")
_CATCH_ALLS = ("BaseException", "GeneratorExit")
_OF_THE_GENERATOR = ("CALL_INTRINSIC_1", "CLEANUP_THROW")
"""The first instructions of the handlers that CPython itself gives a generator."""


class Handler(NamedTuple):
    target: int
    depth: int
    """Of the stack that it starts with, below the exception."""
    wants_offset: bool


class Operation(NamedTuple):
    name: str
    argument: Any
    line: int
    handler: Handler | None


class Flow:
    """Jumps and handlers name places in `operations`."""

    def __init__(self, code: CodeType) -> None:
        self.operations = _operations(code)
        self._successors = [list(self._following(at)) for at in range(len(self.operations))]
        ways_in = collections.Counter(at for places in self._successors for at in places)
        ways_in[0] += 1
        handlers = {each.handler.target for each in self.operations if each.handler}
        # A call of `super()` reads these without naming them.
        kept = {"__class__", *code.co_varnames[:1]} if "super" in code.co_names else set()
        self.live = [sorted(names | kept) for names in self._liveness()]
        """For each place, the variables that may yet be read."""
        self.merges = handlers | {at for at, count in ways_in.items() if count > 1}

    def _following(self, at: int) -> Iterator[int]:
        name, argument, _, handler = self.operations[at]
        if name not in _ENDINGS:
            yield at + 1
        if name in ("jump", "branch", "next"):
            yield argument if name == "jump" else argument[0]
        if handler:
            yield handler.target

    def cleans_up(self, at: int) -> bool:
        """Whether Python would run some code, if it freed a generator that had stopped here."""
        handler = self.operations[at].handler
        while handler is not None:
            at = handler.target
            while (step := self.operations[at]).name != "raise":
                if step.name == "match_exception":  # It goes on to the next `except`.
                    at = self.operations[at + 1].argument[0]
                elif step.name in _SHUFFLES and step.argument not in _CATCH_ALLS:
                    at += 1
                else:
                    return True
            handler = step.handler
        return False

    def _liveness(self) -> list[frozenset[str]]:
        live = [frozenset[str]()] * (len(self.operations) + 1)
        before = None
        while before != live:
            before = live[:]
            for at in reversed(range(len(self.operations))):
                name, argument, _, handler = self.operations[at]
                names = frozenset[str]().union(*(live[each] for each in self._successors[at]))
                if name in ("store", "delete"):
                    names -= {argument}
                elif name in _READS:
                    names |= {argument}
                live[at] = names | live[handler.target] if handler else names
        return live


flow_of = functools.lru_cache(maxsize=2048)(Flow)


def _operations(code: CodeType) -> list[Operation]:
    steps = list(dis.get_instructions(code))
    names = {step.offset: step.opname for step in steps}
    entries = [
        entry
        for entry in dis.Bytecode(code).exception_entries  # type: ignore[attr-defined]
        if names[entry.target] not in _OF_THE_GENERATOR
    ]
    starred = {step.positions for step in steps if step.opname == "CALL_FUNCTION_EX"}
    changing = _changing_cells(code)
    places, found, keywords, line = {}, list[Any](), (), code.co_firstlineno
    for step in steps:
        places[step.offset] = len(found)
        line = (step.positions and step.positions.lineno) or line
        is_starred = step.positions in starred and step.positions.col_offset is not None  # type: ignore[union-attr]
        made = (bytecode.translate_starred if is_starred else bytecode.translate)(step, keywords)
        if step.opname in ("KW_NAMES", "CALL"):
            keywords = code.co_consts[step.arg or 0] if step.opname == "KW_NAMES" else ()
        entry = next((each for each in entries if each.start <= step.offset < each.end), None)
        if step.opname == "MAKE_CELL" and step.argval not in changing:
            made = []  # Closures may then hold the value itself.
        if step.opname == "RESUME" and set(code.co_varnames) & set(code.co_freevars):
            made = [("unsupported", "has a loop variable that hides one of an outer function")]
        found += [(name, argument, line, entry) for name, argument in made]
    return [
        Operation(
            name,
            _retargeted(name, argument, places),
            line,
            entry and Handler(places[entry.target], entry.depth, entry.lasti),
        )
        for name, argument, line, entry in found
    ]


def _retargeted(name: str, argument: Any, places: dict[int, int]) -> Any:
    if name in ("branch", "next"):
        return places[argument[0]], *argument[1:]
    return places[argument] if name == "jump" else argument


def _changing_cells(code: CodeType) -> set[str]:
    return {
        step.argval
        for part in (nested_code(code) if code.co_cellvars else ())
        for step in dis.get_instructions(part)
        if step.opname in ("STORE_DEREF", "DELETE_DEREF")
    }
