"""A memo of what has been worked out about a game's rules, for as long as they stay as they are."""

import marshal
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from outply.core import fields, weights
from outply.core.game import Game
from outply.core.identity import data_digest
from outply.core.lru import LruCache
from outply.core.reachability import introspection
from outply.core.reachability.field_code import code_in
from outply.core.reachability.snapshot import Snapshot, Unwatchable
from outply.core.reachability.walk import Reach

T = TypeVar("T")
ReachT = TypeVar("ReachT", bound=Reach)


class KnownRules:
    """What it remembers may depend on the class, and on whatever a watched walk has read."""

    def __init__(self, state: Game, held: list[Any]) -> None:
        self._game, self._held, self._lock = type(state), held, threading.Lock()
        self._memo: dict[Hashable, Any] = {}
        self._snapshot: Snapshot | None = Snapshot()
        self._extend([getattr(self._game, weights.FIELD)], [self._game], [])

    def remember(self, key: Hashable, find: Callable[[], T]) -> T:
        if key not in self._memo:
            self._memo.setdefault(key, find())
        return self._memo[key]  # type: ignore[no-any-return]

    def of_class(self, find: Callable[[Any], T]) -> T:
        return self.remember(find, lambda: find(self._game))

    def watch(self, reach: ReachT) -> ReachT:
        if reach.unknown is None:
            namespaces = *reach.namespaces, *reach.consulted
            self._extend(reach.values, namespaces, reach.lookups)
        else:
            self._snapshot = None
        return reach

    def _extend(self, *parts: Any) -> None:
        with self._lock:
            try:
                self._snapshot = self._snapshot and self._snapshot.extended(*parts)
            except Unwatchable:
                self._snapshot = None

    def holds(self) -> bool:
        snapshot = self._snapshot
        return snapshot is not None and snapshot.holds()


_known = LruCache[Hashable, KnownRules](32)


def known_rules(state: Game) -> KnownRules:
    """Nobody may change the state afterwards, since the memo can keep it."""
    own, game = vars(state), type(state)
    held = [each for each, _ in code_in(own.values())]
    settings = [own[name] for name in (*game._final_fields, weights.FIELD) if name in own]
    key: Any = game, tuple(own), tuple(map(id, held)), _exactly(settings)
    if (known := _known.get(key)) is not None and known.holds():
        return known
    _known.discard(key)
    return _known.setdefault(key, KnownRules(state, held))


def _exactly(values: list[Any]) -> Hashable:
    if fields.ATOMS.issuperset(map(type, values)):
        return marshal.dumps(values, 2)
    return tuple(
        each
        if type(each) is weights.Weights
        else introspection.plain_bytes(each) or data_digest(each)
        for each in values
    )
