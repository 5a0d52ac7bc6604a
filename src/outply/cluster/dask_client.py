"""A connection to a Dask scheduler, and work that is spread over its workers."""

import concurrent.futures
import contextlib
import itertools
import logging
import queue
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, Generic

import distributed
from distributed.comm.addressing import get_address_host_port
from distributed.utils import silence_logging_cmgr

from outply.cluster import serialization, worker_tasks
from outply.cluster.pool import Piece, Pool, Shared, T
from outply.errors import ClusterError, OutplyError, excerpt
from outply.runtime.threads import POLL_SECONDS, Stoppable

CONNECTING_SECONDS = 3
WAITING_SECONDS = 60
"""For a scheduler to have any worker."""
_COUNTING_SECONDS = 0.5
# Even with no dashboard, a worker serves HTTP, and on every interface unless it is told otherwise.
_LOCAL_OPTIONS = (
    "--nthreads 1 --no-nanny --death-timeout 10 "
    "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
)
_LOST = (OSError, concurrent.futures.CancelledError, distributed.CancelledError)


class Workers(contextlib.ExitStack, Pool):
    def __init__(self, address: str, threads: int) -> None:
        contextlib.ExitStack.__init__(self)
        self.address, self.threads, self.is_one_thread = address, threads, False
        self._threads, self._counted_at, self._seen_at = dict[str, int](), 0.0, time.monotonic()
        # What goes wrong is raised as one error. Dask would log tracebacks of it as well.
        self.enter_context(silence_logging_cmgr(logging.CRITICAL))
        try:
            self.client = self._connect(self._start() if address.lower() == "local" else address)
        except BaseException:
            self.close()
            raise

    def _start(self) -> str:
        """Workers are programs of their own, so that they never import the caller's script."""
        kind: Any = distributed.LocalCluster
        cluster = kind(
            n_workers=0,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
        )
        address: str = self.enter_context(cluster).scheduler_address
        command = [sys.executable, "-m", "dask", "worker", address, *_LOCAL_OPTIONS.split()]
        for _ in range(self.threads):
            quiet = subprocess.DEVNULL
            process = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)
            self.callback(process.wait)
            self.callback(process.kill)
        return address

    def _connect(self, address: str) -> Any:
        kind: Any = distributed.Client
        try:
            # A client that fails on its address prints a traceback when it is collected.
            if not 0 < get_address_host_port(address)[1] < 1 << 16:
                raise ValueError("no port has that number")
            client = kind(address, timeout=CONNECTING_SECONDS, set_as_default=False)
        except Exception as error:
            reason = "it does not answer" if isinstance(error, OSError) else str(error).rstrip(".")
            raise ClusterError(
                f"Cannot reach a Dask scheduler at {excerpt(address)}: {reason}. Start one with "
                "`dask scheduler` and give its address, such as tcp://HOST:8786; or give local."
            ) from None
        self.callback(client.close)
        return client

    @contextlib.contextmanager
    def errors(self) -> Iterator[None]:
        try:
            yield
        except OutplyError:
            raise
        except distributed.KilledWorker:
            raise ClusterError("One piece of the work killed every worker that tried it.") from None
        except (ImportError, AttributeError) as error:
            raise ClusterError(
                f"A worker lacks something: {error}. Install the same outply on each."
            ) from error
        except Exception as error:
            if isinstance(error, _LOST) or self.client.status != "running":
                raise ClusterError(f"The scheduler at {self.address} has gone.") from None
            raise

    def slots(self) -> int:
        return sum(self.threads_of_each().values())

    def threads_of_each(self) -> dict[str, int]:
        """By the worker's address. Workers may come and go."""
        if (now := time.monotonic()) > self._counted_at + _COUNTING_SECONDS * bool(self._threads):
            with self.errors():
                self._threads, self._counted_at = self.client.nthreads(), now
            self._seen_at = now if self._threads else self._seen_at
            if now > self._seen_at + WAITING_SECONDS:
                raise ClusterError(
                    f"The scheduler at {self.address} has had no worker for {WAITING_SECONDS} s. "
                    f"Start one with: dask worker {self.address}"
                )
        return self._threads

    def run(
        self,
        job_for: Callable[[Shared, Piece], Stoppable[T]],
        shared: Shared,
        pieces: Iterable[Piece],
        report: Callable[[], None],
    ) -> Generator[tuple[int, T], None, None]:
        waiting = enumerate(pieces)
        with contextlib.closing(TaskGroup(self, job_for, shared)) as tasks:
            while True:
                # One more for each slot waits there, so that no worker idles between two.
                room = max(2 * self.slots(), 1) - len(tasks.running)
                for place, piece in itertools.islice(waiting, max(room, 0)):
                    tasks.start(place, piece)
                if not tasks.running:
                    return
                yield from tasks.ended()
                report()


class TaskGroup(Generic[Shared, Piece, T]):
    """Pieces of one work. Dask starts a piece again if its worker dies, and it is given once."""

    def __init__(
        self, workers: Workers, job_for: Callable[[Shared, Piece], Stoppable[T]], shared: Shared
    ) -> None:
        self._workers, self._job_for, self._bundle = workers, job_for, serialization.pack(shared)
        self._token, self._numbers = uuid.uuid4().hex, itertools.count()
        self._ends: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.running: dict[Any, Any] = {}
        """The future of each piece, by its label."""
        self._shared = self._submit("shared", worker_tasks.hold, self._bundle)

    def _submit(self, kind: str, function: Any, *arguments: Any, **options: Any) -> Any:
        key = f"outply-{kind}-{self._token}{next(self._numbers)}"
        with self._workers.errors():
            return self._workers.client.submit(function, *arguments, key=key, **options)

    def start(self, label: Any, piece: Piece, worker: str | None = None) -> None:
        """It runs on the `worker`, unless that is gone."""
        packed = serialization.pack(piece, self._bundle)
        arguments = self._token, self._shared, self._job_for, packed, id(label)
        place = {"workers": [worker], "allow_other_workers": True} if worker else {}
        self.running[label] = self._submit("piece", worker_tasks.run, *arguments, **place)
        self.running[label].add_done_callback(lambda _: self._ends.put(label))

    def stop(self, label: Any, worker: str) -> None:
        """Ask a piece to end early. It is no fault if it has ended, or has gone elsewhere."""
        with contextlib.suppress(Exception):
            self._workers.client.run(worker_tasks.stop, self._token, id(label), workers=[worker])

    def ended(self) -> Iterator[tuple[Any, T]]:
        """Waits a moment for a piece to end."""
        with contextlib.suppress(queue.Empty):
            label = self._ends.get(timeout=POLL_SECONDS)
            with self._workers.errors():
                result = self.running.pop(label).result()
            yield label, result

    def close(self) -> None:
        with contextlib.suppress(Exception):
            client = self._workers.client
            if client.status == "running":
                client.cancel([*self.running.values(), self._shared])
                client.run(worker_tasks.end, self._token, on_error="ignore")
