"""From a Python class to machine code. Only `compiler` imports Numba; a cached game needs none."""
