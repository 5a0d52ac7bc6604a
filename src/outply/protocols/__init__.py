"""The engine behind the protocols of other programs."""
