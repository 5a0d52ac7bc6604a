"""The runner of kernels that walk the tree depth first from a root, and count their nodes."""

import contextlib
import functools
import math
from collections.abc import Sequence
from typing import Any, Self, TypeVar, cast

from outply.core.game import Game
from outply.native.primitives import Moves, States, Words
from outply.native.program import Backend, Kernel
from outply.native.record import clear, duplicate, members, new_words
from outply.runtime import abdada, rule_errors, threads, workspace
from outply.runtime.budget import Budget, Exhausted
from outply.runtime.runner import Runner, TooDeep
from outply.runtime.table_memory import TableMemory
from outply.runtime.workspace import MAX_MOVES, MAX_PLIES, NULL_SLOT, ROOT_MOVE, Workspace

W = TypeVar("W", bound=Workspace)

SOLO_NODES = 3000
"""Other threads join a call only once it has outlasted the time that they take to start."""
_SOLO_SECONDS = 0.0005
_USUAL_NODES_PER_SECOND = 1e6
BRIEF_NODES = 5000
_STACK_BYTES, _BRIEF_STACK_BYTES = 48 << 20, 64 << 10
"""How much a kernel may use of the stack: of a thread of the pool, and of any other."""
_FIRST_SLOTS = 1024
_MAX_SLOT_BYTES = 160 << 20
_FIRST_INTERPRETED_PLIES = 200
_FRAMES_PER_PLY = 5
_NO_LIMIT = 1 << 62
_members = functools.cache(members)


