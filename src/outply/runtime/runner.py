"""Runs a kernel on one or more threads, and retries with larger buffers when one overflows."""

import contextlib
import functools
import math
from collections.abc import Sequence
from typing import Any, Generic, TypeVar, cast

from outply.core.game import Game
from outply.errors import LimitError
from outply.native.compiled import CompiledBackend
from outply.native.primitives import Halt, Moves, States
from outply.native.program import Backend, Kernel
from outply.native.record import members, new_words
from outply.runtime import abdada, rule_errors, threads, workspace
from outply.runtime.budget import Budget, Exhausted
from outply.runtime.table_memory import TableMemory
from outply.runtime.workspace import MAX_MOVES, MAX_PLIES, NULL_SLOT, ROOT_MOVE, Record, Workspace

R = TypeVar("R", bound=Record)
W = TypeVar("W", bound=Workspace)

SOLO_NODES = 3000
"""Other threads join a call only once it has outlasted the time that they take to start."""
_FIRST_SLOTS = 1024
_MAX_SLOT_BYTES = 160 << 20
_FIRST_INTERPRETED_PLIES = 200
_FRAMES_PER_PLY = 5
_NO_LIMIT = 1 << 62
_members = functools.cache(members)


class TooDeep(LimitError):
    """A line is longer than allowed."""


class Halted(Exception):
    """A kernel has stopped with a status that only its own algorithm knows."""

    def __init__(self, status: int) -> None:
        self.status = status


class Runner(Generic[R]):
    """Makes a program's records, calls its kernels, and turns their faults into errors.

    A kernel never allocates. It stops with a status, and a subclass says which of its buffers then
    grow, and how to read the line that the kernel was on.
    """

    def __init__(self, backend: Backend, budget: Budget, state: Game) -> None:
        self._backend, self.budget, self._state = backend, budget, state
        self.methods = backend.program.methods
        """Those that are called again in Python, to find what compiled rules raised."""

    def new_record(self) -> R:
        work: R = self._backend.new_record(self._backend.program.record)
        work.stop, work.deadline = self.budget.flag, self.budget.deadline
        return work

    def call(self, kernel: Kernel, *team: R) -> bool:
        """Run a kernel to its end, on a thread for each record. False if a limit stopped it."""
        while (errors := self._attempt(kernel, team)).count(None) < len(team):
            if not self._recover(team, errors):
                return False
            with contextlib.suppress(Exhausted):
                self.budget.release_kernels()
        return True

    def _attempt(
        self, kernel: Kernel, team: Sequence[R], *, is_race: bool = False
    ) -> list[BaseException | None]:
        """What each thread raised. One that fails recalls the rest, as does a race's winner."""
        if len(team) == 1:
            return [self._backend.call(kernel, team[0])]

        def call(work: R) -> BaseException | None:
            error = self._backend.call(kernel, work)
            if is_race or error is not None:
                self.budget.recall_kernels()
            return error

        helpers = [threads.submit(functools.partial(call, work)) for work in team[1:]]
        return [call(team[0]), *(helper.result() for helper in helpers)]

    def _recover(self, team: Sequence[R], errors: list[BaseException | None]) -> bool:
        """Give a kernel what it lacked, or raise. False if the kernels were only interrupted."""
        for work, error in zip(team, errors, strict=True):
            status = work.status if isinstance(error, Halt) else workspace.RUNNING
            if error is None or status == workspace.INTERRUPTED:
                continue
            if status != workspace.RUNNING and self._grow(work):
                return True
            if status >= workspace.FIRST_OWN_STATUS:
                raise Halted(status)
            raise self._fault(work, status, error)
        return False

    def _fault(self, work: R, status: int, error: BaseException) -> BaseException:
        origin, route = self.locate(work)
        if status != workspace.RUNNING:
            return rule_errors.breach(status, origin, route)
        # Compiled code cannot say what it raised, and a TypeError may be ours, about what a rule
        # returned. Either way Python finds the real fault.
        if isinstance(error, Halt | TypeError):
            self._replay(work, origin, route)
        return self._unexplained(error, origin, route)

    def _unexplained(self, error: BaseException, origin: Game, route: list[Any]) -> BaseException:
        if isinstance(self._backend, CompiledBackend):
            return self._backend.divergence()
        return rule_errors.raised(error, origin, route)

    def _grow(self, work: R) -> bool:
        """Enlarge the buffer that a record's status asks for. False if it asks for none."""
        return False

    def _more_moves(self, work: R, room: int) -> int:
        """Enlarge a buffer that holds one position's moves. Returns its new size."""
        if room >= MAX_MOVES:
            raise rule_errors.too_many_moves(self._state)
        room = min(8 * room, MAX_MOVES)
        work.moves = self._backend.new_moves(room)
        return room

    def locate(self, work: R) -> tuple[Game, list[Any]]:
        """A position, and the moves from it to where a kernel stopped."""
        steps = [(move, 0) for move in self._line(work)]
        return self._state, rule_errors.with_forced_moves(self._state, steps)

    def _line(self, work: R) -> list[Any]:
        """Those moves, as the kernel holds them."""
        raise NotImplementedError

    def _replay(self, work: R, origin: Game, route: list[Any]) -> None:
        rule_errors.replay(origin, route, self.methods)


