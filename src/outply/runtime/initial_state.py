"""Where a game of hidden information began.

An argument that sets a field which play changes may be a parameter, such as a stake, or a part of
a position, such as a card that was dealt. The start is the one with the fewest such arguments from
which play can come to what was given.
"""

import collections
import contextlib
import itertools
from collections.abc import Hashable, Iterator
from typing import Any

from outply.core import fields, hooks, random_play, views, weights
from outply.core.annotations import signature_of
from outply.core.game import CHANCE, REQUIRED_METHODS, Game, defines
from outply.core.identity import code_of
from outply.core.lru import LruCache
from outply.errors import PositionError
from outply.runtime import rule_errors

_SAMPLED_PLIES = 300
_MOST_STATES, _MOST_TRIES, _STARTS_KEPT = 20_000, 64, 16
_Known = dict[Hashable, dict[str, Hashable]]
"""For each view, the fields that are the same in all the states that give it."""
_walks = LruCache[Any, tuple[_Known, bool]](_STARTS_KEPT)


def first_state(state: Game) -> Game:
    with rule_errors.blamed(state):
        first: Game = hooks.first_state(state) or _Start(state).find()
    if weights.FIELD in vars(state):
        vars(first)[weights.FIELD] = state.feature_weights
    return first


class _Start:
    def __init__(self, state: Game) -> None:
        self._state, self._past = state, vars(state)[views.PAST]
        self._code = code_of(state, (*REQUIRED_METHODS, "view"))

    def find(self) -> Game:
        state, past, game = self._state, self._past, type(self._state)
        start = given = game(*fields.clone(past.arguments, {}), **fields.clone(past.keywords, {}))
        if past.arguments or past.keywords:
            start = self._start_for(given, self._without_position(given), may_be_start=True)
        with contextlib.suppress(Exception):
            replayed = hooks.copy(given)
            for move in past.moves:
                replayed.play(move)
            if not _differences(state, replayed):
                return start
        # Its fields were set by hand, by `set_position` or by `play`.
        return self._start_for(state, start, may_be_start=False)

    def _without_position(self, given: Game) -> Game:
        """The class, called without the arguments that set a field which play changes."""
        game, past = type(given), self._past
        parameters = signature_of(game.__init__).parameters
        named = dict(zip(list(parameters)[1:], past.arguments, strict=False)) | past.keywords
        needed = {name for name, each in parameters.items() if each.default is each.empty}
        needed |= {x for x in game._declared_fields if not hasattr(game, x)} - {*parameters}
        if named.keys().isdisjoint(vars(given).keys() - needed):
            return given
        bare = game(**fields.clone({name: named[name] for name in needed & {*named}}, {}))
        changing = self._changing(bare) - needed
        return game(**fields.clone({x: y for x, y in named.items() if x not in changing}, {}))

    def _changing(self, start: Game) -> set[str]:
        names = [name for name, value in vars(start).items() if type(value) is not int]
        plies = _SAMPLED_PLIES if len(names) > 1 else 0
        return {*self._code.assigned, *random_play.changed_fields(start, names, plies)}

    def _start_for(self, target: Game, base: Game, *, may_be_start: bool) -> Game:
        differing = _differences(target, base)
        changing = self._changing(base) if differing else set()
        base = _with(base, target, [name for name in differing if name not in changing])
        doubtful = [name for name in differing if name in changing]
        # What only one player can see was dealt or chosen, and is no parameter.
        public = [name for name in doubtful if not _is_secret(name, target, base)]
        subsets = (x for n in range(len(public) + 1) for x in itertools.combinations(public, n))
        for names in itertools.islice(subsets, _MOST_TRIES if doubtful else 0):
            known, is_whole = self._walk(start := _with(base, target, names))
            if _fits(target, known):
                return start
            if not is_whole:
                break
        is_dealt = public != doubtful or (base.turn == CHANCE and target.turn != CHANCE)
        if may_be_start and not is_dealt:
            return target
        if may_be_start and {*public} - {"turn"} and not defines(type(base), "resample"):
            name = type(base).__name__
            raise PositionError(
                f"{name} was given {', '.join(doubtful)}, and play from its usual start was not "
                f"seen to come there. Give the moves instead, or define {name}.first_state()."
            )
        return base

    def _walk(self, start: Game) -> tuple[_Known, bool]:
        """And whether that was the whole game."""
        key = type(start), self._code.parts, fields.key_of(vars(start))
        if self._code.unknown is None and (kept := _walks.get(key)):
            return kept
        known, states = _Known(), _states_from(start)
        for state in itertools.islice(states, _MOST_STATES):
            own = _keys(state)
            same = known.setdefault(_outlook(state), own)
            for name in [name for name in same if same[name] != own.get(name)]:
                del same[name]
        found = known, next(states, None) is None
        return _walks.setdefault(key, found) if self._code.unknown is None else found


def _states_from(start: Game) -> Iterator[Game]:
    """Breadth first. Rules that raise end their line, and a search reports that."""
    waiting = collections.deque([start])
    yield start
    while waiting:
        state = waiting.popleft()
        with contextlib.suppress(Exception):
            for move in () if state.is_over() else list(state.moves()):
                child = hooks.copy(state)
                child.play(move)
                waiting.append(child)
                yield child


def _keys(state: Game) -> dict[str, Any]:
    return {name: fields.freeze(value) for name, value in state._fields()}


def _differences(one: Game, other: Game) -> list[str]:
    theirs = _keys(other)
    return [name for name, key in _keys(one).items() if key != theirs.get(name)]


def _with(state: Game, source: Game, names: Any) -> Game:
    twin = hooks.copy(state)
    vars(twin).update(fields.clone({name: vars(source)[name] for name in names}, {}))
    return twin


def _view(state: Game, player: int) -> str | None:
    with contextlib.suppress(Exception):  # Half of a position may be none at all.
        return views.text_of(hooks.view(state, player))
    return None


def _outlook(state: Game) -> Hashable:
    players = range(hooks.player_count(state))
    return state.turn, *(_view(state, x) for x in players if state.turn in (x, CHANCE))


def _is_secret(name: str, target: Game, base: Game) -> bool:
    without = _with(target, base, [name] * (name in vars(base)))
    players = range(hooks.player_count(target))
    return 0 < sum(_view(without, x) != _view(target, x) for x in players) < len(players)


def _fits(target: Game, known: _Known) -> bool:
    """What the mover cannot see may be anything, since no answer depends on it."""
    same, own = known.get(_outlook(target)), _keys(target)
    return same is not None and all(own.get(name) == key for name, key in same.items())
