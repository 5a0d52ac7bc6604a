"""Self-play: games that a network plays against itself, turned into examples to learn from.

`epsilon_greedy` plays one game by a shallow search. `batched_games` plays many side by side by
MCTS, with `gumbel` at each root. Both keep a `game_log`, which becomes the examples.
"""
