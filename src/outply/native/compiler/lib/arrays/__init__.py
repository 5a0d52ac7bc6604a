"""NumPy. Its modules import NumPy, so `catalogue` loads them only for a program that has too.

A *kind* is a scalar type such as `numpy.int8`, or else `int` or `float` for a Python number, which
takes the type of what it meets. A *raw* item is one word: an int, or a float for a kind of float.
"""
