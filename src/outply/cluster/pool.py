"""A pool of this machine's threads, on which pieces of work run side by side."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from typing import Any, TypeVar

from outply.runtime.threads import Stoppable, run_all

Shared = TypeVar("Shared")
Piece = TypeVar("Piece")
T = TypeVar("T")


class Pool:
    other_work: Future[Any] | None = None
    """It has a core of this machine to itself, until it is done."""

    def __init__(self, threads: int) -> None:
        self.threads, self.is_one_thread = threads, threads == 1

    def slots(self) -> int:
        """How many pieces can run at once."""
        return self.threads - (self.other_work is not None and not self.other_work.done())

    def run(
        self,
        job_for: Callable[[Shared, Piece], Stoppable[T]],
        shared: Shared,
        pieces: Iterable[Piece],
        report: Callable[[], None],
    ) -> Generator[tuple[int, T], None, None]:
        """Each piece's place and result, once, as it ends. Leaving early stops the others."""
        return run_all((job_for(shared, each) for each in pieces), self.slots, report)
