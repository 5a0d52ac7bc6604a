"""A folder of tables, opened. Each file is checked once in a process, and again if it changes."""

import os
import re
import threading
from collections import OrderedDict
from pathlib import Path

import numpy as np
import platformdirs

from outply.errors import TableError
from outply.game import Game
from outply.interop.apart import title_of
from outply.runtime import faults, shelf
from outply.runtime.scores import Score
from outply.runtime.shelf import Shelf
from outply.tables import identity, stored
from outply.tables.identity import Rules
from outply.tables.stored import Table

_FOLDERS_KEPT = 8
_Stamps = dict[str, tuple[int, ...]]
_opened: OrderedDict[tuple[Path, Rules], tuple[_Stamps, "Library"]] = OrderedDict()
_lock = threading.Lock()


class Library:
    def __init__(self, folder: Path, rules: Rules, tables: list[Table]) -> None:
        self.folder, self.rules = folder, rules
        self.tables = sorted(
            tables, key=lambda each: (each.summary.pieces or 0, each.header["number"])
        )
        self.shelf = Shelf()
        self._keyed: list[tuple[Table, Shelf]] = []
        for table in self.tables:
            own = self.shelf if table.keys is None else Shelf()
            own.add(table.header["number"], table.block)
            if table.keys is not None:
                self._keyed.append((table, own))

    def required(self) -> "Library":
        if not self.tables:
            raise TableError(
                f"{self.folder} holds no table of {self.rules.title}. "
                "`outply tables build` makes them."
            )
        return self

    def score(self, state: Game) -> Score | None:
        """For the player to move."""
        with faults.blamed(state):
            for table, own in self._keyed:
                assert table.keys is not None
                key = np.array(identity.key_of(state, table.header["key_fields"]), stored.KEY)
                index = int(np.searchsorted(table.keys, key))
                if index < len(table.keys) and table.keys[index] == key:
                    return shelf.probe(own, 0, index)[1]
            return score_on(self.shelf, state)


def score_on(tables: Shelf, state: Game) -> Score | None:
    number, index = state.endgame_index()
    found, score = shelf.probe(tables, int(number), int(index))
    return score if found == shelf.FOUND else None


def _home() -> Path:
    chosen = os.environ.get("OUTPLY_TABLES_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("outply") / "tables"


def _stem(title: str) -> str:
    return re.sub(r"\W", "_", title[:60], flags=re.ASCII)


def usual_folder(rules: Rules) -> Path:
    return _home() / f"{_stem(rules.title)}-{rules.digest[:12]}"


def find(state: Game, choice: str | os.PathLike[str] | bool) -> Library | None:
    """What the option `tables` stands for."""
    if not isinstance(choice, bool):
        return open_folder(Path(choice).expanduser(), identity.rules_of(state)).required()
    try:
        built = {name.rpartition("-")[0] for name in os.listdir(_home())} if choice else set()  # noqa: PTH208
    except OSError:
        return None
    titles = (title_of(state), *(base.__name__ for base in type(state).__mro__))
    if built.isdisjoint(map(_stem, titles)):  # This spares most searches the survey of the rules.
        return None
    rules = identity.rules_of(state)
    found = open_folder(usual_folder(rules), rules)
    return found if found.tables else None


def open_folder(folder: Path, rules: Rules) -> Library:
    stamps, place = _stamps(folder), (folder.absolute(), rules)
    with _lock:
        if place not in _opened or _opened[place][0] != stamps:
            _opened.pop(place, None)
            tables = [stored.read(folder / name, rules) for name in sorted(stamps)]
            _opened[place] = stamps, Library(folder, rules, tables)
        _opened.move_to_end(place)
        if len(_opened) > _FOLDERS_KEPT:
            _opened.popitem(last=False)
        return _opened[place][1]


def _stamps(folder: Path) -> _Stamps:
    try:
        with os.scandir(folder) as entries:
            found = {
                each.name: each.stat()
                for each in entries
                if each.name.lower().endswith(stored.SUFFIX) and not each.name.startswith(".")
            }
    except OSError as error:
        if isinstance(error, FileNotFoundError) and not folder.exists():
            return {}
        raise TableError(f"Cannot read the folder {folder}: {error.strerror}.") from None
    return {
        name: (each.st_size, each.st_mtime_ns, each.st_ctime_ns, each.st_ino)
        for name, each in found.items()
    }
