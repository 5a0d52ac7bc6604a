"""Type inference and lowering to LLVM IR, both by abstract interpretation of a function.

One `evaluator` does the two jobs, so that they cannot disagree. It first runs with a builder that
writes nothing, until no type changes, and then once more with a real one.
"""
