"""What some code can reach. `walk` follows it, by `bytecode` and `introspection`, and `purity`
lists what need not be followed.
"""
