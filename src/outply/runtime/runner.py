"""The threads of one search. It runs a kernel on moves of the root, and gives it room to grow."""

import contextlib
import functools
import math
from typing import Any

from outply.core.errors import LimitError
from outply.core.game import Game
from outply.native.compiled import CompiledBackend
from outply.native.primitives import Halt
from outply.native.program import Backend, Kernel, Program
from outply.native.record import new_words
from outply.runtime import abdada, move_ordering, repetition, rule_errors, threads, workspace
from outply.runtime.budget import Budget, Exhausted
from outply.runtime.options import MAX_DEPTH
from outply.runtime.table_memory import Memory
from outply.runtime.tablebase_probe import EMPTY, Shelf
from outply.runtime.workspace import MAX_LINE, MAX_MOVES, MAX_PLIES, NULL_SLOT, ROOT_MOVE, Workspace

SOLO_NODES = 3000
"""Other threads join a call only once it has outlasted the time that they take to start."""
_FIRST_SLOTS = 1024
_MAX_SLOT_BYTES = 160 << 20
_FIRST_INTERPRETED_PLIES = 200
_FRAMES_PER_PLY = 5
_NO_LIMIT = 1 << 62


class TooDeep(LimitError):
    """A line is longer than allowed."""


class Halted(Exception):
    """A kernel has stopped with a status that only its own algorithm knows."""

    def __init__(self, status: int, route: list[Any]) -> None:
        self.status, self.route = status, route


