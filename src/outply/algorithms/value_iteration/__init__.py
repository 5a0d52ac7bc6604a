"""The exact expected value of a game of chance, cycles and all.

A `walk` of all that can be reached finds the groups of positions that lead to one another, the last
first. `settling` narrows a range around each of their values. `solving` runs that on a `ledger`.
"""
