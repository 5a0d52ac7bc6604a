"""Monte Carlo tree search: UCT over flat arrays, with proofs, RAVE and priors.

One `simulation` goes down the `tree` by `selection`, adds to it, runs a `playout` and does its
`backup`. With a network, `puct` takes the place of selection and playouts.
`tree_reuse` keeps a subtree for the next move, and `search` runs the threads.
"""
