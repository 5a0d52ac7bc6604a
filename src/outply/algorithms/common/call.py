"""A call of `search` or `solve`, as its steps see it: position, limits, cache and answer so far."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from outply.algorithms.common.answer import Answer
from outply.core.game import CHANCE, Game
from outply.core.known_rules import KnownRules, known_rules
from outply.errors import IllegalMoveError, OptionError
from outply.native.program import Backend
from outply.runtime import initial_state, rule_errors, tablebase_probe, threads
from outply.runtime.budget import Budget
from outply.runtime.jobs import Job
from outply.runtime.options import Settings
from outply.runtime.table_memory import TableMemory

T = TypeVar("T")

LOOK_AHEAD_SHARE = 0.2
"""Of the limits, for a short exact search that comes before another algorithm."""
TABLE_SHARE = 0.25
"""Of the memory, for the transposition table, where a search tree has the rest."""


@dataclass(frozen=True)
class Finding:
    """What a step has found, from the side of the player to move. It becomes a `Result`."""

    answers: list[Answer]
    """The best first."""
    nodes: int
    algorithm: str
    compiled: bool
    policy: dict[Any, float] | None = None
    exploitability: float | None = None

    @property
    def best(self) -> Answer:
        return self.answers[0]


@dataclass
class Cache:
    """What an engine keeps from one call to the next: a table, and one thing for each driver."""

    table: TableMemory | None = None
    is_narrow: bool = False
    _others: dict[str, tuple[Any, Any, bool]] = field(default_factory=dict)

    def put(self, owner: str, key: Any, value: Any, *, is_final: bool = False) -> None:
        """What `is_final` outlasts `clear`, since it would only be found again."""
        self._others[owner] = key, value, is_final

    def take(self, owner: str, key: Any) -> Any:
        """What was put under this key, or None. It is not kept unless it is put again."""
        known, value, _ = self._others.pop(owner, (None, None, False))
        return value if known == key else None

    def clear(self) -> None:
        self._others = {owner: each for owner, each in self._others.items() if each[2]}
        if self.table is not None:
            self.table.clear()


class Call:
    def __init__(
        self,
        state: Game,
        known: KnownRules,
        settings: Settings,
        budget: Budget,
        cache: Cache,
        *,
        exact: bool,
    ) -> None:
        self.known = known
        self.state, self.settings, self.budget, self.cache = state, settings, budget, cache
        self.exact, self.interpret = exact, settings.interpret or state.always_interpret
        self.chosen: list[object] | None = None
        """The option `moves`."""
        self.only: list[object] | None = None
        """The moves to choose from, if not all. A step may narrow them for the next."""
        self.tablebase, self.has_chance = tablebase_probe.EMPTY, False
        self.earlier_nodes = 0
        """Those of the steps that have ended."""
        self.strategy: Any = None
        """The arguments of the `Strategy` that `solve` has found."""
        self.assured: Finding | None = None
        """A way to an end that a lone player is sure of, though there may be a better one."""
        self.close()

    def close(self) -> None:
        """These refer to the drivers, whose memory would wait for the garbage collector."""
        self.so_far: Callable[[], Finding | None] = lambda: None
        self.report: Callable[..., None] = lambda *_: None

    def turn_to(self, state: Game) -> None:
        """Another form of the same position."""
        self.so_far = lambda: None
        self.state, self.known = state, known_rules(state)
        vars(self).pop("first", None)

    @functools.cached_property
    def first(self) -> Game:
        """Where a game of hidden information began."""
        return initial_state.first_state(self.state)

    def supervise(self, work: Callable[[], T]) -> T | None:
        """Run it on a thread, and report meanwhile. None if it is stuck in the rules."""
        try:
            return threads.supervise(work, self.budget, self.report)
        except threads.Stuck:
            self.cache = Cache()  # It may yet write to the old one.
            return None

    def thread_count(self, backend: Backend) -> int:
        return self.settings.thread_count(compiled=backend.compiled)

    def table_for(
        self, backend: Backend, memory_mb: float, *, is_narrow: bool = False, is_exact: bool = False
    ) -> TableMemory:
        """The last call's, if it fits. What a narrow search has found is no use to a full one."""
        cache = self.cache
        suits = cache.table is not None and cache.table.suits(backend, memory_mb, is_exact=is_exact)
        if cache.table is None or not suits or cache.is_narrow > is_narrow:
            cache.table = None  # Free the old table before making another.
            cache.table = TableMemory(backend, self.state, memory_mb, is_exact=is_exact)
        cache.is_narrow = is_narrow
        cache.table.begin_search()
        return cache.table

    def pass_on(self, found: Finding) -> None:
        """Leave the next step an answer to fall back on."""
        self.so_far, self.earlier_nodes = lambda: found, found.nodes
        self.budget.begin_preparing()

    def unless_open(self, seen: Finding) -> Finding | None:
        """A look ahead answers if it is exact or was stopped. Otherwise it passes on."""
        if seen.best.exact or self.budget.stopped:
            return seen
        self.pass_on(seen)
        return None

    def finding(
        self, answers: list[Answer], nodes: int, algorithm: str, *, compiled: bool
    ) -> Finding:
        own = [self._with_own_moves(x) if compiled and not x.exact else x for x in answers]
        return Finding(own, self.earlier_nodes + nodes, algorithm, compiled)

    def _with_own_moves(self, answer: Answer) -> Answer:
        line = tuple(rule_errors.own_moves(self.state, answer.line))
        return Answer(answer.score, line, answer.depth, False, answer.values, answer.length)


class Driver(Job[T]):
    """A job that runs one algorithm for a call, from its position or from another `state`."""

    def __init__(self, call: Call, state: Game | None = None) -> None:
        self._call, self._state = call, call.state if state is None else state
        self._known = call.known if state is None else known_rules(state)
        self._budget, self._settings, self._interpret = call.budget, call.settings, call.interpret


def chosen_moves(state: Game, wanted: Iterable[Any] | None) -> list[Any] | None:
    """The option `moves`, checked and in the game's own order."""
    if wanted is None:
        return None
    if state.turn == CHANCE:
        raise OptionError("Chance is to move, so there are no `moves` to choose from.")
    chosen, legal = list(wanted), rule_errors.legal_moves(state)
    for move in chosen:
        if move not in legal:
            raise IllegalMoveError(f"{move!r}, given in `moves`, is not a legal move here.")
    if not chosen:
        raise OptionError("`moves` must hold at least one move.")
    return [move for move in legal if move in chosen]
