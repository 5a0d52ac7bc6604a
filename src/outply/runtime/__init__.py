"""What every search stands on: the runner, threads, limits, scores and the transposition table.

Functions that take a record are kernel code. They run compiled or interpreted from this one
source, so they keep to the Python that compiles and to `native.primitives`.
"""
