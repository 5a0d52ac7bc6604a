"""Python's types and functions, in the Python that compiles. `intrinsics` has the conventions."""
