"""Where pieces of work run: on this machine's threads, or on the workers of a Dask cluster."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from outply.cluster.pool import Pool
from outply.core import extras
from outply.errors import OptionError
from outply.runtime.cores import thread_count

if TYPE_CHECKING:
    from outply.cluster.dask_client import Workers

__all__ = ["Pool", "open_cluster", "open_pool"]


@contextlib.contextmanager
def open_pool(cluster: str | None, threads: int | None) -> Iterator[Pool]:
    if cluster is None:
        yield Pool(thread_count(threads))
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
