"""Games of chance to a cut-off: the `search`, the `outcomes` of a chance node, and its `root`.

With a network, `narrowing` is the root. `rollouts` plays whole games with that search.
"""
