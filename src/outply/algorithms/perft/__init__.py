"""Perft: the number of move sequences of exactly a given length."""
