"""The twins of `outply.runtime` for one thread: the budget, the backend, the table and the runner.

They make the same choices, so that a search within a limit of nodes takes the same course.
"""

import math
from typing import Any, NoReturn

from outply.algorithms.selective import record as selective
from outply.exporting.lib import session, stands_for
from outply.exporting.lib.session import RULES_FAULT, facts, reserve, zeroed
from outply.native import slots
from outply.native.compiler.lib import kernel
from outply.native.compiler.lib.intrinsics import (
    ByValue,
    address,
    context,
    fence,
    fold,
    keywords_of,
    layout,
    object_at,
    shared,
    size_of,
    trap,
    unchecked,
    visit,
)
from outply.runtime import rule_errors, runner, table_memory, tree_runner, workspace
from outply.runtime import transposition_table as table
from outply.runtime.budget import Exhausted
from outply.runtime.table_memory import STARTERS

WORDS, MOVES, STATES = range(3)
_NO_LIMIT = 1 << 62
_BREACHES = tuple(rule_errors.BREACHES)


class Budget:
    stopped = False

    def __init__(self, seconds: Any, nodes: Any) -> None:
        self.seconds = math.inf if seconds is None else float(seconds)
        self.nodes = math.inf if nodes is None else float(nodes)
        self.flag, self.started = zeroed(1), session.now()

    def forgive_compiling(self) -> None:
        pass

    begin_preparing = forgive_compiling

    def part(self, time_share: float, node_share: float) -> Any:
        kept = _Part(self, self.seconds, self.nodes)
        self.seconds *= time_share
        self.nodes = self.nodes if math.isinf(self.nodes) else float(int(self.nodes * node_share))
        return kept

    @property
    def deadline(self) -> float:
        return self.started + self.seconds

    @property
    def elapsed(self) -> float:
        return session.now() - self.started

    @property
    def is_spent(self) -> bool:
        return session.now() >= self.deadline

    def release_kernels(self) -> None:
        if self.is_spent:
            raise Exhausted


class _Part(ByValue):
    budget: Any
    seconds: float
    nodes: float

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: Any) -> None:
        self.budget.seconds, self.budget.nodes = self.seconds, self.nodes


class Backend(ByValue):
    static_parts = 1
    compiled, table_share, rules, has_fixed_lists, identity = True, 1.0, None, None, None

    described: Any
    """A class that `Recipe.describe` has made of a program."""

    @property
    def program(self) -> Any:
        return self.described

    @property
    def move_bytes(self) -> int:
        return 8 * session.move_words()

    @property
    def slot_bytes(self) -> int:
        return 8 * (session.state_words() + session.move_words())

    def new_record(self, _: Any = None) -> Any:
        name = self.described.name
        work = object_at(zeroed(size_of(object_at(facts(), name))), name)
        fence()
        return work

    def new_states(self, count: int) -> Any:
        return kernel.States(session.slots(count, session.state_words()))

    def new_moves(self, count: int) -> Any:
        return kernel.Moves(session.slots(count, session.move_words()))


