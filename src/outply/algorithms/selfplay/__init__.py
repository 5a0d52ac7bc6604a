"""Games that a network plays against itself, turned into examples to learn from.

`greedy` plays one game by a shallow search. `lanes` plays many side by side by MCTS, with `gumbel`
at each root. Both keep a `log`, which becomes the examples.
"""
