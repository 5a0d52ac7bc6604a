"""Counterfactual regret minimisation, for games of hidden information.

`tree_walk` turns a game into arrays, on which `sequence_form` runs discounted CFR and best
responses. `external_sampling` is for games that do not fit. `equilibrium` runs either.
"""
