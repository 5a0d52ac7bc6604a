"""The engine's end of UCI and GTP."""
