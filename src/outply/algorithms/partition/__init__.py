"""Partition search (Ginsberg, 1996): yes-or-no tests that also tell which parts decided them.

A table entry then stands for every position that agrees in those parts.
"""
