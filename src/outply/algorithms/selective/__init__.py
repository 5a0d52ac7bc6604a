"""Selective alpha-beta, for games that have its hooks: far deeper, but no longer plain minimax.

`search` is the tree walk and `quiescence` its leaves. `techniques` says when to prune, reduce and
extend, and `root` deepens.
"""
