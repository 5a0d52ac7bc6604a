"""Counterfactual regret minimisation, for games of hidden information.

`flattening` turns a game into arrays, on which `sequences` runs discounted CFR and best responses.
`sampling` is for games that do not fit. `solving` runs either, and reads the strategy.
"""
