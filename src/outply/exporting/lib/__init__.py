"""What an exported engine has in place of Python. It is only ever compiled, as `compiler.lib` is.

The drivers and the roots of the algorithms are compiled just as they are written. These modules
stand in for what they ask of Python: memory, a clock, threads, and errors with a traceback.
"""
