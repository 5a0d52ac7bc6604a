"""Games of chance to a cut-off: the `search`, the `outcomes` of a chance node, and its `root`.

`rollouts` plays whole games with that search.
"""
