"""Reachability analysis: the code and data that a game's rules can reach."""