class Crew(contextlib.ExitStack):
    def __init__(
        self,
        program: Program,
        backend: Backend,
        budget: Budget,
        memory: Memory | None = None,
        thread_count: int = 1,
        shelf: Shelf = EMPTY,
    ) -> None:
        super().__init__()
        self._program = program
        self._backend = backend
        self._budget = budget
        self._memory = memory
        self._shelf = shelf
        self._ply_limit = MAX_PLIES if backend.compiled else _FIRST_INTERPRETED_PLIES
        self._slot_count = min(_FIRST_SLOTS, max(4, (1 << 20) // backend.slot_bytes))
        self._root: Any = None
        self._loaded: dict[int, list[Any] | None] = {}
        """The threads that have the root in their first slot, and the moves that follow it."""
        self._trails = new_words(thread_count * abdada.TRAIL_WORDS)
        if not backend.compiled:
            self.enter_context(threads.recursion_limit(_FRAMES_PER_PLY * self._ply_limit))
        self._workspaces = [self._new_workspace(thread) for thread in range(thread_count)]

    def _new_workspace(self, thread: int) -> Workspace:
        work: Workspace = self._backend.new_record(self._program.record)
        work.thread, work.trails, work.shelf = thread, self._trails, self._shelf
        work.stop, work.deadline = self._budget.flag, self._budget.deadline
        work.line = self._backend.new_moves((MAX_LINE + 1) * MAX_LINE)
        work.line_lengths = new_words(MAX_DEPTH + 2)
        work.killers = new_words(move_ordering.KILLER_WORDS)
        work.history = new_words(move_ordering.HISTORY_WORDS)
        work.estimates, work.codes = new_words(MAX_DEPTH), new_words(MAX_DEPTH)
        work.chain_heads = new_words(repetition.HEAD_WORDS)
        return work

    @property
    def nodes(self) -> int:
        return sum(work.nodes for work in self._workspaces)

    @property
    def has_met_a_cycle(self) -> bool:
        return any(work.assumptions for work in self._workspaces)

    @property
    def elapsed(self) -> float:
        return self._budget.elapsed

    @property
    def running_count(self) -> int:
        """What the first thread's kernel has counted so far."""
        return self._workspaces[0].count

    @property
    def leader(self) -> Workspace:
        """The first thread's workspace, to see how far an interrupted kernel had got."""
        return self._workspaces[0]

    def configure(self, **settings: Any) -> None:
        """Give every thread these, for all later kernels."""
        for work in self._workspaces:
            for name, value in settings.items():
                setattr(work, name, value)

    def serve(self, budget: Budget) -> None:
        """Go on under other limits."""
        self._budget = budget
        self.configure(stop=budget.flag, deadline=budget.deadline)

    def set_root(
        self, state: Game, origin: Game | None = None, route: tuple[Any, ...] = ()
    ) -> None:
        """Search from `state`, which `route` reaches from the caller's position, `origin`."""
        if state is not self._root:
            self._loaded.clear()
        self._root, self._origin, self._route = state, state if origin is None else origin, route

    def run(self, kernel: Kernel, move: Any, **settings: Any) -> Workspace | None:
        """`run_on_all`, for a kernel that takes one move."""
        return self.run_on_all(kernel, [move], **settings)

    def run_on_all(
        self,
        kernel: Kernel,
        moves: list[Any],
        *,
        until: float = math.inf,
        max_plies: int = MAX_PLIES,
        **settings: float,
    ) -> Workspace | None:
        """The workspace that holds the answer, or None if `nodes` reached `until` first."""
        solo_until = self.nodes + SOLO_NODES
        self.leader.line_lengths[0] = 0
        while self._slot_count <= ROOT_MOVE + len(moves):
            self._add_slots(len(moves))
        while True:
            self._budget.release_kernels()
            nodes = self.nodes
            if nodes >= self._budget.nodes:
                raise Exhausted
            if nodes >= until:
                return None
            alone = nodes < solo_until and len(self._workspaces) > 1
            allowed = min(until, self._budget.nodes, solo_until if alone else _NO_LIMIT) - nodes
            if self._memory is not None:
                allowed = min(allowed, self._memory.nodes_until_full_size)
            team = self._workspaces[: 1 if alone else int(min(allowed, len(self._workspaces)))]
            for work in team:
                self._prepare(work, moves, len(team), settings)
                work.node_limit = work.nodes + int(allowed) // len(team)
                work.ply_limit = min(self._ply_limit, max_plies)
            errors = self._call(kernel, team)
            if self._memory is not None:
                self._memory.next_stamp = max(work.stamp for work in team) + 1
                self._memory.count_nodes(self.nodes - nodes)
            if None in errors:
                return team[errors.index(None)]
            for work, error in zip(team, errors, strict=True):
                if work.status != workspace.INTERRUPTED:
                    self._recover(work, error, max_plies)
                    break

    def _prepare(
        self, work: Workspace, moves: list[Any], count: int, settings: dict[str, float]
    ) -> None:
        if self._memory is not None:
            self._memory.attach(work, self._slot_count)
            work.stamp = self._memory.next_stamp + work.thread
        if work.slot_count != self._slot_count:
            work.slot_count = slots = self._slot_count
            work.states = self._backend.new_states(slots)
            work.moves = self._backend.new_moves(slots)
            # A line has no more plies than it has slots.
            work.ranks, work.hashes, work.forced, work.path = (new_words(slots) for _ in range(4))
            work.shares = new_words(workspace.SHARE_WORDS * slots)
            work.chains = new_words(repetition.WORDS_PER_PLY * slots)
            self._loaded.pop(work.thread, None)
        if work.thread not in self._loaded:
            work.states[0] = self._root
        if self._loaded.get(work.thread) is not moves:
            for slot, move in enumerate(moves, ROOT_MOVE):
                work.moves[slot] = move
            self._loaded[work.thread], work.root_count = moves, len(moves)
        work.thread_count = count
        work.guesses = work.abandoned_ply = 0
        for name, value in settings.items():
            setattr(work, name, value)

    def _call(self, kernel: Kernel, team: list[Workspace]) -> list[BaseException | None]:
        def call(work: Workspace) -> BaseException | None:
            error = self._backend.call(kernel, work)
            self._budget.recall_kernels()
            return error

        if len(team) > 1:
            self._trails[:] = new_words(len(self._trails))
        helpers = [threads.Task(functools.partial(call, work)) for work in team[1:]]
        return [call(team[0]), *(helper.result() for helper in helpers)]

    def _recover(self, work: Workspace, error: BaseException | None, max_plies: int) -> None:
        """Give a kernel what it lacked, or raise."""
        if error is not None and not isinstance(error, Halt):
            if isinstance(error, TypeError):  # It may be ours, about what a rule returned.
                rule_errors.replay(self._origin, self._moves_to_fault(work), self._program.methods)
            raise rule_errors.raised(error, self._origin, self._moves_to_fault(work))
        if work.status == workspace.RUNNING:
            rule_errors.replay(self._origin, self._moves_to_fault(work), self._program.methods)
            assert isinstance(self._backend, CompiledBackend)
            raise self._backend.divergence()
        if work.status == workspace.NEEDS_SLOTS:
            self._add_slots(work.count)
        elif work.status == workspace.NEEDS_PLIES:
            self._add_plies(max_plies)
        elif work.status == workspace.NEEDS_WIDER_KEYS and self._memory is not None:
            self._memory.widen_keys(work.states, work.troubled_slot)
        elif work.status == workspace.NEEDS_WIDER_SCORES and self._memory is not None:
            self._memory.widen_scores()
        elif work.status >= workspace.FIRST_OWN_STATUS:
            raise Halted(work.status, self._moves_to_fault(work))
        else:
            raise rule_errors.breach(work.status, self._origin, self._moves_to_fault(work))

    def _moves_to_fault(self, work: Workspace) -> list[Any]:
        slots = [work.path[ply] for ply in range(work.ply)]
        steps = [
            (rule_errors.NULL_MOVE, 0)
            if slot == NULL_SLOT
            else (work.moves[slot], work.forced[slot])
            for slot in slots
        ]
        return [*self._route, *rule_errors.with_forced_moves(self._root, steps)]

    def _add_slots(self, move_count: int) -> None:
        name = type(self._root).__name__
        if move_count > MAX_MOVES:
            raise rule_errors.too_many_moves(self._root)
        key_bytes = 8 * self._memory.keys.size if self._memory else 0
        slot_bytes = (self._backend.slot_bytes + key_bytes + 64) * len(self._workspaces)
        most = _MAX_SLOT_BYTES // slot_bytes
        if self._slot_count >= most:
            raise TooDeep(
                f"The positions along one line of {name} and their moves need more than "
                f"{_MAX_SLOT_BYTES >> 20} MiB. Limit the depth, or make the state smaller."
            )
        self._slot_count = min(4 * self._slot_count + move_count, most)

    def _add_plies(self, max_plies: int) -> None:
        if self._ply_limit >= max_plies:
            raise TooDeep(
                f"A line of {type(self._root).__name__} goes on for more than {max_plies:,} plies "
                "without ending or repeating a position. Check is_over(), or limit the depth."
            )
        self._ply_limit = min(4 * self._ply_limit, MAX_PLIES)
        self.enter_context(threads.recursion_limit(_FRAMES_PER_PLY * self._ply_limit))
