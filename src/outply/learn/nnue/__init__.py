"""The method `nnue`: generations of self-play, a store of positions, fitting and a gate."""