class TreeRunner(Runner[W], contextlib.ExitStack):
    """For kernels that walk the tree depth first from a root, and count their nodes."""

    def __init__(
        self,
        backend: Backend,
        budget: Budget,
        memory: TableMemory | None = None,
        thread_count: int = 1,
    ) -> None:
        Runner.__init__(self, backend, budget, cast(Game, None))  # See `set_root`.
        contextlib.ExitStack.__init__(self)
        self._memory: Any = memory
        """A TableMemory if the records are TableRecords, and else None."""
        self._ply_limit = MAX_PLIES if backend.compiled else _FIRST_INTERPRETED_PLIES
        self._slot_count = min(_FIRST_SLOTS, max(4, (1 << 20) // backend.slot_bytes))
        self._fields = _members(backend.program.record)
        self._loaded: dict[int, Sequence[Any]] = {}
        """The threads that have the root in their first slot, and the moves that follow it."""
        self._trails = new_words(thread_count * abdada.TRAIL_WORDS)
        if not backend.compiled:
            self.enter_context(threads.recursion_limit(_FRAMES_PER_PLY * self._ply_limit))
        self.records = [self.new_record() for _ in range(thread_count)]
        self.leader = self.records[0]
        for thread, work in enumerate(self.records):
            work.thread, work.trails = thread, self._trails
            self._allocate(work, 0)

    def _allocate(self, work: W, slots: int) -> None:
        """The buffers that grow with the slots, or with no slots the fixed ones."""
        makers = {States: self._backend.new_states, Moves: self._backend.new_moves}
        for name, size in workspace.SIZES[self._backend.program.record].items():
            if count := size.per_slot * slots if slots else size.fixed:
                setattr(work, name, makers.get(self._fields[name], new_words)(count))

    @property
    def nodes(self) -> int:
        return sum(work.nodes for work in self.records)

    def configure(self, **settings: Any) -> None:
        """Give every thread these, for all later kernels."""
        for work in self.records:
            self._set(work, settings)

    def _set(self, work: W, settings: dict[str, Any]) -> None:
        for name, value in settings.items():
            assert name in self._fields, (
                f"{self._backend.program.record.__name__} has no field {name}"
            )
            setattr(work, name, value)

    def serve(self, budget: Budget) -> None:
        """Go on under other limits."""
        self.budget = budget
        self.configure(stop=budget.flag, deadline=budget.deadline)

    def set_root(
        self, state: Game, origin: Game | None = None, route: tuple[Any, ...] = ()
    ) -> None:
        """Search from `state`, which `route` reaches from the caller's position, `origin`."""
        if state is not self._state:
            self._loaded.clear()
        self._state, self._origin, self._route = state, state if origin is None else origin, route

    def run(self, kernel: Kernel, moves: Sequence[Any] = (), **settings: Any) -> W:
        """Search some moves of the root. Returns the record with the answer. Raises Exhausted."""
        return cast(W, self.run_until(math.inf, kernel, moves, **settings))

    def run_until(
        self,
        until: float,
        kernel: Kernel,
        moves: Sequence[Any],
        *,
        max_plies: int = MAX_PLIES,
        **settings: float,
    ) -> W | None:
        """`run`, but None if `nodes` reached `until` first."""
        solo_until, self._max_plies = self.nodes + SOLO_NODES, max_plies
        while self._slot_count <= ROOT_MOVE + len(moves):
            self._add_slots(len(moves))
        while True:
            self.budget.release_kernels()
            nodes = self.nodes
            if nodes >= self.budget.nodes:
                raise Exhausted
            if nodes >= until:
                return None
            alone = nodes < solo_until and len(self.records) > 1
            allowed = min(until, self.budget.nodes, solo_until if alone else _NO_LIMIT) - nodes
            if self._memory is not None:
                allowed = min(allowed, self._memory.nodes_until_full_size)
            team = self.records[: 1 if alone else int(min(allowed, len(self.records)))]
            for work in team:
                self._prepare(work, moves, len(team), settings)
                work.node_limit = work.nodes + int(allowed) // len(team)
                work.ply_limit = min(self._ply_limit, max_plies)
            if len(team) > 1:
                self._trails[:] = new_words(len(self._trails))
            errors = self._attempt(kernel, team, is_race=True)
            if self._memory is not None:
                self._memory.account(team, self.nodes - nodes)
            if None in errors:
                return team[errors.index(None)]
            self._recover(team, errors)

    def _prepare(
        self, work: W, moves: Sequence[Any], count: int, settings: dict[str, float]
    ) -> None:
        if self._memory is not None:
            self._memory.attach(work, self._slot_count)
        if work.slot_count != self._slot_count:
            work.slot_count = self._slot_count
            self._allocate(work, self._slot_count)
            self._loaded.pop(work.thread, None)
        if work.thread not in self._loaded:
            work.states[0] = self._state
        if self._loaded.get(work.thread) is not moves:
            for slot, move in enumerate(moves, ROOT_MOVE):
                work.moves[slot] = move
            self._loaded[work.thread], work.root_count = moves, len(moves)
        work.thread_count = count
        work.guesses = work.abandoned_ply = 0
        self._set(work, settings)

    def _grow(self, work: W) -> bool:
        if work.status == workspace.NEEDS_SLOTS:
            self._add_slots(work.wanted_slots)
        elif work.status == workspace.NEEDS_PLIES:
            self._add_plies()
        else:
            return self._memory is not None and self._memory.widen(work)
        return True

    def locate(self, work: W) -> tuple[Game, list[Any]]:
        slots = [work.path[ply] for ply in range(work.ply)]
        steps = [
            (rule_errors.NULL_MOVE, 0)
            if slot == NULL_SLOT
            else (work.moves[slot], work.forced[slot])
            for slot in slots
        ]
        return self._origin, [*self._route, *rule_errors.with_forced_moves(self._state, steps)]

    def _add_slots(self, move_count: int) -> None:
        name = type(self._state).__name__
        if move_count > MAX_MOVES:
            raise rule_errors.too_many_moves(self._state)
        key_bytes = 8 * self._memory.keys.size if self._memory else 0
        slot_bytes = (self._backend.slot_bytes + key_bytes + 64) * len(self.records)
        most = _MAX_SLOT_BYTES // slot_bytes
        if self._slot_count >= most:
            raise TooDeep(
                f"The positions along one line of {name} and their moves need more than "
                f"{_MAX_SLOT_BYTES >> 20} MiB. Limit the depth, or make the state smaller."
            )
        self._slot_count = min(4 * self._slot_count + move_count, most)

    def _add_plies(self) -> None:
        if self._ply_limit >= (max_plies := self._max_plies):
            raise TooDeep(
                f"A line of {type(self._state).__name__} goes on for more than {max_plies:,} plies "
                "without ending or repeating a position. Check is_over(), or limit the depth."
            )
        self._ply_limit = min(4 * self._ply_limit, MAX_PLIES)
        self.enter_context(threads.recursion_limit(_FRAMES_PER_PLY * self._ply_limit))
