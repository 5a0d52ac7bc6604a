"""Verification of each entry against its moves. Distances fall to an end, so agreement is proof."""

import collections
from dataclasses import dataclass
from typing import Any

from outply.algorithms.retrograde.slices import SliceAnalysis
from outply.core import hooks
from outply.core.game import Game, defines
from outply.errors import TableError
from outply.native.program import Backend
from outply.runtime import rule_errors, threads
from outply.runtime.budget import Budget
from outply.tablebases import best_play, identity
from outply.tablebases.catalogue import Catalogue
from outply.tablebases.library import Library
from outply.tablebases.retrograde_jobs import BackwardJob, BuildOptions
from outply.tablebases.storage import Table


def verify(
    state: Game,
    library: Library,
    tables: list[Table],
    options: BuildOptions,
    unkeyed: dict[str, Any],
) -> int:
    """Some of a library's tables. `unkeyed` has fields that the rules read and their keys lack."""
    if tables[0].keys is None:
        return _VerifyJob(state, library, tables, options).run()
    return sum(_walk(_start(state, table, unkeyed), library, table, options) for table in tables)


def _wrong(table: Table, state: Game) -> TableError:
    return TableError(
        f"{table.summary.path} is wrong: its entry for {hooks.position(state)} does not follow "
        "from that position's moves. Delete the tables, and build them again."
    )


@dataclass
class _Check:
    analysis: SliceAnalysis

    def run(self) -> int | None:
        return self.analysis.check()

    def stop(self) -> None:
        self.analysis.cancel()


class _VerifyJob(BackwardJob[int]):
    def __init__(
        self, state: Game, library: Library, tables: list[Table], options: BuildOptions
    ) -> None:
        super().__init__(state, Budget(None, None), options)
        self._library, self._tables = library, tables

    def _work(self, backend: Backend) -> int:
        catalogue, tablebase = Catalogue(self._state), self._library.tablebase
        tables = sorted(self._tables, key=lambda table: -table.summary.positions)
        entries = [catalogue[table.header["number"]] for table in tables]
        for table, entry in zip(tables, entries, strict=True):
            if table.header["size"] != entry.size:
                raise TableError(f"{table.summary.path} has another size than slice {entry.name}.")
        checks = [
            SliceAnalysis(backend, self._state, self._budget, tablebase, each.number, each.size)
            for each in entries
        ]
        total = sum(table.summary.positions for table in tables)

        def count() -> int:
            return sum(each.graph.positions for each in checks)

        self.status = lambda: f"{count():,} of {total:,} positions checked"
        for place, index in threads.run_all(
            map(_Check, checks), lambda: self._options.threads, lambda: None
        ):
            for number in checks[place].wanted:
                raise TableError(
                    f"{tables[place].summary.path} leads to slice {catalogue[number].name}, "
                    "which is missing. Build the tables again to add it."
                )
            if index is not None:
                raise _wrong(tables[place], checks[place].locate(checks[place].graph)[0])
        return count()


def _start(state: Game, table: Table, unkeyed: dict[str, Any]) -> Game:
    start, header = hooks.copy(state), table.header
    key = identity.key_of(start, header["key_fields"], is_whole=header["version"] > 1)
    if header["name"] != f"from-{key.hex()[:12]}":
        with rule_errors.blamed(start):
            hooks.set_position(start, header["start"])
    vars(start).update(unkeyed)
    return start


def _walk(start: Game, library: Library, table: Table, options: BuildOptions) -> int:
    """A table without an index is walked from its start, in the interpreter."""
    own, names = Library(library.folder, library.rules, [table]), table.header["key_fields"]
    if not defines(type(start), "table_key"):
        names = sorted({*names, *library.rules.code.fields})
    waiting, seen = collections.deque([start]), {identity.key_of(start, names)}
    with rule_errors.blamed(start):
        while waiting:
            current = waiting.popleft()
            options.progress(
                f"{len(seen) - len(waiting):,} of {table.summary.positions:,} positions checked"
            )
            steps = [best_play.step(current, move, own.score) for move in current.moves()]
            known = [each for each in steps if each is not None]
            if len(known) < len(steps) or own.score(current) != max(each.score for each in known):
                raise _wrong(table, current)
            for child in (each.state for each in known if not each.state.is_over()):
                if (key := identity.key_of(child, names)) not in seen:
                    seen.add(key)
                    waiting.append(child)
    return len(seen)
