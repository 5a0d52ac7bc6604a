"""Checks for the optional dependencies."""

import importlib.util

from outply.errors import OptionError

_MODULES = {"learn": ("torch", "PyTorch"), "cluster": ("distributed", "Dask")}
_MODULES["words"] = "spellchecker", "pyspellchecker"


def require(extra: str, purpose: str) -> None:
    module, title = _MODULES[extra]
    if importlib.util.find_spec(module) is None:
        raise OptionError(
            f"{purpose} needs {title}, which comes with the `{extra}` extra. "
            f'In outply\'s folder, run: pip install ".[{extra}]"'
        )
