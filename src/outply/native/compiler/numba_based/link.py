"""Gathers every function's LLVM IR into one module, optimises it once and emits object code."""

from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
from numba.core import cgutils
from numba.core.registry import cpu_target

from outply.native import object_loader
from outply.native.compiler.numba_based import heap
from outply.native.refusal import Refusal


class Library:
    """Stands in for Numba's code library, which would optimise and emit each function apart."""

    def __init__(self) -> None:
        self.codegen = cpu_target.target_context.codegen()
        self._modules: list[Any] = [f"@{object_loader.TRAP_SYMBOL} = global i64 0", heap.LLVM_IR]
        self._dependencies: list[Any] = []

    def create_ir_module(self, name: str) -> Any:
        return self.codegen._create_empty_module(name)

    def add_ir_module(self, module: Any) -> None:
        self._modules.append(module)

    def require(self, path: Path) -> None:
        """A file of LLVM IR, linked in once."""
        if (text := path.read_text(encoding="utf-8")) not in self._modules:
            self._modules.append(text)

    def add_linking_library(self, library: Any) -> None:
        if library is not self and library not in self._dependencies:
            self._dependencies.append(library)

    def emit(self, entries: list[str]) -> tuple[bytes, list[str]]:
        """The object code, and the names of the C functions that it calls."""
        target = object_loader.target_machine()
        module = llvm.parse_assembly(str(self.create_ir_module("game")))
        for part in self._modules:
            module.link_in(llvm.parse_assembly(cgutils.normalize_ir_text(str(part))))
        for library in self._dependencies:
            module.link_in(library._get_module_for_linking(), preserve=True)
        for symbol in (*module.functions, *module.global_variables):
            keep = symbol.name in (*entries, object_loader.TRAP_SYMBOL) or symbol.name.startswith(
                "llvm."
            )
            if not symbol.is_declaration and not keep:
                symbol.linkage = "internal"
        module.verify()
        _optimise(module, target)
        externals = [
            symbol.name
            for symbol in (*module.functions, *module.global_variables)
            if symbol.is_declaration and not symbol.name.startswith("llvm.")
        ]
        # Kernels run without the GIL, and in processes other than this one.
        needs_python = any(name.startswith(("Py", "_Py", "numba_gil")) for name in externals)
        has_address = any(v.name.startswith("numba.dynamic") for v in module.global_variables)
        if needs_python or has_address or object_loader.resolve(externals):
            raise Refusal("the rules use a function that only the interpreter can run")
        return target.emit_object(module), externals


def _optimise(module: Any, target: Any) -> None:
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    builder = llvm.create_pass_builder(target, options)
    builder.getModulePassManager().run(module, builder)
