"""The front end: the bytecode of any Python version, as one small set of operations."""
