"""Loads object code into the process and makes its entry points callable."""

import functools
import threading
from typing import Any

import llvmlite.binding as llvm

_lock = threading.Lock()


@functools.cache
def host() -> tuple[str, str, str]:
    """The platform, the processor and its features."""
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def foreign_machine(triple: str, features: str = "") -> Any:
    """For any processor of a platform, and code that a linker may put anywhere."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    reloc = "static" if triple.startswith("wasm") else "pic"
    return llvm.Target.from_triple(triple).create_target_machine(
        features=features, opt=3, reloc=reloc, codemodel="small"
    )


def target_machine(opt: int = 3, *, is_portable: bool = False) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, processor, features = host()
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu="" if is_portable else processor,
        features="" if is_portable else features,
        opt=opt,
        reloc="static" if triple.startswith("x86") else "default",
        codemodel="jitdefault",
        jit=True,
    )


def link(code: bytes) -> Any:
    """Each object has a linker of its own, so that no two games can share a symbol."""
    with _lock:
        linker = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        linker.add_object_file(llvm.ObjectFileRef.from_data(code))
        linker.finalize_object()
        return linker
