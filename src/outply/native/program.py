"""A program: some kernels, to be run on one game. A backend runs it, compiled or interpreted."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Protocol

from outply.core.game import Game
from outply.native.primitives import KeyCodec, Moves, States, Words
from outply.native.reachability import RulesAnalysis
from outply.native.record import RecordT

Kernel = Callable[[Any], None]


@dataclass(frozen=True)
class Program:
    kernels: tuple[Kernel, ...]
    """Functions that take one record."""
    record: type
    methods: tuple[str, ...]
    """The game's methods that the kernels call."""
    traits: tuple[tuple[str, int], ...] = ()
    """The values of the record's `Trait` members."""
    numbers_moves: bool = False
    """Whether Python takes a move by its place among those that a kernel listed."""
    is_profiled: bool = False
    """Whether compiled code tells which line of the rules it is running."""


class Keys(KeyCodec, Protocol):
    """A key codec, as the code outside the kernels sees it."""

    size: int
    """Words in a key."""

    def widen(self, states: States, slot: int) -> None:
        """Change the codec to hold this state. Keys written before then mean nothing."""


class Backend(Protocol):
    program: Program
    rules: RulesAnalysis
    compiled: bool
    has_fixed_lists: bool
    """Whether fields and the items of their lists are sure to change by assignment alone."""
    identity: Hashable
    """Equal for two states only if equal keys mean the same position under the same rules."""
    slot_bytes: int
    """About how much memory a state and a move take."""
    move_bytes: int
    table_share: float
    """The part of the memory budget that the table may take. The keys take the rest."""

    spare_record: Any
    """What the last runner has left, since buffers take longer to make than a short search."""

    def new_record(self, record: type[RecordT]) -> RecordT: ...
    def new_words(self, count: int) -> Words: ...
    def new_states(self, count: int) -> States: ...
    def new_moves(self, count: int) -> Moves: ...
    def new_keys(self, state: Game, budget_bytes: int) -> Keys: ...

    def read_field(self, states: States, slot: int, name: str) -> Any:
        """The value that a kernel has left in a field."""

    def try_briefly(self, kernel: Kernel, record: Any) -> bool:
        """Run a kernel on a thread of any kind, with little stack and few turns of any loop.

        False unless it ends well, and it may then be called as usual.
        """

    def call(self, kernel: Kernel, record: Any) -> BaseException | None:
        """Run a kernel. Returns what it raised; compiled code can only say `Halt`."""
