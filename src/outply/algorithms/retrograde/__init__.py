"""Retrograde analysis: the exact score of every position, worked out backwards from the ends.

`expansion` turns positions into a `graph` whose links point from each one to those that lead to it,
so no game has to unmake a move. `propagation` sends scores along the links. `analysis` runs both.
"""
