"""Truncated rollouts (Tesauro and Galperin, 1996), for games of chance with a learned evaluation.

A search to a depth compares lines that have met the dice with lines that have put them off, and a
network's errors then decide. Here every move is judged after the same number of the same throws.
"""
