"""Importing a user's file, and the files beside it, always from their current text."""

import functools
import hashlib
import importlib.abc
import importlib.machinery
import importlib.util
import linecache
import os
import re
import sys
import sysconfig
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple, TypeVar

from outply.core.files import decode_text
from outply.errors import LoadError, describe_exception

T = TypeVar("T")

MAX_SOURCE_BYTES = 16 << 20
WRITTEN_CLASS = "_written_class"
_CODING_LINE = re.compile(rb"(?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")
_INSTALLED = (sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"), "/proc/", "/sys/")
_MAY_OPEN_FILES = re.compile(r"open|read|load|file", re.IGNORECASE)


@dataclass
class _Import:
    """One import of a user's file: the text of each file that it read, and their modules."""

    texts: dict[Path, bytes] = field(default_factory=dict)
    modules: dict[str, ModuleType] = field(default_factory=dict)
    data_files: dict[str, tuple[int, ...] | None] = field(default_factory=dict)
    """Those that it opened as it ran, each with its size and times."""

    def is_current(self) -> bool:
        if any(_stamp(path) != stamp for path, stamp in self.data_files.items()):
            return False
        try:
            return all(path.read_bytes() == text for path, text in self.texts.items())
        except OSError:
            return False


class _FreshLoader(importlib.machinery.SourceFileLoader):
    """Skips .pyc files, which miss an edit that keeps a file's size and its second."""

    def __init__(self, name: str, path: str, record: _Import) -> None:
        super().__init__(name, path)
        self._record = record

    def get_code(self, fullname: str) -> CodeType:
        path = Path(self.path)
        if path.stat().st_size > MAX_SOURCE_BYTES:
            raise LoadError(f"{path} is larger than the limit of {MAX_SOURCE_BYTES >> 20} MiB.")
        data = self._record.texts[path] = path.read_bytes()
        self._record.modules[fullname] = sys.modules[fullname]
        coding = _CODING_LINE.match(data)
        text = re.sub(r"\r\n?", "\n", decode_text(data, coding[1].decode() if coding else None))
        if _MAY_OPEN_FILES.search(text):
            _watch_opened_files()
        # Messages then quote the text that runs, whatever becomes of the file.
        linecache.cache[self.path] = (len(text), None, text.splitlines(True), self.path)
        return compile(text, self.path, "exec", dont_inherit=True)


class _NeighbourFinder(importlib.abc.MetaPathFinder):
    """Finds modules in the folder of the file that was loaded last."""

    def __init__(self, folder: Path, record: _Import) -> None:
        self.folder = folder
        self.record = record

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        package = name.partition(".")[0]
        if package in sys.stdlib_module_names or (path and package not in self.record.modules):
            return None
        finder = importlib.machinery.PathFinder
        finder.invalidate_caches()
        spec = finder.find_spec(name, path or [str(self.folder)])
        if spec is None:
            return None
        if spec.origin is None:
            # A bare folder is a package only if nothing installed has its name.
            if path is None and finder.find_spec(name) is not None:
                return None
            package_module = sys.modules.get(name) or importlib.util.module_from_spec(spec)
            self.record.modules[name] = package_module
        elif spec.origin.endswith(".py"):
            spec.loader = _FreshLoader(name, spec.origin, self.record)
        return spec


_lock = threading.RLock()
_imports: dict[Path, _Import] = {}
_running: dict[int, _Import | None] = {}
"""By thread."""


@functools.cache
def _watch_opened_files() -> None:
    """An audit hook slows the whole process a little, so it waits for a file that needs it."""

    def note(event: str, arguments: Any) -> None:
        if event == "open" and (record := _running.get(threading.get_ident())):
            name, _, flags = arguments
            if not isinstance(name, int) and not flags & (os.O_WRONLY | os.O_RDWR):
                path = str(Path(os.fsdecode(name)).absolute())
                if not path.endswith((".py", ".pyc")) and not path.startswith(_INSTALLED):
                    record.data_files[path] = _stamp(path)

    sys.addaudithook(note)


def _stamp(path: str) -> tuple[int, ...] | None:
    """None for a device, or for a file that is not there."""
    status = Path(path).stat() if os.path.isfile(path) else None  # noqa: PTH113 - it never raises
    return status and (status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def import_file(path: Path, *, afresh: bool = False) -> ModuleType:
    """The module in a user's file. It runs again if it or a file that it read has changed."""
    path = path.resolve()
    name = "_outply_game_" + "".join(c if c.isalnum() else "_" for c in path.stem)
    with _lock:
        record = _imports.get(path)
        if record is None or afresh or not record.is_current():
            record = _Import()
        finder = _NeighbourFinder(path.parent, record)
        _replace_finder(finder)
        try:
            if name not in record.modules:
                _execute(name, path, record)
        finally:
            # An import inside a method still finds its file, but shadows nothing from now on.
            sys.meta_path.remove(finder)
            sys.meta_path.append(finder)
        _imports[path] = record
        return record.modules[name]


def _replace_finder(finder: _NeighbourFinder) -> None:
    """Two games may each have a `helpers.py`, so only one game's modules are known at a time."""
    for earlier in [entry for entry in sys.meta_path if isinstance(entry, _NeighbourFinder)]:
        sys.meta_path.remove(earlier)
        for name in earlier.record.modules:
            sys.modules.pop(name, None)
    sys.modules.update(finder.record.modules)
    sys.meta_path.insert(0, finder)


def _execute(name: str, path: Path, record: _Import) -> None:
    loader = _FreshLoader(name, str(path), record)
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    outer, _running[thread] = _running.get(thread := threading.get_ident()), record
    try:
        loader.exec_module(module)
    except LoadError:
        raise
    except (Exception, SystemExit) as error:
        raise LoadError(f"{path.name} failed to load: {describe_exception(error)}") from error
    finally:
        _running[thread] = outer


def written_class(game: type[T]) -> type[T]:
    """The class as its author wrote it, and not the subclass that gives it a network."""
    written: type[T] = vars(game).get(WRITTEN_CLASS, game)
    return written


def _file_of(game: type) -> Path | None:
    """The user's file whose import defined a class."""
    game = written_class(game)
    for path, record in _imports.items():
        if getattr(record.modules.get(game.__module__), game.__qualname__, None) is game:
            return path
    return None


def digest_of(game: type) -> str | None:
    """A digest of the user's files that a class came from, if it came from any."""
    path = _file_of(game)
    return hashlib.sha256(b"\0".join(_imports[path].texts.values())).hexdigest() if path else None


def is_self_contained(game: type) -> bool:
    """Whether a class came from a user's files, and their import read nothing else."""
    path = _file_of(game)
    if path is None or any(_imports[path].data_files.values()):
        return False
    return not any(re.search(rb"\b(environ|getenv)\b", x) for x in _imports[path].texts.values())


def texts_of(game: type) -> dict[Path, bytes]:
    """The user's file that a class came from, if any, and then those that it imported."""
    path = _file_of(game)
    return {path: b"", **_imports[path].texts} if path else {}


def files_read_by(path: Path) -> list[Path]:
    """By the last import of a user's file: itself, those that it imported, and any data."""
    record = _imports[path.resolve()]
    return [*record.texts, *(Path(name) for name, stamp in record.data_files.items() if stamp)]


def is_loaded(module: object) -> bool:
    """Whether `import_file` made it."""
    return any(module in record.modules.values() for record in _imports.values())


class ClassInFile(NamedTuple):
    path: str
    name: str


def class_reference(game: type) -> type | ClassInFile:
    """How a pickle names a class. One from a user's file goes by path, so any process finds it."""
    path = _file_of(game)
    return ClassInFile(str(path), f"{game.__module__}:{game.__qualname__}") if path else game


def blank_instance(reference: type | ClassInFile) -> Any:
    """An instance without fields, for unpickling to fill."""
    if isinstance(reference, tuple):
        import_file(Path(reference.path))
        module, name = reference.name.split(":")
        return object.__new__(getattr(sys.modules[module], name))
    return object.__new__(reference)
