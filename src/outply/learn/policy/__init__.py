"""Weights for the features of moves, fitted to what MCTS chooses in self-play."""
