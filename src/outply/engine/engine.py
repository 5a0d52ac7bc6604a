"""The public searches. What they need of NumPy and LLVM is imported on first use."""

import functools
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Unpack

from outply.core import hooks
from outply.core.arguments import whole_number
from outply.core.game import Game
from outply.engine.dispatch import Plan, dispatch, require_known
from outply.engine.options import Options
from outply.engine.result import Result
from outply.nn import weight_files
from outply.runtime.options import Settings

if TYPE_CHECKING:
    from outply.algorithms.common.call import Cache
    from outply.engine.search_job import SearchJob
    from outply.engine.thinking import Thinking

_SHORT_SECONDS = 0.02


class Engine:
    """`search` and `solve`, keeping their table from one call to the next.

    Options given here are the defaults of every call. An engine runs one call at a time.
    """

    def __init__(self, **options: Unpack[Options]) -> None:
        self._settings = _updated(Settings(), options)
        self._cache: Cache | None = None
        self._job: SearchJob | None = None
        self._stop_requested = False
        self._lock = threading.Lock()

    def search(self, state: Game, **options: Unpack[Options]) -> Result:
        """The best move that can be found within the limits; with none, in one second."""
        return self._run(state, _updated(self._settings, options).for_search(), exact=False)

    def solve(self, state: Game, **options: Unpack[Options]) -> Result:
        """The exact value, a best move and the distance to the end, unless a limit runs out."""
        return self._run(state, _updated(self._settings, options).for_solving(), exact=True)

    def think(self, state: Game, **options: Unpack[Options]) -> "Thinking":
        """Start `search` in the background, and return at once."""
        from outply.engine.thinking import Thinking
        from outply.runtime import validation

        validation.require_rules(state)
        settings, position = _updated(self._settings, options).for_search(), hooks.copy(state)
        return Thinking(lambda watch: self._run(position, settings, exact=False, watch=watch))

    def __call__(self, game: Any) -> Any:
        """The move in a game of another library, so that `AI_Player(engine)` works in easyAI."""
        from outply.interop import adapt

        return self.search(adapt(game)).move

    def as_openspiel_bot(self) -> Any:
        """A `pyspiel.Bot` that plays either side."""
        from outply.interop import openspiel

        return openspiel.bot(self)

    def __deepcopy__(self, copies: dict[int, Any]) -> "Engine":
        return self  # easyAI copies a game with its players and their algorithms.

    def _made_of(self) -> tuple[Any, ...]:
        """What makes it this player. Its table comes and goes."""
        return (vars(self._settings) | {"progress": None},)

    def stop(self) -> None:
        """Make the running call return its best answer so far. Any thread may call this."""
        self._stop_requested = True
        job = self._job
        if job is not None:
            job.stop()

    def clear(self) -> None:
        """Forget everything that earlier calls found. The table's memory is kept for the next."""
        with self._lock:
            if self._cache is not None:
                self._cache.clear()

    def _start_afresh(self) -> None:
        """A table that has grown could make a seeded game depend on those before it."""
        if self._cache is not None:
            self._cache.table = None
        self.clear()

    def _run(
        self,
        state: Game,
        settings: Settings,
        *,
        exact: bool,
        watch: "Callable[[SearchJob], None] | None" = None,
    ) -> Result:
        with self._lock:
            self._stop_requested = False
            if settings.weights is not None:
                from outply.runtime import validation

                validation.require_rules(state)
                state = weight_files.with_weights(state, settings.weights)
            # A call that raises takes the table with it.
            job = self._job = _job_class()(state, settings, self._cache, exact=exact)
            self._cache = None
            if watch is not None:
                watch(job)
            if self._stop_requested:
                job.stop()
            try:
                result = job.run()
            finally:
                self._job = None
            self._cache = job.call.cache
            return result


@functools.cache
def _job_class() -> "type[SearchJob]":
    from outply.engine.search_job import SearchJob

    return SearchJob


def _updated(settings: Settings, options: Options) -> Settings:
    settings = settings.updated(options) if options else settings
    if options.get("algorithm") == "expectimax":
        return settings.updated({"algorithm": "expectiminimax"})
    if "algorithm" in options:
        require_known(settings.algorithm)
    return settings


def plan(state: Game, *, solve: bool = False, **options: Unpack[Options]) -> Plan:
    """Which algorithm `search`, or with `solve` that call, would use here, and why."""
    from outply.engine.search_job import game_info
    from outply.engine.sides import searched_form
    from outply.runtime import validation

    validation.require_rules(state)
    settings = _updated(Settings(), options)
    if settings.weights is not None:
        state = weight_files.with_weights(state, settings.weights)
    settings = settings.for_solving() if solve else settings.for_search()
    return dispatch(game_info(searched_form(state, settings, exact=solve)), settings, exact=solve)


def search(state: Game, **options: Unpack[Options]) -> Result:
    """The best move that can be found within `seconds`, `depth` or `nodes`; with none, in 1 s.

    Further options: `clock`, `lines`, `level`, `variety`, `algorithm`, `tables`, `without`,
    `weights`, `threads`, `memory_mb`, `seed`, `moves`, `interpret` and `progress`.
    """
    return _once(Engine.search, state, options)


def solve(state: Game, **options: Unpack[Options]) -> Result:
    """The exact value, a best move and the distance to the end.

    It takes the options of `search`. If a limit runs out first, `exact` is False.
    """
    return _once(Engine.solve, state, options)


def _once(call: Callable[..., Result], state: Game, options: Options) -> Result:
    """Giving a large table back takes milliseconds, for which the caller need not wait."""
    result = call(engine := Engine(), state, **options)
    if result.seconds > _SHORT_SECONDS:
        from outply.runtime import threads

        held, engine._cache = [engine._cache], None
        threads.submit(held.clear)
    return result


def perft(
    state: Game,
    depth: int,
    *,
    threads: int | None = None,
    interpret: bool = False,
    progress: Callable[[int], None] | None = None,
) -> int:
    """The number of move sequences of exactly `depth` plies. `progress` gets the count so far."""
    from outply.algorithms.perft.driver import PerftJob
    from outply.runtime.workspace import MAX_PLIES

    depth = whole_number("depth", depth, 0, MAX_PLIES)
    return PerftJob(state, depth, threads, interpret, progress).run()
