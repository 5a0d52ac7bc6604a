"""Jobs that run retrograde analysis: on slices, side by side, or on all that a position reaches."""

import abc
import functools
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import TypeVar

from outply.algorithms.retrograde import analysis
from outply.algorithms.retrograde.analysis import TooLarge
from outply.algorithms.retrograde.reachable import ReachableAnalysis
from outply.algorithms.retrograde.slices import SliceAnalysis
from outply.core.game import Game
from outply.errors import OptionError, RulesError
from outply.native.program import Backend
from outply.runtime import threads
from outply.runtime.budget import Budget
from outply.runtime.cores import thread_count
from outply.runtime.jobs import Job
from outply.runtime.options import Settings
from outply.runtime.tablebase_probe import Tablebase
from outply.tablebases import catalogue, storage
from outply.tablebases.catalogue import Catalogue, Entry
from outply.tablebases.storage import Block

T = TypeVar("T")
_MARGIN = 1.1


@dataclass(frozen=True)
class BuildOptions:
    threads: int
    memory_bytes: int
    interpret: bool
    progress: Callable[[str], None]

    @staticmethod
    def checked(
        threads: int | None,
        memory_mb: float,
        interpret: bool,
        progress: Callable[[str], None] | None,
    ) -> "BuildOptions":
        memory_mb = Settings().updated({"memory_mb": memory_mb, "progress": progress}).memory_mb
        return BuildOptions(
            thread_count(threads),
            int(memory_mb * 2**20),
            interpret,
            progress or (lambda text: None),
        )


class BackwardJob(Job[T]):
    """It raises Exhausted if its budget runs out."""

    def __init__(self, state: Game, budget: Budget, options: BuildOptions) -> None:
        super().__init__(state, budget, options.interpret)
        self._options = options
        self.status: Callable[[], str] = lambda: "starting"
        self.positions = 0
        self.compiled = False

    def run(self) -> T:
        self._screen()
        self._options.progress(f"compiling {type(self._state).__name__}")
        self._compiling_since = time.perf_counter()
        return self.run_program(analysis.program_for(type(self._state)))

    def _run_on(self, backend: Backend) -> T:
        self._budget.forgive(time.perf_counter() - self._compiling_since)
        self.compiled = backend.compiled
        try:
            return threads.supervise(
                lambda: self._work(backend),
                self._budget,
                lambda: self._options.progress(self.status()),
            )
        except MemoryError:
            raise OptionError(
                "This machine has less free memory than memory_mb. Lower it."
            ) from None
        finally:
            self._compiling_since = time.perf_counter()

    @abc.abstractmethod
    def _work(self, backend: Backend) -> T: ...


class ReachableJob(BackwardJob[ReachableAnalysis]):
    def _work(self, backend: Backend) -> ReachableAnalysis:
        found = ReachableAnalysis(backend, self._state, self._budget, self._options.memory_bytes)
        self.status = lambda: f"{found.graph.size:,} positions reached"
        found.solve()
        self.positions = found.graph.size
        return found


class SlicesJob(BackwardJob[Tablebase]):
    """Adds some slices to a copy of a tablebase, in memory, with all that they lead to."""

    def __init__(
        self,
        state: Game,
        budget: Budget,
        options: BuildOptions,
        tablebase: Tablebase,
        numbers: Iterable[int],
    ) -> None:
        super().__init__(state, budget, options)
        self._tablebase, self._numbers = tablebase.copy(), list(numbers)
        self._catalogue = Catalogue(self._state)
        self._running: dict[int, tuple[SliceAnalysis, Future[Block | None]]] = {}

    def _check_room(self, entries: list[Entry]) -> int:
        """Returns how much of the memory budget the finished tables take."""
        return sum(entry.size for entry in entries)

    def _keep(self, entry: Entry, block: Block, counts: dict[str, int]) -> Block:
        return block

    def _work(self, backend: Backend) -> Tablebase:
        self._backend = backend
        self._bytes: dict[int, int] = {}
        self._waiting: dict[int, set[int]] = {}
        """Each slice that is yet to start, and those that it leads to."""
        self._plan(self._numbers)
        self.status = self._status
        try:
            while self._waiting or self._running:
                self._start_more()
                self._collect()
        finally:
            for one, _ in self._running.values():
                one.cancel()
        return self._tablebase

    def _analysis(self, number: int) -> SliceAnalysis:
        size = self._catalogue[number].size
        return SliceAnalysis(
            self._backend, self._state, self._budget, self._tablebase, number, size
        )

    def _plan(self, numbers: Iterable[int]) -> None:
        """A sample of each slice shows what it needs. A slice that it misses comes up later."""
        unseen = list(numbers)
        while unseen:
            number = unseen.pop()
            if number not in self._tablebase and number not in self._bytes:
                catalogue.require_small(self._catalogue[number])
                scout = self._analysis(number)
                self._bytes[number] = int(_MARGIN * scout.scout())
                self._waiting[number] = scout.wanted
                unseen += scout.wanted
        taken = self._check_room([self._catalogue[number] for number in self._waiting])
        self._room = self._options.memory_bytes - taken
        for largest in sorted(self._waiting, key=self._bytes.__getitem__)[-1:]:
            if self._bytes[largest] > self._room:
                raise TooLarge(
                    f"Slice {self._catalogue[largest].name} needs about "
                    f"{(self._bytes[largest] + taken >> 20) + 1:,} MiB while it is built, and "
                    f"memory_mb is {self._options.memory_bytes >> 20:,}. Raise it, or ask for less."
                )

    def _start_more(self) -> None:
        """The fewest pieces go first, since the rest wait for them; then the largest."""
        ready = [
            number
            for number, wanted in self._waiting.items()
            if all(each in self._tablebase for each in wanted)
        ]
        if self._waiting and not ready and not self._running:
            names = ", ".join(self._catalogue[number].name for number in list(self._waiting)[:8])
            raise RulesError(
                f"Some of these slices of {type(self._state).__name__} lead to each other: "
                f"{names}. Positions that can follow each other both ways must share a slice."
            )
        ready.sort(key=lambda number: (self._catalogue[number].pieces, -self._bytes[number]))
        for number in ready:
            used = sum(self._bytes[each] for each in self._running)
            has_room = used + self._bytes[number] <= self._room
            if has_room and len(self._running) < self._options.threads:
                del self._waiting[number]
                one = self._analysis(number)
                self._running[number] = one, threads.submit(functools.partial(self._solve, one))

    def _solve(self, one: SliceAnalysis) -> Block | None:
        if not one.solve():
            return None
        return self._keep(self._catalogue[one.graph.number], *storage.pack(one))

    def _collect(self) -> None:
        while not (ended := [n for n, (_, future) in self._running.items() if future.done()]):
            threads.wait(next(iter(self._running.values()))[1], threads.POLL_SECONDS)
        for number in ended:
            one, future = self._running.pop(number)
            block = future.result()
            if block is None:
                self._waiting[number] = one.wanted
                self._plan(one.wanted)
            else:
                self._tablebase.add(number, block)
                self.positions += one.graph.positions

    def _status(self) -> str:
        running = {number: one for number, (one, _) in dict(self._running).items()}
        work = dict(self._bytes)
        done = [number for number in work if number in self._tablebase]
        share = sum(map(work.__getitem__, done))
        share += sum(int(work[number] * one.share_done) for number, one in running.items())
        names = ", ".join(self._catalogue[number].name for number in running)
        progress = share / max(sum(work.values()), 1)
        return f"{progress:.0%}: {len(done)} of {len(work)} slices; now {names}"
