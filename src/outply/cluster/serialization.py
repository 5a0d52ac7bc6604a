"""Serialization of values for a worker that does not share this disk, with their games' files."""

import contextlib
import hashlib
import io
import os
import pickle
import sys
import sysconfig
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cloudpickle

from outply.core import cache, files, sources
from outply.core.game import Game, has_network
from outply.errors import ClusterError
from outply.nn import storage

_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_registering = threading.Lock()


@dataclass(frozen=True)
class Folder:
    """A game's file, which comes first, and those that it imported."""

    texts: dict[str, bytes]

    @staticmethod
    def of(texts: dict[Path, bytes]) -> "Folder":
        top = os.path.commonpath([path.parent for path in texts])
        return Folder({path.relative_to(top).as_posix(): text for path, text in texts.items()})

    def unpack(self) -> Path:
        """Always to one place, since the compile cache knows code by its path too."""
        digest = hashlib.sha256(ascii(self.texts).encode()).hexdigest()[:24]
        try:
            return self._write(cache.folder() / "games" / digest)
        except OSError:
            return self._write(Path(tempfile.mkdtemp(prefix="outply-")))

    def _write(self, folder: Path) -> Path:
        for name, text in self.texts.items():
            path = folder / name
            if not path.exists() or path.read_bytes() != text:
                path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                files.write_bytes(path, text)
        return folder / next(iter(self.texts))


@dataclass(frozen=True)
class Bundle:
    folders: dict[str, Folder]
    """By the path that each has on the sender's disk."""
    payload: bytes

    def open(self, places: dict[str, Path]) -> Any:
        """`places` has the files that have been unpacked, and gains the others."""
        for name, folder in self.folders.items():
            if name not in places:
                places[name] = folder.unpack()
                sources.import_file(places[name])
        return _Unpickler(self.payload, places).load()


def pack(value: Any, known: Bundle | None = None) -> Bundle:
    """The files that went with `known` are left out."""
    data, pickler = _dumped(value, _Pickler)
    new = pickler.paths.keys() - (known.folders.keys() if known else set())
    return Bundle({path: _folder_of(pickler.paths[path]) for path in new}, data)


def dumps(value: Any, game: type[Game] | None = None) -> bytes:
    """For a process on this disk. It knows the class `game` already, which is left out."""
    known = game and sources.class_reference(game)
    return _dumped(value, lambda file: _LocalPickler(file, known))[0]


def _dumped(
    value: Any, pickler_for: Callable[[io.BytesIO], "_Pickler"]
) -> tuple[bytes, "_Pickler"]:
    """The user's own modules go by value, so that nobody imports them and runs them again."""
    try:
        with _registering, contextlib.ExitStack() as ending:
            (pickler := pickler_for(data := io.BytesIO())).dump(value)
            known: set[Any] = set()
            while unknown := pickler.local_modules - known:
                for module in unknown:
                    cloudpickle.register_pickle_by_value(module)
                    ending.callback(cloudpickle.unregister_pickle_by_value, module)
                known |= unknown
                (pickler := pickler_for(data := io.BytesIO())).dump(value)
    except (pickle.PicklingError, TypeError, AttributeError, ValueError) as error:
        raise ClusterError(f"This cannot be sent to a worker: {error}.") from None
    return data.getvalue(), pickler


def _folder_of(game: type[Game]) -> Folder:
    texts = sources.texts_of(game)
    if has_network(game) and not os.path.isabs(name := game.network_file or "/"):  # noqa: PTH117
        owner = next(kind for kind in game.__mro__ if vars(kind).get("network_file"))
        if sources.texts_of(owner):
            path = storage.path_beside(owner, name).resolve()
            texts[path] = files.read_bytes(path, storage.MAX_BYTES)
    return Folder.of(texts)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.paths: dict[str, type[Game]] = {}
        self.local_modules: set[Any] = set()
        """Modules that a worker cannot be expected to have, and that `load` did not import."""

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, Game) and (texts := sources.texts_of(type(value))):
            self.paths[str(next(iter(texts)))] = sources.written_class(type(value))
        elif callable(value) and _is_local(module := sys.modules.get(_module_of(value))):
            self.local_modules.add(module)
        return tuple(value) if isinstance(value, sources.ClassInFile) else None


class _LocalPickler(_Pickler):
    def __init__(self, file: io.BytesIO, known: Any) -> None:
        super().__init__(file)
        self._known = known

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, type | sources.ClassInFile) and value == self._known:
            return "the game"
        if callable(value):
            super().persistent_id(value)
        return None


def _module_of(value: Any) -> str:
    return str(getattr(value, "__module__", ""))


def _is_local(module: Any) -> bool:
    path, name = getattr(module, "__file__", None), getattr(module, "__name__", "")
    is_known = name.partition(".")[0] in ("outply", "__main__") or sources.is_loaded(module)
    return bool(path) and not is_known and not str(path).startswith(_INSTALLED)


class _Unpickler(pickle.Unpickler):
    def __init__(self, payload: bytes, places: dict[str, Path]) -> None:
        super().__init__(io.BytesIO(payload))
        self._places = places

    def persistent_load(self, reference: Any) -> sources.ClassInFile:
        return sources.ClassInFile(str(self._places[reference[0]]), reference[1])
