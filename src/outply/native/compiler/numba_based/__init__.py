"""Compiles a program and a game's rules into one self-contained piece of object code.

Numba reads the bytecode, infers types and emits LLVM IR. This package adds the types that make a
state behave as a Python object does, checks what would otherwise differ from Python, and links.
"""

from outply.native.compiler.numba_based.driver import compile_program

__all__ = ["compile_program"]
