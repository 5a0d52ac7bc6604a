"""The name under which the cache keeps machine code."""

import functools
import hashlib
import importlib.util
import sys
from pathlib import Path

from outply.native import object_loader


def fingerprint(*facts: object) -> str:
    """The name for code built from these facts, by this library, on this machine."""
    return hashlib.sha256(ascii((_environment(), facts)).encode()).hexdigest()


@functools.cache
def _environment() -> str:
    digest = hashlib.sha256(ascii((sys.version, object_loader.host())).encode())
    package = Path(__file__).parent.parent
    paths: list[Path] = []
    for folder in ("core", "nn", "native", "runtime", "algorithms"):
        paths += sorted([*(package / folder).rglob("*.py"), *(package / folder).rglob("*.ll")])
    # Reading a version file takes far less time than importing its package.
    for name, file in (("llvmlite", "_version"), ("numpy", "version")):
        spec = importlib.util.find_spec(name)
        assert spec is not None and spec.origin is not None
        paths.append(Path(spec.origin).with_name(f"{file}.py"))
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()
