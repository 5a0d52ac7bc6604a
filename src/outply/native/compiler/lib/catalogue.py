"""Imports the modules of the library, so that their models are on record."""

import functools
import importlib
import pkgutil
import sys

from outply.native.compiler import lib

_ARRAYS = f"{lib.__name__}.arrays"


def load() -> None:
    """Call it for each game. NumPy's models are loaded only once something has imported NumPy."""
    _load_package(lib.__name__)
    if "numpy" in sys.modules:
        _load_package(_ARRAYS)


@functools.cache
def _load_package(name: str) -> None:
    for module in pkgutil.iter_modules(importlib.import_module(name).__path__, f"{name}."):
        if not module.ispkg:
            importlib.import_module(module.name)
        elif module.name != _ARRAYS:
            _load_package(module.name)
