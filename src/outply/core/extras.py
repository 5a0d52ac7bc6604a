"""Checks for the optional dependencies."""

import importlib.util

from outply.errors import OptionError

_MODULES = {"learn": ("torch", "PyTorch"), "cluster": ("distributed", "Dask")}
_MODULES["words"] = "spellchecker", "pyspellchecker"


def has(extra: str) -> bool:
    return importlib.util.find_spec(_MODULES[extra][0]) is not None


def require(extra: str, purpose: str) -> None:
    if not has(extra):
        raise OptionError(
            f"{purpose} needs {_MODULES[extra][1]}, which comes with the `{extra}` extra. "
            f'In outply\'s folder, run: pip install ".[{extra}]"'
        )
