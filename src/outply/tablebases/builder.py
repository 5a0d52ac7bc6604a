"""The tablebase generator. Each slice is written as it ends, so a killed build resumes."""

import contextlib
import os
import shutil
import time
from pathlib import Path

import numpy as np

from outply.algorithms.retrograde.analysis import is_indexed
from outply.core import fields, hooks
from outply.core.arguments import whole_number
from outply.core.game import Game, defines, looks_back
from outply.errors import LimitError, OptionError, UnsuitableGameError
from outply.runtime import chance, rule_errors, validation
from outply.runtime.budget import Budget
from outply.tablebases import identity, storage
from outply.tablebases.catalogue import MAX_PIECES, Catalogue, Entry
from outply.tablebases.library import Library
from outply.tablebases.retrograde_jobs import BuildOptions, ReachableJob, SlicesJob
from outply.tablebases.storage import Block

_DRAFT_SECONDS = 600


def build(state: Game, library: Library, pieces: int | None, options: BuildOptions) -> None:
    validation.require_perfect_information(state, "retrograde analysis")
    if chance.has_chance(state):
        raise UnsuitableGameError(rule_errors.refusal_of_chance(type(state).__name__, "a table"))
    if is_indexed(type(state)):
        _Build(state, library, _wanted(state, pieces), options).run()
    elif pieces is not None:
        raise OptionError(
            f"{type(state).__name__} has no endgame_index(), so it knows nothing of pieces. Leave "
            "that option out, to build one table of all that this position reaches."
        )
    elif library.score(state) is None:
        _build_reachable(state, library, options)


def _wanted(state: Game, pieces: int | None) -> list[int]:
    catalogue, name = Catalogue(state), type(state).__name__
    if pieces is None:
        with rule_errors.blamed(state):
            number = int(hooks.endgame_index(state)[0])
        if number < 0:
            raise OptionError(
                f"This position of {name} is in no slice. Give a number of pieces, as in "
                "--pieces 4, or a position that has few."
            )
        return [number]
    pieces = whole_number("pieces", pieces, 0, MAX_PIECES)
    if not catalogue.having(pieces):
        counts = sorted({entry.pieces or 0 for entry in catalogue}) or [0]
        raise OptionError(f"{name} has tables of {counts[0]} to {counts[-1]} pieces, not {pieces}.")
    return [entry.number for count in range(pieces + 1) for entry in catalogue.having(count)]


class _Build(SlicesJob):
    def __init__(
        self, state: Game, library: Library, numbers: list[int], options: BuildOptions
    ) -> None:
        super().__init__(state, Budget(None, None), options, library.tablebase, numbers)
        self._library = library

    def _check_room(self, entries: list[Entry]) -> int:
        """A byte for each index is the most that a table usually takes."""
        _require_disk(self._library.folder, sum(entry.size for entry in entries))
        largest = max(self._bytes.values(), default=0)
        _require_memory(min(largest * self._options.threads, self._options.memory_bytes))
        return 0

    def _keep(self, entry: Entry, block: Block, counts: dict[str, int]) -> Block:
        folder, rules = self._library.folder, self._library.rules
        return storage.read(storage.write(folder, rules, entry, block, counts)).block


def _require_disk(folder: Path, needed: int) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for draft in folder.glob(".outply-*"):  # What a killed build was writing.
            if time.time() - draft.stat().st_mtime > _DRAFT_SECONDS:
                draft.unlink()
        free = shutil.disk_usage(folder).free
    except OSError as error:
        raise OptionError(f"Cannot write in {folder}: {error.strerror}.") from None
    if not os.access(folder, os.W_OK):
        raise OptionError(f"Cannot write in {folder}: Permission denied.")
    if needed > free:
        raise LimitError(
            f"The tables need up to {(needed >> 20) + 1:,} MiB, and the disk of {folder} has "
            f"{free >> 20:,} MiB free."
        )


def _require_memory(needed: int) -> None:
    installed = needed
    with contextlib.suppress(AttributeError, ValueError, OSError):  # Windows does not say.
        installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if needed > installed > 0:
        raise LimitError(
            f"The build would use {needed >> 20:,} MiB, and this machine has {installed >> 20:,}. "
            "Lower memory_mb or threads, or ask for less."
        )


def _build_reachable(state: Game, library: Library, options: BuildOptions) -> None:
    if looks_back(state):
        raise UnsuitableGameError(
            f"{type(state).__name__} keeps a History, so its positions cannot be listed without "
            "an index. See endgame_index()."
        )
    _require_disk(library.folder, 0)
    found = ReachableJob(state, Budget(None, None), options).run()
    size = found.graph.size
    _require_disk(library.folder, size * (identity.KEY_BYTES + 2))
    found.keep_only_scores()
    names = sorted(library.rules.code.fields)
    if defines(type(state), "table_key"):
        options.progress("finding the fields that never change")
        fixed = {name: fields.key_of(vars(state)[name]) for name in names}
        for each in found.states():
            fixed = {
                n: value for n, value in fixed.items() if fields.key_of(vars(each).get(n)) == value
            }
        names = list(fixed)
    keys = np.empty(size, storage.KEY)
    with rule_errors.blamed(state):
        for node, each in enumerate(found.states()):
            keys[node] = identity.key_of(each, names)
            if not node % 1024:
                options.progress(f"naming position {node:,} of {size:,}")
    _, order, places = np.unique(keys, return_index=True, return_inverse=True)
    if (found.outcomes()[order][places] != found.outcomes()).any():
        raise UnsuitableGameError(
            f"{type(state).__name__} has positions of different value that differ only in the "
            "order of a set, or in which function a field holds. A table cannot tell them apart."
        )
    block, counts = storage.pack(found, order)
    entry = Entry(0, f"from-{identity.key_of(state, names).hex()[:12]}", len(order), None)
    facts = {**counts, "key_fields": names, "start": hooks.position(state)}
    storage.write(library.folder, library.rules, entry, block, facts, keys[order])
