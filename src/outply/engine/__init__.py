"""The public searches: their dispatch to an algorithm, their results, and `load`."""