def first_slot_count(slot_bytes: int) -> int:
    return min(_FIRST_SLOTS, max(4, (1 << 20) // slot_bytes))


class TreeRunner(Runner[W]):
    def __init__(
        self,
        backend: Backend,
        budget: Budget,
        memory: TableMemory | None = None,
        thread_count: int = 1,
    ) -> None:
        super().__init__(backend, budget, cast(Game, None))  # See `set_root`.
        self._memory: Any = memory
        """A TableMemory if the records are TableRecords, and else None."""
        self.thread_count, self.move_bytes = thread_count, backend.move_bytes
        self.followed: tuple[str, ...] = ()
        """The leader's arrays of which each helper gets a copy as it starts."""
        self._ply_limit = MAX_PLIES if backend.compiled else _FIRST_INTERPRETED_PLIES
        self._slot_count = first_slot_count(backend.slot_bytes)
        self._fields = _members(backend.program.record)
        self._max_plies, self._settings = MAX_PLIES, dict[str, Any]()
        self._loaded: dict[int, Sequence[Any]] = {}
        """The threads that have the root in their first slot, and the moves that follow it."""
        self._recursion = None if backend.compiled else contextlib.ExitStack()
        self._allow_recursion()
        self._blank, backend.spare_record = backend.spare_record, None
        if self._blank is None or not backend.compiled:
            self._blank = self._new_workspace()
        else:
            for name in _fixed_words(backend.program.record):
                clear(getattr(self._blank, name))
        self.leader: W = duplicate(self._blank)
        self.leader.stop, self.leader.deadline = budget.flag, budget.deadline
        self.records = [self.leader]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()
        self._backend.spare_record = self._blank

    def close(self) -> None:
        """It may be used again, if only for short lines."""
        if self._recursion is not None:
            self._recursion.close()

    def _allow_recursion(self) -> None:
        if self._recursion is not None:
            frames = _FRAMES_PER_PLY * self._ply_limit
            self._recursion.enter_context(threads.recursion_limit(frames))

    def _new_workspace(self) -> W:
        work = self.new_record()
        work.slot_count, work.stack_bytes = self._slot_count, _STACK_BYTES
        self._allocate(work, 0)
        self._allocate(work, self._slot_count)
        return work

    def team(self, count: int) -> list[W]:
        """The records of so many threads. A helper's is made when it is first needed."""
        while len(self.records) < count:
            if len(self.records) == 1:
                self.configure(marks=new_words(abdada.MARK_WORDS))
            work = self._new_workspace()
            self._set(work, self._settings | {"thread": len(self.records)})
            self.records.append(work)
        return self.records[:count]

    def _allocate(self, work: W, slots: int) -> None:
        """The buffers that grow with the slots, or with no slots the fixed ones."""
        backend = self._backend
        makers = {States: backend.new_states, Moves: backend.new_moves, Words: backend.new_words}
        for name, size in workspace.SIZES[self._backend.program.record].items():
            if count := size.per_slot * slots if slots else size.fixed:
                setattr(work, name, makers[self._fields[name]](count))

    def new_moves(self, count: int) -> Moves:
        return self._backend.new_moves(count)

    @property
    def nodes(self) -> int:
        return sum([work.nodes for work in self.records])

    def configure(self, **settings: Any) -> None:
        """Give every thread these, for all later kernels."""
        self._settings |= settings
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
        started, self._max_plies = self.nodes, max_plies
        while True:
            self.budget.release_kernels()
            nodes = self.nodes
            if nodes >= self.budget.nodes:
                raise Exhausted
            if nodes >= until:
                return None
            count, allowed = self._share_out(started, nodes, self._allowed(until, nodes))
            team = self._prepared(count, allowed, moves, settings)
            errors = self._attempt(kernel, team, is_led=True)
            if self._memory is not None:
                seconds_left = self.budget.seconds - self.budget.elapsed
                self._memory.account(team, self.nodes - nodes, seconds_left)
            if errors[0] is None:
                return self.leader
            self._recover(team, errors)

    def run_briefly(self, kernel: Kernel, moves: Sequence[Any], **settings: float) -> bool:
        """On the caller's thread, since waking another takes longer than a short search.

        Nothing keeps time meanwhile, so it gives up, with False, at the least difficulty.
        """
        if self.budget.seconds < math.inf or self.budget.stopped or not self._backend.compiled:
            return False
        nodes, self._max_plies = self.nodes, MAX_PLIES
        team = self._prepared(1, self._allowed(nodes + BRIEF_NODES, nodes), moves, settings)
        self.leader.stack_bytes = _BRIEF_STACK_BYTES
        has_ended = self._backend.try_briefly(kernel, self.leader)
        self.leader.stack_bytes = _STACK_BYTES
        self._memory.account(team, self.nodes - nodes, math.inf)
        return has_ended

    def run_alone(self, kernel: Kernel) -> W:
        """On the leader, whatever threads there are. Raises Exhausted."""
        count, self.thread_count = self.thread_count, 1
        try:
            self.run_together(kernel)
        finally:
            self.thread_count = count
        return self.leader

    def run_together(
        self, kernel: Kernel, moves: Sequence[Any] = (), *, starts_alone: bool = False
    ) -> None:
        """For a kernel whose threads each have their own part of the work. Raises Exhausted.

        It `starts_alone` if the leader could do it all, as it then does with a short piece of work.
        """
        count, self._max_plies = self.thread_count, MAX_PLIES
        until = self.nodes + SOLO_NODES * count if starts_alone and count > 1 else 0
        while True:
            self.budget.release_kernels()
            left = until - self.nodes
            team = self._prepared(1 if left > 0 else count, max(left, 0) or _NO_LIMIT, moves, {})
            if not any(errors := self._attempt(kernel, team)):
                return
            self._recover(team, errors)

    def _allowed(self, until: float, nodes: int) -> float:
        growth = math.inf if self._memory is None else self._memory.nodes_until_growth
        return min(min(until, self.budget.nodes, _NO_LIMIT) - nodes, growth)

    def _share_out(self, started: int, nodes: int, allowed: float) -> tuple[int, float]:
        """How many threads are to go on with a call, and for how many nodes."""
        if self.thread_count == 1:
            return 1, allowed
        elapsed, solo_seconds = self.budget.elapsed, self.budget.solo_seconds
        if SOLO_NODES and elapsed < solo_seconds:
            if (left := solo_seconds * _USUAL_NODES_PER_SECOND - nodes) >= 1:
                return 1, min(allowed, left)
        solo = min(SOLO_NODES, 1 + _SOLO_SECONDS * nodes / elapsed if nodes else math.inf)
        solo *= max(self.thread_count // 4, 1)
        if (left := started + solo - nodes) >= 1 or allowed < solo:
            return 1, min(allowed, max(left, solo))
        return int(min(allowed, self.thread_count)), allowed

    def _prepared(
        self, count: int, allowed: float, moves: Sequence[Any], settings: dict[str, float]
    ) -> list[W]:
        while self._slot_count <= ROOT_MOVE + len(moves):
            self._add_slots(len(moves))
        team = self.team(count)
        for work in team:
            self._load(work, moves)
            work.thread_count, work.guesses = count, 0
            work.node_limit = work.nodes + int(allowed) // count
            work.ply_limit = min(self._ply_limit, self._max_plies)
            self._set(work, settings)
        for work in team[1:]:
            for name in self.followed:
                setattr(work, name, new_words(len(words := getattr(self.leader, name))))
                getattr(work, name)[:] = words
        if count > 1:
            clear(cast(memoryview, self.leader.marks))
        return team

    def _load(self, work: W, moves: Sequence[Any]) -> None:
        if self._memory is not None:
            self._memory.attach(work, self._slot_count)
        if work.slot_count != self._slot_count:
            work.slot_count = self._slot_count
            self._allocate(work, self._slot_count)
            self._loaded.pop(work.thread, None)
        if work.thread not in self._loaded:
            work.states[0] = self._state
        if self._loaded.get(work.thread) is not moves:
            slots = work.moves
            for slot, move in enumerate(moves, ROOT_MOVE):
                slots[slot] = move
            self._loaded[work.thread], work.root_count = moves, len(moves)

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
        most = _MAX_SLOT_BYTES // (self._backend.slot_bytes + key_bytes + 64)
        # More threads must not make a line too long, nor multiply the memory that it takes.
        self.thread_count = max(1, min(self.thread_count, most // (4 * self._slot_count)))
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
        self._allow_recursion()


@functools.cache
def _fixed_words(record: type) -> list[str]:
    sizes = workspace.SIZES[record].items()
    return [name for name, size in sizes if size.fixed and _members(record)[name] is not Moves]
