"""Imports every module of the library, so that its models are on record."""

import importlib
import pkgutil

from outply.native.compiler import lib


def load() -> None:
    for module in pkgutil.walk_packages(lib.__path__, f"{lib.__name__}."):
        importlib.import_module(module.name)
