"""From a Python class to machine code, and the interpreter that takes over where that fails."""
