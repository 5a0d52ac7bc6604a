"""The cache on disk. An entry's name is a digest of all that went into it."""

import contextlib
import hashlib
import json
import os
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from outply.core import files
from outply.errors import OptionError

DEFAULT_LIMIT_MB = 256
_MAGIC = b"outply machine code 1\n"
_DIGEST_BYTES = hashlib.sha256().digest_size
_SUFFIX = ".outply"


class Entry(NamedTuple):
    facts: dict[str, Any]
    code: bytes


def folder() -> Path:
    chosen = os.environ.get("OUTPLY_CACHE_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("outply")


def path_of(name: str, directory: Path | None = None) -> Path:
    return (directory or folder()) / (name + _SUFFIX)


def read(name: str, directory: Path | None = None) -> Entry | None:
    """The entry, unless it is absent, damaged or filed under another's name."""
    path = path_of(name, directory)
    try:
        data = path.read_bytes()
    except OSError:
        return None
    start = len(_MAGIC) + _DIGEST_BYTES
    body = data[start:]
    if data[:start] != _MAGIC + _checksum(name, body):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    facts, _, code = body.partition(b"\n")
    return Entry(json.loads(facts), code)


def write(name: str, entry: Entry) -> None:
    """Store an entry if the folder allows it. Readers see all of it or none."""
    limit, directory = _limit_bytes(), folder()
    with contextlib.suppress(OSError):
        directory.mkdir(parents=True, exist_ok=True, mode=0o700)
        with files.atomic_writer(path_of(name), 0o600) as file:
            file.write(encoded(name, entry))
        _trim(directory, limit)


def encoded(name: str, entry: Entry) -> bytes:
    body = json.dumps(entry.facts).encode() + b"\n" + entry.code
    return _MAGIC + _checksum(name, body) + body


def _checksum(name: str, body: bytes) -> bytes:
    return hashlib.sha256(name.encode() + body).digest()


def _limit_bytes() -> float:
    text = os.environ.get("OUTPLY_CACHE_MB") or DEFAULT_LIMIT_MB
    try:
        return float(text) * (1 << 20)
    except ValueError:
        raise OptionError(f"OUTPLY_CACHE_MB must be a number, not {text!r}.") from None


def _trim(directory: Path, limit: float) -> None:
    """Delete the entries used longest ago until the rest fit."""
    entries = []
    for path in (*directory.glob(f"*{_SUFFIX}"), *directory.glob(f"{files.DRAFT_PREFIX}*")):
        with contextlib.suppress(OSError):  # Another process may be trimming too.
            status = path.stat()
            entries.append((status.st_mtime, status.st_size, path))
    total = 0
    for _, size, path in sorted(entries, reverse=True):
        total += size
        if total > limit:
            with contextlib.suppress(OSError):
                path.unlink()
