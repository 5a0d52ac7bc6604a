"""Information-set Monte Carlo tree search, for games of hidden information too large to solve.

Determinization makes a state that fits the mover's view, and a `simulation` tries a move in it.
Each player's nodes are its information sets, so neither acts on what it cannot see.
"""
