"""The tasks that run on a worker. The shared part of some work is opened once for all of them."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from outply.cluster.serialization import Bundle
from outply.runtime import threads
from outply.runtime.threads import Stoppable

_KEPT = 4
"""A client that is killed never says that its work is over."""


class _Work:
    def __init__(self, bundle: Bundle) -> None:
        self.places: dict[str, Path] = {}
        self.shared = bundle.open(self.places)
        self.running: dict[Stoppable[Any], int] = {}
        """Each with the number by which its client knows it."""

    def end(self) -> None:
        for job in list(self.running):
            job.stop()
        if hasattr(self.shared, "close"):
            self.shared.close()


_lock = threading.Lock()
_works: OrderedDict[str, _Work] = OrderedDict()


def hold(bundle: Bundle) -> Bundle:
    """As a task, it can be run again if the worker that holds its result dies."""
    return bundle


def run(
    token: str,
    shared: Bundle,
    job_for: Callable[[Any, Any], Stoppable[Any]],
    piece: Bundle,
    number: int,
) -> Any:
    with _lock:
        work = _works[token] = _works.get(token) or _Work(shared)
        _works.move_to_end(token)
        for idle in [name for name, each in _works.items() if not each.running][:-_KEPT]:
            _works.pop(idle).end()
        work.running[job := job_for(work.shared, piece.open(work.places))] = number
    try:
        return threads.run(job.run, is_side_by_side=True)
    finally:
        del work.running[job]


def stop(token: str, number: int) -> None:
    for job, own in list(_works[token].running.items()):
        if own == number:
            job.stop()


def end(token: str) -> None:
    if work := _works.pop(token, None):
        work.end()
