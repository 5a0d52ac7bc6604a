"""Small neural networks as evaluations.

A `network` reads a state through the game's hooks or an `encoding` of its fields. It is `stored` as
safetensors, and `attaching` makes it a state's `evaluate`.
"""
