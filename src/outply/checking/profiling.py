"""A sampling profiler, which names the lines that make a compiled game slow."""

import collections
import contextlib
import dataclasses
import time

from outply.algorithms.perft import kernel
from outply.checking.report import SlowLine
from outply.core.game import Game
from outply.errors import OutplyError, source_line
from outply.native.compiled import CompiledBackend
from outply.native.compiler.lib.intrinsics import COPYING
from outply.native.program import Backend
from outply.native.record import new_words
from outply.native.refusal import Place
from outply.runtime import threads
from outply.runtime.budget import Budget, Exhausted
from outply.runtime.jobs import Job
from outply.runtime.tree_runner import TreeRunner

FAST_NODES_PER_SECOND = 5_000_000
"""No line of a faster game is called slow."""
_PROGRAM = dataclasses.replace(kernel.PROGRAM, is_profiled=True)
_SAMPLES, _PAUSE_SECONDS, _DEPTH = 400, 0.0002, 12
_LEAST_SHARE, _MOST_PLACES = 0.1, 3
_COPYING = "copying states, because of lines that replace or resize a part of one"


class Profile(Job[tuple[SlowLine, ...]]):
    """Of `moves`, `play` and `is_over`, as `perft` calls them."""

    def __init__(self, state: Game) -> None:
        super().__init__(state, Budget(None, None), False)

    def run(self) -> tuple[SlowLine, ...]:
        return self.run_program(_PROGRAM)

    def _run_on(self, backend: Backend) -> tuple[SlowLine, ...]:
        if not isinstance(backend, CompiledBackend):
            return ()
        began = time.perf_counter()
        future, seen = threads.submit(lambda: self._walk(backend)), list[Place | int]()
        try:
            while len(seen) < _SAMPLES and not future.done():
                time.sleep(_PAUSE_SECONDS)
                seen.append(backend.running())
        finally:
            self.stop()
        if future.result() > FAST_NODES_PER_SECOND * (time.perf_counter() - began):
            return ()
        found = []
        for where, count in collections.Counter(seen).most_common():
            if where == COPYING:
                places = "\n".join(source_line(*x) for x in backend.scatterers[:_MOST_PLACES])
                found.append(SlowLine(count / len(seen), _COPYING, places))
            elif isinstance(where, tuple):
                found.append(SlowLine(count / len(seen), "this line", source_line(*where)))
        return tuple(each for each in found if each.share >= _LEAST_SHARE)

    def _walk(self, backend: Backend) -> int:
        """Returns the nodes. A fault that lies this deep is for a search to report."""
        with TreeRunner[kernel.Perft](backend, self._budget) as runner:
            runner.set_root(self._state)
            with contextlib.suppress(Exhausted, OutplyError):
                while moves := list(self._state.moves()):
                    runner.configure(drawn=new_words(1), ticket=0)
                    runner.run(kernel.count_sequences, moves[:1], depth=_DEPTH)
            return runner.nodes
