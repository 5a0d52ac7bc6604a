"""The compiler, from Python's bytecode to machine code.

The passes are `frontend` (bytecode to operations), `typing` and `codegen` (operations to types and
LLVM IR) and `driver` (IR to an object). `lib` is Python's own types, in the Python that compiles.
"""
