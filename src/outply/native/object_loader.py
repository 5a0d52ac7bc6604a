"""Loads object code into the process and makes its entry points callable."""

import ctypes
import functools
import importlib
import importlib.machinery
import importlib.util
import sys
import threading
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

import llvmlite.binding as llvm

TRAP_SYMBOL = "outply_trap"
"""A word in which compiled code leaves the number of the place where it gave up."""

# Numba's convention: room for a result, room for an exception, then the arguments.
_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)
_SUCCESS = (0, -2)
_lock = threading.Lock()


@functools.cache
def host() -> tuple[str, str, str]:
    """The platform, the processor and its features."""
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, processor, features = host()
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu=processor,
        features=features,
        opt=3,
        reloc="static" if triple.startswith("x86") else "default",
        codemodel="jitdefault",
        jit=True,
    )


def resolve(symbols: Iterable[str]) -> list[str]:
    """Tell the linker of any of Numba's C helpers that are needed. Returns what is unknown."""
    missing = list(symbols)
    for module, prefix in (("core.runtime._nrt_python", "NRT_"), ("_helperlib", "numba_")):
        missing = [name for name in missing if not llvm.address_of_symbol(name)]
        for name, address in _numba_extension(module).c_helpers.items() if missing else ():
            symbol = name if prefix == "NRT_" and name.startswith("_") else prefix + name
            if symbol in missing:
                llvm.add_symbol(symbol, address)
    return [name for name in missing if not llvm.address_of_symbol(name)]


@functools.cache
def _numba_extension(name: str) -> ModuleType:
    """One of Numba's C modules, without the third of a second that importing Numba takes."""
    if "numba" in sys.modules or not name.endswith("_nrt_python"):
        return importlib.import_module(f"numba.{name}")
    package = importlib.util.find_spec("numba")
    assert package is not None and package.origin is not None
    folder = Path(package.origin).parent.joinpath(*name.split(".")[:-1])
    spec = importlib.machinery.PathFinder.find_spec(f"numba.{name}", [str(folder)])
    assert spec is not None
    return importlib.util.module_from_spec(spec)


def link(code: bytes, externals: Iterable[str] = ()) -> Any:
    """Each object has a linker of its own, so that no two games can share a symbol."""
    with _lock:
        linker = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        if unknown := resolve(externals):
            raise OSError(f"cannot link {', '.join(unknown)}")
        linker.add_object_file(llvm.ObjectFileRef.from_data(code))
        linker.finalize_object()
        return linker


class Module:
    def __init__(self, code: bytes, entries: dict[str, str], externals: list[str]) -> None:
        self._linker = link(code, externals)
        address = self._linker.get_function_address
        self._entries = {name: _ENTRY(address(symbol)) for name, symbol in entries.items()}
        self.trap = ctypes.c_int64.from_address(self._linker.get_global_value_address(TRAP_SYMBOL))

    def call(self, entry: str, record: ctypes.Structure) -> bool:
        """Run an entry point without the GIL. Returns False if it raised."""
        room = (ctypes.c_void_p * 2)()
        result = ctypes.addressof(room)
        return self._entries[entry](result, result + 8, ctypes.addressof(record)) in _SUCCESS
