"""What every search stands on: scores, the table, move ordering, threads, limits and faults.

Functions that take a `Workspace` are kernel code. They run compiled or interpreted from this one
source, so they keep to the Python that compiles and to `native.primitives`.
"""
