"""Machine code that a program carries with it: entries of the cache that suit any processor."""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path

from outply.core import cache, files
from outply.errors import LoadError

folders: list[Path] = []
destination: Path | None = None
"""While it is set, code is compiled for any processor, and is kept there and not in the cache."""
written: set[Path] = set()


def use_compiled(folder: str | os.PathLike[str]) -> None:
    """Take machine code from a folder that `export(..., to="python")` has written."""
    if not (path := Path(folder).expanduser().absolute()).is_dir():
        raise LoadError(f"There is no folder {folder}. `outply export --to python` writes one.")
    if path not in folders:
        folders.append(path)


@contextlib.contextmanager
def writing_to(folder: Path) -> Iterator[set[Path]]:
    """It yields the files that are needed, as they come."""
    global destination
    destination = folder
    written.clear()
    try:
        yield written
    finally:
        destination = None


def write(name: str, entry: cache.Entry, sources: set[str]) -> None:
    """The places of its traps lose their folders, which are nobody else's business."""
    text = json.dumps(entry.facts)
    for source in sources:
        text = text.replace(json.dumps(source)[1:-1], json.dumps(Path(source).name)[1:-1])
    written.add(path := cache.path_of(name, destination))
    files.write_bytes(path, cache.encoded(name, entry._replace(facts=json.loads(text))))


def read(name: str) -> cache.Entry | None:
    return next(filter(None, (cache.read(name, folder) for folder in folders)), None)
