"""Truncated rollouts (Tesauro and Galperin, 1996), which Scrabble's programs call simulation.

The likeliest few moves are each played on for a while, in the same guesses and with the same dice.
A search to a depth compares lines that have met the dice with lines that have put them off, and an
evaluation's errors then decide. Here every move is judged after as many throws or moves.
"""
