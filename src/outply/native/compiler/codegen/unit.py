"""The compilation unit: all that is known of the whole program."""

from collections import Counter
from collections.abc import Container, Hashable
from dataclasses import dataclass
from types import CodeType
from typing import Any

from outply.core.game import Game
from outply.core.reachability.purity import is_followed
from outply.native.compiler.frontend.flow import flow_of
from outply.native.compiler.lib import intrinsics
from outply.native.compiler.typing.image import Image
from outply.native.compiler.typing.lattice import Lattice
from outply.native.compiler.typing.types import POINTER, Object, Type
from outply.native.compiler.typing.values import Typist
from outply.native.refusal import Place, Trap

ENTRY = -1
"""In place of a merge point, for the start of a function."""
CONSTANT = "$constant"
FIRST_ALIAS_TAG = 2
"""The number of the metadata for what a `Pointer` points to, which `lib.keys` relies on."""


@dataclass(eq=False)
class Routine:
    """A function's code in its module. It is also the class of the code's closures."""

    code: CodeType
    namespace: dict[str, Any]
    is_shared: bool
    is_cold: bool
    is_checked: bool
    is_unsigned: bool
    is_library: bool
    is_ours: bool
    is_written_as_rules: bool
    """Whether its lines are those that a warning should show."""
    manages_context: bool = False


@dataclass(frozen=True)
class Generator:
    """The class of a generator function's objects."""

    routine: Routine


class Instance:
    """A function, for some types of arguments. A generator's has the generator as its only one."""

    def __init__(
        self, routine: Routine, parameters: dict[str, Type], creator: "Instance | None"
    ) -> None:
        self.routine, self.parameters, self.creator = routine, parameters, creator
        self.flow = flow_of(routine.code)
        self.origin: Place | None = None
        """The line of the rules that first led to it."""
        self.entries: dict[int, list[Type]] = {ENTRY: []}
        """At each merge point, the types of the live variables and then of the stack."""
        self.result: Type | None = None
        self.callers: dict[Any, None] = {}
        self.made: dict[Hashable, Any] = {}
        """By call site, the inlined instances and the types of new objects."""

    def ancestor(self, routine: Routine) -> "Instance | None":
        found: Instance | None = self
        while found is not None and found.routine is not routine:
            found = found.creator
        return found


class Unit:
    def __init__(self, game: type[Game], skipped: Container[int], widths: dict[str, int]) -> None:
        self.game, self.skipped, self.widths = game, skipped, widths
        self.survey: dict[Place, Trap] | None = None
        """If it is set, inference goes on past each blocker, and notes it here."""
        self.numbers_moves = self.is_profiled = False
        """See `Program`."""
        self.stand_ins: dict[Any, Any] = {}
        """Models of functions that hold for this unit alone."""
        self.lattice = Lattice()
        self.constants = Typist(self.lattice, CONSTANT, skipped, is_unsigned=game.unsigned_ints)
        self.instances: dict[Hashable, Instance] = {}
        self.exceptions: dict[type, int] = {StopIteration: 1}
        self.named: dict[str, Object] = {}
        """The types of the "context", the "state" and the holder of a "move"."""
        self.changing: set[str] = {"turn"}
        """The state's fields that play may change. Its copies share the others."""
        self.scattered: set[str] = set()
        """Those of them that a copy must follow pointers for."""
        self.depth = 0
        """Of the calls that are being inferred."""
        self._routines: dict[tuple[int, int], Routine] = {}
        self.begin_lowering()

    def begin_lowering(self) -> None:
        self.image = Image(
            self.lattice.tags, is_unsigned=self.game.unsigned_ints, stands_alone=True
        )
        self.constant_words: dict[int, list[str]] = {}
        self.traps: dict[Trap, int] = {}
        self.lines: dict[Place, int] = {}
        """The number that a profiled line leaves in the context."""
        self.scatterers: set[Place] = set()
        """The lines that point a state at another object."""
        self.symbols: dict[Instance, str] = {}
        self.calls: dict[Instance, Counter[Instance]] = {}
        self.alias_tags: dict[Hashable, int] = {POINTER: FIRST_ALIAS_TAG}
        self.embedded: set[Object] = set()
        self.packed: set[str] = set()
        self.layout: dict[str, int] = {}
        """See `flattening`."""
        self.in_state: set[Object] = set()
        self.in_moves: set[Object] = set()
        self.lasting: set[Object] = set()
        """What outlives any call."""

    def routine(self, code: CodeType, namespace: dict[str, Any], function: Any = None) -> Routine:
        if (key := (id(code), id(namespace))) not in self._routines:
            module = str(namespace.get("__name__"))
            is_library, is_ours = (module.startswith(x) for x in (intrinsics.LIBRARIES, "outply."))
            is_kernel = is_ours and not is_library and not is_followed(_Named(module))
            is_rules = not (is_kernel or is_library)
            wraps = is_rules and (self.game.unsigned_ints or not self.game.runtime_checks)
            self._routines[key] = Routine(
                code,
                namespace,
                is_shared=not is_library or function in intrinsics.SHARED,
                is_cold=function in intrinsics.COLD,
                is_checked=not (is_kernel or wraps or function in intrinsics.UNCHECKED),
                is_unsigned=is_rules and self.game.unsigned_ints,
                is_library=is_library,
                is_ours=is_ours,
                is_written_as_rules=module.startswith("outply.games")
                or not (is_ours or code.co_filename == "<string>"),
            )
        return self._routines[key]

    def symbol(self, instance: Instance) -> str:
        name = "".join(x for x in instance.routine.code.co_qualname if x.isalnum() and x.isascii())
        return self.symbols.setdefault(instance, f"@f{len(self.symbols)}.{name}")

    def trap(self, trap: Trap) -> int:
        """The status that stands for it."""
        return self.traps.setdefault(trap, -1 - len(self.traps))

    def exception(self, cls: type) -> int:
        if cls not in self.exceptions:
            self.exceptions[cls] = len(self.exceptions) + 1
            self.lattice.version += 1
        return self.exceptions[cls]


class _Named:
    def __init__(self, module: str) -> None:
        self.__module__ = module