class TableMemory:
    """Each size of table takes the place of the one before."""

    def __init__(self, backend: Backend, state: Any, budget_mb: float) -> None:
        record = backend.program.record
        self.is_divided = fold(issubclass, record, selective.Selective)
        self.wide_scores, self.age, self.stamp = fold(record.starts_wide), 0, 0
        self.full, self.stage, self.version = max(int(budget_mb * (1 << 20)), 1 << 16), 0, 0
        self.region = reserve(self.full // 8 + 16)
        self.histories = zeroed(selective.HISTORY_WORDS * self.is_divided)
        sizes = [
            facts()[at + session.PACKED_FIELDS + 1] for at in range(facts()[session.PACKED_FIELDS])
        ]
        rest = layout("flat_key") or 1 if context().recipe.has_key else layout("has_unpacked")
        self.keys = slots.KeyPlan(sizes, session.pointer_at(address(state)), rest)
        self.grow()

    @shared
    @unchecked
    def next_size(self) -> tuple[int, float]:
        for stage in range(self.stage, len(STARTERS)):
            if STARTERS[stage][0] < self.full:
                return STARTERS[stage][0], float(STARTERS[stage][1])
        return self.full, math.inf

    @shared
    @unchecked
    def grow(self) -> None:
        self.bytes, self.nodes_until_growth = self.next_size()
        self.stage, self.lossy_buckets = self.stage + 1, 0
        if self.is_divided:
            self.bytes, self.lossy_buckets = selective.divide(self.bytes, False)
        self.words = self.region + self.lossy_buckets * selective.BUCKET_WORDS
        session.zero(self.region, self.lossy_buckets * selective.BUCKET_WORDS)
        self.allocate()

    @shared
    @unchecked
    def allocate(self) -> None:
        self.bucket_words = table.bucket_words(self.keys.size, self.wide_scores)
        self.bucket_count = self.bytes // 8 // self.bucket_words
        if not self.bucket_count:
            session.lack_memory()
        session.zero(self.words, self.bucket_count * self.bucket_words)
        self.stamp, self.version = 0, self.version + 1

    @shared
    @unchecked
    def account(self, stamp: int, nodes: int, seconds_left: float) -> None:
        self.stamp, self.nodes_until_growth = stamp + 1, self.nodes_until_growth - nodes
        if self.nodes_until_growth > 0:
            if self.stamp > table.STAMPS // 2:
                self.allocate()
        elif self.next_size()[0] > seconds_left * table_memory.NEW_BYTES_PER_SECOND:
            self.nodes_until_growth = math.inf
        else:
            self.grow()

    @unchecked
    def attach(self, work: Any, slot_count: int) -> None:
        work.keys, work.codec = zeroed(slot_count * self.keys.size), self.keys.words
        work.table, work.key_words, work.wide_scores = self.words, self.keys.size, self.wide_scores
        work.bucket_count, work.bucket_words = self.bucket_count, self.bucket_words
        if hasattr(work, "histories"):
            work.lossy_table, work.lossy_buckets = self.region, self.lossy_buckets
            work.histories = work.leaders_histories = self.histories


def _assign(pair: Any, work: Any) -> None:
    setattr(work, pair[0], pair[1])


class TreeRunner:
    thread_count = 1

    def __init__(self, backend: Backend, budget: Budget, memory: Any = None, _: Any = 1) -> None:
        self.backend, self.budget, self.memory = backend, budget, memory
        self.leader, self.version = backend.new_record(), 0
        self.leader.stop, self.leader.stack_bytes = budget.flag, context().stack_bytes
        self.allocate(0)
        self.allocate(tree_runner.first_slot_count(backend.slot_bytes))

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: Any) -> None:
        pass

    @shared
    @unchecked
    def allocate(self, slot_count: int) -> None:
        """The buffers that grow with the slots, or with no slots the fixed ones."""
        self.leader.slot_count, self.version = slot_count, 0
        for place, kind, fixed, per_slot in self.backend.program.buffers:
            if count := per_slot * slot_count if slot_count else fixed:
                stride = session.move_words() if kind == MOVES else session.state_words()
                words = zeroed(count) if kind == WORDS else session.slots(count, stride)
                session.pointer_at(address(self.leader))[place] = address(words)
        fence()

    @property
    def nodes(self) -> int:
        return self.leader.nodes

    @property
    def records(self) -> Any:
        return (self.leader,)

    def team(self, _: int) -> Any:
        return (self.leader,)

    def new_moves(self, count: int) -> Any:
        return self.backend.new_moves(count)

    def configure(self, **settings: Any) -> None:
        visit(keywords_of(settings), _assign, self.leader)

    def serve(self, budget: Budget) -> None:
        pass

    def set_root(self, state: Any, *_: Any) -> None:
        self.state = state

    def run(self, function: Any, moves: Any = (), **settings: Any) -> Any:
        visit(keywords_of(settings), _assign, self.leader)
        self.run_within(math.inf, function, moves, workspace.MAX_PLIES)
        return self.leader

    def run_until(
        self,
        until: float,
        function: Any,
        moves: Any,
        *,
        max_plies: int = workspace.MAX_PLIES,
        **settings: Any,
    ) -> Any:
        visit(keywords_of(settings), _assign, self.leader)
        return self.leader if self.run_within(float(until), function, moves, max_plies) else None

    @shared
    def run_within(self, until: float, function: Any, moves: Any, max_plies: int) -> bool:
        while True:
            self.budget.release_kernels()
            if self.nodes >= self.budget.nodes:
                raise Exhausted
            if self.nodes >= until:
                return False
            if not self.attempt(until, function, moves, max_plies):
                return True
            self.recover()

    def run_briefly(self, function: Any, moves: Any, **settings: Any) -> bool:
        visit(keywords_of(settings), _assign, self.leader)
        until = float(self.nodes + tree_runner.BRIEF_NODES)
        is_timed = self.budget.seconds < math.inf
        return not (is_timed or self.attempt(until, function, moves, workspace.MAX_PLIES))

    def run_together(self, function: Any) -> None:
        self.run(function)

    @shared
    @unchecked
    def attempt(self, until: float, function: Any, moves: Any, max_plies: int) -> bool:
        """True if the kernel stopped with a status."""
        work, memory, nodes = self.leader, self.memory, self.nodes
        while work.slot_count <= workspace.ROOT_MOVE + len(moves):
            self.allocate(4 * work.slot_count + len(moves))
        allowed = min(until, self.budget.nodes, float(_NO_LIMIT)) - nodes
        if memory is not None:
            allowed = min(allowed, memory.nodes_until_growth)
            work.age, work.stamp = memory.age, memory.stamp
            if self.version != memory.version:
                memory.attach(work, work.slot_count)
                self.version = memory.version
        work.states[0], work.root_count = self.state, len(moves)
        for slot, move in enumerate(moves, workspace.ROOT_MOVE):
            work.moves[slot] = move
        work.thread_count, work.guesses, work.node_limit = 1, 0, nodes + int(allowed)
        work.ply_limit, work.deadline = max_plies, self.budget.deadline
        has_halted = session.halts(function, work)
        if memory is not None:
            memory.account(
                work.stamp, self.nodes - nodes, self.budget.seconds - self.budget.elapsed
            )
        return has_halted

    @shared
    @unchecked
    def recover(self) -> None:
        work, memory = self.leader, self.memory
        if work.status == workspace.NEEDS_SLOTS:
            self.allocate(4 * work.slot_count + work.wanted_slots)
        elif work.status == workspace.NEEDS_PLIES:
            raise runner.TooDeep
        elif memory is not None and work.status == workspace.NEEDS_WIDER_KEYS:
            memory.keys.widen(work.states, work.troubled_slot)
            memory.allocate()
        elif memory is not None and work.status == workspace.NEEDS_WIDER_SCORES:
            memory.wide_scores = True
            memory.allocate()
        elif work.status != workspace.INTERRUPTED:
            breach(work.status)


stands_for(tree_runner.TreeRunner[Any])(lambda *arguments: TreeRunner(*arguments))


@stands_for(runner.Runner.call_team)
@shared
def _call_team(self: Any, function: Any, team: Any, *, is_led: bool = False) -> bool:
    work = team[0]
    while session.halts(function, work):
        if work.status == workspace.INTERRUPTED:
            return False
        if not self._grow(work):
            breach(work.status)
    return True


def _breach_text(status: int) -> str:
    text = rule_errors.BREACHES[status][1]
    return "turn is no player's that can move here." if "{" in text else text


def _trap_if_equal(known: int, status: int) -> None:
    if status == known:
        trap(fold(_breach_text, known), RULES_FAULT)


@shared
def breach(status: int) -> NoReturn:
    visit(_BREACHES, _trap_if_equal, status)
    trap("No state was found with the mover's view, or one view has different moves.", RULES_FAULT)
