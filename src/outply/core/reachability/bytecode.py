"""Summaries of bytecode: the names that a function mentions, and a digest of what it does."""

import dis
import functools
import hashlib
import inspect
import itertools
import marshal
from collections.abc import Iterator
from types import CodeType
from typing import Any

_ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")
_MEANINGFUL_FLAGS = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR


def nested_code(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the comprehensions and functions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


@functools.lru_cache(maxsize=4096)
def instructions(code: CodeType) -> tuple[dis.Instruction, ...]:
    return tuple(dis.get_instructions(code))


class Summary:
    def __init__(self, code: CodeType) -> None:
        parts = list(nested_code(code))
        steps = [step for part in parts for step in _effective(part)]
        self.digest = digest_of([_behaviour(part) for part in parts])
        """Comments, docstrings and the lines that the code stands on make no difference to it."""
        self.lines = digest_of([list(part.co_lines()) for part in parts])
        """A digest of those lines."""
        self.names = tuple(dict.fromkeys(name for part in parts for name in part.co_names))
        """Of attributes and of globals."""
        self.globals = tuple(dict.fromkeys(_global_chains(steps)))
        """Each global that it loads, with the attributes that it loads from that at once."""
        self.imports = _arguments(steps, "IMPORT_NAME")
        self.assigned = _arguments(steps, "STORE_ATTR", "DELETE_ATTR")
        """The attributes that it sets or deletes."""
        self.rebound = _arguments(steps, "STORE_GLOBAL", "DELETE_GLOBAL")
        """The globals that it sets or deletes."""
        constants = (step for step in steps if step.opcode in dis.hasconst)
        self.literals = [step.argval for step in constants if step.opname != "KW_NAMES"]
        self.opnames = frozenset(step.opname for step in steps)


summary_of = functools.lru_cache(maxsize=4096)(Summary)


def digest_of(facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:32]


def _effective(code: CodeType) -> list[dis.Instruction]:
    return [step for step in instructions(code) if step.opname not in ("NOP", "EXTENDED_ARG")]


def _arguments(steps: list[dis.Instruction], *opnames: str) -> frozenset[str]:
    return frozenset(step.argval for step in steps if step.opname in opnames)


def _global_chains(steps: list[dis.Instruction]) -> Iterator[tuple[str, ...]]:
    for place, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            loads = itertools.takewhile(lambda x: x.opname in _ATTRIBUTE_LOADS, steps[place + 1 :])
            yield step.argval, *(each.argval for each in loads)


def _behaviour(code: CodeType) -> list[Any]:
    """A jump goes by the place of its target among the steps that do something."""
    steps = _effective(code)
    places = {step.offset: place for place, step in enumerate(steps)}

    def place_of(offset: int) -> int:
        ahead = range(offset, len(code.co_code), 2)
        return next((places[each] for each in ahead if each in places), len(steps))

    def argument(step: dis.Instruction) -> Any:
        if step.opcode in dis.hasconst:
            return _constant(code.co_consts[step.arg or 0])
        if step.opcode in dis.hasjrel:
            return place_of(step.argval)
        is_named = step.opcode in (*dis.hasname, *dis.haslocal, *dis.hasfree)
        return step.argval if is_named else step.arg

    handlers = dis.Bytecode(code).exception_entries  # type: ignore[attr-defined]
    counts = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount
    return [
        (counts, code.co_flags & _MEANINGFUL_FLAGS, code.co_varnames, code.co_freevars),
        [(place_of(each.start), place_of(each.end), place_of(each.target)) for each in handlers],
        [(step.opname, argument(step)) for step in steps],
    ]


def _constant(value: Any) -> Any:
    if isinstance(value, CodeType):
        return "code"
    try:
        return marshal.dumps(value, 2)  # It sorts a set, whose order differs between processes.
    except ValueError:
        return ascii(value)  # Python 3.14 has slices among its constants.
