"""What one attempt at compiling a program knows."""

import collections
import contextlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors

from outply.core.game import Game
from outply.native import capacities, object_loader
from outply.native.compiler.numba_based.link import Library
from outply.native.compiler.numba_based.types import WORD, word
from outply.native.layout import Layout, Usage
from outply.native.program import Program
from outply.native.reachability import RulesAnalysis
from outply.native.refusal import SIMPLIFY, Place, Refusal
from outply.native.shapes import Shape
from outply.native.symbols import Alphabet


class Revised(BaseException):
    """A guess in `Guesses` proved wrong and has been corrected, so the attempt must start again."""


class Untypable(errors.TypingError):
    """A refusal during type inference, which may yet succeed once it knows more."""

    def __init__(self, reason: str, remedy: str = SIMPLIFY, place: Place | None = None) -> None:
        # Numba passes on only the text of an error, so the text says where to find the rest.
        self.refusal = Refusal(reason, remedy, place)
        active().refusals.append(self.refusal)
        super().__init__(f"refusal #{len(active().refusals) - 1}#")

    @staticmethod
    def behind(error: Exception) -> Refusal | None:
        found = re.search(r"refusal #(\d+)#", str(error))
        return active().refusals[int(found[1])] if found else None


@dataclass
class Guesses:
    """What outlives an attempt."""

    usage: Usage
    return_types: dict[Any, Any] = field(default_factory=dict)
    """Of recursive functions, which are called before their type is known."""
    limits: dict[Any, set[type]] = field(default_factory=lambda: collections.defaultdict(set))
    """The NumPy types that a statement's numbers must fit. See `scalars`."""


@dataclass
class Build:
    program: Program
    state: Game
    rules: RulesAnalysis
    layout: Layout
    guesses: Guesses
    library: Library = field(default_factory=Library)
    specialisations: dict[Any, Any] = field(default_factory=dict)
    refusals: list[Refusal] = field(default_factory=list)
    hook_key_words: int = 0
    traps: list[tuple[str, str, Place, list[str]]] = field(default_factory=list)
    place: Place = ("", 0)
    """The line of the rules that is being lowered."""
    statements: int = 0
    """A running count of what has been lowered, to tell how large each function is."""
    state_type: Any = None
    meets_numpy: bool = False
    numpy_scalars: dict[str, frozenset[type]] = field(default_factory=dict)
    """Those in constants, by the constant's last name."""

    @property
    def checked(self) -> bool:
        return bool(self.state.runtime_checks)

    @property
    def alphabet(self) -> Alphabet:
        return self.rules.alphabet()

    @property
    def move_shape(self) -> Shape:
        assert self.guesses.usage.move is not None
        return self.guesses.usage.move

    def require_written(self, name: str) -> None:
        """Make sure that a field lies in each state, and not in the block that all share."""
        slot = self.layout.slots[name]
        if slot.shared:
            self.guesses.usage.written.append(name)
        if slot.shape.is_ragged:
            self.let_grow(name)
        if slot.shared:
            raise Revised

    def let_grow(self, name: str) -> None:
        shape = self.layout.slots[name].shape
        length = capacities.longest(vars(self.state)[name], shape.rank)
        self.guesses.usage.capacities[name] = capacities.grown(name, shape, 2 * length + 4)
        raise Revised

    def widen(self, names: Iterable[str], leaf: Shape) -> None:
        for name in names:
            room = capacities.capacity_of(self.layout.slots[name].shape)
            self.guesses.usage.capacities[name] = replace(room, leaf=leaf)
        raise Revised

    def trap_if(
        self,
        context: Any,
        builder: Any,
        condition: Any,
        why: str,
        remedy: str,
        overfilled: Iterable[str] = (),
    ) -> None:
        """Give up at run time, where compiled code cannot do as Python does.

        If the cause is that some fields lack room, the game compiles again with more.
        """
        self.traps.append((why, remedy, self.place, sorted(overfilled)))
        trap = builder.module.globals.get(object_loader.TRAP_SYMBOL)
        if trap is None:
            trap = ir.GlobalVariable(builder.module, WORD, object_loader.TRAP_SYMBOL)
        with cgutils.if_unlikely(builder, condition):
            builder.store(word(len(self.traps)), trap)
            fail(context, builder)


def fail(context: Any, builder: Any) -> None:
    """Raise. Which exception does not matter: Python replays the moves to find out."""
    context.call_conv.return_exc(builder)


_active: list[Build] = []


def active() -> Build:
    """Numba's hooks take no argument of ours. Its lock keeps one build active at a time."""
    return _active[-1]


@contextlib.contextmanager
def activate(build: Build) -> Iterator[None]:
    _active.append(build)
    try:
        yield
    finally:
        _active.pop()
