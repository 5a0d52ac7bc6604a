"""Where pieces of work run: on this machine's threads, or on the workers of a Dask cluster."""

import contextlib
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TYPE_CHECKING, Protocol, TypeVar

from outply.core import extras
from outply.core.errors import OptionError
from outply.runtime.options import thread_count
from outply.runtime.threads import Stoppable, run_all

if TYPE_CHECKING:
    from outply.cluster.dask_client import Workers

Shared = TypeVar("Shared")
Piece = TypeVar("Piece")
T = TypeVar("T")


class Pool(Protocol):
    threads: int
    """This machine's."""
    is_one_thread: bool

    def run(
        self,
        job_for: Callable[[Shared, Piece], Stoppable[T]],
        shared: Shared,
        pieces: Iterable[Piece],
        report: Callable[[], None],
    ) -> Generator[tuple[int, T], None, None]:
        """Each piece's place and result, once, as it ends. Leaving early stops the others."""


class Threads:
    def __init__(self, threads: int) -> None:
        self.threads, self.is_one_thread = threads, threads == 1

    def run(
        self,
        job_for: Callable[[Shared, Piece], Stoppable[T]],
        shared: Shared,
        pieces: Iterable[Piece],
        report: Callable[[], None],
    ) -> Generator[tuple[int, T], None, None]:
        return run_all((job_for(shared, each) for each in pieces), self.threads, report)


@contextlib.contextmanager
def open_pool(cluster: str | None, threads: int | None) -> Iterator[Pool]:
    if cluster is None:
        yield Threads(thread_count(threads))
    else:
        with open_cluster(cluster, threads) as workers:
            yield workers


def open_cluster(address: str, threads: int | None) -> "Workers":
    """`threads` is the number of workers that `local` starts."""
    if not isinstance(address, str) or not address.strip():
        raise OptionError(f"cluster takes a scheduler's address, or local, not {address!r}.")
    extras.require("cluster", "A cluster")
    from outply.cluster.dask_client import Workers

    return Workers(address.strip(), thread_count(threads))
