"""Breadth-first search, which gives a lone player its best result by the shortest way."""
