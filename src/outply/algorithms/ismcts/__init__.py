"""Information-set Monte Carlo tree search, for games of hidden information too large to solve.

`guessing` makes a state that fits the mover's view, a `simulation` tries a move in it, and `search`
runs them. Each player's nodes are its information sets, so neither acts on what it cannot see.
"""
