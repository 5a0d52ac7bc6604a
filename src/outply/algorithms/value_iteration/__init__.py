"""Value iteration: the exact expected value of a game of chance, cycles and all.

`tarjan` finds the groups of positions that lead to one another, the last first. `bellman` narrows a
range around each of their values.
"""
