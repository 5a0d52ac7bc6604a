"""Expectiminimax, for games of chance: the `search`, and its `root`.

With a network, a `move_filter` narrows the root. `rollouts` plays whole games with that search.
"""
