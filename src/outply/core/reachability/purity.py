"""The list of what Python and NumPy offer that depends on nothing but its arguments.

Such a thing is known by its name. Whatever is not listed may read a file, the environment or the
network, so a digest cannot vouch for it.
"""

import os
import site
import sys
import types
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

_STANDARD_FOLDERS = (
    str(Path(os.__file__).parent),
    str(Path(sys.base_exec_prefix, "DLLs")),
    str(Path(sys.base_exec_prefix, sys.platlibdir)),
)
LIBRARY_FOLDERS = (*site.getsitepackages(), site.getusersitepackages())
# Chance and the clock are listed too: rules may not use them, and a player stays the same player.
_PURE_PACKAGES = frozenset(
    """
    abc array ast bisect blake2 builtins cmath collections collections_abc contextlib copy copyreg
    dataclasses decimal enum fractions functools hashlib heapq itertools json logging math numbers
    numpy operator pprint pyspiel queue random re reprlib sre statistics string struct textwrap
    thread time types typing warnings zlib
    """.split()  # noqa: SIM905
)
_READERS = frozenset(
    """
    __import__ breakpoint compile eval exec globals input open
    DataSource fromfile fromregex genfromtxt load load_library loadtxt memmap open_memmap
    """.split()  # noqa: SIM905
)
"""Those of the listed packages that look outside after all."""
REFLECTION = frozenset(
    """
    __dict__ __getattribute__ __setattr__ attrgetter delattr dir getattr hasattr locals
    methodcaller setattr vars
    """.split()  # noqa: SIM905
)
"""These reach an attribute whose name the code need not mention."""
INTROSPECTION = frozenset(
    "__builtins__ __closure__ __globals__ __subclasses__ f_back f_globals".split()  # noqa: SIM905
)
"""These attributes lead to anything at all."""
_FOLLOWED = tuple(
    f"outply.{part}"
    for part in ("core.game", "core.weighted_moves", "games", "interop", "nn.attachment")
)
"""The parts of outply that rules are made of. The rest is known by name."""
HEAP_TYPE = 1 << 9
"""The flag of every class that is written in Python, and of some others."""
NATIVE_METHODS = types.MethodDescriptorType, types.WrapperDescriptorType


def module_of(value: Any) -> str:
    """A decorator may copy `__module__` from another function, but not the globals."""
    if isinstance(value, FunctionType):
        return str(value.__globals__.get("__name__"))
    if isinstance(value, ModuleType):
        return value.__name__
    owner = value if isinstance(value, type) else getattr(value, "__objclass__", value)
    return str(getattr(owner, "__module__", None) or type(value).__module__)


def is_ours(value: Any) -> bool:
    return module_of(value).partition(".")[0] == "outply"


def is_followed(value: Any) -> bool:
    return module_of(value).startswith(_FOLLOWED)


def is_foreign(value: Any) -> bool:
    """Whether a module, class or function belongs to Python, NumPy or OpenSpiel."""
    package = module_of(value).partition(".")[0]
    if package in ("numpy", "pyspiel"):
        return True
    if package not in sys.stdlib_module_names or package == "__main__":
        return False
    # A class that `exec` or `types.new_class` made claims a module that does not have it.
    if isinstance(value, type) and value.__flags__ & HEAP_TYPE and "." not in value.__qualname__:
        if not hasattr(sys.modules.get(value.__module__), value.__name__):
            members = vars(value).values()
            return any(isinstance(x, NATIVE_METHODS) and x.__objclass__ is value for x in members)
    # A user's own queue.py or types.py may hide the standard one.
    path = getattr(sys.modules.get(package), "__file__", None) or _STANDARD_FOLDERS[0]
    return path.startswith(_STANDARD_FOLDERS)


def is_installed(value: Any) -> bool:
    """Whether a module, class or function comes from a library, and not from the user's files."""
    path = getattr(sys.modules.get(module_of(value)), "__file__", None) or ""
    return path.startswith(LIBRARY_FOLDERS) and not is_ours(value)


def is_pure(module: str, name: str) -> bool:
    if (module, name) == ("re", "compile"):
        return True
    return module.partition(".")[0].lstrip("_") in _PURE_PACKAGES and name not in _READERS


def is_incidental(value: Any) -> bool:
    """Whether an object's state is no part of a program's identity, as with dice or a log."""
    package, _, rest = type(value).__module__.partition(".")
    is_listed = package in ("random", "logging", "_thread") and is_foreign(type(value))
    is_numpy = package == "numpy" and rest.startswith("random")
    return is_listed or is_numpy or value is sys.stdout or value is sys.stderr
