"""The catalogue of the slices that a game lists."""

import operator
from collections.abc import Iterator
from typing import NamedTuple

from outply.algorithms.retrograde.analysis import INDEX_HOOKS
from outply.algorithms.retrograde.graph import MAX_NODES
from outply.core import hooks
from outply.core.game import Game, defines
from outply.errors import LimitError, RulesError, excerpt
from outply.runtime import rule_errors
from outply.runtime.tablebase_probe import MAX_SLICES

MAX_PIECES = 100


class Entry(NamedTuple):
    number: int
    name: str
    size: int
    pieces: int | None


class Catalogue:
    """Iterating gives them by their number of pieces. The game is asked only as far as needed."""

    def __init__(self, state: Game) -> None:
        self._state, self._title = state, type(state).__name__
        for hook in ("endgame_slices", *INDEX_HOOKS):
            if not defines(type(state), hook):
                raise RulesError(f"{self._title} has an index for tables, but no method {hook}().")
        self._lists: dict[int, list[Entry]] = {}
        self._entries: dict[int, Entry] = {}

    def __iter__(self) -> Iterator[Entry]:
        return (entry for pieces in range(MAX_PIECES + 1) for entry in self.having(pieces))

    def __getitem__(self, number: int) -> Entry:
        found = self._entries.get(number) or next((e for e in self if e.number == number), None)
        if found is None:
            raise RulesError(
                f"{self._title}.endgame_index gives slice {number}, "
                "which endgame_slices does not list."
            )
        return found

    def having(self, pieces: int) -> list[Entry]:
        if pieces not in self._lists:
            with rule_errors.blamed(self._state):
                listed = list(hooks.endgame_slices(self._state, pieces))
            self._lists[pieces] = [self._checked(each, pieces) for each in listed]
        return self._lists[pieces]

    def _checked(self, listed: tuple[int, str, int], pieces: int) -> Entry:
        try:
            number, name, size = listed
            entry = Entry(operator.index(number), str(name), operator.index(size), pieces)
            if not 0 <= entry.number < MAX_SLICES or entry.size < 1 or number in self._entries:
                raise ValueError
        except (TypeError, ValueError):
            raise RulesError(
                f"{self._title}.endgame_slices gave {excerpt(repr(listed))}. A slice is a number "
                f"of its own from 0 to {MAX_SLICES - 1:,}, a name, and a size above 0."
            ) from None
        self._entries[number] = entry
        return entry


def require_small(entry: Entry) -> None:
    if entry.size > MAX_NODES:
        raise LimitError(
            f"Slice {entry.name} has {entry.size:,} indexes. The limit is {MAX_NODES:,}."
        )
