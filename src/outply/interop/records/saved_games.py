"""A game in progress, as a file: what was played, and against which level."""

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from outply.core import files
from outply.core.multiplayer import MAX_PLAYERS
from outply.errors import LoadError

FORMAT, VERSION = "outply game", 1
_MAX_BYTES = 16 << 20


@dataclass
class SavedGame:
    game: str
    """The name of the class. The file names no code to run."""
    set: list[str]
    position: str | None
    person: int
    level: int
    moves: list[str] = field(default_factory=list)

    def text(self) -> str:
        return json.dumps({"format": FORMAT, "version": VERSION, **asdict(self)}) + "\n"

    def write(self, path: Path) -> None:
        files.write_text(path, self.text())

    @staticmethod
    def read(path: Path) -> "SavedGame":
        return SavedGame.parse(files.read_text(path, _MAX_BYTES), str(path))

    @staticmethod
    def parse(text: str, origin: str) -> "SavedGame":
        data = files.parse_stored(text, origin, FORMAT, VERSION, "a game that `outply play` saved")
        for each in fields(SavedGame):
            name, value = each.name, data.get(each.name, ...)
            if not _is_a(value, each.type) or (name == "person" and not 0 <= value < MAX_PLAYERS):
                raise LoadError(f"{origin} lacks a valid {name!r}.")
        return SavedGame(*(data[each.name] for each in fields(SavedGame)))


def _is_a(value: Any, kind: Any) -> bool:
    if kind == list[str]:
        return isinstance(value, list) and all(isinstance(each, str) for each in value)
    return isinstance(value, kind)


def require_unused(path: Path) -> None:
    if path.is_file() and path.stat().st_size:
        raise LoadError(
            f"{path} is there already, and is left as it is. Name a new file, or use --resume."
        )
