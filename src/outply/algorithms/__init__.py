"""The algorithms. Each knows the contract and names no game."""
