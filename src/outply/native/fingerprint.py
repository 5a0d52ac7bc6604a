"""The name under which the cache keeps machine code."""

import functools
import hashlib
import importlib.util
import platform
import sys
from pathlib import Path

from outply.native import object_loader


def fingerprint(*facts: object, is_portable: bool = False) -> str:
    """The name for code built from these facts by this library, for this processor or for any."""
    return hashlib.sha256(ascii((_environment(is_portable), facts)).encode()).hexdigest()


@functools.cache
def _environment(is_portable: bool) -> str:
    machine: object = sys.version, object_loader.host()
    if is_portable:
        machine = sys.version_info[:2], sys.platform, platform.machine()
    digest = hashlib.sha256(ascii(machine).encode())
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
