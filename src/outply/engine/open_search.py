"""The values of some moves in a guess at a hidden state, searched with its secrets open."""

import copy
import functools
import math
import types
from typing import Any, Self

from outply.algorithms.common.call import Cache
from outply.core import hooks, multiplayer, open_handed, sources, views
from outply.core.game import Game, has_secrets, is_multiplayer
from outply.core.multiplayer import Values
from outply.engine import sides
from outply.engine.result import Result
from outply.engine.search_job import SearchJob
from outply.errors import RulesError
from outply.runtime import rule_errors
from outply.runtime.budget import Exhausted
from outply.runtime.options import Settings

_NODES = {True: 100_000_000, False: 2000}
"""For all the moves by partition search, and else for each."""


def opened(guess: Game) -> Game:
    with rule_errors.blamed(guess):
        state = open_handed.open_game(hooks.copy(guess))
    if not isinstance(state, Game):
        raise RulesError(
            f"{type(guess).__name__}.open_game() must return a Game, not {state!r:.60}."
        )
    return without_view(state)


def without_view(state: Game) -> Game:
    """It changes the state's class."""
    if has_secrets(state):
        game: Any = type(state)
        state.__class__ = _open_class(game)
        vars(state).pop(views.PAST, None)
    return state


@functools.lru_cache(maxsize=16)
def _open_class(game: Any) -> Any:
    """Its rules may still call their own `view`."""
    members = {"__module__": game.__module__, sources.WRITTEN_CLASS: sources.written_class(game)}
    members[hooks.view.spare_name] = Game.view
    return types.new_class(game.__name__, (game,), exec_body=lambda x: x.update(members))


class OpenSearch:
    """One thread's searches, which share a table. Any thread may stop them."""

    def __init__(self, example: Game, interpret: bool) -> None:
        state = opened(example)
        self.is_exact = hooks.uses(type(state), hooks.Group.PARTITION) and not is_multiplayer(state)
        self._settings = Settings(threads=1, distance=False, tables=False, interpret=interpret)
        form: Any = sides.searched_form(state, self._settings, exact=False)
        self._example, self._form = form, None if form is state else form
        self._cache, self._is_stopped = Cache(), False
        self._job: SearchJob | None = None
        self.compiled = True

    def compile(self) -> None:
        self._search(self._example, nodes=1, memory_mb=1)

    def another(self, memory_mb: float) -> Self:
        """For one more thread."""
        twin = copy.copy(self)
        twin._cache, twin._settings = Cache(), self._settings.replaced(memory_mb=memory_mb)
        return twin

    def stop(self) -> None:
        self._is_stopped = True
        if self._job is not None:
            self._job.stop()

    def values(self, guess: Game, moves: list[Any], seconds: float, seed: int) -> list[Values]:
        """Each player's, for each move. Raises Exhausted once it is stopped."""
        state = opened(guess)
        state = self._form.around(state) if self._form else state
        share = seconds / (1 if self.is_exact else len(moves))
        limits = {"seconds": None if math.isinf(share) else share, "nodes": _NODES[self.is_exact]}
        if self.is_exact:
            best = self._search(state, moves=moves, lines=len(moves), **limits)
            found = {moves.index(x.move): x.value for x in (best, *best.alternatives)}
            values = [found[place] for place in range(len(moves))]
        else:
            values = [self._search(state, moves=[x], seed=seed, **limits).value for x in moves]
        values = list(map(self._form.values, values)) if self._form else values
        with rule_errors.blamed(guess):
            return [multiplayer.values_of(open_handed.open_result(guess, x)) for x in values]

    def _search(self, state: Game, **options: Any) -> Result:
        settings = self._settings.replaced(**options)
        job = self._job = SearchJob(state, settings, self._cache, exact=False)
        if not self._is_stopped:
            result, self._cache = job.run(), job.call.cache
        if self._is_stopped:
            raise Exhausted
        self.compiled = result.compiled
        return result
