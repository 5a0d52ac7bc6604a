"""A folder of tables, opened. Each file is checked once in a process, and again if it changes."""

import os
import threading
from pathlib import Path

import numpy as np

from outply.core import hooks
from outply.core.game import Game
from outply.core.lru import LruCache
from outply.errors import TableError
from outply.runtime import rule_errors, tablebase_probe
from outply.runtime.scores import Score
from outply.runtime.tablebase_probe import Tablebase
from outply.tablebases import identity, storage
from outply.tablebases.identity import Rules
from outply.tablebases.storage import Table

_FOLDERS_KEPT = 8
_Stamps = dict[str, tuple[int, ...]]
_Contents = tuple[list[Table], list[TableError]]
_opened = LruCache[Path, tuple[_Stamps, _Contents]](_FOLDERS_KEPT)
_lock = threading.Lock()


class Library:
    def __init__(
        self, folder: Path, rules: Rules, tables: list[Table], *, is_damaged: bool = False
    ) -> None:
        self.folder, self.rules, self.is_damaged = folder, rules, is_damaged
        self.tables = sorted(
            tables, key=lambda each: (each.summary.pieces or 0, each.header["number"])
        )
        self.tablebase = Tablebase()
        self._keyed: list[tuple[Table, Tablebase]] = []
        for table in self.tables:
            own = self.tablebase if table.keys is None else Tablebase()
            own.add(table.header["number"], table.block)
            if table.keys is not None:
                self._keyed.append((table, own))

    def required(self) -> "Library":
        if not (self.tables or self.is_damaged):
            raise TableError(
                f"{self.folder} holds no table of {self.rules.title}. "
                "`outply tables build` makes them."
            )
        return self

    def score(self, state: Game) -> Score | None:
        """For the player to move."""
        with rule_errors.blamed(state):
            for table, own in self._keyed:
                assert table.keys is not None
                names, is_whole = table.header["key_fields"], table.header["version"] > 1
                key = np.array(identity.key_of(state, names, is_whole=is_whole), storage.KEY)
                index = int(np.searchsorted(table.keys, key))
                if index < len(table.keys) and table.keys[index] == key:
                    return tablebase_probe.probe(own, 0, index)[1]
            return score_on(self.tablebase, state)


def score_on(tables: Tablebase, state: Game) -> Score | None:
    number, index = hooks.endgame_index(state)
    found, score = tablebase_probe.probe(tables, int(number), int(index))
    return score if found == tablebase_probe.FOUND else None


def read_folder(folder: Path) -> _Contents:
    """Its tables, whatever rules they were built for; and what is wrong with the other files."""
    stamps, place = _stamps(folder), folder.absolute()
    with _lock:
        if (kept := _opened.get(place)) is None or kept[0] != stamps:
            _opened.discard(place)
            tables, damage = list[Table](), list[TableError]()
            for name in sorted(stamps):
                try:
                    tables.append(storage.read(folder / name))
                except TableError as error:
                    damage.append(TableError(str(error)))
            kept = _opened.setdefault(place, (stamps, (tables, damage)))
        return kept[1]


def _stamps(folder: Path) -> _Stamps:
    try:
        with os.scandir(folder) as entries:
            found = {
                each.name: each.stat()
                for each in entries
                if each.name.lower().endswith(storage.SUFFIX) and not each.name.startswith(".")
            }
    except OSError as error:
        if isinstance(error, FileNotFoundError) and not folder.exists():
            return {}
        raise TableError(f"Cannot read the folder {folder}: {error.strerror}.") from None
    return {
        name: (each.st_size, each.st_mtime_ns, each.st_ctime_ns, each.st_ino)
        for name, each in found.items()
    }
